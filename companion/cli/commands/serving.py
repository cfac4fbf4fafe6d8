"""`serve`."""

import re
from typing import Any

import click

from companion.cli.options import (
    FILE,
    data_option,
    model_option,
)


def _web_address(_context: click.Context, _option: click.Parameter, typed: str | None) -> str | None:
    if typed and not re.fullmatch(r"https?://[^\s?#]+", typed := typed.strip()):
        raise click.BadParameter("give the site's whole address, such as https://example.org/facegram/")
    return typed


@click.command()
@click.option("--host", default="0.0.0.0", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), help="8000, or the next that is free. 0 takes any.")
@click.option("--allow-host", multiple=True, help="Another name or address by which phones reach this computer.")
@click.option("--https-port", type=click.IntRange(0, 65535), help="8443, or the next that is free. 0 takes any.")
@click.option("--cert", type=FILE, help="A certificate for HTTPS, in PEM, instead of one made here.")
@click.option("--key", type=FILE, help="Its private key.")
@click.option("--plain-http", is_flag=True, help="Let other devices use plain HTTP, where keys can be overheard.")
@click.option(
    "--site", metavar="URL", callback=_web_address, help="Where the site is published. Games' links open there."
)
@click.option("--camera", metavar="SOURCE", help="For hands-free play: a webcam's number, a stream's URL or a video.")
@click.option("--no-browser", is_flag=True, help="Do not open the page on this computer.")
@data_option
@model_option
def serve(**options: Any) -> None:
    """Serve the page to phones on this network."""
    from companion.hosts.laptop.serving import Options, serve_forever

    serve_forever(Options(**options))
