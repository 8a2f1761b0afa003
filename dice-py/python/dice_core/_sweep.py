"""Many builds over many targets in one call."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from . import _frames, _plots, _records
from ._builds import Build, BuildLike, TargetLike, held
from ._errors import warn_of
from ._json import ask, call, given, make
from ._native import Limits
from ._records import SweepRow

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class SweepTable(_records.SweepTable):
    """A sequence of rows, build by build, with the points where builds cross."""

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
        chart = ask(dict, "sweep_chart", table=self, y=y)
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
    listed = [build if isinstance(build, Mapping) else held(build) for build in several]
    swept = given(level=level, ac=ac, save=save, mode=mode, hp=hp, rounds=rounds)
    solved = make(
        "sweep",
        *(build for build in listed if not isinstance(build, Mapping)),
        builds=[build if isinstance(build, Mapping) else None for build in listed],
        axes={name: _values(axis) for name, axis in swept.items()},
        overrides={"target": target, "objective": objective},
        limits=limits,
    )
    table: SweepTable = call(solved, SweepTable, "record", (), {})
    warn_of(table.notes)
    return table
