"""The referee's calls on moments that no program can be relied on to bring about.

These tests look inside to put robots and ball at one instant where no kick-off may, such as in the
other half, or to inject a hang. `tests/match/test_referee.py` plays the other calls.
"""

import math

import pytest

from kinebench.core.files.inputs import Files
from kinebench.core.jit.structs import allocate
from kinebench.core.live import Orders
from kinebench.core.worker.row_buffer import RowBuffer, TraceSink
from kinebench.soccer.match.match import Match
from kinebench.soccer.match.sides import load_game
from kinebench.soccer.physics.model import BALL
from kinebench.targets import locate_target, option_documents
from tests.games import driving, place_at, standing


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
        return place_at(self.trace, name, time)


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


def test_a_ball_that_rattles_between_two_robots_is_no_progress():
    places = {"ball": (0, 0), "blue1": (-0.14, 0), "yellow1": (0.14, 0)}
    notch = {"robot.notch.depth": "25 mm", "robot.notch.width": "80 mm", "carpet.pile_strength": 0}
    game = Staged("entry", 4.5, places, driving(0.5), driving(0.5), **notch)
    assert 3 <= game.time_of("lack_of_progress") <= 4.05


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
