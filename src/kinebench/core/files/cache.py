"""Where Kinebench keeps what it can make again."""

import hashlib
import os
import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from kinebench.core.errors import InputError
from kinebench.core.files.atomic import write_bytes
from kinebench.core.files.temporary import scratch_folder


@dataclass(frozen=True)
class Store:
    """A folder of the cache, whose entries each begin with a checksum.

    Any entry may be missing, damaged or impossible to write. It is then made again.
    """

    folder: str
    max_bytes: int = 200_000_000

    def kept(self, name: str, make: Callable[[], bytes]) -> bytes:
        if (data := self.fetch(name)) is None:
            self.keep(name, data := make())
        return data

    def fetch(self, name: str) -> bytes | None:
        """The user's cache is read even if it cannot be written."""
        data = _read(_users_folder(self.folder) / name)
        return _read(self.path_of(name)) if data is None else data

    def keep(self, name: str, data: bytes) -> None:
        with suppress(InputError):
            write_bytes(self.path_of(name), _checksum(name, data) + data)

    def path_of(self, name: str) -> Path:
        return cache_folder(self.folder) / name

    def trim(self) -> None:
        """Delete what has gone unused for longest, down to the limit."""
        files = []
        for path in cache_folder(self.folder).iterdir():
            with suppress(OSError):
                status = path.stat()
                files.append((status.st_mtime, status.st_size, path))
        total = 0
        for _, size, path in sorted(files, reverse=True):
            total += size
            if total > self.max_bytes:
                with suppress(OSError):
                    path.unlink()


def digest(*parts: object) -> str:
    """A name for an entry, from all that goes into it."""
    hashed = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else ascii(part).encode()
        hashed.update(hashlib.sha256(data).digest())
    return hashed.hexdigest()[:32]


def cache_folder(name: str) -> Path:
    """A folder that can be written to: a temporary one, if the user's cache cannot."""
    folder = _users_folder(name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return _temporary(name)
    return folder


def _users_folder(name: str) -> Path:
    import platformdirs

    root = os.environ.get("KINEBENCH_CACHE") or platformdirs.user_cache_dir("kinebench", False)
    return Path(root, name).absolute()


@cache
def _temporary(name: str) -> Path:
    """One for each name."""
    return scratch_folder()


def _read(path: Path) -> bytes | None:
    with suppress(OSError):
        os.utime(path)  # for `trim`
    try:
        entry = path.read_bytes()
    except OSError:
        return None
    data = entry[4:]
    return data if entry[:4] == _checksum(path.name, data) else None


def _checksum(name: str, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(name.encode())).to_bytes(4)
