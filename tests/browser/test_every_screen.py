"""Every screen, in both languages and both themes, small and sideways. Set SCREENSHOTS to a folder to keep them."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

from companion.game.sketch import sketch
from companion.game.tiles import EVERY_TILE, as_placed
from companion.scorekeeper.readings import take_frame
from companion.scorekeeper.sheet import Draft
from companion.store import matches
from companion.vision.reading import Question, Reading
from datasets.light import as_jpeg
from tests.support import kitchen
from tests.support.kitchen import shot, smudged

# Only the rules that can be serious are run, since the rest take most of the time.
SERIOUS_FAULTS = """async () => {
  const rules = axe._audit.rules.filter((rule) => rule.enabled && ["serious", "critical"].includes(rule.impact));
  const usual = rules.filter((rule) => !rule.tags.some((tag) => axe._audit.tagExclude.includes(tag)));
  const { violations } = await axe.run({ runOnly: usual.map((rule) => rule.id), resultTypes: ["violations"] });
  return violations.map((violation) => [violation.id, violation.nodes[0].html]);
}"""
# The cells of a board are left out: they reach 44 px by zooming.
SMALL_TARGETS = """() => [...document.querySelectorAll('button, a, select, summary, input')]
  .filter((one) => !one.closest('svg') && one.checkVisibility())
  .filter((one) => {
    const box = (one.closest('.check') ?? one).getBoundingClientRect();
    return Math.min(box.width, box.height) < 43.9;
  })
  .map((one) => one.outerHTML)"""
# What the table is told or asked, with its answers, must lie inside the screen and under nothing else.
OUT_OF_VIEW = """() => [...document.querySelectorAll(`.totals b, .dock > *, .keys button, main > .notice,
    :is(.rescue, .screen > :is(section:not(.guide), .rivals, .counting, .shares, .confirming))
      :is(h2, h3, p, button, a, summary, .share)`)]
  .filter((one) => one.checkVisibility())
  .filter((one) => {
    const { left, right, top, bottom } = one.getBoundingClientRect();
    const part = one.closest('main > *:not(.screen), .screen > *');
    const shows = (y) => part.contains(document.elementFromPoint((left + right) / 2, y));
    return right > innerWidth || !shows(top + 3) || !shows(bottom - 3);
  })
  .map((one) => one.textContent.trim().slice(0, 40))"""
SIZES = (320, 568), (390, 844), (844, 340)
MATCH_PAGES = "more way fix seats count screens settings invite scoreboard turns turns/4.0 cell/0/3"
MATCH_PAGES += " tileset turns/3.0/after turns/3.0/missing turns/3.0/share"
MATCH_PAGES += " tiles tiles/challenge tiles/show?purpose=hint&player=Ana allowed"
MATCH_PAGES += " allowed?pick=4.0 allowed?entry=3.0&tiles=0.3.0.0"


def watched_screens(site):
    match = site.start()
    table = f"/matches/{match}"
    site.lay(match, "R0 R1")
    site.call(f"/api/matches/{match}/hands-free", {"camera": "elsewhere", "speaker": "elsewhere"})
    yield "hands-free", f"{table}/hands-free"
    looks = {
        "provisional": ("r0 r1 R2", False, ()),
        "either": ("r0 r1 R2", True, ()),
        "taken-back": ("", True, (Question("missing", ((0, 2),)),)),
        "split": ("r0 r1 r2 R3\nB0", True, ()),
        "share": ("r0 r1 r2 r3\nb0\nG0\nY0\nP0", True, ()),
    }
    for name, (drawing, final, questions) in looks.items():
        reading = Reading(as_placed(sketch(drawing)[1]), questions=questions)
        seen = Draft(
            reading, watched=True, provisional=not final, pauses=(((1, 0),),), gap="away" if name == "share" else None
        )
        matches.update(site.db, match, partial(take_frame, seen=seen))
        yield name, table
        if name == "taken-back":
            site.act(match, "discard")


def learning_screens(site):
    match, photographer = site.start(deck="learn"), kitchen.other_box(1, style="full-bleed")
    table = f"/matches/{match}"
    for drawing in ("r0 r1 r2", "r0 r1 r2\nb0", "r0 r1 r2 y3\nb0"):
        state = site.photo(match, as_jpeg(photographer.photo(kitchen.table(drawing)).photo, 88))
        while state["screen"] == "question":
            state = site.act(match, "confirm")
    yield "learning-illegal", table

    def doubt(sheet):
        draft = sheet.pending.draft
        pair = Question("same_colour", (min(draft.play), min(sheet.match.board)), otherwise=draft.reading.play)
        sheet.pending.draft = replace(draft, reading=replace(draft.reading, questions=(pair,)))

    matches.update(site.db, match, doubt)
    yield "same-colour", table
    site.move(match, "end", how="agreed")
    yield "half-learned", f"/decks/{state['deck']}"


def screens(site):
    """The name and address of each screen, once the site is ready to show it."""
    yield "decks-none", "/decks"
    yield "history-none", "/history"
    deck, match = site.deck(), site.start()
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
    yield "new-open", "/new"
    typed = site.start(["Ana & Sofi", "Luis", "Abuelita"], deck=None, target=50, head_start={"Luis": 10})
    for points in (4, 12, 7, 5):
        site.move(typed, "points", points=points)
    yield "typed", f"/matches/{typed}"
    yield "keypad", f"/matches/{typed}"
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
    yield "checked", site.call(f"/api/checks?deck={deck}", shot(board("", "g3", "")))["next"]
    other_box = as_jpeg(kitchen.other_box(1, style="full-bleed").photo(kitchen.table("r0 r1 r2 y3\nb0")).photo, 88)
    yield "checked-untaught", site.call("/api/checks", other_box)["next"]
    yield from watched_screens(site)
    yield from learning_screens(site)
    yield "error", "/matches/none"


@pytest.mark.parametrize(("locale", "theme"), [("en-GB", "light"), ("es-MX", "dark")])
def test_every_screen_is_accessible_and_fits(site, new_phone, locale, theme):
    width = int(os.environ.get("SCREEN_WIDTH", 320))
    phone, stranger = (
        new_phone(owner, width, locale=locale, color_scheme=theme, reduced_motion="reduce") for owner in (True, False)
    )
    for each in (phone, stranger):
        each.page.add_init_script(Axe().axe_script)
    faults = []

    def check(name, page):
        if name == "keypad":
            phone.page.locator(".totals .next button:visible").click()
        folder, is_game = os.environ.get("SCREENSHOTS"), page.locator(".dock").count()
        for across, down in SIZES if is_game or folder else ():
            page.set_viewport_size({"width": across, "height": down})
            if is_game and (hidden := page.evaluate(OUT_OF_VIEW)):
                faults.append((name, "out of view", across, *hidden))
            if folder:
                page.wait_for_load_state("networkidle" if name == "card" else "load")
                page.screenshot(path=Path(folder, locale, str(across), f"{name}.png"))
        page.set_viewport_size({"width": width, "height": 780})
        page.evaluate("document.querySelectorAll('details').forEach((fold) => { fold.open = true; })")
        faults.extend((name, *fault) for fault in page.evaluate(SERIOUS_FAULTS))
        faults.extend((name, "small target", target) for target in page.evaluate(SMALL_TARGETS))
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append((name, "wider than the screen"))
        assert page.locator("html").get_attribute("lang") == locale[:2]

    for name, path in screens(site):
        assert phone.open(path).status == (404 if name == "error" else 200), name
        check(name, phone.page)
    stranger.open("/")
    check("locked", stranger.page)
    assert faults == []
    phone.open(f"/matches/{site.start()}")
    phone.page.set_viewport_size({"width": 320, "height": 200})
    assert phone.page.evaluate(OUT_OF_VIEW)
    stranger.page.evaluate("document.querySelector('main').append(document.createElement('button'))")
    assert "button-name" in dict(stranger.page.evaluate(SERIOUS_FAULTS))
