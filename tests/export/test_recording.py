"""The MCAP recording and the CSV trace."""

import csv
import dataclasses
import json
import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcap.reader import make_reader

import kinebench
from kinebench.core.scene import Node, Scene
from kinebench.export import mcap_file, save
from kinebench.export.mcap_file import read_mcap


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "run.mcap"
    result = kinebench.run(seconds=10, seed=7, set={"carpet.grip": 0.55}, params={"KP": 0.2})
    result.save(path)
    return result, path


def test_a_recording_reads_back_whole(saved):
    result, path = saved
    np.testing.assert_equal(vars(read_mcap(path)), vars(result._recording))


def test_the_mcap_projects_reader_opens_it(saved):
    result, path = saved
    with path.open("rb") as file:
        reader = make_reader(file, validate_crcs=True)
        setup = next(reader.iter_metadata()).metadata
        rows = [message for _, _, message in reader.iter_messages(topics=["/trace"])]
    assert (setup["format"], setup["seed"]) == ("1", "7")
    assert [json.loads(row.data)["x_m"] for row in rows] == result.trace["x_m"].tolist()
    assert rows[-1].log_time == 10**10


def test_a_gap_is_left_out_of_its_message_so_that_every_column_has_one_type(saved, folder):
    trace = {"time_s": np.array([0.0, 1.0, 2.0]), "x_m": np.array([1.0, np.nan, np.inf])}
    save(dataclasses.replace(read_mcap(saved[1]), trace=trace), folder / "gap.mcap")
    with (folder / "gap.mcap").open("rb") as file:
        rows = list(make_reader(file).iter_messages(topics=["/trace"]))
    messages = [json.loads(message.data) for _, _, message in rows]
    assert messages == [{"time_s": 0, "x_m": 1}, {"time_s": 1}, {"time_s": 2}]
    properties = {"time_s": {"type": "number"}, "x_m": {"type": "number"}}
    assert json.loads(rows[0][0].data) == {"type": "object", "properties": properties}
    np.testing.assert_equal(read_mcap(folder / "gap.mcap").trace["x_m"], [1, np.nan, np.nan])


def test_the_stored_scenario_and_seed_repeat_the_run(saved, folder):
    result, path = saved
    recording = read_mcap(path)
    (folder / "again.toml").write_text(recording.scenario, "utf-8")
    np.testing.assert_equal(kinebench.run("again.toml", seed=recording.seed).trace, result.trace)


def test_a_cut_off_recording_opens_up_to_the_cut(saved, folder):
    result, path = saved
    data = path.read_bytes()
    (folder / "cut.mcap").write_bytes(data[: len(data) * 2 // 3])
    recording = read_mcap(folder / "cut.mcap")
    rows = len(recording.trace["x_m"])
    assert 200 < rows < 400
    assert recording.trace["x_m"].tolist() == result.trace["x_m"][:rows].tolist()
    assert "cut off" in recording.summary["error"]


def test_a_later_cut_never_gives_fewer_rows(saved, folder):
    whole = dataclasses.replace(read_mcap(saved[1]), scene=Scene((0, 0, 1, 1), Node(), (), Node()))
    trace = {name: column[:80] for name, column in whole.trace.items()}
    save(dataclasses.replace(whole, trace=trace), path := folder / "cut.mcap")
    counts = []
    for size in range(path.stat().st_size, 0, -61):
        os.truncate(path, size)
        try:
            counts.append(len(read_mcap(path).trace["x_m"]))
        except kinebench.InputError as error:
            counts.append(0)
            refusal = str(error)
    assert counts == sorted(counts, reverse=True)
    assert (counts[0], max(-np.diff(counts))) == (80, pytest.approx(30, abs=10))
    assert "only the start of one" in refusal


@given(st.floats(0, 0.999), st.binary(min_size=1, max_size=8))
def test_a_damaged_recording_is_refused_or_gives_only_true_rows(saved, folder, place, junk):
    result, path = saved
    data = bytearray(path.read_bytes())
    start = int(place**3 * len(data))
    data[start : start + len(junk)] = junk
    (folder / "bad.mcap").write_bytes(data)
    try:
        x = read_mcap(folder / "bad.mcap").trace["x_m"]
    except kinebench.InputError as error:
        assert "bad.mcap" in str(error)
    else:
        assert x.tolist() == result.trace["x_m"][: len(x)].tolist()


def test_a_newer_format_asks_for_an_upgrade(saved, folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(mcap_file, "FORMAT", 99)
        saved[0].save("new.mcap")
    with pytest.raises(kinebench.InputError, match=r"format 99.*upgrade"):
        read_mcap(folder / "new.mcap")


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
    assert read_mcap(folder / "up.mcap").summary == caught.value.result.summary
