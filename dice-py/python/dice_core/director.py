"""An attack director: which enemies may attack the player now, and what the others do.

>>> director = Director(settings={"max_attackers": 1})
>>> director.add(1, "goblin")
>>> director.step(0, [{"id": 1, "distance": 200}])[0].movement
'approach'
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from ._fight import BestiaryLike, bestiary_of
from ._json import ask, given, make, seed_text
from ._methods import DirectorMethods
from ._native import Limits
from ._records import ArenaReport, Intent
from ._values import Stateful, adopt

__all__ = [
    "ArenaReport",
    "Director",
    "Intent",
    "resolve_release",
    "shows_charging",
    "simulate_arena",
]

adopt("director", ArenaReport, Intent)

_Settings: TypeAlias = Mapping[str, Any] | None


class Director(DirectorMethods, Stateful):
    """Directs the enemies around one player."""

    def __init__(
        self, *, bestiary: BestiaryLike = None, settings: _Settings = None, seed: str | int = 0
    ) -> None:
        self._core = make(
            "director",
            bestiary=bestiary_of(bestiary),
            settings=settings or {},
            seed=seed_text(seed),
        )

    def step(
        self, now_ms: int, observations: Iterable[Mapping[str, Any]], *, threat: str = "none"
    ) -> tuple[Intent, ...]:
        """An intent for each observation. There must be one observation of each enemy."""
        return tuple(
            self._call(
                tuple[Intent, ...], "step", now_ms=now_ms, threat=threat, observations=observations
            )
        )


def resolve_release(held_ms: int, has_stamina: bool, *, settings: _Settings = None) -> str:
    """The attack for a button held this long: "charged" or "normal", and never none.

    >>> resolve_release(held_ms=300, has_stamina=True)
    'normal'
    """
    return ask(
        str, "resolve_release", held_ms=held_ms, has_stamina=has_stamina, settings=settings or {}
    )


def shows_charging(held_ms: int, *, settings: _Settings = None) -> bool:
    """Whether a button held this long shows as charging."""
    return ask(bool, "shows_charging", held_ms=held_ms, settings=settings or {})


def simulate_arena(
    bodies: Iterable[tuple[str, float, float]],
    *,
    gaps: Iterable[tuple[float, float]] | None = None,
    duration_ms: int | None = None,
    step_ms: int | None = None,
    travel: bool | None = None,
    bestiary: BestiaryLike = None,
    settings: _Settings = None,
    limits: Limits | None = None,
) -> ArenaReport:
    """Moves (kind, x, y) bodies around a player at the origin, by default for a minute in steps of 10 ms.

    `gaps` are ranges of x with no ground. With `travel=False` every body is always in reach.

    >>> simulate_arena([("goblin", 200, 0)] * 4, settings={"max_attackers": 1}).max_tokens
    1
    """
    arena = given(
        bodies=bodies,
        gaps=gaps,
        duration_ms=duration_ms,
        step_ms=step_ms,
        travel=travel,
        bestiary=bestiary_of(bestiary),
        settings=settings,
    )
    return ask(ArenaReport, "arena", arena=arena, limits=limits)
