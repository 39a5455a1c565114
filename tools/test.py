"""Runs the tests on all cores: `python -m tools.test [PYTEST'S ARGUMENTS]`."""

import compileall
import subprocess
import sys

from tools.browser import install_if_missing


def main() -> None:
    install_if_missing()
    # Under PYTHONDONTWRITEBYTECODE each command that a test runs would compile these anew.
    compileall.compile_dir("src", quiet=1)
    pytest = [sys.executable, "-m", "pytest", "-q", "-n", "auto", "--dist", "worksteal"]
    sys.exit(subprocess.call([*pytest, *sys.argv[1:]]))


if __name__ == "__main__":
    main()
