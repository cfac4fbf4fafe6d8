"""Train the reader on log loss, so that its odds need no fitting afterwards."""

import math
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, one_hot
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from companion.arrays import Array
from companion.game.tiles import TRAITS
from companion.vision.crops import FACE
from datasets import tables
from datasets.sittings import Sitting, sitting
from models.fitting import DEVICE, fast_math, fit, set_metadata
from models.quantising import quantise
from models.table_reader import TOKEN, TableReader

WEIGHTS = Path(__file__).with_name("weights") / "reader.pt"
# Encoding costs thirty times what comparing does, so most sittings of a step use the tokens from an earlier one.
FRESH, SITTINGS = 4, 20
BLEACHED = 0.5  # the share of steps in which one sitting is
TROUBLE = 0.03, 0.4  # limits on a table's weight: easy ones are not forgotten, nor hopeless ones dwelt on


def train(work: Path, count: int, steps: int, onwards: bool) -> TableReader:
    crops, labels = map(list, zip(*tables.stock(work / "tables", count, torch.get_num_threads()), strict=True))
    torch.manual_seed(0)
    net = TableReader().to(DEVICE, memory_format=torch.channels_last)
    if onwards:
        net.load_state_dict(torch.load(WEIGHTS))
        # Batches here are a few tables, whose statistics would mislead.
        for norm in (each for each in net.modules() if isinstance(each, nn.BatchNorm2d)):
            norm.eval().train = lambda _mode=True, norm=norm: norm
    with torch.no_grad(), fast_math():
        net.eval()
        kept = [_encoded(net, np.array(each)) for each in tqdm(crops, "tokens", mininterval=2)]
    troubles = np.full(len(crops), TROUBLE[1] / 2)

    def losses(rng: Generator) -> dict[str, Tensor]:
        chosen = [
            *rng.choice(len(crops), FRESH, p=troubles / troubles.sum()),
            *rng.choice(len(crops), SITTINGS - FRESH),
        ]
        sittings = [each for table in chosen if len((each := sitting(rng, labels, table)).rows)]
        places = [list(zip(each.tables, each.rows, strict=True)) for each in sittings]
        pictures = [_turned(rng, [crops[table][row] for table, row in each]) for each in places[:FRESH]]
        # A phone exposes for the table, so a few light tiles on a dark one come out bleached.
        is_bleached = int(rng.random() < BLEACHED and sittings[0].photos.any())
        if is_bleached:
            shown, gain = sittings[0].photos > 0, rng.uniform(1.05, 1.9) * np.exp(rng.normal(0, 0.03, 3))
            gain *= 235 / np.percentile(pictures[0][shown], 95).clip(100)
            pictures[0][shown] = (pictures[0][shown] * gain.astype(np.float32)).clip(0, 255)
        with fast_math():
            tokens = list(_encoded(net, np.concatenate(pictures)).split([len(each) for each in pictures]))
            for place, fresh in zip(places[is_bleached:], tokens[is_bleached:], strict=False):
                for (table, row), token in zip(place, fresh.detach(), strict=True):
                    # The product too takes the mean of a tile's tokens, over its turns.
                    kept[table][row].lerp_(token, 0.6)
            tokens += [torch.stack([kept[table][row] for table, row in each]) for each in places[FRESH:]]
            parts = surprises(net, tokens, sittings)
        seen = [each.tables[-1] for each in sittings]
        trouble = torch.stack(list(parts.values())).sum(0).detach().cpu().numpy()
        troubles[seen] = ((troubles[seen] + trouble) / 2).clip(*TROUBLE)
        return {name: part.mean() for name, part in parts.items()}

    paces = {net.encoder: 0.04, net.comparer: 0.1} if onwards else {net: 0.5}
    fit(net, losses, steps, work / "reader.pt", paces=paces)
    return net


