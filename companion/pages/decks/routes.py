"""Teaching, reviewing and keeping decks."""

import io
from functools import cache

from flask import Blueprint, Response, abort, g, jsonify, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter
from werkzeug.utils import secure_filename

from companion.game.moves import LONGEST_NAME
from companion.game.tiles import TRAITS, Tile
from companion.pages.decks.edits import FEWEST_TILES, Edit, count_is_doubtful
from companion.pages.guards import opens_with
from companion.pages.language import language
from companion.pages.pictures import Art
from companion.pages.replies import file_name, in_words, sent, takes_up_to
from companion.pages.services import Lesson, db, new_deck_name, one_at_a_time, services
from companion.printing.printed import Paper
from companion.problems import N_, Problem
from companion.store import decks, matches
from companion.store.database import new_id
from companion.text import clean_name
from companion.translations import catalogue
from companion.vision.deck import MOST_DECK_BYTES, Deck
from companion.vision.photo import MOST_BYTES, as_jpeg, decode
from companion.vision.teaching import mending
from companion.vision.teaching.lesson import MOST_PHOTOS, TooAlike, samples_in, sort_samples
from companion.vision.teaching.portraits import portraits

routes = Blueprint("decks", __name__)
EDIT = TypeAdapter(Edit)


@routes.get("/decks")
def listed() -> str:
    return render_template(
        "decks/list.html",
        arts=[Art(kept) for kept in decks.listed(db())],
        printed=Art(decks.load(db(), decks.PRINTED)),
        binned=decks.listed(db(), decks.Bin.IN),
    )


@routes.get("/print/<any(a4, letter):paper>.pdf")
@opens_with("any")
def print_and_play(paper: Paper) -> Response:
    return send_file(io.BytesIO(_pdf(paper, language())), "application/pdf", download_name=f"facegram-{paper}.pdf")


@cache
def _pdf(paper: Paper, tag: str) -> bytes:
    from companion.printing.sheets import pdf  # a browser has no Pillow, so its site is built with the PDFs ready

    return pdf(paper, catalogue(tag).gettext)


@routes.get("/decks/new")
def teach() -> str:
    name = request.args.get("lesson") or new_id()
    with services().memory:
        lesson = services().lessons.get(name)
    return render_template("decks/teach.html", name=name, lesson=lesson, art=Art(decks.sample(db())))


@routes.get("/decks/new/<name>/alike.jpg")
def alike(name: str) -> Response:
    with services().memory:
        missing = services().lessons.get(name, Lesson()).missing
    if not isinstance(missing, TooAlike):
        abort(404)
    return Response(as_jpeg(missing.picture, 90), mimetype="image/jpeg")


@routes.post("/api/decks/teach")
@takes_up_to(MOST_BYTES)
@one_at_a_time
def teach_from_photo() -> ResponseReturnValue:
    name, data = request.args.get("lesson") or new_id(), request.get_data()
    with services().memory:
        lesson = services().lessons.setdefault(name, Lesson())
    if len(lesson.samples) >= MOST_PHOTOS:
        raise Problem(N_("That is too many photos for one deck. Start again, with every tile in one photo."))
    lesson.samples.append(samples_in(decode(data, file_name())))
    try:
        deck = sort_samples(lesson.samples)
    except Problem as problem:
        lesson.missing = problem.with_traceback(None)
        return jsonify(id=None, lesson=name, missing=in_words(problem), next=url_for("decks.teach", lesson=name))
    with services().memory:
        services().lessons.pop(name, None)
    return _kept(deck, "")


@routes.post("/api/decks/import")
@takes_up_to(MOST_DECK_BYTES)
def import_deck() -> ResponseReturnValue:
    deck = Deck.from_bytes(request.get_data(), file_name())
    return _kept(deck, clean_name(file_name().rsplit(".", 1)[0])[:LONGEST_NAME])


def _kept(deck: Deck, name: str) -> ResponseReturnValue:
    deck_id = decks.add(db(), deck, name or new_deck_name())
    return jsonify(id=deck_id, next=url_for("decks.review", deck=deck_id))


@routes.get("/decks/<deck>")
def review(deck: str) -> str:
    return render_template("decks/review.html", art=Art(decks.load(db(), deck)))


@routes.get("/decks/<deck>/fix/<int(max=5):colour>-<int(max=5):expression>")
def fix(deck: str, colour: int, expression: int) -> str:
    return render_template("decks/fix.html", art=Art(decks.load(db(), deck)), tile=Tile(colour, expression))


@routes.post("/api/decks/<deck>")
def edit(deck: str) -> ResponseReturnValue:
    form = sent(EDIT)
    decks.change(db(), deck, form.apply, clean_name(form.name or ""))
    return jsonify(id=deck, next=url_for("decks.review", deck=deck))


@routes.post("/api/decks/<deck>/photo")
@takes_up_to(MOST_BYTES)
@one_at_a_time
def add_photo(deck: str) -> ResponseReturnValue:
    old, whole_box = decks.load(db(), deck).deck, request.args.get("whole_box") == "1"
    new = mending.with_photo(old, decode(request.get_data(), file_name()), whole_box)
    if count_is_doubtful(old.legend, new.legend):
        copies = "".join(str(count) for row in new.legend.copies for count in row)
        return jsonify(id=deck, box=new.legend.box, saved=False, next=url_for("decks.count", deck=deck, copies=copies))
    decks.change(db(), deck, lambda _old: new)
    found = None if whole_box else len(old.legend.inferred) - len(new.legend.inferred)
    return jsonify(id=deck, box=new.legend.box, saved=True, next=url_for("decks.review", deck=deck, found=found))


@routes.get(f"/decks/<deck>/count/<string(length={TRAITS**2}):copies>")
def count(deck: str, copies: str) -> str:
    counts = [int(digit) if digit in "0123" else abort(404) for digit in copies]
    kept, total = decks.load(db(), deck), sum(counts)
    return render_template("decks/count.html", kept=kept, copies=counts, count=total, is_enough=total >= FEWEST_TILES)


@routes.post("/api/decks/<deck>/<any(remove, restore):verb>")
def move_to_bin(deck: str, verb: str) -> ResponseReturnValue:
    decks.set_binned(db(), deck, verb == "remove")
    return jsonify(id=deck, next=url_for("decks.listed") if verb == "remove" else None)


@routes.get("/decks/<deck>/file")
def export(deck: str) -> Response:
    kept = decks.load(db(), deck)
    name = f"{secure_filename(kept.name) or 'facegram'}.deck"
    return send_file(io.BytesIO(kept.deck.to_bytes()), "application/zip", as_attachment=True, download_name=name)


@routes.get(f"/decks/<deck>/tiles/<int(max={TRAITS - 1}):colour>-<int(max={TRAITS - 1}):expression>.jpg")
@opens_with("any")
def tile(deck: str, colour: int, expression: int) -> Response:
    if not (g.is_owner or deck == decks.SAMPLE or any(matches.deck_of(db(), match) == deck for match in g.matches)):
        abort(403)
    jpeg = as_jpeg(portraits(decks.load(db(), deck).deck)[colour, expression], 90)
    return Response(jpeg, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=31536000, immutable"})
