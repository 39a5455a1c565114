"""The numbers that the reader takes from a log, each against those that were written.

Outside, they show only through a fit, which takes seconds and would hide a few wrong rows. So these
call the reader. What it says and refuses is in tests/calibration/test_logs.py.
"""

import contextlib
import datetime
import math
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kinebench
from kinebench import InputError
from kinebench.calibration.logs import Column, ColumnError, lines, parse_renames, read_log
from kinebench.core.units import ANGLE, LENGTH, TURN_RATE
from tests.calibration.log_forms import (
    FORMS,
    IN_DEGREES,
    IN_MS,
    MS,
    PHI,
    THETA,
    TIME,
    TURNED,
    table,
)

PENDULUM = {
    "theta": Column(ANGLE, "rad", True),
    "phi": Column(ANGLE, "rad", True),
    "theta_dot": Column(TURN_RATE, "rad/s", False),
    "A_x": Column(LENGTH, "m", False),
    "B_x": Column(LENGTH, "m", False),
}
ROBOT = {
    "x_m": Column(LENGTH, "m", False),
    "ball_x_m": Column(LENGTH, "m", False),
    "yaw_deg": Column(ANGLE, "deg", True),
    "m1": Column(None, "", False, limit=1),
    "encoder1": Column(None, "", False, ("enc1",)),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("logs") / "log.csv"

    def read(content, known=PENDULUM, columns=()):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_log(path, known, parse_renames(columns))

    return read


def assert_is_the_clean_log(log):
    np.testing.assert_allclose(log.time, TIME, atol=1e-9)
    assert log.columns.keys() == {"theta", "phi"}
    np.testing.assert_allclose(log.columns["theta"], THETA, atol=1e-8)
    np.testing.assert_allclose(log.columns["phi"], PHI, atol=1e-8)


@pytest.mark.parametrize("name", FORMS)
def test_a_log_as_people_have_it_reads_as_the_clean_one(read, name):
    assert_is_the_clean_log(read(FORMS[name]))


@pytest.mark.parametrize(
    ("text", "asked", "answers"),
    [
        (table("t,theta,phi", columns=IN_MS), "t", ["t=time (ms)"]),
        (table("frame,theta,phi", columns=(MS // 20, THETA, PHI)), "frame", ["frame=t (1/50 s)"]),
        (table("t,theta (V),phi", columns=(TIME, -THETA, PHI)), "theta (V)", ["2=theta (-1 rad)"]),
        (table("t,a,b"), "a", ["a=theta", "b=phi"]),
        (table("t,theta,θ,phi", "{},{},0,{}"), "θ", ["θ=none"]),
        (table(""), "1", ["1=time", "2=theta", "3=phi"]),
    ],
    ids=["ms", "frames", "odd unit", "names", "twice", "no header"],
)
def test_a_doubt_is_asked_and_the_answer_settles_it(read, text, asked, answers):
    with pytest.raises(ColumnError) as refusal:
        read(text)
    assert f'--column "{asked}=' in str(refusal.value)
    assert_is_the_clean_log(read(text, columns=answers))


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("Zeit (ms),Angle (deg),Other [°]", ["Zeit (ms)=t", "Angle (deg)=θ", "Other [°]=phi"]),
        ("Zeit (ms),angle_deg,otherDeg", ["Zeit (ms)=time_s", "angle_deg=theta", "otherDeg=phi"]),
        ("millis,a in degrees,b (1 deg)", ["1=time_s", "2=theta", "3=phi"]),
        ("z,a,b\nms,deg,deg", ["z (ms)=time", "a (deg)=theta", "b=phi"]),
        ("ms,a (left),b (rad)", ["a (left)=theta (deg)", "b (rad)=phi (deg)"]),
        ("t (ms),theta (deg),phi_deg", ["t=time (s)", "theta=theta (rad)", "phi=phi (2 rad)"]),
    ],
    ids=["brackets", "suffixes", "numbers", "row of units", "overruled", "about other logs"],
)
def test_a_named_column_keeps_its_headers_unit(read, header, options):
    assert_is_the_clean_log(read(table(header, columns=IN_DEGREES), columns=options))


def test_a_named_column_keeps_its_scale_and_a_sign_turns_any_unit(read):
    text = "t,pwm (1/255),place_cm,yaw_rad\n0,255,1,1\n0.1,51,2,1\n0.2,0,3,1\n"
    options = ["pwm (1/255)=m1", "place_cm=x_m", "yaw=yaw (-1 deg)"]
    columns = read(text, ROBOT, options).columns
    assert [columns[x][1] for x in ("m1", "x_m", "yaw_deg")] == pytest.approx(
        [0.2, 0.02, -57.29578]
    )


def test_a_robots_columns_come_in_the_traces_units(read):
    text = "millis,X (cm),yaw (rad),m1 (1/255),Enc 1\n0,1,0,255,0\n20,2,3,-51,\n40,3,-3,0,9\n"
    columns = read(text, ROBOT).columns
    assert columns["x_m"] == pytest.approx([0.01, 0.02, 0.03])
    assert columns["yaw_deg"] == pytest.approx(np.degrees([0, 3, math.tau - 3]))
    assert columns["m1"] == pytest.approx([1, -0.2, 0])
    assert columns["encoder1"] == pytest.approx([0, math.nan, 9], nan_ok=True)


@pytest.mark.parametrize("error", ["#N/A", "#Н/Д", "#DIV/0!", "#ИМЯ?"])
def test_a_spreadsheets_error_is_an_empty_cell(read, error):
    log = read(f"t,theta,phi\n0,1,1\n0.1,{error},1\n0.2,1,1\n")
    np.testing.assert_equal(log.columns["theta"], [1, math.nan, 1])


def test_trackers_tracks_name_their_columns(read):
    rows = "0,0.1,0.2\n0.1,,0.3\n0.2,0.3,0.4\n"
    both = read("#multi:\n,mass A,mass B,\nt,x,x,\n" + rows).columns
    assert (both["A_x"][0], both["B_x"][0]) == (0.1, 0.2)
    both = read("#multi:\n,robot,ball,\nt,x,x,\n" + rows, ROBOT).columns
    assert (both["x_m"][0], both["ball_x_m"][0]) == (0.1, 0.2)
    assert list(read("ball\nt,x,y\n" + rows, ROBOT).columns) == ["ball_x_m"]


def test_a_steady_turn_is_followed_through_a_gap(read):
    kept = np.r_[0:40, 70:120]  # 4.3 rad pass unseen
    log = read(table(columns=(TIME[kept], THETA[kept], TURNED[kept])))
    np.testing.assert_allclose(log.columns["phi"], PHI[kept])


def test_a_workbook_is_read_from_the_sheet_that_has_the_log(folder):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Run 1")
    for row in [["Pendulum"], [], [None, "t, ms", "theta (deg)", "phi (deg)"]]:
        sheet.append(row)
    for row in np.column_stack(IN_DEGREES).tolist():
        sheet.append([None, *row])
    book.save("log.xlsx")
    assert_is_the_clean_log(read_log(folder / "log.xlsx", PENDULUM))
    sheet.append([None, 9999, "lost", 0])
    book.save("log.xlsx")
    assert f"{sheet.max_row}" in " ".join(read_log(folder / "log.xlsx", PENDULUM).remarks)
    book.copy_worksheet(sheet)
    book.save("log.xlsx")
    with pytest.raises(InputError, match="a log on each of the sheets"):
        read_log(folder / "log.xlsx", PENDULUM)


@pytest.mark.parametrize("name", ["log.xls", "log.ods"])
def test_libreoffices_workbooks_are_read(name):
    """Each has notes, a hidden sheet, a merged title, Russian headers and formulas."""
    assert_is_the_clean_log(read_log(Path(__file__).parent / "workbooks" / name, PENDULUM))


def test_a_workbook_is_told_by_its_contents_and_its_times_may_pass_midnight(folder):
    book, start = openpyxl.Workbook(), datetime.datetime(2026, 3, 1, 23, 59, 59)
    book.active.append(["time", "theta", "phi"])
    for time, theta, phi in zip(TIME, THETA, PHI, strict=True):
        book.active.append([start + datetime.timedelta(seconds=time), theta, phi])
    book.save("book.csv")
    (folder / "text.xls").write_text(table())
    for name in ("book.csv", "text.xls"):
        assert_is_the_clean_log(read_log(folder / name, PENDULUM))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_log_that_is_read_in_pieces_loses_no_line(read, monkeypatch, newline, encoding):
    monkeypatch.setattr(lines, "_PIECE", 101)
    log = read(FORMS["units in cells"].replace("\n", newline).encode(encoding))
    assert_is_the_clean_log(log)
    assert log.remarks == ()


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251", "cp1252"])
def test_an_encoding_that_shows_only_late_in_a_log_is_found(read, monkeypatch, encoding):
    monkeypatch.setattr(lines, "_PIECE", 101)
    text = table("time (ms);theta;phi", "{:,};{};{}", (MS, THETA, PHI)).replace(",", "\xa0")
    log = read(text.encode(encoding))
    assert_is_the_clean_log(log)
    assert log.remarks == ()


@pytest.mark.parametrize("name", ["run.csv", "run.mcap"])
def test_our_own_files_are_logs(folder, name):
    result = kinebench.run("double-pendulum", seconds=100)
    result.save(name)
    log = read_log(folder / name, PENDULUM)
    assert np.ptp(result.trace["phi"]) > math.tau
    for column in PENDULUM:
        np.testing.assert_array_equal(log.columns[column], result.trace[column])


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    values=st.lists(st.floats(-1e6, 1e6), min_size=3, max_size=12),
    delimiter=st.sampled_from([",", ";", "\t", " ", ", ", " | "]),
    has_commas=st.booleans(),
    title=st.sampled_from(["", "Run 7\n", "Маятник; опыт 2\n\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1251"]),
)
def test_numbers_come_back_exactly(read, values, delimiter, has_commas, title, encoding):
    rows = "".join(f"{i / 8}{delimiter}{value!r}\n" for i, value in enumerate(values))
    rows = rows.replace(".", ",") if has_commas and "," not in delimiter else rows
    log = read(f"{title}time_s{delimiter}x_m\n{rows}".encode(encoding), ROBOT)
    assert log.columns["x_m"].tolist() == values


PIECES = [*'\n\r\t\0 ,;."-:(=°θe#', "nan", "inf", "1e999", "9" * 400, "t", "theta", "12:00:01 -> "]
DAMAGE = st.lists(st.tuples(st.integers(0, 400), st.integers(0, 30), st.sampled_from(PIECES)))


@pytest.mark.filterwarnings("error")
@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.sampled_from([name for name, form in FORMS.items() if isinstance(form, str)]), DAMAGE)
def test_a_damaged_log_is_read_or_refused(read, name, damage):
    text = FORMS[name][:400]
    for place, length, piece in damage:
        text = text[:place] + piece + text[place + length :]
    with contextlib.suppress(InputError):
        log = read(text)
        assert (np.diff(log.time) > 0).all()
        assert not np.isinf(np.column_stack([log.time, *log.columns.values()])).any()
