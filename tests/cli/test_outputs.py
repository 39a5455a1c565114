"""No command replaces a file that it reads or that a person wrote, and no export leaks a source."""

import html
import json
import re
import shutil
from pathlib import Path

import pytest
from mcap.reader import make_reader

import kinebench
from tests.support import command, command_here

SAMPLES = Path(__file__).parent.parent / "samples"
TUNE = "--param KP=0..1 --trials 2 --seeds 1 --seconds 0.2"
STILL = "KP = 0.1\ndef control(s, memory, api):\n    return [0, 0, 0]\n"


@pytest.fixture(autouse=True)
def team(folder):
    Path("own.toml").write_text('extends = "entry"\n')
    Path("other.toml").write_text('extends = "infrared"\n')
    Path("gains.csv").write_text("0.5\n")
    Path("mine.py").write_text(STILL)
    Path("named.py").write_text(f"def later():\n    open('gains.csv')\n{STILL}")
    Path("computed.py").write_text(f"open('gains' + '.csv').close()\n{STILL}")
    Path("club").mkdir()
    for name in ("mine.py", "named.py", "computed.py"):
        shutil.copy(name, "club")
    for name in ("mine.m", "mine.tex", "mine.ino"):
        Path(name).write_text("% mine\n")
    kinebench.run("simple-pendulum", seconds=2).save("swing.csv")
    shutil.copy(SAMPLES / "recording-1.mcap", "run.mcap")


def status_of(line):
    return command_here(*line.split()).returncode


@pytest.mark.parametrize(
    "line",
    [
        f"tune own.toml {TUNE} --out own.toml",
        f"tune own.toml {TUNE} --out other.toml",
        f"tune --controller computed.py {TUNE} --out gains.csv",
        "fit simple-pendulum swing.csv --free l --out other.toml",
        "derive --out mine.py",
        "derive --out mine.m",
        "derive --out mine.tex",
        "derive --format python --out mine.ino",
        "run --controller named.py --seconds 0.1 --out gains.csv",
        "run --controller computed.py --seconds 0.1 --out club/../gains.csv",
        "compare --controller computed.py --trials 2 --seconds 0.1 --out gains.csv",
        "compare --opponent computed.py --trials 2 --seconds 0.1 --out gains.csv",
        "match mine.py computed.py --seconds 0.2 --out gains.csv",
        "match club --seconds 0.2 --out gains.csv",
        "export run.mcap --out run.mcap",
    ],
)
def test_a_file_of_the_users_is_replaced_only_by_force(line):
    out = Path(line.split()[-1])
    before = out.read_bytes(), out.stat().st_mtime_ns
    refused = command_here(*line.split())
    assert refused.returncode == 2
    assert re.match(rf"{re.escape(str(out))} .*--force", refused.stderr.splitlines()[-1])
    assert (out.read_bytes(), out.stat().st_mtime_ns) == before
    assert status_of(f"{line} --force") == 0
    assert out.stat().st_mtime_ns != before[1]


@pytest.mark.parametrize(
    "line", ["derive --out new.py", "derive --out new.m", f"tune {TUNE} --out new.toml"]
)
def test_what_kinebench_wrote_is_replaced_until_somebody_changes_it(line):
    out = Path(line.split()[-1])
    assert [status_of(line), status_of(line)] == [0, 0]
    out.write_bytes(out.read_bytes().replace(b"\n", b"\r\n"))
    assert status_of(line) == 0
    written = out.read_bytes()
    for changed in (written + b"# mine\n", b" " + written):
        out.write_bytes(changed)
        assert (status_of(line), out.read_bytes()) == (2, changed)


def test_a_tuned_file_is_an_input_like_any_other():
    assert status_of(f"tune {TUNE} --out a.toml") == 0
    assert status_of(f"tune a.toml {TUNE} --out a.toml") == 2
    assert [status_of(f"tune a.toml {TUNE} --out b.toml") for _ in range(2)] == [0, 0]
    assert Path("b.toml").read_text().count("Written by Kinebench") == 1


def test_a_table_that_is_no_input_is_replaced():
    Path("mine.py").write_text(f"# See 'gains.csv'.\n{STILL}")
    assert status_of("run --controller mine.py --seconds 0.1 --out gains.csv") == 0
    assert Path("gains.csv").read_text().startswith("time_s,")


