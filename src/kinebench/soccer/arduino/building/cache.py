"""What the compiler made, kept under a hash of all that went into it.

Any entry may be missing, damaged or impossible to write. It is then made again.
"""

import hashlib
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from kinebench.core.caching import cache_folder
from kinebench.core.errors import InputError
from kinebench.core.saving import write_bytes

MAX_BYTES = 200_000_000


def digest(*parts: object) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else ascii(part).encode()
        hashed.update(hashlib.sha256(data).digest())
    return hashed.hexdigest()[:32]


def kept(name: str, make: Callable[[], bytes]) -> bytes:
    if (data := fetch(name)) is None:
        keep(name, data := make())
    return data


def fetch(name: str) -> bytes | None:
    path = path_of(name)
    try:
        os.utime(path)
        entry = path.read_bytes()
    except OSError:
        return None
    data = entry[4:]
    return data if entry[:4] == _checksum(name, data) else None


def keep(name: str, data: bytes) -> None:
    with suppress(InputError):
        write_bytes(path_of(name), _checksum(name, data) + data)


def path_of(name: str) -> Path:
    return cache_folder("sketches") / name


def trim() -> None:
    """Delete what has gone unused for longest, down to the limit."""
    files = []
    for path in cache_folder("sketches").iterdir():
        with suppress(OSError):
            status = path.stat()
            files.append((status.st_mtime, status.st_size, path))
    total = 0
    for _, size, path in sorted(files, reverse=True):
        total += size
        if total > MAX_BYTES:
            with suppress(OSError):
                path.unlink()


def _checksum(name: str, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(name.encode())).to_bytes(4)
