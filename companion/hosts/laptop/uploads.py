"""Collects each request's body before Flask sees it, so that a stalled phone holds no thread."""

import asyncio
import io
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import IO, Any

from a2wsgi import WSGIMiddleware
from a2wsgi.wsgi import build_environ
from flask import Flask
from werkzeug.exceptions import HTTPException

from companion.pages.replies import BODY_LOST, MOST_JSON
from companion.problems import Problem

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
THREADS = 48  # photos wait their turn in these, and polls must still find one free
SILENCE = 30  # seconds without a byte, after which an upload is dropped
IN_MEMORY = 2**20  # bytes; the rest of a body waits on disk


class WholeBodies:
    def __init__(self, app: Flask, silence: float = SILENCE) -> None:
        self._app, self._silence = app, silence
        self._flask: Any = WSGIMiddleware(self._wsgi, workers=THREADS)  # type: ignore[arg-type]

    def _wsgi(self, environ: dict[str, Any], start_response: Any) -> Any:
        environ[BODY_LOST] = not environ["asgi.scope"]["body"]
        body, length = environ["asgi.scope"]["body"] or (io.BytesIO(), 0)
        environ.pop("HTTP_TRANSFER_ENCODING", None)
        return self._app({**environ, "wsgi.input": body, "CONTENT_LENGTH": str(length)}, start_response)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        body = tempfile.SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115 - closing it can fail too
        try:
            try:
                given: tuple[IO[bytes], int] | None = body, await self._collect(scope, receive, body)
                body.seek(0)
            except (TimeoutError, ConnectionError):
                await send({"type": "http.response.start", "status": 408, "headers": [(b"connection", b"close")]})
                await send({"type": "http.response.body"})
                return
            except OSError:
                given = None
            await self._flask({**scope, "body": given}, receive, send)
        finally:
            with suppress(OSError):
                body.close()

    async def _collect(self, scope: Message, receive: Receive, body: IO[bytes]) -> int:
        """Stops early once the body is too long for the sender's key; Flask then gives the refusal."""
        declared, length, limit = int(dict(scope["headers"]).get(b"content-length", 0)), 0, None
        while True:
            if limit is None and max(declared, length) > MOST_JSON:
                limit = await asyncio.to_thread(self._limit, scope)
            if limit is not None and max(declared, length) > limit:
                return max(declared, length)
            message = await asyncio.wait_for(receive(), self._silence)
            if message["type"] == "http.disconnect":
                raise ConnectionError
            length += body.write(message.get("body", b""))
            if not message.get("more_body"):
                return length

    def _limit(self, scope: Any) -> int:
        with self._app.request_context(dict(build_environ(scope, io.BytesIO()))) as context:  # type: ignore[arg-type]
            try:
                self._app.preprocess_request()
            except (HTTPException, Problem):
                return MOST_JSON
            return context.request.max_content_length or MOST_JSON
