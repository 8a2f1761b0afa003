"""The one function that pickles name. Its path and arguments must never change.

A pickle holds a tag and JSON text, which carries its own format version. So classes and private
modules may move, and old pickles still open.
"""

import json
from collections.abc import Callable
from typing import Any

from . import _native
from ._errors import make_error
from ._json import dump

LOADERS: dict[str, Callable[[str], Any]] = {
    native.__name__: native.restore
    for native in (_native.Dist, _native.Expr, _native.Joint, _native.Roll, _native.Roller)
}

Reduced = tuple[Callable[[str, str], Any], tuple[str, str]]


def _too_new(what: str) -> Exception:
    message = f"{what} is from a later release; upgrade dice-core"
    return make_error(message, "data", None, None, None, None)


def restore(tag: str, saved: str) -> Any:
    if tag not in LOADERS:
        raise _too_new(f"the pickled class {tag!r}")
    return LOADERS[tag](saved)


def reduced(tag: str, state: Any) -> Reduced:
    """What `__reduce__` returns for state that the package, not the core, gives a version."""
    return restore, (tag, dump({"version": 1, "state": state}))


def restores(tag: str, make: Callable[[Any], Any]) -> None:
    """Registers the inverse of `reduced`."""

    def loader(text: str) -> Any:
        saved = json.loads(text)
        if saved["version"] != 1:
            raise _too_new(f"this {tag}, in format version {saved['version']},")
        return make(saved["state"])

    LOADERS[tag] = loader


restores("Limits", lambda bounds: _native.Limits(**bounds))
