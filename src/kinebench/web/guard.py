"""Who may talk to the server. It runs code, so other sites and other users must be kept out."""

import secrets
from dataclasses import dataclass

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

_LOOPBACK_NAMES = ("127.0.0.1", "localhost")


@dataclass(frozen=True)
class AccessGuard:
    """The token is the page's `?token=`, and the first step of every other path.

    A cookie would not do: browsers send it to every server on this machine, whatever its port.
    """

    app: ASGIApp
    token: str
    port: int

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._admits(HTTPConnection(scope)):
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            text = "Open the address that Kinebench printed when it started, with its token."
            await PlainTextResponse(text, status_code=403)(scope, receive, send)

    def _admits(self, request: HTTPConnection) -> bool:
        host = request.headers.get("host", "")
        port = "" if self.port == 80 else f":{self.port}"
        first_step = request.scope["path"][1:].partition("/")[0]
        token = first_step or request.query_params.get("token", "")
        return (
            host in (name + port for name in _LOOPBACK_NAMES)
            and request.headers.get("origin", f"http://{host}") == f"http://{host}"
            and secrets.compare_digest(token.encode(errors="replace"), self.token.encode())
        )
