"""Games whose robots stand exactly where a test wants them at the kick-off."""

import itertools

import numpy as np
from pytest import approx

import kinebench


def standing(s, memory, api):
    return api.mix(0, 0, 0)


def driving(forward, left=0.0):
    return lambda s, memory, api: api.mix(forward, left, -0.1 * s.yaw)


def robot(x, y, control=standing, **settings):
    """Its place is in the field's axes, and must be one that the rules allow at a kick-off."""
    return x, y, {"controller": control, **settings}


class FirstHalf:
    """What happens before half time. Blue kicks off, and `settings` hold for both sides."""

    def __init__(self, on, seconds, blue, yellow, **settings):
        self.pitch = kinebench.load(on, set={"rules.robots": len(blue), **settings})
        sides = {"blue": blue, "yellow": yellow}
        self._robots = {f"{x}{n}": each for x in sides for n, each in enumerate(sides[x], 1)}

        # The referee puts each robot a little aside, by as much again with the same seed.
        errors = dict.fromkeys(self._robots, 0)
        for seed in itertools.count():
            rehearsal = self._play(0.04, seed, errors, controller=standing)
            if rehearsal.summary["games"][0]["events"][0]["who"] == "blue":
                break
        errors = {x: rehearsal.trace[f"{x}_y_m"][0] - y for x, (_, y, _) in self._robots.items()}

        game = self._play(2 * seconds + 0.08, seed, errors)
        is_in_half = game.trace["time_s"] <= seconds + 1e-9
        self.trace = {name: column[is_in_half] for name, column in game.trace.items()}
        self.events = [x for x in game.summary["games"][0]["events"][1:] if x["time_s"] <= seconds]
        self.calls = [(event["rule"], event["who"]) for event in self.events]
        for name, (x, y, _) in self._robots.items():
            assert self.place(name, 0) == approx((x, y), abs=1e-9), name

    def _play(self, seconds, seed, errors, **changes):
        sides = {1: [], -1: []}
        for name, (x, y, own) in self._robots.items():
            end = 1 if name.startswith("blue") else -1
            start = {"robot.x": f"{end * x} m", "robot.y": f"{end * (y - errors[name])} m"}
            sides[end].append(kinebench.load(self.pitch, set=own | start | changes))
        return kinebench.match(*sides.values(), on=self.pitch, seconds=seconds, seed=seed)

    def time_of(self, rule):
        return next(event["time_s"] for event in self.events if event["rule"] == rule)

    def value(self, column, time):
        return value_at(self.trace, column, time)

    def place(self, name, time):
        return place_at(self.trace, name, time)


def value_at(trace, column, time):
    return trace[column][np.searchsorted(trace["time_s"], time - 1e-9)]


def place_at(trace, name, time):
    return tuple(value_at(trace, f"{name}_{axis}_m", time) for axis in "xy")
