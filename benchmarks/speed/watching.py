"""A table watched at 1080p: frames a second, the cost of stillness, and memory over a long film."""

import tempfile
import time
from itertools import cycle
from pathlib import Path

import numpy as np
import psutil

from benchmarks.films.phone import QUALITY, SHRINK
from benchmarks.serving import server
from companion.game import moves
from companion.pages.host import Host
from companion.pages.services import Services
from companion.scorekeeper.countdown import COUNTDOWN
from companion.store import decks, matches
from companion.store.database import Database
from companion.vision.live.frames import FULL_HD, Video
from datasets.games import random_game
from datasets.light import as_jpeg
from datasets.rooms import Room
from datasets.sample_game import sample_deck
from datasets.screenplay import CALM, Screenplay
from datasets.surfaces import wood
from datasets.videos import Film

TURNS = 12
SECONDS = 30  # of each measurement on the server
POLL = 0.4  # seconds, as the page does


def report(minutes: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        rng, video = np.random.default_rng([3, 2]), Path(scratch, "game.mp4")
        screenplay = Screenplay(rng, list(random_game(rng))[:TURNS], CALM)
        film = Film(rng, sample_deck(), wood(rng), screenplay, FULL_HD, Room(shadows=0.3))
        film.write(video)
        moving, still = (
            [
                [as_jpeg(film.picture(screenplay.laid[0].time + after, shrink), QUALITY) for shrink in (SHRINK, 1)]
                for after in times
            ]
            for times in (np.arange(-0.9, 0, 0.1), np.arange(3, 5, 0.2))
        )
        _from_a_phone(Path(scratch, "server"), moving, still)
        _from_a_file(Path(scratch, "house"), video, screenplay.length, minutes)


def _from_a_phone(folder: Path, moving: list[list[bytes]], still: list[list[bytes]]) -> None:
    """Each frame comes as a glimpse, and whole."""
    with server(folder) as (owner, process):
        match = owner.ask("/api/matches", {"players": ["A", "B"], "deck": "learn"})[0]["id"]
        owner.ask(f"/api/matches/{match}/hands-free", {"camera": "phone"})

        def send(frames: list[list[bytes]], seconds: float, paced: bool) -> tuple[float, float]:
            """Frames a second, and the server's share of one core. The page is polled all the while."""
            started, used, count, polled, stamp = time.perf_counter(), sum(process.cpu_times()[:2]), 0, 0, ""
            answer = {"whole": True, "wait": 0}
            for frame in cycle(frames):
                if (now := time.perf_counter()) > started + seconds:
                    break
                url = f"/api/matches/{match}/frame?camera=phone{'' if answer['whole'] else '&glimpse=1'}"
                answer, count = owner.ask(url, frame[answer["whole"]])[0], count + 1
                while polled < (now - started) / POLL:
                    stamp, polled = owner.ask(f"/matches/{match}", etag=stamp)[1], polled + 1
                time.sleep(max(now + answer["wait"] - time.perf_counter(), 0) * paced)
            return count / seconds, (sum(process.cpu_times()[:2]) - used) / seconds

        print(f"1080p frames of {len(still[0][1]) / 1000:.0f} KB, sent to the server as a phone sends them")
        print(
            f"  while things move, as fast as they are taken: {send(moving, SECONDS / 3, paced=False)[0]:.0f} a second"
        )
        print(
            "  while things move, as asked for: {:.1f} a second, {:.0%} of one core".format(
                *send(moving, SECONDS, True)
            )
        )
        send(still, COUNTDOWN + 3, paced=True)
        if not owner.ask(f"/api/matches/{match}")[0]["entries"]:
            raise RuntimeError("the still table was not scored")
        print("  while the table is still: {:.1f} a second, {:.1%} of one core".format(*send(still, SECONDS, True)))


def _from_a_file(folder: Path, video: Path, length: float, minutes: int) -> None:
    """The film is played again and again, each time as a new game that learns its deck."""
    house, started, sizes = Services(Database(folder), Host(), None), time.perf_counter(), list[float]()
    while len(sizes) * length < minutes * 60:
        match = matches.create(house.db, moves.Setup(("A", "B")), decks.add_blank(house.db, "film"))
        watching = house.feed(match)
        for each in Video(str(video)).frames(lambda: watching.camera.watcher.pace):  # noqa: B023
            watching.see(each, COUNTDOWN)
        if len(matches.load(house.db, match).sheet.match.entries) != TURNS:
            raise RuntimeError("the film was not scored as it was played")
        sizes.append(psutil.Process().memory_info().rss / 2**20)
        house.stop_watching(match)
    watched = len(sizes) * length
    print(
        f"{watched / 60:.0f} minutes of 1080p video, at {watched / (time.perf_counter() - started):.0f} times its speed"
    )
    print("  MB in each sixth of it:", *(f"{np.mean(part):.0f}" for part in np.array_split(sizes, min(6, len(sizes)))))
