"""What real phones do wrong, imitated in Chromium. `make test-site` runs these."""

import base64
import io
import json

import numpy as np
import pytest
from PIL import Image, ImageOps
from playwright.sync_api import expect

from companion.backends.native import imaging, pictures
from companion.pages.home.sample import PHOTOS
from companion.problems import Problem
from site_builder.cache import files_in
from site_builder.libraries import RUNTIME
from site_builder.mending import IOS_GUARD, mended
from tests.vision.test_photo import display_p3

POINTS = {"action": "move", "move": {"kind": "points", "points": 7}}
IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS {} like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148 {}"
SHARE_SHEET = """
window.shared = [];
navigator.canShare = () => true;
navigator.share = async ({ files, text }) => { shared.push(text ?? files[0].name); };
"""
# A Samsung, which gives its ultra-wide lens unless it is asked for another by name.
THREE_LENSES = """
window.opened = [];
navigator.mediaDevices.enumerateDevices = async () => [[1, "front"], [2, "back"], [0, "back"]].map(([number, side]) => (
  { kind: "videoinput", deviceId: `lens ${number}`, label: opened.length ? `camera2 ${number}, facing ${side}` : "" }
));
navigator.mediaDevices.getUserMedia = async ({ video }) => {
  const canvas = document.createElement("canvas"), stream = canvas.captureStream();
  setInterval(() => window.isLocked || canvas.getContext("2d").fillRect(0, 0, 9, 9), 100);
  const deviceId = video.deviceId?.exact ?? "lens 2";
  opened.push(deviceId);
  stream.getVideoTracks()[0].getSettings = () => ({ deviceId });
  return stream;
};
"""


def pretend(visitor, **facts):
    script = "for (const [name, value] of Object.entries(%s)) Object.defineProperty(navigator, name, { value });"
    visitor.page.add_init_script(script % json.dumps(facts))


def python_of(visitor):
    return [each for each in visitor.page.workers if each.url.endswith("worker.js")][-1]


def said(visitor, text):
    expect(visitor.page.get_by_text(text).first).to_be_visible()


def test_the_build_needs_pyodides_guard_for_ios_and_limits_the_networks_memory(built):
    files = {name: data for package in RUNTIME for name, data in files_in(package.fetched()).items()}
    assert b"maximum:65536" not in mended(files)["ort-wasm-simd-threaded.mjs"]
    with pytest.raises(Problem, match="wasm-GC"):
        mended(files | {"pyodide.asm.mjs": files["pyodide.asm.mjs"].replace(IOS_GUARD, b"")})
    licences = (built / "licences.txt").read_text("utf-8-sig")
    for text in ("UNICODE", "libjpeg-turbo Project", "Mozilla Public License", "Python Software Foundation", "libheif"):
        assert text in licences


def test_a_browser_that_is_too_old_or_inside_an_app_is_told_before_the_download(visitor, host):
    for agent, script, text in (
        (IPHONE.format("16_4_1", "Safari"), "", "It is too old"),
        ("Chrome/102", "delete AbortSignal.timeout", "It is too old"),
        ("Safari", "WebAssembly.validate = () => false", "It lacks WebAssembly"),
        (IPHONE.format("18_1", "[FBAN/FBIOS]"), "", "would lose your games"),
    ):
        page = visitor.page.context.new_page()
        page.add_init_script(f"Object.defineProperty(navigator, 'userAgent', {{ value: {agent!r} }}); {script}")
        page.goto(f"{host.url}#G1-GAME")
        expect(page.get_by_text(text).first).to_be_visible()
    expect(page.get_by_role("link", name="Open in my browser")).to_have_attribute("href", f"x-safari-{page.url}")
    assert host.parts_sent == []


def test_a_browser_that_computes_wrongly_is_stopped(visitor, host):
    # The runtime's answers leave its memory through this.
    noise = "Float32Array.prototype.slice = function () { return this.map(() => Math.random()); }"
    visitor.page.on("worker", lambda worker: worker.evaluate(f"{noise}; 0"))
    visitor.page.goto(host.url)
    said(visitor, "gets its sums wrong")


