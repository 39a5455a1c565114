"""The command line, run as a user runs it."""

import json
import os
import signal
import subprocess
import sys
import time
import uuid
from contextlib import suppress

import psutil
import pytest

import kinebench
from tests.support import McapFile, command, command_here

HEAD = "def control(s, memory, api):\n"


def test_run_prints_a_table_and_writes_each_file(folder):
    done = command("run", "entry", "--seconds", 3, "--out", "a.html", "--out", "B.CSV")
    assert done.returncode == 0
    assert "Goals" in done.stdout and "unconfirmed" in done.stdout
    assert sorted(path.name for path in folder.iterdir()) == ["B.CSV", "a.html"]


def test_json_is_alone_on_standard_output_and_matches_python(folder):
    (folder / "bot.py").write_text(
        f"import os\nV = 0\n{HEAD}    print('hi'), os.write(1, b'raw')\n    return api.mix(V, 0, 0)"
    )
    options = ["--set", "carpet.grip=0,5", "--set", "robot.body_mass=1.1 kg", "--param", "V=0.5"]
    done = command("run", "entry", "--controller", "bot.py", "--seconds", 1, "--json", *options)
    settings = {"carpet.grip": 0.5, "robot.body_mass": "1100 g"}
    result = kinebench.run(controller="bot.py", seconds=1, set=settings, params={"V": 0.5})
    assert json.loads(done.stdout) == result.summary
    assert done.stderr.count("hi") == done.stderr.count("raw") == 50


def test_export_gives_what_run_gives(folder):
    ran = command_here(
        "run", "entry", "--seconds", 3, "--out", "a.mcap", "--out", "a.csv", "--json"
    )
    exported = command_here("export", "a.mcap", "--out", "b.csv", "--json")
    assert exported.stdout == ran.stdout
    assert (folder / "a.csv").read_bytes() == (folder / "b.csv").read_bytes()


def test_new_copies_an_entry_that_runs_and_never_overwrites(folder):
    assert command_here("new", "entry", "наша команда").returncode == 0
    program = folder / "наша команда" / "orbit.py"
    program.write_text(f"{HEAD}    return [0.25, 0, 0]")
    done = command_here("run", "наша команда/entry.toml", "--json")
    assert json.loads(done.stdout)["final"]["m1"] == 0.25
    (folder / "наша команда" / "entry.toml").unlink()
    assert command_here("new", "entry", "наша команда").returncode == 2
    assert [path.name for path in program.parent.iterdir()] == ["orbit.py"]


def test_list_shows_each_shelf_and_the_sources():
    shelves = json.loads(command_here("list", "--json").stdout)
    assert list(shelves) == [
        *("scenarios", "programs", "teams", "carpets", "motors", "rules", "wheels"),
        *("boards", "devices", "mechanisms"),
    ]
    assert [each["name"] for each in shelves["programs"]][:2] == ["square", "chase"]
    assert "unconfirmed" in command_here("list").stdout
    assert "pololu.com, item 4801" in command_here("list", "pololu-2200").stdout


def test_a_console_without_unicode_gets_its_results():
    done = command("run", "--seconds", 1, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0
    assert "Wheels" in done.stdout


def test_redirected_output_is_utf_8_whatever_the_code_page(folder, monkeypatch):
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    with (folder / "out.txt").open("w", encoding="cp1252") as out:
        command_here("derive", "double-pendulum", stdout=out)
    assert "θ" in (folder / "out.txt").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run", "entri"], "Did you mean entry?"),
        (["run", "missing.toml"], "missing.toml does not exist"),
        (["run", "bot.py"], "--controller bot.py"),
        (["run", "--controller", "bot"], "Did you mean bot.py?"),
        (["run", "--set", "carpet.grip"], "--set carpet.grip"),
        (["run", "--set", "robot.diameter=20"], "--set: robot.diameter is 20, with no unit"),
        (["run", "--seconds", "-1"], "--seconds: duration"),
        (["run", "--seed", "-1"], "--seed is -1"),
        (["run", "--param", "KP=fast"], "KP"),
        (["run", "--controller", "bot.py", "--out", "no/run.csv"], "no folder no"),
        (["run", "--controller", "bot.py", "--out", "run.txt"], "End its name with .mcap"),
        (["run", "--controller", "bot.py", "--out", "."], "is a folder"),
        (["export", "bot.py", "--out", "run.csv"], "not a Kinebench recording"),
        (["new", "orbitt", "here"], "Did you mean orbit?"),
    ],
)
def test_refused_input_is_exit_2_before_anything_runs(folder, arguments, words):
    (folder / "bot.py").write_text("open('ran', 'w')")
    # One goes through a whole process, which starts its worker before it reads anything.
    done = (command if "no/run.csv" in arguments else command_here)(*arguments)
    assert done.returncode == 2
    assert words in done.stderr
    assert [path.name for path in folder.iterdir()] == ["bot.py"]


