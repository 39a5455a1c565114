"""Each call, staged by putting the robots and the ball where it is due."""

import math

import numpy as np
import pytest

from kinebench.core.files.inputs import Files
from kinebench.core.jit.structs import allocate
from kinebench.core.live import Orders
from kinebench.core.worker.row_buffer import RowBuffer, TraceSink
from kinebench.soccer.match.match import Match
from kinebench.soccer.match.sides import load_game
from kinebench.soccer.physics.model import BALL
from kinebench.targets import locate_target, option_documents

NO_COUNT = {"rules.progress_time": "1 h"}
AREA_FRONT = 2.19 / 2 - 0.25


def standing(s, memory, api):
    return api.mix(0, 0, 0)


def driving(forward, left=0.0):
    return lambda s, memory, api: api.mix(forward, left, -0.1 * s.yaw)


class Staged(TraceSink):
    """A game in which, after the kick-off, things are put at (x, y[, heading or vx, vy])."""

    def __init__(self, on, seconds, places, blue=standing, yellow=standing, seed=0, **settings):
        options = option_documents(seconds=2 * seconds, set=settings)
        self.game = game = load_game(blue, yellow, locate_target(on), options, Files())
        super().__init__(allocate(RowBuffer), game.shared_scenario.rows, ())
        self._places, self._seconds = places, seconds
        sources = [None] * len(game.players)
        self.match = Match(game, seed, sources, self, Files(), {})
        self.match.world.pause_at(0)
        self.match.play()
        super().drain()

    def drain(self):
        super().drain()
        world, names = self.match.world, [each.name for each in self.game.players]
        for name, (x, y, *rest) in self._places.items():
            if name == "ball":
                ball = world.data.state.bodies[BALL]
                ball.x, ball.y, ball.vx, ball.vy = x, y, *(rest or (0, 0))
                world.data.state.clearance = 0
            else:
                world.put_down(names.index(name), x, y, math.radians(180 * ("yellow" in name)))
        self._places = {}
        end = self._seconds - 0.05  # before half time
        return Orders(until=end, stop=world.time >= end)

    @property
    def calls(self):
        return [(event.kind, event.who) for event in self.events[1:]]

    def time_of(self, rule):
        return next(event.time_s for event in self.events[1:] if event.kind == rule)

    def place(self, name, time):
        row = np.searchsorted(self.trace["time_s"], time - 1e-9)
        return tuple(self.trace[f"{name}_{axis}_m"][row] for axis in "xy")

    def value(self, column, time):
        return self.trace[column][np.searchsorted(self.trace["time_s"], time - 1e-9)]


def assert_is_kick_off(game, time, kicker, blue_attacks=1):
    assert game.place("ball", time) == (0, 0)
    for player in game.game.players:
        x, y = game.place(player.name, time)
        attacks = blue_attacks if player.side == "blue" else -blue_attacks
        radius = player.scenario.robot.radius
        assert x * attacks <= -radius
        assert player.side == kicker or math.hypot(x, y) >= 0.3 + radius
        assert abs(game.value(f"{player.name}_heading_deg", time)) == (0 if attacks > 0 else 180)
        assert abs(game.value(f"{player.name}_yaw_deg", time)) < 1


@pytest.mark.parametrize("on", ["entry", "infrared"])
def test_a_coin_decides_who_kicks_off_and_the_other_side_keeps_out_of_the_circle(on):
    games = [Staged(on, 0.2, {}, seed=seed) for seed in range(8)]
    assert {game.events[0].who for game in games} == {"blue", "yellow"}
    for game in games:
        assert_is_kick_off(game, 0, game.events[0].who)


@pytest.mark.parametrize("on", ["entry", "infrared"])
@pytest.mark.parametrize(
    ("end", "scorer", "kicker"), [(1, "blue", "yellow"), (-1, "yellow", "blue")]
)
def test_a_goal_counts_at_the_back_wall_and_the_other_side_kicks_off(on, end, scorer, kicker):
    game = Staged(on, 2, {"ball": (0.85 * end, 0.15, end, 0)})
    assert game.calls == [("goal", scorer), ("kickoff", kicker)]
    pitch = game.game.pitch
    way = pitch.field.length / 2 + 0.074 - pitch.ball.diameter / 2 - 0.85
    slowing = 0.03 * 9.81
    arrival = (1 - math.sqrt(1 - 2 * slowing * way)) / slowing
    assert arrival <= game.time_of("goal") < arrival + 0.02
    assert game.trace[f"{scorer}_goals"][-1] == 1 and game.trace[f"{kicker}_goals"][-1] == 0
    assert_is_kick_off(game, game.time_of("goal"), kicker)