def test_lost_storage_restarts_the_worker_and_what_killed_the_tab_is_not_sent_again(visitor):
    phone, page = visitor.phone, visitor.page
    visitor.open()
    url = "api/matches/" + visitor.call("api/matches", {"players": ["Ana", "Luis"], "deck": "learn"})["id"]
    phone.go("Rules", "Back", "Ana")
    python_of(visitor).evaluate("self.onmessage = null")
    with page.expect_file_chooser() as chooser:
        phone.control("Gallery").click()
    chooser.value.set_files(PHOTOS[0])
    said(visitor, "Reading…")
    page.wait_for_function(
        "import('../static/js/kept.js').then((kept) => kept.inStore('outbox', (all) => all.count()))"
    )
    visitor.open()
    phone.sees("The page closed while it was being read", "Ana 0 · Luis 0")
    phone.tap("Send now")
    phone.sees("Ana 3 · Luis 0")

    assert python_of(visitor).evaluate("fetch('data:,elsewhere').then(() => 'allowed', () => 'refused')") == "refused"
    python_of(visitor).evaluate("indexedDB.open = () => { throw new DOMException('lost', 'UnknownError'); }; 0")
    assert visitor.call(f"{url}/actions", POINTS)["totals"] == {"Ana": 3, "Luis": 7}


def test_an_iphone_is_led_to_its_home_screen_which_shares_files_and_keeps_the_camera_and_the_screen_on(visitor):
    phone, page = visitor.phone, visitor.page
    pretend(visitor, vendor="Apple Computer, Inc.")
    tools = page.context.new_cdp_session(page)
    tools.send("Emulation.setUserAgentOverride", {"userAgent": IPHONE.format("17_6", "Safari")})
    page.add_init_script(SHARE_SHEET + THREE_LENSES)
    visitor.open()
    assert "iPhone" in python_of(visitor).evaluate("navigator.userAgent"), "so Python runs without wasm-GC"
    phone.sees("put me on your home screen")
    expect(page.get_by_role("link", name="New game")).to_have_count(0)
    phone.tap("Play in this tab")
    phone.fill("Player 1", "Ana")
    phone.fill("Player 2", "Luis")
    phone.go("Start", "More", "Rules and settings", "End the game now", "Keep this game as a link")
    phone.go("Back", "Back", "History", "Data")
    phone.sees("A tab loses it after 7 days", "no backup yet")
    expect(page.get_by_text("promised").locator("visible=true")).to_have_count(0)
    with page.expect_download():
        phone.tap("Save a backup")
    phone.sees("Last backup:")

    pretend(visitor, standalone=True)
    page.evaluate("localStorage.setItem('viewfinder', true)")
    visitor.open("data")
    phone.tap("Save a backup")
    page.wait_for_function("shared[0]?.endsWith('.zip')")
    phone.go("Back", "New game", "Start")
    page.locator("body.shutter").wait_for(state="attached")
    assert page.evaluate("opened") == ["lens 2", "lens 0"]
    assert not page.locator(".wakeful").evaluate("(film) => film.paused")
    lock = """(isLocked) => {
      Object.defineProperty(document, "hidden", { value: isLocked, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
      setTimeout(() => Object.assign(window, { isLocked }), isLocked ? 0 : 500);
    }"""
    for is_locked, wait in ((True, 3500), (False, 1000)):
        page.evaluate(lock, is_locked)
        page.wait_for_timeout(wait)
    page.locator("body.shutter").wait_for(state="attached")
    assert len(page.evaluate("opened")) == 2


def test_a_start_that_crashed_leads_to_the_test_whose_report_names_nobody(visitor, host):
    page = visitor.page
    page.add_init_script(SHARE_SHEET + THREE_LENSES + "speechSynthesis.speak = (words) => words.onend();")
    visitor.open()
    visitor.call("api/matches", {"players": ["Ana", "Luis"]})
    # A killed tab gets no last word.
    page.add_init_script("addEventListener('pagehide', (event) => event.stopImmediatePropagation())")
    page.goto(host.url)
    page.locator("body[data-state=starting]").wait_for()
    page.goto(host.url)
    said(visitor, "The last start did not finish")
    page.get_by_role("link", name="Test this phone").click()
    page.get_by_role("button", name="Run the test").click()
    page.get_by_role("button", name="Send the report").click()
    [report] = page.evaluate("shared")
    assert report.count(": ok, ") == 6, report
    assert "last stop: crashed" in report and "all right" in report and "Ana" not in report
    visitor.open()
    expect(page.locator("[data-fresh=games] a")).to_have_count(1)