@pytest.mark.parametrize(
    "job",
    [
        lambda: kinebench.run(controller="computed.py", seconds=0.1),
        lambda: kinebench.compare(controller="computed.py", seconds=0.1, trials=2),
        lambda: kinebench.match("computed.py", "mine.py", seconds=0.2),
        lambda: kinebench.match("computed.py", "mine.py", seconds=0.2, games=2),
        lambda: kinebench.match("computed.py", lambda s, memory, api: [0, 0, 0], seconds=0.2),
    ],
)
def test_save_keeps_to_the_same_rules(job):
    result = job()
    with pytest.raises(kinebench.InputError, match=r"gains.csv is an input"):
        result.save("gains.csv")
    assert Path("gains.csv").read_text() == "0.5\n"
    result.save("gains.csv", force=True)
    assert Path("gains.csv").read_text().count("\n") > 1


def contents(path):
    """All the text that a file holds, however it is packed."""
    if path.suffix != ".mcap":
        text = path.read_text("utf-8")
        return html.unescape(re.sub(r"[\w+/=]{200,}", "", text))
    with path.open("rb") as file:
        reader = make_reader(file)
        parts = [json.dumps(each.metadata) for each in reader.iter_metadata()]
        return "".join([*parts, *(each.data.decode() for *_, each in reader.iter_messages())])


def secret_program(name):
    Path(f"{name}.py").write_text(f"""SECRET_{name.upper()} = 1
def control(s, memory, api):
    assert s.time < 0.1 or not SECRET_{name.upper()}
    return [0, 0, 0]
""")
    text = f'controller = "{name}.py"\nparams = {{SECRET_{name.upper()} = 2}}\n'
    Path(f"{name}.toml").write_text(text)


@pytest.mark.parametrize(
    "line",
    [
        "match ours.toml rival.toml --out game.html",
        "match ours.toml rival.toml --out game.mcap",
        "match ours.toml rival.toml --games 2 --out games.html",
        "run ours.toml --opponent rival.toml --out game.mcap",
        "compare --controller mine.py --opponent rival.toml --trials 2 --out study.html",
        f"tune --controller mine.py --opponent rival.toml {TUNE} --out study.html",
    ],
)
def test_no_export_of_a_game_holds_a_line_of_either_side(line):
    secret_program("ours"), secret_program("rival")
    assert status_of(f"{line} --seconds 0.4") == 0
    text = contents(Path(line.split()[-1]))
    assert "rival.py:3" in text
    assert "SECRET" not in text


def test_a_round_robin_does_not_quote_an_entry_that_it_refuses():
    Path("club/typo.py").write_text("def control(s, memory, api):\n    return SECRET SAUCE\n")
    assert status_of("match club --seconds 0.2 --out club.html") == 0
    assert "typo.py:2" in contents(Path("club.html"))
    assert "SECRET" not in contents(Path("club.html"))


@pytest.mark.parametrize("name", ["again.html", "again.mcap"])
def test_a_game_recorded_with_its_sources_is_exported_without_them(name):
    assert "def control" in contents(SAMPLES / "match-1.mcap")
    shutil.copy(SAMPLES / "match-1.mcap", "old.mcap")
    assert status_of(f"export old.mcap --out {name}") == 0
    assert "def control" not in contents(Path(name))


@pytest.mark.parametrize("job", ["run", "compare --trials 1"])
def test_a_programs_prints_send_no_codes_to_the_terminal(job):
    codes = r"\x1b[2J\x1b[31mred\x1b[0m \x1b]0;title\x07bell\x07 \x9b1m\rover"
    Path("loud.py").write_text(f'print("{codes}")\n{STILL}')
    done = command_here(*job.split(), "--controller", "loud.py", "--seconds", 0.1)
    assert (done.returncode, done.stderr) == (0, "red bell? ?1m\nover\n")


def test_nor_does_what_it_writes_past_its_streams():
    Path("loud.py").write_text(f'import os; os.write(1, b"\\x1b[2Jraw\\n")\n{STILL}')
    assert command("run", "--controller", "loud.py", "--seconds", "0.1").stderr == "raw\n"


def test_derive_writes_each_file_that_it_is_given(folder):
    assert command("derive", "simple-pendulum", "--out", "d.py", "--out", "d.tex").returncode == 0
    assert "def rhs" in (folder / "d.py").read_text("utf-8")
    assert "\\documentclass" in (folder / "d.tex").read_text("utf-8")
