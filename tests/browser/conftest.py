import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.phone import Phone
from tests.support.servers import serving

ARGUMENTS = [
    "--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update",
    "--no-proxy-server",
    # A name for loopback that is not a secure context, as on a real LAN. No other name resolves.
    "--host-resolver-rules=MAP laptop.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]  # fmt: skip
expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def launch():
    names = os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"
    program = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        yield lambda *more: playwright.chromium.launch(executable_path=program, args=[*ARGUMENTS, *more])


@pytest.fixture(scope="session")
def browser(launch):
    return launch()


@pytest.fixture
def site(tmp_path):
    """On plain HTTP a browser gives a page the least. test_https.py has the default."""
    with serving(tmp_path / "data", hosts=["laptop.test"], plain_http=True) as running:
        yield running


@pytest.fixture
def new_phone(browser, site):
    """Every phone is on plain HTTP under a LAN-like name, and must end with no errors and no outside requests."""
    phones = []

    def make(owner=True, width=390, height=780, **options):
        options = {"locale": "en-GB", "is_mobile": width < 800, "has_touch": True, **options}
        phone = Phone(
            browser.new_context(viewport={"width": width, "height": height}, **options),
            f"http://laptop.test:{site.port}",
        )
        phones.append(phone)
        if owner:
            phone.open(f"/?key={site.key}")
        return phone

    yield make
    for phone in phones:
        phone.context.close()
    for phone in phones:
        assert phone.errors == []
        assert [url for url in phone.requests if not url.removeprefix("blob:").startswith(phone.base)] == []


@pytest.fixture
def phone(new_phone):
    return new_phone()


@pytest.fixture
def match(site, phone):
    """Ana and Luis, with the phone at their table."""
    started = site.start()
    phone.open(f"/matches/{started}")
    return started