def encoded(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def test_heic_is_read_by_a_decoder_that_comes_when_needed_and_tiff_is_not_called_damaged(visitor, host):
    visitor.open()
    url = "api/matches/" + visitor.call("api/matches", {"players": ["Ana", "Luis"], "deck": "learn"})["id"]
    photo = Image.open(PHOTOS[0])
    heic, host.parts_left = encoded(photo, "HEIF", enc_params={"preset": "ultrafast"}), 0
    assert "needs the internet" in visitor.ask(f"{url}/photo", heic)[1]["error"]
    host.parts_left = float("inf")
    assert visitor.call(f"{url}/photo", heic)["totals"] == {"Ana": 3, "Luis": 0}
    assert "cannot read that kind" in visitor.ask(f"{url}/photo", encoded(photo, "TIFF"))[1]["error"]
    assert "damaged" in visitor.ask(f"{url}/photo", heic[:2000])[1]["error"]
    # Tiles so small that the photo is decoded a second time, at its full size.
    far = ImageOps.pad(ImageOps.expand(Image.open(PHOTOS[1]).reduce(2), 1200, "#a67c52"), (4000, 3000), color="#a67c52")
    assert visitor.call(f"{url}/photo", encoded(far, "JPEG", quality=95))["totals"] == {"Ana": 3, "Luis": 3}


KERNELS = """async ([name, ...given]) => {
  const kinds = { uint8: Uint8Array, float32: Float32Array, float64: Float64Array };
  const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const array = (each) => ({ ...each, data: new kinds[each.kind](bytes(each.data).buffer) });
  const arrays = given.map((each) => (each.kind ? array(each) : each));
  (await import("./host/imaging.js"))[name](...arrays);
  return Array.from(arrays.find((each) => each.isResult).data);
}"""
DECODE = """async ([text, enough]) => {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const { decoded } = await import("./host/decoding.js");
  const { width, height, shrink, drawInto } = await decoded(new Blob([bytes]), bytes, enough);
  const shape = [height, width].map((side) => Math.ceil(side / shrink)), data = new Uint8Array(3 * shape[0] * shape[1]);
  drawInto({ data, shape });
  return [shape, data.toBase64()];
}"""


def test_the_scripts_give_the_pixels_that_opencv_gives(visitor):
    def lent(array, is_result=False):
        data = base64.b64encode((np.zeros_like(array) if is_result else array).tobytes()).decode()
        return {"kind": array.dtype.name, "shape": array.shape, "data": data, "isResult": is_result}

    visitor.open()
    photo = np.ascontiguousarray(pictures.decode(PHOTOS[7].read_bytes(), 200)[0][:120, :160])
    warps, bell = np.array([[[0.9, 0.3, 20], [-0.3, 0.9, 40]], [[1.5, 0, -9], [0, 1.5, 90]]]), np.array([1, 1, 1]) / 3
    for picture in (photo, photo[..., 1].astype(np.float32)):
        cases = [
            (imaging.resized(picture, *size, averaging), "resize", [], [averaging])
            for size in ((80, 60), (53, 47))
            for averaging in (True, False)
        ]
        cases.append((imaging.warped(picture, warps, 32), "warp", [lent(warps)], []))
        cases.append((imaging.box_blurred(picture), "filter", [], [lent(bell)]))
        for wanted, name, before, after in cases:
            found = visitor.page.evaluate(KERNELS, [name, lent(picture), *before, lent(wanted, True), *after])
            assert np.abs(np.reshape(found, wanted.shape) - wanted).max() <= 2, (name, wanted.shape, after)
    large = Image.open(PHOTOS[7]).resize((2560, 1600))
    files = [(encoded(large, "PNG", compress_level=1), 1200), (encoded(large, "JPEG"), 1600)]
    files += [(encoded(large, "JPEG", icc_profile=Image.open(io.BytesIO(display_p3())).info["icc_profile"]), 300)]
    for orientation in range(1, 9):
        (exif := Image.Exif())[0x112] = orientation
        files.append((encoded(large, "JPEG", exif=exif), 300))
    for file, enough in files:
        wanted = pictures.decode(file, enough)[0]
        shape, found = visitor.page.evaluate(DECODE, [base64.b64encode(file).decode(), enough])
        assert (*shape, 3) == wanted.shape
        assert np.abs(np.frombuffer(base64.b64decode(found), np.uint8) - wanted.ravel().astype(int)).mean() < 3


def test_pages_that_were_shown_do_not_stay_in_memory(visitor):
    visitor.open()
    tools = visitor.page.context.new_cdp_session(visitor.page)
    visitor.phone.go(*["Rules", "Back"] * 15)
    tools.send("HeapProfiler.collectGarbage")
    assert tools.send("Memory.getDOMCounters")["documents"] < 10
