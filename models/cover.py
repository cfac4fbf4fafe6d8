"""Train the cover network: from a cell and its neighbours, whether a tile may lie there, and whether it is hidden."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from companion.vision.crops import CROP
from companion.vision.networks import COVER
from datasets import cell_crops
from models.fitting import DEVICE, CropNet, fast_math, fit
from models.quantising import load_quantised

BATCH, VEILED = 256, 96  # crops, and how many of them get a veil
EASY = 0.003  # a loss
MIDDLE = slice(CROP // 3 + 1, 2 * CROP // 3 - 1)
HIDDEN = (0.15, 0.55)  # shares of the cell: below the first it shows, and above the second it does not


class CoverNet(CropNet):
    """It keeps a crop's own colours, since skin and glare are known by them."""

    def __init__(self) -> None:
        super().__init__([(16, 2), (32, 2), (48, 2), (64, 1), (64, 2)], hidden=96, outputs=2)

    def forward(self, crops: Tensor) -> Tensor:
        with fast_math() if self.training else torch.autocast(DEVICE, enabled=False):
            features = self.body((crops.float() / 64 - 2).permute(0, 3, 1, 2))
        return torch.as_tensor(self.head(features.float()))


def train(work: Path, scenes: int, steps: int, onwards: bool) -> CoverNet:
    if not (kept := work / f"cells-{scenes}.npz").exists():
        work.mkdir(parents=True, exist_ok=True)
        np.savez(kept, *cell_crops.cells(scenes), *cell_crops.veils(scenes))
    crops, is_tile, passed, added, hidden = map(torch.from_numpy, np.load(kept).values())
    shares = hidden[:, MIDDLE, MIDDLE].float().mean((1, 2))
    torch.manual_seed(0)
    net, hardness = CoverNet(), np.ones(len(crops))

    if onwards:
        load_quantised(net, COVER, crops[:BATCH].numpy())

    def losses(rng: Generator) -> dict[str, Tensor]:
        rows, veils = rng.integers(len(crops), size=BATCH), rng.integers(len(shares), size=VEILED)
        # Most cells are easy, so the unveiled part of a batch favours those that were got wrong before.
        pool = rng.integers(len(crops), size=8 * BATCH)
        rows[VEILED:] = pool[np.argsort(rng.exponential(size=len(pool)) / hardness[pool])[: BATCH - VEILED]]
        batch = crops[rows].float()
        batch[::4] = batch[::4][..., rng.permutation(3)]
        gains = np.exp(rng.normal(0, 0.05, (BATCH, 3)) + rng.normal(0.03, 0.15, (BATCH, 1))).astype(np.float32)
        batch = (batch.view(BATCH, CROP, -1) * torch.from_numpy(gains).repeat(1, CROP)[:, None]).view(batch.shape)
        batch[:VEILED] = batch[:VEILED].clamp(0, 255) * passed[veils, ..., None].float() + added[veils].float()
        # Grain over both, or a veil would be known by its smoothness alone.
        batch += torch.randn(CROP, CROP, 1).expand(-1, -1, 3).contiguous() * torch.rand(BATCH, 1, 1, 1) * 3
        batch = batch.clamp_(0, 255).rot90(int(rng.integers(4)), (1, 2))
        found = net((batch.flip(1) if rng.integers(2) else batch).contiguous().to(DEVICE))
        veiled = torch.zeros(BATCH)
        veiled[:VEILED] = ((shares[veils] - HIDDEN[0]) / (HIDDEN[1] - HIDDEN[0])).clamp(0, 1)
        errors = binary_cross_entropy_with_logits(found[:, 0], is_tile[rows].float().to(DEVICE), reduction="none")
        hardness[rows[VEILED:]] = errors[VEILED:].detach().cpu().numpy().clip(EASY, 1) ** 0.5
        return {
            "tile": errors.mean(),
            "hidden": binary_cross_entropy_with_logits(found[:, 1], veiled.to(DEVICE)),
        }

    fit(net, losses, steps, work / "cover.pt", muon=True, paces={net: 0.25 if onwards else 1})
    return net
