"""The limit on the pieces of a column, which is lowered here so that it is soon reached."""

import numpy as np
import pytest
from pytest import approx

import kinebench
from kinebench.mechanics.motion import column_pieces
from kinebench.mechanics.outcome import run_mechanism
from kinebench.studies.trial_results import TrialResults
from tests.mechanics.systems import written


@pytest.fixture(autouse=True)
def few_pieces(monkeypatch):
    monkeypatch.setattr(column_pieces, "_MAX_PIECES", 5000)


def results(target, column, **settings):
    names = tuple(f"{kind}_{column}" for kind in ("min", "max", "mean"))
    kept = TrialResults("mechanics", names)(run_mechanism(kinebench.load(target, set=settings)))
    return [kept["results"][name] for name in names]


@pytest.mark.parametrize("name", ["double-pendulum", "bead-on-hoop", "four-bar-linkage"])
def test_a_column_that_is_mostly_rounding_is_not_split_without_end(name):
    errors = kinebench.run(name, set={"output_step": 0.001}).trace["energy_error"]
    expected = [errors.min(), errors.max(), errors.mean()]
    found = results(name, "energy_error", output_step=10)
    assert found == approx(expected, abs=0.02 * np.ptp(errors))


def test_a_column_that_cannot_be_followed_is_refused(folder):
    path = written({"A": {"x": "x", "y": "sin(x)"}}, 100, lagrangian="x'^2/2", x=(0, 1e6))
    with pytest.raises(kinebench.InputError, match="A_y changes too often"):
        results(path, "A_y", output_step=100)
