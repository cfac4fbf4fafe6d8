"""`score`, `watch` and `replay`."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from companion.cli.photos import save_overlay, tile_objects
from companion.game import moves
from companion.game.refusals import check_setup
from companion.printing.printed import printed_deck
from companion.scorekeeper.autopilot import Autopilot, Outcome
from companion.scorekeeper.eyes import Eyes
from companion.scorekeeper.keeper import Scorekeeper
from companion.scorekeeper.report import open_report
from companion.scorekeeper.sheet import HandsFree, Sheet
from companion.text import clean_name
from companion.vision.deck import Deck
from companion.vision.live.frames import Video
from companion.vision.photo import Photo, open_photo
from companion.vision.teaching.learning import finished


def keeper_for(deck: Deck, players: str, target: int) -> Scorekeeper:
    names = tuple(filter(None, map(clean_name, players.split(","))))
    if not moves.FEWEST_PLAYERS <= len(names) <= moves.MOST_PLAYERS:
        raise click.BadParameter("give 2 to 8 names between commas, as in Ana,Luis", param_hint="--players")
    check_setup(setup := moves.Setup(names, target, box=deck.legend.box))
    return Scorekeeper(Sheet(setup), _eyes(deck))


def score_photos(keeper: Scorekeeper, paths: Sequence[Path], as_json: bool, overlays: Path | None) -> None:
    for path in paths:
        _report(keeper, path, open_photo(path), as_json, overlays)


def watch_video(keeper: Scorekeeper, source: str, countdown: float, as_json: bool) -> None:
    keeper.sheet.watch_with(HandsFree(countdown=countdown))
    # Ctrl+C is the only end that a camera has.
    with suppress(KeyboardInterrupt):
        for play in Autopilot(keeper).watch(Video(source).frames(lambda: keeper.camera.watcher.pace)):
            answer = {"time": round(play.time, 2), **_answer(keeper, play)}
            click.echo(json.dumps(answer) if as_json else f"{play.time // 60:.0f}:{play.time % 60:04.1f} {_told(play)}")


def keep_deck(keeper: Scorekeeper, out: Path | None) -> None:
    if out:
        out.write_bytes((deck := finished(keeper.deck)).to_bytes())
        if deck.legend.learning:
            click.echo(f"facegram: the game showed too few tiles, so {out} is only part of a deck.", err=True)


def replay_report(path: Path, as_json: bool, overlays: Path | None) -> None:
    photo, deck, sheet = open_report(path)
    _report(Scorekeeper(sheet, _eyes(deck)), path, photo, as_json, overlays)


def _eyes(deck: Deck) -> Eyes:
    return Eyes(deck, lambda: [printed_deck()])


def _report(keeper: Scorekeeper, path: Path, photo: Photo, as_json: bool, overlays: Path | None) -> None:
    board, outcome = keeper.sheet.match.board, Autopilot(keeper).photo(photo)
    words = _told(outcome)
    click.echo(json.dumps({"photo": path.name, **_answer(keeper, outcome)}) if as_json else f"{path.name}: {words}")
    save_overlay(overlays, path, photo, outcome.reading, board, keeper.deck.legend, words)


def _answer(keeper: Scorekeeper, outcome: Outcome) -> dict[str, Any]:
    return {
        "verdict": outcome.verdict,
        "sure": outcome.sure,
        "replaces": outcome.replaces,
        "player": outcome.player,
        "points": outcome.points,
        "tiles": tile_objects(outcome.reading, keeper.deck),
        "rules": outcome.rules,
        "questions": [{"about": question.about, "cells": question.cells} for question in outcome.reading.questions],
        "message": outcome.message,
        "totals": outcome.match.totals,
        "bag": outcome.match.bag,
        "winners": outcome.match.winners,
    }


def _told(outcome: Outcome) -> str:
    if outcome.verdict == "unreadable":
        return outcome.message
    totals = ", ".join(f"{name} {total}" for name, total in outcome.match.totals.items())
    won = f"; won by {' and '.join(outcome.match.winners)}" if outcome.match.winners else ""
    words = {
        "scored": f"{'instead, ' * outcome.replaces}{outcome.player} scores {outcome.points} ({totals}){won}",
        "illegal": f"{outcome.player}'s play is illegal: {', '.join(outcome.rules)}",
        "unchanged": "no new tiles",
    }[outcome.verdict]
    return words if outcome.sure else f"{words} - not sure"
