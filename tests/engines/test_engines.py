"""A game by photo in Firefox and WebKit: from the laptop, and from the built site. `make test-engines` runs these."""

import base64

import pytest
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.support.ui import WebDriverWait

from benchmarks.site.hosting import StaticHost
from companion.pages.home.sample import PHOTOS
from tests.support.engines import ENGINES, browser

# Selenium cannot work a file picker, so the photo is put where the picker would put it.
CHOOSE = """
const [bytes] = arguments;
const input = document.getElementById("gallery");
input.click = () => {};
document.querySelector("[data-upload][data-source=gallery]").click();
const chosen = new DataTransfer();
chosen.items.add(new File([Uint8Array.from(atob(bytes), (letter) => letter.charCodeAt(0))], "photo.jpg"));
input.files = chosen.files;
input.dispatchEvent(new Event("change"));
"""
# A second tap that comes at once would be dropped.
DELIBERATE = """
let clock = 0;
addEventListener("click", (tap) => Object.defineProperty(tap, "timeStamp", { value: (clock += 1000) }), true);
"""
TOTALS = "return [...document.querySelectorAll('.totals b')].map((total) => total.textContent).join()"


def wait(driver, script, wanted=True):
    patience = WebDriverWait(driver, 300, 0.1, [WebDriverException])
    patience.until(lambda _: driver.execute_script(script) == wanted)
    patience.until(lambda _: driver.execute_script("return document.body.matches('[data-ready]:not(.busy)')"))


def tap(driver, words):
    found = f"[...document.querySelectorAll('main :is(a, button)')].find((one) => one.textContent.trim() === {words!r})"
    wait(driver, f"return Boolean({found})")
    driver.execute_script(f"{found}.click()")


def plays_a_game_by_photo(driver):
    wait(driver, "return true")
    driver.execute_script(DELIBERATE)
    tap(driver, "New game")
    wait(driver, "return document.querySelectorAll('.seating li input').length", 2)
    for field, name in zip(driver.find_elements("css selector", ".seating li input"), ("Ana", "Luis"), strict=True):
        field.send_keys(name)
    tap(driver, "Start")
    wait(driver, TOTALS, "0,0")
    for photo, totals in zip(PHOTOS, ("3,0", "3,3", "7,3", "7,8", None, "10,8"), strict=False):
        driver.execute_script(CHOOSE, base64.b64encode(photo.read_bytes()).decode())
        wait(driver, TOTALS, totals) if totals else tap(driver, "Take it back")
        wait(driver, "return Boolean(document.querySelector('[data-screen=result]'))")
    driver.get(driver.current_url)  # a driver's own reload goes past the service worker
    wait(driver, TOTALS, "10,8")


@pytest.mark.parametrize("engine", ENGINES)
def test_from_the_laptop(engine, site, tmp_path):
    with browser(engine, tmp_path / "home") as driver:
        driver.get(f"{site.url}/?key={site.key}")
        plays_a_game_by_photo(driver)


@pytest.mark.parametrize("engine", ENGINES)
def test_from_the_site_with_its_server_stopped(engine, pytestconfig, tmp_path):
    with browser(engine, tmp_path / "home") as driver:
        with StaticHost(pytestconfig.rootpath / "build" / "site") as host:
            driver.get(host.url)
            wait(driver, "return 'warm' in document.documentElement.dataset")
        plays_a_game_by_photo(driver)
