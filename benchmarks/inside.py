"""What it costs to look inside a program: `python -m benchmarks.inside`."""

import queue
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from numpy.typing import NDArray

import kinebench
from benchmarks.common import print_table
from kinebench.core.config import catalog
from kinebench.core.files.inputs import Files
from kinebench.core.inspection import Question
from kinebench.core.live import Orders, Report
from kinebench.soccer.play.live import LiveRun
from kinebench.soccer.play.simulation import TrialSimulation
from kinebench.soccer.programs.languages import read_program
from kinebench.soccer.spec.scenario import Scenario

SECONDS, ROUNDS = 60, 25
NAMES = [f"value{n}" for n in range(20)]
JAVASCRIPT = """
const ball = s.ballAngle ?? 0;
const course = ((ball + Math.max(-45, Math.min(45, ball))) * Math.PI) / 180;
return api.mix(api.speed * Math.cos(course), api.speed * Math.sin(course), -0.1 * s.yaw);
"""
# Members of an object, of which one is a text and one is at times None.
MIXED = [*NAMES[:18], "ball", "mode"]
MIXED_STORES = """\
    state.ball, state.mode = s.ball_angle, "left" if s.yaw > 0 else "right"
"""


def programs(folder: Path) -> dict[str, tuple[str, Path, list[str]]]:
    """Each goes round the ball, and sets 20 values. It comes with its scenario and their names."""
    python = catalog.entries("programs")["orbit"].read_text("utf-8")
    head = "def control(s, memory, api):\n"
    keys = "".join(f'    memory["{name}"] = s.yaw\n' for name in NAMES)
    members = "".join(f"    state.{name} = s.yaw\n" for name in MIXED[:-2]) + MIXED_STORES
    state = "class State:\n    pass\nstate = State()\n"
    sketch = (catalog.ROOT / "sketches/orbit/orbit.ino").read_text("utf-8")
    loop = f"float {', '.join(NAMES)};\nvoid loop() {{\n  {' = '.join(NAMES)} = ball;\n"
    texts = {
        "a.py": python.replace(head, head + keys),
        "b.py": python.replace(head, state + head + members),
        "a.js": "".join(f"memory.{name} = s.yaw;\n" for name in NAMES) + JAVASCRIPT,
        "a.ino": sketch.replace("void loop() {\n", loop),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")
    return {
        "Python": ("entry", folder / "a.py", NAMES),
        "Python, an object with a text": ("entry", folder / "b.py", [f"state.{x}" for x in MIXED]),
        "JavaScript": ("entry", folder / "a.js", NAMES),
        "A sketch": ("orbit-sketch", folder / "a.ino", NAMES),
    }


def cpu_seconds(workers: Sequence[psutil.Process]) -> float:
    """Of this process and these. Linux has a clock for each, which is finer than psutil's ticks."""
    return time.process_time() + sum(time.clock_gettime(~each.pid << 3 | 2) for each in workers)


def cpu_times(jobs: Sequence[Callable[[], object]], rounds: int) -> NDArray[np.float64]:
    """A row for each round. The jobs take turns, so that a busy spell slows all alike."""
    for job in jobs:
        job()
    workers = psutil.Process().children()
    marks = [cpu_seconds(workers)]
    for job in [*jobs] * rounds:
        job()
        marks.append(cpu_seconds(workers))
    return np.diff(marks).reshape(rounds, len(jobs))


def live_hour() -> list[str]:
    """The memory that an hour of a live run and a look at its end add, here and in the workers."""

    def workers_mb() -> float:
        return max(each.memory_info().rss for each in psutil.Process().children()) / 1e6

    scenario, reports = kinebench.load(set={"duration": "2 h"}), queue.SimpleQueue[Report]()
    assert isinstance(scenario, Scenario)
    simulation = TrialSimulation(scenario, 0, read_program(scenario, Files()))
    with closing(LiveRun(simulation, Files(), reports.put)) as run:
        reports.get()
        run.inspect(Question())
        before = workers_mb()
        tracemalloc.start()
        for second in range(1, 3601):
            run.order(Orders(second, ball_at=(0.0, 0.0) if second % 10 == 0 else None))
            reports.get()
        own, workers = tracemalloc.get_traced_memory()[1] / 1e6, psutil.Process().children()
        tracemalloc.stop()
        start = cpu_seconds(workers)
        assert not run.inspect(Question()).warnings
        spent = cpu_seconds(workers) - start
        return [f"{own:.0f}", f"{workers_mb() - before:.0f}", f"{spent:.1f}"]


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for language, (scenario, file, names) in programs(Path(folder)).items():
            options = {"controller": file, "seconds": SECONDS}
            run = partial(kinebench.run, scenario, **options)
            plain, watched = cpu_times([run, partial(run, watch=names)], ROUNDS).T
            jump = np.median(cpu_times([partial(kinebench.inspect, scenario, **options)], 3))
            more = np.median(watched / plain) - 1
            rows.append([language, f"{np.median(plain):.3f}", f"{more:+.0%}", f"{jump:.2f}"])
    print_table(["Program", "The run, s", "Watching 20 values", "A jump to its end, s"], rows)
    print_table(["An hour, MB here", "MB in a worker", "A jump to its end, s"], [live_hour()])


if __name__ == "__main__":
    main()
