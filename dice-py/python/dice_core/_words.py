"""Tables whose outcomes are text."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from . import _frames
from ._methods import WordsMethods
from ._values import SavedValue


class Words(WordsMethods, SavedValue):
    """The exact distribution of a word. `map` gives one when its function gives text.

    >>> import dice_core as dc
    >>> dc.dist("d20").map(lambda face: "hit" if face > 8 else "miss").prob("hit")
    Fraction(3, 5)
    """

    def items(self) -> list[tuple[str, Fraction]]:
        """Each possible word with its chance."""
        words = self.outcomes()
        return [(words[place], chance) for place, chance in self.places.items()]

    def map(self, f: Callable[[str], object]) -> Any:
        """The Dist, Joint or Words of f(word)."""
        words = self.outcomes()
        return self.places.map(lambda place: f(words[place]))

    def and_then(self, f: Callable[[str], object]) -> Any:
        """Draws a word, and then from the Dist or Joint that f(word) gives."""
        words = self.outcomes()
        return self.places.and_then(lambda place: f(words[place]))

    def to_pandas(self, *, exact: bool = False) -> Any:
        """A DataFrame of outcome and chance: floats, or with exact=True Fractions."""
        return _frames.frame(
            ({"outcome": word, "chance": chance} for word, chance in self.items()), exact
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Words) and dict(self.items()) == dict(other.items())

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))

    def __repr__(self) -> str:
        return f"<Words: {', '.join(map(repr, self.outcomes()))}>"
