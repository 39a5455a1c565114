"""A run's rows kept in a temporary file, so that a long live run does not fill the memory."""

import pickle
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from kinebench.core.recording import Trace


class RowFile:
    def __init__(self) -> None:
        self.rows = 0
        # With no buffer, a block is known to be on the disk or not.
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._blocks_written = 0
        self._held: list[bytes] = []  # the blocks since the disk filled up
        self._lock = threading.Lock()

    def add(self, block: NDArray[np.float64]) -> None:
        """`block` has a line for each column. A later block may have more columns."""
        data = pickle.dumps((block.tobytes(), block.shape))
        with self._lock:
            if not self._held and self._write(data):
                self._blocks_written += 1
            else:
                self._held.append(data)
            self.rows += block.shape[1]

    def read(self, names: Sequence[str], until_row: int | None = None) -> Trace:
        with self._lock:
            table = np.full((len(names), min(self.rows, until_row or self.rows)), np.nan)
            row, blocks = 0, self._blocks()
            while row < table.shape[1]:
                data, shape = next(blocks)
                block = np.frombuffer(data).reshape(shape)[: len(names), : table.shape[1] - row]
                table[: len(block), row : row + block.shape[1]] = block
                row += block.shape[1]
        return dict(zip(names, table, strict=True))

    def close(self) -> None:
        with self._lock:
            self._file.close()

    def _write(self, data: bytes) -> bool:
        with suppress(OSError):
            self._file.seek(0, 2)
            return self._file.write(data) == len(data)
        return False

    def _blocks(self) -> Iterator[tuple[bytes, tuple[int, int]]]:
        self._file.seek(0)
        for _ in range(self._blocks_written):
            yield pickle.load(self._file)
        yield from map(pickle.loads, self._held)
