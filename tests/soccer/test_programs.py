"""Programs from files: loading, constants, plots, and every way to fail."""

import random
import textwrap

import numpy as np
import pytest
from pytest import approx

import kinebench

HEAD = "def control(s, memory, api):\n"


def play(folder, text, name="bot.py", **options):
    (folder / name).write_text(textwrap.dedent(text), "utf-8")
    return kinebench.run(controller=name, **{"seconds": 1, **options})


def failure(folder, body, **options):
    """The error of a program that runs `body`, from line 3, after half a second."""
    late = f"{HEAD}    if s.time >= 0.5:\n{textwrap.indent(body, ' ' * 8)}\n    return [1, 1, 1]\n"
    with pytest.raises(kinebench.RunError) as caught:
        play(folder, late, **options)
    summary = caught.value.result.summary
    assert summary["simulated_s"] == 0.5
    assert summary["error"] == str(caught.value)
    assert len(caught.value.result.trace["x_m"]) == 26
    return str(caught.value)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("input()", "EOFError"),
        ("control(s, memory, api)", "RecursionError"),
        ("import statistics; statistics.mean([])", "StatisticsError"),
        ("None * 2", "s.ball_angle"),
        ("s.ball_angel", "Did you mean s.ball_angle?"),
        ("s.encoders", "Add [robot.encoders]"),
        ("s.x", "It has ball_angle, yaw"),
        ("api.mixer(1, 0, 0)", "Did you mean api.mix?"),
        ("api.plot('a', 'b')", "api.plot takes a number"),
        ("[api.plot(str(n), n) for n in range(99)]", "up to 32 names"),
        ("return", "returned nothing"),
        ("return [1, 2]", "2 commands for 3 motors"),
        ("return [0, 0, 0, 0]", "4 commands for 3 motors"),
        ("return [0, float('nan'), 0]", "NaN"),
        ("return api.mix(float('nan'), 0, 0)", "NaN"),
        ("return [0, 10**400, 0]", "too large"),
        ("return ['1', '0', '0']", "Return 3 numbers"),
        ("return [None, 0, 0]", "Return 3 numbers"),
        ("return {0: 1, 1: 1, 2: 1}", "Return 3 numbers"),
        ("return 'abc'", "Return 3 numbers"),
        ("return 0.5", "Return 3 numbers"),
    ],
)
def test_a_fault_names_its_line_and_keeps_the_run(folder, body, words):
    message = failure(folder, body)
    assert message.startswith("bot.py:3: at 0.5 s")
    assert words in message


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "import threading; threading.Event().wait(600)",
        "x = 9; x ** x ** x",
        "exec('while True:\\n try: sum(range(999))\\n except BaseException: pass')",
    ],
)
def test_a_hang_names_its_line_and_keeps_the_run(folder, body):
    message = failure(folder, body, name="робот 1.py", set={"call_limit": "0.5 s"})
    assert message.startswith("робот 1.py:3: at 0.5 s, the program did not return within 0.5 s")


def test_a_crash_of_the_interpreter_keeps_the_run(folder):
    assert failure(folder, "import ctypes; ctypes.string_at(0)").startswith("bot.py:3")
    assert "ended its process" in failure(folder, "import os; os._exit(0)")


def test_the_limit_is_for_each_call_and_not_for_the_run(folder):
    slow = f"import threading\n{HEAD}    threading.Event().wait(0.03)\n    return [0, 0, 0]\n"
    assert play(folder, slow, set={"call_limit": "1 s"}).summary["simulated_s"] == 1


def test_too_many_imports_are_refused_before_they_are_parsed(folder):
    for n in range(200):
        (folder / f"part{n}.py").write_text("not Python")
    with pytest.raises(kinebench.InputError, match="imports over 200 files"):
        play(folder, "".join(f"import part{n}\n" for n in range(200)))


def test_falling_off_the_end_names_the_last_line(folder):
    with pytest.raises(kinebench.RunError, match=r"bot.py:4: .*returned nothing"):
        play(
            folder, f"{HEAD}    if s.time < 0.1:\n        return [0, 0, 0]\n    api.mix(1, 0, 0)\n"
        )


