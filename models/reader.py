"""Train the face reader: crops of one expression get near descriptions, whatever their colour."""

from pathlib import Path

import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import normalize

from datasets.face_batches import FACES, VIEWS, FaceBatches
from models.fitting import DEVICE, CropNet, fit

DECKS_PER_BATCH = 8
STRANGERS = 24
TEMPERATURE = 0.1


def network() -> CropNet:
    return CropNet([(24, 2), (32, 1), (48, 2), (48, 1), (96, 2), (96, 2)], hidden=192, outputs=64)


def train(work: Path, decks: int, steps: int) -> CropNet:
    torch.manual_seed(0)
    net, batches = network(), FaceBatches(decks)
    faces = DECKS_PER_BATCH * FACES * VIEWS
    index = torch.arange(faces + STRANGERS, device=DEVICE)
    same_face = index[:faces, None] // VIEWS == index // VIEWS
    same_deck = index[:faces, None] // (VIEWS * FACES) == index // (VIEWS * FACES)
    twins = same_face & (index[:faces, None] != index)

    def losses(rng: Generator) -> dict[str, Tensor]:
        descriptions = normalize(net(torch.from_numpy(batches.batch(rng, DECKS_PER_BATCH, STRANGERS)).to(DEVICE)))
        likeness = descriptions[:faces] @ descriptions.T
        alike = likeness[twins].view(faces, VIEWS - 1)

        def confusion(rivals: Tensor, margin: float) -> Tensor:
            best_rival = (likeness / TEMPERATURE).masked_fill(~rivals, -torch.inf).logsumexp(1, keepdim=True)
            return torch.nn.functional.softplus(best_rival - (alike - margin) / TEMPERATURE).mean()

        return {"deck": confusion(same_deck & ~same_face, 0.2), "strangers": confusion(~same_deck, 0.1) / 2}

    fit(net, losses, steps, work / "reader.pt")
    return net
