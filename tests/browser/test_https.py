"""As `serve` starts by default, with someone listening to all that crosses plain HTTP."""

import re
import select
import socket
import socketserver
import threading

import pytest

from companion.store import keys, matches
from tests.support.phone import Phone
from tests.support.servers import serving


@pytest.fixture
def site(tmp_path):
    """Other devices are sent to a relay in front of the plain port, which keeps all that passes in `overheard`."""

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", running.port)) as server:
                ends = {self.request: server, server: self.request}
                while data := (end := select.select(list(ends), [], [])[0][0]).recv(2**16):
                    running.overheard.extend(data)
                    ends[end].sendall(data)

    with (
        serving(tmp_path, hosts=["laptop.test"]) as running,
        socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay,
    ):
        relay.daemon_threads, running.overheard = True, bytearray()
        running.service.host.lan_url = running.plain = f"http://laptop.test:{relay.server_address[1]}"
        threading.Thread(target=relay.serve_forever).start()
        yield running
        relay.shutdown()


def test_other_devices_join_and_play_with_no_key_or_code_in_plain_http(site, browser):
    match, phones = site.start(), []

    def new_phone(address):
        phones.append(phone := Phone(browser.new_context(locale="en-GB", ignore_https_errors=True), site.plain))
        phone.page.goto(address)
        phone.page.get_by_text("your browser shows a warning").wait_for()
        phone.page.get_by_role("link", name="Open the secure page").click()
        phone.page.wait_for_url(re.compile("^https:"))
        phone.settle()
        return phone

    owner = new_phone(site.service.host.link(site.plain, "/", site.key))
    owner.go("Ana", "More", "Other screens", "Invite other phones")
    scanned = new_phone(owner.page.locator(".qr").get_attribute("data-link"))
    scanned.go("Pass", "Pass the turn")
    typed, kept = new_phone(site.plain), matches.load(site.db, match)
    typed.fill("Code", kept.code)
    typed.go("Join", "Pass", "Pass the turn")
    assert [entry["player"] for entry in site.state(match)["entries"]] == ["Ana", "Luis"]
    assert typed.page.evaluate("isSecureContext")

    # A phone that holds a key comes by the plain address again, and is led on with no tap.
    for phone in phones:
        phone.page.goto(f"{site.plain}/matches/{match}", wait_until="commit")
        phone.page.wait_for_url(re.compile("^https:"))
        phone.totals(0, 0)
        phone.context.close()
        assert phone.errors == []
    heard = site.overheard.decode("latin-1")
    assert heard.count(f"GET /matches/{match} ") == 4
    for secret in (*keys.owner(site.db), kept.key, kept.code, *keys.watching(match, kept.key)):
        assert secret not in heard


def test_plain_http_gives_another_device_nothing_even_for_a_key(site):
    match, there = site.start(), {"Host": "laptop.test"}
    status, answer = site.ask("GET", f"/api/matches/{match}", headers=there)
    assert (status, f"https://laptop.test:{site.service.https_port}".encode() in answer) == (403, True)
    for path in (f"/owner?key={site.key}", f"/matches/{match}/invite"):
        page = site.ask("GET", path, headers=there)[1].decode()
        assert ("Open the secure page" in page, site.key in page) == (True, False)
    assert site.ask("POST", "/unlock", f"code={keys.owner(site.db)[1]}".encode(), there)[0] == 403
    assert not site.service.host.needs_https("192.168.1.5", "192.168.1.5")
    assert site.service.host.needs_https("localhost", "192.168.1.9")
