"""Three devices with clocks that disagree are edited at random, and exchange backups, games and links at random."""

import itertools
import os
import random
import secrets
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from types import SimpleNamespace

import pytest

from companion.game import log, moves
from companion.problems import Problem
from companion.store import (
    damage,
    database,
    decks,
    deleting,
    edits,
    history,
    match_files,
    matches,
    people,
    photos,
    statistics,
)
from companion.vision.deck import blank_deck
from tests.store.devices import Device

NAMES = ["Ana", "Luis", "Eva", "Jose", "José", "JOSÉ", "Lola"]
STEPS = 70
SEEDS = int(os.environ.get("SEEDS", 10))


def marked(deck, rng):
    pictures = deck.pictures.copy()
    pictures[0, 0, 0, 0] = [rng.randrange(256) for _ in range(3)]
    return replace(deck, pictures=pictures)


def ids(device, table):
    return [row[0] for row in device.db.run(f"SELECT id FROM {table} ORDER BY rowid")]


def edit(device, rng):
    db, blank = device.db, replace(blank_deck(), legend=replace(blank_deck().legend, moods=(None,) * 6))
    games, own_decks, players = (ids(device, table) for table in ("matches", "decks WHERE NOT hidden", "people"))
    match, deck, person, other = (rng.choice(of) if of else None for of in (games[:3], own_decks, players, players))

    def start():
        new = device.start(rng.sample(NAMES, 2), decks.add_blank(db, "Learned") if rng.random() < 0.4 else deck)
        for _ in range(3):
            device.photograph(new)

    def play():
        (device.photograph if rng.random() < 0.6 else device.score)(match, rng.randrange(3))
        if (learned := matches.load(db, match).deck) and learned not in own_decks:
            decks.save_learned(db, match, marked(blank, rng), listed=rng.random() < 0.2)

    def correct():
        if turns := matches.load(db, match).sheet.turns:
            device.correct(match, rng.randint(1, len(turns)), rng.randrange(9))

    def undo():
        if log.can_undo(device.events(match)):
            device.append(match, log.Event())

    def teach():
        decks.add(db, marked(replace(blank, legend=replace(blank.legend, learning=False)), rng), rng.choice(NAMES))

    choices = [start, teach]
    if match:
        choices += [play, correct] * 5 + [
            undo,
            lambda: device.finished(rng.sample(NAMES, 2), (rng.randrange(9), rng.randrange(9))),
            lambda: device.log(match, moves.Adjust(matches.load(db, match).sheet.match.player, rng.randrange(5))),
            lambda: device.log(match, moves.End("agreed")),
            lambda: deleting.set_binned(db, match, rng.random() < 0.6),
            lambda: deleting.keep_only(db, match),
            lambda: device.delete(match),
            lambda: history.set_day(db, match, date(2025, 1, rng.randint(1, 3))),
            lambda: people.rename(db, person, rng.choice([*NAMES, "Pepe", "Tía"])),
            lambda: people.merge(db, person, other),
            lambda: people.unmerge(db, person),
        ]
    if deck:
        choices += [
            lambda: decks.change(db, deck, lambda old: marked(old, rng)),
            lambda: decks.change(db, deck, lambda old: old, rng.choice(NAMES)),
            lambda: device.rename(deck, "colours", rng.randrange(3), rng.choice(NAMES)),
            lambda: device.rename(deck, "expressions", rng.randrange(3), rng.choice(NAMES)),
            lambda: decks.set_binned(db, deck, rng.random() < 0.7),
        ]
    with suppress(Problem):
        rng.choice(choices)()


def holdings(device):
    """Each event, each photo, and each deck that is not a game's own; in the bin or out of it."""
    games = device.db.run("SELECT id, coalesce(origin, id) FROM matches")
    return {
        *((game, event) for match, game in games for event in match_files.stored_log(device.db, match).ids),
        *device.jpegs().values(),
        *ids(device, "decks WHERE NOT hidden AND binned < 2"),
    }


def take(device, sent):
    """No import loses anything, damages anything, or makes a game count twice."""
    db, before = device.db, holdings(device)
    report = device.take(sent)
    assert before <= holdings(device)
    assert damage.find(db) == []
    rows = db.run("SELECT match, id FROM photos")
    assert {photos.existing(db, *row).relative_to(db.folder) for row in rows} == device.jpegs().keys()
    assert all(photos.load(db, *row).jpeg[2:-2].decode() == row["id"] for row in rows)
    counted = db.run(f"SELECT coalesce(origin, id) FROM matches m WHERE {statistics.COUNTED}")
    assert len(counted) == len(set(map(tuple, counted)))
    outside_the_bin = db.run("SELECT DISTINCT coalesce(origin, id) FROM matches WHERE NOT binned")
    assert len(device.games()) == len(outside_the_bin)
    return report


def assert_alike(devices):
    first, *others = (device.history() for device in devices)
    for other, part in itertools.product(others, first):
        assert other[part] == first[part], part
    return first


@pytest.mark.parametrize("seed", range(SEEDS))
def test_all_end_with_the_same_history_and_nothing_is_lost(seed, tmp_path, monkeypatch):
    rng, ticks = random.Random(seed), itertools.count(1_800_000_000)
    monkeypatch.setattr(secrets, "token_hex", lambda size: rng.randbytes(size).hex())
    monkeypatch.setattr(
        database, "datetime", SimpleNamespace(now=lambda zone: datetime.fromtimestamp(next(ticks), zone))
    )
    devices = [Device(tmp_path / name) for name in "abc"]
    error = {device: rng.choice([-50, 0, 50]) for device in devices}
    saved = []
    for _ in range(STEPS):
        device = rng.choice(devices)
        monkeypatch.setattr(edits, "time_ns", lambda device=device: (next(ticks) + error[device]) * 10**9)
        chance, source = rng.random(), rng.choice([other for other in devices if other is not device])
        if chance < 0.15:
            saved.append(source.backup())
            take(device, saved[-1] if chance < 0.12 else rng.choice(saved))
        elif chance < 0.27 and (games := ids(source, "matches")[:3]):
            match = rng.choice(games)
            saved.append(source.link(match) if chance < 0.24 else match_files.export_match(source.db, match))
            take(device, saved[-1])
        else:
            edit(device, rng)

    latest = [device.backup() for device in devices]
    for device in devices:
        others = [backup for other, backup in zip(devices, latest, strict=True) if other is not device]
        for backup in rng.sample(others, len(others)):
            take(device, backup)
    shared = assert_alike(devices)

    again = take(devices[0], devices[1].backup())
    assert (again.changed, again.games["added"], devices[0].history()) == ([], 0, shared)

    # Old backups and links too may arrive in any order.
    files, newcomers = [*saved[-4:], *latest], [Device(tmp_path / name) for name in "yz"]
    for newcomer in newcomers:
        for sent in rng.sample(files, len(files)):
            take(newcomer, sent)
    assert_alike(newcomers)
