"""`history`, `export` and `import`."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

import click

from companion.problems import Problem
from companion.store import backups, history, match_files, people, spreadsheets
from companion.store.database import Database
from companion.text import folded

OUTCOMES = {
    "added": "added",
    "extended": "brought up to date",
    "known": "already here",
    "different": "left out, because the copy here went on differently",
}


def list_history(
    data: Path | None, player: str | None, since: datetime | None, until: datetime | None, as_json: bool
) -> None:
    db = Database(data)
    alike = [person.id for person in people.everyone(db) if player and folded(person.name) == folded(player)]
    if player and not alike:
        raise Problem("nobody called %(name)s has played here.", name=player)
    days = since.date() if since else None, until.date() if until else None
    found = {
        s.id: s for person in alike or [""] for s in history.listed(db, history.Wanted(person or None, *days), most=-1)
    }
    for summary in sorted(found.values(), key=lambda summary: summary.started, reverse=True):
        day = datetime.fromisoformat(summary.started).astimezone().strftime("%Y-%m-%d %H:%M")
        totals = ", ".join(f"{each.name} {each.total}{' (won)' * each.won}" for each in summary.players)
        state = {None: "  [unfinished]", "abandoned": "  [abandoned]"}.get(summary.ending, "")
        click.echo(json.dumps(asdict(summary)) if as_json else f"{summary.id}  {day}  {totals}{state}")
    if not found and not as_json:
        click.echo("No games.")


def export(data: Path | None, out: Path, match: str | None, csv: str | None, separator: str) -> None:
    db, match = Database(data), match.strip().lstrip("#").lower() if match else None
    if not match and not csv and out.suffix.lower() in (".json", ".csv"):
        raise click.UsageError("a backup is a .zip file. Add --match ID for JSON, or --csv turns or --csv results.")
    # An export that fails must not cost the one that it would have replaced.
    partial = out.with_name(f"{out.name}.partial")
    try:
        with partial.open("wb") as file:
            if csv:
                file.write(spreadsheets.spreadsheet(db, csv, separator, match))
            elif match:
                file.write(match_files.export_match(db, match))
            else:
                backups.write_backup(db, file)
        partial.replace(out)
    finally:
        partial.unlink(missing_ok=True)
    click.echo(f"Wrote {out}")


def import_files(data: Path | None, paths: Sequence[Path]) -> None:
    db = Database(data)
    for path in paths:
        with path.open("rb") as source:
            outcomes = backups.import_file(db, source, str(path))
        told = [f"{count} game{'s' * (count != 1)} {OUTCOMES[outcome]}" for outcome, count in outcomes.items()]
        click.echo(f"{path.name}: {', '.join(told) or 'no games'}")
