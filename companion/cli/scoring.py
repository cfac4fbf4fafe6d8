"""`score`: a whole game from its photos, going on with the best guess wherever the page would ask."""

import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from companion.cli.photos import save_overlay, tile_objects
from companion.desk.report import open_report
from companion.game import moves
from companion.game.match import Match
from companion.game.referee import Rule, judge
from companion.game.refusals import check_setup
from companion.game.splits import fewest_plays
from companion.game.tiles import HAND, Cell, Tiles, as_placed, by_cell
from companion.problems import Problem
from companion.text import clean_name
from companion.vision.deck import Deck
from companion.vision.photo import Photo, open_photo
from companion.vision.reading import Reading
from companion.vision.turn import Known, read_turn


class Scorer:
    def __init__(self, deck: Deck, setup: moves.Setup, suspects: Collection[Cell] = ()) -> None:
        self.deck, self.match, self._suspects = deck, Match(setup), suspects
        self._missed_one = False

    def score(self, photo: Photo) -> tuple[dict[str, Any], Reading]:
        match = self.match
        result: dict[str, Any] = {"verdict": "unreadable", "sure": False, "player": match.player, "points": 0}
        result |= {"tiles": [], "rules": [], "questions": []}
        try:
            reading = read_turn(photo, self.deck, Known(match.board, match.rules, match.spares, self._suspects))
        except Problem as problem:
            self._missed_one = True
            return {**result, "message": str(problem), **self._standing()}, Reading()
        board, play = match.board | by_cell(reading.fixes), by_cell(reading.play)
        # A fourth copy is a misread, never the player's fault.
        rules = [rule for rule in judge(board, play, match.rules).rules if rule is not Rule.FOURTH_COPY]
        ways = fewest_plays(board, play, match.rules) if rules and self._missed_one else []
        sure = reading.sure and len(ways) < 2
        if not play:
            result["verdict"] = "unchanged"
        elif rules and not ways:
            result |= {"verdict": "illegal", "rules": rules}
        else:
            plays = ways[0].plays if ways else (play,)
            # After a lost photo, one legal line may as well be two players' tiles.
            sure &= not (self._missed_one and not ways and fewest_plays(board, play, match.rules))
            result |= self._credit(reading, plays)
            reading = replace(reading, play=as_placed(plays[-1]))
        self._missed_one &= result["verdict"] == "illegal"
        questions = [{"about": question.about, "cells": question.cells} for question in reading.questions]
        result |= {"sure": sure, "tiles": tile_objects(reading, self.deck.legend), "questions": questions}
        return {**result, **self._standing()}, reading

    def _credit(self, reading: Reading, plays: Sequence[Tiles]) -> dict[str, Any]:
        match = self.match
        match.apply(moves.FixBoard(reading.fixes))
        for play in plays:
            if match.ending:
                # More photos mean that the family played on, so the score does too.
                match.apply(moves.ChangeRules(replace(match.rules, no_target=True)))
            if match.ending:
                match.apply(moves.Recount(match.bag, dict.fromkeys(match.seats, HAND)))
            entry = match.apply(moves.Play(as_placed(play)))
        return {"verdict": "scored", "player": entry.player, "points": entry.points}

    def _standing(self) -> dict[str, Any]:
        return {"totals": self.match.totals, "bag": self.match.bag, "winners": self.match.winners}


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


def _report(scorer: Scorer, path: Path, photo: Photo, as_json: bool, overlays: Path | None) -> None:
    board = dict(scorer.match.board)
    result, reading = scorer.score(photo)
    click.echo(json.dumps({"photo": path.name, **result}) if as_json else f"{path.name}: {_in_words(result)}")
    save_overlay(overlays, path, photo, reading, board, scorer.deck.legend, _in_words(result))


def _names(players: str) -> tuple[str, ...]:
    names = tuple(filter(None, map(clean_name, players.split(","))))
    if not moves.FEWEST_PLAYERS <= len(names) <= moves.MOST_PLAYERS:
        raise click.BadParameter("give 2 to 8 names between commas, as in Ana,Luis", param_hint="--players")
    return names


def _in_words(result: dict[str, Any]) -> str:
    totals = ", ".join(f"{name} {total}" for name, total in result["totals"].items())
    words = {
        "scored": f"{result['player']} scores {result['points']} ({totals})",
        "illegal": f"{result['player']}'s play is illegal: {', '.join(result['rules'])}",
        "unchanged": "no new tiles",
        "unreadable": result.get("message", ""),
    }[result["verdict"]]
    if result["verdict"] == "scored" and result["winners"]:
        words += f"; won by {' and '.join(result['winners'])}"
    return str(words if result["sure"] or result["verdict"] == "unreadable" else f"{words} - not sure")