def test_a_ball_that_stops_short_of_the_back_wall_is_no_goal():
    assert Staged("entry", 2, {"ball": (0.93, 0)}).calls == []


def test_the_sides_change_ends_and_the_other_kicks_off_the_second_half():
    class Whole(Staged):
        def drain(self):
            TraceSink.drain(self)
            return Orders(until=9)

    game = Whole("infrared", 1, {})
    first, half, second, full = game.events
    assert [(x.kind, x.time_s) for x in (half, second, full)] == [
        ("half_time", 1),
        ("kickoff", 1),
        ("full_time", 2),
    ]
    assert {first.who, second.who} == {"blue", "yellow"}
    assert_is_kick_off(game, 1, second.who, blue_attacks=-1)
    for name in ("blue1", "yellow2"):
        assert abs(game.value(f"{name}_camera_goal_deg", 1)) < 5


@pytest.mark.parametrize(
    ("on", "hung", "awarded"),
    [("infrared", (2, 3), [80]), ("infrared", (3,), []), ("entry", (1,), [])],
)
def test_a_side_with_no_robots_at_a_kick_off_concedes_a_goal_every_30_s(on, hung, awarded):
    game = load_game(standing, standing, locate_target(on), option_documents(seconds=100), Files())
    log = TraceSink(allocate(RowBuffer), game.shared_scenario.rows, ())
    hangs = dict.fromkeys(hung, "hung")  # at their first calls, so the next kick-off is at 50 s
    Match(game, 0, [None] * len(game.players), log, Files(), hangs).play()
    log.drain()
    calls = [(x.time_s, x.who, x.text) for x in log.events if x.kind == "awarded_goal"]
    assert calls == [(time, "blue", "1:0") for time in awarded]
    assert log.trace["blue_goals"][-1] == len(awarded)
    is_paused = not any(x.kind == "lack_of_progress" and x.time_s > 50 for x in log.events)
    assert is_paused == bool(awarded)


def test_with_no_progress_the_ball_goes_to_the_nearest_spot_and_then_to_others():
    game = Staged("entry", 10, {"ball": (0.7, 0.4), "blue1": (-0.7, 0), "yellow1": (0.7, -0.4)})
    assert [(x.kind, x.time_s) for x in game.events[1:]] == [
        ("lack_of_progress", pytest.approx(time)) for time in (3.02, 6.02, 9.02)
    ]
    spots = [game.place("ball", time) for time in (3.02, 6.02, 9.02)]
    assert np.allclose(spots, [(0.465, 0.225), (0.465, -0.225), (0, 0)])


def test_a_spot_with_a_robot_on_it_is_not_free():
    game = Staged("entry", 4, {"ball": (0.7, 0.4), "yellow1": (0.46, 0.2)})
    assert game.place("ball", game.time_of("lack_of_progress")) == pytest.approx((0.465, -0.225))


def test_a_ball_that_has_just_begun_to_move_is_progress():
    def late(s, memory, api):
        return api.mix(0.4 * (s.time > 2.85), 0, 0)

    game = Staged("entry", 4.5, {"ball": (0, 0), "blue1": (-0.14, 0), "yellow1": (0.7, 0.4)}, late)
    assert 0 < game.place("ball", 3.02)[0] < 0.05
    assert game.calls == []


def test_a_ball_that_rattles_between_two_robots_is_no_progress():
    places = {"ball": (0, 0), "blue1": (-0.14, 0), "yellow1": (0.14, 0)}
    notch = {"robot.notch.depth": "25 mm", "robot.notch.width": "80 mm", "carpet.pile_strength": 0}
    game = Staged("entry", 4.5, places, driving(0.5), driving(0.5), **notch)
    assert 3 <= game.time_of("lack_of_progress") <= 4.05


