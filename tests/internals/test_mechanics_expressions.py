"""Random expressions, at the parser and at the solver.

Hundreds of them are quick only without a derivation for each, or with a low limit on the steps.
"""

import contextlib
from functools import partial

from hypothesis import given, settings
from hypothesis import strategies as st

import kinebench
from kinebench.core.errors import BadValueError
from kinebench.mechanics.model.expressions import parse_expression
from kinebench.mechanics.model.functions import FUNCTIONS
from kinebench.mechanics.model.spec import symbol
from kinebench.mechanics.motion import solution
from tests.mechanics.functions import EXPRESSIONS, NAMES, TEXTS
from tests.mechanics.systems import written

SYMBOLS = {name: symbol(name) for name in ("m", "l", "x", "x_dot", "theta", "theta_dot", "t")}


def test_the_tests_know_every_function():
    assert set(NAMES) == set(FUNCTIONS)


@settings(max_examples=300)
@given(TEXTS)
def test_any_text_is_parsed_or_refused(text):
    with contextlib.suppress(BadValueError):
        parse_expression(text, SYMBOLS)


@settings(max_examples=40)
@given(st.sampled_from(["potential", "forces.x", "stop_when"]), EXPRESSIONS)
def test_any_expression_runs_or_says_why_not(folder, monkeypatch, key, text):
    monkeypatch.setattr(solution, "Integrator", partial(solution.Integrator, most_steps=10_000))
    path = written(seconds=1, lagrangian="m*x'^2/2 - 2*x^2", parameters={"m": 1}, x=(1, 0))
    with contextlib.suppress(kinebench.InputError, kinebench.RunError):
        kinebench.run(path, set={key: text})
