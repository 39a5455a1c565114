"""A new rig needs one class and one line, and then runs, compares and tunes."""

import math
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import ClassVar

import numpy as np
import pytest
from pytest import approx

import kinebench
from kinebench.core.config.layers import read_chain
from kinebench.core.recording import Recording
from kinebench.core.rig import GOOD, Measure, Rig, Tunable
from kinebench.rigs import RIGS, RigEntry


@dataclass(frozen=True)
class Throw:
    name: str
    documents: tuple = ()
    rig: str = "throw"
    warnings: tuple = ()

    @property
    def angle(self):
        return [x.table["params"]["angle"] for x in self.documents if "params" in x.table][-1]


class ThrowRig(Rig):
    noun, constants_table, subject, usual_score = "a throw", "params", "throw", "range_m"
    is_noisy = False
    measures: ClassVar = {"range_m": Measure("Range, m", GOOD)}

    def load(self, source, options, files):
        if not isinstance(source, Throw):
            source = Throw(source.name, tuple(read_chain(source, files)))
        return replace(source, documents=(*source.documents, *options))

    def play(self, spec, seed, files):
        summary = {"range_m": 10 * math.sin(2 * spec.angle), "warnings": []}
        trace = {"time_s": np.zeros(1)}
        recording = Recording(spec.rig, spec.name, "", seed, {}, None, trace, [], summary, [])
        return SimpleNamespace(summary=summary, trace=trace, recording=recording, failure=None)

    def documents(self, spec):
        return list(spec.documents)

    def setting_names(self, spec):
        return []

    def has_constant(self, spec, name, files):
        return name == "angle"

    def tunable(self, spec, key, files):
        return Tunable(start=spec.angle, unchanged=spec.angle)

    def statistics(self, outcome, wanted):
        return {}


@pytest.fixture
def throw(folder, monkeypatch):
    monkeypatch.setattr("kinebench.rigs.THROW", ThrowRig(), raising=False)
    monkeypatch.setitem(RIGS, "throw", RigEntry("kinebench.rigs:THROW", "throws"))
    (folder / "ball.toml").write_text('rig = "throw"\n[params]\nangle = 0.2\n')
    return "ball.toml"


def test_it_runs(throw):
    assert kinebench.run(throw, params={"angle": math.pi / 4}).summary["range_m"] == approx(10)
    with pytest.raises(kinebench.InputError, match=r"robust is for a robot.* is a throw"):
        kinebench.compare(throw, robust=True)


def test_it_is_compared(throw):
    found = kinebench.compare(throw, vary={"angle": [0.3, 0.8, 1.2]})
    assert "angle=0.8 has the best score" in found.verdict
    assert "Range, m" in repr(found)


def test_it_is_tuned_and_its_file_keeps_the_result(throw):
    kinebench.tune(throw, params={"angle": (0, 1.5)}, trials=30).save("best.toml")
    assert kinebench.load("best.toml").angle == approx(math.pi / 4, abs=0.05)
