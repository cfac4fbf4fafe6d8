"""A tour of every screen. Each stop is a name and an address, or None where taps have led the phone there."""

from dataclasses import replace
from itertools import islice

import numpy as np

from companion.game.tiles import EVERY_TILE, as_placed
from companion.store import links, matches
from companion.vision.reading import Question
from datasets.games import random_game
from datasets.light import as_jpeg
from tests.support import kitchen
from tests.support.kitchen import shot, smudged
from tests.support.watched_tour import watched_screens

MATCH_PAGES = "more fix seats count screens settings invite scoreboard turns turns/4.0 cell/0/3"
MATCH_PAGES += " tileset turns/3.0/after turns/3.0/missing turns/3.0/share"
MATCH_PAGES += " tiles/challenge tiles/show?purpose=hint&player=Ana allowed"
MATCH_PAGES += " allowed?pick=4.0 allowed?entry=3.0&tiles=0.3.0.0"


def show_rack(phone, photo):
    phone.choose(phone.page.locator("[data-photo][data-source=gallery]"), [photo])


def rack_screens(site, phone):
    site.lay(match := site.start(), "R0 R1 R2")
    hint = f"/matches/{match}/tiles/show?purpose=hint&player=Luis"
    site.move(match, "hints", players=["Luis"])
    yield "rack-show", hint
    photo = kitchen.rack_shot("p5 p4 o3 y5 r4 r5")
    show_rack(phone, photo)
    for level in range(1, 5):
        yield f"hint-{level}", None
        phone.press("#rack > .primary" if level < 4 else "[data-step*=show]")
    yield "rack", None
    phone.press(".own-tiles button")
    yield "rack-pick", None
    phone.press("[data-hide]")

    def with_a_doubt(route):
        tap = route.request.post_data_json
        tap["rack"]["tiles"][0]["options"] = [[5, 5], [4, 5]]
        route.continue_(post_data=tap)

    show_rack(phone, photo)
    phone.page.route("**/rack", with_a_doubt, times=1)
    phone.press("[data-step*=show]")
    yield "rack-doubt", None
    site.move(match, "pass")
    phone.open(hint.replace("hint", "challenge"))
    show_rack(phone, photo)
    phone.press("[data-step*=settle]")
    yield "rack-answer", None


def unsent_screens(site, phone):
    match = site.start(deck=None)
    phone.open(f"/matches/{match}")
    phone.press(".totals .next button")
    phone.context.set_offline(True)
    site.move(match, "points", points=7)
    phone.key(7)
    phone.page.locator("#waiting:visible").wait_for()
    yield "offline", None
    phone.context.set_offline(False)
    phone.page.locator(".unsent").wait_for()
    phone.settle()
    yield "unsent", None
    phone.press(".unsent .discard")


def whole_game_screens(site):
    match = site.start(["Mamá", "Luis", "Abuelita", "Zoé"], faces=[2, 1, 4, 7])
    for turn in islice(random_game(np.random.default_rng(3)), 40):
        site.move(match, "play", tiles=as_placed(turn.play))
    yield "long", f"/matches/{match}"
    yield "long-pick", f"/matches/{match}/cell/0/0"
    site.move(match, "end", how="agreed")
    yield "long-summary", f"/history/{match}"


def history_screens(site, phone, match):
    yield "link", f"/matches/{match}/link"
    yield "link-paste", "/link"
    phone.open(f"/#{links.fragment(site.db, match)}")
    phone.page.locator("#replay").wait_for()
    yield "linked", None
    site.call("/api/import", site.ask("GET", f"/export/matches/{match}.json")[1])
    yield "imported", "/data?imported=1"
    twin = site.finished({"Anna": 100, "Pepe": 80})
    one, other = (site.db.one("SELECT id FROM people WHERE name = ?", name)[0] for name in ("Anna", "Ana"))
    yield "merge", f"/players/{one}/merge?into={other}"
    site.db.run("UPDATE matches SET setup = 'x' WHERE id = ?", twin)
    yield "damaged", f"/history/{twin}"


