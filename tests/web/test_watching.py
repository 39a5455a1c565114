"""Running, watching and dragging, in a real browser."""

import csv
import math
import re

import numpy as np
from playwright.sync_api import expect
from pytest import approx

import kinebench

STAND = 'def control(s, memory, api):\n    api.plot("seen", s.ball_angle)\n    return [0, 0, 0]\n'

CHASE = """def control(s, memory, api):
    if round(s.time / s.dt) % 50 == 0:
        print("second", round(s.time))
    return api.mix(0.8 if abs(s.ball_angle or 0) < 90 else -0.8, 0, -0.1 * s.yaw)
"""


def test_the_page_opens_playing_scores_and_follows_the_keyboard(tab):
    expect(tab.page.locator(".counter strong").first).not_to_have_text("0")
    tab.page.get_by_role("slider", name="Time").fill("9")  # or as far as it has come
    expect(tab.page.locator(".counter strong").first).not_to_have_text("0")
    for title in ("Commands", "Wheel speed", "Slip", "Ball bearing", "Heading", "wide"):
        expect(tab.chart_value(title)).to_have_text(re.compile(r"\d"))
    size = "() => [document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert tab.page.evaluate(size) == [1366, 768]

    press = tab.page.keyboard.press
    tab.page.locator(":focus").blur()
    press("r")
    for expected in ("0.02 s", "0.04 s", "0.06 s"):
        press(".")
        expect(tab.clock).to_have_text(expected)
    press(",")
    expect(tab.clock).to_have_text("0.04 s")
    press("+")
    expect(tab.page.locator(".transport select")).to_have_value("2")
    press("Space")
    tab.wait_until(2)
    press("Space")
    tab.page.get_by_role("slider", name="Time").fill("1.5")
    press("ArrowLeft")
    expect(tab.clock).to_have_text("0.50 s")
    assert tab.ball() == approx([0, 0], abs=0.01)  # the robot has not reached it yet

    # Without training, a goal ends the trial.
    tab.reset()
    tab.page.get_by_role("checkbox", name="Training").click()
    expect(tab.setting("training")).not_to_be_checked()
    tab.button("Run").click()
    tab.wait_until(0.1)
    expect(tab.button("Run")).to_be_visible()
    assert tab.time < 3
    expect(tab.page.locator(".counter strong").first).to_have_text("1")

    # The theme and the language are remembered, and a new language keeps the chosen tab.
    ground = "() => getComputedStyle(document.body).backgroundColor"
    light = tab.page.evaluate(ground)
    tab.button("Light or dark").click()
    dark = tab.page.evaluate(ground)
    tab.page.get_by_role("tab", name="Settings").click()
    tab.page.get_by_label("Language").select_option("ru")
    expect(tab.page.get_by_role("tab", name="Настройки", selected=True)).to_be_visible()
    assert light != dark == tab.page.evaluate(ground)


def test_a_counter_goes_to_each_goals_run_up_and_the_prints_follow(team, bench):
    (team / "bot.py").write_text(CHASE)
    (team / "my.toml").write_text('controller = "bot.py"\nduration = "6 s"\nrobot.x = "-70 cm"')
    trace = kinebench.run(team / "my.toml").trace
    [own_goal] = trace["time_s"][1:][np.diff(trace["own_goals"]) > 0]
    tab = bench("my.toml")
    tab.set_speed("5×")
    tab.wait_until(6)
    expect(tab.output).to_contain_text("second 5")
    tab.page.get_by_role("button", name="Own goals").click()
    expect(tab.output).not_to_contain_text("second 5")
    expect(tab.output).to_contain_text("second 1")
    assert tab.time == approx(own_goal - 2, abs=0.03)
    tab.button("Save the run").click()
    tab.page.keyboard.press("Enter")
    expect(tab.page.get_by_text("Saved run.mcap")).to_be_visible()
    tab.open("run.mcap")
    expect(tab.output).to_contain_text("second 5")
    tab.show("Inside")
    tab.output.get_by_role("button", name="second 3").click()
    expect(tab.clock).to_have_text("3.02 s")