def test_a_fault_in_a_file_beside_it_names_that_file(folder):
    (folder / "helper.py").write_text("def turn():\n    return 1 / 0\n")
    with pytest.raises(kinebench.RunError, match=r"helper.py:2: "):
        play(folder, f"import helper\n{HEAD}    return helper.turn()\n")


def test_a_fault_while_loading_names_its_line(folder):
    with pytest.raises(kinebench.RunError, match=r"bot.py:2: .*No module named 'machine'"):
        play(folder, "KP = 1\nimport machine\n")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("def control(s, memory, api)\n    pass", "bot.py:1: SyntaxError"),
        ("x = 1\nreturn x", "bot.py:2: SyntaxError"),
        ("def loop():\n    pass", "no function named control"),
        ("#" * 1_000_001, "over the limit"),
    ],
    ids=range(4),
)
def test_what_cannot_be_a_program_is_refused(folder, text, words):
    with pytest.raises(kinebench.InputError, match=words):
        play(folder, text)


@pytest.mark.parametrize(
    "value", ["(5, -5, 0.5)", "np.array([5, -5, 0.5])", "[True, -np.inf, np.float32(0.5)]"]
)
def test_any_sequence_of_numbers_is_taken_and_clipped(folder, value):
    final = play(folder, f"import numpy as np\n{HEAD}    return {value}\n").summary["final"]
    assert [final["m1"], final["m2"], final["m3"]] == [1, -1, 0.5]


def test_globals_memory_and_random_numbers_start_afresh(folder):
    (folder / "parts").mkdir()
    (folder / "parts" / "count.py").write_text("calls = []\n")
    text = f"""import random\nfrom parts.count import calls\nmine = []\n{HEAD}
    calls.append(1), mine.append(1), memory.setdefault("all", []).append(1)
    api.plot("calls", len(calls) + len(mine) + len(memory["all"]))
    return [random.random(), 0, 0]
"""
    first, second, other = (play(folder, text, seed=seed).summary["final"] for seed in (1, 1, 2))
    assert first["calls"] == 150
    assert first == second
    assert first["m1"] != other["m1"]


@pytest.mark.parametrize(
    "draw",
    [
        "np.random.default_rng().random()",
        "random.Random().random()",
        "random.seed() or random.random()",
    ],
)
def test_a_generator_with_no_seed_follows_the_trials(folder, draw):
    own = "np.random.default_rng(seed=5).random() - random.Random(5).random()"
    text = f"import random, numpy as np\n{HEAD}    return [{draw}, {own}, 0]"
    first, second, other = (play(folder, text, seed=seed).trace for seed in (1, 1, 2))
    assert first["m1"].tolist() == second["m1"].tolist() != other["m1"].tolist()
    assert len(set(first["m1"])) == 51
    assert other["m2"][-1] == np.random.default_rng(5).random() - random.Random(5).random()


def test_an_edit_beside_the_program_takes_effect_at_once(folder):
    for value in (0.1, 0.2):
        (folder / "select.py").write_text(f"# скорость\nV = {value}\n", "utf-16")
        result = play(folder, f"import select\n{HEAD}    return [select.V, 0, 0]\n")
        assert result.summary["final"]["m1"] == value
    assert not (folder / "__pycache__").exists()


def test_dataclasses_and_main_guards_work(folder):
    text = f"""from __future__ import annotations\nimport dataclasses
@dataclasses.dataclass\nclass Gain:\n    value: float = 0.25\n{HEAD}    return [Gain().value] * 3
if __name__ == "__main__":\n    raise SystemExit
"""
    assert play(folder, text).summary["final"]["m1"] == 0.25


def test_params_reach_constants_and_what_is_derived_from_them(folder):
    (folder / "config.py").write_text("GAIN: float = 0.1\n")
    text = (
        f"from config import GAIN\nA, B = 0.1, -0.1\nHALF = A / 2\n{HEAD}    return [HALF, B, GAIN]"
    )
    final = play(folder, text, params={"A": 0.8, "GAIN": "0,3"}).summary["final"]
    assert [final["m1"], final["m2"], final["m3"]] == [0.4, -0.1, 0.3]


