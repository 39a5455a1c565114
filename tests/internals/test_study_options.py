"""Properties of the readers of a study's lists, ranges and scores.

They look inside, as a property test of a parser must: no study could be played on most of these.
"""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kinebench
from kinebench.soccer.rig import SOCCER
from kinebench.studies.choices import Range, as_text, read_range, read_values
from kinebench.studies.statistics.score import Score


@given(st.text("0123456789.,;:-+e[]{}()\"' kg%", max_size=20))
def test_any_list_range_or_score_is_read_or_refused(text):
    for read in (
        read_values,
        read_range,
        lambda label, _, raw: Score(label, f"goals{raw}", SOCCER),
    ):
        with contextlib.suppress(kinebench.InputError):
            read("option", "x", text)


@given(st.one_of(st.integers(-99, 99), st.floats(-1e9, 1e9), st.text("1 a.g", min_size=1)))
def test_a_value_reads_back_from_its_text(value):
    assert read_values("", "x", as_text(value)) == [value]


@given(st.floats(-1e6, 1e6), st.floats(1e-6, 1e6), st.floats(0, 1, exclude_max=True))
def test_a_drawn_value_lies_where_its_share_says(low, width, share):
    drawn = Range(low, low + width).at(share)
    assert low <= drawn <= low + width
    assert drawn == pytest.approx(low + share * width, abs=1e-5 * width + 1e-9)
