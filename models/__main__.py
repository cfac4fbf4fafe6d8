"""Train one network and export it. Run again after a stop to go on from the checkpoint."""

import argparse
from pathlib import Path

import cv2
import torch

from companion.vision.crops import SURROUNDINGS
from models import finder, fitting, matcher, reader, squarer
from models.quantising import quantise


def main() -> None:
    parser = argparse.ArgumentParser("python -m models", description=__doc__)
    parser.add_argument("network", choices=["finder", "squarer", "reader", "matcher"])
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="for scenes and checkpoints")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent, help="the folder for the ONNX file")
    parser.add_argument("--scenes", type=int, default=16000, help="for the finder and the squarer")
    parser.add_argument("--decks", type=int, default=10000, help="for the reader and the matcher")
    parser.add_argument("--epochs", type=int, default=10, help="for the finder")
    parser.add_argument("--steps", type=int, help="for the squarer (16000), reader (48000) and matcher (12000)")
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    cv2.setNumThreads(0)
    out = options.out / f"{options.network}.onnx"
    if options.network == "finder":
        trained = finder.train(options.work, options.scenes, options.epochs)
        finder.export(trained, out)
        finder.save_weights(trained, out.with_suffix(".pt"))
    elif options.network == "squarer":
        fitting.export(squarer.train(options.work, options.scenes, options.steps or 16000), out)
        quantise(out, SURROUNDINGS)
    elif options.network == "reader":
        fitting.export(reader.train(options.work, options.decks, options.steps or 48000), out)
        quantise(out, 1)
    else:
        fitting.export(matcher.train(options.work, options.decks, options.steps or 12000), out, ("crops", "others"))
    print(f"Wrote {out}")


if __name__ == "__main__":
    main()
