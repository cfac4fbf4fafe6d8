"""Importing this imports all that the server needs, so that the snapshot in `static/python.js` holds it."""

import gc
import random
from collections.abc import Callable
from functools import cache
from importlib import import_module

from flask import Flask
from werkzeug.routing import Rule

from companion.hosts.browser.server import Server
from companion.pages.app import BLUEPRINTS

for _area in BLUEPRINTS:
    import_module(f"companion.pages.{_area}")


class LateRule(Rule):
    """Compiles the code that builds its URLs at its first use."""

    def _compile_builder(self, append_unknown: bool = True) -> Callable[..., tuple[str, str]]:
        compiled = cache(lambda: Rule._compile_builder(self, append_unknown))
        return lambda *given, **values: compiled()(*given, **values)


def started(root_url: str, folder: str) -> Server:
    random.seed()  # or every start from one snapshot would draw the same numbers
    Flask.url_rule_class = LateRule
    server = Server(root_url, folder)
    # What was made so far lasts for the whole visit, so no collection need look through it. python.js turned that off.
    gc.freeze()
    gc.enable()
    return server
