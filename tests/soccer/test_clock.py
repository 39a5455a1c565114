"""A Python program's clocks show simulated time, and its sleeps pass in it."""

import json
import time
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import kinebench

pytestmark = pytest.mark.usefixtures("folder")


def write(top, *body, name="bot.py"):
    lines = [top, "def control(s, memory, api):", *(f"    {line}" for line in body)]
    Path(name).write_text("\n".join([*lines, "    return [0, 0, 0]\n"]))
    return name


def play(top, *body, seconds=1, **options):
    return kinebench.run(controller=write(top, *body), seconds=seconds, **options).trace


def began(trace, column):
    """When each step began in which the column was positive."""
    return trace["time_s"][:-1][trace[column][1:] > 0]


@pytest.mark.parametrize(
    ("top", "clock"),
    [
        ("import time", "time.time()"),
        ("import time as t", "t.monotonic()"),
        ("from time import perf_counter as now", "now()"),
        ("from time import *", "(time_ns() + monotonic_ns() + perf_counter_ns()) / 3e9"),
        ("import importlib", "importlib.import_module('ti' + 'me').time()"),
        ("from timeit import default_timer", "default_timer()"),
        ("import time\nclass Pid:\n    clock = time.monotonic", "Pid().clock()"),
        ("from beside import now", "now()"),
        ("import sys; sys.path.append('lib'); from far import now", "now()"),
        ("import builtins, time; builtins.ticks = time.monotonic", "ticks()"),
        ("import logging", "logging.makeLogRecord({}).created"),
        ("from datetime import *\nT = datetime.now()", "(datetime.now() - T).total_seconds()"),
        (
            "import datetime as d\nT = d.datetime.today()",
            "(d.datetime.today() - T).total_seconds()",
        ),
    ],
)
def test_every_clock_shows_simulated_time(top, clock):
    Path("lib").mkdir()
    for name in ("beside.py", "lib/far.py"):
        Path(name).write_text("from time import monotonic as now")
    trace = play(top, f"api.plot('clock', {clock})")
    assert trace["clock"][1:] == approx(trace["time_s"][:-1], abs=2e-6)


def test_a_timer_of_one_second_drives_for_one_second():
    start = "t0 = memory.setdefault('t0', time.time())"
    trace = play("import time", start, "if time.time() - t0 < 1.0: return [1, 1, 1]", seconds=3)
    assert began(trace, "m1") == approx(np.arange(50) * 0.02)


def test_a_sleep_holds_the_last_commands_and_delays_what_follows_it():
    trace = play(
        "import time",
        "if s.time < 0.1: return [1, 0, 0]",
        "if s.time > 0.11: return [0, 0, 1]",
        "api.plot('before', time.time())",
        "for _ in range(600): time.sleep(0.1)",
        "api.plot('after', time.time())",
        "return [0, 1, 0]",
        seconds=61,
    )
    assert began(trace, "m1")[[0, -1]] == approx([0, 60.08])
    assert began(trace, "m2") == approx([60.1])
    assert began(trace, "m3")[0] == approx(60.12)
    assert [*began(trace, "before"), *began(trace, "after")] == approx([0.1, 60.1])
    assert np.nanmax(trace["after"]) == approx(60.1)


def test_a_sleep_well_within_a_step_changes_nothing():
    drive = "return api.mix(0.5, 0, (s.ball_angle or 0) / 20)"
    np.testing.assert_equal(play("import time", "time.sleep(0.005)", drive), play("", drive))


def test_a_kick_pulse_made_with_a_sleep_fires_when_it_should():
    pulse = "if s.kickoff: sleep(0.4); api.kick(True); sleep(0.05); api.kick(False)"
    robot = {"robot.kicker": True, "robot.x": "-14 cm"}
    trace = play("from time import sleep", pulse, set=robot)
    assert began(trace, "ball_vx_mps")[0] == approx(0.4)


def test_a_sleep_at_the_top_delays_the_first_call_which_misses_nothing():
    trace = play(
        "import time; time.sleep(0.5)",
        "api.plot('kickoff', s.kickoff); api.plot('rates', len(s.gyro_rates))",
        set={"robot.gyro.raw_rates": True},
    )
    assert began(trace, "kickoff") == approx([0.5])
    assert trace["rates"][26:28].tolist() == [500, 20]


def test_an_error_after_a_sleep_comes_at_its_time():
    with pytest.raises(kinebench.RunError, match=r"bot.py:4: at 0.5 s, ZeroDivisionError"):
        play("import time", "time.sleep(0.5)", "1 / 0")


