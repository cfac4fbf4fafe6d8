"""What `static/worker.js` calls. Headers cross as JSON, and a reply's body in parts, since a backup can be large."""

import io
import json
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import IO, Any, Protocol
from urllib.parse import urlsplit

from werkzeug.test import create_environ
from werkzeug.wrappers import Response
from werkzeug.wsgi import FileWrapper

from companion.backends.browser.pictures import NotDecodedYet
from companion.hosts.browser.app import create_browser_app, database_of
from companion.hosts.browser.warming import warm_networks
from companion.problems import N_, CannotStore

PART = 4 * 2**20  # bytes
Write = Callable[[bytes], object]


class JsBody(Protocol):
    size: int

    def copy(self, start: int, target: memoryview) -> None: ...


class Body(io.RawIOBase):
    """A request's body as a file. It stays with the browser, since a backup may be larger than memory."""

    def __init__(self, sent: JsBody) -> None:
        self._sent, self._at = sent, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = max(offset + (0, self._at, self._sent.size)[whence], 0)
        return self._at

    def readinto(self, buffer: Any) -> int:
        count = max(min(len(buffer), self._sent.size - self._at), 0)
        if count:
            self._sent.copy(self._at, memoryview(buffer)[:count])
        self._at += count
        return count


class Server:
    def __init__(self, root_url: str, folder: str) -> None:
        self._root, self._folder = root_url, Path(folder)
        self._warming = warm_networks()
        self.open()

    def open(self) -> None:
        self._app = create_browser_app(self._folder)

    def close(self) -> None:
        database_of(self._app).close()

    def answer(self, method: str, url: str, headers: str, body: JsBody, write: Write) -> str | None:
        """None if it must be asked again, once the browser has decoded a picture."""
        environ = self._environ(method, url, headers, io.BufferedReader(Body(body)))
        try:
            return _sent(Response.from_app(self._app, environ), write)
        except NotDecodedYet:
            return None

    def refuse_unsaved(self, method: str, url: str, headers: str, _body: JsBody, write: Write) -> str:
        """In place of an answer whose changes the browser would not store."""
        problem = CannotStore(
            N_("The browser has no room, so this was not saved. Free some space on this device and try again.")
        )
        with self._app.request_context(self._environ(method, url, headers, io.BytesIO())):
            return _sent(self._app.make_response(self._app.handle_user_exception(problem)), write)

    def warm_up(self) -> bool:
        """Does a little of what would make the first photo slow. Returns whether there is more to do."""
        return next(self._warming, False)

    def _environ(self, method: str, url: str, headers: str, body: IO[bytes]) -> dict[str, Any]:
        address = urlsplit(url)
        return create_environ(
            address.path[len(urlsplit(self._root).path) - 1 :],
            self._root,
            address.query,
            method,
            headers=json.loads(headers),
            input_stream=body,
            environ_base={"wsgi.file_wrapper": lambda file, _size: FileWrapper(file, PART)},
        )


def _sent(reply: Response, write: Write) -> str:
    with closing(reply):
        for part in filter(None, reply.iter_encoded()):
            write(part)
    return json.dumps({"status": reply.status_code, "headers": reply.headers.to_wsgi_list()})
