"""A headless world of enemies on the host's tile map.

>>> world = World(["ffff......", "ffff......"], seed=1)
>>> slime = world.spawn("slime", 0, 0)
>>> knight = {"id": 7, "kind": "fighting_adventurer", "x": 9, "y": 1}
>>> next(e.target for _ in range(30) for e in world.tick([knight]) if e.event_type == "attacked")
7
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ._errors import warn_of
from ._fight import Bestiary, BestiaryLike, bestiary_of
from ._json import ask, make, seed_text
from ._methods import WorldMethods
from ._records import Enemy, Event
from ._values import Stateful, adopt

__all__ = ["Enemy", "Event", "World", "spawn_cap"]

adopt("world", Enemy, Event)


def spawn_cap(adventurers: int, *, settings: Mapping[str, Any] | None = None) -> int:
    """The number of enemies at which spawning stops.

    >>> spawn_cap(4), spawn_cap(4, settings={"cap_per_adventurer": 3})
    (8, 12)
    """
    return ask(int, "spawn_cap", adventurers=adventurers, settings=settings or {})


class World(WorldMethods, Stateful):
    """The enemies on a map given as rows of symbols."""

    def __init__(
        self,
        rows: Sequence[str] | str,
        *,
        legend: Mapping[str, Mapping[str, Any]] | None = None,
        bestiary: BestiaryLike = None,
        settings: Mapping[str, Any] | None = None,
        seed: str | int = 0,
    ) -> None:
        drawn = {"rows": rows.split() if isinstance(rows, str) else rows, "legend": legend or {}}
        self._core = make(
            "world",
            map=drawn,
            bestiary=bestiary_of(bestiary),
            settings=settings or {},
            seed=seed_text(seed),
        )
        warn_of(self.notes)

    def tick(self, actors: Iterable[Mapping[str, Any]] = ()) -> tuple[Event, ...]:
        """Plays one tick. An actor has id, kind, x and y, and may have defence, dodge and ac."""
        return tuple(self._call(tuple[Event, ...], "tick", actors=actors))

    @property
    def bestiary(self) -> Bestiary:
        """The kinds of enemy."""
        return Bestiary._of(self._call(Any, "bestiary"))
