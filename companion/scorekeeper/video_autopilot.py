"""The autopilot for a watched table. Where tiles could be read two ways, it reports them once the next play shows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from companion.game.match import Entry
from companion.game.referee import judge
from companion.game.tiles import Cell, by_cell
from companion.scorekeeper import prompts
from companion.scorekeeper.actions import Share
from companion.scorekeeper.autopilot import Autopilot, Outcome
from companion.scorekeeper.keeper import Scorekeeper
from companion.scorekeeper.sheet import tiles_of, without
from companion.vision.live.frames import Frame
from companion.vision.reading import Question, Reading


@dataclass(frozen=True)
class Standoff:
    """Tiles that are not one legal play. They will be taken back, or the game will go on over them."""

    illegal: Outcome
    plays: tuple[tuple[Cell, ...], ...]  # what they are if it goes on

    @property
    def cells(self) -> set[Cell]:
        return {cell for play in self.plays for cell in play}


class VideoAutopilot(Autopilot):
    def __init__(self, keeper: Scorekeeper) -> None:
        super().__init__(keeper)
        self._standoff: Standoff | None = None
        self._reported: list[Entry] = []
        self._unreported: list[Outcome] = []  # the turns of a standoff that the sheet has already split

    def watch(self, frames: Iterable[Frame]) -> Iterator[Outcome]:
        reading, now = Reading(), 0.0
        for frame in frames:
            now, seen = frame.time, self.keeper.frame(frame)
            if seen and seen.reading:
                reading = seen.reading
                yield from self.take(now, reading) if seen.final else ()
        # A recording that stops has no more tiles to wait for.
        if isinstance(prompt := self.keeper.prompt, prompts.Provisional):
            self.keeper.act(prompt.finalise)
            yield from self.take(now, reading)
        if self._standoff and len(self._standoff.plays) > 1 and not self._unreported and self.sheet.pending.draft:
            self.keeper.act(Share("share", self._standoff.plays))
            self._unreported = self._outcomes(self.turns_since(self._reported), now, reading, False, is_split=True)
        yield from self._unreported

    def take(self, now: float, reading: Reading) -> Iterator[Outcome]:
        """After a final reading has reached the sheet."""
        before, standoff, prompt = self._reported, self._standoff, self.keeper.prompt
        board = self.sheet.before(next(iter(self.turns_since(before)), None)).board
        if standoff and self._unreported and isinstance(prompt, prompts.TakenBack) and reading.advice != "covered":
            self.keeper.act(prompt.undo)
            before, self._unreported, self._standoff = before[: -len(self._unreported)], [], None
            yield standoff.illegal
        elif standoff and not self._unreported:
            if by_cell(reading.play).keys() == standoff.cells and self.sheet.pending.draft:
                return
            if by_cell(reading.play).keys() > standoff.cells and self._goes_on(standoff, prompt):
                self.keeper.act(Share("share", standoff.plays, overrule=True))
            elif len(standoff.plays) > 1 and not by_cell(reading.play).keys() > standoff.cells:
                yield standoff.illegal
            self._standoff = None
        answered = self.answer()
        sure, turns = reading.sure and not answered, self.turns_since(before)
        if not turns and not (self.sheet.pending.draft and self.sheet.draft.play):
            self._reported = self.sheet.turns
            return
        yield from self._unreported
        outcomes = self._outcomes(turns, now, reading, sure, is_split=len(turns) > 1)
        if outcomes and self.lacks(before):
            outcomes[0] = replace(outcomes[0], replaces=True)
        self._reported, self._unreported, self._standoff = self.sheet.turns, [], None
        if self.sheet.pending.notice == "split" and not standoff and len(turns) > 1:
            rules = judge(board, tiles_of(*turns), self.sheet.match.rules).rules
            illegal = Outcome("illegal", sure, outcomes[0].player, self.sheet.before(turns[0]), reading, 0, rules)
            self._standoff = Standoff(replace(illegal, time=now), tuple(tuple(tiles_of(turn)) for turn in turns))
            self._unreported = outcomes
            return
        yield from outcomes
        if isinstance(prompt := self.keeper.prompt, prompts.Illegal):
            plays = prompt.ways[0].action.plays if prompt.ways else (tuple(self.sheet.draft.play),)
            self._standoff = Standoff(replace(self.unscored(reading, sure), time=now), plays)
            yield from [self._standoff.illegal] if len(plays) == 1 else ()

    def _goes_on(self, standoff: Standoff, prompt: prompts.Prompt) -> bool:
        if not isinstance(prompt, prompts.Illegal | prompts.ShareOut):
            return False
        match, new = self.sheet.match, self.sheet.draft.play
        more = without(new, standoff.cells)
        return len(standoff.plays) > 1 or judge(match.board | without(new, more), more, match.rules).legal

    def _outcomes(self, turns: Sequence[Entry], now: float, seen: Reading, sure: bool, is_split: bool) -> list[Outcome]:
        outcomes = []
        for count, turn in enumerate(turns, 1):
            reading = seen
            if is_split or self.sheet.pending.notice == "either":
                whose = Question("whose", tuple(sorted(tiles_of(turn))))
                reading = replace(seen, questions=(*seen.questions, whose))
            time = now if count == len(turns) else self._when_laid(len(tiles_of(*turns[:count])), now)
            outcomes.append(replace(self.scored(turn, reading, sure and reading.sure), time=time))
        return outcomes

    def _when_laid(self, tiles: int, otherwise: float) -> float:
        """By their count, since an opening's cells are numbered afresh at each reading."""
        alike = (pause.time for pause in reversed(self.keeper.camera.watcher.history) if len(pause.new) == tiles)
        return next(alike, otherwise)
