"""Solved builds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, cast, overload

from . import _frames, _plots
from ._builds import Build, BuildLike, TargetLike, held
from ._errors import warn_of
from ._json import FrozenDict, ask, call, given
from ._methods import AnalysisMethods, PolicyMethods, RoundsToKillMethods
from ._native import Limits, decimal
from ._pickle import restores
from ._records import Choice
from ._values import Immutable, Shown, ShownHeld

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Worth(FrozenDict[Fraction], Shown):
    """What each feature is worth, by name. It prints as a table."""

    def _view(self, form: str) -> str:
        return ask(str, "view", record={"worth": self}, form=form)

    def __str__(self) -> str:
        return self.to_text()


class Policy(Immutable, PolicyMethods, ShownHeld):
    """A sequence of the choices that come up under best play. `str()` gives the sentences."""

    _source: Any

    def _state(self) -> Any:
        return self._source

    def __len__(self) -> int:
        return int(self._call(int, "count"))

    def __iter__(self) -> Iterator[Choice]:
        return (self[index] for index in range(len(self)))

    @overload
    def __getitem__(self, index: int) -> Choice: ...
    @overload
    def __getitem__(self, index: slice) -> list[Choice]: ...
    def __getitem__(self, index: int | slice) -> Choice | list[Choice]:
        if isinstance(index, slice):
            return [self[place] for place in range(len(self))[index]]
        return cast(Choice, self._call(Choice, "choice", index=range(len(self))[index]))

    def __str__(self) -> str:
        return str(self._call(str, "line"))

    def __repr__(self) -> str:
        return f"<Policy of {len(self)} choices>\n{self}".rstrip()

    def to_pandas(self, *, exact: bool = False) -> Any:
        """A DataFrame with a row for each option of each choice."""
        return _frames.policy(self, exact)


class _Solved(Immutable, ShownHeld):
    """A pickle holds the build and the limits, and solves them again."""

    build: Build
    """The build that was solved, overrides included."""
    _limits: Limits | None

    def __init__(self, question: str, build: BuildLike, limits: Limits | None, **overrides: Any):
        own = Build._of(call(held(build), Any, "overridden", (), {"overrides": overrides}))
        vars(self).update(build=own, _limits=limits, _core=own._call(Any, question, limits=limits))
        warn_of(self._call(list, "notes"))

    def _state(self) -> Any:
        return {"build": self.build, "limits": (self._limits or Limits())._changes()}

    @cached_property
    def policy(self) -> Policy:
        """Each choice that can come up, with the worth of every option."""
        policy = Policy._of(self._call(Any, "policy"))
        vars(policy)["_source"] = [self._tag, self._state()]
        return policy


class Analysis(_Solved, AnalysisMethods):
    """A build under its best policy. All but the mean is worked out when first asked for."""

    def worth(self) -> Worth:
        """What each feature, rider and rule is worth: the objective with it, less without it."""
        return Worth(self._call(FrozenDict[Fraction], "worth"))

    def plot(
        self, *, kind: str = "chance", ax: Axes | None = None, label: str | None = None
    ) -> Axes:
        """Draws the damage, as `Dist.plot` does."""
        return _plots.dist(self.dist, kind, ax, label or self.build.name, "damage")

    def to_pandas(self, *, exact: bool = False) -> Any:
        """The damage, as `Dist.to_pandas` gives it."""
        return self.dist.to_pandas(exact=exact)

    def to_numpy(self) -> Any:
        """The damage, as `Dist.to_numpy` gives it."""
        return self.dist.to_numpy()

    def __repr__(self) -> str:
        return f"<Analysis of {self._call(str, 'title')}: mean {decimal(self.mean)}>"


class RoundsToKill(_Solved, RoundsToKillMethods):
    """How long a build takes to bring its target down, playing for the fewest rounds."""

    def by_rounds(self, last: int) -> list[Fraction]:
        """`by_round` for each round from 1 to `last`."""
        return list(self._call(tuple[Fraction, ...], "by_rounds", last=last))

    def plot(
        self, *, last: int | None = None, ax: Axes | None = None, label: str | None = None
    ) -> Axes:
        """Draws the chance of a kill by each round."""
        return _plots.kill_by_round(
            self._call(tuple[Fraction, ...], "curve", last=last or None),
            ax,
            label or self.build.name,
        )

    def to_pandas(self, *, last: int | None = None, exact: bool = False) -> Any:
        """A DataFrame of each round and the chance of a kill by then."""
        rows = enumerate(self._call(tuple[Fraction, ...], "curve", last=last or None), 1)
        return _frames.frame([{"round": n, "kill_chance": chance} for n, chance in rows], exact)

    def __repr__(self) -> str:
        if self.mean is None:
            return f"<RoundsToKill: never with chance {decimal(self.never, 4)}>"
        return f"<RoundsToKill: mean {decimal(self.mean)}>"


def analyze(
    build: BuildLike,
    *,
    target: TargetLike | Sequence[TargetLike] | None = None,
    level: int | None = None,
    ac: int | None = None,
    save: int | None = None,
    hp: int | None = None,
    rounds: int | None = None,
    mode: str | None = None,
    objective: str | None = None,
    limits: Limits | None = None,
) -> Analysis:
    """Solves a Build, a dict of its keys, or the path of a .toml or .json file.

    The other arguments override the build's own; `mode` goes on every attack roll, and `save` is
    the target's bonus to every save. `target` may be a monster, or a list of several targets.

    >>> swing = {"attacks": [{"to_hit": 7, "damage": "1d6+4"}]}
    >>> analyze(swing, ac=16).attacks[0].hit
    Fraction(11, 20)
    """
    overrides = given(level=level, ac=ac, save=save, hp=hp, rounds=rounds, mode=mode)
    return Analysis("analyze", build, limits, target=target, objective=objective, **overrides)


def rounds_to_kill(
    build: BuildLike,
    *,
    hp: int | None = None,
    target: TargetLike | Sequence[TargetLike] | None = None,
    level: int | None = None,
    ac: int | None = None,
    save: int | None = None,
    mode: str | None = None,
    limits: Limits | None = None,
) -> RoundsToKill:
    """The rounds that a build takes to deal `hp`. Its own rounds, day and objective play no part.

    >>> swing = {"attacks": [{"to_hit": 0, "damage": "10"}]}
    >>> rounds_to_kill(swing, ac=11, hp=30).mean
    Fraction(6, 1)
    """
    overrides = given(level=level, ac=ac, save=save, hp=hp, mode=mode)
    return RoundsToKill("rounds_to_kill", build, limits, target=target, **overrides)


def _solve_again(kind: str, state: Any) -> Analysis | RoundsToKill:
    limits = Limits(**state["limits"])
    return (analyze if kind == "Analysis" else rounds_to_kill)(state["build"], limits=limits)


restores("Analysis", partial(_solve_again, "Analysis"))
restores("RoundsToKill", partial(_solve_again, "RoundsToKill"))
restores("Policy", lambda source: _solve_again(*source).policy)
