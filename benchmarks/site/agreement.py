"""Other people's photos and videos through the site, beside what the command line makes of them."""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from benchmarks.site.browser import Visitor
from companion.vision.live.frames import Video
from companion.vision.photo import as_jpeg

FRAME_QUALITY = 85  # as the page sends them
GUESSES = {"question": {"action": "go_on"}, "rivals": {"action": "choose", "index": 0}}


def _start(visitor: Visitor, deck: Path) -> str:
    setup = {
        "players": ["A", "B"],
        "rules": {"no_target": True},
        "deck": visitor.call("api/decks/import", deck.read_bytes())["id"],
    }
    return f"api/matches/{visitor.call('api/matches', setup)['id']}"


def _command(*arguments: object) -> list[dict[str, Any]]:
    command = [sys.executable, "-m", "companion.cli", *map(str, arguments)]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return list(map(json.loads, printed.splitlines())) if "--json" in arguments else []


def compare(visitor: Visitor, folder: Path, scratch: Path) -> bool:
    """The folder holds `teach.jpg`, and either a photo for each turn or a video."""
    _command("teach", teaching := folder / "teach.jpg", "--out", deck := scratch / f"{folder.name}.deck")
    if video := next(folder.glob("*.mp4"), None):
        return _watch(visitor, video, deck)
    photos, url, theirs, turns = sorted(set(folder.glob("*.jpg")) - {teaching}), _start(visitor, deck), [], 0
    for photo in photos:
        status, state = visitor.ask(f"{url}/photo", photo.read_bytes())
        while status == 200 and state["screen"] in GUESSES:
            state = visitor.call(f"{url}/actions", GUESSES[state["screen"]])
        plays = [entry for entry in state.get("entries", []) if entry["move"]["kind"] == "play"]
        verdict = "unreadable" if status != 200 else "illegal" if state["draft"] else "unchanged"
        theirs.append(("scored", plays[-1]["points"]) if len(plays) > turns else (verdict, 0))
        turns = max(turns, len(plays))
    ours = [(line["verdict"], line["points"]) for line in _command("score", *photos, "--deck", deck, "--json")]
    same = sum(one == other for one, other in zip(ours, theirs, strict=True))
    print(f"{folder.name}: {same} of {len(photos)} photos get the verdict and points that `score` gives")
    return same == len(photos)


def _watch(visitor: Visitor, video: Path, deck: Path) -> bool:
    """In real time: a frame that is past by the time that the site asks for another is never sent."""
    frames = [(frame.time, as_jpeg(frame.whole(), FRAME_QUALITY)) for frame in Video(str(video)).frames(lambda: 0.1)]
    visitor.call(f"{(url := _start(visitor, deck))}/hands-free", {"camera": "phone"})
    started, due, slowest = time.monotonic(), 0.0, 0.0
    for at, jpeg in frames:
        if at >= max(due, time.monotonic() - started - 0.1):
            time.sleep(max(started + at - time.monotonic(), 0))
            due = at + visitor.call(f"{url}/frame?camera=phone", jpeg)["wait"]
            slowest = max(slowest, visitor.milliseconds)
    theirs = [(entry["player"], entry["points"]) for entry in visitor.call(url)["entries"]]
    ours = [
        (line["player"], line["points"])
        for line in _command("watch", video, "--deck", deck, "--players", "A,B", "--json")
    ]
    same = sum(one == other for one, other in zip(ours, theirs, strict=False))
    print(f"{video.name}: {same} of {len(ours)} plays as `watch` gives them; the slowest frame took {slowest:.0f} ms")
    return ours == theirs
