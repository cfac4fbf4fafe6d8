"""Past games, players and records."""

from dataclasses import dataclass
from datetime import date

from flask import Blueprint, Response, g, jsonify, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter

from companion.game.moves import Name
from companion.pages.guards import opens_with
from companion.pages.history import summaries
from companion.pages.match.table_view import TableView
from companion.pages.replies import in_words, sent
from companion.pages.services import db
from companion.problems import N_, Problem
from companion.store import deleting, history, people, statistics

routes = Blueprint("history", __name__)


@dataclass(frozen=True)
class PlayerEdit:
    name: Name | None = None
    merge_into: str | None = None
    unmerge: bool = False


@dataclass(frozen=True)
class NewDate:
    day: date


PLAYER_EDIT, NEW_DATE = TypeAdapter(PlayerEdit), TypeAdapter(NewDate)


def _day(name: str) -> date | None:
    try:
        day = date.fromisoformat(typed) if (typed := request.args.get(name, "").strip()) else None
        if day and day.year not in history.YEARS:
            raise ValueError
    except ValueError:
        raise Problem(N_("That is not a date that I can use. Write it as 2026-12-25.")) from None
    return day


@routes.get("/history")
def listed() -> str:
    wanted = history.Wanted(request.args.get("player") or None, _day("since"), _day("until"), request.args.get("after"))
    games = history.listed(db(), wanted, history.PAGE + 1)
    return render_template(
        "history/list.html",
        games=games[: history.PAGE],
        more=len(games) > history.PAGE,
        wanted=wanted,
        undecided=[history.summary(db(), match) for match in history.undecided(db())],
        people=people.everyone(db()),
    )


@routes.get("/history/add")
def add() -> str:
    return render_template("history/add.html")


@routes.get("/history/<match>")
@opens_with("table")
def summary(match: str) -> ResponseReturnValue:
    game = history.summary(db(), match)
    try:
        t = TableView(match)
    except Problem as problem:
        return render_template("history/damaged.html", game=game, message=in_words(problem)), 422
    return render_template(
        "history/summary.html",
        t=t,
        game=game,
        chart=summaries.running_totals(t),
        board=summaries.final_board(t),
        bg_stats=summaries.bg_stats_link(t, history.time_taken(db(), match)),
        others=history.other_versions(db(), match) if g.is_owner else [],
        counts=match in history.undecided(db()),
        today=date.today(),
    )


@routes.post("/api/matches/<match>/date")
def correct_date(match: str) -> Response:
    history.set_day(db(), match, sent(NEW_DATE).day)
    return jsonify(id=match)


@routes.post("/api/matches/<match>/<any(delete, restore):verb>")
def move_to_bin(match: str, verb: str) -> Response:
    deleting.set_binned(db(), match, verb == "delete")
    return jsonify(id=match)


@routes.post("/api/matches/<match>/keep")
def keep_version(match: str) -> Response:
    deleting.keep_only(db(), match)
    return jsonify(id=match)


@routes.post("/api/bin/empty")
def empty_bin() -> Response:
    deleting.empty_bin(db())
    return jsonify({})


@routes.get("/players")
def players() -> str:
    return render_template("history/players.html", rankings=statistics.rankings(db()))


@routes.get("/players/<person>")
def player(person: str) -> str:
    career = statistics.career(db(), who := people.load(db(), person))
    return render_template(
        "history/player.html",
        who=who,
        career=career,
        trend=summaries.trend(career, people.faces(db(), [who]).get(who.name, 0)),
        others=people.everyone(db()),
        alike=people.lookalikes(db(), who),
        merged=people.merged_into(db(), who),
    )


@routes.get("/players/<person>/merge")
def confirm_merge(person: str) -> str:
    one, other = people.check_merge(db(), person, request.args.get("into", ""))
    return render_template("history/merge.html", one=one, other=other)


@routes.post("/api/players/<person>")
def edit_player(person: str) -> Response:
    form = sent(PLAYER_EDIT)
    with db().writing():
        if form.unmerge:
            people.unmerge(db(), person)
        if form.name:
            people.rename(db(), person, form.name)
        if form.merge_into:
            people.merge(db(), person, form.merge_into)
    return jsonify(next=url_for("history.player", person=people.load(db(), person).id))


@routes.get("/records")
def records() -> str:
    return render_template("history/records.html", records=statistics.records(db()))
