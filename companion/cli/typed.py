"""Files of typed boards: a JSON object a line, each with a play to judge or a rack to play from."""

import json
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, TypeVar

import click
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    StrictFloat,
    StrictInt,
    StrictStr,
    ValidationError,
    model_validator,
)

from companion.game.tiles import HAND, TRAITS, Cell, Coordinate, Tile
from companion.problems import Problem
from companion.text import clean_name, decoded

MOST_BYTES = 64 * 2**20
Name = StrictStr | StrictInt | StrictFloat
T = TypeVar("T")


@dataclass(frozen=True)
class Form:
    """What a file holds, for messages."""

    noun: str
    example: str


def _placed(tiles: list[tuple[int, int, Name, Name]]) -> list[tuple[int, int, Name, Name]]:
    if twice := [cell for cell, count in Counter(tile[:2] for tile in tiles).items() if count > 1]:
        raise ValueError(f"two tiles lie at {twice[0]}")
    return tiles


def _held(tiles: list[tuple[Name, Name]]) -> list[tuple[Name, Name]]:
    if len(tiles) > HAND:
        raise ValueError(f"a player holds {HAND} tiles at most")
    return tiles


Laid = Annotated[
    list[tuple[Coordinate, Coordinate, Name, Name]], BeforeValidator(lambda v: v or []), AfterValidator(_placed)
]


class Case(BaseModel):
    """One object of a file. Colours and expressions may have any names, which are numbered as they come."""

    board: Laid
    play: Laid = []
    rack: Annotated[list[tuple[Name, Name]], AfterValidator(_held)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _with_plain_keys(cls, typed: Any) -> Any:
        return {_plain(key): value for key, value in typed.items()} if isinstance(typed, dict) else typed

    @cached_property
    def _names(self) -> list[dict[str, Name]]:
        """For each trait: how each of its values was last typed."""
        faces = [tile[-2:] for tile in (*self.board, *self.play, *(self.rack or ()))]
        names = [{_plain(face[trait]): face[trait] for face in faces} for trait in (0, 1)]
        for kind, found in zip(("colours", "expressions"), names, strict=True):
            if len(found) > TRAITS:
                raise ValueError(f"a deck has 6 {kind}, and here are {len(found)}: {', '.join(found)}")
        return names

    def tile(self, *face: Name) -> Tile:
        return Tile(*(list(known).index(_plain(name)) for known, name in zip(self._names, face, strict=True)))

    def tiles(self, laid: Laid) -> dict[Cell, Tile]:
        return {(row, col): self.tile(*face) for row, col, *face in laid}

    def names(self, tile: Tile) -> list[Name]:
        return [list(known.values())[number] for known, number in zip(self._names, tile, strict=True)]


def _plain(name: Name) -> str:
    """Whatever its case, width, spacing or closing punctuation."""
    text = clean_name(unicodedata.normalize("NFKC", str(name))).casefold()
    return text.rstrip(".,;:!?。 ") or text


def _cause(error: Exception) -> str:
    if not isinstance(error, ValidationError):
        return "this is not JSON" if isinstance(error, json.JSONDecodeError | RecursionError) else str(error)
    first = error.errors()[0]
    part, *places = first["loc"] or ("the line",)
    where = f'tile {places[0] + 1} of "{part}"' if places and isinstance(places[0], int) else f'"{part}"'
    if first["type"] == "missing":
        return f"{where} is {'incomplete' if places else 'missing'}"
    return f"{where}: {first['msg'].removeprefix('Value error, ').replace('Input should', 'a value should')}"


def answers_to(file: str, form: Form, answer: Callable[[Case], T]) -> Iterator[tuple[int, T]]:
    """Each answer, with its line. Objects may be one to a line, spread over several, or in an array."""
    text, how = _text_of(file), {"file": file, "noun": form.noun, "form": form.example}
    if not text.strip():
        raise Problem("%(file)s is empty. Write a %(noun)s on each line, as in %(form)s", **how)
    decoder, start, line = json.JSONDecoder(), 0, 1
    while True:
        at = start
        while at < len(text) and (text[at].isspace() or text[at] in ",\x1a"):
            at += 1
        if at == len(text):
            return
        line += text.count("\n", start, at)
        try:
            value, start = decoder.raw_decode(text, at)
            answers = [answer(Case.model_validate(typed)) for typed in (value if isinstance(value, list) else [value])]
        except (ValueError, RecursionError) as error:
            message = "%(file)s, line %(line)s: %(cause)s. Write each %(noun)s as in %(form)s"
            raise Problem(message, line=line, cause=_cause(error), **how) from None
        yield from ((line, each) for each in answers)
        line += text.count("\n", at, start)


def _text_of(file: str) -> str:
    with click.open_file(file, "rb") as stream:
        data = stream.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise Problem("%(file)s is larger than 64 MB. Split it.", file=file)
    return decoded(data, file).replace("\r\n", "\n").replace("\r", "\n")