def test_a_failed_program_is_exit_1_and_the_run_so_far_is_saved(folder):
    (folder / "bot.py").write_text(f"{HEAD}    while s.time >= 25: pass\n    return [1, 1, 1]")
    done = command("run", "--controller", "bot.py", "--out", "run.mcap", "--json")
    assert done.returncode == 1
    assert "bot.py:2" in done.stderr
    assert json.loads(done.stdout)["simulated_s"] == 25
    assert len(McapFile(folder / "run.mcap").trace["x_m"]) == 1251


def start_and_wait_until_asleep(folder):
    (folder / "bot.py").write_text(
        f"from threading import Event\n{HEAD}"
        "    if s.time >= 25: print('asleep'), Event().wait(99)\n"
        "    return [0, 0, 0]"
    )
    options = ["--controller", "bot.py", "--set", "call_limit=1 min", "--out", "run.mcap"]
    line = [sys.executable, "-m", "kinebench", "run", *options]
    process = subprocess.Popen(line, stderr=subprocess.PIPE, text=True)
    assert "asleep" in process.stderr.readline()
    return process, psutil.Process(process.pid).children(recursive=True)


@pytest.mark.skipif(os.name == "nt", reason="only a console can send Ctrl-C there")
def test_ctrl_c_keeps_the_run_so_far(folder):
    process, workers = start_and_wait_until_asleep(folder)
    process.send_signal(signal.SIGINT)
    assert "Stopped by Ctrl-C" in process.communicate(timeout=60)[1]
    assert process.returncode == 1
    assert McapFile(folder / "run.mcap").summary["simulated_s"] == 25
    assert not any(worker.is_running() for worker in workers)


def test_a_killed_command_leaves_no_worker_behind(folder):
    process, workers = start_and_wait_until_asleep(folder)
    process.kill()
    # The pipe ends only when every process that holds it has gone.
    assert process.communicate(timeout=30)[1] == ""
    assert len(workers) >= 1


def halted_compiler(process):
    """It stands still, so it cannot end by itself."""
    while process.poll() is None:
        for each in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.Error):
                if each.name() == "zig":
                    each.suspend()
                    if each.status() != psutil.STATUS_ZOMBIE:
                        return each
        time.sleep(0.01)
    pytest.fail("Nothing was compiled.")


@pytest.mark.skipif(os.name == "nt", reason="only a console can send Ctrl-C there")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_a_build_that_is_cut_short_leaves_no_compiler_and_no_files(ending, folder):
    (temporary := folder / "temporary").mkdir()
    (folder / "a.ino").write_text(f"int n{uuid.uuid4().hex}; void setup() {{}} void loop() {{}}")
    line = [sys.executable, "-m", "kinebench", "run", "orbit-sketch", "--controller", "a.ino"]
    environment = os.environ | {"TMPDIR": str(temporary)}
    process = subprocess.Popen(line, env=environment, stderr=subprocess.DEVNULL)
    compiler = halted_compiler(process)
    process.send_signal(getattr(signal, ending))
    process.wait(30)

    def leftovers():
        with suppress(psutil.NoSuchProcess):
            if compiler.status() != psutil.STATUS_ZOMBIE:
                return [compiler]
        return [*temporary.iterdir()]

    deadline = time.monotonic() + 30
    while leftovers() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert leftovers() == []


def test_an_ascii_locale_reads_and_writes_cyrillic_names(folder):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    (team := folder / "команда").mkdir()
    (team / "робот.toml").write_text('duration = "1 s"')
    done = command("run", "робот.toml", "--out", "заезд.mcap", "--json", env=ascii_only, cwd=team)
    assert json.loads(done.stdout)["scenario"] == "робот.toml" and (team / "заезд.mcap").exists()