@pytest.mark.parametrize(
    "loop", ["while time.time() < 0.5: pass", "while s.time < 0.5: time.sleep(0.01)"]
)
def test_a_loop_that_waits_within_a_call_is_a_hang_that_says_why(loop):
    with pytest.raises(kinebench.RunError, match=r"bot.py:3: .*stand still during a call"):
        play("import time", loop, set={"call_limit": "0.5 s"})


@pytest.mark.parametrize("is_in_this_process", [False, True])
def test_each_robot_of_a_game_sleeps_on_its_own(is_in_this_process):
    originals = time.time, time.sleep, open

    def own_clock_is_real(s, memory, api):
        assert time.time() > 1e9
        return [0, 0, 0]

    nap = "api.plot('awake', 1); time.sleep({})"
    blue = write("import time", nap.format(0.3), name="blue.py")
    yellow = write("import time", nap.format(0.1), name="yellow.py")
    game = kinebench.match(blue, own_clock_is_real if is_in_this_process else yellow, seconds=1.4)
    assert began(game.trace, "blue1_awake")[:3] == approx([0, 0.32, 0.64])
    if not is_in_this_process:
        assert began(game.trace, "yellow1_awake")[:3] == approx([0, 0.12, 0.24])
    assert "damaged" not in json.dumps(game.summary)
    assert (time.time, time.sleep, open) == originals


def test_two_readings_differ_so_that_a_controller_can_divide_by_them():
    slope = "1 / (time.time() - T) + 1 / abs(time.perf_counter_ns() - time.perf_counter_ns())"
    assert len(play("import time; T = time.time()", slope)["time_s"]) == 51


def test_the_calendar_starts_today_and_gives_plain_dates():
    top = """import pickle, time, zipfile
from datetime import UTC, date, datetime
assert type(datetime.now()) is datetime and type(date.today()) is date
assert pickle.loads(pickle.dumps(time.time)) is time.time
zipfile.ZipFile("log.zip", "w").writestr("a.txt", "a")"""
    before = time.time()
    trace = play(top, "api.plot('stamp', datetime.now(UTC).timestamp() - s.time)")
    assert before - 1e-3 < trace["stamp"][-1] < time.time()


def test_waiting_for_a_process_or_an_event_loop_takes_no_simulated_time():
    top = """import asyncio, subprocess, sys, time
subprocess.run([sys.executable, "-c", "import time; time.sleep(0.02)"], timeout=60)
asyncio.run(asyncio.sleep(0.001))"""
    assert play(top, "api.plot('clock', time.time())")["clock"][1] == 0


THREADS = """import threading, time
ticks, rang = [], []
def count():
    while True:
        time.sleep(0.005)
        ticks.append(time.time())
threading.Thread(target=count, daemon=True).start()
threading.Timer(0.5, lambda: rang.append(time.time())).start()
(cancelled := threading.Timer(0.3, rang.append, [-1])).start()
cancelled.cancel()"""


def test_threads_and_timers_keep_step_with_simulated_time():
    trace = play(THREADS, "api.plot('ticks', len(ticks)); api.plot('rang', sum(rang))")
    assert trace["ticks"][1:].tolist() == list(range(0, 200, 4))
    assert (began(trace, "rang")[0], trace["rang"][-1]) == approx((0.5, 0.5))


def test_a_sleep_or_a_join_lets_the_other_threads_run():
    wait = """while not rang:
    time.sleep(0.1)
(nap := threading.Thread(target=lambda: time.sleep(0.2))).start()
nap.join()"""
    trace = play(f"{THREADS}\n{wait}", "api.plot('ticks', len(ticks))")
    assert (began(trace, "ticks")[0], np.nanmin(trace["ticks"])) == approx((0.7, 140))


def test_a_thread_that_cannot_keep_step_is_warned_of():
    top = """import threading, time
wait = lambda: (time.sleep(0.1), threading.Event().wait(1))
threading.Thread(target=wait, daemon=True).start()"""
    [warning] = kinebench.run(controller=write(top), seconds=1).summary["warnings"]
    assert "may not repeat" in warning


def test_a_device_has_the_same_clock():
    Path("idle.ino").write_text("void setup() {}\nvoid loop() {}\n")
    Path("beside.py").write_text("from time import monotonic, sleep\n")
    Path("pulse.py").write_text("""from beside import monotonic, sleep
def send(s, memory, api):
    api.motor(1, 1)
    sleep(0.2)
    api.motor(1, 0)
    api.plot("clock", monotonic())
    sleep(0.3)
""")
    board = {"board.devices": [{"file": "pulse.py", "serial": 1}]}
    trace = kinebench.run(controller="idle.ino", seconds=1, set=board).trace
    assert began(trace, "m1") == approx([*np.arange(10) * 0.02, *0.5 + np.arange(10) * 0.02])
    assert trace["clock"][np.isfinite(trace["clock"])] == approx([0.2, 0.7])