def expect_the_commands_trial(tab, target):
    tab.set_speed("Max")
    expect(tab.clock).to_have_text("30.00 s")
    tab.show("Results")
    expect(tab.trials.first).to_contain_text(target)
    with tab.page.expect_download() as download:
        tab.page.get_by_text("Export CSV").click()
    row, *_ = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    summary = kinebench.run(target).summary
    for key in ("goals", "contacts", "path_m", "mean_slip_mps", "wall_hits"):
        assert float(row[key]) == summary[key]
    expect(tab.trials.first.locator("td").nth(2)).to_have_text(str(summary["goals"]))
    return summary["goals"]


def test_a_trial_in_the_page_is_the_commands_and_is_saved_and_opened_again(bench):
    tab = bench("football111")
    expect(tab.page.get_by_text("Its inputs are virtual")).to_be_visible()
    expect(tab.page.get_by_text("Not emulated")).to_be_visible()
    expect_the_commands_trial(tab, "football111")
    tab.set_speed("1×")
    tab.open("entry.toml")
    expect(tab.editor).to_contain_text("Step 4")
    goals = expect_the_commands_trial(tab, "entry")
    expect(tab.trials).to_have_count(2)

    for name in ("run.mcap", "run-2.mcap"):
        tab.button("Save the run").click()
        tab.page.keyboard.press("Enter")
        expect(tab.page.get_by_text(f"Saved {name}")).to_be_visible()
    tab.reset()
    tab.open("run.mcap")
    expect(tab.clock).to_have_text("30.00 s")
    expect(tab.page.locator(".counter strong").first).to_have_text(str(goals))


def test_the_ball_is_dragged_in_play_and_both_are_dragged_to_their_starts(bench):
    tab = bench(has_touch=True)
    tab.run(STAND)
    expect(tab.chart_value("seen")).to_be_visible()
    tab.drag((0, 0), (-0.45, 0.4))
    assert tab.ball() == approx([-0.45, 0.4], abs=0.01)
    expect(tab.chart_value("seen")).to_have_text(re.compile(r"^(8[5-9]|9[0-5])$"))
    tab.page.mouse.move(*tab.pixel(-0.4, 0))
    tab.wait_until(tab.time + 0.5)
    assert tab.ball() == approx([-0.4, 0], abs=0.01)  # held over the robot, it touches nothing
    tab.page.mouse.up()
    tab.wait_until(tab.time + 0.7)
    assert math.dist(tab.ball(), (-0.45, 0)) > 0.12

    tab.reset()
    tab.button("Run").click()
    tab.wait_until(0.1)
    tab.touch(*(tab.pixel(*place) for place in [(0, 0), (0.2, 0.1), (0.5, -0.3)]))
    tab.wait_until(tab.time + 0.5)
    assert tab.ball() == approx([0.5, -0.3], abs=0.01)

    tab.reset()
    tab.drag((-0.45, 0), (0.4, 0.2))
    tab.page.mouse.up()
    expect(tab.setting("robot.y")).not_to_have_value("0")
    tab.drag((0.575, 0.2), (0.4, -0.3))
    tab.page.mouse.up()
    expect(tab.setting("robot.heading")).to_have_value("-90")
    place = [float(tab.setting(key).input_value()) for key in ("robot.x", "robot.y")]
    assert place == approx([40, 20], abs=0.5)

    # The ball can be put outside the white lines.
    tab.open("infrared.toml")
    expect(tab.setting("field.length")).to_have_value("219")
    expect(tab.button("Pause")).to_be_visible()
    tab.reset()
    span = (2.19 + 2 * (0.12 + 0.03), 1.58 + 2 * (0.12 + 0.03))
    tab.drag((0, 0), (0.3, 0.85), span)
    tab.page.mouse.up()
    expect(tab.setting("ball.y")).to_have_value(re.compile(r"^8[45]"))
