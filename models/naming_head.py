"""A second head for the finder, which names the tiles of one deck. Finding stays as it is shipped."""

import io
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.random import Generator
from torch import Tensor, nn
from ultralytics.nn.modules import Conv

from companion.game.tiles import TRAITS
from companion.vision.networks import FINDER
from datasets import own_box
from datasets.training import TRAINING
from models.fitting import DEVICE, fast_math, fit, set_metadata

LAYERS = (16, 2), (32, 2), (32, 1), (64, 2), (64, 1), (96, 1)  # channels and stride, down to the finder's anchors
WINDOW, BATCH = 64, 96  # pixels round a tile that its middle anchors depend on; tiles


class NamingHead(nn.Module):
    """Six colours and six expressions are learned far sooner than 36 classes that have nothing in common."""

    def __init__(self) -> None:
        super().__init__()
        widths = [3, *(channels for channels, _ in LAYERS)]
        blocks = (
            Conv(width, channels, 3, stride, act=nn.ReLU())
            for width, (channels, stride) in zip(widths, LAYERS, strict=False)
        )
        self.body, self.head = nn.Sequential(*blocks), nn.Linear(widths[-1], 2 * TRAITS)

    def traits(self, images: Tensor) -> Tensor:
        """(images, rows, columns, 2, TRAITS) of log odds. In logs, a lamp only adds to each channel."""
        return self.head(self.body((images + 0.1).log() + 0.7).permute(0, 2, 3, 1)).unflatten(3, (2, TRAITS))

    def forward(self, images: Tensor, found: Tensor) -> Tensor:
        """The finder's output, with its one score shared out among the 36 tiles."""
        colours, expressions = self.traits(images).softmax(4).flatten(1, 2).unbind(2)
        shares = (colours[..., None] * expressions[:, :, None]).flatten(2).transpose(1, 2)
        return torch.cat([found[:, :4], found[:, 4:5] * shares, found[:, 5:]], 1)


def train(examples: Iterable[own_box.Example], is_round: bool, steps: int, checkpoint: Path) -> NamingHead:
    rng = np.random.default_rng([TRAINING, 14])
    windows, names = map(
        np.concatenate, zip(*(own_box.windows(rng, each, is_round, WINDOW) for each in examples), strict=True)
    )
    targets = np.vstack([np.eye(TRAITS), np.full(TRAITS, 1 / TRAITS)]).astype(np.float32)
    torch.manual_seed(0)
    net, middle = NamingHead(), slice(WINDOW // 16 - 1, WINDOW // 16 + 1)

    def losses(rng: Generator) -> dict[str, Tensor]:
        rows = rng.integers(len(windows), size=BATCH)
        lamps = np.exp(rng.normal(0, 0.12, (BATCH, 1, 1, 1)) + rng.normal(0, 0.03, (BATCH, 3, 1, 1))) / 255
        batch = torch.from_numpy(np.rot90(windows[rows], int(rng.integers(4)), (1, 2)).copy()).permute(0, 3, 1, 2)
        with fast_math():
            found = net.traits((batch * torch.from_numpy(lamps).float()).clamp(max=1).to(DEVICE))[:, middle, middle]
        # A thing that is no tile is to get every name alike, so that no class scores well on it.
        wanted = torch.from_numpy(targets[names[rows]]).to(DEVICE)[:, None, None]
        return {"names": -(found.float().log_softmax(4) * wanted).sum(4).mean()}

    fit(net, losses, steps, checkpoint, muon=True)
    return net


def export(net: NamingHead, out: Path, notes: dict[str, str]) -> None:
    whole, packed = onnx.load(FINDER), io.BytesIO()
    images, found = whole.graph.input[0].name, whole.graph.output[0].name
    torch.onnx.export(
        net.cpu().eval(), (torch.zeros(2, 3, 64, 96), torch.zeros(2, 6, 96)), packed, input_names=[images, found],
        dynamic_axes={images: {0: "images", 2: "height", 3: "width"}, found: {0: "images", 2: "anchors"}},
        opset_version=17, dynamo=False,
    )  # fmt: skip
    head = onnx.compose.add_prefix_graph(onnx.load_from_string(packed.getvalue()).graph, "naming/", rename_inputs=False)
    for node in head.node:
        node.input[:] = [
            name.removeprefix("naming/") if name.endswith((f"/{images}", f"/{found}")) else name for name in node.input
        ]
    whole.graph.node.extend(head.node)
    whole.graph.initializer.extend(head.initializer)
    whole.graph.output[0].CopyFrom(head.output[0])
    onnx.save(whole, out)
    set_metadata(out, notes)
