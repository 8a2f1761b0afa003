"""The bases of the package's classes: how they compare, hash and pickle."""

import json
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, ClassVar, NoReturn, TypeVar, cast

from . import _native
from ._json import CLASSES, ask, call, dump, given, make, reader
from ._pickle import LOADERS, Reduced, reduced, restore, restores


class _Tagged:
    """Gives each of the package's own classes the tag that its pickles carry: its public name."""

    _tag: ClassVar[str]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        package, *modules = cls.__module__.split(".")
        # A user's subclass keeps its parent's tag, and must not take over its loader.
        is_a_base = modules[:1] in (["_values"], ["_methods"]) or cls.__name__.startswith("_")
        if package == "dice_core" and not is_a_base:
            cls._publish(*modules)

    @classmethod
    def _publish(cls, module: str) -> None:
        cls._tag = cls.__name__ if module.startswith("_") else f"{module}.{cls.__name__}"
        CLASSES[cls.__name__] = cls
        cls._register()

    @classmethod
    def _register(cls) -> None:
        """Says how a pickle with this tag is opened."""


def adopt(module: str, *records: type[_Tagged]) -> None:
    """Makes generated records members of a public module."""
    for record in records:
        del LOADERS[record._tag]
        record._publish(module)


class Record(_Tagged):
    """The base of every frozen dataclass that the core fills in."""

    @classmethod
    def _register(cls) -> None:
        restores(cls._tag, lambda state: reader(cast(Any, cls))(state))

    def _as_json_data(self) -> dict[str, Any]:
        return {
            name: json.loads(value.save()) if isinstance(value, _native.Dist) else value
            for name, value in vars(self).items()
        }

    def __reduce__(self) -> Reduced:
        return reduced(self._tag, self)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} cannot be changed")


class Shown(ABC):
    """A result that the core shows."""

    @abstractmethod
    def _view(self, form: str) -> str: ...

    def to_text(self) -> str:
        """The result as lines of plain text."""
        return self._view("text")

    def to_html(self) -> str:
        """The result as a fragment of HTML, with its charts as SVG."""
        return self._view("html")

    def summary(self) -> dict[str, Any]:
        """What the text and the HTML show, as JSON data."""
        return dict(json.loads(self._view("json")))

    def _repr_html_(self) -> str:
        return self.to_html()


class ShownRecord(Record, Shown):
    """A record that goes back to the core to be shown."""

    _kind: ClassVar[str]

    def _view(self, form: str) -> str:
        return ask(str, "view", record={self._kind: self}, form=form)

    def __str__(self) -> str:
        return self.to_text()


H = TypeVar("H", bound="Held")


class Held(_Tagged):
    """A value that the core holds. The generated methods call it."""

    _core: _native.Object
    _changes: ClassVar[bool] = False

    @classmethod
    def _of(cls: type[H], core: _native.Object) -> H:
        held = cls.__new__(cls)
        vars(held)["_core"] = core
        return held

    def _call(self, hint: Any, name: str, /, *lent: Any, **keywords: Any) -> Any:
        return call(self._core, hint, name, lent, keywords, self._changes)


class ShownHeld(Held, Shown):
    """A value that the core holds and shows."""

    def _view(self, form: str) -> str:
        return str(self._call(str, "view", form=form))

    def __str__(self) -> str:
        return self.to_text()


class Immutable(_Tagged, ABC):
    """A value that is equal to, hashes like and pickles as its `_state`."""

    @abstractmethod
    def _state(self) -> Any: ...

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} cannot be changed")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._state() == other._state()

    def __hash__(self) -> int:
        return hash(dump(self._state()))

    def __reduce__(self) -> Reduced:
        return reduced(self._tag, self._state())


K = TypeVar("K", bound="Keys")


class Keys(Immutable):
    """A table of a file, given as keyword arguments and checked by the core."""

    _json: str

    def __init__(self, **keys: Any) -> None:
        vars(self)["_json"] = json.dumps(self._checked(given(**keys)))

    def _checked(self, keys: dict[str, Any]) -> dict[str, Any]:
        """The keys in their standard spelling."""
        return ask(dict, self._tag.lower(), keys=keys)

    @classmethod
    def _register(cls) -> None:
        restores(cls._tag, lambda keys: cls(**keys))

    def _as_json_data(self) -> dict[str, Any]:
        return self.to_dict()

    def _state(self) -> Any:
        return self.to_dict()

    def to_dict(self) -> dict[str, Any]:
        """The keys in their standard spelling, without those that are at their default."""
        return dict(json.loads(self._json))

    def replace(self: K, **keys: Any) -> K:
        """A copy with some keys changed; None removes one."""
        return type(self)(**(self.to_dict() | keys))

    def __repr__(self) -> str:
        keys = ", ".join(
            f"{key}={value!r}" for key, value in self.to_dict().items() if key != "version"
        )
        return f"{type(self).__name__}({keys})"


class HeldKeys(Keys, Held):
    """Keys that the core holds too."""

    @cached_property
    def _json(self) -> str:  # type: ignore[override]
        return json.dumps(self._call(dict, "keys"))


S = TypeVar("S", bound="Saved")


class Saved(Held):
    """A value that the core can save and restore."""

    @classmethod
    def _register(cls) -> None:
        LOADERS[cls._tag] = cls.restore

    def save(self) -> str:
        """All of it as JSON, which every later release can restore."""
        return str(self._call(str, "save"))

    @classmethod
    def restore(cls: type[S], saved: str, *, limits: _native.Limits | None = None) -> S:
        """The inverse of `save`. It goes on exactly as the original would."""
        kind = cls._tag.rpartition(".")[2].lower()
        return cls._of(make(f"restore_{kind}", saved=saved, limits=limits))

    def __reduce__(self) -> Reduced:
        return restore, (self._tag, self.save())


class Stateful(Saved):
    """A system that changes as it is used."""

    _changes = True


class SavedValue(Saved, ShownHeld):
    """A result that is equal to another that saves the same."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.save() == other.save()

    def __hash__(self) -> int:
        return hash(self.save())

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} cannot be changed")
