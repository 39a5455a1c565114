"""Where Kinebench keeps what it can make again."""

import hashlib
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from kinebench.core.errors import InputError
from kinebench.core.files.atomic import write_bytes


@dataclass(frozen=True)
class Store:
    """A folder of the cache, whose entries each begin with a checksum.

    Any entry may be missing, damaged or impossible to write. It is then made again.
    """

    folder: str

    def kept(self, name: str, make: Callable[[], bytes]) -> bytes:
        if (data := self.fetch(name)) is None:
            self.keep(name, data := make())
        return data

    def fetch(self, name: str) -> bytes | None:
        path, entry = cache_folder(self.folder) / name, b""
        with suppress(OSError):
            entry = path.read_bytes()
            path.touch()  # `trim` goes by the time of the last use
        return entry[4:] if entry[:4] == _checksum(name, entry[4:]) else None

    def keep(self, name: str, data: bytes) -> None:
        with suppress(InputError):
            write_bytes(cache_folder(self.folder) / name, _checksum(name, data) + data)

    def trim(self) -> None:
        trim(cache_folder(self.folder))


def trim(folder: Path, max_bytes: int = 200_000_000) -> None:
    """Delete the files that have gone unused for longest, down to the limit."""
    with suppress(OSError):  # another process is trimming it too, or it is read-only
        for path in sorted(folder.iterdir(), key=os.path.getmtime, reverse=True):
            max_bytes -= path.stat().st_size
            if max_bytes < 0:
                path.unlink()


@contextmanager
def locked(work: str) -> Iterator[None]:
    """Wait while another process does this work, since a study's workers all begin alike."""
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError):  # a read-only cache cannot be locked
            stack.enter_context(FileLock(cache_folder("locks") / work))
        yield


def digest(*parts: object) -> str:
    """A short name that differs whenever a part does. Any part but bytes counts by its `repr`."""
    hashed = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else ascii(part).encode()
        hashed.update(hashlib.sha256(data).digest())
    return hashed.hexdigest()[:32]


def cache_folder(name: str) -> Path:
    import platformdirs

    root = os.environ.get("KINEBENCH_CACHE") or platformdirs.user_cache_dir("kinebench", False)
    folder = Path(root, name).absolute()
    with suppress(OSError):  # a read-only cache is used as it is
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def _checksum(name: str, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(name.encode())).to_bytes(4)