def test_a_robot_at_the_wall_is_off_for_a_minute_and_returns_far_from_the_ball():
    def once(s, memory, api):
        return api.mix(0, 0.6 * (s.time < 2), 0)

    places = {"blue1": (0, 0.6), "ball": (0.5, 0.3)}
    game = Staged("infrared", 63, places, [once, standing], **NO_COUNT)
    assert game.calls == [("out_of_bounds", "blue1"), ("returned", "blue1")]
    out, back = game.time_of("out_of_bounds"), game.time_of("returned")
    assert game.place("blue1", out - 0.02)[1] == pytest.approx(0.91 - 0.1, abs=0.015)
    assert np.isnan(game.place("blue1", out + 30)).all()
    assert back - out == pytest.approx(60)
    assert game.place("blue1", back) == pytest.approx((-0.645, -0.4))
    to_own_goal = math.degrees(math.atan2(0.4, -1.095 + 0.645))
    assert game.value("blue1_heading_deg", back) == pytest.approx(to_own_goal)
    assert game.value("blue1_yaw_deg", back) == pytest.approx(to_own_goal, abs=3)


@pytest.mark.parametrize(("depth", "calls"), [(0.099, []), (0.101, [("out_of_bounds", "blue1")])])
def test_only_a_robot_wholly_in_a_penalty_area_is_out(depth, calls):
    assert Staged("infrared", 1, {"blue1": (AREA_FRONT + depth, 0.1)}).calls == calls


def test_in_the_entry_league_a_robot_may_touch_the_walls():
    assert Staged("entry", 2.5, {"blue1": (-0.3, 0.4)}, driving(0, 0.6)).calls == []


def test_a_robot_that_is_off_returns_at_a_kick_off():
    game = Staged("infrared", 2, {"yellow2": (0.98, 0.1), "ball": (0.6, -0.1, 1, 0)})
    assert game.calls == [("out_of_bounds", "yellow2"), ("goal", "blue"), ("kickoff", "yellow")]
    assert_is_kick_off(game, game.time_of("goal"), "yellow")


def test_a_goal_by_a_side_whose_robot_is_out_does_not_count():
    game = Staged("infrared", 1, {"blue1": (0.98, 0.15), "ball": (1.14, -0.1, 1, 0)})
    assert game.calls == [("out_of_bounds", "blue1"), ("no_goal", "blue")]
    assert game.trace["blue_goals"][-1] == 0


def test_a_robot_that_an_opponent_pushes_out_stays_on():
    places = {"blue1": (0.3, 0.5), "yellow1": (0.3, 0.75)}
    game = Staged(
        "infrared", 1, places, [driving(0, 1.2), standing], **{"yellow.robot.tyre_grip": 0.2}
    )
    assert game.calls[0] == ("pushed_out", "yellow1")
    assert ("out_of_bounds", "yellow1") not in game.calls
    x, y = game.place("yellow1", game.time_of("pushed_out"))
    assert abs(y) < 0.79 - 0.1 and math.dist((x, y), (0.3, 0.81)) < 0.3


def test_of_two_defenders_the_one_further_from_the_ball_is_moved_away():
    places = {"blue1": (-0.8, 0.15), "blue2": (-0.8, -0.15), "ball": (-0.4, 0.3)}
    game = Staged("infrared", 1, places)
    assert game.calls == [("two_defenders", "blue2")]
    assert game.place("blue2", 0.5) == pytest.approx((0.645, 0.4))
    assert game.place("blue1", 0.5) == pytest.approx((-0.8, 0.15))


def test_one_defender_and_one_attacker_may_be_in_an_area():
    assert Staged("infrared", 1, {"blue1": (-0.8, 0.15), "yellow1": (-0.8, -0.15)}).calls == []


@pytest.mark.parametrize(("x", "calls"), [(0.8, [("pushing", "")]), (0.4, [])])
def test_a_shove_with_the_ball_is_pushing_only_at_an_area(x, calls):
    places = {
        "yellow1": (x, 0),
        "yellow2": (0, -0.5),
        "blue1": (x - 0.2, 0),
        "ball": (x - 0.2 + 0.121 * math.cos(1), 0.121 * math.sin(1)),
    }
    game = Staged("infrared", 0.3, places, [driving(0.4), standing])
    assert game.calls == calls
    if calls:
        assert game.place("ball", game.time_of("pushing")) == pytest.approx((-0.645, -0.4))


def test_a_goal_that_comes_of_pushing_does_not_count():
    # The keeper stands in its goal's mouth, with the ball between it and the back wall.
    places = {"yellow1": (1.0485, 0), "blue1": (0.848, 0), "ball": (1.1698, 0), "yellow2": (0, 0.5)}
    settings = {"rules.out_of_bounds": False, "robot.notch": False, "field.goal_depth": "96 mm"}
    game = Staged("infrared", 0.15, places, [driving(1), standing], **settings)
    assert game.calls[:2] == [("no_goal", "blue"), ("pushing", "")]
    assert game.trace["blue_goals"][-1] == 0
