"""Listen, and tell the players where."""

import io
import socket
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import click
import qrcode
import uvicorn
from flask import Flask

from companion.problems import Problem
from companion.server.app import create_app
from companion.server.network import is_loopback, lan_addresses
from companion.server.uploads import SILENCE, WholeBodies
from companion.store import keys

EVERY_ADDRESS = ("0.0.0.0", "::")


def server_for(app: Flask, silence: float = SILENCE) -> uvicorn.Server:
    # No access log: it would print the keys in joining links.
    return uvicorn.Server(
        uvicorn.Config(
            WholeBodies(app, silence), interface="asgi3", lifespan="off", ws="none", log_level="warning",
            access_log=False, proxy_headers=False, timeout_graceful_shutdown=3,
        )
    )  # fmt: skip


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        message = "cannot listen on %(host)s, port %(port)s: %(cause)s. Try another --port or --host."
        raise Problem(message, host=host, port=port, cause=error.strerror) from None
    # Connections inherit this. Without it, each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve_forever(host: str, port: int, other_names: Iterable[str], data: Path | None, model: Path | None) -> None:
    app, listener = create_app(data, [host, *other_names], model), listen(host, port)
    addresses = (lan_addresses() or ["127.0.0.1"]) if host in EVERY_ADDRESS else [host]
    bases = [f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}" for name in addresses]
    app.config["LAN_URL"] = bases[0]
    db = app.extensions["house"].db
    key, code = keys.owner(db)
    _print_qr(f"{bases[0]}/?key={key}")
    click.echo(f"Scan this with a phone on the same Wi-Fi, or open {bases[0]}/?key={key}")
    click.echo(f"Or type {bases[0]} and then the code {code[:4]} {code[4:]}")
    if bases[1:]:
        click.echo(f"If that does not open, try {' or '.join(bases[1:])}")
    if is_loopback(addresses[0]):
        click.echo("Only this computer can reach that address. For phones, join a network and leave out --host.")
    click.echo(f"Games are kept in {db.folder}. Press Ctrl+C to stop.")
    with suppress(KeyboardInterrupt):
        server_for(app).run([listener])


def _print_qr(text: str) -> None:
    code, drawn = qrcode.QRCode(border=2), io.StringIO()
    code.add_data(text)
    code.print_ascii(drawn, invert=True)
    # A console without block characters gets the address alone.
    with suppress(UnicodeEncodeError):
        drawn.getvalue().encode(sys.stdout.encoding or "ascii")
        click.echo(drawn.getvalue())