def test_an_unknown_constant_is_refused_with_the_nearest():
    with pytest.raises(kinebench.InputError, match=r"no constant kp. Did you mean KP\?"):
        kinebench.run(params={"kp": 1})


def test_params_do_not_follow_a_scenario_to_another_program(folder):
    (folder / "tuned.toml").write_text("params = {MAX_WIDE = 50}")
    assert kinebench.load("tuned.toml", set={"controller": "orbit"}).params == {"MAX_WIDE": 50}
    assert kinebench.load("tuned.toml", set={"controller": "chase"}).params == {}


def test_plots_become_columns_with_gaps(folder):
    text = f"""{HEAD}    api.plot("x_m", s.time)
    if s.time >= 30 and round(s.time / s.dt) % 2:
        api.plot("late", 7)
    return [0, 0, 0]
"""
    trace = play(folder, text, seconds=70).trace
    assert trace["plot_x_m"][1:] == approx(trace["time_s"][:-1])
    assert (trace["x_m"] == -0.45).all()
    assert np.flatnonzero(trace["late"] == 7).tolist() == list(range(1502, 3501, 2))
    assert np.isnan(trace["late"]).sum() == 3501 - 1000


def test_prints_go_to_standard_error(folder, capsys):
    play(folder, f"{HEAD}    print('мяч', s.time)\n    return [0, 0, 0]\n", seconds=0.04)
    assert capsys.readouterr() == ("", "мяч 0.0\nмяч 0.02\n")


def test_a_function_gives_the_same_run_as_its_file(folder):
    text = f"{HEAD}    return api.mix(0.5, (s.ball_angle or 0) / 90, -s.yaw / 10)\n"
    scope = {}
    exec(text, scope)
    here = kinebench.run(controller=scope["control"], seconds=45, seed=3)
    there = play(folder, text, seconds=45, seed=3)
    np.testing.assert_equal(here.trace, there.trace)


def test_a_function_that_raises_keeps_its_cause_and_its_run():
    def control(s, memory, api):
        return [1 / (s.time - 0.1), 0, 0]

    with pytest.raises(kinebench.RunError, match=r"test_programs.py:\d+: at 0.1 s") as caught:
        kinebench.run(controller=control)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    assert caught.value.result.summary["simulated_s"] == 0.1


@pytest.mark.parametrize(("seconds", "last_two"), [(0.1, [0.08, 0.1]), (0.25, [0.24, 0.252])])
def test_a_run_ends_on_the_first_physics_step_at_its_duration(seconds, last_two):
    assert kinebench.run(seconds=seconds).trace["time_s"][-2:].tolist() == last_two


def test_a_file_that_the_program_leaves_open_is_complete_after_the_run(folder):
    play(folder, f"log = open('log.txt', 'w')\n{HEAD}    log.write('x')\n    return [0, 0, 0]")
    assert (folder / "log.txt").read_text() == "x" * 50


def test_a_module_reached_through_the_search_path_starts_afresh(folder):
    (folder / "lib").mkdir()
    (folder / "lib" / "common.py").write_text("calls = []")
    text = f"""import sys\nsys.path.append("lib")\nfrom common import calls\n{HEAD}
    calls.append(1), api.plot("calls", len(calls))
    return [0, 0, 0]
"""
    assert [play(folder, text).summary["final"]["calls"] for _ in range(2)] == [50, 50]


def test_params_reach_chained_and_conditional_constants(folder):
    text = f"A = B = 0.1\nC = 0.1\nif True:\n    C = 0.2\n{HEAD}    return [A, B, C]"
    final = play(folder, text, params={"A": 0.5, "C": 0.7}).summary["final"]
    assert [final["m1"], final["m2"], final["m3"]] == [0.5, 0.1, 0.7]


def test_a_program_may_wrap_its_own_standard_output(folder, capsys):
    wrap = "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')\n"
    for _ in range(2):
        play(folder, f"{wrap}print('мяч')\n{HEAD}    return [0, 0, 0]")
        assert capsys.readouterr().err == "мяч\n"
