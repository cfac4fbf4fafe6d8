"""Make the finder into a detector that names the 36 tiles of one deck, and say how well it reads them."""

import argparse
import sys
import time
from itertools import chain, islice
from pathlib import Path

import cv2
import numpy as np
import torch
from tqdm import tqdm

from companion.problems import Problem
from companion.store.database import Database
from companion.vision.deck import Deck, open_deck
from companion.vision.faces import tuned
from companion.vision.geometry.poses import steps_between
from companion.vision.photo import Photo
from companion.vision.sighting import detect
from datasets import own_box, scene_set
from models import naming_head

CUTS_OF_A_PHOTO = 2
TRIAL_SCENES = 60
TRIAL_SEED = scene_set.VALIDATION_SEED + 1


def errors(deck: Deck, examples: list[own_box.Example]) -> int:
    """Tiles missed or misnamed, and tiles seen where there are none."""
    count, legend = 0, deck.legend
    for example in examples:
        found = detect(Photo(example.pixels), deck)
        centres = np.array([np.mean(tile.corners, 0) for tile in found]).reshape(-1, 2)
        on = steps_between(example.poses, centres) < 0.5
        count += int((~on.any(0)).sum())
        for tile, hits in zip(example.tiles, on, strict=True):
            names = [(found[index].colour, found[index].expression) for index in np.flatnonzero(hits)]
            count += names != [(legend.colours[tile.colour], legend.expressions[tile.expression])]
    return count


def report(deck: Deck, model: Path, held_back: list[own_box.Example]) -> None:
    trials = {"rendered scenes": list(islice(own_box.scenes(deck, TRIAL_SEED, 640, (36, 90)), TRIAL_SCENES))}
    if held_back:
        trials["kept photos, as the reader labelled them"] = held_back
    for kind, examples in trials.items():
        shipped, own = (errors(each, examples) for each in (deck, tuned.with_model(deck, model)))
        tiles = sum(len(example.tiles) for example in examples)
        print(f"{len(examples)} unseen {kind}, {tiles} tiles: {shipped} errors as shipped, {own} when tuned.")
    if not held_back:
        print("No real photo was held back, and the scenes reuse the deck's own crops. Play a game, then tune again.")
    print(
        f"To play with it: --model {model}" + ("" if own <= shipped else ". The shipped models read this deck better.")
    )


def main() -> None:
    parser = argparse.ArgumentParser("make tune DECK=FILE ARGS=...", description=__doc__)
    parser.add_argument("deck", type=Path)
    parser.add_argument("--out", type=Path, help="the ONNX file to write; by default, beside the deck")
    parser.add_argument("--data", type=Path, help="the server's data folder, for its kept photos")
    parser.add_argument("--work", type=Path, default=Path("build/tuning"))
    parser.add_argument("--scenes", type=int, default=1500)
    parser.add_argument("--steps", type=int, default=1500)
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    cv2.setNumThreads(0)
    started, deck, out = time.monotonic(), open_deck(options.deck), options.out or options.deck.with_suffix(".onnx")
    real, held_back = own_box.kept_photos(Database(options.data), deck)
    work = options.work / f"{tuned.fingerprint(deck)[:12]}-{len(real)}-{options.scenes}-{options.steps}.pt"
    examples = chain(
        tqdm(islice(own_box.scenes(deck, 0), options.scenes), "scenes", options.scenes), real * CUTS_OF_A_PHOTO
    )
    head = naming_head.train(examples, deck.legend.shape == "round", options.steps, work)
    naming_head.export(head, out, {"format": tuned.FORMAT, "deck": tuned.fingerprint(deck)})
    print(f"Wrote {out}, from {options.scenes} scenes and {len(real)} kept photos.")
    report(deck, out, held_back)
    print(f"That took {(time.monotonic() - started) / 60:.0f} minutes.")


if __name__ == "__main__":
    try:
        main()
    except (Problem, OSError) as error:
        sys.exit(f"make tune: {error}")
