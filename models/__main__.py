"""Train one network and export it. Run again after a stop to go on from the checkpoint."""

import argparse
from pathlib import Path

import cv2
import torch

from companion.vision.crops import SURROUNDINGS
from companion.vision.detection.cover import NEIGHBOURHOOD
from models import cover, finder, fitting, moods, reader, squarer
from models.quantising import quantise

STEPS = {"squarer": 8000, "reader": 12000, "cover": 20000, "moods": 7000}


def main() -> None:
    parser = argparse.ArgumentParser("python -m models", description=__doc__)
    parser.add_argument("network", choices=["finder", "squarer", "reader", "cover", "moods"])
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="for scenes and checkpoints")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent, help="the folder for the ONNX file")
    parser.add_argument("--scenes", type=int, default=16000, help="for the finder, the squarer and the cover")
    parser.add_argument("--tables", type=int, default=5000, help="for the reader")
    parser.add_argument("--epochs", type=int, default=10, help="for the finder")
    parser.add_argument("--onwards", action="store_true", help="start from the shipped network; not for the moods")
    parser.add_argument("--tiles", type=int, default=90000, help="for the moods")
    parser.add_argument("--steps", type=int, help=f"by default, {STEPS}")
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    cv2.setNumThreads(0)
    (options.out / "weights").mkdir(parents=True, exist_ok=True)
    out, steps = options.out / f"{options.network}.onnx", options.steps or STEPS.get(options.network, 0)
    if options.network == "finder":
        trained = finder.train(options.work, options.scenes, options.epochs, options.onwards)
        finder.export(trained, out)
        finder.save_weights(trained, options.out / "weights" / finder.WEIGHTS.name)
    elif options.network == "squarer":
        fitting.export(squarer.train(options.work, options.scenes, steps, options.onwards), out)
        quantise(out, SURROUNDINGS)
    elif options.network == "reader":
        reader.export(reader.train(options.work, options.tables, steps, options.onwards), options.out)
    elif options.network == "cover":
        fitting.export(cover.train(options.work, options.scenes, steps, options.onwards), out)
        quantise(out, NEIGHBOURHOOD)
    elif options.network == "moods":
        fitting.export(moods.train(options.work, options.tiles, steps), out)
        quantise(out, 1)
    print(f"Wrote the {options.network} to {options.out}")


if __name__ == "__main__":
    main()
