"""The best play of a dice game."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from typing import Any, NoReturn

from ._json import given
from ._methods import PlayMethods, RerollPlayMethods
from ._native import Limits, decimal, fraction_of_text, solve_game
from ._values import ShownHeld

State = int | tuple[int, ...]


class _Solution(ShownHeld):
    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a play cannot be pickled, as it came from functions; keep its value or its ends"
        )

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: value {decimal(self._call(Fraction, 'value'), 6)}>"


class Play(PlayMethods, _Solution):
    """What `best_play` finds.

    >>> import dice_core as dc
    >>> best_play(0, lambda state: None if state else {"d6": dc.dist("d6"), "3": 3}).choice(0)
    'd6'
    """

    _keys: dict[str, Any]
    _has_tuples: bool

    def _parts(self, state: State) -> list[int]:
        return list(state) if isinstance(state, Iterable) else [state]

    def choice(self, state: State) -> Any:
        """The best move in a state."""
        return self._keys[self._call(str, "choice", state=self._parts(state))]

    def options(self, state: State) -> dict[Any, Fraction]:
        """The mean score after each move in a state, with best play from then on."""
        worths = self._call(list, "options", state=self._parts(state))
        return {self._keys[name]: fraction_of_text(worth) for name, worth in worths}

    @property
    def ends(self) -> Any:
        """The Dist or Joint of the states that best play ends in."""
        ends = self._call(Any, "ends")
        return ends if self._has_tuples else ends.marginal(0)


class RerollPlay(RerollPlayMethods, _Solution):
    """What `Pool.best_rerolls` finds.

    >>> import dice_core as dc
    >>> play = dc.pool("5d6").best_rerolls(sum, rerolls=2)
    >>> play.value, play.keep((1, 4, 4, 5, 6), rerolls=2)
    (Fraction(70, 3), (5, 6))
    """

    def keep(
        self, faces: Iterable[int], rerolls: int = 1, *, most_dice: int | None = None
    ) -> tuple[int, ...]:
        """The faces to keep of a roll, with so many rerolls left, and so many dice that may still be rerolled."""
        return tuple(
            self._call(list, "keep", faces=faces, rerolls=rerolls, **given(most_dice=most_dice))
        )


def best_play(
    start: State,
    moves: Callable[[Any], Mapping[Any, object] | None],
    score: Callable[[Any], Fraction | float] | None = None,
    *,
    minimise: bool = False,
    opponent: Callable[[Any], object] | None = None,
    limits: Limits | None = None,
) -> Play:
    """The play with the greatest mean score, or the least. Play may loop.

    `moves(state)` gives None at an end, and else each move with its next state or table of them.
    `score` takes an end, and is the state itself unless given. Where `opponent(state)` holds,
    another player chooses, who wants the opposite.

    >>> import dice_core as dc
    >>> def moves(state):  # Roll a d6, and keep it or roll once more.
    ...     face, left = state
    ...     again = dc.dist("d6").map(lambda new: (new, left - 1))
    ...     return {"keep": (face, 0), "roll": again} if left else None
    >>> best_play((0, 2), moves, score=lambda end: end[0]).value
    Fraction(17, 4)
    """
    has_tuples = isinstance(start, tuple | list)
    if has_tuples and score is None:
        raise TypeError("states that are tuples need a score, as in score=lambda end: end[0]")
    keys: dict[str, Hashable] = {}

    def turn(state: Any) -> object:
        offered = moves(state)
        if offered is None:
            return score(state) if score else state
        if not isinstance(offered, Mapping):
            raise TypeError(
                f"moves gives a dict of moves, or None at an end; for {state} it gave {offered!r}"
            )
        keys.update((str(key), key) for key in offered)
        minimises = bool(minimise) != bool(opponent and opponent(state))
        return minimises, [(str(key), after) for key, after in offered.items()]

    play = Play._of(solve_game(start, turn, limits))
    vars(play).update(_keys=keys, _has_tuples=has_tuples)
    return play
