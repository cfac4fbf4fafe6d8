"""A film through a Scorekeeper. Each play is judged when the next is about to start, and then put right."""

import copy
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from benchmarks.accuracy.judging import ASKED, RIGHT, WRONG, names_in, shape
from benchmarks.films.phone import Phone
from benchmarks.films.reels import Reel
from companion.game import moves
from companion.game.log import Change
from companion.game.match import Match
from companion.game.referee import HouseRules
from companion.game.tiles import EVERY_TILE, Tile, Tiles, as_placed
from companion.problems import Problem
from companion.scorekeeper import prompts
from companion.scorekeeper.actions import Action, Correct, Plain
from companion.scorekeeper.countdown import COUNTDOWN
from companion.scorekeeper.eyes import Eyes
from companion.scorekeeper.keeper import Scorekeeper
from companion.scorekeeper.sheet import Sheet, tiles_of
from companion.vision.deck import Deck, blank_deck
from companion.vision.geometry.poses import poses_of
from companion.vision.photo import Photo, decode
from companion.vision.reading import Outline
from companion.vision.teaching.learning import learned
from companion.vision.teaching.lesson import teach
from datasets.light import as_jpeg
from datasets.screenplay import Laid, Still

LATE = "late"  # neither scored nor asked about when the next play began
OFFERED = "wrong, with the remedy on offer"
MOST_TAPS = 5
LAST_MOMENT = 0.05  # seconds before the next hand comes


@dataclass(frozen=True)
class Judged:
    kind: str  # of play
    result: str
    cause: str
    delay: float | None  # from the countdown's end to the score
    at: float
    troubles: tuple[str, ...]


