"""`judge`: verdicts on typed plays."""

import json
from collections.abc import Iterator
from typing import Any

import click

from companion.game.referee import Verdict, judge
from companion.game.tiles import TRAITS, Cell, Tile
from companion.problems import Problem
from companion.text import clean_name, decoded

MOST_BYTES = 64 * 2**20
FARTHEST = 999
FORM = '{"board": [[0, 0, "red", "happy"]], "play": [[0, 1, "red", "sad"]]}'


def judge_file(file: str, as_json: bool) -> None:
    with click.open_file(file, "rb") as stream:
        data = stream.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise Problem("%(file)s is larger than 64 MB. Split it.", file=file)
    for line, verdict in _verdicts(decoded(data), file):
        points = verdict.points if verdict.legal else 0
        if as_json:
            faults = [{"rule": fault.rule, "cells": fault.cells} for fault in verdict.faults]
            click.echo(json.dumps({"legal": verdict.legal, "points": points, "rules": verdict.rules, "faults": faults}))
        else:
            faults_in_words = "; ".join(
                f"{fault.rule} at {', '.join(map(str, fault.cells))}" for fault in verdict.faults
            )
            click.echo(
                f"line {line}: " + (f"legal, {points} points" if verdict.legal else f"illegal: {faults_in_words}")
            )


def _verdicts(text: str, file: str) -> Iterator[tuple[int, Verdict]]:
    """Objects may be one to a line, spread over several, or in an array."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise Problem("%(file)s is empty. Write a play on each line, as in %(form)s", file=file, form=FORM)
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
            verdicts = [_verdict(case) for case in (value if isinstance(value, list) else [value])]
        except (ValueError, RecursionError) as error:
            cause = "this is not JSON" if isinstance(error, json.JSONDecodeError | RecursionError) else error
            message = "%(file)s, line %(line)s: %(cause)s. Write each play as in %(form)s"
            raise Problem(message, file=file, line=line, cause=cause, form=FORM) from None
        yield from ((line, verdict) for verdict in verdicts)
        line += text.count("\n", at, start)


def _verdict(case: Any) -> Verdict:
    fields = {key.strip().casefold(): value for key, value in case.items()} if isinstance(case, dict) else {}
    if not fields.get("play"):
        raise ValueError('"play" needs at least one tile')
    if "board" not in fields:
        raise ValueError('"board" is missing (it is [] at the opening)')
    names: tuple[dict[str, int], dict[str, int]] = ({}, {})
    board, play = (_tiles(fields[part] or [], part, names) for part in ("board", "play"))
    for kind, found in zip(("colours", "expressions"), names, strict=True):
        if len(found) > TRAITS:
            raise ValueError(f"a deck has 6 {kind}, and here are {len(found)}: {', '.join(found)}")
    return judge(board, play)


def _tiles(typed: Any, part: str, names: tuple[dict[str, int], dict[str, int]]) -> dict[Cell, Tile]:
    tiles = {}
    for item in typed if isinstance(typed, list) else [typed]:
        if not isinstance(item, list) or len(item) != 4 or not all(isinstance(v, str | int | float) for v in item):
            raise ValueError(f'{json.dumps(item)[:60]} in "{part}" is not [row, column, colour, expression]')
        cell = _whole(item[0]), _whole(item[1])
        if cell in tiles:
            raise ValueError(f'"{part}" has two tiles at {cell}')
        traits = zip(names, item[2:], strict=True)
        tiles[cell] = Tile(*(seen.setdefault(clean_name(str(name)).casefold(), len(seen)) for seen, name in traits))
    return tiles


def _whole(typed: str | float) -> int:
    try:
        number = float(typed)
    except (ValueError, OverflowError):
        number = float("nan")
    if isinstance(typed, bool) or not number.is_integer() or abs(number) > FARTHEST:
        raise ValueError(f"{str(typed)[:20]} is not a whole number from -{FARTHEST} to {FARTHEST}")
    return int(number)
