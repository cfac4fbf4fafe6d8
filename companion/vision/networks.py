"""The shipped networks. models/README.md says what each takes and gives."""

from pathlib import Path

import numpy as np

from companion.arrays import Array
from companion.assets import MODELS
from companion.backends import networks

FINDER, SQUARER, ENCODER, COMPARER, COVER, MOODS = (
    MODELS / f"{name}.onnx" for name in ("finder", "squarer", "encoder", "comparer", "cover", "moods")
)
WIDTHS = {SQUARER: 9, ENCODER: 128, COVER: 2}  # numbers for each crop

notes, shared_out = networks.notes, networks.shared_out


def run(model: Path, *inputs: Array) -> Array:
    """A network of crops may be given none."""
    return networks.run(model, *inputs) if len(inputs[0]) else np.zeros((0, WIDTHS[model]), np.float32)
