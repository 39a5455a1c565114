"""What a Dask worker does with a batch."""

import json
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kinebench.core.errors import InputError
from kinebench.studies.batches import Batch, play_batch
from kinebench.studies.cluster.portable import load_under
from kinebench.studies.digests import source_digest
from kinebench.studies.parcel import Parcel

SAME_EVERYWHERE = "Install this very Kinebench on the scheduler and on every worker."


def play_remotely(version: str, name: str, files: bytes, batch: bytes) -> Batch:
    """The files go into the worker's scratch folder, which Dask removes when it ends."""
    from distributed import get_worker

    if version != source_digest():
        raise InputError(f"{get_worker().address} has another Kinebench. {SAME_EVERYWHERE}")
    root = Path(get_worker().local_directory).resolve() / f"kinebench-{name}"
    with _stage.set_for(root, files) as parcel:
        played = play_batch(parcel, *load_under(root, batch))
    scratch = json.dumps(str(root))[1:-1]
    return Batch([each.replace(scratch, "") for each in played.results], played.seconds)


class _Stage:
    """Programs open files from the working directory, which all of a worker's threads share.

    So the batches of one study play together, and those of two take turns.
    """

    def __init__(self) -> None:
        self._change = threading.Condition()
        self._players = 0
        self._root: Path | None = None

    @contextmanager
    def set_for(self, root: Path, files: bytes) -> Iterator[Parcel]:
        with self._change:
            self._change.wait_for(lambda: self._root == root or not self._players)
            if self._root != root:
                self._parcel, self._root = _unpacked(root, files), root
            if not self._players:
                self._home = Path.cwd()
                os.chdir(self._parcel.directory)
            self._players += 1
        try:
            yield self._parcel
        finally:
            with self._change:
                self._players -= 1
                if not self._players:
                    self._change.notify_all()
                    os.chdir(self._home)


def _unpacked(root: Path, files: bytes) -> Parcel:
    parcel: Parcel = load_under(root, files)
    parcel.directory.mkdir(parents=True, exist_ok=True)
    contents = {path: text.encode() for path, text in parcel.texts.items()} | parcel.data
    for path, content in contents.items():
        if path.is_relative_to(root):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    return parcel


_stage = _Stage()
