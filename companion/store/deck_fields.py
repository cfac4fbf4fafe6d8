"""A deck's names and counts, each with the time of its last edit, so that two devices' edits merge one by one."""

from dataclasses import replace
from itertools import count
from typing import Annotated

from annotated_types import Len

from companion.game.moves import LONGEST_NAME, Name
from companion.game.tiles import TRAITS
from companion.store.edits import Edited, clock
from companion.vision.deck import Copies, Deck, Legend, blank_deck

Names = Annotated[tuple[tuple[Edited, Name], ...], Len(TRAITS, TRAITS)]
Counts = Annotated[tuple[tuple[Edited, Copies], ...], Len(TRAITS, TRAITS)]
Fields = tuple[Names, Names, Counts]  # colours, expressions, and each colour's copies


def dated(legend: Legend, at: int) -> Fields:
    return (
        tuple((at, name) for name in legend.colours),
        tuple((at, name) for name in legend.expressions),
        tuple((at, row) for row in legend.copies),
    )


def edited(fields: Fields, old: Legend, new: Legend) -> Fields:
    at = max(clock(), *(at + 1 for group in fields for at, _ in group))
    groups = zip(fields, dated(old, at), dated(new, at), strict=True)
    return tuple(  # type: ignore[return-value]
        tuple(field if was == now else now for field, was, now in zip(*group, strict=True)) for group in groups
    )


def latest(ours: Fields, theirs: Fields) -> Fields:
    return tuple(tuple(map(max, *group)) for group in zip(ours, theirs, strict=True))  # type: ignore[return-value]


def edits_explain(fields: Fields, other: Legend) -> bool:
    """Whether it differs from that legend only in what was edited."""
    groups = zip(fields, dated(other, 0), strict=True)
    return all(field[0] or field == theirs for group in groups for field, theirs in zip(*group, strict=True))


def applied(fields: Fields, deck: Deck) -> Deck:
    colours, expressions, copies = fields
    legend = replace(
        deck.legend, colours=_apart(colours), expressions=_apart(expressions), copies=tuple(row for _, row in copies)
    )
    return replace(deck, legend=legend)


def apart_from_fields(deck: Deck) -> tuple[bytes, str]:
    """The pictures, and what the legend says of them."""
    return deck.pictures.tobytes(), repr(applied(dated(blank_deck().legend, 0), deck).legend)


def _apart(names: Names) -> tuple[str, ...]:
    """Two devices may have given one name to two rows. The later gets a number."""
    found: dict[int, str] = {}
    for place, (_, name) in sorted(enumerate(names), key=lambda pair: pair[1]):
        numbered = (f"{name[: LONGEST_NAME - 2]} {number}" if number > 1 else name for number in count(1))
        found[place] = next(new for new in numbered if new.casefold() not in map(str.casefold, found.values()))
    return tuple(found[place] for place in range(TRAITS))
