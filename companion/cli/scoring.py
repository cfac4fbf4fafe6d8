"""`score` and `replay`."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from companion.cli.photos import save_overlay, tile_objects
from companion.desk.report import open_report
from companion.desk.unattended import Outcome, Scorer
from companion.game import moves
from companion.game.match import Match
from companion.game.refusals import check_setup
from companion.game.tiles import as_placed
from companion.text import clean_name
from companion.vision.deck import Deck
from companion.vision.photo import Photo, open_photo


def score_photos(
    paths: Sequence[Path], deck: Deck, players: str, target: int, as_json: bool, overlays: Path | None
) -> None:
    setup = moves.Setup(_names(players), target, box=deck.legend.box)
    check_setup(setup)
    scorer = Scorer(deck, setup)
    for path in paths:
        _report(scorer, path, open_photo(path), as_json, overlays)


def replay_report(path: Path, as_json: bool, overlays: Path | None) -> None:
    photo, deck, known = open_report(path)
    scorer = Scorer(deck, moves.Setup(("Player 1", "Player 2"), rules=known.rules), known.suspects)
    scorer.match.apply(moves.FixBoard(as_placed(known.board)))
    scorer.match.apply(moves.Spare(as_placed(known.spares)))
    _report(scorer, path, photo, as_json, overlays)


def _names(players: str) -> tuple[str, ...]:
    names = tuple(filter(None, map(clean_name, players.split(","))))
    if not moves.FEWEST_PLAYERS <= len(names) <= moves.MOST_PLAYERS:
        raise click.BadParameter("give 2 to 8 names between commas, as in Ana,Luis", param_hint="--players")
    return names


def _report(scorer: Scorer, path: Path, photo: Photo, as_json: bool, overlays: Path | None) -> None:
    board, outcome = dict(scorer.match.board), scorer.score(photo)
    match, words = scorer.match, _in_words(outcome, scorer.match)
    answer = {
        "photo": path.name,
        "verdict": outcome.verdict,
        "sure": outcome.sure,
        "player": outcome.player,
        "points": outcome.points,
        "tiles": tile_objects(outcome.reading, scorer.deck.legend),
        "rules": outcome.rules,
        "questions": [{"about": question.about, "cells": question.cells} for question in outcome.reading.questions],
        "message": outcome.message,
        "totals": match.totals,
        "bag": match.bag,
        "winners": match.winners,
    }
    click.echo(json.dumps(answer) if as_json else f"{path.name}: {words}")
    save_overlay(overlays, path, photo, outcome.reading, board, scorer.deck.legend, words)


def _in_words(outcome: Outcome, match: Match) -> str:
    if outcome.verdict == "unreadable":
        return outcome.message
    totals = ", ".join(f"{name} {total}" for name, total in match.totals.items())
    won = f"; won by {' and '.join(match.winners)}" if match.winners else ""
    words = {
        "scored": f"{outcome.player} scores {outcome.points} ({totals}){won}",
        "illegal": f"{outcome.player}'s play is illegal: {', '.join(outcome.rules)}",
        "unchanged": "no new tiles",
    }[outcome.verdict]
    return words if outcome.sure else f"{words} - not sure"
