"""Each function's series, interpreted and in both kinds of machine code.

A system's size and its steps choose the kind, so these set those limits.
"""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import quad

import kinebench
from kinebench.mechanics.motion.solution import start_integrator
from kinebench.mechanics.solver import codegen, routine
from tests.mechanics.functions import FUNCTIONS
from tests.mechanics.systems import final, written


@pytest.mark.parametrize("code", ["unrolled", "looped", "interpreted"])
@pytest.mark.parametrize("text", FUNCTIONS)
def test_each_function(folder, monkeypatch, text, code):
    monkeypatch.setattr(codegen, "_MAX_UNROLLED_PRODUCTS", math.inf if code == "unrolled" else -1)
    monkeypatch.setattr(
        routine, "STEPS_BEFORE_COMPILING", math.inf if code == "interpreted" else -1
    )
    # The coordinate's name keeps the kinds of code apart in the cache of models.
    keys = {"forces": {code: text.replace("U", "(0.2 + t/5)")}, code: (0, 0)}
    result = kinebench.run(written(seconds=3, lagrangian=f"{code}'^2/2", **keys))
    impulse, _ = quad(lambda t: FUNCTIONS[text](0.2 + t / 5), 0, 3, points=[1.5, 1.7386128, 2])
    assert final(result, f"{code}_dot") == approx(impulse, abs=1e-8)
    assert result.summary["steps"] < 100  # with wrong terms, tiny steps would still be right


@pytest.mark.parametrize(
    "name",
    ["double-pendulum", "driven-pendulum", "kepler-orbit", "four-bar-linkage", "sliding-ladder"],
)
def test_compiling_changes_no_bit(name):
    # A tolerance of its own keeps it from the code that other tests have compiled.
    mechanism, motions = kinebench.load(name, set={"tolerance": 3e-5}), []
    for _ in range(2):
        integrator = start_integrator(mechanism, is_live=True)
        motions.append(integrator.states_at(np.linspace(0, mechanism.solver.duration, 50)))
        integrator.compile()
    assert len(motions[0]) > 10
    assert np.array_equal(*motions)
