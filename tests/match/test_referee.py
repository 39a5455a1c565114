"""The referee's calls, each brought about by programs from a kick-off."""

import math

import numpy as np
import pytest
from pytest import approx

import kinebench
from tests.games import FirstHalf, driving, place_at, robot, standing, value_at

NO_COUNT = {"rules.progress_time": "1 h"}
AREA_FRONT = 2.19 / 2 - 0.25
SLOWING = 0.03 * 9.81
ASIDE = [robot(0.7, -0.42), robot(0.3, -0.45)]  # yellow robots, out of the ball's way


def kicker(speed, *, at=0.0, turn=0.0):
    """Blue's robot at the ball. It turns by about `turn` radians first."""

    def control(s, memory, api):
        api.kick(s.time >= at)
        return api.mix(0, 0, 10 * (turn - math.radians(s.yaw)) if turn else 0)

    reach = {"gap": "10 cm", "half_angle": "90 deg", "speed": f"{speed} m/s"}
    return robot(-0.2, 0, control, **{"robot.kicker": reach})


# It leaves the ball near (0.6, 0.1).
NUDGER = kicker(0.6, at=0.5, turn=0.2)


def backing(pace):
    """It reverses until the referee places it."""

    def control(s, memory, api):
        memory["placings"] = memory.get("placings", 0) + s.kickoff
        return api.mix(-pace * (memory["placings"] == 1), 0, -0.1 * s.yaw)

    return control


def assert_is_kick_off(trace, time, kicker, blue_attacks=1):
    assert place_at(trace, "ball", time) == (0, 0)
    radius = 0.1
    for name in (x.removesuffix("_heading_deg") for x in trace if x.endswith("_heading_deg")):
        x, y = place_at(trace, name, time)
        attacks = blue_attacks if name.startswith("blue") else -blue_attacks
        assert x * attacks <= -radius
        assert name.startswith(kicker) or math.hypot(x, y) >= 0.3 + radius
        assert abs(value_at(trace, f"{name}_heading_deg", time)) == (0 if attacks > 0 else 180)
        assert abs(value_at(trace, f"{name}_yaw_deg", time)) < 1


def events_of(game):
    return game.summary["games"][0]["events"]


@pytest.mark.parametrize("on", ["entry", "infrared"])
def test_a_coin_decides_who_kicks_off_and_the_other_side_keeps_out_of_the_circle(on):
    games = [kinebench.match(standing, standing, on=on, seconds=0.2, seed=n) for n in range(8)]
    assert {events_of(game)[0]["who"] for game in games} == {"blue", "yellow"}
    for game in games:
        assert_is_kick_off(game.trace, 0, events_of(game)[0]["who"])


@pytest.mark.parametrize("on", ["entry", "infrared"])
@pytest.mark.parametrize(("scorer", "other"), [("blue", "yellow"), ("yellow", "blue")])
def test_a_goal_counts_at_the_back_wall_and_the_other_side_kicks_off(on, scorer, other):
    """Each side's kicker reaches the ball from where it stands."""
    _, _, shot = kicker(1)
    shot["robot.kicker"]["gap"] = "40 cm"
    blue, yellow = robot(-0.7, 0.42), robot(0.7, -0.42)
    sides = ([(-0.45, 0, shot)], [yellow]) if scorer == "blue" else ([blue], [(0.45, 0, shot)])
    game = FirstHalf(on, 2, *sides)
    assert game.calls == [("goal", scorer), ("kickoff", other)]
    way = game.pitch.field.length / 2 + 0.074 - game.pitch.ball.diameter / 2
    arrival = (1 - math.sqrt(1 - 2 * SLOWING * way)) / SLOWING
    assert arrival <= game.time_of("goal") < arrival + 0.02
    assert game.trace[f"{scorer}_goals"][-1] == 1 and game.trace[f"{other}_goals"][-1] == 0
    assert_is_kick_off(game.trace, game.time_of("goal"), other)


def test_a_ball_that_stops_short_of_the_back_wall_is_no_goal():
    game = FirstHalf("entry", 3.5, [kicker(math.sqrt(2 * SLOWING * 0.93))], ASIDE[:1])
    assert game.place("ball", 3.5) == approx((0.93, 0), abs=0.003)
    assert game.calls == []


def test_the_sides_change_ends_and_the_other_kicks_off_the_second_half():
    game = kinebench.match(standing, standing, on="infrared", seconds=2)
    first, half, second, full = events_of(game)
    assert [(x["rule"], x["time_s"]) for x in (half, second, full)] == [
        ("half_time", 1),
        ("kickoff", 1),
        ("full_time", 2),
    ]
    assert {first["who"], second["who"]} == {"blue", "yellow"}
    assert_is_kick_off(game.trace, 1, second["who"], blue_attacks=-1)
    for name in ("blue1", "yellow2"):
        assert abs(value_at(game.trace, f"{name}_camera_goal_deg", 1)) < 5


