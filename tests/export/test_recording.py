"""The MCAP recording and the CSV trace."""

import csv
import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcap.reader import make_reader

import kinebench
from tests.export.toy import crossing, write
from tests.support import McapFile, command_here, csv_columns, json_of


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "run.mcap"
    result = kinebench.run(seconds=10, seed=7, set={"carpet.grip": 0.55}, params={"KP": 0.2})
    result.save(path)
    return result, path


def test_a_recording_reads_back_whole(saved, folder):
    result, path = saved
    result.save("run.png")
    outputs = ("--out", "again.mcap", "--out", "again.png", "--out", "again.csv")
    assert json_of("export", path, *outputs) == result.summary
    np.testing.assert_equal(csv_columns("again.csv"), result.trace)
    assert Path("again.png").read_bytes() == Path("run.png").read_bytes()
    first, again = McapFile(path), McapFile("again.mcap")
    for part in ("seed", "scenario", "sources", "scene", "table", "events"):
        assert getattr(again, part) == getattr(first, part), part
    assert list(again.sources) == ["orbit.py"]
    assert [event["kind"] for event in again.events].count("contact") == result.summary["contacts"]


def test_the_mcap_projects_reader_opens_it(saved):
    result, path = saved
    with path.open("rb") as file:
        reader = make_reader(file, validate_crcs=True)
        setup = next(reader.iter_metadata()).metadata
        rows = [message for _, _, message in reader.iter_messages(topics=["/trace"])]
    assert (setup["format"], setup["seed"]) == ("1", "7")
    assert [json.loads(row.data)["x_m"] for row in rows] == result.trace["x_m"].tolist()
    assert rows[-1].log_time == 10**10


def test_a_gap_is_left_out_of_its_message_so_that_every_column_has_one_type(folder):
    values = iter([1.0, np.nan, np.inf])

    def control(s, memory, api):
        api.plot("own", next(values))
        return [0, 0, 0]

    result = kinebench.run(controller=control, seconds=0.06)
    result.save("gap.mcap")
    with (folder / "gap.mcap").open("rb") as file:
        rows = list(make_reader(file).iter_messages(topics=["/trace"]))
    messages = [json.loads(message.data) for _, _, message in rows]
    assert [message.get("own", "left out") for message in messages[1:]] == [1, *["left out"] * 2]
    properties = {name: {"type": "number"} for name in result.trace}
    assert json.loads(rows[0][0].data) == {"type": "object", "properties": properties}
    json_of("export", "gap.mcap", "--out", "gap.csv")
    np.testing.assert_equal(csv_columns("gap.csv")["own"][1:], [1, np.nan, np.nan])


def test_the_stored_scenario_and_seed_repeat_the_run(saved, folder):
    result, path = saved
    recording = McapFile(path)
    (folder / "again.toml").write_text(recording.scenario, "utf-8")
    np.testing.assert_equal(kinebench.run("again.toml", seed=recording.seed).trace, result.trace)


def test_a_cut_off_recording_opens_up_to_the_cut(saved, folder):
    result, path = saved
    data = path.read_bytes()
    (folder / "cut.mcap").write_bytes(data[: len(data) * 2 // 3])
    done = command_here("export", "cut.mcap", "--out", "cut.csv", "--json")
    x = csv_columns("cut.csv")["x_m"]
    assert 200 < len(x) < 400
    assert x.tolist() == result.trace["x_m"][: len(x)].tolist()
    assert "cut off" in json.loads(done.stdout)["error"]


@given(st.floats(0, 0.999), st.binary(min_size=1, max_size=8))
def test_a_damaged_recording_is_refused_or_gives_only_true_rows(saved, folder, place, junk):
    result, path = saved
    data = bytearray(path.read_bytes())
    start = int(place**3 * len(data))
    data[start : start + len(junk)] = junk
    (folder / "bad.mcap").write_bytes(data)
    done = command_here("export", "bad.mcap", "--out", "bad.csv", "--json")
    if done.returncode == 2:
        assert "bad.mcap" in done.stderr
    else:
        assert "Wrote bad.csv" in done.stderr
        x = csv_columns("bad.csv")["x_m"]
        assert x.tolist() == result.trace["x_m"][: len(x)].tolist()


def test_a_newer_format_asks_for_an_upgrade(folder):
    run = crossing()
    run.format = 99
    done = command_here("export", write(run))
    assert done.returncode == 2
    assert re.search(r"format 99.*upgrade", done.stderr)


def test_the_csv_holds_the_trace_exactly(saved, folder):
    result, _ = saved
    result.save("run.csv")
    table = np.genfromtxt("run.csv", delimiter=",", names=True)
    np.testing.assert_equal({name: table[name] for name in table.dtype.names}, result.trace)


def test_a_signals_name_never_becomes_a_formula(folder):
    def control(s, memory, api):
        for name in ("=1+1", " @x", "a;-b", 'угол, "x"'):
            api.plot(name, 1)
        return [0, 0, 0]

    kinebench.run(controller=control, seconds=0.1).save("run.csv")
    with (folder / "run.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.reader(file))[-4:] == ["'=1+1", "' @x", "a;'-b", 'угол, "x"']


def test_a_mechanism_that_blew_up_is_saved_in_every_form(folder):
    (folder / "up.toml").write_text('lagrangian = "x_dot^2/2 + x^2/2"\ncoordinates.x.start = 1')
    with pytest.raises(kinebench.RunError, match="blows up") as caught:
        kinebench.run("up.toml", seconds=1000)
    for name in ("up.mcap", "up.csv", "up.html", "up.png"):
        caught.value.result.save(name)
    assert (
        json.loads(command_here("export", "up.mcap", "--json").stdout)
        == caught.value.result.summary
    )
