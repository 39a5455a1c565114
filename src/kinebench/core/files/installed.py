"""Which files came with Python, Kinebench or an installed package, and so are not a team's own."""

import os
import sys
import sysconfig
from pathlib import Path

LIBRARY_FOLDERS = [
    Path(each)
    for each in sys.path
    if each.endswith("-packages") or (each and any(Path(each).glob("*.dist-info")))
]
_FOLDERS = [
    *LIBRARY_FOLDERS,
    Path(__file__).parents[2],
    Path(sysconfig.get_path("stdlib")),
    Path(sys.base_prefix, "DLLs"),
    *map(Path, ("/dev", "/proc", "/sys")),
]
_PREFIXES = tuple(os.path.normcase(each) + os.sep for each in _FOLDERS)


def is_installed(path: str) -> bool:
    return (os.path.normcase(path) + os.sep).startswith(_PREFIXES)