def test_a_ball_that_lies_still_is_moved_every_three_seconds():
    game = FirstHalf("entry", 10, [robot(-0.7, 0)], ASIDE[:1])
    assert game.calls == [("lack_of_progress", "")] * 3
    assert [event["time_s"] for event in game.events] == approx([3, 6, 9])


def test_with_no_progress_the_ball_goes_to_the_nearest_spot_and_then_to_others():
    game = FirstHalf("entry", 12, [NUDGER], ASIDE[:1])
    assert game.calls == [("lack_of_progress", "")] * 3
    spots = [game.place("ball", event["time_s"]) for event in game.events]
    assert np.allclose(spots, [(0.465, 0.225), (0.465, -0.225), (0, 0)])


def test_a_spot_with_a_robot_on_it_is_not_free():
    game = FirstHalf("entry", 6, [NUDGER], [robot(0.46, 0.3)])
    time = game.time_of("lack_of_progress")
    assert game.place("ball", time - 0.02)[1] > 0.03  # so the robot's spot is the nearest
    assert game.place("ball", time) == approx((0.465, -0.225))


def test_a_ball_that_has_just_begun_to_move_is_progress():
    def late(s, memory, api):
        return api.mix(0.4 * (s.time > 2.8), 0, 0)

    game = FirstHalf("entry", 4.5, [robot(-0.15, 0, late)], ASIDE[:1])
    assert 0 < game.place("ball", 3)[0] < 0.05
    assert game.calls == []


def test_a_robot_at_the_wall_is_off_for_a_minute_and_returns_far_from_the_ball():
    def once(s, memory, api):
        return api.mix(0, 0.6 * (s.time < 2), 0)

    game = FirstHalf("infrared", 63, [robot(-0.2, 0.6, once), NUDGER], ASIDE, **NO_COUNT)
    assert game.calls == [("out_of_bounds", "blue1"), ("returned", "blue1")]
    out, back = game.time_of("out_of_bounds"), game.time_of("returned")
    assert game.place("blue1", out - 0.02)[1] == approx(0.91 - 0.1, abs=0.015)
    assert np.isnan(game.place("blue1", out + 30)).all()
    assert back - out == approx(60)
    assert game.place("blue1", back) == approx((-0.645, -0.4))
    to_own_goal = math.degrees(math.atan2(0.4, -1.095 + 0.645))
    assert game.value("blue1_heading_deg", back) == approx(to_own_goal)
    assert game.value("blue1_yaw_deg", back) == approx(to_own_goal, abs=3)


def test_only_a_robot_wholly_in_a_penalty_area_is_out():
    blue = [robot(-0.7, 0.1, backing(0.3))]
    game = FirstHalf("infrared", 2.5, blue, ASIDE[:1], control_step="4 ms")
    assert game.calls == [("out_of_bounds", "blue1")]
    assert 0.099 < -np.nanmin(game.trace["blue1_x_m"]) - AREA_FRONT < 0.101


def test_in_the_entry_league_a_robot_may_touch_the_walls():
    game = FirstHalf("entry", 2.5, [robot(-0.3, 0.4, driving(0, 0.6))], ASIDE[:1])
    assert game.trace["blue1_y_m"].max() == approx(0.61 - 0.1, abs=1e-3)
    assert game.calls == []


def test_a_robot_that_is_off_returns_at_a_kick_off():
    blue, yellow = (
        [kicker(1.5, at=1.2), robot(-0.5, 0.4)],
        [ASIDE[1], robot(0.7, 0.1, backing(0.5))],
    )
    game = FirstHalf("infrared", 2.2, blue, yellow)
    assert game.calls == [("out_of_bounds", "yellow2"), ("goal", "blue"), ("kickoff", "yellow")]
    assert_is_kick_off(game.trace, game.time_of("goal"), "yellow")


def test_of_two_defenders_the_one_further_from_the_ball_is_moved_away():
    def a_step_back(s, memory, api):
        return api.mix(-0.3 * (s.time < 0.4), 0, 0)

    blue = [robot(-0.72, 0.05, a_step_back), robot(-0.72, -0.22, backing(0.3))]
    game = FirstHalf("infrared", 1, blue, ASIDE)
    assert game.calls == [("two_defenders", "blue2")]
    time = game.time_of("two_defenders")
    assert game.place("blue2", time) == approx((0.645, 0.4))
    assert game.place("blue1", time) == approx(game.place("blue1", time - 0.02), abs=0.01)
