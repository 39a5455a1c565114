"""The backend that hands batches to a Dask scheduler."""

import errno
import logging
import secrets
import socket
import time
import warnings
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from kinebench.core.errors import InputError, reason, shorten
from kinebench.core.extras import require
from kinebench.core.files.inputs import Request
from kinebench.core.files.snapshot import Snapshot
from kinebench.core.rig import Play
from kinebench.studies.execution.batches import Batch, Keep
from kinebench.studies.execution.cluster.portable import dump_portably
from kinebench.studies.execution.cluster.shipment import Shipment, local_request
from kinebench.studies.execution.cluster.task import SAME_EVERYWHERE, play_remotely
from kinebench.studies.execution.digests import source_digest

USUAL_PORT = 8786
CONNECT_S, HANDSHAKE_S = 1.5, 5.0
FIRST_WORKER_S, NEXT_WORKER_S = 10.0, 60.0
_COUNT_EVERY_S = 1.0


class ClusterBackend:
    def __init__(self, snapshot: Snapshot, keep: Keep, address: str) -> None:
        require("cluster")
        self._address, self._keep = _answering(address), keep
        self._threads, self._counted_at, self._had_workers_at = 0, 0.0, time.monotonic()
        self._tasks: set[Any] = set()  # Dask cancels a task that nobody holds
        self._snapshot, self._name = snapshot, secrets.token_hex(8)
        self._shipments: list[Any] = []
        self._shipped: set[Request] = set()
        self._client = _connect(self._address)
        try:
            self._await_workers()
            self._ship(self._snapshot.digests(), self._snapshot.texts)
        except BaseException:
            self.close()
            raise

    def size(self) -> int:
        if (now := time.monotonic()) - self._counted_at > _COUNT_EVERY_S:
            self._threads, self._counted_at = self._count_threads(), now
            self._had_workers_at = now if self._threads else self._had_workers_at
            if now - self._had_workers_at > NEXT_WORKER_S:
                raise OSError(f"the scheduler at {self._address} has no workers left")
        return max(self._threads, 1)

    def submit(self, plays: Sequence[Play]) -> Future[Batch]:
        future = Future[Batch]()
        self._send(dump_portably((self._keep, plays)), future)
        return future

    def close(self) -> None:
        """The scheduler then forgets the client's tasks."""
        with suppress(Exception):  # The scheduler may be gone.
            self._client.close(timeout=HANDSHAKE_S)

    def _ship(self, requests: Iterable[Request], texts: Mapping[Path, str]) -> None:
        new = [x for x in requests if x not in self._shipped and x.use != "variable"]
        if new or not self._shipments:
            packed = dump_portably(Shipment.of(self._snapshot, new, texts))
            # A task's value is sent once and, unlike scattered data, outlives any worker.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                self._shipments.append(self._client.submit(bytes, packed, pure=False))
            self._shipped.update(new)

    def _send(self, batch: bytes, future: Future[Batch]) -> None:
        study = source_digest(), self._name, list(self._shipments)
        try:
            task = self._client.submit(play_remotely, *study, batch, pure=False)
        except Exception:
            raise self._lost() from None
        self._tasks.add(task)
        task.add_done_callback(partial(self._deliver, batch, future))

    def _deliver(self, batch: bytes, future: Future[Batch], task: Any) -> None:
        """A batch that missed a file which is here is played again, with that file."""
        self._tasks.discard(task)
        try:
            played, unanswered = task.result()
        except BaseException as error:
            future.set_exception(self._explained(error))
            return
        try:
            requests = [local_request(each, self._snapshot) for each in unanswered]
            answers = [(each.use, self._snapshot.answer(each)) for each in requests]
            if all(use == "variable" or answer == errno.ENOENT for use, answer in answers):
                future.set_result(played)
            else:
                self._ship(requests, {})
                self._send(batch, future)
        except Exception as error:
            future.set_exception(error)

    def _explained(self, error: BaseException) -> Exception:
        if isinstance(error, InputError):
            return error
        if self._client.status != "running" or isinstance(error, CancelledError):
            return self._lost()
        text = f"{type(error).__name__}: {shorten(str(error), 200)}"
        if isinstance(error, ImportError) or "deserializ" in str(error):
            return InputError(f"The cluster cannot load the study ({text}). {SAME_EVERYWHERE}")
        return OSError(f"a worker of the cluster failed ({text})")

    def _await_workers(self) -> None:
        deadline = time.monotonic() + FIRST_WORKER_S
        while not self._count_threads():
            if time.monotonic() > deadline:
                mend = f"Start some with: dask worker {self._address}"
                raise InputError(f"The scheduler at {self._address} has no workers. {mend}")
            time.sleep(0.2)

    def _count_threads(self) -> int:
        try:
            return sum(self._client.nthreads().values())
        except Exception:
            raise self._lost() from None

    def _lost(self) -> OSError:
        return OSError(f"the scheduler at {self._address} is gone")


def _connect(address: str) -> Any:
    from distributed import Client

    # Dask logs a lost scheduler with a traceback, even after it is closed. Our message is one line.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=HANDSHAKE_S, set_as_default=False)  # type: ignore[no-untyped-call]
    except Exception as error:
        if address.startswith("tls:"):
            why = f"Dask cannot connect to {address}: {shorten(str(error), 200)}"
            raise InputError(f"{why}. Check distributed.comm.tls in its configuration.") from None
        mend = "Give the address that `dask scheduler` prints, not its dashboard's."
        raise InputError(f"What answers at {address} is no Dask scheduler. {mend}") from None


def _answering(address: str) -> str:
    """The address in full. Dask itself would go on trying a closed port until its time is up."""
    typed = address.strip()
    try:
        parts = urlsplit(typed if "://" in typed else f"tcp://{typed}")
        host, port = parts.hostname, parts.port or USUAL_PORT
    except ValueError:
        host = None
    if not host or parts.scheme not in ("tcp", "tls"):
        mend = f"Write it as `dask scheduler` prints it, such as tcp://HOST:{USUAL_PORT}."
        raise InputError(f'"{shorten(address)}" is not the address of a scheduler. {mend}')
    try:
        socket.create_connection((host, port), CONNECT_S).close()
    except (OSError, UnicodeError) as error:
        mend = "Start one with `dask scheduler`, or check the address."
        raise InputError(f"No scheduler answers at {typed}: {reason(error)}. {mend}") from None
    return f"{parts.scheme}://{parts.netloc}" + ("" if parts.port else f":{port}")
