"""Which parts of the C and C++ libraries a sketch gets. Only the compiler's commands show that."""

import pytest

import kinebench
from kinebench.arduino.compiler import toolchain
from kinebench.arduino.compiler.process import ToolError
from tests.internals.test_toolchain import built


@pytest.fixture
def build(folder, monkeypatch):
    """For a Teensy. Zig's whole libraries take a minute, so the build ends where it wants one."""
    run = toolchain.run

    def without_whole(arguments, *rest):
        if any(str(x).startswith(("-mexec-model", "whole-")) for x in arguments):
            raise ToolError("the whole library")
        return run(arguments, *rest)

    def build(head, statements):
        sketch = f"{head}\nvoid setup() {{\n{statements}\n}}\nvoid loop() {{}}\n"
        built(folder, {"bot.ino": sketch}, model="teensy4")

    monkeypatch.setattr(toolchain, "run", without_whole)
    return build


def test_the_usual_functions_need_no_whole_library(build, capfd):
    head = """#include <assert.h>
    #include <string>
    volatile double half = 0.5;
    volatile float halff = 0.5;
    """
    names = """sin cos tan asin acos atan sinh cosh tanh asinh atanh exp exp2 expm1 log log2 log10
        log1p sqrt cbrt erf ceil floor round lround llround rint lrint llrint trunc"""
    pairs = ["atan2", "pow", "hypot", "fmod", "remainder", "fmin", "fmax", "copysign"]
    calls = [f"{name}{f}(half{f})" for name in names.split() for f in ("", "f")]
    calls += [f"{name}{f}(half{f}, half{f})" for name in pairs for f in ("", "f")]
    statements = f"""assert(isfinite({" + ".join(calls)}));
    float x; char text[20];
    sscanf("x=2.5", "x=%f", &x);
    sprintf(text, "%.2f", x + atof("1e1") + pow(half, -3.5 + x));
    puts(">C"); fprintf(stdout, ">%s\\n", text); fflush(stdout);
    std::string word = "goal" + std::to_string(std::stoi("41") + 1);
    printf(">%s\\n", word.append(30, '!').substr(0, 7).c_str());
    """
    build(head, statements)
    kinebench.run(controller="bot", seconds=0.1, set={"board.model": "teensy4"})
    printed = [x[1:] for x in capfd.readouterr().err.splitlines() if x.startswith(">")]
    assert printed == ["C", "14.50", "goal42!"]


@pytest.mark.parametrize(
    ("head", "statements", "message"),
    [
        ("#include <time.h>", "tm day = {}; Serial.print(asctime(&day));", "the whole library"),
        ("#include <exception>", "std::set_terminate(setup);", "the whole library"),
        ("extern int value;", "Serial.print(value);", "bot.ino.*value"),
    ],
)
def test_only_a_function_of_the_library_sets_off_its_whole_build(build, head, statements, message):
    with pytest.raises(kinebench.InputError, match=message):
        build(head, statements)
