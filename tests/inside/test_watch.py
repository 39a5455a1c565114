"""A program's variables as columns of the trace."""

import numpy as np
import pytest

import kinebench
from tests.inside.programs import options_for
from tests.support import McapFile, command_here, csv_columns, json_of


def watch(language, folder, *names, **board):
    return kinebench.run(**options_for(language, folder, **board), watch=names)


@pytest.mark.parametrize("language", ["py", "js", "mega", "teensy4", "boards"])
def test_watching_everything_changes_nothing(language, folder):
    plain, watched = watch(language, folder), watch(language, folder, "*")
    assert plain.summary["path_m"] > 0.01
    assert len(watched.trace) > len(plain.trace) + 5
    for name, column in plain.trace.items():
        assert np.array_equal(column, watched.trace[name], equal_nan=True), name


@pytest.mark.parametrize("model", ["mega", "teensy4"])
def test_a_sketchs_values_are_read_in_its_boards_layout(model, folder):
    names = ["state", "laps[1]", "grid[1][0]", "samples[499]", "tuning::kp", "LIMIT", "turns"]
    names += ["only_written", "calls", "count.calls", "current->offset", "phase", "x_m"]
    result = watch(model, folder, *names)
    final, turns = result.summary["final"], result.summary["final"]["turns"]
    assert 40 < turns <= 50
    assert {name: final[name] for name in result.summary["watched"]} == {
        "state.tag": 7,
        "state.gain": 0.25,
        "state.offset": -300,
        "state.mode": -2,
        "state.ready": 1,
        "state.trim": -3,
        "state.pair[0]": 1e5,
        "state.pair[1]": -1e5,
        "laps[1]": turns - (turns - 1) % 3,
        "grid[1][0]": 3,
        "samples[499]": turns - 40,
        "tuning::kp": 1.5,
        "LIMIT": -40,
        "turns": turns,
        "only_written": turns,
        "calls": 100 + turns,
        "count.calls": 100 + turns,
        "current->offset": -300,
        "phase": 1,
        "watch_x_m": 4.5,
    }
    assert result.summary["watched"]["state.mode"] == "RETREAT (-2)"
    assert result.summary["watched"]["phase"] == "back (1)"
    assert set(result.trace["state.mode"][result.trace["turns"] == 15]) == {5}


@pytest.mark.parametrize("model", ["mega", "teensy4"])
def test_numbers_alone_are_the_same_as_beside_a_text(model, folder):
    """Only with a text does Python read them."""
    names = ["state", "laps", "wide", "stamp", "stop", "x_m", "samples[499]"]
    alone, beside = watch(model, folder, *names), watch(model, folder, *names, "phase")
    assert alone.summary["final"]["state.trim"] == -3
    for name, column in alone.trace.items():
        assert np.array_equal(column, beside.trace[name], equal_nan=True), name


def test_a_sketch_that_crashes_in_a_game_leaves_its_last_values(folder):
    options = options_for("mega", folder, eeprom={"0": 3})
    turns = kinebench.run(**options, opponent="chaser", watch="turns").trace["blue1_turns"]
    assert np.nanmax(turns) == turns[-1] == 4


def test_a_stopwatch_runs_with_the_boards_clock(folder):
    trace = watch("teensy4", folder, "since_back", "since_start", "state.mode", "gain").trace
    assert trace["since_start"][1:] == pytest.approx(1e6 * trace["time_s"][1:], abs=300)
    turned = np.flatnonzero(trace["state.mode"] == -2)[0]
    assert 7 <= trace["since_back"][turned] <= 27
    assert np.diff(trace["since_back"][turned:]) == pytest.approx(20, abs=1)
    assert trace["gain[0]"][-1] == 1.5


def test_a_variable_is_seen_while_a_tight_loop_changes_it(folder):
    spins = watch("mega", folder, "spins", eeprom={"0": 2}).trace["spins"]
    assert (np.diff(spins[1:]) > 1000).all()
    options = options_for("mega", folder, eeprom={"0": 2}) | {"seconds": 0.028}
    cut_short = kinebench.run(**options, watch="spins").trace["spins"]
    assert cut_short[2] - spins[1] == pytest.approx(0.4 * (spins[2] - spins[1]), rel=0.01)


def test_other_boards_go_by_their_names(folder):
    final = watch("boards", folder, "turns", "aid.turns", "eye.turns", "aid.laps").summary["final"]
    assert final["aid.turns"] == final["turns"] > 40
    assert final["eye.turns"] == 50
    assert "aid.laps[2]" in final


def test_a_python_programs_values_may_come_late(folder):
    result = watch("py", folder, "*", "never", "history[40]", 'memory["turns"]')
    trace, shown = result.trace, result.summary["watched"]
    assert trace["turns"][1:].tolist() == trace['memory["turns"]'][1:].tolist() == [*range(1, 51)]
    assert np.array_equal(trace["tools.calls"], 2 * trace["pid.error"], equal_nan=True)
    for name, first_row in {"late": 10, "ball.x": 3, "history[40]": 41, "GAIN": 1}.items():
        assert np.isnan(trace[name]).sum() == first_row, name
    assert (shown["mode"], shown["watch_phase"]) == ("CHASE (2)", "late (1)")
    assert np.isnan(trace["never"]).all()
    assert "pid.noisy" not in trace
    assert result.summary["warnings"] == [
        "watch: history has more than 32 values. Name those that you need, as in history[0].",
        "watch: never had no value in this run. A function's local variables cannot be watched.",
    ]


