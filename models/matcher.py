"""Train the matcher: with no deck to go by, whether two tiles are of one colour, and of one box."""

from pathlib import Path

import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, binary_cross_entropy_with_logits
from ultralytics.nn.modules import Conv

from datasets.face_batches import ON_SHOW, FaceBatches
from models.fitting import DEVICE, fast_math, fit

DECKS_PER_BATCH = 7
STRANGERS = 20
TRAITS = 48


class Matcher(nn.Module):
    """For each pair, log odds of: one colour if they are in one photo; one colour if not; both tiles of one box."""

    def __init__(self) -> None:
        super().__init__()
        layers = [(3, 24, 1, 1), (24, 32, 3, 2), (32, 48, 3, 2), (48, 64, 1, 1)]
        self.body = nn.Sequential(*(Conv(*layer, act=nn.ReLU()) for layer in layers))
        self.summary = nn.Sequential(nn.Linear(3 * 64, 128), nn.BatchNorm1d(128), nn.ReLU(), nn.Linear(128, TRAITS))
        self.head = nn.Sequential(nn.Linear(2 * TRAITS, 32), nn.ReLU(), nn.Linear(32, 3))

    def traits(self, crops: Tensor) -> Tensor:
        pixels = avg_pool2d(crops.float().permute(0, 3, 1, 2), 2) + 8
        # Shade scales all three channels, so most of it is divided out. The rest tells white from grey.
        pixels = pixels / pixels.mean((1, 2, 3), keepdim=True) ** 0.8 / 2.6 - 1
        grey = pixels.mean(1, keepdim=True)
        with fast_math() if self.training else torch.autocast(DEVICE, enabled=False):
            features = self.body(grey + 3 * (pixels - grey)).float()
        pooled = [features.mean((2, 3)), features[:, :, 1:-1, 1:-1].mean((2, 3)), features.amax((2, 3))]
        return self.summary(torch.cat(pooled, 1))

    def paired(self, first: Tensor, second: Tensor) -> Tensor:
        return torch.cat([(first - second).abs(), (first + second) / 4], -1)

    def compare(self, traits: Tensor, others: Tensor) -> Tensor:
        return self.head(self.paired(traits[:, None], others[None]))

    def forward(self, crops: Tensor, others: Tensor) -> Tensor:
        return self.compare(self.traits(crops), self.traits(others))


def train(work: Path, decks: int, steps: int) -> Matcher:
    torch.manual_seed(0)
    net, batches, tiles = Matcher(), FaceBatches(decks), DECKS_PER_BATCH * 2 * ON_SHOW
    index = torch.arange(tiles + STRANGERS, device=DEVICE)
    same_photo = index[:tiles, None] // ON_SHOW == index // ON_SHOW
    same_deck = index[:tiles, None] // (2 * ON_SHOW) == index // (2 * ON_SHOW)
    others = index[:tiles, None] != index

    def losses(rng: Generator) -> dict[str, Tensor]:
        crops, colours = (torch.from_numpy(part).to(DEVICE) for part in batches.tables(rng, DECKS_PER_BATCH, STRANGERS))
        traits = net.traits(crops)
        odds, alone = net.compare(traits[:tiles], traits), net.head(net.paired(traits, traits))[:, 2]
        same_colour = colours[:, None] == torch.cat([colours, colours.new_full((STRANGERS,), -1)])

        def error(output: int, pairs: Tensor, truth: Tensor) -> Tensor:
            return binary_cross_entropy_with_logits(odds[..., output][pairs], truth[pairs].float())

        kin = error(2, same_deck & others, same_deck) + error(2, ~same_deck & (index < tiles), same_deck) / 2
        return {
            "colour": error(0, same_photo & others, same_colour) * 3,
            "relit": error(1, same_deck & ~same_photo, same_colour) / 2,
            "box": (kin + error(2, others & (index >= tiles), same_deck)) / 3,
            "tile": binary_cross_entropy_with_logits(alone, (index < tiles).float()) / 3,
        }

    fit(net, losses, steps, work / "matcher.pt")
    return net
