"""The score sheet as it is kept on paper: a column for each player, a row for each round, and running totals."""

from dataclasses import dataclass, field

from companion.game import moves
from companion.game.match import Entry, Match, SheetLine


@dataclass
class Row:
    round: int | None = None
    boxes: dict[str, SheetLine] = field(default_factory=dict)
    remark: Entry | None = None  # something that happened and scored nothing


class PaperSheet:
    def __init__(self, match: Match) -> None:
        self.players = list(match.totals)
        self.rows: list[Row] = []
        self._round, self._opener = Row(), match.starter
        lines = {line.entry.id: line for line in match.lines if line.entry}
        self._add_rows(match, "starting_total", "head_start")
        turns = {entry.id for entry in match.entries if entry.is_turn}
        for entry in match.entries:
            is_about_hints = isinstance(entry.move, moves.Hint | moves.AllowHints)
            is_shown_on_its_turn = is_about_hints or getattr(entry.move, "about", None) in turns
            if entry.id in lines:
                self._write(lines[entry.id], entry.is_turn)
            elif not is_shown_on_its_turn and entry.move != moves.End("confirmed"):
                self.rows.append(Row(remark=entry))
        self._add_rows(match, "last_tile")

    def _add_rows(self, match: Match, *reasons: str) -> None:
        for reason in reasons:
            if boxes := {line.player: line for line in match.lines if line.reason == reason}:
                self.rows.append(Row(boxes=boxes))

    def _write(self, line: SheetLine, is_turn: bool) -> None:
        if not is_turn:
            self.rows.append(Row(boxes={line.player: line}))
            return
        if not self._round.round or line.player == self._opener or line.player in self._round.boxes:
            self.rows.append(Row((self._round.round or 0) + 1))
            self._round = self.rows[-1]
        elif any(line.player in row.boxes for row in self.rows[self.rows.index(self._round) + 1 :]):
            # A column reads downwards, so the rest of a round goes below an adjustment that came before it.
            self.rows.append(Row(self._round.round))
            self._round = self.rows[-1]
        self._round.boxes[line.player] = line
