"""An AnyDice program's outputs, and the `%%anydice` cell magic."""

from __future__ import annotations

import sys
import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _native, _plots
from ._errors import DiceError, NoteWarning, warn_of
from ._json import make
from ._methods import AnyDiceResultMethods
from ._pickle import Reduced, reduced, restores
from ._values import SavedValue

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, kw_only=True)
class Output:
    """What one `output` statement gave. `dist` is None for the empty die."""

    __module__ = "dice_core"

    name: str
    dist: _native.Dist | None

    def __reduce__(self) -> Reduced:
        return reduced("Output", [self.name, None if self.dist is None else self.dist.save()])


restores(
    "Output", lambda saved: Output(name=saved[0], dist=saved[1] and _native.Dist.restore(saved[1]))
)


class AnyDiceResult(AnyDiceResultMethods, SavedValue):
    """The outputs of an AnyDice program, and the notes on it.

    >>> [output.name for output in anydice('output d6 named "damage"').outputs]
    ['damage']
    """

    @cached_property
    def outputs(self) -> tuple[Output, ...]:
        """The outputs in order, each with its `name` and its `dist`."""
        return tuple(
            Output(name=name, dist=self._call(Any, "dist", index=index) if has_faces else None)
            for index, (name, has_faces) in enumerate(self._call(list, "names"))
        )

    def plot(self, *, kind: str = "chance", ax: Axes | None = None) -> Axes:
        """Overlays the outputs. `kind` is "chance", "at_least" or "at_most"."""
        for output in self.outputs:
            if output.dist is not None:
                ax = _plots.dist(output.dist, kind, ax, output.name)
        return ax or _plots.axes(None, "outcome", "chance")

    def __repr__(self) -> str:
        return f"<AnyDiceResult of {len(self.outputs)} outputs>"


def anydice(program: str, *, limits: _native.Limits | None = None) -> AnyDiceResult:
    """Runs a program in the language of AnyDice, exactly. One budget of `limits` covers all of it.

    >>> anydice("output [highest 1 of 2d20]").outputs[0].dist.mean
    Fraction(553, 40)
    """
    result = AnyDiceResult._of(make("anydice", program=program, limits=limits))
    warn_of(result.notes)
    return result


def _magic(line: str, cell: str) -> AnyDiceResult:
    """Runs the cell as an AnyDice program, and shows its outputs overlaid."""
    with warnings.catch_warnings():
        # The result shows its notes itself.
        warnings.simplefilter("ignore", NoteWarning)
        try:
            return anydice(f"{line}\n{cell}")
        except DiceError as error:
            # IPython shows these lines in place of a traceback through its own code.
            lines = str(error).splitlines()
            vars(error)["_render_traceback_"] = lambda: lines
            raise


def load_ipython_extension(shell: Any) -> None:
    """Adds `%%anydice`. Importing dice_core in IPython does so, as does `%load_ext dice_core`."""
    shell.register_magic_function(_magic, magic_kind="cell", magic_name="anydice")


def load_if_in_ipython() -> None:
    if shell := getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)():
        load_ipython_extension(shell)
