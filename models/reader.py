"""Train the face reader: crops of one expression get near descriptions, whatever their colour."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import normalize

from datasets.face_batches import FACES, VIEWS, FaceBatches
from models.fitting import DEVICE, CropNet, fit

DECKS_PER_BATCH = 8
STRANGERS = 24
TEMPERATURE = 0.1
TROUBLE = (0.06, 0.8)  # limits on a deck's weight: easy decks are not forgotten, nor hopeless ones dwelt on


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
    troubles = np.full(decks, TROUBLE[1])

    def losses(rng: Generator) -> dict[str, Tensor]:
        # Most decks are soon easy, so a deck comes up in proportion to its last loss.
        chosen = rng.choice(decks, DECKS_PER_BATCH, replace=False, p=troubles / troubles.sum())
        descriptions = normalize(net(torch.from_numpy(batches.batch(rng, chosen, STRANGERS)).to(DEVICE)))
        likeness = descriptions[:faces] @ descriptions.T
        alike = likeness[twins].view(faces, VIEWS - 1)

        def confusion(rivals: Tensor, margin: float) -> Tensor:
            best_rival = (likeness / TEMPERATURE).masked_fill(~rivals, -torch.inf).logsumexp(1, keepdim=True)
            return torch.nn.functional.softplus(best_rival - (alike - margin) / TEMPERATURE)

        by_deck = confusion(same_deck & ~same_face, 0.2).view(DECKS_PER_BATCH, -1).mean(1)
        troubles[chosen] = ((troubles[chosen] + by_deck.detach().cpu().numpy()) / 2).clip(*TROUBLE)
        return {"deck": by_deck.mean(), "strangers": confusion(~same_deck, 0.1).mean() / 2}

    fit(net, losses, steps, work / "reader.pt")
    return net
