"""Pickles in which no path is tied to the computer that made them."""

import io
import os
import pickle
from pathlib import Path, PurePath
from typing import Any

from kinebench.core.config import catalog


def dump_portably(value: object) -> bytes:
    class Packer(pickle.Pickler):
        def persistent_id(self, each: object) -> object:
            if not isinstance(each, PurePath):
                return None
            path = Path(os.path.normpath(Path(each).absolute()))
            if path.is_relative_to(catalog.ROOT):
                return True, path.relative_to(catalog.ROOT).parts
            return False, path.parts[1:]

    Packer(file := io.BytesIO()).dump(value)
    return file.getvalue()


def load_under(root: Path, data: bytes) -> Any:
    """The user's paths move under `root`, and the catalogue's to this computer's."""

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, portable: Any) -> Path:
            is_in_catalog, parts = portable
            return (catalog.ROOT if is_in_catalog else root).joinpath(*parts)

    return Unpacker(io.BytesIO(data)).load()
