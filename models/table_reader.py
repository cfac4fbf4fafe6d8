"""The reader's two halves. The encoder makes a token of each crop, and the comparer reads a table's tokens together."""

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from companion.vision.crops import FACE

TOKEN, HEADS, TRAIT = 128, 4, 32  # numbers in a token; heads of attention; numbers that place a tile in one trait
LAYERS = (24, 2), (32, 1), (48, 2), (48, 1), (96, 2), (96, 1), (128, 2)  # channels and stride
BLACK = 8  # grey levels added to every pixel, so that a dark crop's noise is not blown up
SAME, PER_STEP = 12, 3  # log odds for two clear tiles at one place, and what each unit of distance takes off


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        layers, width = [], 3
        for channels, stride in LAYERS:
            layers += [nn.Conv2d(width, channels, 3, stride, 1, bias=False), nn.BatchNorm2d(channels), nn.ReLU()]
            width = channels
        layers += [nn.Conv2d(width, 192, FACE // 16), nn.BatchNorm2d(192), nn.ReLU(), nn.Flatten()]
        self.body, self.head = nn.Sequential(*layers), nn.Linear(192 + 4, TOKEN)

    def forward(self, crops: Tensor) -> Tensor:
        """(crops, FACE, FACE, 3) of bytes give (crops, TOKEN). Shade is divided out, and told to the head instead."""
        rows = crops.float().flatten(2)
        means = rows.mean(1).view(-1, FACE, 3).mean(1) + BLACK
        level = means.mean(1, keepdim=True)
        pixels = rows * level.reciprocal()[..., None] + (BLACK / level - 1)[..., None]
        features = self.body(pixels.view(-1, FACE, FACE, 3).permute(0, 3, 1, 2))
        with torch.autocast(crops.device.type, enabled=False):
            return self.head(torch.cat([features.float(), (level / 255).log(), 3 * (means / level).log()], 1))


class Attention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.asking = nn.Sequential(nn.LayerNorm(TOKEN), nn.Linear(TOKEN, 3 * TOKEN))
        self.merging = nn.Linear(TOKEN, TOKEN)
        self.thinking = nn.Sequential(
            nn.LayerNorm(TOKEN), nn.Linear(TOKEN, 2 * TOKEN), nn.ReLU(), nn.Linear(2 * TOKEN, TOKEN)
        )

    def forward(self, tokens: Tensor, barred: Tensor) -> Tensor:
        queries, keys, values = self.asking(tokens).unflatten(2, (3, HEADS, TOKEN // HEADS)).permute(2, 0, 3, 1, 4)
        heard = scaled_dot_product_attention(queries, keys, values, barred)
        tokens = tokens + self.merging(heard.transpose(1, 2).flatten(2))
        return tokens + self.thinking(tokens)


class Comparer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.memory = nn.Parameter(torch.zeros(TOKEN))
        self.layers = nn.ModuleList(Attention() for _ in range(3))
        self.head = nn.Sequential(nn.LayerNorm(TOKEN), nn.Linear(TOKEN, 2 * TRAIT + 3))

    def forward(self, tokens: Tensor, photos: Tensor) -> Tensor:
        """`tokens` is (tables, tiles, TOKEN). `photos` is 0 for a deck's picture, from 1 in a photo, -1 for padding.

        Gives (tables, 3, tiles, tiles): log likelihood ratios that two tiles share a colour, and an expression; then,
        along each row, the log odds that it is a tile of this box.
        """
        tokens = tokens + (photos == 0)[..., None] * self.memory
        # Half the heads hear only their own photo, which tells them its lamp.
        padding, elsewhere = (photos[:, :, None] < 0) != (photos[:, None] < 0), photos[:, :, None] != photos[:, None]
        barred = torch.stack([padding, padding, elsewhere, elsewhere], 1) * -1e4
        for layer in self.layers:
            tokens = layer(tokens, barred)
        with torch.autocast(tokens.device.type, enabled=False):
            places, clarity, belongs = self.head(tokens.float()).split([2 * TRAIT, 2, 1], 2)
            places, clarity = places.unflatten(2, (2, TRAIT)).transpose(1, 2), clarity.transpose(1, 2).sigmoid()
            lengths = places.square().sum(3)
            squares = lengths[..., None] + lengths[:, :, None] - 2 * places @ places.transpose(2, 3)
            odds = clarity[..., None] * clarity[:, :, None] * (SAME - PER_STEP * squares.clamp(min=1e-4).sqrt())
            return torch.cat([odds, belongs[:, None].expand_as(odds[:, :1])], 1)


class TableReader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder, self.comparer = Encoder(), Comparer()
