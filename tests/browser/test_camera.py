"""The camera in the page. Its picture is a canvas that the test paints, so no test depends on a film's timing."""

import base64

import pytest
from playwright.sync_api import expect

from tests.support import kitchen
from tests.support.phone import Phone

PAINTED_CAMERA = """
{
  const canvas = Object.assign(document.createElement("canvas"), { width: 960, height: 720 });
  let table = null;
  window.openings = 0;
  window.layOut = async (jpeg) => {
    table = await createImageBitmap(new Blob([Uint8Array.from(atob(jpeg), (letter) => letter.charCodeAt(0))]));
    const [video, start] = [document.querySelector("video"), document.querySelector("video").currentTime];
    while (video.srcObject && video.currentTime < start + 0.4) await new Promise((resume) => setTimeout(resume, 50));
  };
  const pen = canvas.getContext("2d");
  setInterval(() => (table ? pen.drawImage(table, 0, 0) : pen.fillRect(0, 0, 960, 720)), 100);
  if (navigator.mediaDevices) navigator.mediaDevices.getUserMedia = async () => ++openings && canvas.captureStream();
}
"""


class CameraPhone(Phone):
    def __init__(self, context, base):
        context.add_init_script(PAINTED_CAMERA)
        super().__init__(context, base)
        self._photographer = kitchen.photographer(size=(960, 720))
        pieces = [self._photographer.piece(cell, tile) for cell, tile in kitchen.table("r0 r1 r2 r3\nb0\ng0").items()]
        self._camera = self._photographer.aimed(pieces, 10, 0, 2.5)

    def lay_out(self, drawing):
        photo = self._photographer.photo(kitchen.table(drawing), camera=self._camera).photo
        self.page.evaluate("layOut", base64.b64encode(kitchen.as_jpeg(photo, 90)).decode())

    def snap(self):
        self.page.locator("body.shutter").wait_for(state="attached")
        self.tap("Photo")


@pytest.fixture
def phone(browser, site):
    context = browser.new_context(
        viewport={"width": 390, "height": 780}, is_mobile=True, has_touch=True, ignore_https_errors=True, locale="en-GB"
    )
    phone = CameraPhone(context, f"https://laptop.test:{site.service.https_port}")
    phone.open(f"/?key={site.key}")
    yield phone
    context.close()
    assert phone.errors == []


def test_three_taps_to_the_first_score_then_one_a_turn_and_the_camera_and_voice_outlive_the_sheet(phone):
    phone.page.evaluate("window.taps = 0; addEventListener('click', (tap) => { taps += tap.isTrusted; })")
    phone.tap("New game")
    phone.page.keyboard.type("Ana\nLuis")
    phone.lay_out("r0 r1")
    phone.tap("Start")
    expect(phone.page.locator("#picture polygon")).to_have_count(2)
    phone.snap()
    phone.totals(2, 0)
    assert phone.page.evaluate("taps") == 3
    phone.lay_out("r0 r1 r2")
    phone.snap()
    phone.totals(2, 3)
    assert phone.page.evaluate("taps") == 4
    phone.go("Say the score aloud", "Score sheet")
    phone.hears("en-GB: Sound is on. Ana is next.")
    phone.back()
    phone.lay_out("r0 r1 r2 r3")
    phone.snap()
    phone.hears("Ana scores 4. Total: 6. Luis is next.")
    assert phone.page.evaluate("openings") == 1


