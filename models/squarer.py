"""Train the squarer: from a rough crop, whether a tile is there and exactly how it lies."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, smooth_l1_loss

from companion.vision.networks import SQUARER
from datasets import scene_set
from datasets.pose_batches import PoseBatches
from models.fitting import DEVICE, CropNet, fit
from models.quantising import load_quantised

SCENES_PER_BATCH = 19
BATCH = 224  # fixed, because each new size makes the processor's kernels be planned again


def network() -> CropNet:
    return CropNet([(16, 2), (32, 2), (40, 1), (64, 2), (64, 1), (96, 2)], hidden=160, outputs=9)


def train(work: Path, scenes: int, steps: int, onwards: bool = False) -> CropNet:
    scene_set.build(work / "scenes", scenes)
    torch.manual_seed(0)
    net, batches = network(), PoseBatches(work / "scenes")
    if onwards:
        load_quantised(net, SQUARER, batches.batch(np.random.default_rng(0), 8 * SCENES_PER_BATCH).crops)

    def losses(rng: Generator) -> dict[str, Tensor]:
        batch = batches.batch(rng, SCENES_PER_BATCH)
        crops, is_tile, is_round, wanted = (
            torch.from_numpy(part[:BATCH]).to(DEVICE)
            for part in (batch.crops, batch.is_tile, batch.is_round, batch.corrections)
        )
        found = net(crops)
        errors = smooth_l1_loss(found[:, 2:], wanted, reduction="none", beta=0.02)
        return {
            "tile": binary_cross_entropy_with_logits(found[:, 0], is_tile.float()),
            "round": binary_cross_entropy_with_logits(found[is_tile, 1], is_round[is_tile].float()) / 5,
            "shift": errors[is_tile, :2].mean() * 6,
            "stretch": errors[is_tile, 2:5].mean() * 8,
            "turn": errors[is_tile & ~is_round, 5:].mean(),
        }

    fit(net, losses, steps, work / "squarer.pt", muon=True, paces={net: 0.2 if onwards else 1})
    return net
