"""Answers prompts when there is nobody to ask: with the best guess, which later photos may mend."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from companion.game import moves
from companion.game.log import replay
from companion.game.match import Entry, Match
from companion.game.referee import Rule
from companion.problems import Unread
from companion.scorekeeper import prompts
from companion.scorekeeper.actions import Action
from companion.scorekeeper.keeper import Scorekeeper
from companion.scorekeeper.prompts import Prompt
from companion.vision.photo import Photo
from companion.vision.reading import Reading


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
        self.sheet.plays_on = True

    def photo(self, photo: Photo) -> Outcome:
        before = self.sheet.turns
        try:
            reading = self.keeper.photo(photo)
        except Unread as problem:
            return Outcome("unreadable", False, self.sheet.match.player, self.sheet.match, message=str(problem))
        answered = self.answer()
        sure = reading.sure and not answered
        if scored := self.turns_since(before):
            replaces = any(isinstance(prompt, prompts.TakenBack) for prompt in answered) and self.lacks(before)
            return replace(self.scored(scored[-1], reading, sure), replaces=replaces)
        return self.unscored(reading, sure)

    def answer(self) -> list[Prompt]:
        """Until nothing more is asked. Gives what was."""
        answered = []
        while self.sheet.pending.draft and (action := self._choice(prompt := self.keeper.prompt)):
            answered.append(prompt)
            self.keeper.act(action)
        return answered

    def _choice(self, prompt: Prompt) -> Action | None:
        match prompt:
            case prompts.Rivals():
                return prompt.choices[0][1]
            case prompts.Doubt():
                return prompt.guess
            case prompts.TakenBack():
                draft = self.sheet.draft
                is_changed = draft.play and draft.reading.advice != "covered" and prompt.instead
                return prompt.undo if is_changed and prompt.instead and prompt.instead.legal else prompts.GO_ON
            case prompts.ShareOut():
                return prompt.as_one or next((way.action for way in (*prompt.ways, *prompt.firsts)), None)
            case prompts.Illegal() if prompt.verdict.rules == [Rule.FOURTH_COPY]:
                return prompt.overrule  # a misread, never the player's fault
        return None

    def turns_since(self, before: Sequence[Entry]) -> list[Entry]:
        """Leaves out a turn that hindsight put back before the last."""
        old, new = {turn.id for turn in before}, list[Entry]()
        for turn in self.sheet.turns:
            new = [] if turn.id in old else [*new, turn]
        return new

    def lacks(self, before: Sequence[Entry]) -> bool:
        return bool({turn.id for turn in before} - {turn.id for turn in self.sheet.turns})

    def scored(self, turn: Entry, reading: Reading, sure: bool) -> Outcome:
        assert isinstance(turn.move, moves.Play) and turn.player
        later = self.sheet.turns[self.sheet.turns.index(turn) + 1 :]
        match = self.sheet.before(later[0]) if later else replay(self.sheet.setup, self.sheet.events)
        return Outcome("scored", sure, turn.player, match, replace(reading, play=turn.move.tiles), turn.points)

    def unscored(self, reading: Reading, sure: bool) -> Outcome:
        match, draft = self.sheet.match, self.sheet.pending.draft
        if not draft or not draft.play:
            return Outcome("unchanged", sure, match.player, match, replace(reading, play=()))
        rules = [rule for rule in self.sheet.verdict.rules if rule is not Rule.FOURTH_COPY]
        return Outcome("illegal", sure, match.player, match, replace(reading, play=draft.reading.play), rules=rules)
