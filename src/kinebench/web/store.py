"""What the page keeps between starts, in the user's data folder: drafts and trials' results.

Each is one JSON file with a format version, so two tabs or two servers never write the same file.
"""

import hashlib
import os
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
import orjson
import platformdirs

from kinebench.core.errors import InputError, reason
from kinebench.core.files.atomic import write_bytes

FORMAT = 1
T = TypeVar("T")


def data_folder() -> Path:
    folder = Path(
        os.environ.get("KINEBENCH_DATA") or platformdirs.user_data_dir("kinebench", False)
    )
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        mend = "Name another folder in the variable KINEBENCH_DATA."
        raise InputError(f"{folder} cannot be made: {reason(error)}. {mend}") from None
    return folder.resolve()


def lasting_token(data: Path) -> str:
    """The same at each start, so that an open tab finds its way back to a restarted server."""
    path = data / "token"
    with suppress(OSError, UnicodeError):
        if len(token := path.read_text("ascii")) == 32 and token.isalnum():
            return token
    token = secrets.token_hex(16)
    with suppress(OSError):
        path.touch(mode=0o600)
        path.write_text(token, "ascii")
    return token


def place_for(data: Path, kind: str, folder: Path) -> Path:
    """Format 1 has this name for a user's folder, so it must stay as it is."""
    return data / kind / hashlib.sha256(str(folder).encode(errors="replace")).hexdigest()[:16]


def new_name() -> str:
    """The names sort by age."""
    return f"{time.time_ns():020d}{secrets.token_hex(2)}"


@dataclass(frozen=True)
class JsonFolder(Generic[T]):
    folder: Path
    kind: type[T]

    def names(self) -> list[str]:
        return sorted(path.stem for path in self.folder.glob("*.json") if path.stem.isalnum())

    def written_at(self, name: str) -> float:
        with suppress(OSError):
            return self._path(name).stat().st_mtime
        return 0.0

    def get(self, name: str) -> T | None:
        """None if it is gone, damaged, or from a newer Kinebench. Such a file is left alone."""
        with suppress(OSError, ValueError, KeyError):
            stored = msgspec.json.decode(self._path(name).read_bytes(), type=dict[str, Any])
            if stored["format"] == FORMAT:
                return msgspec.convert(stored["value"], self.kind)
        return None

    def put(self, name: str, value: T) -> None:
        with suppress(OSError):  # the write says what is wrong
            self.folder.mkdir(parents=True, exist_ok=True)
        write_bytes(self._path(name), orjson.dumps({"format": FORMAT, "value": value}))

    def remove(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def _path(self, name: str) -> Path:
        if not name.isalnum():
            raise InputError(f"{name!r} is not the name of anything stored.")
        return self.folder / f"{name}.json"
