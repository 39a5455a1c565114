"""What the server does to a user's texts."""

import csv
import http.client
import shutil
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

import kinebench
from tests.support import command_here
from tests.web.visitor import Server, Visitor, make_workspace, visitor_at

SAMPLES = Path(__file__).parent.parent / "samples"


def test_a_table_in_a_scenario_is_left_as_it_was_by_other_edits(folder):
    command_here("new", "entry", "team")
    visitor = visitor_at(folder / "team", "entry.toml", folder / "data")
    before = visitor.texts["entry.toml"].split("\n")
    visitor.ask("set_fields", typed={"ball.x": "5"})
    after = visitor.texts["entry.toml"].split("\n")
    [changed] = [new for old, new in zip(before, after, strict=True) if old != new]
    assert tomllib.loads(changed) == {"x": "5 cm"} and changed.endswith("# Start")


@pytest.mark.parametrize("example", ["entry", "football111"])
def test_a_saved_example_runs_as_the_example(folder, example):
    visitor_at(folder, f"example:scenarios/{example}.toml", folder / "data").ask(
        "save", stem="ours"
    )
    assert kinebench.load("ours.toml").controller.is_relative_to(folder)
    ours, theirs = (kinebench.run(name, seconds=2).summary for name in ("ours.toml", example))
    assert ours["final"] == theirs["final"]


def test_a_slider_edits_the_scenario_where_that_overrides_the_constant(folder):
    (folder / "tuned.toml").write_text("params = {KP = 0.3}\n")
    visitor = visitor_at(folder, "tuned.toml", folder / "data")
    visitor.slide("KP", 0.4)
    visitor.ask("save")
    assert kinebench.load("tuned.toml").params == {"KP": 0.4}


def test_a_file_that_is_deleted_elsewhere_stays_open_and_can_be_saved_again(folder):
    (folder / "my.toml").write_text("speed = 0\n")
    visitor = visitor_at(folder, "my.toml", folder / "data")
    (folder / "my.toml").unlink()
    assert visitor.ask("save") == ["my.toml"]
    assert (folder / "my.toml").read_text() == "speed = 0\n"


def test_a_mechanism_that_is_emptied_in_the_editor_stays_a_mechanism(folder):
    visitor = visitor_at(folder, "example:mechanisms/simple-pendulum.toml", folder / "data")
    visitor.type(visitor.state["name"], lambda _: "")
    assert visitor.state["rig"] == "mechanics"
    assert "coordinates is missing" in visitor.state["problem"]["text"]


def test_a_reload_keeps_the_scenario_that_the_command_named(folder):
    for name in ("old.toml", "new.toml"):
        (folder / name).touch()
    server = Server(folder, folder / "data", folder / "new.toml")
    server.store_draft("yesterday", "old.toml")
    Visitor(server).close()
    assert Visitor(server, "yesterday").state["name"] == "new.toml"


def test_the_releases_sample_trial_still_opens(folder):
    server = make_workspace(folder)
    server.trials.mkdir(parents=True)
    shutil.copy(SAMPLES / "trial1.json", server.trials)
    assert Visitor(server).heard["trials"]["fresh"]["trial1"]["summary"]["goals"] == 1


def test_exported_results_hold_no_formula(home, shared_server):
    row = {"played_at": "2026-01-01 10:00:00", "was_steered": False, "path": []}
    home.store(home.trials / "a.json", row | {"summary": {"controller": "=cmd.py", "error": "+1"}})
    with closing(http.client.HTTPConnection("127.0.0.1", shared_server.port, timeout=120)) as link:
        link.request("GET", f"/{shared_server.address.partition('=')[2]}/results.csv")
        rows = csv.DictReader(link.getresponse().read().decode("utf-8-sig").splitlines())
    assert ("'=cmd.py", "'+1") in [(each["controller"], each["error"]) for each in rows]
