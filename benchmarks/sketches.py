"""How fast sketches compile and run: `python -m benchmarks.sketches`.

With the `src` folder of another checkout after that, it also times the runs in both.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import kinebench
from benchmarks.common import best_times, print_table
from kinebench.arduino.compiler.firmware import build
from kinebench.arduino.compiler.source import read_sketch
from kinebench.core.files.inputs import Files
from kinebench.soccer.spec.scenario import Scenario

SECONDS = 120
ENTRY = "`entry`: orbit in Python"
# orbit-sketch polls its 16 receivers without pause, but for a read of the compass every 4 ms.
# This one does nothing else. Its Mega takes 4 µs for a read.
POLLING = """
volatile long lows;
void setup() {}
void loop() {
  for (int pin = 22; pin < 38; pin++) lows += digitalRead(pin) == LOW;
}
"""
# It plays each run that it is sent, and answers when that has ended.
_PLAYER = """
import json, sys, kinebench
for line in sys.stdin:
    kinebench.run(**json.loads(line))
    print(flush=True)
"""


def compile_time(scenario: str, folder: Path) -> float:
    """After an edit to the sketch, with the C library and the core built already."""
    spec = kinebench.load(scenario)
    assert isinstance(spec, Scenario)
    assert isinstance(spec.controller, Path)
    original = read_sketch(spec.controller, spec.board, Files())
    folder.mkdir()
    for path, text in original.files.items():
        (folder / path.name).write_text(text, encoding="utf-8")
    main = folder / original.main.name
    times = []
    for _ in range(4):
        edit = f'\nconst char *edit = "{uuid.uuid4()}";\n'
        main.write_text(original.files[original.main] + edit, encoding="utf-8")
        start = time.perf_counter()
        build(read_sketch(main, spec.board, Files()), spec.board, {})
        times.append(time.perf_counter() - start)
    return min(times)


def beside(other: Path, polling: Path) -> Iterator[list[str]]:
    """Rows of a table. The two checkouts take turns, and the best of each counts."""
    runs = {
        f"`{x}-sketch`": {"target": f"{x}-sketch"} for x in ("orbit", "football111", "calibrate")
    }
    runs["Polling 16 receivers on a Mega"] = {"target": "orbit-sketch", "controller": str(polling)}

    def play(player: subprocess.Popen, run: dict) -> None:
        print(json.dumps(run), file=player.stdin, flush=True)
        assert player.stdout.readline(), "the run has failed"

    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        players = {
            source: stack.enter_context(
                subprocess.Popen(
                    [sys.executable, "-c", _PLAYER],
                    env=os.environ | {"PYTHONPATH": source},
                    text=True,
                    **pipes,
                )
            )
            for source in (str(Path(kinebench.__file__).parent.parent), str(other))
        }
        for name, run in runs.items():
            jobs = {source: partial(play, player, run) for source, player in players.items()}
            ours, theirs = best_times(jobs, rounds=20).values()
            yield [name, f"{1000 * ours:.0f} ms", f"{1000 * theirs:.0f} ms", f"{theirs / ours:.2f}"]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print_table(
            ["Sketch", "Warm compile, s"],
            (
                [scenario, f"{compile_time(scenario, folder / scenario):.2f}"]
                for scenario in ("orbit-sketch", "football111-sketch")
            ),
        )
        polling = folder / "polling.ino"
        polling.write_text(POLLING, encoding="utf-8")
        run = partial(kinebench.run, seconds=SECONDS)
        times = best_times(
            {
                ENTRY: partial(run, "entry"),
                "football111 in Python": partial(run, "football111"),
                "football111 as a sketch": partial(run, "football111-sketch"),
                "orbit as a sketch": partial(run, "orbit-sketch"),
                "Polling 16 receivers on a Mega": partial(run, "orbit-sketch", controller=polling),
            },
            rounds=15,
        )
        if sys.argv[1:]:
            header = ["A whole run", "This checkout", "The other", "Times as fast"]
            print_table(header, list(beside(Path(sys.argv[1]).resolve(), polling)))
    print_table(
        ["Program", "Times real time", "Rate, beside `entry`"],
        (
            [program, f"{SECONDS / spent:,.0f}", f"{times[ENTRY] / spent:.2f}"]
            for program, spent in times.items()
        ),
    )


if __name__ == "__main__":
    main()
