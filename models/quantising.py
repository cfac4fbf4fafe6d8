"""Turn an exported network's convolutions into 8-bit ones, which run about twice as fast."""

import logging
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import CalibrationDataReader, QuantFormat, QuantType, quantize_static

from companion.arrays import Array
from companion.vision.crops import CROP, Cropper
from companion.vision.detection import finder
from datasets.training import training_scenes
from models.fitting import CropNet, set_metadata

SCENES = 40


class Crops(CalibrationDataReader):
    """Whatever the finder sees in some training scenes, to set the range of each layer."""

    def __init__(self, span: float, size: int) -> None:
        scenes = (scene.photo for scene, _ in islice(training_scenes(0, 320, (20, 70)), SCENES))
        batches = (Cropper(photo).cut(finder.boxes(photo)[0], span, size) for photo in scenes)
        self._batches: Iterator[Array] = filter(len, batches)

    def get_next(self) -> dict[str, Array] | None:
        return next(({"crops": crops} for crops in self._batches), None)


def quantise(path: Path, span: float, size: int = CROP) -> None:
    """`span` is the width of the network's crops, in tiles, and `size` in pixels."""
    logging.disable(logging.WARNING)  # it advises steps that gain nothing here
    # Weights of 7 bits cannot overflow on processors that lack VNNI.
    quantize_static(
        path, path, Crops(span, size), QuantFormat.QOperator, ["Conv", "Relu"], per_channel=True, reduce_range=True,
        activation_type=QuantType.QUInt8,
    )  # fmt: skip
    logging.disable(logging.NOTSET)
    set_metadata(path, {})


def load_quantised(net: CropNet, path: Path, crops: Array) -> None:
    """To train on from a shipped file. Export folded the batch norms away, so `crops` set them to change nothing."""
    graph = onnx.load(path).graph
    stored = {each.name: torch.from_numpy(np.array(onnx.numpy_helper.to_array(each))) for each in graph.initializer}
    net.head.load_state_dict({name: stored[f"head.{name}"] for name in ("weight", "bias")})
    convolutions = [node for node in graph.node if node.op_type == "QLinearConv"]
    for block, node in zip(net.body[:-1], convolutions, strict=True):
        input_scale, kernel, scales, bias = (stored[node.input[index]] for index in (1, 3, 4, 8))
        block.conv.weight.data.copy_(kernel * scales.view(-1, 1, 1, 1))
        block.bn.bias.data.copy_(bias * scales * input_scale)
        block.bn.register_forward_pre_hook(_neutralise)
    with torch.no_grad():
        net.eval()(torch.from_numpy(crops))
    for block in net.body[:-1]:
        block.bn._forward_pre_hooks.clear()


def _neutralise(norm: torch.nn.BatchNorm2d, inputs: tuple[torch.Tensor]) -> None:
    variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
    state = {"running_mean": mean, "running_var": variance, "weight": (variance + norm.eps).sqrt()}
    norm.load_state_dict(state | {"bias": norm.bias + mean}, strict=False)
