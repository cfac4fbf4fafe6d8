"""Answers prompts when there is nobody to ask: with the best guess, which later photos may mend."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from companion.game.match import Entry, Match
from companion.game.referee import Rule, judge
from companion.game.tiles import as_placed, by_cell, without
from companion.problems import Unread
from companion.scorekeeper import prompts
from companion.scorekeeper.actions import Action, Plain
from companion.scorekeeper.keeper import Scorekeeper, Seen
from companion.scorekeeper.sheet import Draft, News, tiles_of
from companion.vision.live.frames import Frame
from companion.vision.photo import Photo
from companion.vision.reading import Question, Reading


@dataclass(frozen=True)
class Outcome:
    verdict: Literal["scored", "illegal", "unchanged", "unreadable"]
    sure: bool
    player: str
    match: Match  # as it stood afterwards
    reading: Reading = field(default_factory=Reading)
    points: int = 0
    rules: Sequence[Rule] = ()
    message: str = ""
    replaces: bool = False  # the last play, which was taken back
    time: float = 0


class Autopilot:
    def __init__(self, keeper: Scorekeeper) -> None:
        self.keeper, self.sheet = keeper, keeper.sheet
        self.sheet.unattended = True

    def photo(self, photo: Photo) -> Outcome:
        try:
            seen = self.keeper.photo(photo)
        except Unread as problem:
            return Outcome("unreadable", False, self.sheet.match.player, self.sheet.match, message=str(problem))
        answers = list(self._answers())
        sure, told = seen.reading.sure and not answers, [seen.news, *answers]
        if turns := self._turns(told):
            return replace(self._scored(turns[-1], seen.reading, sure), replaces=any(news.replaces for news in told))
        draft = self.sheet.pending.draft
        if not draft or not draft.play:
            return Outcome("unchanged", sure, self.sheet.match.player, self.sheet.match, replace(seen.reading, play=()))
        return self._illegal(replace(seen.reading, play=draft.reading.play), sure)

    def watch(self, frames: Iterable[Frame]) -> Iterator[Outcome]:
        """Tiles that could be several plays, or one illegal one, are told once the table shows which."""
        now = 0.0
        for frame in frames:
            now, waiting = frame.time, self.sheet.waiting[:1]
            is_untold = bool(waiting) and isinstance(self.keeper.prompt, prompts.ShareOut)
            if (seen := self.keeper.frame(frame)) and seen.news.withdrawn and is_untold:
                yield replace(self._illegal(waiting[0].reading, True), time=waiting[0].taken or now)
            if seen and (seen.final or seen.news.turns):
                yield from self._told(seen, now)
        # A recording that stops has no more tiles to wait for.
        if waiting := self.sheet.waiting:
            news = self.keeper.act(Plain("finalise"))
            yield from self._told(Seen(waiting[-1].reading, news, waiting[-1].provisional), now, is_last=True)

    def _told(self, seen: Seen, now: float, is_last: bool = False) -> Iterator[Outcome]:
        times = {len(self.sheet.match.board) + len(draft.play): draft.taken for draft in self.sheet.waiting[:-1]}
        is_other_hand = isinstance(self.keeper.prompt, prompts.Whose)
        start, answers = self.sheet.match, list(self._answers(is_last))
        told = [seen.news, *answers]
        turns = self._turns(told)
        for turn in turns:
            is_newest = turn is turns[-1] and not self.sheet.waiting
            is_own, notice = is_newest and bool(times), next(news.notice for news in told if turn.id in news.turns)
            is_split = (notice == "split" and not is_own) or ((notice == "either" or is_other_hand) and is_newest)
            whose = [Question("whose", tuple(sorted(tiles_of(turn))))] * is_split
            reading = replace(seen.reading, questions=(*seen.reading.questions, *whose))
            outcome = self._scored(turn, reading, reading.sure and (is_own or not answers))
            tiles = len(outcome.match.board)
            time = now if is_newest else times.get(tiles) or self._when_laid(tiles - len(start.board), now)
            yield replace(outcome, time=time, replaces=turn is turns[0] and any(news.replaces for news in told))
        prompt = self.keeper.prompt
        if seen.final and len(self.sheet.waiting) == 1 and isinstance(prompt, prompts.Illegal | prompts.CatchingUp):
            is_sure = seen.reading.sure and not answers and isinstance(prompt, prompts.Illegal)
            yield replace(self._illegal(self.sheet.draft.reading, is_sure), time=now)

    def _answers(self, is_last: bool = False) -> Iterator[News]:
        """Until nothing more is asked."""
        while (draft := self.sheet.pending.draft) and (action := self._choice(draft, is_last)):
            yield self.keeper.act(action)

    def _choice(self, draft: Draft, is_last: bool) -> Action | None:
        match, goes_on = self.sheet.match, any(not later.provisional for later in draft.later)
        match prompt := self.keeper.prompt:
            case prompts.Rivals():
                return prompt.choices[0][1]
            case prompts.Doubt():
                return prompt.guess
            case prompts.Whose():
                return prompt.as_due
            case prompts.CatchingUp() if goes_on or is_last:
                return prompt.action
            case prompts.TakenBack():
                is_changed = draft.play and draft.reading.advice != "covered" and prompt.instead
                return prompt.undo if is_changed and prompt.instead and prompt.instead.legal else prompts.GO_ON
            case prompts.ShareOut() if prompt.gap or goes_on or is_last or (draft.watched and not match.board):
                return prompt.as_one if prompt.verdict.legal else prompt.likeliest.action
            case prompts.ShareOut() if not draft.watched:
                return prompt.as_one if prompt.verdict.legal else None
            case prompts.Illegal() if prompt.verdict.rules == [Rule.FOURTH_COPY]:
                return prompt.overrule  # a misread, never the player's fault
            case prompts.Illegal() if goes_on:
                more = without(draft.later[0].play, draft.play)
                return prompt.overrule if judge(match.board | draft.play, more, match.rules).legal else prompt.take_back
        return None

    def _turns(self, told: Sequence[News]) -> list[Entry]:
        return [turn for turn in self.sheet.turns if any(turn.id in news.turns for news in told)]

    def _scored(self, turn: Entry, reading: Reading, sure: bool) -> Outcome:
        later = self.sheet.turns[self.sheet.turns.index(turn) + 1 :]
        match, reading = self.sheet.before(next(iter(later), None)), replace(reading, play=as_placed(tiles_of(turn)))
        return Outcome("scored", sure, turn.player or "", match, reading, turn.points)

    def _illegal(self, reading: Reading, sure: bool) -> Outcome:
        match = self.sheet.match
        rules = judge(match.board, by_cell(reading.play), match.rules).rules
        return Outcome(
            "illegal", sure, match.player, match, reading, rules=[r for r in rules if r is not Rule.FOURTH_COPY]
        )

    def _when_laid(self, tiles: int, otherwise: float) -> float:
        """By their count, since an opening's cells are numbered afresh at each reading."""
        alike = (pause.time for pause in reversed(self.keeper.camera.watcher.history) if len(pause.new) == tiles)
        return next(alike, otherwise)
