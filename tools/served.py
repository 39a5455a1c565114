"""The bench started as a user starts it, for the page's tests and benchmarks."""

import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

_NO_BROWSER = f'"{Path(sys.executable).as_posix()}" -c "" %s'


class Served:
    def __init__(self, folder: Path, data: Path, *arguments: str, port: int = 0) -> None:
        self.folder = folder
        self._line = [sys.executable, "-m", "kinebench", "ui", *arguments, "--no-browser"]
        # A report that the page opens must start no browser of the person who runs the tests.
        self._environment = os.environ | {"KINEBENCH_DATA": str(data), "BROWSER": _NO_BROWSER}
        self.port = port
        self.start()

    def start(self) -> None:
        """On the same port as before, if it has been started before."""
        self.process = subprocess.Popen(
            [*self._line, "--port", str(self.port)],
            cwd=self.folder,
            env=self._environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        first_line = self.process.stdout.readline()
        address = re.search(r"http://\S+", first_line)
        assert address, first_line
        self.address = address[0]
        self.port = urlsplit(self.address).port

    def kill(self) -> str:
        """Gives the rest of what it printed."""
        if self.process.returncode is not None:
            return ""
        self.process.kill()
        return self.process.communicate(timeout=30)[0]