def test_values_follow_an_object_that_is_replaced_by_another_kind(folder):
    """At each step `box` is another thing, which has the step's number in `a`, or nothing."""
    (folder / "b.py").write_text(
        "import collections, types\n"
        "class Slots:\n"
        "    __slots__ = ('a', 'b')\n"
        "    def __init__(self, a, b): self.a, self.b = a, b\n"
        "class Trap:\n"
        "    def __init__(self, a, b): pass\n"
        "    def __getattribute__(self, name): raise SystemExit\n"
        "lacking = lambda a, b: collections.defaultdict(SystemExit, b=b)\n"
        "kinds = [types.SimpleNamespace, dict, Slots, collections.namedtuple('P', 'a b')]\n"
        "kinds += [Trap, lacking, lambda a, b: None]\n"
        "def control(s, memory, api):\n"
        "    n = round(s.time / s.dt)\n"
        "    memory['box'] = kinds[n % 7](a=n, b='text')\n"
        "    return [0, 0, 0]\n"
    )
    (folder / "b.js").write_text(
        "const n = Math.round(s.time / s.dt), own = (memory.own ??= { b: 'text' });\n"
        "own.a = n;\n"
        "const trap = { get a() { throw 1; } }, map = new Map([['a', n]]);\n"
        "memory.box = [own, { a: n }, map, own, trap, {}, null][n % 7];\n"
        "return [0, 0, 0];"
    )
    for file in ("b.py", "b.js"):
        trace = kinebench.run(controller=file, seconds=0.4, watch=["box.a", "box.b"]).trace
        expected = [n if n % 7 < 4 else np.nan for n in range(20)]
        assert np.array_equal(trace["box.a"][1:], expected, equal_nan=True), file


def test_a_scripts_values_and_a_functions(folder):
    shown = watch("js", folder, "turns", "laps", "pid", "mode", "s.time").summary["watched"]
    assert shown == {
        "turns": "50",
        "laps[0]": "0",
        "laps[1]": "25",
        "pid.error": "25",
        "mode": "chase (1)",
        "s.time": "0.98",
    }

    def control(s, memory, api):
        memory["at"] = s.time
        return [0, 0, 0]

    assert kinebench.run(controller=control, seconds=1, watch="*").summary["watched"] == {
        "at": "0.98"
    }


@pytest.mark.parametrize(
    ("language", "name", "message"),
    [
        ("mega", "trns", "no trns. Did you mean turns"),
        ("mega", "offset", "Did you mean state.offset"),
        ("mega", "table", r"more than 128 values.*table\[0\]\[0\]"),
        ("mega", "compass", "keeps no values that can be watched"),
        ("py", "pd.error", "Did you mean pid.error"),
        ("mega", "state.gian", "Did you mean state.gain"),
        ("mega", "laps[3]", r"laps goes from \[0\] to \[2\]"),
        ("mega", "turns.x", "turns has no members"),
        ("mega", "pin", "A local variable"),
        ("mega", "never_used", "The compiler has removed it"),
        ("mega", "samples", r"more than 128 values.*samples\[0\]"),
        ("mega", "laps[", "is not a name"),
        ("boards", "aid.trns", "Did you mean aid.turns"),
        ("boards", "aid.pin", "A local variable"),
        ("boards", "eye.trns", "Did you mean eye.turns"),
        ("py", "trns", "Did you mean turns"),
        ("js", "pid.eror", "Did you mean pid.error"),
    ],
)
def test_what_cannot_be_watched_is_refused(language, name, message, folder):
    with pytest.raises(kinebench.InputError, match=message):
        watch(language, folder, name)


def test_the_limits_are_stated(folder):
    (folder / "a.py").write_text(
        "def control(s, memory, api):\n"
        "    memory['text'] = str(s.time)\n"
        "    memory[f'key{len(memory)}'] = 10**400\n"
        "    return [0, 0, 0]\n"
    )
    summary = kinebench.run(controller="a.py", seconds=4, watch="*").summary
    assert len(summary["watched"]) == 128
    assert summary["warnings"] == [
        "watch: text has held 64 texts. Any other leaves a gap.",
        "watch has reached its limit of 128 values, and leaves out any more.",
    ]


def test_a_watched_value_is_in_every_output(folder):
    options_for("py", folder)
    (folder / "a.toml").write_text('controller = "a.py"\nduration = "1 s"\nwatch = ["mode"]')
    assert "CHASE (2)" in command_here("run", "a.toml", "--out", "a.mcap", "--out", "a.csv").stdout
    recording = McapFile("a.mcap")
    assert recording.trace["mode"][-1] == csv_columns("a.csv")["mode"][-1] == 2
    assert recording.scene["charts"][0]["series"][0]["names"] == [[1, "SEARCH"], [2, "CHASE"]]
    assert json_of("run", "a.toml", "--watch", "turns", "--watch", "late")["final"]["turns"] == 50
    assert "watched" not in json_of("run", "a.toml", "--controller", "chase")


def test_a_game_holds_nothing_of_a_rivals(folder):
    options = options_for("py", folder)
    (folder / "b.toml").write_text('controller = "a.js"\nwatch = ["turns"]')
    game = kinebench.run(**options, opponent="b.toml", watch="turns")
    match = kinebench.match("b.toml", "b.toml", seconds=1)
    for result, columns in ((game, ["blue1_turns"]), (match, [])):
        result.save("game.mcap")
        recording = McapFile("game.mcap")
        assert [name for name in recording.trace if "turns" in name] == columns
        assert recording.messages("/prints") == []
        assert "turns" not in recording.scenario
