"""Devices with clocks that disagree are edited at random, and exchange their backups at random."""

import itertools
import random
from contextlib import suppress
from dataclasses import replace
from datetime import date

import pytest

from companion.game import moves
from companion.problems import Problem
from companion.store import decks, edits, history, match_files, matches, people
from companion.vision.deck import blank_deck
from tests.store.devices import Device

NAMES = ["Ana", "Luis", "Eva", "Jose", "José", "Lola"]
STEPS = 45


def marked(deck, rng):
    pictures = deck.pictures.copy()
    pictures[0, 0, 0, 0] = [rng.randrange(256) for _ in range(3)]
    return replace(deck, pictures=pictures)


def edit(device, rng):
    db, blank = device.db, blank_deck()
    # By age, since ids are random and the test must be the same each time.
    games, own_decks, players = (
        [row[0] for row in db.run(f"SELECT id FROM {table} ORDER BY rowid")]
        for table in ("matches", "decks WHERE NOT hidden", "people")
    )
    match, deck, person, other = (rng.choice(ids) if ids else None for ids in (games[:3], own_decks, players, players))

    def start():
        device.start(rng.sample(NAMES, 2), decks.add_blank(db, "Learned") if rng.random() < 0.4 else deck)

    def play():
        device.score(match, rng.randrange(3))
        if (learned := matches.load(db, match).deck) and learned not in own_decks:
            decks.save_learned(db, match, marked(blank, rng), listed=rng.random() < 0.2)

    def teach():
        whole = replace(blank, legend=replace(blank.legend, learning=False))
        decks.add(db, marked(whole, rng), rng.choice(NAMES))

    choices = [start, teach]
    if match:
        choices += [play] * 5 + [
            lambda: device.finished(rng.sample(NAMES, 2), (rng.randrange(9), rng.randrange(9))),
            lambda: device.photograph(match),
            lambda: device.log(match, moves.End("agreed")),
            lambda: history.set_binned(db, match, rng.random() < 0.7),
            lambda: history.set_day(db, match, date(2025, 1, rng.randint(1, 3))),
            lambda: people.rename(db, person, rng.choice([*NAMES, "Pepe", "Tía"])),
            lambda: people.merge(db, person, other),
            lambda: people.unmerge(db, person),
            lambda: history.empty_bin(db) if rng.random() < 0.3 else None,
        ]
    if deck:
        choices += [
            lambda: decks.change(db, deck, lambda old: marked(old, rng)),
            lambda: decks.change(db, deck, lambda old: old, rng.choice(NAMES)),
            lambda: decks.set_binned(db, deck, rng.random() < 0.7),
        ]
    with suppress(Problem):
        rng.choice(choices)()


def holdings(device):
    """Each game's log, each photo, and each deck that is not a game's own."""
    games = device.db.run("SELECT id, coalesce(origin, id) FROM matches")
    return (
        [(origin, device.events(match)) for match, origin in games],
        {path.read_bytes() for path in device.db.folder.rglob("*.jpg")},
        {deck for (deck,) in device.db.run("SELECT id FROM decks WHERE NOT hidden")},
    )


@pytest.mark.parametrize("seed", range(10))
def test_all_end_with_the_same_history_and_nothing_is_lost(seed, tmp_path, monkeypatch):
    rng, ticks = random.Random(seed), itertools.count(1_800_000_000)
    devices = [Device(tmp_path / name) for name in "abc"[: 2 + seed % 2]]
    error = {device: rng.choice([-50, 0, 50]) for device in devices}
    saved = []
    for _ in range(STEPS):
        device = rng.choice(devices)
        monkeypatch.setattr(edits, "time_ns", lambda device=device: (next(ticks) + error[device]) * 10**9)
        chance = rng.random()
        if chance < 0.2:
            source = rng.choice([other for other in devices if other is not device])
            saved.append(source.backup())
            device.take(saved[-1] if chance < 0.15 else rng.choice(saved))
            if chance < 0.03 and (game := source.db.one("SELECT id FROM matches ORDER BY rowid DESC")):
                device.take(match_files.export_match(source.db, game["id"]))
        else:
            edit(device, rng)

    held, latest = list(map(holdings, devices)), [device.backup() for device in devices]
    for device in devices:
        others = [backup for other, backup in zip(devices, latest, strict=True) if other is not device]
        for backup in rng.sample(others, len(others)):
            device.take(backup)
    for one, other in itertools.permutations(devices, 2):
        one.take(other.backup())  # only what an emptied bin hid can still be news
    shared = devices[0].history()
    assert [device.history() for device in devices[1:]] == [shared] * (len(devices) - 1)

    logs, photos, kept_decks = holdings(devices[0])
    for their_logs, their_photos, their_decks in held:
        for origin, events in their_logs:
            assert any((origin, events) == (other, log[: len(events)]) for other, log in logs)
        assert their_photos <= photos and their_decks <= kept_decks

    again = devices[0].take(devices[1].backup())
    assert (again.changed, again.left, again.games["known"]) == ([], [], len(logs))
    assert devices[0].history() == shared

    # Old backups too may arrive in any order.
    files, newcomers = [*saved[-3:], *latest], [Device(tmp_path / name) for name in "yz"]
    for newcomer in newcomers:
        for backup in rng.sample(files, len(files)):
            newcomer.take(backup)
    assert newcomers[0].history() == newcomers[1].history()
