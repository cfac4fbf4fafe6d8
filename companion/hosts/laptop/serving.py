"""`facegram serve`: start everything, and tell the players where it is."""

import io
import os
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import click
import qrcode

from companion.hosts.laptop.certificates import check_pair, own_certificate
from companion.hosts.laptop.host import Laptop
from companion.hosts.laptop.listening import Servers, listen
from companion.hosts.laptop.network import in_url, is_loopback, lan_addresses, local_name
from companion.hosts.laptop.uploads import SILENCE
from companion.hosts.laptop.webcam import Webcam
from companion.pages.app import create_app
from companion.pages.services import Services
from companion.problems import Problem
from companion.store import keys, upkeep

EVERY_ADDRESS = ("0.0.0.0", "::")
USUAL_PORT, USUAL_HTTPS_PORT = 8000, 8443
LONELY = 60  # seconds with no phone, after which the hints are printed
HINTS = """No phone has connected yet. If the address does not open on yours:
- Put the phone and this computer on the same Wi-Fi, and turn off any VPN.
- Allow Python through this computer's firewall, on private networks.
- Guest and hotel Wi-Fi keep devices apart. Turn on a phone's hotspot instead, and join it from this computer."""


@dataclass(frozen=True)
class Options:
    host: str = EVERY_ADDRESS[0]
    port: int | None = None
    https_port: int | None = None
    allow_host: tuple[str, ...] = ()
    cert: Path | None = None
    key: Path | None = None
    plain_http: bool = False
    site: str | None = None
    camera: str | None = None
    no_browser: bool = False
    data: Path | None = None
    model: Path | None = None
    silence: float = SILENCE


class Service:
    def __init__(self, options: Options) -> None:
        if options.cert or options.key:
            check_pair(options.cert, options.key)
        self._options, self._lonely_from = options, time.monotonic() + LONELY
        self._kept_up: date | None = None
        self.host = Laptop([options.host, *options.allow_host], options.plain_http)
        self.host.site_url = options.site
        self.app = create_app(self.host, options.data, options.model)
        self.services: Services = self.app.extensions["services"]
        self._listeners = (
            listen(options.host, options.port, USUAL_PORT),
            listen(options.host, options.https_port, USUAL_HTTPS_PORT),
        )
        self.port, self.https_port = (listener.getsockname()[1] for listener in self._listeners)
        self.addresses = self._addresses()
        self.host.lan_url, self.host.https_port = self.url(self.addresses[0]), self.https_port
        self.host.own_certificate = not options.cert
        self.servers = Servers(self.app, options.cert or self._certificate(), options.key, options.silence)
        self._webcam = Webcam(options.camera, self.services) if options.camera else None
        self.host.webcam = self._webcam

    def url(self, address: str) -> str:
        return f"http://{in_url(address)}:{self.port}"

    def run(self) -> None:
        try:
            if self._webcam:
                self._webcam.start()
            self.servers.run(*self._listeners, self.look_round)
        finally:
            if self._webcam:
                self._webcam.stop()

    def look_round(self) -> None:
        if self._kept_up != date.today():
            self._kept_up = date.today()
            upkeep.daily(self.services.db)
        # The laptop may join another network while it serves.
        if (addresses := self._addresses()) != self.addresses:
            self.addresses, self.host.lan_url = addresses, self.url(addresses[0])
            if not self._options.cert:
                with suppress(Problem):
                    self.servers.use_certificate(self._certificate())
            self.say_where()
        if time.monotonic() > self._lonely_from:
            self._lonely_from = float("inf")
            if not self.host.visitors - set(self.addresses) and not is_loopback(self.addresses[0]):
                click.echo(HINTS)

    def say_where(self) -> None:
        (key, code), (base, *others) = keys.owner(self.services.db), map(self.url, self.addresses)
        _print_qr(link := self.host.link(base, "/", key))
        click.echo(f"Scan this with a phone on the same Wi-Fi, or open {link}")
        click.echo(f"Or type {base} and then the code {code[:4]} {code[4:]}")
        if others:
            click.echo(f"If that does not open, try {' or '.join(others)}")
        if is_loopback(self.addresses[0]):
            click.echo("Only this computer can reach that address. For phones, join a network and leave out --host.")
        else:
            click.echo(f"On this computer, open {self._own_link()}")
        secure = f"https://{in_url(self.addresses[0])}:{self.https_port}"
        if self._options.plain_http:
            click.echo(f"Keys cross the network unencrypted. A phone's camera watches the table through {secure}")
        else:
            click.echo(f"Other devices go on to {secure}")
        click.echo(f"Games are kept in {self.services.db.folder}. Press Ctrl+C to stop.")

    def open_browser(self) -> None:
        # With no screen, Python would start a text browser in this terminal.
        if sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
            threading.Thread(target=webbrowser.open, args=(self._own_link(),), daemon=True).start()

    def _own_link(self) -> str:
        here = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self._options.host, self.addresses[0])
        return f"{self.url(here)}/?key={keys.owner(self.services.db)[0]}"

    def _addresses(self) -> list[str]:
        return (lan_addresses() or ["127.0.0.1"]) if self._options.host in EVERY_ADDRESS else [self._options.host]

    def _certificate(self) -> Path:
        return own_certificate(
            self.services.db, [*self.addresses, *self._options.allow_host, local_name(), "localhost", "127.0.0.1"]
        )


def serve_forever(options: Options) -> None:
    service = Service(options)
    service.say_where()
    if not options.no_browser:
        service.open_browser()
    with suppress(KeyboardInterrupt):
        service.run()


def _print_qr(text: str) -> None:
    code, drawn = qrcode.QRCode(border=2), io.StringIO()
    code.add_data(text)
    code.print_ascii(drawn, invert=True)
    # A console without block characters gets the address alone.
    with suppress(UnicodeEncodeError):
        drawn.getvalue().encode(sys.stdout.encoding or "ascii")
        click.echo(drawn.getvalue())
