"""Runs the networks. No other module knows ONNX."""

from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime

from companion.assets import MODELS
from companion.vision.frames import Array

FINDER, SQUARER, READER, MATCHER = (MODELS / f"{name}.onnx" for name in ("finder", "squarer", "reader", "matcher"))
BATCH = 64  # crops at a time: larger batches outgrow the processor's cache

onnxruntime.disable_telemetry_events()


@cache
def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Spinning threads would burn a core between photos and starve other tables.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    if path in (SQUARER, READER):
        options.intra_op_num_threads = 1  # `cores` shares their crops out instead
    options.enable_mem_pattern = False  # it keeps a plan, and its memory, for every input size
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


def run(path: Path, batch: Array) -> Array:
    session = _session(path)
    name = session.get_inputs()[0].name
    if not len(batch):
        return np.zeros((0, session.get_outputs()[0].shape[-1]), np.float32)
    return np.concatenate([session.run(None, {name: batch[at : at + BATCH]})[0] for at in range(0, len(batch), BATCH)])


def run_pairs(path: Path, crops: Array, others: Array) -> Array:
    """For a network that compares each crop with each of the others."""
    session = _session(path)
    if not len(crops) or not len(others):
        return np.zeros((len(crops), len(others), session.get_outputs()[0].shape[-1]), np.float32)
    return np.asarray(session.run(None, {"crops": crops, "others": others})[0])


def notes(path: Path) -> dict[str, str]:
    """What a model file says of itself; nothing if it is no model."""
    try:
        return dict(_session(path).get_modelmeta().custom_metadata_map)
    except Exception:  # ONNX Runtime's errors share no narrower base
        return {}
