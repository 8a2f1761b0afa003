"""The JSON that values cross to and from the core as."""

import dataclasses
import json
import math
import operator
import types
import typing
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, NoReturn, TypeVar

from . import _native

T = TypeVar("T")

# Each class by its name. One that adds methods to a generated record takes that one's place.
CLASSES: dict[str, Any] = {}


class FrozenDict(dict[str, T]):
    """A dict that cannot change, and so can be hashed."""

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError("this mapping cannot be changed; copy it with dict()")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def ratio_bytes(value: Any) -> tuple[bytes, bytes]:
    """The numerator and denominator of any rational number, as the core takes them."""
    if not hasattr(value, "as_integer_ratio"):
        raise TypeError(f"expected a number, not {type(value).__name__}")
    top, bottom = (
        n.to_bytes(n.bit_length() // 8 + 1, "little", signed=True) for n in value.as_integer_ratio()
    )
    return top, bottom


def plain(value: Any) -> Any:
    """A user's value as JSON data. Whatever has no place there becomes text, for the core to refuse by key."""
    if value is None or type(value) is int or isinstance(value, str | bool):
        return value
    if type(value) in (list, tuple):
        return [plain(item) for item in value]
    if type(value) is dict or isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if hasattr(value, "_as_json_data"):
        return plain(value._as_json_data())
    if isinstance(value, Fraction):
        return _native.fraction_text(value)
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else str(value)
    if isinstance(value, Iterable):
        return [plain(item) for item in value]
    return operator.index(value) if hasattr(value, "__index__") else str(value)


def dump(value: Any) -> str:
    return json.dumps(plain(value))


def given(**keys: Any) -> dict[str, Any]:
    """The keys that are not None."""
    return {key: value for key, value in keys.items() if value is not None}


def _fraction(text: str | float) -> Fraction | float:
    if not isinstance(text, str):  # Pickles of standard errors hold these.
        return text
    if len(text) > 600:  # Python may refuse to read longer integers.
        return _native.fraction_of_text(text)
    top, _, bottom = text.partition("/")
    return Fraction(int(top), int(bottom or 1))


def _same(data: Any) -> Any:
    return data


def _record_reader(generated: Any) -> Callable[[Any], Any]:
    @cache  # Not before it is needed, since a record may hold others like it.
    def fields() -> dict[str, Callable[[Any], Any]]:
        hints = typing.get_type_hints(generated)
        return {field.name: reader(hints[field.name]) for field in dataclasses.fields(generated)}

    # An older pickle lacks a later field.
    absent = {
        field.name: () if str(field.type).startswith("Sequence") else None
        for field in dataclasses.fields(generated)
        if field.default is dataclasses.MISSING
    }
    return lambda data: CLASSES[generated.__name__](
        **(absent | {name: read(data[name]) for name, read in fields().items() if name in data})
    )


@cache
def reader(hint: Any) -> Callable[[Any], Any]:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if hint is Fraction:
        return _fraction
    if hint is _native.Dist:
        return lambda data: _native.Dist.restore(json.dumps(data))
    if origin in (types.UnionType, typing.Union):
        present = reader(arguments[0])
        return _same if present is _same else lambda data: None if data is None else present(data)
    if origin in (tuple, Sequence):
        item = reader(arguments[0])
        return tuple if item is _same else lambda data: tuple(map(item, data))
    if origin in (Mapping, FrozenDict):
        entry = reader(arguments[-1])
        return (
            FrozenDict
            if entry is _same
            else lambda data: FrozenDict({key: entry(value) for key, value in data.items()})
        )
    return _record_reader(hint) if dataclasses.is_dataclass(hint) else _same


def load(hint: Any, text: str) -> Any:
    """JSON from the core as the type `hint`."""
    return reader(hint)(json.loads(text))


def call(
    held: _native.Object,
    hint: Any,
    name: str,
    lent: Sequence[Any],
    keywords: dict[str, Any],
    alone: bool = False,
) -> Any:
    """Calls a method of the core. Data comes back as the type `hint`."""
    limits = keywords.pop("limits", None)
    answer = held.call(name, dump(keywords), lent, limits, alone)
    return load(hint, answer) if isinstance(answer, str) else answer


_FUNCTIONS = _native.Object()


def ask(hint: type[T], name: str, /, *lent: Any, **keywords: Any) -> T:
    """Calls a function of the core."""
    return typing.cast(T, call(_FUNCTIONS, hint, name, lent, keywords))


def make(name: str, /, *lent: Any, **keywords: Any) -> _native.Object:
    """Calls a function of the core that gives an object."""
    return ask(_native.Object, name, *lent, **keywords)


def seed_text(seed: str | int) -> str:
    return seed if isinstance(seed, str) else _native.fraction_text(operator.index(seed))
