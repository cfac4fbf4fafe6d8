"""A phone as the camera. Chromium takes its picture from a video file, and its speech is written down."""

import cv2
import pytest
from playwright.sync_api import expect

from companion.game.sketch import sketch
from companion.game.tiles import as_placed
from datasets.videos import RATE
from tests.support import kitchen
from tests.support.phone import Phone

WRITE_DOWN_SPEECH = """
window.spoken = [];
speechSynthesis.speak = (utterance) => window.spoken.push(`${utterance.lang}: ${utterance.text}`);
"""


def hears(phone, words):
    phone.page.wait_for_function(
        "(words) => window.spoken.some((line) => line.includes(words))", arg=words, polling=100
    )


@pytest.fixture
def propped_up(launch, site, tmp_path):
    """The table stays still for longer than in the film, so that a slow computer keeps up."""
    laid = kitchen.film(tmp_path / "game.avi", "R0 R1", "r0 r1\nB0")
    video, frames = cv2.VideoCapture(str(tmp_path / "game.avi")), []
    while (found := video.read())[0]:
        frames.append(cv2.imencode(".jpg", found[1])[1].tobytes())
    turn = round(laid[0].until * RATE) - 1
    frames = frames[:1] * RATE + frames[:turn] + [frames[turn]] * 6 * RATE + frames[turn:] + frames[-1:] * 30 * RATE
    # Chromium plays Motion JPEG at 30 frames a second.
    (tmp_path / "game.mjpeg").write_bytes(b"".join(frame * (30 // RATE) for frame in frames))
    fake = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    with launch(*fake, f"--use-file-for-fake-video-capture={tmp_path / 'game.mjpeg'}") as browser:
        context = browser.new_context(viewport={"width": 390, "height": 780}, ignore_https_errors=True, locale="en-GB")
        context.add_init_script(WRITE_DOWN_SPEECH)
        phone = Phone(context, f"http://laptop.test:{site.port}")
        yield phone
        assert phone.errors == []


def test_a_propped_up_phone_scores_and_speaks_turns_over_https(site, propped_up, new_phone):
    match, phone, other = site.start(), propped_up, new_phone()
    other.open(f"/matches/{match}")
    phone.open(f"/matches/{match}?key={site.key}")
    phone.tap("Play hands-free")
    phone.sees("The browser will warn you")
    phone.tap("Open the secure page")
    assert phone.page.url.startswith(f"https://laptop.test:{site.service.https_port}/")
    phone.tap("Use this device's camera")
    phone.tap("Sound check")
    hears(phone, "en-GB: Sound is on. Ana is next.")
    phone.sees("Ana: 2 points so far")
    expect(other.page.get_by_role("timer")).to_be_visible()
    hears(phone, "Ana scores 2. Total: 2. Luis is next.")
    expect(phone.page.locator(".viewfinder polygon")).not_to_have_count(0)
    phone.context.set_offline(True)
    phone.sees("No connection")
    phone.context.set_offline(False)
    hears(phone, "Luis scores 2. Total: 2. Ana is next.")
    other.totals(2, 2)
    other.tap("Ana passed or swapped")
    hears(phone, "Ana passes. Luis is next.")
    site.move(match, "adjust", player="Ana", points=5)
    hears(phone, "Corrected. Ana has 7. Luis has 2.")
    assert all(entry["move"]["photo"] for entry in site.state(match)["entries"][:2])


def test_one_phone_speaks_in_its_own_language_until_it_is_muted(site, new_phone):
    match, phones = site.start(), [new_phone(), new_phone(locale="es-MX")]
    site.call(f"/api/matches/{match}/hands-free", {"camera": "elsewhere"})
    for phone, words in zip(phones, ("Sound check", "Probar sonido"), strict=True):
        phone.page.add_init_script(WRITE_DOWN_SPEECH)
        phone.open(f"/matches/{match}")
        phone.tap(words)
    first, second = phones
    site.lay(match, "R0 R1")
    hears(second, "es-MX: Ana anota 2. Total: 2.")
    first.totals(2, 0)
    first.tap("Mute")
    site.move(match, "play", tiles=as_placed(sketch("r0 r1\nB0")[1]))
    second.totals(2, 2)
    assert [len(phone.page.evaluate("spoken")) for phone in phones] == [1, 2]
