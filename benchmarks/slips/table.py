"""One seeded game, in which the slips of a family evening come in any order, and on top of each other."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from benchmarks.slips.player import Stuck, answer, is_asked, is_true, mend
from benchmarks.slips.senses import PerfectCamera, PerfectEyes, photo_of
from companion.game import moves
from companion.game.board import neighbours
from companion.game.match import Match
from companion.game.referee import judge
from companion.game.tiles import Cell, Tile, Tiles, as_placed, without
from companion.problems import Problem
from companion.scorekeeper.actions import Credit, MakeMove, Place, Plain
from companion.scorekeeper.corrections import offers
from companion.scorekeeper.corrections.offers import Turn
from companion.scorekeeper.keeper import Scorekeeper
from companion.scorekeeper.latecomers import MayBeTwice, check_unseen
from companion.scorekeeper.sheet import Sheet
from datasets.drawing import pick
from datasets.games import random_game

SLIPS = 6  # the first word of every seed; training's is another
SLIP_SHARE, WATCHED_SHARE = 0.4, 0.2
SECONDS_A_TURN = 25, 55
STILL = 7  # seconds for which a watched table rests after a play
MOST_UNSEEN = 4  # turns in a row with no photo
Letter = Callable[[], object]


@dataclass(frozen=True)
class Slip:
    kind: str
    taps: int
    was_raised: bool  # it was asked about, or mended unasked


@dataclass
class Phone:
    outbox: list[tuple[Letter, moves.Move | None]] = field(default_factory=list)
    is_offline: bool = False


class Table:
    def __init__(self, seed: int, players: int | None = None) -> None:
        self._rng = rng = np.random.default_rng([SLIPS, seed])
        setup = moves.Setup(tuple("ABCD"[: players or rng.integers(2, 5)]))
        self._is_watched, self._camera = rng.random() < WATCHED_SHARE and not players, PerfectCamera()
        self.keeper = Scorekeeper(Sheet(setup), PerfectEyes(), self._camera)
        self.truth, self._plays = Match(setup), [turn.play for turn in random_game(rng)]
        self._turns, self._now, self._is_over = list[Turn](), 1e9, False
        self._phones, self._taps = [Phone(), Phone()], 0
        self.slips: list[Slip] = []

    def play(self) -> None:
        kinds: list[Callable[[], str | None]] = [self._changed, self._silent_pass, self._undone, self._discarded]
        if self._is_watched:
            kinds += [self._camera_away] * 2
        else:
            kinds += [self._skipped, self._skipped, self._repeated, self._mixed, self._offline, self._offline]
        while not self._is_over:
            self._episode(pick(self._rng, kinds) if self._turns and self._rng.random() < SLIP_SHARE else self._none)

    def play_by_rounds(self) -> None:
        """With one photo for each round."""
        while not self._is_over:
            self._episode(partial(self._skipped, len(self.truth.seats) - 1))

    def _episode(self, slip: Callable[[], str | None]) -> None:
        kind = slip() or slip.__name__.strip("_").replace("_", " ")
        was_raised = is_true(self.keeper, self._turns) or is_asked(self.keeper)
        taps, self._taps = self._taps + mend(self.keeper, self._turns, self._now), 0
        if kind != "none" or taps:
            self.slips.append(Slip(kind, taps, was_raised))

    def _lay(self) -> dict[Cell, Tile]:
        """The next true play, if there is one. Gives the table after it."""
        self._now += 1 if self._is_watched else self._rng.uniform(*SECONDS_A_TURN)
        if not self._is_over and self._plays:
            entry = self.truth.apply(moves.Play(as_placed(play := self._plays.pop(0))))
            self._turns.append(Turn(entry.player or "", entry.points, play))
            self._is_over = bool(self.truth.ending)
        else:
            self._is_over = True
        return dict(self.truth.board)

    def _pass(self) -> bool:
        """Only where a play follows it, and the bag still has tiles."""
        if self._is_over or not self._plays or self.truth.bag < 12:
            return False
        self._now += self._rng.uniform(*SECONDS_A_TURN) * (not self._is_watched)
        self._turns.append(Turn(self.truth.apply(moves.Pass()).player or "", 0, {}))
        return True

    def _show(self, table: Tiles, phone: Phone | None = None) -> None:
        if self._is_watched:
            self._camera.table = table
            for _ in range(STILL):
                self._now += 1
                self.keeper.frame(self._camera.frame(self._now))
        elif phone and phone.is_offline:
            self._now, taken = self._now + 1, self._now + 1
            phone.outbox.append((lambda: self.keeper.photo(photo_of(table), taken, self._now), None))
        else:
            self._now += 1
            self.keeper.photo(photo_of(table), self._now)

    def _make(self, move: moves.TurnMove, phone: Phone) -> None:
        action, taken = MakeMove("move", move), self._now
        if phone.is_offline:
            phone.outbox.append((lambda: self.keeper.act(action, taken, self._now), move))
        elif not self.keeper.sheet.is_over:
            self.keeper.act(action, taken)

    def _none(self) -> None:
        self._show(self._lay())

    def _skipped(self, photos: int | None = None) -> str:
        start, table = len(self._turns), self.truth.board
        for _ in range((photos or self._rng.integers(1, MOST_UNSEEN + 1)) + 1):
            table = self._lay()
        self._show(table)
        return f"photo of {len(self._turns) - start} turns" if len(self._turns) - start > 1 else "none"

    def _any_turn(self, phone: Phone, may_skip: bool) -> bool:
        """A turn that is photographed, skipped, typed, tapped in or passed. Gives whether it was skipped."""
        how = pick(self._rng, ["photo", "typed", "tapped", "pass", *["skipped"] * may_skip * 2])
        if how == "pass" and self._pass():
            self._make(moves.Pass(), phone)
            return False
        count, table = len(self._turns), self._lay()
        turn, board = self._turns[-1], self.keeper.sheet.match.board
        if len(self._turns) == count or how == "skipped":
            return True
        is_up_to_date = not phone.is_offline and board == without(table, turn.tiles) and not is_asked(self.keeper)
        if how == "typed":
            self._make(moves.TypedPoints(turn.points, len(turn.tiles)), phone)
        elif how == "tapped" and is_up_to_date:
            self._make(moves.Play(as_placed(turn.tiles)), phone)
        else:
            self._show(table, phone)
            self._taps += answer(self.keeper, self._turns, self._now)
        return False

    def _mixed(self) -> None:
        skipped = 0
        for _ in range(self._rng.integers(1, 7)):
            skipped = (skipped + 1) * self._any_turn(pick(self._rng, self._phones), skipped < MOST_UNSEEN)
        self._show(self._lay(), pick(self._rng, self._phones))

    def _offline(self) -> None:
        """One phone or both. Each sends all that waits when it comes back, and the table may answer in between."""
        self._phones[0].is_offline, self._phones[1].is_offline = True, self._rng.random() < 0.7
        sheet = self.keeper.sheet
        seen, refused = (len(sheet.events), sheet.pending.draft), []
        self._mixed()
        for phone in (self._phones[index] for index in self._rng.permutation(2)):
            self._now += 3
            has_missed = seen != (len(sheet.events), sheet.pending.draft)
            for letter, move in phone.outbox:
                try:
                    before = sheet.match
                    letter()
                    if has_missed:
                        check_unseen(before, sheet, move)
                except MayBeTwice:
                    self._taps += 1  # Send now
                except Problem:
                    refused.append(letter)
            phone.outbox, phone.is_offline = [], False
            self._taps += answer(self.keeper, self._turns, self._now) if self._rng.random() < 0.5 else 0
        # A wrong owner can end the game early. What was refused then is discarded, and the next photo shows it.
        if refused and not self.keeper.sheet.match.ending and not is_asked(self.keeper):
            self._show(self.truth.board)

    def _repeated(self) -> None:
        """A copy of a photo comes again at once, or after the next, with its time or without."""
        self._show(table := self._lay())
        taken = self._now
        if self._rng.random() < 0.5:
            self._show(self._lay())
        self._now += 3
        self.keeper.photo(photo_of(table), pick(self._rng, [taken, self._now]), self._now)

    def _camera_away(self) -> None:
        for _ in range(self._rng.integers(1, MOST_UNSEEN + 1)):
            self._now += SECONDS_A_TURN[0]
            table = self._lay()
        self._show(table)

    def _changed(self) -> None:
        """One of the player's tiles is first laid elsewhere, and scored there."""
        board, table = dict(self.truth.board), self._lay()
        free = sorted({beside for cell in board for beside in neighbours(cell)} - table.keys())
        tries = ({cell: tile} for cell in free for at, tile in table.items() if at not in board)
        if not self._is_over and (first := next((play for play in tries if judge(board, play).legal), None)):
            self._show(board | first)
            self._now += 3
            # If that won the game, no camera looks on.
            if self.keeper.sheet.is_over:
                self._step(offers.undo)
        self._show(table)

    def _silent_pass(self) -> None:
        self._pass()
        self._show(self._lay())

    def _undone(self) -> None:
        """The last step is undone by mistake. It is redone, or the next photo shows its tiles again."""
        self._none()
        mend(self.keeper, self._turns, self._now)
        self._step(offers.undo)
        if self._is_over or self._rng.random() < 0.5:
            self._step(offers.redo)
        else:
            self._none()

    def _discarded(self) -> None:
        """A wrong correction is discarded, or saved and undone, or saved and corrected back."""
        sheet = self.keeper.sheet
        turn, cell = pick(self._rng, sheet.turns), pick(self._rng, sorted(sheet.match.board))
        wrong = Credit("credit", turn.id, points=turn.points + 1) if turn.points else Place("place", cell)
        self.keeper.act(wrong, self._now)
        how = pick(self._rng, ["discard", "undo", "correct"] if turn.points else ["discard", "undo"])
        if sheet.pending.proposal:
            self.keeper.act(Plain("discard" if how == "discard" else "save"), self._now)
        if how == "undo":
            self._step(offers.undo)
        if how == "correct":
            mend(self.keeper, self._turns, self._now)
        self._none()

    def _step(self, offer: Callable[[Sheet], offers.StepOffer | None]) -> None:
        if not (step := offer(self.keeper.sheet)):
            raise Stuck(f"{offer.__name__} is not on offer")
        self.keeper.act(step.action, self._now)
        self._taps += 1
