"""The odds of a hero against a group, and the enemies that all the game systems share."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from . import _native, _records
from ._builds import Build
from ._errors import BuildError
from ._json import ask, dump, make
from ._native import Limits
from ._records import Matchup
from ._values import HeldKeys, Keys


class Bestiary(HeldKeys):
    """enemies, blow, dealt, dodge. With no keys: slime, goblin, skeleton, zombie and dragon.

    >>> Bestiary()["goblin"]["hp"]
    110
    """

    def __init__(self, **keys: Any) -> None:
        super().__init__(**{"version": 1, **keys})

    def _checked(self, keys: dict[str, Any]) -> dict[str, Any]:
        vars(self)["_core"] = make("bestiary", text=dump(keys))
        return dict(self._call(dict, "keys"))

    @classmethod
    def from_file(cls, path: str | os.PathLike[str]) -> Bestiary:
        """Reads a .toml, .json or .csv file. An error names the row and the column."""
        return cls._of(make("bestiary_from_file", os.fspath(path)))

    @classmethod
    def from_csv(cls, text: str) -> Bestiary:
        """Reads the text of a CSV file."""
        return cls._of(make("bestiary_from_csv", text=text))

    @classmethod
    def from_toml(cls, text: str) -> Bestiary:
        """Reads the text of a TOML file."""
        return cls._of(make("bestiary_from_toml", text=text))

    @property
    def names(self) -> list[str]:
        """The enemies, in listed order."""
        return list(self._call(list, "names"))

    def creature(self, row: str | Mapping[str, Any]) -> Build:
        """A row by name, or a hero's keys, as a build for an `Encounter`.

        >>> Bestiary().creature("slime").to_dict()["defences"]["hp"]
        60
        """
        combatant = self[row] if isinstance(row, str) else row
        return Build._of(self._call(Any, "creature", combatant=combatant))

    def __getitem__(self, name: str) -> dict[str, Any]:
        return dict(self._call(dict, "enemy", name=str(name)))

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __contains__(self, name: str) -> bool:
        try:
            return bool(self[name])
        except BuildError:
            return False


BestiaryLike: TypeAlias = "Bestiary | Mapping[str, Any] | str | os.PathLike[str] | None"


def bestiary_of(source: BestiaryLike) -> Bestiary | Mapping[str, Any]:
    return Bestiary.from_file(source) if isinstance(source, str | os.PathLike) else source or {}


class Odds(_records.Odds):
    """How a fight ends. `trials` is None if this is exact, else the number of fights simulated."""

    def __repr__(self) -> str:
        shares = (
            f"{name} {_native.decimal(getattr(self, name), 6)}"
            for name in ("win", "loss", "both_fall", "stalemate")
        )
        return f"<Odds: {', '.join(shares)}>"


class Fight(Keys):
    """hero, enemies, tokens, bestiary. An enemy is a name in the bestiary, or a dict like the hero's.

    >>> hero = {"hp": 150, "damage": "48", "defence": 6, "dodge": "20%"}
    >>> round(float(Fight(hero=hero, enemies=["goblin"] * 4, tokens=2).solve().win), 6)
    0.662407
    """

    def __init__(self, *, bestiary: BestiaryLike = None, **keys: Any) -> None:
        super().__init__(bestiary=bestiary_of(bestiary), **keys)

    def solve(self, *, limits: Limits | None = None) -> Odds:
        """The exact odds. A fight that is too large is refused; `simulate` may then serve."""
        return ask(Odds, "solve_fight", keys=self, limits=limits)

    def simulate(
        self, trials: int = 10_000, *, seed: str | int = 0, limits: Limits | None = None
    ) -> Odds:
        """The shares of so many fights, played with seeded dice."""
        return ask(Odds, "simulate_fight", keys=self, trials=trials, seed=seed, limits=limits)

    def matchups(self, *, limits: Limits | None = None) -> tuple[Matchup, ...]:
        """Swings to kill for every attacker against every defender, among the hero and the enemies."""
        return ask(tuple[Matchup, ...], "matchups", keys=self, limits=limits)
