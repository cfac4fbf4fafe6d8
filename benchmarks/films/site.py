"""A video through the site's own camera, in real time, with the tab held to a share of one core."""

import argparse
import json
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.site.browser import ARGUMENTS, Visitor, chromium
from benchmarks.site.hosting import StaticHost
from companion.game import moves
from companion.scorekeeper.autopilot import Autopilot
from companion.scorekeeper.eyes import Eyes
from companion.scorekeeper.keeper import Scorekeeper
from companion.scorekeeper.sheet import Sheet
from companion.vision.deck import blank_deck
from companion.vision.live.frames import Video

RATE = 10  # frames a second
SETTLING, STILL = 20, 60  # seconds after the video: left out, and measured
SLICE = 0.02  # seconds
# Notes when the camera's first frame came, each score, and each warning of being behind.
NOTES = """() => {
  window.notes = { scores: [], behind: 0 };
  document.querySelector("#picture video").addEventListener("playing", () => (notes.start ??= performance.now()));
  document.addEventListener("game", () => {
    const seconds = (performance.now() - notes.start) / 1000;
    const count = document.querySelector("[data-count]")?.dataset.count;
    if (count && count !== notes.last) notes.scores.push(seconds);
    notes.last = count ?? notes.last;
    notes.behind += Boolean(document.getElementById("speech")?.dataset.trouble?.includes("behind"));
  });
}"""


def _as_camera(video: str, path: Path) -> float:
    """Writes what Chromium takes for a camera, with the last picture held. Gives the video's own seconds."""
    with path.open("wb") as file:
        for count, frame in enumerate(Video(video).frames(lambda: 1 / RATE)):
            height, width = (pixels := frame.whole()).shape[:2]
            file.write(b"" if count else f"YUV4MPEG2 W{width} H{height} F{RATE}:1 Ip A1:1 C420jpeg\n".encode())
            file.write(last := b"FRAME\n" + cv2.cvtColor(pixels, cv2.COLOR_RGB2YUV_I420).tobytes())
        for _ in range((SETTLING + STILL + 10) * RATE):
            file.write(last)
    return frame.time


def _seconds_used(process: psutil.Process) -> float:
    return float(sum(process.cpu_times()[:2]))


@contextmanager
def _held_to(share: float, process: psutil.Process) -> Iterator[None]:
    """Stops it whenever it has had more than its share. Idle time is not saved up."""
    over = threading.Event()

    def hold() -> None:
        used, then, owed = _seconds_used(process), time.monotonic(), 0.0
        while not over.wait(SLICE):
            more, passed = _seconds_used(process) - used, time.monotonic() - then
            used, then, owed = used + more, then + passed, max(owed + more - share * passed, 0)
            (process.suspend if owed > 0 else process.resume)()
        process.resume()

    (holder := threading.Thread(target=hold)).start()
    try:
        yield
    finally:
        over.set()
        holder.join()


def _on_a_laptop(video: str) -> list[tuple[float, str, int]]:
    keeper = Scorekeeper(Sheet(moves.Setup(("A", "B"), moves.HIGHEST_TARGET)), Eyes(blank_deck()))
    plays = Autopilot(keeper).watch(Video(video).frames(lambda: keeper.camera.watcher.pace))
    return [(play.time, play.player, play.points) for play in plays if play.verdict == "scored"]


def _watch(visitor: Visitor, length: float, share: float, wanted: list[tuple[float, str, int]]) -> None:
    visitor.open()
    setup = {"players": ["A", "B"], "rules": {"no_target": True}, "deck": "learn"}
    match = visitor.call("api/matches", setup)["id"]
    visitor.open(f"matches/{match}/hands-free")
    tab = max(
        (each for each in visitor.processes() if "--type=renderer" in each.cmdline()[0].split() + each.cmdline()),
        key=_seconds_used,
    )
    visitor.page.evaluate(NOTES)
    with _held_to(share, tab):
        started, used = time.monotonic(), _seconds_used(tab)
        visitor.page.click("#this-camera")
        visitor.page.wait_for_timeout(1000 * length)
        print(f"During the video: {(_seconds_used(tab) - used) / (time.monotonic() - started):.1%} of one core")
        visitor.page.wait_for_timeout(1000 * SETTLING / 2)
    visitor.page.wait_for_timeout(1000 * SETTLING / 2)
    used = _seconds_used(tab)
    visitor.page.wait_for_timeout(1000 * STILL)
    print(
        f"While the table is still, and the tab is not held back: {(_seconds_used(tab) - used) / STILL:.1%} of one core"
    )
    notes, state = visitor.page.evaluate("notes"), visitor.call(f"api/matches/{match}")
    scored = [(entry["player"], entry["points"]) for entry in state["entries"]]
    same = sum(one == other[1:] for one, other in zip(scored, wanted, strict=False))
    delays = [round(shown - play[0], 1) for shown, play in zip(notes["scores"], wanted, strict=False)]
    print(f"{same} of {len(wanted)} plays as `watch` scores them, and the page ends on {state['screen']}")
    print(f"Seconds after `watch`: {json.dumps(delays)}. Said to be behind: {notes['behind']} times")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.films.site", description=__doc__)
    parser.add_argument("video")
    parser.add_argument("--share", type=float, default=0.25, help="of one core")
    parser.add_argument("--site", type=Path, default=Path("build", "site"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, StaticHost(options.site) as host, sync_playwright() as playwright:
        length, wanted = _as_camera(options.video, camera := Path(folder, "camera.y4m")), _on_a_laptop(options.video)
        faking = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
        with playwright.chromium.launch_persistent_context(
            profile := Path(folder, "profile"),
            executable_path=chromium(),
            args=[*ARGUMENTS, *faking, f"--use-file-for-fake-video-capture={camera}"],
            viewport={"width": 390, "height": 780},
            locale="en-GB",
        ) as context:
            _watch(Visitor(context.pages[0], host.url, profile), length, options.share, wanted)


if __name__ == "__main__":
    main()
