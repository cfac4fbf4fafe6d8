"""A deck's six colours: what they are, what they are called, and how a face would look in another."""

import colorsys

import numpy as np

from companion.arrays import Array
from companion.problems import N_
from companion.vision.deck import Deck
from companion.vision.numerics import cheapest_pairing

INK_SHARE = 0.15  # of a tile's pixels, which are taken to carry its colour
SAME_INK = 70.0  # levels; a pixel this far from the ink carries little of it
NAMES = {
    N_("red"): (205, 40, 45), N_("orange"): (235, 125, 35), N_("yellow"): (235, 205, 45), N_("lime"): (150, 195, 55),
    N_("green"): (45, 150, 70), N_("turquoise"): (50, 195, 185), N_("blue"): (40, 110, 200),
    N_("purple"): (135, 70, 175), N_("pink"): (235, 115, 175), N_("brown"): (120, 75, 45),
    N_("white"): (235, 235, 230), N_("grey"): (135, 135, 138), N_("black"): (35, 35, 35),
}  # fmt: skip


def inks_of(deck: Deck) -> Array:
    """(colours, 3) of RGB, from the tiles that were photographed. A colour with none is black."""
    is_pictured, samples = deck.legend.is_pictured, deck.pictures[:, :, 8:-8:3, 8:-8:3].astype(np.float32)
    inks = np.zeros((*is_pictured.shape, 3))
    for expression, colours in enumerate(is_pictured.T):
        pixels = samples[colours, expression].reshape(-1, samples[0, 0, ..., 0].size, 3)
        hues = pixels / (pixels.mean(2, keepdims=True) + SAME_INK)
        # The colour is where an expression's tiles differ. With only one, it is wherever that is most vivid.
        if len(pixels):
            merit = np.median(np.ptp(hues - np.median(hues, 0) * (len(hues) > 1), axis=2), 0)
            inks[colours, expression] = np.median(pixels[:, merit >= np.quantile(merit, 1 - INK_SHARE)], 1)
    return np.array(
        [np.median(row[shown], 0) if shown.any() else row[0] for row, shown in zip(inks, is_pictured, strict=True)]
    )


def redrawn(deck: Deck) -> Deck:
    """Draws each inferred tile whose colour and expression both show in others."""
    is_pictured, pictures = deck.legend.is_pictured, deck.pictures.copy()
    inks = inks_of(deck) if deck.legend.inferred else np.zeros(0)
    for expression, colours in enumerate(is_pictured.T):
        if not colours.any() or not (wanted := ~colours & is_pictured.any(1)).any():
            continue
        others, theirs = pictures[colours, expression].astype(np.float32), inks[colours]
        spread = theirs - theirs.mean(0)
        # Its other colours show which pixels take the ink. With only one, those that look like it do.
        if len(others) > 1:
            share = np.einsum("nyxc,nc->yx", others - others.mean(0), spread) / (np.square(spread).sum() + 1)
        else:
            share = np.exp(-np.square((others[0] - theirs[0]) / SAME_INK).sum(2))
        changes = share.clip(0, 1.2)[..., None] * (inks[wanted] - theirs.mean(0))[:, None, None]
        pictures[wanted, expression] = (others.mean(0) + changes).clip(0, 255)
    return Deck(deck.legend, pictures)


def name_colours(colours: Array) -> tuple[list[int], tuple[str, ...]]:
    """The colours in rainbow order, and a different name for each."""
    # A photo's exposure is arbitrary, but some ink in a box is always bright.
    seen, named = _hsv(colours * 0.92 / colours.max())[:, None], _hsv(np.array(list(NAMES.values())) / 255)
    hue = np.abs((seen[..., 0] - named[:, 0] + 180) % 360 - 180) / 40 * np.minimum(seen[..., 1], named[:, 1])
    greyness = np.minimum(seen[..., 1], 0.35) - np.minimum(named[:, 1], 0.35)
    gaps = hue**2 + (4 * greyness) ** 2 + np.square(seen[..., 1:] - named[:, 1:]).sum(2)
    chosen = cheapest_pairing(gaps)
    return list(np.argsort(chosen)), tuple(list(NAMES)[index] for index in sorted(chosen))


def _hsv(colours: Array) -> Array:
    return np.asarray(np.array([colorsys.rgb_to_hsv(*colour) for colour in colours]) * (360, 1, 1))
