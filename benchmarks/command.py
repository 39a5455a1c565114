"""The command's time and memory from start to exit: `python -m benchmarks.command`."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psutil

from benchmarks.common import print_table

CASES = [
    ["entry", "--seconds", "30"],
    ["entry", "--seconds", "360"],
    ["entry", "--seconds", "3600"],
    ["entry", "--seconds", "3600", "--out", "run.mcap", "--out", "run.csv", "--out", "run.html"],
    ["football111", "--seconds", "30"],
]


def measure(arguments: list[str], folder: str, **variables: str) -> tuple[float, float]:
    """Seconds, and the peak of the command's and its worker's resident memory together, in MB."""
    line = [sys.executable, "-m", "kinebench", "run", *arguments]
    start, peak = time.perf_counter(), 0
    quiet = subprocess.DEVNULL
    process = psutil.Popen(line, cwd=folder, env=os.environ | variables, stdout=quiet, stderr=quiet)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.02)
    if process.returncode:
        raise RuntimeError(f"{line} failed")
    return time.perf_counter() - start, peak / 1e6


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        results = {
            "The first run, which compiles": measure(CASES[0], folder, KINEBENCH_CACHE=folder),
            "The first sketch after that": measure(
                ["orbit-sketch"], folder, KINEBENCH_CACHE=folder
            ),
        }
        for case in CASES:
            results[f"`{' '.join(case)}`"] = min(measure(case, folder) for _ in range(5))
    rows = ([name, f"{s:.2f} s", f"{mb:.0f} MB"] for name, (s, mb) in results.items())
    print_table(["`kinebench run`", "Time", "Memory"], rows)


if __name__ == "__main__":
    main()
