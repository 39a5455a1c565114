"""The table of units against pint, and properties of the parser of quantities.

They cover each unit in the table and numbers of any size, where a setting takes only its range.
"""

import math

import pint
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from kinebench.core import units
from kinebench.core.config.values import Quantity
from kinebench.core.errors import BadValueError
from kinebench.core.units import (
    TORQUE,
)

KINDS = [kind for kind in vars(units).values() if isinstance(kind, units.Kind)]


def read(kind, text):
    example = f"1 {next(iter(kind.units))}"
    return Quantity(kind, example, example, example).si(text)


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_the_table_agrees_with_pint(kind):
    registry = pint.get_application_registry()
    for name, factor in kind.units.items():
        spelled = name.replace("rev", "turn")
        if kind is TORQUE:
            spelled = spelled.replace("g*", "gf*").replace("oz*", "ozf*").replace("lb*", "lbf*")
        assert registry.Quantity(1, spelled).to_base_units().magnitude == approx(factor, rel=1e-12)
        assert read(kind, f"1 {name}") == approx(factor)


@given(st.sampled_from(KINDS), st.floats(-1e6, 1e6), st.data())
def test_what_is_written_reads_back_exactly(kind, number, data):
    typed, shown = (data.draw(st.sampled_from(list(kind.units))) for _ in range(2))
    value = read(kind, f"{number!r} {typed}")
    assert read(kind, units.show_exactly(kind, value, shown)) == value


@settings(max_examples=500)
@given(st.sampled_from(KINDS), st.text("0123456789 .,eе-+−×^⁻²٣mgкс°/\n", max_size=12) | st.text())
def test_any_text_gives_a_number_or_a_refusal(kind, text):
    try:
        value = read(kind, text)
    except BadValueError as error:
        assert str(error).startswith("is ")
    else:
        assert not math.isnan(value)
