"""Name a rack's tiles while the deck is still being learned, so that some may be unlike any yet seen."""

from collections.abc import Collection

import numpy as np

from companion.arrays import Array
from companion.game.tiles import TRAITS, Tile
from companion.vision.appearance.embeddings import angles_for, embed_turned
from companion.vision.appearance.matcher import matched, same_expression
from companion.vision.crops import shrunk
from companion.vision.deck import Deck
from companion.vision.numerics import chances

# The pairs of one rack share their light and their flaws, so together they say less than their sum.
PAIR_WEIGHT = 0.7


def odds_while_learning(crops: Array, deck: Deck, is_round: bool, laid: Collection[Tile]) -> Array:
    """(tiles, colours, expressions). A colour or expression that the game has not shown takes a free number."""
    pictured = np.array(deck.legend.pictured, int).reshape(-1, 2)
    known = shrunk(deck.pictures[tuple(pictured.T)])
    both, count = np.concatenate([crops, known]), len(crops)
    turned = embed_turned(both, angles_for(is_round))
    # Each face is read four ways round, which evens out the reader's own noise.
    likeness = np.tensordot(turned[:count, :: turned.shape[1] // 4], turned, (2, 2)).max(3).mean(1)
    match = matched(crops, both)
    alike = np.hstack([match.colour[:, :count], match.relit_colour[:, count:]]), same_expression(likeness)
    colours, expressions = (
        _values(odds[:, :count], odds[:, count:], pictured[:, trait], {tile[trait] for tile in laid})
        for trait, odds in enumerate(alike)
    )
    return np.asarray(colours[:, :, None] * expressions[:, None])


def _values(among: Array, with_known: Array, known: Array, laid: set[int]) -> Array:
    """(tiles, values) of one trait, from the log odds that each tile shares it with each other and each known tile."""
    count, seen = len(among), np.isin(np.arange(TRAITS), known)
    own = np.zeros((count, TRAITS))
    for value in np.flatnonzero(seen):
        own[:, value] = with_known[:, known == value].mean(1)
    ways = np.indices((TRAITS,) * count, np.int8).reshape(count, -1).T  # every way to give each tile a value
    same = ways[:, :, None] == ways[:, None]
    pairs = np.triu(among + among.T, 1) / 2 * PAIR_WEIGHT
    weights = chances(-own[np.arange(count), ways].sum(1) - same.reshape(len(ways), -1) @ pairs.ravel())
    # Free numbers mean nothing in themselves, so ways that differ only in those are one reading.
    free = [value for value in range(TRAITS) if not seen[value] and value not in laid]
    is_free, first_alike = np.isin(ways, free), same.argmax(2)
    rank = np.cumsum(is_free & (first_alike == np.arange(count)), 1) - 1
    ways = np.where(is_free, np.take([*free, 0], np.take_along_axis(rank, first_alike, 1)), ways)
    return np.array([np.bincount(values, weights, TRAITS) for values in ways.T])
