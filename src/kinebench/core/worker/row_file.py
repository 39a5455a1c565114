"""A run's rows kept in a temporary file, so that a long live run does not fill the memory."""

import pickle
import tempfile
import threading
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kinebench.core.recording import Trace


class RowFile:
    def __init__(self) -> None:
        self.rows = 0
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._lock = threading.Lock()

    def add(self, block: NDArray[np.float64]) -> None:
        """`block` has a line for each column. A later block may have more columns."""
        with self._lock:
            # A writer of its own for each block leaves nothing pending after a full disk.
            with open(self._file.fileno(), "ab", closefd=False) as file:
                pickle.dump((block.tobytes(), block.shape), file)
            self.rows += block.shape[1]

    def read(self, names: Sequence[str], until_row: int | None = None) -> Trace:
        with self._lock, open(self._file.fileno(), "rb", closefd=False) as file:
            table = np.full((len(names), min(self.rows, until_row or self.rows)), np.nan)
            row = file.seek(0)
            while row < table.shape[1]:
                data, shape = pickle.load(file)
                block = np.frombuffer(data).reshape(shape)[: len(names), : table.shape[1] - row]
                table[: len(block), row : row + block.shape[1]] = block
                row += block.shape[1]
        return dict(zip(names, table, strict=True))

    def close(self) -> None:
        with self._lock:
            self._file.close()
