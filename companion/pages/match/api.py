"""The JSON routes of a match."""

import time
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any

from flask import Blueprint, Response, abort, g, jsonify, request
from pydantic import TypeAdapter

from companion.game.tiles import as_placed
from companion.pages.guards import opens_with
from companion.pages.home import sample
from companion.pages.match.table_view import TableView
from companion.pages.match.trouble import asked_about
from companion.pages.replies import file_name, in_words, request_id, sent, takes_up_to, time_taken
from companion.pages.services import LEARN, Original, db, new_deck_name, one_at_a_time, services
from companion.problems import N_, Problem, Unread
from companion.scorekeeper.actions import Action, MakeMove, is_remark
from companion.scorekeeper.keeper import Scorekeeper
from companion.scorekeeper.latecomers import MayBeTwice, check_unseen
from companion.scorekeeper.sheet import Sheet
from companion.store import decks, matches
from companion.vision.photo import MOST_BYTES, decode

routes = Blueprint("match_api", __name__, url_prefix="/api/matches/<match>")


@dataclass(frozen=True)
class DeckChoice:
    deck: str


ACTION, DECK_CHOICE = TypeAdapter[Action](Action), TypeAdapter(DeckChoice)


@routes.get("")
@opens_with("watch")
def state(match: str) -> Response:
    t = TableView(match)
    reply = jsonify(
        id=match,
        revision=t.kept.revision,
        screen=t.screen,
        players=t.match.seats,
        names=t.kept.names,
        player=t.match.player,
        totals=t.match.totals,
        bag=t.match.bag,
        board=as_placed(t.match.board),
        colours=t.legend.colours,
        expressions=t.legend.expressions,
        moods=t.art.legend.moods,
        ending=t.match.ending,
        winners=t.match.winners,
        entries=[
            {"id": e.id, "move": asdict(e.move), "player": e.player, "points": e.points, "rules": e.verdict.rules}
            for e in t.match.entries
        ],
        draft=_draft(t.sheet),
        deck=t.kept.deck,
        hands_free=asdict(t.hands_free),
    )
    reply.set_etag(f"{t.kept.revision}.{t.art.kept.revision}")
    reply.make_conditional(request)
    return reply


def _draft(sheet: Sheet) -> dict[str, Any] | None:
    if not (draft := sheet.pending.draft):
        return None
    questions = [asdict(question) for question in draft.reading.questions]
    return {
        "tiles": draft.reading.play,
        "points": sheet.verdict.points,
        "rules": sheet.verdict.rules,
        "questions": questions,
        "provisional": draft.provisional,
    }


def _has_missed_something(match: str) -> bool:
    return request.args.get("seen", type=int) not in (None, matches.revision(db(), match))


@routes.errorhandler(MayBeTwice)
def _ask_first(problem: MayBeTwice) -> tuple[Response, int]:
    """Sent again with this revision as `seen`, it is taken."""
    match = (request.view_args or {})["match"]
    return jsonify(error=in_words(problem), revision=matches.revision(db(), match)), 409


@routes.post("/actions")
@opens_with("table")
def act(match: str) -> Response:
    action, taken = sent(ACTION), time_taken()
    revision = None if is_remark(action) else request.args.get("revision", type=int)
    now = time.time() if "age" in request.args and "revision" not in request.args else None
    guests = request.args.getlist("guest")

    def perform(keeper: Scorekeeper) -> None:
        guess, before = asked_about(keeper.sheet), keeper.sheet.match
        keeper.act(action, taken, now)
        if now and isinstance(action, MakeMove) and _has_missed_something(match):
            check_unseen(before, keeper.sheet, action.move)
        services().trouble(match).after_action(action, guess, keeper.sheet)

    services().games.keep_score(match, perform, revision, request_id(), guests)
    if feed := services().feed_if_any(match):
        feed.after(action)
    return state(match)


@routes.post("/photo")
@opens_with("table")
@takes_up_to(MOST_BYTES)
def photo(match: str) -> Response:
    _take_photo(match, request.get_data(cache=False), time_taken())
    return state(match)


@one_at_a_time
def _take_photo(match: str, data: bytes, taken: float) -> None:
    """The sheet is loaded once it is this photo's turn, so a second photo of one play finds nothing new."""
    picture = cache(lambda: decode(data, file_name()))

    def take(keeper: Scorekeeper) -> None:
        if keeper.eyes:
            with services().memory:
                services().originals[match] = Original(data, keeper.eyes.deck, keeper.known)
        # Nothing can have overtaken a phone that had seen the game as it is.
        is_newest = request.args.get("seen", type=int) == matches.revision(db(), match)
        before = keeper.sheet.match
        keeper.photo(picture(), taken, None if is_newest else time.time())
        if _has_missed_something(match):
            check_unseen(before, keeper.sheet)
        services().trouble(match).after_photo(keeper.sheet)

    try:
        services().games.keep_score(match, take, request=request_id())
    except Unread:
        services().trouble(match).unread += 1
        raise


@routes.post("/sample-photo")
@opens_with("table")
@one_at_a_time
def sample_photo(match: str) -> Response:
    def take(keeper: Scorekeeper) -> None:
        if not matches.load(db(), match).sample:
            raise Problem(N_("The sample game has no more photos."))
        data = sample.take_next_photo(keeper)
        with services().memory:
            services().originals[match] = data

    services().games.keep_score(match, take, request=request_id())
    return state(match)


@routes.post("/deck")
@opens_with("table")
@one_at_a_time
def change_deck(match: str) -> Response:
    deck = sent(DECK_CHOICE).deck
    if deck not in (LEARN, decks.PRINTED) and not g.is_owner:
        abort(403)
    if deck != LEARN and not decks.load(db(), deck).playable:
        raise Problem(N_("This deck is only part of one, so it cannot be played with."))
    services().games.change_deck(match, None if deck == LEARN else deck, new_deck_name(), request_id())
    with services().memory:
        services().troubles.pop(match, None)
    return state(match)
