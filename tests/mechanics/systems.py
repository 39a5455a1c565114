"""Mechanisms written in a few lines, for the tests."""

from pathlib import Path

import pytest
import tomlkit

import kinebench

G = 9.81
PARTICLE = {"A": {"x": "x", "y": "y", "mass": 1}}
DROP = {"A": {"x": 0, "y": "y", "mass": 1}}
SLIDER = {"A": {"x": "x", "y": 0, "mass": 1}}
both_methods = pytest.mark.parametrize("method", ["taylor", "dormand-prince"])


def body(inertia):
    """One of mass 1, whose angle a is counter-clockwise."""
    return {"C": {"x": "x", "y": "y", "mass": 1, "inertia": inertia, "angle": "a"}}


def written(points=None, seconds=10, **keys):
    """In the working folder. Coordinates are name=(start, rate), where None leaves one out."""
    starts = {name: keys.pop(name) for name in list(keys) if isinstance(keys[name], tuple)}
    table = {"duration": seconds, **({"gravity": G, "points": points} if points else {}), **keys}
    table["coordinates"] = {
        name: {key: x for key, x in zip(("start", "rate"), pair, strict=True) if x is not None}
        for name, pair in starts.items()
    }
    Path("system.toml").write_text(tomlkit.dumps(table), "utf-8")
    return "system.toml"


def solve(*arguments, **keys):
    """A run that must be trusted to its end, with its energy in balance."""
    result = kinebench.run(written(*arguments, **keys))
    summary = result.summary
    assert summary["trusted_until_s"] == summary["simulated_s"]
    assert summary["relative_energy_drift"] < 1e-6
    return result


def final(result, *names):
    values = tuple(result.summary["final"][name] for name in names)
    return values if len(names) > 1 else values[0]


def times_of(result, kind):
    return [each["time_s"] for each in result.summary["events"] if each["kind"] == kind]


def failure(*arguments, **keys):
    with pytest.raises(kinebench.RunError) as caught:
        kinebench.run(written(*arguments, **keys))
    return str(caught.value), caught.value.result


def refusal(*arguments, **keys):
    with pytest.raises(kinebench.InputError) as caught:
        kinebench.load(written(*arguments, **keys))
    return str(caught.value)
