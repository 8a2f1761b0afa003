"""Builds and their parts, which take the keys of the build file as keyword arguments."""

from __future__ import annotations

import os
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Union

from . import _native
from ._errors import warn_of
from ._json import ask, make
from ._records import FeatureInfo
from ._values import HeldKeys, Keys, ShownHeld


class Attack(Keys):
    """name, count, to_hit or save, damage, extra, mode, crit_range, reroll, tags, cost, area,
    when, effects, slot, slot_of, from_level, to_level.

    >>> Attack(to_hit="7+1d4", damage="2d6+4 slashing", count=2)
    Attack(count=2, to_hit='7+1d4', damage='2d6+4 slashing')
    """


class Rider(Keys):
    """name, damage, policy, uses, per, group, cost, slot, from_level, to_level.

    >>> Rider(damage="3d6").replace(policy="crit_only")
    Rider(damage='3d6', policy='crit_only')
    """


class Target(Keys):
    """name, count, ac, hp, saves, reduction, multiplier, least_damage, resistant, vulnerable,
    immune, condition_immune, flat_weakness, flat_resistance, legendary_resistance,
    magic_resistance, initiative, size, type, rank, start_hp, and the rest of a creature's defences.

    >>> Target(ac=15, resistant="fire").to_dict()
    {'ac': 15, 'resistant': ['fire']}
    """

    @property
    def ac(self) -> int | str | None:
        """Its armour class."""
        return self.to_dict().get("ac")

    @property
    def hp(self) -> int | str | None:
        """Its hit points."""
        return self.to_dict().get("hp")

    @property
    def saves(self) -> dict[str, int | str]:
        """Its bonus to each save that it states."""
        return dict(self.to_dict().get("saves", {}))


class Build(HeldKeys, ShownHeld):
    """name, assumptions, level, variables, rounds, day, objective, target or targets, defences,
    attacks, riders, features, slots, attack_action, concentration_drop, counters, rules, policies,
    rulings, left_out, edition, count, challenge, xp. A sheet also has classes, subclasses, species,
    scores, rolled_hp, armour, weapons, masteries, feats, spells and items.

    A Build with defences, such as a monster, can stand for a target. Printed, it shows its working.

    >>> build = Build(target=Target(ac=16), attacks=[Attack(to_hit=7, damage="1d6+4")])
    >>> build.replace(rounds=3).to_dict()["rounds"]
    3
    """

    @classmethod
    def from_file(cls, path: str | os.PathLike[str]) -> Build:
        """Reads a .toml or .json file. An error names the key and the line."""
        return cls._of(make("build_from_file", os.fspath(path)))

    @classmethod
    def from_toml(cls, text: str) -> Build:
        """Reads the text of a TOML file."""
        return cls._of(make("build_from_toml", text=text))

    @classmethod
    def from_json(cls, text: str) -> Build:
        """Reads the text of a JSON file."""
        return cls._of(make("build_from_json", text=text))

    @classmethod
    def preset(cls, name: str) -> Build:
        """One of the `presets`. Its key `assumptions` says what it takes for granted.

        >>> Build.preset("fighter_2024").name
        'Fighter'
        """
        return cls._of(make("preset", name=name))

    def to_toml(self) -> str:
        """The text of a TOML file, to keep or to edit."""
        return str(self._call(str, "to_toml"))

    def as_target(self) -> Target:
        """Its defences, for another build to attack.

        >>> monster("goblin").as_target().replace(count=4).to_dict()["hp"]
        10
        """
        return Target(**self._call(dict, "as_target"))

    def _checked(self, keys: dict[str, Any]) -> dict[str, Any]:
        vars(self)["_core"] = make("build", keys=keys)
        self._call(Any, "check")
        return dict(self._call(dict, "keys"))

    @property
    def notes(self) -> tuple[str, ...]:
        """What in the build has a meaning, though perhaps not the one that was meant."""
        return tuple(self._call(list, "notes"))

    @property
    def challenge(self) -> Fraction | None:
        """A monster's challenge rating, as printed."""
        challenge: Fraction | None = self._call(Fraction | None, "challenge")
        return challenge

    @property
    def xp(self) -> int | None:
        """The experience points that a monster is worth."""
        xp: int | None = self._call(Any, "xp")
        return xp

    @property
    def name(self) -> str | None:
        """The build's name. `to_dict` has its other keys."""
        return self.to_dict().get("name")


BuildLike = Union[Build, Mapping[str, Any], str, "os.PathLike[str]"]


TargetLike = Target | Build | Mapping[str, Any]


def held(build: BuildLike) -> _native.Object:
    """The core's own build. One that came from a file knows its lines."""
    if isinstance(build, str | os.PathLike):
        return load(build)._core
    if isinstance(build, Build):
        return build._core
    if isinstance(build, Mapping):
        return make("build", keys=build)
    raise TypeError(f"a build is a Build, a dict or a path, not {type(build).__name__}")


def presets() -> dict[str, Build]:
    """Ready builds for levels 1 to 20, by name.

    >>> list(presets())[:2]
    ['barbarian_2024', 'bard_2024']
    """
    return {name: Build.preset(name) for name in ask(tuple[str, ...], "presets")}


def load(path: str | os.PathLike[str]) -> Build:
    """Reads a build file, a sheet, a stat block, a Foundry actor or a D&D Beyond character.

    >>> import pathlib, tempfile
    >>> path = pathlib.Path(tempfile.mkdtemp(), "newt.txt")
    >>> _ = path.write_text("Newt\\nAC 12\\nHP 5")
    >>> load(path).as_target().hp
    5
    """
    return Build._of(make("load", os.fspath(path)))


def load_all(path: str | os.PathLike[str]) -> list[Build]:
    """Reads a file that holds several creatures. Each one that cannot be read gets a warning.

    >>> import pathlib, tempfile
    >>> path = pathlib.Path(tempfile.mkdtemp(), "bestiary.json")
    >>> _ = path.write_text('{"monster": [{"name": "Newt", "ac": [12], "hp": {"average": 5}}]}')
    >>> [build.name for build in load_all(path)]
    ['Newt']
    """
    loaded = ask(dict, "load_all", os.fspath(path))
    warn_of(loaded["faults"])
    return [Build._of(held(keys)) for keys in loaded["builds"]]


def monster(text: str, *, edition: int | None = None, area: int | None = None) -> Build:
    """One of the `monsters` by name, in the rules of 2024 unless edition=2014; or a pasted stat block.

    Its `notes` name all that is left out. An area reaches as many as its size says, unless `area` is given.

    >>> monster("Young Green Dragon").challenge, monster("orc", edition=2014).xp
    (Fraction(8, 1), 100)
    """
    return Build._of(make("monster", text=text, edition=edition, area=area))


def monsters(*, edition: int = 2024) -> dict[str, Build]:
    """The monsters of the SRD of 2024 or of 2014, by name.

    >>> monsters()["troll"].name
    'Troll'
    """
    names = ask(tuple[str, ...], "monsters", edition=edition)
    return {name: monster(name, edition=edition) for name in names}


def features() -> dict[str, FeatureInfo]:
    """The named features that a build can list, by name.

    >>> features()["graze"].params
    {'modifier': None}
    """
    return {info.name: info for info in ask(tuple[FeatureInfo, ...], "features")}


def build_schema() -> str:
    """The JSON Schema of the build file, as text.

    >>> import json
    >>> "attacks" in json.loads(build_schema())["properties"]
    True
    """
    return ask(str, "build_schema")
