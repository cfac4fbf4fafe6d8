from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from datasets.light import as_jpeg
from tests.support.kitchen import scene, shot


def invited(phone, new_phone, match):
    phone.open(f"/matches/{match}/invite")
    picture = cv2.imdecode(np.frombuffer(phone.page.locator(".qr").screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    link = urlsplit(cv2.QRCodeDetectorAruco().detectAndDecode(cv2.copyMakeBorder(picture, *[20] * 4, 0, value=255))[0])
    guest = new_phone(owner=False)
    guest.open(f"{link.path}?{link.query}")
    phone.tap("Back")
    return guest


def test_a_second_phone_joins_by_qr_code_and_both_keep_score(phone, new_phone, match):
    guest = invited(phone, new_phone, match)
    assert "key=" not in guest.page.url
    tv = new_phone(width=1280, height=720)
    tv.open(f"/matches/{match}/scoreboard")
    guest.photograph(shot("r0 r1"))
    phone.totals(2, 0)
    expect(phone.page.locator("#announcer")).to_contain_text("Ana scores 2")
    phone.photograph(shot("r0 r1 r2"))
    guest.totals(2, 3)
    tv.totals(2, 3)
    guest.photograph(shot("r0 r1 r2", side=90))
    guest.sees("No new tiles in that photo")
    phone.totals(2, 3)


def test_two_matches_run_apart_and_a_key_opens_only_its_own(site, phone, new_phone, match):
    other = site.start(["Marta", "Pepe"])
    first, second = invited(phone, new_phone, match), invited(phone, new_phone, other)
    first.photograph(shot("r0 r1"))
    second.photograph(shot("b0 b1 b2"))
    first.totals(2, 0)
    second.totals(3, 0)
    for path in (f"/matches/{other}", "/history", "/decks", "/new"):
        assert first.open(path).status == 403
    first.open("/")
    first.tap("Ana and Luis")
    first.totals(2, 0)
    phone.open(f"/matches/{other}/invite")
    first.open("/")
    first.fill("Code", phone.page.locator(".code").text_content())
    first.tap("Join")
    first.totals(3, 0)


def test_a_scoreboard_can_only_watch_and_all_screens_follow_a_rematch(site, phone, new_phone, match):
    guest, tv = invited(phone, new_phone, match), new_phone(owner=False, width=960, height=540)
    phone.open(f"/matches/{match}/invite")
    tv.open("/")
    tv.fill("Code", phone.page.locator(".watch-code").text_content())
    tv.tap("Join")
    site.lay(match, "R0 R1")
    site.act(match, "place", cell=[0, 2], tile=[0, 1])
    tv.sees("Not allowed", "This row already has")
    post = "(url) => fetch(url, { method: 'POST', body: '{\"action\": \"undo\"}' }).then((reply) => reply.status)"
    assert tv.page.evaluate(post, f"/api/matches/{match}/actions") == 403
    site.move(match, "end", how="agreed")
    guest.go("Summary", "Open the game")
    tv.sees("Ana wins!")
    rematches = {site.call(f"/api/matches/{match}/rematch", {})["id"] for _ in range(2)}
    guest.sees("Luis starts")
    site.lay(*rematches, "R0 R1 R2")
    tv.totals(3, 0)


def test_the_scoreboard_fits_eight_full_names_on_a_small_television(site, new_phone):
    names = [f"María Fernanda {name}" for name in ("Alba", "Bravo", "Cruz", "Díaz", "Elías", "Frías", "Gil", "Haro")]
    site.lay(match := site.start(names), "R0 R1")
    site.act(match, "place", cell=[0, 2], tile=[0, 1])
    tv = new_phone(width=960, height=540)
    tv.open(f"/matches/{match}/scoreboard")
    fits = """(all) => all.every((one) => one.getBoundingClientRect().bottom <= innerHeight
        && one.scrollWidth <= one.clientWidth + 1)"""
    assert tv.page.locator(".totals .name, .qr, .faults").evaluate_all(fits)


def test_a_short_code_opens_a_match_until_its_key_is_changed(phone, new_phone, match):
    phone.go("More", "Other screens", "Invite other phones")
    code = phone.page.locator(".code").text_content()
    guest = new_phone(owner=False)
    assert guest.open("/").status == 401
    guest.fill("Code", "AAAAAA")
    guest.tap("Join")
    guest.sees("That code opens nothing here")
    guest.fill("Code", code.lower())
    guest.tap("Join")
    guest.sees("Ana starts")
    phone.tap("Change the key")
    expect(phone.page.locator(".code")).not_to_have_text(code)
    guest.sees("Scan the QR code")


def test_two_phones_that_type_the_same_turn_score_it_once(site, phone, new_phone, match):
    other = new_phone()
    # It does not hear of the first in time.
    other.page.route(
        f"**/matches/{match}",
        lambda route: route.fulfill(status=304) if "prefer" in route.request.headers else route.continue_(),
    )
    other.open(f"/matches/{match}")
    for each in (phone, other):
        each.tap("Points for Ana")
        each.key(7)
    other.sees("Another phone got there first", "Points for Luis")
    assert site.state(match)["totals"] == {"Ana": 7, "Luis": 0}


def test_a_keypad_that_changes_player_under_the_finger_asks_first(site, phone, new_phone, match):
    other = new_phone()
    other.open(f"/matches/{match}")
    other.agrees = False
    for each in (phone, other):
        each.tap("Points for Ana")
    phone.key(7)
    other.sees("Points for Luis")
    other.key(7)
    assert other.asked == ["The turn has only just passed to Luis. Is this for Luis?"]
    assert site.state(match)["totals"] == {"Ana": 7, "Luis": 0}
    phone.key(7)
    other.totals(7, 7)
    other.page.evaluate("() => { const now = Date.now; Date.now = () => now() + 4000; }")
    other.key(5)
    other.totals(12, 7)
    assert (phone.asked, len(other.asked)) == ([], 1)


@pytest.mark.parametrize(
    ("is_first", "question"), [(False, "it would count for Luis"), (True, "A turn of Ana was entered after it")]
)
def test_a_turn_typed_offline_and_on_another_phone_is_asked_about(site, phone, match, is_first, question):
    phone.tap("Points for Ana")
    phone.context.set_offline(True)
    turns = [lambda: site.move(match, "points", points=7), lambda: phone.key(8)]
    for turn in reversed(turns) if is_first else turns:
        turn()
        phone.page.wait_for_timeout(700)  # so that the two are made at plainly different times
    phone.context.set_offline(False)
    phone.sees(question)
    phone.tap("Discard")
    assert site.state(match)["totals"] == {"Ana": 7, "Luis": 0}


def test_turns_that_waited_are_asked_about_one_by_one_and_keep_their_order(site, phone, match):
    phone.tap("Points for Ana")
    phone.context.set_offline(True)
    site.move(match, "points", points=7)
    for points in (3, 4):
        phone.key(points)
    phone.context.set_offline(False)
    for name, totals in (("Luis", (7, 3)), ("Ana", (11, 3))):
        phone.sees(f"it would count for {name}")
        phone.tap("Send now")
        phone.totals(*totals)


def test_a_late_photo_of_a_turn_that_was_typed_since_is_asked_about(site, match):
    seen = site.state(match)["revision"]
    site.move(match, "points", points=2)
    status, answer = site.ask("POST", f"/api/matches/{match}/photo?seen={seen}&age=20", shot("r0 r1"))
    assert (status, b"A turn of Ana" in answer, site.state(match)["totals"]) == (409, True, {"Ana": 2, "Luis": 0})


def test_a_button_that_names_a_player_is_not_left_to_score_for_the_next(site, phone, match):
    phone.open(f"/matches/{match}/allowed?tiles=0.0.0.0")
    site.move(match, "pass")
    phone.tap("Score it for Ana")
    phone.sees("Another phone got there first", "Score it for Luis")


def test_a_lost_answer_is_asked_for_again_and_counts_once(site, phone, match):
    def lose_the_answer(route):
        request = route.request
        path = request.url.removeprefix(phone.base)
        site.ask("POST", path, request.post_data_buffer, {"Idempotency-Key": request.headers["idempotency-key"]})
        route.abort()

    phone.page.route("**/actions*", lose_the_answer, times=1)
    phone.go("Pass", "Pass the turn")
    phone.sees("Ana passes")
    assert len(site.state(match)["entries"]) == 1
    expect(phone.page.locator("#message")).to_be_hidden()


def test_a_photo_outlives_lost_wifi_and_a_reload(site, phone, match):
    phone.page.route("**/photo?*", lambda route: route.abort())
    with phone.page.expect_file_chooser() as chooser:
        phone.page.get_by_role("button", name="Gallery").click()
    with phone.page.expect_event("requestfailed"):
        chooser.value.set_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": shot("r0 r1")})
    phone.sees("No connection to the laptop")
    phone.page.goto("about:blank")
    phone.page.unroute("**/photo?*")
    assert site.state(match)["entries"] == []
    phone.open(f"/matches/{match}")
    phone.totals(2, 0)


def test_a_phone_that_was_away_catches_up(site, phone, match):
    phone.context.set_offline(True)
    phone.sees("No connection to the laptop")
    site.lay(match, "R0 R1")
    phone.context.set_offline(False)
    phone.totals(2, 0)
    expect(phone.page.locator("#offline")).to_be_hidden()


def test_a_reload_on_the_way_back_from_the_camera_offers_the_gallery(phone, match):
    with phone.page.expect_file_chooser():
        phone.page.get_by_role("button", name="Photo", exact=True).click()
    phone.page.reload()
    phone.sees("dropped the photo")
    with phone.page.expect_file_chooser() as chooser:
        phone.page.locator("#message").get_by_role("button", name="Gallery").click()
    chooser.value.set_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": shot("r0 r1")})
    phone.totals(2, 0)


@pytest.mark.parametrize(
    ("sabotage", "is_shrunk"),
    [
        ("", True),
        ("HTMLCanvasElement.prototype.toBlob = () => { throw new Error('no memory') }", False),
        ("CanvasRenderingContext2D.prototype.drawImage = () => {}", False),
    ],
)
def test_a_large_photo_is_shrunk_unless_shrinking_goes_wrong(phone, match, sabotage, is_shrunk):
    large = as_jpeg(cv2.resize(scene("r0 r1 r2").photo, (4000, 3000)), 98)
    watch = """const send = XMLHttpRequest.prototype.send;
        XMLHttpRequest.prototype.send = function (body) {
          window.sent = { size: body.size, progress: !document.getElementById('progress').hidden };
          send.call(this, body);
        };"""
    phone.page.evaluate(f"() => {{ {watch} {sabotage} }}")
    phone.photograph(large)
    phone.totals(3, 0)
    sent = phone.page.evaluate("sent")
    assert sent["progress"]
    assert sent["size"] < len(large) / 2 if is_shrunk else sent["size"] == len(large)


def test_a_hint_on_one_phone_does_not_make_anothers_pass_out_of_date(site, match):
    passing = {"action": "move", "move": {"kind": "pass"}}
    url = f"/api/matches/{match}/actions?revision={site.state(match)['revision']}"
    site.move(match, "hint", player="Luis")
    assert [site.ask("POST", url, passing)[0] for _ in range(2)] == [200, 409]
