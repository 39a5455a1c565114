"""One tab's WebSocket: its requests go to its session one at a time, and messages come back."""

import asyncio
import struct
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray
from starlette.websockets import WebSocket, WebSocketDisconnect

from kinebench.core.progress import Compilation, forget, listen
from kinebench.web.requests import Progress, StoppedError, attempt
from kinebench.web.session import Session
from kinebench.web.workspace import Workspace

_LOOK_AROUND_S = 0.3
_CLOSING_S = 3  # after a reload the tab's old socket may still be closing; a duplicate's never does


async def converse(workspace: Workspace, socket: WebSocket) -> None:
    await socket.accept()
    loop, outbox, turn = asyncio.get_running_loop(), asyncio.Queue[bytes](), asyncio.Lock()

    latest: dict[str, int] = {}  # the id of the last request of each name

    def tell(kind: str, values: NDArray[np.float64] | None = None, /, **fields: object) -> None:
        message = _pack({"type": kind, **fields}, values)
        with suppress(RuntimeError):  # a run may report after the server has stopped
            loop.call_soon_threadsafe(outbox.put_nowait, message)

    def tell_compilations(compilations: list[Compilation]) -> None:
        tell("compiling", compilations=[each._asdict() for each in compilations])

    async def in_turn(job: Callable[[], Any]) -> dict[str, Any]:
        async with turn:
            return await asyncio.to_thread(attempt, job, session.project.files)

    def progress_of(asked: dict[str, Any]) -> Progress:
        def progress(share: float, /, **details: object) -> None:
            if latest.get(asked["name"]) != asked["id"]:
                raise StoppedError
            tell("progress", id=asked["id"], share=share, **details)

        return progress

    async def answer(text: str) -> None:
        asked = orjson.loads(text)
        if "stop" in asked:
            latest.pop(asked["stop"], None)
            return
        latest[asked["name"]] = asked["id"]
        if asked["name"] != "edit":
            await loading
        reply = await in_turn(lambda: session.answer(asked["name"], asked["arguments"]))
        if callable(reply.get("value")):
            job = partial(reply["value"], progress_of(asked))
            reply = await asyncio.to_thread(attempt, job, session.project.files)
        tell("reply", id=asked["id"], **reply)

    async def deliver() -> None:
        while True:
            await socket.send_bytes(await outbox.get())

    async def load(first_load: Callable[[], None] | None) -> None:
        if first_load:
            await asyncio.to_thread(attempt, first_load, session.project.files)
            await in_turn(session.send_all)

    async def keep_looking() -> None:
        await loading
        while True:
            await asyncio.sleep(_LOOK_AROUND_S)
            await in_turn(session.poll_changes)

    tab, deadline = socket.query_params.get("tab", ""), loop.time() + _CLOSING_S
    while tab in workspace.open_tabs and loop.time() < deadline:
        await asyncio.sleep(0.02)
    session = await asyncio.to_thread(Session, workspace, tab, tell)
    listen(tell_compilations)
    try:
        async with asyncio.TaskGroup() as tasks:
            delivery = tasks.create_task(deliver())
            loading = tasks.create_task(load((await in_turn(session.send_hello)).get("value")))
            loops = [delivery, loading, tasks.create_task(keep_looking())]
            async for text in socket.iter_text():
                tasks.create_task(answer(text))
            for each in loops:
                each.cancel()
    except* (WebSocketDisconnect, RuntimeError, OSError):
        pass  # the tab went away while something was being sent
    finally:
        forget(tell_compilations)
        latest.clear()
        await in_turn(session.close)


def _pack(message: dict[str, Any], values: NDArray[np.float64] | None) -> bytes:
    """The length of the JSON, the JSON, and then any values as 32-bit floats."""
    header = orjson.dumps(message)
    header += b" " * (-len(header) % 4)
    with np.errstate(over="ignore"):
        body = b"" if values is None else values.astype("<f4").tobytes()
    return struct.pack("<I", len(header)) + header + body
