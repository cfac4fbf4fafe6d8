"""A game goes from one screen's QR code, through a camera, to another history."""

import re

import cv2
import numpy as np
import pytest
import zxingcpp
from axe_playwright_python.sync_playwright import Axe

from companion.game import moves
from companion.game.tiles import as_placed
from companion.store import history, keys, matches
from datasets.games import random_game
from tests.support.phone import Phone
from tests.support.servers import serving

FOUR = ["María José", "Luis", "Abuela Carmen", "Zoé"]


@pytest.fixture
def long_game(site):
    """Sixty turns for four, at an uneven pace."""
    rng, match = np.random.default_rng(3), site.start(FOUR, rules={"no_target": True})
    plays = [moves.Play(as_placed(turn.play)) for turn in random_game(rng)]
    sheet = matches.load(site.db, match).sheet
    while len(sheet.turns) < 60:
        sheet.add(moves.Swap(1) if len(sheet.turns) % 6 == 5 and sheet.match.bag else plays.pop(0))
        if sheet.match.ending:
            sheet.add(moves.Recount(0, dict.fromkeys(FOUR, 6)))
    assert len(sheet.match.board) > 90
    with site.db.writing():
        matches.save(site.db, match, sheet)
    for number, second in enumerate(np.cumsum(rng.integers(15, 150, 60)).tolist(), 1):
        sql = "UPDATE events SET at = strftime('%Y-%m-%dT%H:%M:%f+00:00', at, ?) WHERE number = ?"
        site.db.run(sql, f"+{second} seconds", number)
    return match


def scanned(picture):
    """From a rendered photo of that screen: 2 megapixels, askew, out of focus, dim and noisy."""
    screen = cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_GRAYSCALE)
    (height, width), rng = screen.shape, np.random.default_rng(0)
    corners = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
    seen = corners * 760 / width + np.float32([[190, 90], [130, 130], [170, 100], [150, 120]])
    photo = cv2.warpPerspective(screen, cv2.getPerspectiveTransform(corners, seen), (1080, 1920), borderValue=60)
    photo = cv2.GaussianBlur(photo * 0.7 + 35, (0, 0), 1.2) + rng.normal(0, 5, photo.shape)
    jpeg = cv2.imencode(".jpg", photo.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 80])[1]
    (code,) = zxingcpp.read_barcodes(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE), zxingcpp.BarcodeFormat.QRCode)
    return code.text


def test_a_long_game_is_scanned_replayed_and_added_once(site, new_phone, long_game, browser, tmp_path):
    phone = new_phone(device_scale_factor=3)
    phone.open(f"/history/{long_game}")
    phone.go("More", "This game as a link")
    link = scanned(phone.page.screenshot())
    assert link == phone.page.get_by_label("The link").input_value()

    with serving(tmp_path / "other") as other:
        guest = Phone(browser.new_context(locale="en-GB", viewport={"width": 390, "height": 780}), other.url)
        guest.open(address := link[link.index("/#") :])
        guest.sees("To keep it, copy", "Abuela Carmen")
        guest.page.get_by_label("Later").click()
        guest.sees(re.compile("^1 / 6"))
        guest.page.locator("#turns a").nth(6).click()
        guest.sees(re.compile("^7 / 6"))
        assert guest.page.evaluate("Promise.all([...document.images].map((image) => image.decode()))")
        assert history.listed(other.db, history.Wanted()) == []

        guest.open(f"/?key={keys.owner(other.db)[0]}")
        guest.open(address)
        guest.sees("Add to my history")
        assert Axe().run(guest.page).violations_count == 0
        guest.tap("Add to my history")
        assert other.state(long_game)["entries"] == site.state(long_game)["entries"]
        guest.open("/history/add")
        guest.tap("From its link")
        guest.fill("Paste the link", link)
        guest.go("Show", "It is in your history")
        assert len(history.listed(other.db, history.Wanted())) == 1

        guest.open(address[:-20])
        guest.sees("damaged or cut short")
        guest.context.close()
        assert guest.errors == []


def test_the_result_card_carries_the_code(site, new_phone, long_game):
    site.move(long_game, "end", how="agreed")
    phone = new_phone(device_scale_factor=3)
    phone.open(f"/matches/{long_game}/card")
    with phone.page.expect_download() as download:
        phone.ready(phone.page.locator("#save-card[href]")).click()
    card = download.value.path().read_bytes()
    assert site.call("/api/link", {"link": scanned(card)})["known"] == 1
