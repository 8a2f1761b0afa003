"""Chat messages and tallies."""

from . import _native
from ._json import make
from ._methods import TallyMethods
from ._native import Expr, Roll
from ._records import TallyRow
from ._values import SavedValue


class Message(SavedValue):
    """A chat message with all its rolls. `str()` gives it as a line.

    >>> import dice_core as dc
    >>> len(dc.Roller().roll_message("Hits AC [[1d20+5]] for [[2d6+3]]").rolls)
    2
    """

    @property
    def rolls(self) -> list[Roll]:
        """The rolls, in order."""
        return [self._call(Roll, "roll", index=index) for index in range(len(self.texts) - 1)]

    @property
    def texts(self) -> list[str]:
        """The text before each roll, and after the last."""
        return list(self._call(list, "texts"))

    def markdown(self, max_length: int = 2000) -> str:
        """The line in Markdown, with users' text escaped, shortened to `max_length` characters."""
        return str(self._call(str, "markdown", max_length=max_length))

    def __str__(self) -> str:
        return str(self._call(str, "line"))

    def __repr__(self) -> str:
        return f"<Message {self}>"


class Tally(TallyMethods, SavedValue):
    """A record of rolls: totals by expression, and faces by kind of die.

    >>> import dice_core as dc
    >>> tally = dc.Tally()
    >>> tally.record(dc.Roller().roll("d20"))
    >>> tally.fairness()[0].verdict
    'too_few_rolls'
    """

    _changes = True
    __hash__ = None  # type: ignore[assignment]

    def __init__(self) -> None:
        vars(self)["_core"] = make("new_tally")

    def expressions(self) -> list[tuple[Expr, int]]:
        """Each expression recorded, with its number of rolls."""
        return [(Expr.restore(saved), rolls) for saved, rolls in self._call(list, "expressions")]

    def histogram(self, expr: str | Expr) -> tuple[TallyRow, ...]:
        """Each total of an expression: how often it came up, and how often it should have."""
        parsed = expr if isinstance(expr, Expr) else _native.parse(expr)
        return tuple(self._call(tuple[TallyRow, ...], "histogram", parsed))
