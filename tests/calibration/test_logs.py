import codecs
import contextlib
import datetime
import math
import zipfile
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
TIME = np.arange(120) / 50
THETA, PHI = np.round(1.2 * np.sin(5 * TIME), 4), np.round(0.3 + 7 * TIME, 4)
TURNED = np.remainder(PHI + math.pi, math.tau) - math.pi
MS = np.arange(120) * 20


def table(header="time_s,theta,phi", form="{},{},{}", columns=(TIME, THETA, PHI)):
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return "\n".join([header, *(form.format(*row) for row in rows)]) + "\n"


def commas(header, form, columns=(TIME, THETA, PHI)):
    return header + table("", form, columns).replace(".", ",")


def inserted(text, **at):
    rows = text.split("\n")
    for place, line in at.items():
        rows.insert(int(place[1:]), line)
    return "\n".join(rows)


def stamped(text):
    start = 86_399_000  # a second before midnight
    times = ((start + 20 * i) % 86_400_000 for i in range(1000))
    return "".join(
        f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms % 60_000 / 1000:06.3f} -> {line}\n"
        for ms, line in zip(times, text.splitlines(), strict=False)
    )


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


IN_MS, IN_DEGREES = (MS, THETA, PHI), (MS, np.degrees(THETA), np.degrees(PHI))
RUSSIAN = commas("Опыт 3\n\nВремя, мс;theta, град;phi, °", "{};{};{}", IN_DEGREES)
FORMS = {
    "clean": table(),
    "semicolons": commas("time_s;theta;phi", "{};{};{}"),
    "tabs": commas("t\ttheta\tphi", "{}\t{}\t{}"),
    "quoted commas": commas('"t, s","theta","phi"', '"{}"|"{}"|"{}"').replace("|", ","),
    "spaces": table("t (ms)  theta (deg)  phi (deg)", "{:6}  {}   {}", IN_DEGREES),
    "numpy": table("# t theta phi", "{:.18e} {:.18e} {:.18e}"),
    "units after commas": table("t, ms, theta, deg, phi, deg", "{}, {}, {}", IN_DEGREES),
    "units in names": table("timeMs,Theta_deg,PHI [°]", columns=IN_DEGREES),
    "units in a row": table("t;θ;φ\nms;deg;deg", "{};{};{}", IN_DEGREES),
    "millis with its unit": table("millis (ms),theta,phi", columns=IN_MS),
    "full-width": table().translate(str.maketrans("0123456789.-", "０１２３４５６７８９．－")),
    "units in cells": table("t,θ,φ", "{} ms,{}°,{}°", IN_DEGREES),
    "windows-1251": RUSSIAN.replace("\n", "\r\n").encode("cp1251"),
    "utf-16": RUSSIAN.encode("utf-16"),
    "mark and sep": codecs.BOM_UTF8 + commas("sep=;\ntime_s;theta;phi", "{};{};{};;").encode(),
    "title with numbers": "Pendulum, run 2\n3,14,2026\n\n" + table(),
    "blank rows": inserted(table(), _5="", _9=",,", _50="  "),
    "thousands": table("millis\ttheta\tphi", "{:,}\t{}\t{}", IN_MS),
    "spaced thousands": commas("t, мс;theta;phi", "{:_};{};{}", IN_MS).replace("_", "\xa0"),
    "typographic minus": table().replace("-", "−"),
    "other columns": table("note,phi,n,time,theta", "ok,{2},7,{0},{1}"),
    "wrapped": table(columns=(TIME, THETA, TURNED)),
    "wrapped from 0": table("t,theta,phi (rad)", columns=(TIME, THETA, PHI % math.tau)),
    "newest first": table(columns=(TIME[::-1], THETA[::-1], PHI[::-1])),
    "clock": table("time,theta,phi", "2026-03-01 12:00:{:06.3f},{},{}"),
    "tracker": commas("mass_A\nt\tθ\tφ\t", "{:.9E}\t{:.9E}\t{:.9E}\t"),
    "monitor": stamped("Ready, 2 sensors\n" + table("time,theta,phi", columns=IN_MS)),
    "monitor's own time": stamped(table("theta,phi", "{1},{2}")),
    "plotter": table("Ready", "millis:{},theta:{},phi:{}", IN_MS),
    "garbage at reset": b"\0\xff\xfe\x80rst:0x1\r\n" + table().encode(),
    "stray lines": inserted(table(), _9='Low "battery', _20="0.3,1", _30="0.5,1.1.2,3"),
    "garbled times": inserted(table(), _20="0.03,1,1", _40="77,1,1"),
    "repeated header": inserted(table(), _60="time_s,theta,phi"),
    "restart": table(columns=(TIME[:9], PHI[:9], PHI[:9])) + table(),
    "padded on a card": table().encode() + bytes(4096),
    "notes beside": table().replace(",0.3\n", ",0.3,,largest,1.2\n"),
    "rows before a reset": "7.5,1,1\n7.52,1,1\n" + table(),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_log_as_people_have_it_reads_as_the_clean_one(read, name):
    assert_is_the_clean_log(read(FORMS[name]))


@pytest.mark.parametrize(
    ("name", "remark"),
    [
        ("blank rows", "Skipped 3 rows with no"),
        ("stray lines", "Skipped 1 row of text: line 10."),
        ("stray lines", "Skipped 1 row with too few or too many cells: line 21."),
        ("garbled times", "Skipped 2 rows with a time out of order: lines 21, 41."),
        ("restart", "The longest was read: lines 12 to 131."),
        ("other columns", "Columns not used: note, n."),
        ("monitor", "time was read in ms"),
    ],
)
def test_what_was_left_out_or_inferred_is_said(read, name, remark):
    assert remark in " ".join(read(FORMS[name]).remarks)


def test_a_clean_log_has_no_remarks(read):
    assert read(table()).remarks == ()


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


def test_a_long_log_in_steps_of_half_a_unit_could_be_in_milliseconds(read):
    steps = np.arange(4000) / 2
    with pytest.raises(ColumnError, match="seconds or milliseconds"):
        read(table("t,theta", "{},{}", (steps, np.sin(steps / 100))))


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


def test_a_named_column_whose_own_unit_does_not_suit_is_asked(read):
    with pytest.raises(ColumnError, match='in "V", which is no unit for theta'):
        read(table("t,Pot (V),phi"), columns=["Pot (V)=theta"])


def test_a_robots_columns_come_in_the_traces_units(read):
    text = "millis,X (cm),yaw (rad),m1 (1/255),Enc 1\n0,1,0,255,0\n20,2,3,-51,\n40,3,-3,0,9\n"
    columns = read(text, ROBOT).columns
    assert columns["x_m"] == pytest.approx([0.01, 0.02, 0.03])
    assert columns["yaw_deg"] == pytest.approx(np.degrees([0, 3, math.tau - 3]))
    assert columns["m1"] == pytest.approx([1, -0.2, 0])
    assert columns["encoder1"] == pytest.approx([0, math.nan, 9], nan_ok=True)


def test_a_command_beyond_one_is_asked(read):
    with pytest.raises(ColumnError, match='--column "m1='):
        read("t,m1\n0,0\n0.1,6\n0.2,12\n", ROBOT)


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


def test_a_damaged_workbook_or_a_far_stray_cell_is_refused(folder):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save("log.xlsx")
    with pytest.raises(InputError, match="far from the table"):
        read_log(folder / "log.xlsx", PENDULUM)
    (folder / "cut.xlsx").write_bytes((folder / "log.xlsx").read_bytes()[:2000])
    with pytest.raises(InputError, match="damaged"):
        read_log(folder / "cut.xlsx", PENDULUM)


@pytest.mark.parametrize("name", ["run.csv", "run.mcap"])
def test_our_own_files_are_logs(folder, name):
    result = kinebench.run("double-pendulum", seconds=100)
    result.save(name)
    log = read_log(folder / name, PENDULUM)
    assert np.ptp(result.trace["phi"]) > math.tau
    for column in PENDULUM:
        np.testing.assert_array_equal(log.columns[column], result.trace[column])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no table of numbers"),
        ("time_s,theta\n", "no table of numbers"),
        (commas("time_s,theta,phi", "{},{},{}"), "semicolons"),
        ("ms;theta\n900;1\n1,000;2\n1,100;3\n", "could mean"),
        (table().replace(",-", ",minus "), r"csv:\d+: \d+ rows have text"),
        ("t,theta\n0,1°\n0.1,1 rad\n0.2,2°\n", "mixes the units"),
        (table() + table("time_s,phi,theta"), "csv:122: A table with other columns"),
    ],
    ids=["empty", "header only", "commas twice", "thousands", "words", "two units", "two tables"],
)
def test_what_is_no_log_is_refused_with_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_limits_are_kept(read, folder, monkeypatch):
    with pytest.raises(InputError, match="500 columns"):
        read("t" + ",a" * 600 + ("\n1" + ",1" * 600) * 3)
    monkeypatch.setattr(lines, "MAX_ROWS", 100)
    with pytest.raises(InputError, match="100 rows"):
        read(table())
    monkeypatch.setattr(lines, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="over the limit"):
        read(table())
    with zipfile.ZipFile("big.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("sheet", " " * 5000)
    with pytest.raises(InputError, match="unpacked"):
        read_log(folder / "big.xlsx", PENDULUM)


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
