"""A player's own tiles: who starts, challenges, hints, and that a rack stays on its own phone."""

import pytest
from playwright.sync_api import expect

from tests.support import kitchen


def tap_in(phone, marks):
    phone.tap("Tap them in")
    for mark in marks.split():
        phone.pick(mark)


def held(phone):
    return phone.page.locator("[data-held]").evaluate_all("all => all.map((one) => one.dataset.held)")


@pytest.fixture
def begun(site, phone, match):
    site.lay(match, "R0 R1 R2")
    site.move(match, "hints", players=["Luis"])
    phone.totals(3, 0)
    phone.tap("More")
    return match


def test_the_racks_say_who_starts(phone, match):
    phone.go("More", "Who starts?", "Ana: show")
    tap_in(phone, "r0 r0 r1 b2 g3 y4")
    phone.go("Yes. Hide them", "Luis: show")
    phone.send_rack(kitchen.rack_shot("b0 b1 b2 r3 g4 y5"))
    assert held(phone) == ["4,0", "4,1", "4,2", "0,3", "3,4", "2,5"]
    phone.tap("Yes. Hide them")
    phone.sees("Luis starts", "Luis can lay 3 tiles")
    phone.tap("Begin with Luis")
    expect(phone.page.locator(".totals .next .name")).to_have_text("Luis")


@pytest.mark.parametrize(("rack", "answer"), [("b3 g3 y4 b5 p5 r3", "Yes"), ("b3 g3 y4 b5 p5 o4", "No")])
def test_a_pass_is_challenged_and_no_tile_is_revealed(site, phone, begun, rack, answer):
    site.move(begun, "pass")
    phone.go("Could they have played?", "Luis passed")
    tap_in(phone, rack)
    phone.tap("Yes. Hide them and answer")
    expect(phone.page.locator(".rack-answer")).to_have_text(answer)
    phone.sees("PRINCIPIO DE TURNO")
    expect(phone.page.locator("#rack img")).to_have_count(0)
    ruling = site.state(begun)["entries"][-1]["move"]
    assert (ruling["kind"], ruling["outcome"]) == ("dispute", "corrected" if answer == "Yes" else "upheld")
    if answer == "Yes":
        phone.tap("Luis plays again")
        phone.sees("Luis is next")


def test_a_pass_after_typed_points_is_challenged_once_the_table_is_photographed(site, phone, begun):
    site.move(begun, "points", points=4)
    site.move(begun, "pass")
    site.photo(begun, kitchen.shot("r0 r1 r2 r3"))
    phone.go("Could they have played?", "Ana passed")
    tap_in(phone, "r4 g4 g5 b4 b5 y5")
    phone.tap("Yes. Hide them and answer")
    expect(phone.page.locator(".rack-answer")).to_have_text("Yes")


def test_a_hint_comes_in_steps_and_marks_its_turn(site, phone, begun):
    phone.tap("A hint for Luis")
    tap_in(phone, "r3 r4 r5 b3 g3 y4")
    phone.tap("Yes. Can I play?")
    phone.sees("Yes, you can play")
    expect(phone.page.locator(".raised")).to_have_count(0)
    phone.tap("Which tile?")
    expect(phone.page.locator(".raised")).to_have_count(1)
    phone.tap("Where?")
    assert len(phone.marked("asked")) == 1
    phone.tap("Show the best play")
    phone.sees("The best play scores 12 points", "6 + 6 bonus = 12")
    site.lay(begun, "r0 r1 r2 R3")
    phone.open(f"/matches/{begun}/turns")
    expect(phone.page.locator("td", has_text="Luis scores 4")).to_contain_text("hint")
    assert site.ask("POST", f"/api/matches/{begun}/rack/photo?purpose=hint&player=Ana", b"")[0] == 422
    phone.open(f"/matches/{begun}/tiles/show?purpose=hint&player=Ana")
    phone.sees("May Ana have hints?")
    phone.sees_no("show your tiles")


def test_no_other_phone_export_or_file_gets_a_rack(site, phone, new_phone, begun):
    def stored():
        files = [path for path in site.db.folder.rglob("*") if path.is_file() and "facegram" not in path.name]
        return sorted(files), list(site.db._connection.iterdump()), site.state(begun)

    site.move(begun, "hint", player="Luis")
    phone.tap("A hint for Luis")
    other, before = new_phone(), stored()
    phone.send_rack(kitchen.rack_shot("p5 p4 o3 y5 g4 r5"), "Yes, you can play")
    assert len(held(phone)) == 6
    other.open(phone.page.url.removeprefix(phone.base))
    other.sees("Luis, show your tiles")
    assert (held(other), stored()) == ([], before)
    assert site.ask("GET", f"/matches/{begun}/report")[0] == 404
    phone.tap("Hide my tiles")
    assert held(phone) == []
    phone.back()
    phone.tap("A hint for Luis")
    assert held(phone) == []


def test_what_is_left_and_the_review_come_from_the_board_alone(site, phone, match):
    site.lay(match, "R0 R1 R2 R3", "r0 r1 r2 r3 R4", "r0 r1 r2 r3 r4 R5")
    site.move(match, "rules", rules={"show_unseen": True})
    phone.open(f"/matches/{match}/more")
    phone.tap("What is left")
    expect(phone.page.locator('[data-tile="0,0"] b, [data-tile="1,0"] b')).to_have_text(["2", "3"])
    site.move(match, "end", how="agreed")
    phone.open(f"/history/{match}")
    phone.tap("Looking back")
    phone.sees("Best play: 12, on turn 3", "Luis left one on turn 2, and Ana completed it on turn 3.")
