"""The page's tab for comparing, tuning and sweeping."""

import re
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from playwright.sync_api import expect

from kinebench.web.project import Draft, Project
from kinebench.web.studying import Common, Studying
from tests.web.driver import Tab

IDLE = "GO = 0.0\ndef control(s, memory, api):\n    return [GO, 0, -GO]\n"


def open_study(tab: Tab):
    tab.reset()  # a run would only take time from the study
    tab.show("Compare")
    return tab.page.locator(".study")


def test_unsaved_text_is_compared_and_its_trials_replayed_and_reported(tab, team):
    tab.set("duration", "10")
    tab.show("Program")
    tab.write(IDLE)
    study = open_study(tab)
    study.get_by_label("striker", exact=True).check()
    study.get_by_label("Trials for each").fill("20")
    study.get_by_label("Key or constant").first.fill("carpet.grp")
    study.get_by_label("Values").first.fill("0.8")
    tab.button("Begin").click()
    expect(study.get_by_role("alert")).to_contain_text("Did you mean carpet.grip?")

    study.get_by_label("Key or constant").first.fill("carpet.grip")
    tab.page.keyboard.press("Enter")
    expect(study.locator(".verdict")).to_contain_text(
        "striker carpet.grip=0.8 is better than my-orbit.py carpet.grip=0.8, by"
    )
    study.get_by_role("button", name=re.compile("^Trial ")).first.click()
    expect(tab.page.locator(".caption")).to_contain_text("my-orbit.py carpet.grip=0.8, trial")
    tab.wait_until(0.2)
    tab.button("Save the report").click()
    expect(tab.page.locator(".toast")).to_have_text("Saved study.html")
    assert "is better than" in (team / "study.html").read_text("utf-8")

    study.get_by_label("Trials for each").fill("100000")
    study.get_by_label("Opponent").select_option(label="chaser")
    tab.button("Begin").click()
    expect(study.locator(".running")).to_contain_text(re.compile(r"\d+ / 200000 · \d+ min left"))
    tab.button("Stop").click()
    expect(study.locator(".outcome")).to_contain_text("Stopped.")
    expect(study.locator("table").first).to_contain_text("Own goals")


def test_tuned_values_go_into_the_program(tab):
    tab.set("duration", "0.2")
    tab.show("Program")
    tab.write(IDLE)
    study = open_study(tab)
    study.get_by_role("button", name="Tune", exact=True).click()
    study.get_by_label("Lowest GO").fill("0,5")
    study.get_by_label("Candidates").fill("2")
    study.get_by_label("Score").fill("path_m")
    tab.button("Begin").click()
    expect(study.locator(".verdict")).to_contain_text("The tuned values are better")
    best = study.locator("tbody td").first.inner_text()
    tab.button("Apply the tuned values").click()
    tab.show("Program")
    expect(tab.editor).to_contain_text(f"GO = {best}")


def test_values_that_are_no_better_cannot_be_applied(tab):
    tab.set("duration", "0.2")
    tab.show("Program")
    tab.write(IDLE)
    study = open_study(tab)
    study.get_by_role("button", name="Tune", exact=True).click()
    study.get_by_label("Lowest GO").fill("0,5")
    study.get_by_label("Candidates").fill("2")
    study.get_by_label("Score").fill("lowest path_m/simulated_s")
    tab.button("Begin").click()
    expect(study.locator(".verdict")).to_contain_text("The old values are kept.")
    expect(study).to_contain_text("path_m/simulated_s over all trials, where lower is better.")
    expect(study.locator("tbody td").first).to_have_text("0.0")
    expect(tab.button("Apply the tuned values")).to_have_count(0)


def test_a_mechanism_is_swept_in_russian(bench):
    tab = bench("simple-pendulum", locale="ru")
    tab.show("Сравнить")
    study = tab.page.locator(".study")
    study.get_by_label("Ключ или константа").first.fill("l")
    study.get_by_label("Значения").first.fill("1..2:3")
    study.get_by_label("Оценка").fill("max_A_y")
    tab.button("Начать").click()
    expect(study.locator(".verdict")).to_contain_text("Лучшая оценка у l=")
    expect(study.locator("tbody th")).to_have_text(["l=1", "l=1.5", "l=2"])


def test_a_study_and_its_replays_print_nothing_on_the_terminal(team, monkeypatch, capsys):
    (team / "loud.py").write_text(IDLE.replace("return", "print('hello'); return"))
    (team / "my.toml").write_text('duration = "0.1 s"\ncontroller = "loud.py"')
    monkeypatch.chdir(team)
    studying = Studying(Project(team, Draft("my.toml")))
    found = studying.compare([""], {}, Common(2, "", False, ""))(lambda share, **_: None)
    studying.replay_trial(0, 0)(None)
    assert found["failures"] == [] and "hello" not in capsys.readouterr().err


def test_a_report_is_saved_before_the_browser_is_asked_to_open_it(team, monkeypatch):
    (team / "my.toml").write_text('duration = "0.2 s"')
    monkeypatch.chdir(team)
    opened = []
    monkeypatch.setattr(
        "webbrowser.open",
        lambda uri: opened.append(Path(url2pathname(urlsplit(uri).path)).read_bytes()),
    )
    studying = Studying(Project(team, Draft("my.toml")))
    studying.compare([""], {}, Common(2, "", False, ""))(lambda share, **_: None)
    assert studying.save_study(".html", opens=True)(None) == "study.html"
    assert opened == [(team / "study.html").read_bytes()]
