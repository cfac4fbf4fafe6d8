"""Imports and starts the server. A third of that time would go on what the first page does not need, so that waits."""

import gc
from collections.abc import Callable
from functools import cache, cached_property
from types import GenericAlias
from typing import Any

import pydantic
from flask import Flask
from pydantic import TypeAdapter
from werkzeug.routing import Rule


class LateAdapter:
    """Stands in for a TypeAdapter, which is built at its first use."""

    __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]

    def __init__(self, *given: Any, **options: Any) -> None:
        self._given, self._options = given, options
        _unbuilt.append(self)

    @cached_property
    def built(self) -> TypeAdapter[Any]:
        _unbuilt.remove(self)
        return TypeAdapter(*self._given, **self._options)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.built, name)


_unbuilt: list[LateAdapter] = []


def build_next_adapter() -> bool:
    """Returns whether there was one."""
    return bool(_unbuilt and _unbuilt[0].built)


class LateRule(Rule):
    """Compiles the code that builds its URLs at its first use."""

    def _compile_builder(self, append_unknown: bool = True) -> Callable[..., tuple[str, str]]:
        compiled = cache(lambda: Rule._compile_builder(self, append_unknown))
        return lambda *given, **values: compiled()(*given, **values)


def started(root_url: str, folder: str) -> object:
    setattr(pydantic, "TypeAdapter", LateAdapter)  # noqa: B010
    Flask.url_rule_class = LateRule
    from companion.hosts.browser.server import Server

    server = Server(root_url, folder)
    # What was made so far lasts for the whole visit, so no collection need look through it. python.js turned that off.
    gc.freeze()
    gc.enable()
    return server
