"""Run the networks, on all the processor's cores. No other module knows ONNX Runtime."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from companion.arrays import Array

# It reads this as it loads. Otherwise it writes a device id to the home folder, and tries to report to its makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

BATCH = 64  # crops at a time: larger batches outgrow the processor's cache
CORES = min(os.cpu_count() or 1, 4)  # beyond four, the threads only wait for Python's lock
SMALLEST_SHARE = 10  # rows
# A whole share of the crops for each core is quicker than threads within networks this small.
SHARED_OUT = ("squarer", "encoder", "comparer", "cover")

onnxruntime.disable_telemetry_events()
threadpool_limits(1, "blas")  # our matrices are small, and its idle threads spin on the networks' cores
_helpers = ThreadPoolExecutor(CORES, "cores")


def run(model: Path, *inputs: Array) -> Array:
    """The network's first output. No input is empty."""
    session = _session(model)
    names = [each.name for each in session.get_inputs()]
    if len(inputs) > 1:
        return np.asarray(session.run(None, dict(zip(names, inputs, strict=True)))[0])
    batches = (inputs[0][at : at + BATCH] for at in range(0, len(inputs[0]), BATCH))
    return np.concatenate([session.run(None, {names[0]: batch})[0] for batch in batches])


def notes(model: Path) -> dict[str, str]:
    """What a model file says of itself; nothing if it is no model."""
    try:
        return dict(_session(model).get_modelmeta().custom_metadata_map)
    except Exception:  # ONNX Runtime's errors share no narrower base
        return {}


def shared_out(task: Callable[[Array], Sequence[Array]], rows: Array) -> list[Array]:
    """The same as `list(task(rows))`, for a task that treats each row alone."""
    first, *rest = np.array_split(rows, max(1, min(CORES, len(rows) // SMALLEST_SHARE)))
    others = [_helpers.submit(task, share) for share in rest]
    return [np.concatenate(parts) for parts in zip(task(first), *(other.result() for other in others), strict=True)]


@cache
def _session(model: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Spinning threads would burn a core between photos and starve other tables.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    if model.stem in SHARED_OUT:
        options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it keeps a plan, and its memory, for every input size
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
