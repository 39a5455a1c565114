"""Files and folders that a process keeps for a while. If it is killed, the next one removes them.

A name says which process on which computer owns it, so work in progress is never touched, not even
in a folder that several computers share.
"""

import os
import re
import shutil
import socket
import sys
import tempfile
import time
import zlib
from contextlib import suppress
from pathlib import Path

_COMPUTER = f"{zlib.crc32(ascii((sys.platform, socket.gethostname())).encode()):08x}"
_NAME = re.compile(r"\.kinebench-([0-9a-f]{8})-([0-9]{1,9})-[0-9a-f]{8}")
# Another computer's processes cannot be seen, and a laptop changes its name with its network.
_ABANDONED_S = 7 * 24 * 3600


def new_draft(folder: Path) -> Path:
    """An unused, hidden path in `folder`."""
    for path in folder.glob(".kinebench-*"):
        with suppress(OSError):  # it is another user's, or has just gone
            if not _is_abandoned(path):
                continue
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
    return folder / f".kinebench-{_COMPUTER}-{os.getpid()}-{os.urandom(4).hex()}"


def scratch_folder() -> Path:
    """An empty folder among the temporary files."""
    folder = new_draft(Path(tempfile.gettempdir()))
    folder.mkdir(mode=0o700)
    return folder


def _is_abandoned(path: Path) -> bool:
    if not (owner := _NAME.fullmatch(path.name)):
        return False
    if owner[1] != _COMPUTER:
        return time.time() - path.lstat().st_mtime > _ABANDONED_S
    import psutil

    return not psutil.pid_exists(int(owner[2]))
