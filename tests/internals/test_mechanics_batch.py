"""Many starts at once: against closed forms, and against the same starts one by one.

The analyses show only what they sum up from a batch, so these call the solver itself.
"""

import math

import numpy as np
import pytest
from pytest import approx

import kinebench
from kinebench.mechanics.model.spec import symbol
from kinebench.mechanics.solver import codegen, routine
from kinebench.mechanics.solver.integrator import Batch, Integrator
from kinebench.mechanics.solver.model import model_of
from kinebench.mechanics.solver.state import COLLAPSED, DONE, EVENT


@pytest.fixture
def bare(folder):
    def load(lagrangian, name="x"):
        text = f'lagrangian = "{lagrangian}"\ncoordinates.{name}.start = 0.5'
        (folder / "system.toml").write_text(text, "utf-8")
        return kinebench.load("system.toml")

    return load


def solved(mechanism, starts, times, events=(), tolerance=1e-10):
    batch = Batch(model_of(mechanism, events), tolerance)
    return batch.solve(np.array(starts, dtype=float), mechanism.parameters, times)


def test_a_start_gives_the_same_bits_in_any_company():
    mechanism = kinebench.load("double-pendulum")
    starts = np.random.default_rng(0).uniform(-2, 2, (11, 4))
    together, _ = solved(mechanism, starts, [50, 300], tolerance=1e-8)
    for start, states in zip(starts, together, strict=True):
        assert (solved(mechanism, [start], [50, 300], tolerance=1e-8)[0] == states).all()


@pytest.mark.parametrize("code", ["unrolled", "looped", "interpreted"])
def test_each_lane_passes_its_own_kinks(bare, monkeypatch, code):
    monkeypatch.setattr(codegen, "_MAX_UNROLLED_PRODUCTS", math.inf if code == "unrolled" else -1)
    monkeypatch.setattr(routine, "_MOST_COMPILED", 0 if code == "interpreted" else math.inf)
    # The coordinate's name keeps the kinds of code apart in the cache of models.
    mechanism = bare("X'^2/2 - abs(X) - exp(X/9) + cos(t)*sin(X)".replace("X", code), code)
    starts, times = [(x, 0.3) for x in np.linspace(-2, 2, 7)], np.linspace(0, 8, 9)
    alone = Integrator(model_of(mechanism), 1e-10)
    for start, states in zip(starts, solved(mechanism, starts, times)[0], strict=True):
        alone.start(start, mechanism.parameters, 8)
        assert (states == alone.states_at(times)).all()


def test_a_stop_or_a_blow_up_ends_only_its_own_start(bare):
    """x″ = 2x³ has the solution 1/(1/x₀ − t)."""
    places = np.array([1, 0.1, 2, -1, 0.5, 0.2])
    starts = np.column_stack([places, places**2])
    states, ends = solved(bare("x'^2/2 + x^4/2"), starts, [1.5, 3], [symbol("x") + 0.5])
    assert ends["status"].tolist() == [COLLAPSED, DONE, COLLAPSED, EVENT, COLLAPSED, DONE]
    assert ends["time"] == approx([1, 3, 0.5, 1, 2, 3], abs=1e-8)
    nan = math.nan
    expected = [[nan, nan], [1 / 8.5, 1 / 7], [nan, nan], [nan, nan], [2, nan], [1 / 3.5, 1 / 2]]
    assert states[..., 0] == approx(np.array(expected), abs=1e-8, nan_ok=True)


def test_a_constraint_holds_in_each_lane():
    mechanism = kinebench.load("four-bar-linkage")
    starts = np.tile(mechanism.start, (5, 1))
    starts[:, 1::2] *= np.arange(5)[:, None]
    model = model_of(mechanism)
    _, ends = solved(mechanism, starts, [20], tolerance=1e-4)
    last = ends["state"][:, : starts.shape[1]]
    assert np.abs(model.evaluate(model.violations, 20, last, mechanism.parameters)).max() < 1e-12


@pytest.mark.parametrize("name", ["sin", "cos"])
def test_the_solvers_own_sine_is_as_good_as_numpys(folder, name):
    """y″ = F(x) with x at rest, so after a second y′ is F(x)."""
    text = f"""lagrangian = "x'^2/2 + y'^2/2"\nforces.y = "{name}(x)"\n"""
    (folder / "system.toml").write_text(text + "coordinates = { x = {}, y = {} }", "utf-8")
    sizes = np.concatenate([np.geomspace(1e-9, 1e8, 500), np.arange(50) * math.pi / 2])
    starts = np.outer(np.concatenate([sizes, -sizes]), [1, 0, 0, 0])
    states, _ = solved(kinebench.load("system.toml"), starts, [1])
    assert states[:, 0, 3] == approx(getattr(np, name)(starts[:, 0]), rel=2e-15, abs=1e-22)