def learning_screens(site, phone):
    match, photographer = site.start(deck="learn"), kitchen.other_box(1, style="full-bleed")
    table = f"/matches/{match}"

    def photograph(drawing):
        state = site.photo(match, as_jpeg(photographer.photo(kitchen.table(drawing)).photo, 88))
        while state["screen"] == "question":
            state = site.act(match, "confirm")
        return state

    photograph("r0 r1 r2")
    yield "first-turn", table
    yield "learning-pick", f"{table}/allowed?pick=1.0"
    site.move(match, "hints", players=["Luis"])
    phone.open(f"{table}/tiles/show?purpose=hint&player=Luis")
    show_rack(phone, kitchen.other_rack_shot("r3 r4 r5 b3 g3 y4", 1, style="full-bleed"))
    yield "first-rack", None
    while not phone.page.locator("#rack .felt .new").count():
        phone.press("#rack > .primary, .tile-choices button")
    yield "first-hint", None
    phone.press("[data-step*=show]")
    phone.press(".own-tiles button")
    yield "rack-alike", None
    photograph("r0 r1 r2\nb0")
    state = photograph("r0 r1 r2 y3\nb0")
    yield "learning-illegal", table

    def doubt(sheet):
        draft = sheet.pending.draft
        pair = Question("same_colour", (min(draft.play), min(sheet.match.board)), otherwise=draft.reading.play)
        sheet.pending.draft = replace(draft, reading=replace(draft.reading, questions=(pair,)))

    matches.update(site.db, match, doubt)
    yield "same-colour", table
    site.move(match, "end", how="agreed")
    yield "half-learned", f"/decks/{state['deck']}"


