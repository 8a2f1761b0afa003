"""Two sides that fight until one is out."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from . import _frames, _plots
from ._builds import Build, BuildLike, held
from ._errors import warn_of
from ._json import ask, make
from ._methods import EncounterOddsMethods
from ._native import Limits, decimal
from ._pickle import restores
from ._values import Immutable, Keys, ShownHeld

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _side(builds: BuildLike | Iterable[BuildLike]) -> list[Any]:
    several = [builds] if isinstance(builds, Build | Mapping | str | os.PathLike) else builds
    return [b if isinstance(b, Mapping) else Build._of(held(b)) for b in several]


class Encounter(Keys):
    """party, enemies, initiative, focus. Each side is a list of builds that have `defences`.

    `initiative` is "rolled", "party_first" or "enemies_first". `focus` is "listed", "weakest" or
    "random", or a dict with one for "party" and one for "enemies".

    >>> from dice_core import Build, monster
    >>> fighter = Build.preset("fighter_2024").replace(level=5)
    >>> Encounter(party=[fighter], enemies=[monster("ogre")]).solve().win > 0.9
    True
    """

    def __init__(
        self,
        *,
        party: BuildLike | Iterable[BuildLike],
        enemies: BuildLike | Iterable[BuildLike],
        **keys: Any,
    ) -> None:
        super().__init__(party=_side(party), enemies=_side(enemies), **keys)

    def solve(self, *, limits: Limits | None = None) -> EncounterOdds:
        """The exact odds. A fight that is too large is refused; `simulate` may then serve."""
        return EncounterOdds(self, None, limits)

    def simulate(
        self, trials: int = 10_000, *, seed: str | int = 0, limits: Limits | None = None
    ) -> EncounterOdds:
        """The means of so many fights, played with seeded dice on all cores."""
        return EncounterOdds(self, (trials, str(seed)), limits)

    def kill_by_rounds(self, last: int, *, limits: Limits | None = None) -> tuple[Fraction, ...]:
        """The exact chance to fell the one enemy by each round, if it never strikes back."""
        return ask(tuple[Fraction, ...], "kill_by_rounds", keys=self, last=last, limits=limits)


class EncounterOdds(Immutable, EncounterOddsMethods, ShownHeld):
    """How an `Encounter` ends, from `solve` or `simulate`. A pickle holds the question alone.

    >>> import dice_core as dc
    >>> odds = dc.Encounter(party=dc.monster("ogre"), enemies=dc.monster("hill giant")).solve()
    >>> [fate.drops for fate in odds.creatures] == [odds.anyone_drops, odds.win]
    True
    """

    _question: dict[str, Any]

    def __init__(
        self, encounter: Encounter, simulation: tuple[int, str] | None, limits: Limits | None
    ) -> None:
        if simulation is None:
            odds = make("solve_encounter", keys=encounter, limits=limits)
        else:
            trials, seed = simulation
            odds = make(
                "simulate_encounter", keys=encounter, trials=trials, seed=seed, limits=limits
            )
        changes = (limits or Limits())._changes()
        question = {"encounter": encounter, "simulation": simulation, "limits": changes}
        vars(self).update(_core=odds, _question=question)
        warn_of(self.notes)

    def _state(self) -> Any:
        return self._question

    def plot(
        self, *, last: int | None = None, ax: Axes | None = None, label: str | None = None
    ) -> Axes:
        """Draws the chance that the fight is over by each round."""
        chances = self.by_rounds(last or self._call(int, "usual_rounds"))
        line = {label or "": list(enumerate(chances, 1))}
        return _plots.lines("round", "chance that it is over", line, ax)

    def to_pandas(self, *, exact: bool = False) -> Any:
        """A DataFrame with a row for each creature."""
        rows = [
            {key: value for key, value in vars(fate).items() if key != "spent"}
            | {f"spent {name}": mean for name, mean in fate.spent.items()}
            for fate in self.creatures
        ]
        return _frames.frame(rows, exact)

    def __repr__(self) -> str:
        win, drops = decimal(self.win, 4), decimal(self.anyone_drops, 4)
        return f"<EncounterOdds: win {win}, anyone_drops {drops}>"


def _answer_again(state: Any) -> EncounterOdds:
    simulation = state["simulation"] and tuple(state["simulation"])
    return EncounterOdds(Encounter(**state["encounter"]), simulation, Limits(**state["limits"]))


restores("EncounterOdds", _answer_again)
