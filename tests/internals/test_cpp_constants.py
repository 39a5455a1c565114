"""Properties and cases of the parser that rewrites a sketch's numbers.

Only the compiler ever sees the new text, so from outside each case would cost a build.
"""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinebench.arduino.compiler.constants import definitions_in, with_constants
from tests.arduino.test_building_constants import TEXT


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("#define X 0.5", 2, "#define X 2.0"),
        ("#define X .5f", 2, "#define X 2.0f"),
        ("#define X 5", 2.0, "#define X 2"),
        ("#define X 5UL", 2.5, "#define X 2.5"),
        ("#define X 5UL", -2, "#define X -2L"),
        ("#define X 0xF", 7, "#define X 7"),
        ("const int X = -5;", 2.6, "const int X = 3;"),
        ("const float X = 5;", 2.6, "const float X = 2.6;"),
    ],
)
def test_a_new_value_keeps_the_old_type_if_it_can(text, value, expected):
    assert with_constants(text, {"X": value}) == expected


@given(st.floats(-1e18, 1e18), st.sampled_from(["KP", "back", "Small"]))
def test_a_value_that_is_put_in_reads_back_on_the_same_line(value, name):
    before, after = (
        {x.constant.name: (x.constant.value, x.line_in(text)) for x in definitions_in(text)}
        for text in (TEXT, with_constants(TEXT, {name: value}))
    )
    assert after == before | {name: (value, before[name][1])}


@given(st.lists(st.sampled_from([*TEXT.split(), "\n", "'", '"', "/*", "\\", "09", "1e999"])))
def test_any_text_can_be_searched(words):
    text = " ".join(words)
    assert all(text[x.start : x.end][0] in "+-.0123456789" for x in definitions_in(text))