def screens(site, phone):
    yield "home-first", "/"
    yield "new-first", "/new"
    yield "decks-none", "/decks"
    yield "history-none", "/history"
    deck, match = site.deck(), site.start(faces=[0, 1])
    table = f"/matches/{match}"
    yield "start", table
    yield "tiles-start", f"{table}/tiles/start"
    yield "tiles-own", f"{table}/tiles/show?purpose=start&player=Ana"
    site.photo(match, shot("r0 r1 r2\n..\n..\n..\n..\nb3 b4", tilt=5))
    yield "rivals", table
    site.act(match, "discard")
    site.lay(match, "R0 R1 R2")
    for drawing in ("r0 r1 r2\nb0\ng0", "r0 r1 r2\nb0\ng0 g3 g4"):
        site.photo(match, shot(drawing))
    site.photo(match, shot("r0 r1 r2 r3 r4 r5\nb0\ng0 g3 g4", side=20))
    yield "result", table
    phone.press(".dock .drawer > summary")
    yield "passing", None
    board = "r0 r1 r2 r3 r4 r5\nb0 {}\ng0 g3 g4 {}\n{}".format
    for name, photo in {
        "illegal": shot(board("", "g3", "")),
        "forgotten": shot(board(".. .. .. .. y5", "g5", "")),
        "corner": shot(board("", "g5 g1", ".. .. .. .. g2")),
        "stray": shot(board("", ".. p1", "")),
        "question": smudged(board("", "", "y0"), board("", "", "o0")),
        "missing": shot(board("", "", "y0").replace("r5", "")),
    }.items():
        site.photo(match, photo)
        if name == "corner":
            site.act(match, "unsplit")
        yield name, table
        if name in ("illegal", "corner"):
            phone.press(".citation summary")
            yield f"{name}-rule", None
        site.act(match, "discard")
    site.act(match, "place", cell=[3, 0], tile=[2, 0])
    yield "ready", table
    site.act(match, "discard")
    site.act(match, "correct", changes=[{"move": {"kind": "pass"}, "before": "3.0"}])
    yield "proposal", table
    site.act(match, "discard")
    site.move(match, "points", points=30)
    site.photo(match, shot(board("", "g5", "y0")))
    yield "miscounted", table
    site.act(match, "unsplit")
    yield "catch-up", table
    site.act(match, "catch_up")
    for page in MATCH_PAGES.split():
        yield page.replace("/", "-").replace("?", "-").split("=")[0], f"{table}/{page}"
    phone.open(f"{table}/turns/4.0")
    phone.press(".wrong > summary")
    yield "something-wrong", None
    site.move(match, "rules", rules={"show_unseen": True})
    yield "tiles-left", f"{table}/tiles/left"
    site.act(match, "undo")
    yield "undone", table
    yield "home", "/"
    site.move(match, "recount", bag=0, hands={"Ana": 0})
    yield "confirm-end", table
    site.move(match, "end", how="confirmed")
    yield "winner", table
    yield "card", f"{table}/card"
    names = ["María Fernanda", "Luis", "Abuelita", "José", "María Fernanda Guadalupe", "Pepe", "Ana", "Maximiliano"]
    yield "eight-players", f"/matches/{(crowd := site.start(names))}"
    yield "eight-seats", f"/matches/{crowd}/seats"
    site.lay(crowd, "R0 R1", "r0 r1 R2")
    yield "eight-playing", f"/matches/{crowd}"
    yield "eight-turns", f"/matches/{crowd}/turns"
    yield "eight-scoreboard", f"/matches/{crowd}/scoreboard"
    site.call(f"/api/matches/{crowd}/delete", {})
    for page in (
        "new",
        "rules",
        "owner",
        "decks",
        "decks/new",
        "check",
        "history",
        "history/add",
        "players",
        "records",
        "data",
    ):
        yield "home-" + page.replace("/", "-"), f"/{page}"
    phone.open("/new")
    phone.press("#setup > details > summary")
    yield "new-open", None
    typed = site.start(["Ana & Sofi", "Luis", "Abuelita"], deck=None, target=50, head_start={"Luis": 10})
    for points in (4, 12, 7, 5):
        site.move(typed, "points", points=points)
    yield "typed", f"/matches/{typed}"
    phone.press(".totals .next button")
    yield "keypad", None
    phone.press("#keypad summary")
    yield "keypad-other", None
    site.move(typed, "points", points=20)
    yield "near-the-end", f"/matches/{typed}"
    site.move(typed, "points", points=43)
    yield "target", f"/matches/{typed}"
    yield "home-result", "/"
    site.lay(round_of := site.start(["Ana", "Luis", "Eva", "Abuelita"]), "R0 R1 R2 R3 R4")
    for col, colour in ((0, 4), (2, 3), (4, 2)):
        site.act(round_of, "place", cell=[1, col], tile=[colour, col])
    assert site.act(round_of, "several_turns")["screen"] == "share"
    yield "three-turns", f"/matches/{round_of}"
    stuck = site.start()
    site.lay(stuck, "R0 R1")
    yield "trial", site.call(f"/api/matches/{stuck}/trials", shot("r0 r1 r2"))["next"]
    for _ in range(2):
        site.ask("POST", f"/api/matches/{stuck}/photo", shot({}))
    yield "rescue", f"/matches/{stuck}"
    yield "new-past", "/new?past=totals"
    yield "summary", f"/history/{match}"
    yield "player", "/players/" + site.db.one("SELECT id FROM people WHERE name = 'Ana'")[0]
    yield "lesson", site.call("/api/decks/teach", as_jpeg(kitchen.spread_out(EVERY_TILE[:30]), 90))["next"]
    yield "deck", site.call("/api/decks/teach", as_jpeg(kitchen.spread_out(EVERY_TILE[1:]), 90))["next"]
    yield "deck-fix", f"/decks/{deck}/fix/1-2"
    yield "deck-count", f"/decks/{deck}/count/{'2' * 36}"
    yield "checked", site.call(f"/api/checks?deck={deck}", shot(board("", "g3", "")))["next"]
    other_box = as_jpeg(kitchen.other_box(1, style="full-bleed").photo(kitchen.table("r0 r1 r2 y3\nb0")).photo, 88)
    yield "checked-untaught", site.call("/api/checks", other_box)["next"]
    yield from watched_screens(site)
    yield from learning_screens(site, phone)
    yield from rack_screens(site, phone)
    yield from unsent_screens(site, phone)
    sample = site.call("/api/sample", {})["id"]
    site.call(f"/api/matches/{sample}/sample-photo", {})
    yield "sample", f"/matches/{sample}"
    yield from whole_game_screens(site)
    yield from history_screens(site, phone, match)
    yield "error", "/matches/none"
