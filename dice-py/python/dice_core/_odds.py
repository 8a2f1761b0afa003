"""How an encounter or a day ends. A pickle of either holds the question alone."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from . import _frames, _plots
from ._errors import warn_of
from ._json import make
from ._methods import DayOddsMethods, EncounterOddsMethods
from ._native import Limits, decimal
from ._pickle import restores
from ._values import Immutable, ShownHeld

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Simulation = tuple[int, str]


class _Verdict(Immutable, ShownHeld):
    _question: dict[str, Any]

    def _ask(
        self, kind: str, keys: Any, simulation: Simulation | None, limits: Limits | None
    ) -> None:
        if simulation is None:
            odds = make(f"solve_{kind}", keys=keys, limits=limits)
        else:
            trials, seed = simulation
            odds = make(f"simulate_{kind}", keys=keys, trials=trials, seed=seed, limits=limits)
        question = {kind: keys, "simulation": simulation, "limits": (limits or Limits())._changes()}
        vars(self).update(_core=odds, _question=question)

    def _state(self) -> Any:
        return self._question

    def __repr__(self) -> str:
        names = ("win", "anyone_drops", "anyone_dies")
        figures = ", ".join(f"{name} {decimal(getattr(self, name), 4)}" for name in names)
        return f"<{type(self).__name__}: {figures}>"


def _rows(odds: EncounterOdds | DayOdds) -> list[dict[str, Any]]:
    return [
        {key: value for key, value in vars(fate).items() if key != "spent"}
        | {f"spent {name}": mean for name, mean in fate.spent.items()}
        for fate in odds.creatures
    ]


def _plot_risk(odds: EncounterOdds | DayOdds, ax: Axes | None) -> Axes:
    title = f"The party wins {float(odds.win):.0%}, and someone dies {float(odds.anyone_dies):.0%}"
    return _plots.bars(odds._call(dict, "risk_chart"), title, ax)


class EncounterOdds(_Verdict, EncounterOddsMethods):
    """How an `Encounter` ends, from `solve` or `simulate`.

    >>> import dice_core as dc
    >>> odds = dc.Encounter(party="ogre", enemies="hill giant").solve()
    >>> [fate.drops for fate in odds.creatures] == [odds.anyone_drops, odds.win]
    True
    """

    def __init__(self, keys: Any, simulation: Simulation | None, limits: Limits | None) -> None:
        self._ask("encounter", keys, simulation, limits)
        warn_of(self.notes)

    def plot(
        self,
        *,
        kind: Literal["risk", "rounds"] | None = None,
        last: int | None = None,
        ax: Axes | None = None,
        label: str | None = None,
    ) -> Axes:
        """Draws each character's risk; or, with kind="rounds", the chance that it is over by each round.

        `last` and `label` belong to the second kind, and so they ask for it too.
        """
        if kind not in (None, "risk", "rounds"):
            raise ValueError('kind is "risk" or "rounds"')
        if kind == "risk" or (kind, last, label) == (None, None, None):
            return _plot_risk(self, ax)
        chances = self.by_rounds(last or self._call(int, "usual_rounds"))
        line = {label or "": list(enumerate(chances, 1))}
        return _plots.lines("round", "chance that it is over", line, ax)

    def to_pandas(self, *, exact: bool = False) -> Any:
        """A DataFrame with a row for each creature."""
        return _frames.frame(_rows(self), exact)


class DayOdds(_Verdict, DayOddsMethods):
    """How a `Day` ends.

    >>> import dice_core as dc
    >>> odds = dc.Day(party="fighter 5", fights=[["wolf"], "short_rest", ["wolf"]]).simulate(100)
    >>> odds.left[0]["hit_dice"] <= 5
    True
    """

    def __init__(self, keys: Any, simulation: Simulation, limits: Limits | None) -> None:
        self._ask("day", keys, simulation, limits)
        warn_of(self.notes)

    @cached_property
    def fights(self) -> tuple[EncounterOdds, ...]:
        """Each fight, given that it is reached. Rests are not counted."""
        count = self._call(int, "fight_count")
        fights = tuple(EncounterOdds._of(self._call(Any, "fight", index=n)) for n in range(count))
        for index, fight in enumerate(fights):
            vars(fight)["_question"] = self._question | {"fight": index}
        return fights

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draws each character's chances to drop and to die."""
        return _plot_risk(self, ax)

    def to_pandas(self, *, exact: bool = False) -> Any:
        """A DataFrame with a row for each character."""
        left = [{f"left {name}": mean for name, mean in own.items()} for own in self.left]
        return _frames.frame(
            [row | more for row, more in zip(_rows(self), left, strict=True)], exact
        )


def _answer_again(state: Any) -> EncounterOdds | DayOdds:
    simulation, limits = (
        state["simulation"] and tuple(state["simulation"]),
        Limits(**state["limits"]),
    )
    if "encounter" in state:
        return EncounterOdds(state["encounter"], simulation, limits)
    day = DayOdds(state["day"], simulation, limits)
    return day.fights[state["fight"]] if "fight" in state else day


restores("EncounterOdds", _answer_again)
restores("DayOdds", _answer_again)
