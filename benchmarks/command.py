"""The command's time and memory from start to exit: `python -m benchmarks.command`."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import psutil

from benchmarks.common import best_times, print_table

NUMPY = [sys.executable, "-c", "import numpy"]
FIRST_RUNS = {
    "The first run, of `entry`": "entry",
    "The first sketch after that": "orbit-sketch",
    "The first mechanism": "double-pendulum",
}
WARM_RUNS = [
    "entry --seconds 30",
    "entry --seconds 3600",
    "entry --seconds 3600 --out run.mcap --out run.csv --out run.html",
    "football111 --seconds 30",
    "orbit-sketch",
    "double-pendulum",
]


def command(arguments: str) -> list[str]:
    return [sys.executable, "-m", "kinebench", "run", *arguments.split()]


def run(line: list[str], folder: str, *, weighs: bool = False) -> float:
    """With `weighs`, gives the peak of the resident memory of all its processes, in MB."""
    quiet, peak = subprocess.DEVNULL, 0
    variables = os.environ | {"KINEBENCH_CACHE": folder}
    process = psutil.Popen(line, cwd=folder, env=variables, stdout=quiet, stderr=quiet)
    while weighs and process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.05)
    if process.wait():
        raise RuntimeError(f"{line} failed")
    return peak / 1e6


def rows(folder: str) -> Iterator[list[str]]:
    def row(name: str, seconds: float, numpy_s: float, mb: float) -> list[str]:
        return [name, f"{seconds:.2f} s", f"{seconds / numpy_s:.1f}", f"{mb:.0f} MB"]

    numpy = partial(run, NUMPY, folder)
    for name, arguments in FIRST_RUNS.items():
        start = time.perf_counter()
        mb = run(command(arguments), folder, weighs=True)
        yield row(name, time.perf_counter() - start, best_times({"": numpy}, 5)[""], mb)
    for arguments in WARM_RUNS:
        job = partial(run, command(arguments), folder)
        seconds, numpy_s = best_times({"job": job, "numpy": numpy}, 5).values()
        yield row(f"`{arguments}`", seconds, numpy_s, job(weighs=True))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print_table(["`kinebench run`", "Time", "Times NumPy's import", "Memory"], rows(folder))


if __name__ == "__main__":
    main()