def test_hands_free_scores_through_an_outage_and_a_visit_to_the_sheet(site, phone):
    match = site.start()
    site.call(f"/api/matches/{match}/hands-free", {"countdown": 1})
    phone.open(f"/matches/{match}")
    phone.lay_out("r0 r1")
    phone.tap("Hands-free")
    phone.hears("Ana scores 2. Total: 2. Luis is next.")
    phone.tap("Score sheet")
    phone.lay_out("r0 r1\nb0")
    phone.hears("Luis scores 2. Total: 2.")
    phone.back()
    phone.context.set_offline(True)
    phone.hears("I am keeping what the camera sees")
    for drawing in ("r0 r1 r2\nb0", "r0 r1 r2 r3\nb0"):
        phone.lay_out(drawing)
        phone.page.wait_for_timeout(4500)  # well past the countdown
    phone.context.set_offline(False)
    # A computer too busy to keep up leaves a gap in the frames, and then the page must ask.
    phone.page.locator("[data-screen=share], .totals:has(li:last-child b:text-is('6'))").first.wait_for()
    if site.state(match)["screen"] == "share":
        phone.tap("Ana +3")
    phone.totals(5, 6)


def test_a_board_that_cannot_be_seen_for_20_seconds_is_told_of_aloud(site, phone):
    site.lay(match := site.start(), "R0 R1")
    phone.open(f"/matches/{match}")
    phone.tap("Hands-free")
    phone.hears("It is too dark. Switch on a light.")
    phone.lay_out("r0 r1")
    phone.hears("I can see the table again.")


@pytest.mark.parametrize(("error", "cause"), [("NotAllowedError", "Allow it"), ("NotReadableError", "Another app")])
def test_a_refused_camera_says_why_for_as_long_as_it_lasts(site, phone, error, cause):
    phone.open(f"/matches/{site.start()}")
    phone.page.evaluate(
        """(name) => {
          window.allowed = navigator.mediaDevices.getUserMedia;
          navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("", name));
          document.querySelector("#picture video").srcObject?.getTracks()[0].stop();
        }""",
        error,
    )
    phone.go("Hands-free", "Score sheet")
    phone.back()
    phone.hears(cause)
    expect(phone.page.locator("main .notice:visible")).to_contain_text([cause])
    expect(phone.page.get_by_text("Waiting for the camera")).to_be_hidden()
    phone.page.evaluate("navigator.mediaDevices.getUserMedia = allowed; 0")
    expect(phone.page.locator(".refusal")).to_be_hidden(timeout=20_000)


def test_the_aiming_view_says_how_large_a_board_will_fit(site, phone):
    phone.open(f"/matches/{site.start()}/hands-free")
    phone.tap("Use this device's camera")
    phone.lay_out("r0 r1")
    phone.tap("Camera settings")
    expect(phone.page.locator(".aim")).to_contain_text("tiles fit. Prop the phone higher.", timeout=20_000)


def test_the_viewfinder_names_the_tile_that_it_points_at_for_the_colour_blind(site):
    answer = site.call(f"/api/matches/{site.start()}/viewfinder?marks=1", kitchen.shot("r0 b0 g0", tilt=0))
    assert (len(answer["outlines"]), answer["name"].split()[0]) == (3, "blue")


def test_over_plain_http_hands_free_leads_to_the_secure_page(site, new_phone):
    phone = new_phone()
    phone.open(f"/matches/{site.start()}")
    phone.tap("Hands-free")
    phone.sees("The browser will warn you")
    link = phone.page.get_by_role("link", name="Open the secure page").get_attribute("href")
    assert link.startswith(f"https://laptop.test:{site.service.https_port}/")


def test_one_phone_speaks_in_its_own_language(site, new_phone):
    match, phones = site.start(), [new_phone(), new_phone(locale="es-MX")]
    for phone, words in zip(phones, ("Say the score aloud", "Decir los puntos"), strict=True):
        phone.open(f"/matches/{match}")
        phone.tap(words)
    first, second = phones
    expect(first.page.locator("header [data-sound]")).to_have_attribute("aria-pressed", "false")
    site.lay(match, "R0 R1")
    second.hears("es-MX: Ana anota 2. Total: 2.")
    site.move(match, "adjust", player="Ana", points=5)
    second.hears("Ana tiene 7")
    first.totals(7, 0)
    assert len(first.page.evaluate("spoken")) == 1
