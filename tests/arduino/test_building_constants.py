"""The constants that sliders, `params` and `tune` are offered in a sketch."""

import pytest

from tests.arduino.projects import EMPTY, write
from tests.interfaces import read_program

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


@pytest.fixture
def constants_of(folder):
    def read(tabs):
        write(folder, {"bot.ino": EMPTY} | {f"tab{n}.ino": text for n, text in enumerate(tabs)})
        return read_program(folder).constants

    return read


def test_numbers_are_found_and_nothing_else(constants_of):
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
def test_a_variable_that_is_written_without_an_assignment_is_no_constant(constants_of, use):
    text = f"int x = 0, mask = 1;\nauto f() {{ EEPROM.put(0, mask); g((x) & mask); {use}; }}"
    assert list(constants_of([text])) == ["mask"]


def test_a_variable_that_another_file_assigns_is_no_constant(constants_of):
    names = constants_of([TEXT, "void f() { if (gain == 2) elsewhere = 3; }"])
    assert "gain" in names
    assert "elsewhere" not in names