def surprises(net: TableReader, tokens: list[Tensor], sittings: list[Sitting]) -> dict[str, Tensor]:
    """Each loss, for each sitting."""
    photos, names, belongs = (
        pad_sequence([torch.from_numpy(getattr(each, part)).long() for each in sittings], True, -1).to(DEVICE)
        for part in ("photos", "names", "belongs")
    )
    found = net.comparer(pad_sequence(tokens, True), photos)
    with torch.autocast(DEVICE, enabled=False):
        odds, names, shown = found[:, :2], names.transpose(1, 2), photos > 0
        others = ~torch.eye(names.shape[2], dtype=torch.bool, device=DEVICE)
        pairs = (names[..., None] >= 0) & (names[:, :, None] >= 0) & others & shown[:, None, :, None]
        same = (names[..., None] == names[:, :, None]).float()
        by_pair = binary_cross_entropy_with_logits(odds - math.log(TRAITS - 1), same, reduction="none")
        # As the product names a tile: by its mean odds with the tiles of each name, and even odds for an unused name.
        members = one_hot(names.clamp(min=0), TRAITS).float()
        by_name = (odds * pairs) @ members / (pairs.float() @ members).clamp(min=1)
        naming = cross_entropy(by_name.movedim(3, 1), names.clamp(min=0), reduction="none")
        naming = (
            naming
            - (by_name == 0).sum(3).clamp(min=1).log() * (by_name.gather(3, names.clamp(min=0)[..., None]) == 0)[..., 0]
        )
        traits = _mean(by_pair.flatten(2), pairs.flatten(2)) + _mean(naming, pairs.any(3))
        stranger = binary_cross_entropy_with_logits(found[:, 2, :, 0], (belongs > 0).float(), reduction="none")
        return {"colour": traits[:, 0], "expression": traits[:, 1], "belongs": _mean(stranger, shown)}


def _mean(losses: Tensor, counted: Tensor) -> Tensor:
    """Along the last axis. A sitting of two tiles counts for less than a whole table."""
    return (losses * counted).sum(-1) / (counted.sum(-1) + 4)


def _encoded(net: TableReader, crops: Array) -> Tensor:
    """In whole dozens, because each new size makes the processor's kernels be planned again."""
    padded = np.concatenate([crops, np.zeros((-len(crops) % 12, FACE, FACE, 3), np.uint8)])
    return net.encoder(torch.from_numpy(padded).to(DEVICE))[: len(crops)]


def _turned(rng: Generator, crops: list[Array]) -> Array:
    way = rng.choice([1, -1])
    return np.stack(
        [np.rot90(crop[:, ::way], turns) for crop, turns in zip(crops, rng.integers(4, size=len(crops)), strict=True)]
    )


class _OneTable(nn.Module):
    def __init__(self, net: TableReader) -> None:
        super().__init__()
        self.comparer = net.comparer

    def forward(self, tokens: Tensor, photos: Tensor) -> Tensor:
        return self.comparer(tokens[None], photos[None])[0]


def export(net: TableReader, folder: Path) -> None:
    net.cpu().eval()
    torch.save({name: each.half() for name, each in net.state_dict().items()}, folder / "weights" / WEIGHTS.name)
    for name, part, inputs in (
        ("encoder", net.encoder, {"crops": torch.zeros(3, FACE, FACE, 3, dtype=torch.uint8)}),
        ("comparer", _OneTable(net).eval(), {"tokens": torch.zeros(3, TOKEN), "photos": torch.zeros(3)}),
    ):
        torch.onnx.export(
            part, tuple(inputs.values()), folder / f"{name}.onnx", input_names=list(inputs),
            dynamic_axes={each: {0: "tiles"} for each in inputs}, opset_version=17, dynamo=False,
        )  # fmt: skip
    quantise(folder / "encoder.onnx", 1, FACE)
    _halve(folder / "comparer.onnx")


def _halve(path: Path) -> None:
    """Stores the matrices in 16 bits. ONNX Runtime widens them again as it loads."""
    model = onnx.load(path)
    for weights in (each for each in model.graph.initializer if len(each.dims) == 2):
        name = weights.name
        halved = onnx.numpy_helper.to_array(weights).astype(np.float16)
        weights.CopyFrom(onnx.numpy_helper.from_array(halved, f"{name}.half"))
        model.graph.node.insert(0, onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT))
    onnx.save(model, path)
    set_metadata(path, {})
