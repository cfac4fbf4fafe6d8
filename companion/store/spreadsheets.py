"""Turns and results as CSV. There are no decimals, and dates are ISO, so only the separator depends on the country."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from datetime import datetime

from companion.game import moves
from companion.game.results import results
from companion.store import history, matches
from companion.store.database import Database

SEPARATORS = {"comma": ",", "semicolon": ";"}
COLUMNS = {
    "turns": ("match", "date", "turn", "player", "move", "tiles", "points", "total", "faults", "note"),
    "results": ("match", "date", "ending", "player", "rank", "won", "total", "turns", "best_play", "face_extra_points"),
}
# A spreadsheet would run the first kind as a formula, and turn the second into a number or a date.
NOT_TEXT = re.compile(r"\s*[=+\-@＝＋－＠].*|[\d\s.,:/%$eE+\-]*\d[\d\s.,:/%$]*|true|false|verdadero|falso", re.I | re.S)

Row = tuple[object, ...]


def spreadsheet(db: Database, kind: str, separator: str, match: str | None = None) -> bytes:
    """Of one match, or of the whole history."""
    chosen = [match] if match else [summary.id for summary in reversed(history.listed(db, history.Wanted(), most=-1))]
    out = io.StringIO()
    # Quoted text stays in one cell even if the file is opened with the other separator.
    writer = csv.writer(out, delimiter=SEPARATORS[separator], quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(COLUMNS[kind])
    for each in chosen:
        kept = matches.load(db, each)
        day = datetime.fromisoformat(kept.started).astimezone().strftime("%Y-%m-%d %H:%M")
        rows = _turns(kept) if kind == "turns" else _results(kept)
        writer.writerows((f"#{kept.id}", day, *map(_as_text, row)) for row in rows)
    return out.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads accents


def _as_text(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and NOT_TEXT.fullmatch(value) else value


def _turns(kept: matches.KeptMatch) -> Iterator[Row]:
    number = 0
    for entry in kept.sheet.match.entries:
        if entry.player in entry.totals and entry.player:
            number += entry.is_turn
            move = entry.move
            laid = len(move.tiles) if isinstance(move, moves.Play) else getattr(move, "count", 0)
            faults, total = " ".join(entry.verdict.rules), entry.totals[entry.player]
            yield (
                number,
                kept.names[entry.player],
                move.kind,
                laid,
                entry.points,
                total,
                faults,
                getattr(move, "note", ""),
            )


def _results(kept: matches.KeptMatch) -> Iterable[Row]:
    match = kept.sheet.match
    return [
        (match.ending or "unfinished", kept.names[r.name], r.rank, int(r.won), r.total, r.turns, r.best_play, r.extras)
        for r in results(match)
    ]
