"""A party against enemies, in one fight or through a day of them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, TypeVar

from ._builds import Build, BuildLike, load
from ._json import ask, given
from ._native import Limits
from ._odds import DayOdds, EncounterOdds
from ._records import Difficulty, Replay, WhatIf
from ._values import Keys

Side = BuildLike | Iterable[BuildLike]
F = TypeVar("F", bound="_Filed")


def _creature(one: BuildLike) -> Any:
    if isinstance(one, os.PathLike):
        return load(one)
    if not isinstance(one, str | Build | Mapping):
        raise TypeError(
            f"a creature is a name, a Build, a dict or a path, not {type(one).__name__}"
        )
    return ask(list, "opened", name=one)[0] if isinstance(one, str) else one


def _side(side: Side) -> list[Any]:
    if isinstance(side, str) and "\n" not in side and not os.path.isfile(side):
        side = [name.strip() for name in side.split(",") if name.strip()]
    several = [side] if isinstance(side, Build | Mapping | str | os.PathLike) else side
    return [_creature(one) for one in several]


def _opened(keys: Mapping[str, Any]) -> dict[str, Any]:
    """An encounter's keys, with each file read."""
    opened = {key: _side(keys[key]) for key in ("party", "enemies") if keys.get(key) is not None}
    if isinstance(keys.get("waves"), Mapping):
        opened["waves"] = {round_: _side(wave) for round_, wave in keys["waves"].items()}  # type: ignore[assignment]
    return given(**{**keys, **opened})


class _Filed(Keys):
    """Keys that have a file of their own."""

    @classmethod
    def from_file(cls: type[F], path: str | os.PathLike[str]) -> F:
        """Reads a .toml or .json file. A creature in it may be a file from the same folder."""
        return cls(**ask(dict, f"{cls._tag.lower()}_from_file", os.fspath(path)))

    @classmethod
    def from_toml(cls: type[F], text: str) -> F:
        """Reads the text of a TOML file."""
        return cls(**ask(dict, f"{cls._tag.lower()}_from_toml", text=text))

    def to_toml(self) -> str:
        """The text of a TOML file. Creatures that came from other files are written out in it."""
        return ask(str, f"{self._tag.lower()}_to_toml", keys=self)


class Encounter(_Filed):
    """party, enemies, name, initiative, surprised, focus, spread, death_saves, waves, rounds.

    A creature is a name such as "wizard 5" or "6 goblins", a Build, a dict or the path of a file.

    >>> fight = Encounter(party=["fighter 3", "cleric 3"], enemies=["4 goblins", "wolf"])
    >>> fight.difficulty.label, fight.simulate(1000, seed=1).win > 0.9
    ('low', True)
    """

    def __init__(self, *, party: Side, enemies: Side, **keys: Any) -> None:
        super().__init__(**_opened({"party": party, "enemies": enemies, **keys}))

    @property
    def difficulty(self) -> Difficulty:
        """The book's label for it, with its XP and the party's budgets."""
        return ask(Difficulty, "difficulty", keys=self)

    def solve(self, *, limits: Limits | None = None) -> EncounterOdds:
        """The exact odds. A fight that is too large is refused; `simulate` may then serve."""
        return EncounterOdds(self.to_dict(), None, limits)

    def simulate(
        self, trials: int = 10_000, *, seed: str | int = 0, limits: Limits | None = None
    ) -> EncounterOdds:
        """The means of so many fights, played with seeded dice on all cores."""
        return EncounterOdds(self.to_dict(), (trials, str(seed)), limits)

    def what_if(
        self, trials: int = 2_000, *, seed: str | int = 0, limits: Limits | None = None
    ) -> WhatIf:
        """The same dice under other assumptions about spread, focus and surprise."""
        return ask(WhatIf, "what_if", keys=self, trials=trials, seed=str(seed), limits=limits)

    def replay(self, seed: str | int = 0) -> Replay:
        """One fight, told turn by turn with each roll."""
        return ask(Replay, "replay", keys=self, seed=str(seed))

    def kill_by_rounds(self, last: int, *, limits: Limits | None = None) -> tuple[Fraction, ...]:
        """The exact chance to fell the one enemy by each round, if it never strikes back."""
        return ask(tuple[Fraction, ...], "kill_by_rounds", keys=self, last=last, limits=limits)


def _step(step: Any) -> Any:
    if isinstance(step, Encounter):
        return step
    if isinstance(step, Mapping):
        return _opened(step)
    return step if isinstance(step, str) and step.lower().endswith("rest") else _side(step)


class Day(_Filed):
    """party, fights, name. Hit points, Hit Dice, slots and uses carry over from fight to fight.

    Each of `fights` is a list of enemies, "short_rest", "long_rest" or an Encounter's keys as a dict.

    >>> day = Day(party=["fighter 4", "cleric 4"], fights=[["2 wolves"], "short_rest", ["ogre"]])
    >>> odds = day.simulate(500, seed=1)
    >>> odds.win <= odds.fights[1].win
    True
    """

    def __init__(self, *, party: Side, fights: Iterable[Any], **keys: Any) -> None:
        if isinstance(fights, str | Mapping):
            raise TypeError("fights is a list, as in [['4 wolves'], 'short_rest', ['ogre']]")
        super().__init__(party=_side(party), fights=[_step(step) for step in fights], **keys)

    def simulate(
        self, trials: int = 10_000, *, seed: str | int = 0, limits: Limits | None = None
    ) -> DayOdds:
        """The means of so many days, played with seeded dice on all cores."""
        return DayOdds(self.to_dict(), (trials, str(seed)), limits)


def how_many(
    party: Side,
    monster: BuildLike,
    *,
    win: Fraction | float | None = None,
    anyone_drops: Fraction | float | None = None,
    anyone_dies: Fraction | float | None = None,
    trials: int = 2_000,
    seed: str | int = 0,
    limits: Limits | None = None,
    **keys: Any,
) -> int:
    """The most of one monster that keeps `win` above its bound, and the other two below theirs.

    Other keys are an Encounter's. With `enemies`, the monsters join those.

    >>> how_many(["fighter 3", "cleric 3"], "wolf", anyone_dies=0.1, seed=1) > 2
    True
    """
    bounds = given(win=win, anyone_drops=anyone_drops, anyone_dies=anyone_dies)
    return ask(
        int,
        "how_many",
        keys=_opened({"party": party, "enemies": [], **keys}),
        monster=_creature(monster),
        risk={name: float(bound) for name, bound in bounds.items()},
        trials=trials,
        seed=str(seed),
        limits=limits,
    )


def estimate_challenge(monster: BuildLike) -> Fraction:
    """The challenge rating of monsters in the SRD that deal and take about as much as this one.

    >>> estimate_challenge("ogre")
    Fraction(2, 1)
    """
    return ask(Fraction, "estimate_challenge", monster=_creature(monster))
