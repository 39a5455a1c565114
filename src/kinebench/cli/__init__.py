"""The `kinebench` command."""

import gc
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":  # no file's name could have any other letter
        os.execv(sys.executable, [sys.executable, "-Xutf8", "-m", "kinebench", *sys.argv[1:]])
    try:
        _start()
    except KeyboardInterrupt:
        sys.exit("Stopped by Ctrl-C.")
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # a second one would cut the tidying short
        gc.freeze()  # the exit need not search all modules for cycles
        exec("")  # Python would else end by the signal, if Ctrl-C had struck within an `exec`


def _start() -> None:
    gc.disable()  # imports make nothing for it to collect
    # Our matrices are small, and starting the library's threads would only take time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = sys.argv[1:]
    if not arguments or arguments[0].startswith(("--port", "--no-browser", "--folder")):
        arguments.insert(0, "ui")
    if arguments[0] in ("run", "ui", "compare", "tune", "match") and not any(
        map(_needs_no_worker, arguments[1:2])
    ):
        from kinebench.core.worker.process import start_early
        from kinebench.soccer import WARM_UP

        start_early(WARM_UP)
    from kinebench.cli.app import run_app

    gc.set_threshold(20_000)  # at Python's 700, it takes a tenth of SymPy's import and algebra
    gc.enable()
    run_app(arguments)


def _needs_no_worker(target: str) -> bool:
    """A quick guess, made before anything is imported. A wrong one costs only time."""
    mechanism = Path(__file__).parent.parent / "catalog" / "mechanisms" / f"{target}.toml"
    with suppress(OSError, ValueError):
        if target.endswith(".toml") and Path(target).is_file():
            with Path(target).open("rb") as file:
                start = file.read(4096)
            return b'"mechanics"' in start or b"[coordinates" in start
        return target in ("-h", "--help") or mechanism.exists()
    return False
