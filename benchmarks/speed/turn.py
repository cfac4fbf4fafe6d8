"""Our whole turn against a stock YOLO, on the same 12-megapixel JPEGs."""

import cProfile
import io
import pstats
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import psutil
import torch
from PIL import Image

from benchmarks.serving import server, timed
from companion.assets import WEB
from companion.game import moves
from companion.game.tiles import as_placed
from companion.scorekeeper.eyes import Eyes
from companion.scorekeeper.keeper import Scorekeeper
from companion.scorekeeper.sheet import Sheet
from companion.vision.decide.turn import read_turn
from companion.vision.deck import Deck, blank_deck, open_deck
from companion.vision.known import Known
from companion.vision.photo import decode
from companion.vision.teaching.learning import learned
from datasets.drawing import to_bytes
from datasets.games import Turn, random_game
from datasets.light import as_jpeg
from datasets.photographer import Photographer
from datasets.sample_game import sample_deck
from datasets.surfaces import wood
from models import finder

BOARDS = (10, 100)
VIEWS = 4
# Each is a function that a turn calls, and none calls another.
STAGES = {
    "decode": "decode",
    "find": "finder",
    "square": "squarer",
    "tokens": "encoder",
    "compared": "comparer",
    "cover": "cover",
    "board_picture": "kept picture",
    "likeliest_table": "search",
    "grids": "grid",
    "alignments": "align",
}


def photos(tiles: int) -> tuple[Turn, list[bytes]]:
    rng = np.random.default_rng([3, 1])
    turn = min(random_game(rng), key=lambda turn: abs(len(turn.board) + len(turn.play) - tiles))
    photographer, shots = Photographer(rng, sample_deck(), wood(rng), (2000, 1500)), []
    for view in range(VIEWS):
        scene = photographer.photo({**turn.board, **turn.play}, tilt=10 * view, side=100 * view, clutter=True)
        # Grain at full size makes the file as costly to decode as a phone's.
        shots.append(as_jpeg(to_bytes(cv2.resize(scene.photo, (4000, 3000)) + rng.normal(0, 2, (3000, 4000, 1))), 92))
    return turn, shots


def learned_by_then(turn: Turn, jpeg: bytes, taught: Deck) -> Deck:
    """The deck of an untaught game that has reached this turn."""
    photo = decode(jpeg)
    return learned(blank_deck(), photo, read_turn(photo, taught, Known(turn.board)).outlines, turn.board)


def whole_turn(jpeg: bytes, deck: Deck, turn: Turn) -> None:
    (sheet := Sheet(moves.Setup(("A", "B")))).add(moves.FixBoard(as_placed(turn.board)))
    Scorekeeper(sheet, Eyes(deck)).photo(decode(jpeg))
    if not sheet.last_turn or sheet.last_turn.verdict != turn.verdict:
        raise RuntimeError("a wrong or unsure reading cannot be timed")


def stages(task: Callable[[], None]) -> dict[str, float]:
    with cProfile.Profile() as profile:
        task()
    calls = pstats.Stats(profile).stats.items()  # type: ignore[attr-defined]
    spent = {name: timing[3] * 1000 for (file, _, name), timing in calls if "companion" in file}
    return {stage: spent[name] for name, stage in STAGES.items()}


def compare(turn: Turn, shots: list[bytes], rounds: int) -> float:
    deck, stock, threads = open_deck(WEB / "sample" / "tiles.deck"), finder.stock(), psutil.cpu_count(logical=False)

    learning = learned_by_then(turn, shots[0], deck)

    def stock_turn(jpeg: bytes) -> None:
        torch.set_num_threads(threads)  # as many as ONNX Runtime takes; ultralytics leaves one core idle
        stock.predict(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR), imgsz=1024, verbose=False)

    tasks: dict[str, Callable[[bytes], object]] = {
        "taught": lambda jpeg: whole_turn(jpeg, deck, turn),
        "untaught": lambda jpeg: whole_turn(jpeg, learning, turn),
        "stock yolo11n-obb": stock_turn,
        "full decode alone": lambda jpeg: Image.open(io.BytesIO(jpeg)).load(),
    }
    times: dict[str, list[float]] = {name: [] for name in (*tasks, *STAGES.values())}
    for jpeg in shots * (rounds + 1):
        for name, task in tasks.items():
            times[name].append(timed(partial(task, jpeg)))
            time.sleep(0.05)  # torch's threads spin for a while after their work
        for stage, spent in stages(partial(whole_turn, jpeg, deck, turn)).items():
            times[stage].append(spent)
    warm = {name: np.percentile(found[len(shots) :], [50, 95]) for name, found in times.items()}
    print(f"\n{len(turn.board) + len(turn.play)} tiles, {len(shots[0]) / 1e6:.1f} MB a photo, {threads} threads")
    for name, (median, high) in warm.items():
        print(f"  {name:18} median {median:6.1f} ms, 95th percentile {high:6.1f} ms")
    for mode in ("taught", "untaught"):
        print(f"  {mode} / stock: {warm[mode][0] / warm['stock yolo11n-obb'][0]:.2f}")
    return float(warm["taught"][0])


def serve(turn: Turn, shots: list[bytes]) -> None:
    started, over, sizes = time.perf_counter(), threading.Event(), [0]
    with tempfile.TemporaryDirectory() as scratch, server(Path(scratch)) as (owner, process):

        def watch() -> None:
            while not over.wait(0.002):
                sizes.append(process.memory_info().rss)

        (watcher := threading.Thread(target=watch, daemon=True)).start()
        deck = owner.ask("/api/decks/import", (WEB / "sample" / "tiles.deck").read_bytes())[0]["id"]
        for number, jpeg in enumerate(shots * 10):
            url = "/api/matches/" + owner.ask("/api/matches", {"players": ["A", "B"], "deck": deck})[0]["id"]
            owner.ask(f"{url}/actions", {"action": "move", "move": {"kind": "board", "tiles": as_placed(turn.board)}})
            owner.ask(f"{url}/photo", jpeg)
            if not number:
                print(f"from the server's start to its first verdict: {time.perf_counter() - started:.1f} s")
        over.set()
        watcher.join()
    print(f"the server's peak memory over {10 * len(shots)} such photos: {max(sizes) / 2**20:.0f} MB")


def report(rounds: int) -> None:
    small, large = (photos(tiles) for tiles in BOARDS)
    medians = [compare(*board, rounds) for board in (small, large)]
    print(f"\n100 tiles / 10 tiles: {medians[1] / medians[0]:.2f}")
    serve(*large)
