"""A phone with the site open, in real Chromium. Its profile is a folder, so that it outlives a kill."""

import base64
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import Error, Page, Playwright

ARGUMENTS = [
    "--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update",
    "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]  # fmt: skip
PATIENCE = 240_000  # milliseconds
ASK = """async ([path, json, file, key]) => {
  const letters = atob(file ?? ""), bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  const body = file ? bytes : json && JSON.stringify(json);
  const started = performance.now();
  const reply = await fetch(path, body ? { method: "POST", body, headers: key ? { "Idempotency-Key": key } : {} } : {});
  return [reply.status, await reply.json(), performance.now() - started];
}"""


def chromium() -> str | None:
    names = os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"
    return next(filter(None, map(shutil.which, names)), None)


class Visitor:
    def __init__(self, page: Page, url: str, profile: Path) -> None:
        self.page, self.url, self._profile = page, url, profile
        self.milliseconds = 0.0  # that the last answer took
        page.set_default_timeout(PATIENCE)

    def open(self, path: str = "") -> None:
        """Waits until it is ready to read a photo."""
        self.page.goto(self.url + path, wait_until="commit")
        self.page.locator("html[data-warm]").wait_for(state="attached")

    def ask(self, path: str, body: Any = None, key: str | None = None) -> tuple[int, Any]:
        file = base64.b64encode(body).decode() if isinstance(body, bytes) else None
        status, answer, self.milliseconds = self.page.evaluate(
            ASK, [self.url + path, None if file else body, file, key]
        )
        return status, answer

    def call(self, path: str, body: Any = None, key: str | None = None) -> Any:
        status, answer = self.ask(path, body, key)
        if status != 200:
            raise RuntimeError(f"{path}: {status} {answer}")
        return answer

    def processes(self) -> list[psutil.Process]:
        """The browser that this process started for this profile, and its helpers."""
        ours = [child for child in psutil.Process().children(recursive=True) if _opens(child, self._profile)]
        return list({each for browser in ours for each in (browser, *browser.children(recursive=True))})

    def kill(self) -> None:
        for process in self.processes():
            with suppress(psutil.Error):
                process.kill()


def _opens(process: psutil.Process, profile: Path) -> bool:
    try:
        return f"--user-data-dir={profile}" in process.cmdline()
    except psutil.Error:
        return False


@contextmanager
def visiting(playwright: Playwright, url: str, profile: Path, locale: str = "en-GB") -> Iterator[Visitor]:
    context = playwright.chromium.launch_persistent_context(
        profile, executable_path=chromium(), args=ARGUMENTS, viewport={"width": 390, "height": 780}, locale=locale
    )
    try:
        yield Visitor(context.pages[0], url, profile)
    finally:
        with suppress(Error):
            context.close()
