"""Studies as a user runs them: on one core and on two, their memory, and what tuning wins back."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import psutil

from benchmarks.common import print_table

DETUNED = "--set params.KP=0.005 --set params.ORBIT_GAIN=-0.5 --set params.MAX_WIDE=5"
RANGES = "--param KP=0.001..0.5 --param ORBIT_GAIN=-1..3 --param MAX_WIDE=0..90"


@dataclass(frozen=True)
class Run:
    summary: dict[str, Any]
    seconds: float
    peak_mb: float  # of the command and its workers together


def run(line: str, cores: int = 2, *, weighs: bool = False) -> Run:
    """Where the system allows, it is held to its cores, with all that it starts.

    Only a run that is not timed is weighed, since that takes time from the cores under test.
    """
    began, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as output:
        command = [sys.executable, "-m", "kinebench", *line.split(), "--json"]
        command += ["--jobs", str(cores)]
        process = psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        with suppress(AttributeError):
            process.cpu_affinity(process.cpu_affinity()[:cores])
        while weighs and process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children()]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.05)
        process.wait()
        seconds = time.perf_counter() - began
        output.seek(0)
        return Run(json.load(output), seconds, peak / 1e6)


def _race(trials: int, pairings: int) -> list[str]:
    line = f"compare entry --trials {trials}"
    turns = [[run(line, cores) for cores in (1, 2)] for _ in range(pairings)]
    one, two = (min(runs, key=lambda each: each.seconds) for runs in zip(*turns, strict=True))
    assert one.summary == two.summary
    times = [f"{each.seconds:.1f} s" for each in (one, two)]
    return [f"{trials:,}", *times, f"{one.seconds / two.seconds:.2f}"]


def main() -> None:
    shipped = run("compare entry --trials 100").summary["rows"][0]["score"]["mean"]

    print_table(
        ["Trials of 30 s, with start-up", "One core", "Two cores", "Ratio"],
        [_race(1000, pairings=3), _race(4000, pairings=2)],
    )

    lines = (f"compare entry --trials {n} --seconds 1" for n in (1000, 10_000))
    few, many = (run(line, weighs=True) for line in lines)
    print_table(
        ["Peak memory, with two workers", "1,000 trials", "10,000 trials"],
        [["orbit, 1 s each", f"{few.peak_mb:.0f} MB", f"{many.peak_mb:.0f} MB"]],
    )

    tuned = run(f"tune entry {DETUNED} {RANGES}")
    before, after = tuned.summary["before"], tuned.summary["after"]
    cells = [f"{x:.2f}" for x in (before, after, shipped)]
    print_table(
        ["Score on the same 100 trials", "Detuned", "Tuned", "Shipped", "Share", "Time"],
        [["orbit", *cells, f"{after / shipped:.0%}", f"{tuned.seconds:.0f} s"]],
    )


if __name__ == "__main__":
    main()
