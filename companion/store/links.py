"""A whole game as the fragment of a link: its version, then its JSON, deflated and in base 32.

Capitals and digits are what a QR code holds best, and what no messenger changes.
"""

import base64
import json
import re
import zlib
from dataclasses import astuple, dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import accumulate, pairwise
from typing import Any

from pydantic import TypeAdapter

from companion.problems import N_, Problem
from companion.store import deck_notes, decks, match_files
from companion.store.database import Database, Id
from companion.store.deck_notes import DeckNote
from companion.store.drawn_tiles import Looks
from companion.store.import_report import Report
from companion.store.lineage import essence
from companion.store.match_files import MatchFile
from companion.store.merging import merge

VERSION = 1
MOST_BYTES = 256 * 2**10  # unpacked; a long game has under 20,000
MOST_LETTERS = 30_000
FRAGMENT = re.compile(r"G(\d{1,3})-([A-Z2-7]*)")
PERSON = "id", "name", "named_at", "merged_into", "merged_at"
# What deflating may refer to without sending it. It is part of the version.
USUAL = (
    b'{"id":"","started":[,0],"setup":{"players":["],"target":"rules":{"no_target":true}},"seats":{"":"},"people":[["'
    b'",0,null,0],["]],"deck":["",{"inks":["],"moods":["happy","laughing","sad","crying","angry","surprised","scared",'
    b'"worried","neutral","winking","cheeky","sleepy","loving","kissing","cool","dizzy"],"colours":["red","orange",'
    b'"yellow","green","blue","purple"]}],"waits":[],"events":[{"undoes":},"entry":"","regroups":true},{"move":{'
    b'"guessed":[[]],"kind":"look"}},{"move":{"how":"agreed","kind":"end"}}]},{"changes":[{"move":{"kind":"pass"}}]},'
    b'{"changes":[{"move":{"count":,"kind":"swap"}}]},{"changes":[{"move":{"points":,"kind":"points"}}]},'
    b'{"changes":[{"move":{"tiles":[[]],"kind":"play"}}]},{"changes":[{"move":{"tiles":[['
)
TOO_LONG = N_("This game is too long for a link. Export it as a file instead.")
SECOND = timedelta(seconds=1)
_LOOKS, _ID = TypeAdapter(Looks), TypeAdapter[str](Id)


@dataclass(frozen=True)
class Linked:
    file: MatchFile
    deck: str | None  # of the device that made the link; it may be here too
    looks: Looks | None


def fragment(db: Database, match: str) -> str:
    file = match_files.on_its_own(db, match)
    # Rounded up, so that a device that knows the exact times keeps them.
    seconds = [0, *(-((file.started - logged.at) // SECOND) for logged in file.events)]
    game = {
        "id": file.origin or file.id,
        "started": [round(file.started.timestamp() * 1000), file.dated_at],
        "setup": essence(file.setup),
        "seats": file.seats,
        "people": list(map(astuple, file.people)),
        "deck": file.deck and [file.deck.id, essence(Looks.of(decks.load(db, file.deck.id).deck))],
        "waits": [later - earlier for earlier, later in pairwise(seconds)],
        "events": [essence(logged.event) | ({"after": logged.after} if logged.after else {}) for logged in file.events],
    }
    text = json.dumps(game, separators=(",", ":"), ensure_ascii=False).encode()
    letters = base64.b32encode(deflated(text)).decode().rstrip("=")
    if len(text) > MOST_BYTES or len(letters) > MOST_LETTERS:
        raise Problem(TOO_LONG)
    return f"G{VERSION}-{letters}"


def deflated(text: bytes) -> bytes:
    packer = zlib.compressobj(9, strategy=zlib.Z_FILTERED, zdict=USUAL)
    return packer.compress(text) + packer.flush()


def read(link: str) -> Linked:
    """Takes the link or only its fragment, as typed or pasted."""
    damaged = Problem(N_("This link is damaged or cut short. Ask for it again, or scan its QR code."))
    if not (found := FRAGMENT.match("".join(link.rpartition("#")[2].split()).upper())):
        raise Problem(N_("That is not a link to a game. Paste all of it, with the part after #."))
    if int(found[1]) > VERSION:
        raise Problem(N_("This link was made by a newer FACEGRAM companion. Update this one."))
    try:
        letters, unpacker = found[2], zlib.decompressobj(zdict=USUAL)
        # Padded with zeros, since words may follow a pasted link and the stream marks its own end.
        text = unpacker.decompress(base64.b32decode(letters + "A" * (-len(letters) % 8)), MOST_BYTES + 1)
        if len(text) > MOST_BYTES:
            raise Problem(TOO_LONG)
        if not unpacker.eof:
            raise damaged
        return _unpacked(json.loads(text), damaged)
    except (zlib.error, ValueError, KeyError, TypeError, OverflowError, OSError, RecursionError, AttributeError):
        raise damaged from None


def _unpacked(game: dict[str, Any], damaged: Problem) -> Linked:
    (milliseconds, dated_at), (deck, looks) = game["started"], game["deck"] or (None, None)
    started = datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=milliseconds)
    times = (started + seconds * SECOND for seconds in accumulate(game["waits"]))
    raw = {
        "format": match_files.FORMAT, "version": 3, "id": game["id"], "started": started.isoformat(),
        "dated_at": dated_at, "setup": game["setup"],
        "players": [{"seat": seat, "name": seat, "person": person} for seat, person in game["seats"].items()],
        "people": [dict(zip(PERSON, person, strict=True)) for person in game["people"]],
        "events": [event | {"at": at.isoformat()} for event, at in zip(game["events"], times, strict=True)],
    }  # fmt: skip
    try:
        linked = Linked(
            match_files.checked(raw, ""), deck and _ID.validate_python(deck), looks and _LOOKS.validate_python(looks)
        )
        if linked.looks:
            linked.looks.deck()
    except Problem:
        raise damaged from None
    return linked


def take_in(db: Database, linked: Linked, restore: bool = True) -> tuple[str | None, Report]:
    """Gives the version that holds it. Whoever adds a game by hand wants it, even if they once deleted it."""
    with merge(db, restore=restore) as merging:
        note = None
        if linked.deck and (linked.deck in decks.BUILT_IN or decks.exists(db, linked.deck)):
            note = deck_notes.note(db, decks.load(db, linked.deck).id)
        elif linked.looks:
            note = DeckNote(linked.looks.id, "FACEGRAM", hidden=True)
            merging.add_deck(note, linked.looks.deck().to_bytes())
        merging.add_game([replace(linked.file, deck=note)])
    return holder(db, linked), merging.report


def holder(db: Database, linked: Linked) -> str | None:
    """The version here that has all of the link's events."""
    rows = db.run("SELECT id FROM matches WHERE (id = ?1 OR origin = ?1) AND NOT binned ORDER BY aside", linked.file.id)
    return next((match for (match,) in rows if linked.file.ids <= match_files.stored_log(db, match).ids), None)
