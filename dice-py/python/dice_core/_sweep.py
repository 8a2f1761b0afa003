"""Many builds over many targets in one call."""

from __future__ import annotations

import itertools
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from . import _frames, _native, _plots
from ._builds import Build, BuildLike, TargetLike, aimed, with_plain_targets
from ._errors import warn_of
from ._json import ask_with, dump, given, load
from ._native import Limits
from ._values import Record, ShownRecord

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, kw_only=True)
class SweepRow(Record):
    """One build at one point of a sweep."""

    build: str
    ac: int | None
    mode: str | None
    hp: int | None
    rounds: int
    objective: str
    mean: Fraction
    per_round: Fraction
    kill_chance: Fraction | None
    level: int | None = None
    save: int | None = None


@dataclass(frozen=True, kw_only=True)
class Crossing(Record):
    """Along `axis`, one build moves ahead of another in `measure`, at `value`, which is in `row`."""

    axis: str
    measure: str
    overtakes: str
    overtaken: str
    row: int
    value: int | str | None = None


@dataclass(frozen=True, kw_only=True)
class Refusal(Record):
    """A combination of a sweep that has no row, and the reason."""

    build: str
    at: Mapping[str, int | str]
    reason: str


@dataclass(frozen=True, kw_only=True, repr=False)
class SweepTable(ShownRecord):
    """A sequence of rows, build by build, with the points where builds cross."""

    _kind = "sweep"

    axes: tuple[str, ...]
    rows: tuple[SweepRow, ...]
    crossings: tuple[Crossing, ...]
    rulings: Mapping[str, Mapping[str, bool]]
    notes: tuple[str, ...] = ()
    refused: tuple[Refusal, ...] = ()

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[SweepRow]:
        return iter(self.rows)

    def __getitem__(self, index: int) -> SweepRow:
        return self.rows[index]

    def plot(self, *, y: str | None = None, ax: Axes | None = None) -> Axes:
        """Draws "per_round", "mean" or "kill_chance" along the first axis that varies.

        The default is the chance to kill along hit points or if all play for it, else "per_round".
        """
        chart = ask_with(dict, "sweep_lines", table=self, y=y)
        lines = {line["name"]: line["points"] for line in chart["lines"]}
        return _plots.lines(chart["x"], chart["y"], lines, ax)

    def to_pandas(self, *, exact: bool = False) -> Any:
        """A DataFrame of the rows: floats, or with exact=True Fractions.

        A combination that was refused has no figures, and its reason in the column `refused`.
        """
        refused = [{"build": r.build, **r.at, "refused": r.reason} for r in self.refused]
        return _frames.frame([*map(vars, self), *refused], exact)

    def to_numpy(self) -> Any:
        """An array of floats with a row for each row, and NaN where that has no value.

        The columns are ac, hp, rounds, mean, per_round, kill_chance, level, save, and then the
        numbers of the build and of the mode, from 0 in the order in which they first appear.
        """
        builds = list(dict.fromkeys(row.build for row in self))
        modes = list(dict.fromkeys(row.mode for row in self))
        columns = attrgetter(
            "ac", "hp", "rounds", "mean", "per_round", "kill_chance", "level", "save"
        )
        return _frames.array(
            [(*columns(row), builds.index(row.build), modes.index(row.mode)) for row in self]
        )

    def __repr__(self) -> str:
        return f"<SweepTable of {len(self)} rows, with {len(self.crossings)} crossings>"

    def __str__(self) -> str:
        return self.to_text()


def _values(axis: object) -> object:
    """An axis as the core takes it. An endless range is cut where the core is sure to refuse it."""
    if isinstance(axis, str) or not isinstance(axis, Iterable):
        return [axis]
    return list(itertools.islice(axis, 1_000_000))


def sweep(
    builds: BuildLike | Iterable[BuildLike],
    *,
    target: TargetLike | Sequence[TargetLike] | None = None,
    level: int | Iterable[int] | None = None,
    ac: int | Iterable[int] | None = None,
    save: int | Iterable[int] | None = None,
    mode: str | Iterable[str] | None = None,
    hp: int | Iterable[int] | None = None,
    rounds: int | Iterable[int] | None = None,
    objective: str | None = None,
    limits: Limits | None = None,
) -> SweepTable:
    """Solves every build at every combination of the given values, on all cores.

    `save` is the target's bonus to every save.

    >>> plain = {"name": "plain", "attacks": [{"to_hit": 7, "damage": "1d8+4"}]}
    >>> power = {"name": "-5/+10", "attacks": [{"to_hit": 2, "damage": "1d8+14"}]}
    >>> table = sweep([plain, power], ac=range(10, 21))
    >>> [(c.overtakes, c.value) for c in table.crossings]
    [('plain', 19)]
    """
    several: Iterable[Any] = (
        [builds] if isinstance(builds, Build | Mapping | str | os.PathLike) else builds
    )
    swept = given(level=level, ac=ac, save=save, mode=mode, hp=hp, rounds=rounds)
    keys, natives = [], []
    for build in several:
        native = None if isinstance(build, Mapping) and target is None else aimed(build, target)
        own = with_plain_targets(build) if native is None else json.loads(native.to_json())
        keys.append(own | given(objective=objective))
        natives.append(native)
    request = {"builds": keys} | {name: _values(axis) for name, axis in swept.items()}
    table = load(SweepTable, _native.sweep(dump(request), natives, limits))
    warn_of(table.notes)
    return table
