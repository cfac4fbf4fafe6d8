"""Runs each network once before the first photo, and checks its answer against the builder's."""

import json
from collections.abc import Iterator

import numpy as np

from companion.arrays import Array
from companion.assets import MODELS
from companion.backends import networks

KNOWN_ANSWERS = MODELS / "known-answers.json"
KEPT = 256  # numbers of each answer
MOST_ERROR = 0.2  # of an answer's size. Rounding differs between runtimes; faulty SIMD gives noise


class WrongAnswer(ArithmeticError):  # noqa: N818
    """This browser computes wrongly, as iOS 16.4 does. `worker.js` knows it by name."""


def _waves(*shape: int) -> Array:
    """From 0 to 1."""
    return np.ascontiguousarray(np.sin(np.indices(shape).T @ np.linspace(0.9, 0.2, len(shape))).T / 2 + 0.5, np.float32)


def answers() -> Iterator[tuple[str, Array]]:
    crops, faces = ((255 * _waves(2, side, side, 3)).astype(np.uint8) for side in (48, 64))
    questions: dict[str, list[Array]] = {
        "finder": [_waves(1, 3, 96, 96)],
        "squarer": [crops],
        "encoder": [faces],
        "comparer": [_waves(8, 128) - 0.5, np.ones(8, np.float32)],
        "cover": [crops],
    }
    for name, inputs in questions.items():
        answer = networks.run(MODELS / f"{name}.onnx", *inputs).ravel()
        yield name, answer[:: -(-len(answer) // KEPT)]


def warm_networks() -> Iterator[bool]:
    """A browser compiles WebAssembly well only once it has seen it run."""
    known = json.loads(KNOWN_ANSWERS.read_bytes())
    for name, answer in answers():
        error = np.linalg.norm(answer - known[name]) / max(float(np.linalg.norm(known[name])), len(answer) ** 0.5)
        if not error < MOST_ERROR:
            raise WrongAnswer(f"{name} is off by {error:.2f}")
        yield True