class Family:
    def __init__(self, reel: Reel, taught: bool) -> None:
        self._film, self._taught, seats = reel.film, taught, reel.film.screenplay.seats
        self._deck, self._names = blank_deck(), dict(zip(EVERY_TILE, EVERY_TILE, strict=True))
        # If teaching refuses the box, the game learns it.
        with suppress(Problem):
            if taught:
                jpeg = as_jpeg(reel.lesson.photo, 90)
                self._deck = teach([decode(jpeg)])
                tiles = [Tile(piece.colour, piece.expression) for piece in reel.lesson.corners]
                self._names = names_in(self._deck, jpeg, tiles, poses_of(np.array([*reel.lesson.corners.values()])))
        self._faces = not self._deck.legend.learning
        self._truth = Sheet(moves.Setup(tuple("ABCD"[:seats]), rules=HouseRules(no_target=True)))
        self.keeper = Scorekeeper(Sheet(self._truth.setup), Eyes(self._deck))
        self._phone = Phone(self._film, self.keeper.camera.watcher)

    def play(self) -> Iterator[Judged]:
        frames, scored_at = self._phone.frames(), 0.0
        frame, was_hurried = next(frames), False
        for laid in self._film.screenplay.laid:
            # The undo is on offer once the emptied table has been still for the countdown.
            until = laid.until + (COUNTDOWN + 2.2) * laid.regretted - LAST_MOMENT
            while frame.time < until:
                if (seen := self.keeper.frame(frame)) and (seen.news.turns or seen.final):
                    scored_at = frame.time
                if not (frame := next(frames, None)):  # type: ignore[assignment]
                    break
            if laid.turn.verdict.legal and not laid.regretted:
                self._truth.add(*[moves.Pass()] * laid.after_pass, moves.Play(as_placed(self._named(laid.turn.play))))
            if not laid.hurried:
                yield self._judged(laid, was_hurried, scored_at - laid.time - COUNTDOWN)
            was_hurried = laid.hurried
            if self._truth.match.ending or not frame:
                return

    def _judged(self, laid: Laid, was_hurried: bool, delay: float) -> Judged:
        keeper, is_illegal = self.keeper, not laid.turn.verdict.legal
        prompt, kinds = keeper.prompt, {
            "after a silent pass": laid.after_pass, "taken back": laid.regretted, "two in a hurry": was_hurried,
            "with a long pause": laid.long_pause, "illegal": is_illegal, "ordinary": True,
        }  # fmt: skip
        cause = prompt.question.about if isinstance(prompt, prompts.Doubt) else prompt.screen
        is_right = self._is_right(keeper.sheet)
        is_final = any(pause.final for pause in keeper.camera.watcher.history[-1:]) and (
            delay > -COUNTDOWN or laid.regretted
        )
        is_final &= not keeper.camera.aim.lacks_board
        if isinstance(prompt, prompts.Provisional) or not (is_final or is_right or keeper.sheet.waiting):
            result, cause = LATE, keeper.camera.trouble or cause
        elif isinstance(prompt, prompts.Illegal):
            result = RIGHT if is_right and set(prompt.verdict.rules) == set(laid.turn.verdict.rules) else WRONG
        elif keeper.sheet.waiting:
            result = ASKED
        elif is_right:
            result = WRONG if is_illegal else RIGHT
        else:
            result = WRONG if self._taps(keeper.sheet, MOST_TAPS) is None else OFFERED
        if result == WRONG:
            cause = f"{_score(keeper.sheet.match)[-2:]} {cause} should be {_score(self._truth.match)[-2:]}"
        if result != RIGHT and not (is_illegal and is_right):
            self._put_right(laid)
        kind, room = next(kind for kind, holds in kinds.items() if holds), self._film.room
        troubles = (*room.troubles, *["low"] * (room.tilt > 40))
        return Judged(kind, result, cause, delay if result == RIGHT else None, laid.time, troubles)

    def _named(self, tiles: Tiles) -> dict[tuple[int, int], Tile]:
        return {cell: self._names[tile] for cell, tile in tiles.items()}

    def _is_right(self, sheet: Sheet) -> bool:
        """With a deck that is being learned, faces count only through the verdict."""
        match, truth = sheet.match, self._truth.match
        if _score(match) != _score(truth):
            return False
        return not truth.board or shape(match.board, self._faces) == shape(truth.board, self._faces)

    def _put_right(self, laid: Laid) -> None:
        """By the answers on offer, or by the correction for a pass. Failing those, with a sheet written afresh."""
        sheet = self.keeper.sheet
        taps = self._taps(sheet, MOST_TAPS)
        if taps is None and laid.after_pass and sheet.last_turn and not sheet.waiting:
            taps = [Correct("correct", (Change(moves.Pass(), before=sheet.last_turn.id),)), Plain("save")]
        with suppress(Problem):
            for tap in taps or ():
                self.keeper.act(tap, laid.until - LAST_MOMENT)
        if not self._is_right(sheet):
            fresh = Sheet(self._truth.setup, list(self._truth.events))
            self.keeper = Scorekeeper(fresh, Eyes(self._deck if self._faces else self._learned(laid)))
            self._phone.watcher = self.keeper.camera.watcher

    def _learned(self, laid: Laid) -> Deck:
        film, board = self._film, self._truth.match.board
        still = film.moment(laid.until - LAST_MOMENT)[0]
        scene = film.scene(still := Still(as_placed(board), still.bumps, still.is_pushed, still.is_relit))
        corners = {cell: scene.corners.get(piece) for cell, piece in film.pieces(still).items()}
        outlines = [Outline(cell, (each + 0.5).tolist()) for cell, each in corners.items() if each is not None]
        return learned(blank_deck(), Photo(scene.photo), outlines, board)

    def _taps(self, sheet: Sheet, most: int) -> list[Action] | None:
        if self._is_right(sheet) and not sheet.waiting:
            return []
        for tap in _on_offer(Scorekeeper(sheet).prompt) if most else ():
            with suppress(Problem):
                Scorekeeper(after := copy.deepcopy(sheet)).act(tap)
                if (rest := self._taps(after, most - 1)) is not None:
                    return [tap, *rest]
        return None


def _score(match: Match) -> list[tuple[str | None, int, int]]:
    """The player, points and tile count of each play."""
    return [(e.player, e.points, len(tiles_of(e))) for e in match.entries if isinstance(e.move, moves.Play)]


def _on_offer(prompt: prompts.Prompt) -> list[Action]:
    """Those in plain view."""
    match prompt:
        case prompts.Result():
            return [prompt.join.action] if prompt.join else [prompt.unsplit] if prompt.split else []
        case prompts.Provisional():
            return [prompt.finalise]
        case prompts.Whose():
            joins = [prompt.join.action] if prompt.join else []
            return [prompt.as_due, prompt.passed, *joins, *(way.action for way in prompt.two_turns)]
        case prompts.Rivals():
            return [choose for _, choose in prompt.choices]
        case prompts.ShareOut():
            return [*filter(None, [prompt.as_one]), *(way.action for way in (prompt.likeliest, *prompt.in_two))]
        case prompts.TakenBack():
            return [prompt.undo, prompt.go_on]
        case prompts.Doubt():
            return [*filter(None, [*prompt.tiles, prompt.no_tile, prompt.same, prompt.different])] or [prompt.confirm]
        case prompts.Proposal():
            return [prompt.save]
    return []
