"""The screens of a game that a camera watches, for the tour."""

import base64
from functools import partial

from companion.game.sketch import sketch
from companion.game.tiles import as_placed
from companion.scorekeeper.readings import take_frame
from companion.scorekeeper.sheet import Draft
from companion.store import matches
from companion.vision.reading import Question, Reading
from tests.browser.test_camera import PAINTED_CAMERA
from tests.support.kitchen import shot


def live_screens(site, phone):
    """With the camera in the page. A browser gives it to loopback, even over plain HTTP."""
    phone.base = site.url
    phone.context.add_init_script(PAINTED_CAMERA)
    site.lay(match := site.start(), "R0 R1", "r0 r1 R2")
    phone.open(f"/matches/{match}?key={site.key}")
    phone.page.evaluate("layOut", base64.b64encode(shot("r0 r1 r2", size=(960, 720))).decode())
    yield "live", None
    phone.press(".totals .next button")
    yield "live-keypad", None
    phone.press("[data-keypad=close]")
    phone.press(".dock [href$=allowed]")
    yield "live-allowed", None
    phone.back()
    site.photo(match, shot("r0 r1 r2 r1"))
    phone.page.locator("[data-screen=illegal]").wait_for(state="attached")
    yield "live-illegal", None
    site.act(match, "discard")
    phone.page.locator("[data-screen=result]").wait_for(state="attached")
    phone.press("[role=switch]")
    phone.page.locator(".filming.across").wait_for()
    yield "live-hands-free", None
    phone.press("[role=switch]")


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
    site.act(match, "discard")
    state = site.state(match)
    (other,) = set(state["players"]) - {state["player"]}
    reading = Reading(as_placed(sketch("r0 r1 r2 r3 R4")[1]))
    matches.update(site.db, match, partial(take_frame, seen=Draft(reading, watched=True, hands=(((0, 4), (other,)),))))
    yield "whose", table
    site.act(match, "discard")
    reading, hands = (
        Reading(as_placed(sketch("r0 r1 r2 r3 R4 R5")[1])),
        (((0, 4), (state["player"],)), ((0, 5), (other,))),
    )
    seen = Draft(reading, watched=True, hands=hands, pauses=(((0, 4),),))
    matches.update(site.db, match, partial(take_frame, seen=seen))
    yield "whose-two-turns", table
