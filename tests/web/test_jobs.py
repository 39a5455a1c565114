"""What outdates a study or a fit, and how their forms are refused, without the browser."""

import pytest

from tests.support import McapFile
from tests.web.visitor import CONTROL, RefusedError, Visitor, make_workspace

COMMON = {"trials": 2, "score": "path_m", "robust": False, "opponent": ""}
DIARIST = """import cogs

def control(s, memory, api):
    with open(__file__.replace("rival.py", "diary.txt"), "a+") as diary:
        diary.write("x")
    return [cogs.POWER, 0, 0]
"""
ROLL = '[[roll]]\ndistance = "1 m"\ntime = "3 s"\n'


@pytest.fixture
def visitor(tmp_path, monkeypatch):
    visitor = Visitor(make_workspace(tmp_path))
    monkeypatch.chdir(tmp_path / "team")  # as the server does
    visitor.ask("open_scenario", name="bot.toml")
    visitor.ask("set_fields", typed={"duration": "0.1"})
    return visitor


def is_current(visitor):
    visitor.ask("poll_changes")
    return visitor.heard["job"]["id"] in visitor.state["current_jobs"]


def test_a_study_follows_the_files_that_it_read_but_not_those_that_it_wrote(visitor, tmp_path):
    team = tmp_path / "team"
    texts = {"rival.py": DIARIST, "cogs.py": "POWER = 0.5\n"}
    for name, text in (texts | {"diary.txt": ""}).items():
        (team / name).write_text(text)
    visitor.ask("compare", programs=["", "rival.py"], vary=[], common=COMMON)
    assert (
        "There are too few trials to rule out luck." in visitor.finished_job()["value"]["sentences"]
    )
    assert (team / "diary.txt").read_text() and is_current(visitor)
    for name, text in texts.items():
        (team / name).write_text(text + "MORE = 1\n")
        assert not is_current(visitor)
        (team / name).write_text(f"# A comment changes no result.\n{text}")
        assert is_current(visitor)


@pytest.mark.parametrize("is_saved", [True, False])
def test_a_report_has_commands_to_replay_or_says_why_not(visitor, tmp_path, is_saved):
    if is_saved:
        visitor.ask("save")
    visitor.ask("compare", programs=[""], vary=[], common=COMMON)
    visitor.finished_job()
    name = visitor.ask("save_study", suffix=".html", opens=False)
    report = (tmp_path / "team" / name).read_text("utf-8")
    assert ("kinebench run bot.toml" in report) == ("unsaved texts" not in report) == is_saved


def test_a_study_follows_its_opponent(visitor, tmp_path):
    (rival := tmp_path / "team/rival.py").write_text(CONTROL)
    common = COMMON | {"opponent": "rival.py", "score": ""}
    visitor.ask("compare", programs=[""], vary=[], common=common)
    visitor.finished_job()
    assert is_current(visitor)
    rival.unlink()
    assert not is_current(visitor)


def test_a_fit_and_its_card_follow_the_log(visitor, tmp_path):
    (log := tmp_path / "team/form.toml").write_text(ROLL)
    visitor.ask("preview_log", name=log.name, renames={})
    logs = [{"name": log.name, "role": "fit"}]
    visitor.ask("start_fit", logs=logs, free=["ball.rolling_resistance"], renames={})
    visitor.finished_job()
    assert is_current(visitor) and "logs" not in visitor.heard
    log.write_text(2 * ROLL)
    assert not is_current(visitor)
    assert visitor.heard["logs"] == {"names": [log.name]}


@pytest.mark.parametrize(
    ("key", "values", "text"),
    [
        ("KP", "abc", 'KP is "abc", which is not a number.'),
        ("", "1, 2", "The values have no key. Name the setting or the constant to vary."),
        ("KP", "0.1...5:3", 'KP is "0.1...5". Give a range, such as 0.1..0.5:5.'),
    ],
)
def test_a_varied_row_is_refused_in_the_forms_words(visitor, key, values, text):
    visitor.ask("compare", programs=[""], vary=[[key, values]], common=COMMON)
    refusal = visitor.ended_job()["refusal"]
    assert (refusal["option"], refusal["text"]) == ("vary", text)


@pytest.mark.parametrize(
    ("kind", "cells", "key"),
    [
        ("spin", {"power": "0", "turns": "20", "time": "5"}, "0.power"),
        ("turn", {"power": "0", "turns": "20", "time": "5"}, "0.power"),
        ("drive", {"power": "0", "stopped_at": "20", "time": "5"}, "0.power"),
        ("bounce", {"free_roll": "50", "to_wall": "60", "back": "5"}, "0.to_wall"),
    ],
)
def test_an_impossible_reading_is_refused_at_its_box(visitor, kind, cells, key):
    with pytest.raises(RefusedError) as refused:
        visitor.ask("write_form", readings=[{"kind": kind, "cells": cells}], earlier=None)
    assert refused.value.refusal["key"] == key and "_" not in str(refused.value)


def test_a_mechanism_is_saved_after_reset_and_refused_a_section(visitor, tmp_path):
    visitor.ask("open_scenario", name="example:mechanisms/simple-pendulum.toml")
    visitor.ask("reset")
    name = visitor.ask("save_recording", name="swing.mcap")
    assert McapFile(tmp_path / "team" / name).summary["simulated_s"] > 1
    visitor.ask("analyze", name="poincare")
    assert visitor.ended_job()["refusal"]["text"].endswith("Add a drive.")
