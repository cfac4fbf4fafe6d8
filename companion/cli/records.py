"""`history`, `export`, `import` and `check`."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

import click

from companion.problems import Problem
from companion.store import backups, damage, history, match_files, people, photos, spreadsheets, upkeep
from companion.store.damage import Damage
from companion.store.database import FILE, DamagedDatabase, Database, usual_folder
from companion.text import folded

OUTCOMES = {
    "added": "added",
    "extended": "brought up to date",
    "known": "already here",
    "different": "kept beside a version that went on differently",
}


def list_history(
    data: Path | None, player: str | None, since: datetime | None, until: datetime | None, as_json: bool
) -> None:
    db = Database(data)
    alike = [note.id for note in people.notes(db) if player and folded(note.name) == folded(player)]
    if player and not alike:
        raise Problem("nobody called %(name)s has played here.", name=player)
    days = since.date() if since else None, until.date() if until else None
    found = {
        s.id: s for person in alike or [""] for s in history.listed(db, history.Wanted(person or None, *days), most=-1)
    }
    undecided = history.undecided(db)
    for summary in sorted(found.values(), key=lambda summary: (summary.started, summary.id), reverse=True):
        day = datetime.fromisoformat(summary.started).astimezone().strftime("%Y-%m-%d %H:%M")
        totals = ", ".join(f"{each.name} {each.total}{' (won)' * each.won}" for each in summary.players)
        state = {None: "  [unfinished]", "abandoned": "  [abandoned]"}.get(summary.ending, "")
        state += "  [has another version]" * (summary.id in undecided)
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
                file.writelines(backups.backup_pieces(db))
                if damaged := ", ".join(backups.damaged(db)):
                    click.echo(f"facegram: damaged, so not saved whole: {damaged}. Run `facegram check`.", err=True)
        partial.replace(out)
    finally:
        partial.unlink(missing_ok=True)
    click.echo(f"Wrote {out}")


def import_files(data: Path | None, paths: Sequence[Path], restore: bool, as_json: bool) -> None:
    db = Database(data)
    for path in paths:
        with path.open("rb") as source:
            report = backups.import_file(db, source, str(path), restore)
        if as_json:
            click.echo(json.dumps({"file": path.name, **report.as_json()}))
            continue
        told = [f"{count} game{'s' * (count != 1)} {OUTCOMES[kind]}" for kind, count in report.games.items() if count]
        click.echo(f"{path.name}: {', '.join(told) or 'no games'}")
        for heading, details in (("Changed", report.changed), ("Left", report.left)):
            for detail in details:
                click.echo(f"  {heading}: {detail.message % asdict(detail)}")
        if report.can_restore:
            click.echo("  To bring back what was deleted, import it again with --restore.")


def check(data: Path | None, mend: bool, as_json: bool) -> bool:
    """Gives whether all is sound."""
    if not ((folder := (data or usual_folder()).resolve()) / FILE).is_file():
        raise Problem("%(folder)s holds no games. Name the data folder with --data.", folder=folder)
    try:
        photos.settle_doubts(db := Database(folder))
        found = damage.find(db)
    except DamagedDatabase as error:
        found = [Damage("database", "", str(error.__cause__))]
    if mend and found and found[0].kind != "database":
        damage.mend(db, before := found)
        found = damage.find(db)
        for mended in () if as_json else [each for each in before if each not in found]:
            click.echo(f"Mended {mended.kind} {mended.id}.")
    if as_json:
        click.echo(json.dumps({"sound": not found, "damage": list(map(asdict, found))}))
        return not found
    for each in found:
        subject = {"database": "The database", "deck": f"Deck {each.id}"}.get(each.kind, f"Game {each.id}")
        click.echo(f"{subject}: {each.detail}.")
    click.echo("\nTo recover:" if found else f"Nothing in {folder} is damaged.")
    for step in _recovery({each.kind for each in found}, folder, tried_copies=mend):
        click.echo(f"- {step}")
    return not found


def _recovery(kinds: Collection[str], folder: Path, tried_copies: bool) -> Iterator[str]:
    copies = upkeep.dated_copies(folder)
    if "database" in kinds:
        yield f"Stop `facegram serve`, and move {folder / FILE} aside, with any {FILE}-wal and {FILE}-shm."
        if copies:
            yield f"Copy {copies[0]} to {folder / FILE}."
        yield "Run `facegram import` on your latest backups, from every device."
        return
    if copies and not tried_copies and ("game" in kinds or "deck" in kinds):
        yield "Run `facegram check --mend`. It takes the damaged games and decks from the dated copies."
    if kinds:
        yield "Run `facegram import` on a backup from before the damage. It mends games, decks and photos."
    if "totals" in kinds:
        yield "A game with the wrong totals then has two versions. Choose the right one on its page in History."
    if "game" in kinds:
        yield (
            "With no such backup, keep the turns before the damage: save a backup now, move the game to the bin,"
            " empty the bin, and import that backup with --restore."
        )
