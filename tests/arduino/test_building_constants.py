import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinebench.arduino.compiler.constants import constants_of, definitions_in, with_constants

TEXT = """
#define KP 0.5f  // 0..2, the gain
 #  define back (-3) /* steps */
#define MASK 0xFFUL
#define OCTAL 010
#define TWICE (KP * 2)
#define HALF(x) 2
// #define OLD 1
const char* text = "const int HIDDEN = 1;";
const int a = 1, table[2] = {2, 3}, sum = f(4, 5), b = - 6;
static constexpr float Small{1e-3};
unsigned long const WAIT = 1'000;
float gain = 1.5, changing = 7; int counted = 0, read = 1, elsewhere = 2; bool done = 0;
void step(int by = 1,
          int times = 2) { int local = 3; changing *= gain; ++counted; sense(&read); }
struct Drive { private: static const uint8_t TOP = 200; };
"""


def test_numbers_are_found_and_nothing_else():
    found = constants_of([TEXT])
    values = {"KP": 0.5, "back": -3, "MASK": 255, "OCTAL": 8, "a": 1, "b": -6}
    values |= {"Small": 0.001, "WAIT": 1000, "TOP": 200, "gain": 1.5, "elsewhere": 2}
    assert {name: each.value for name, each in found.items()} == values
    assert found["KP"].comment == "0..2, the gain"
    assert found["back"].comment == "steps"
    assert [name for name, each in found.items() if not each.is_whole] == ["KP", "Small", "gain"]


@pytest.mark.parametrize(
    "use",
    ["read((byte*)&x)", "int *all[] = {&x}", "return &x", "bitSet(x, 2)", "EEPROM.get(4, x)"],
)
def test_a_variable_that_is_written_without_an_assignment_is_no_constant(use):
    text = f"int x = 0, mask = 1;\nauto f() {{ EEPROM.put(0, mask); g((x) & mask); {use}; }}"
    assert list(constants_of([text])) == ["mask"]


def test_a_variable_that_another_file_assigns_is_no_constant():
    names = constants_of([TEXT, "void f() { if (gain == 2) elsewhere = 3; }"])
    assert "gain" in names
    assert "elsewhere" not in names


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
