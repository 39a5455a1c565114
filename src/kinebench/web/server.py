"""The local server: its routes, its port, and opening the browser."""

import json
import mimetypes
import os
import socket
import threading
import webbrowser
from contextlib import suppress
from functools import partial
from pathlib import Path
from string import Template

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles

from kinebench.web.connection import converse
from kinebench.web.guard import AccessGuard
from kinebench.web.store import data_folder, lasting_token
from kinebench.web.workspace import Workspace

_PAGE = Path(__file__).parent / "page"
_PLAYER = Path(__file__).parent.parent / "player"
_HEADERS = [
    # The page can load and reach nothing but this server, and no other page can frame it.
    (
        "Content-Security-Policy",
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
        "frame-ancestors 'none'",
    ),
    ("Referrer-Policy", "no-referrer"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "no-cache"),
]


def serve(folder: Path, target: Path, port: int, *, open_browser: bool) -> None:
    os.chdir(folder)  # a program finds its files here, and messages name files from here
    workspace = Workspace(folder, target, data_folder())
    token, listener = lasting_token(workspace.data), _listen(port)
    chosen = listener.getsockname()[1]
    address = f"http://127.0.0.1:{chosen}/?token={token}"
    print(f"Kinebench is at {address}", flush=True)
    if port not in (0, chosen):
        print(f"Port {port} is taken, so it uses {chosen}.")
    print(f"It opens and saves files in {folder}. Press Ctrl-C to stop it.", flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    config = uvicorn.Config(
        AccessGuard(_application(workspace, token), token, chosen),
        loop="asyncio",
        ws="websockets-sansio",
        ws_per_message_deflate=False,
        lifespan="off",
        log_level="error",
        headers=_HEADERS,
        proxy_headers=False,
        timeout_graceful_shutdown=2,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run(sockets=[listener])


def _application(workspace: Workspace, token: str) -> Starlette:
    # Windows may have other ideas in its registry, and browsers refuse a module of the wrong type.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    mimetypes.add_type("image/webp", ".webp")

    def page(_: Request) -> Response:
        sheets = [path.relative_to(_PAGE).as_posix() for path in sorted(_PAGE.glob("*/*.css"))]
        styles = "".join(f'<link rel="stylesheet" href="web/page/{name}" />' for name in sheets)
        frame = Template((_PAGE / "index.html").read_text("utf-8"))
        return HTMLResponse(frame.substitute(token=token, styles=styles))

    def results(_: Request) -> Response:
        return Response(workspace.trials.as_csv(), media_type="text/csv")

    def words(request: Request) -> Response:
        return JSONResponse(translations(request.path_params["language"]))

    behind_token = [
        Route("/words/{language}", words),
        WebSocketRoute("/socket", partial(converse, workspace)),
        Route("/results.csv", results),
        Mount("/web/page", StaticFiles(directory=_PAGE)),
        Mount("/player", StaticFiles(directory=_PLAYER)),
        Mount("/web/vendor", StaticFiles(directory=_PAGE.with_name("vendor"))),
    ]
    return Starlette(routes=[Route("/", page), Mount(f"/{token}", routes=behind_token)])


def translations(language: str) -> dict[str, str]:
    """Each part of the page has a file of its own in each language's folder."""
    files = sorted(x for x in (_PAGE / "locales").glob("*/*.json") if x.parent.name == language)
    return {key: text for file in files for key, text in json.loads(file.read_bytes()).items()}


def _listen(port: int) -> socket.socket:
    """Listens on `port`, or if that is taken on one that the system gives."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError):
        listener = socket.create_server(("127.0.0.1", 0))
    # Small messages must not wait to be sent together. Accepted sockets inherit this.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
