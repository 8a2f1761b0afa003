"""A ranked ladder that rates the player and not their team.

Settings are a nested dict, in which anything left out has its default. A team is a list of units,
each a level or a dict of level, ability, equipment and role.

>>> ladder = Ladder()
>>> ladder.predict("ann", "bob", handicap=100, day=12) > 0.5
True
>>> expected = ladder.record("ann", "bob", score=1.0, handicap=100, day=12)
>>> [player.name for player in ladder.leaderboard()]
['ann', 'bob']
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from . import _records
from ._json import ask, make, seed_text
from ._methods import LadderMethods
from ._native import Limits
from ._records import Calibration, CalibrationBin, Handicap, Pairing, Player, TrafficReport, Unit
from ._values import Stateful, adopt

__all__ = [
    "Calibration",
    "CalibrationBin",
    "Handicap",
    "Ladder",
    "Pairing",
    "Player",
    "PopulationReport",
    "Rating",
    "TrafficReport",
    "Unit",
    "evaluate",
    "evaluate_handicap",
    "fit",
    "fit_handicap",
    "handicap",
    "simulate_population",
    "simulate_traffic",
]

_Settings: TypeAlias = Mapping[str, Any] | None
_Team: TypeAlias = "Iterable[int | Unit | Mapping[str, Any]]"
_Rows: TypeAlias = Iterable[Mapping[str, Any]]


adopt("ladder", Calibration, CalibrationBin, Handicap, Pairing, Player, TrafficReport, Unit)
adopt("ladder", _records.PopulationReport, _records.Rating)


class Rating(_records.Rating):
    """A Glicko-2 rating."""

    def after_period(
        self, results: Iterable[tuple[Rating, float]], *, settings: _Settings = None
    ) -> Rating:
        """The rating after one period with these opponents and scores."""
        return ask(Rating, "after_period", rating=self, results=results, settings=settings or {})


class PopulationReport(_records.PopulationReport):
    """How well the ladder saw through the teams. The three lists are by player."""

    def __hash__(self) -> int:
        return hash(self.ratings)

    def __repr__(self) -> str:
        return f"<PopulationReport of {len(self.ratings)} players>"


class Ladder(LadderMethods, Stateful):
    """Players, their ratings and the queue. Players appear on first use; a failed call changes nothing."""

    def __init__(self, *, settings: _Settings = None, seed: str | int = 0) -> None:
        self._core = make("ladder", settings=settings or {}, seed=seed_text(seed))

    def predict(
        self,
        player: str,
        opponent: str | None,
        *,
        handicap: float = 0,
        day: float | None = None,
        team: _Team | None = None,
        opposing_team: _Team | None = None,
    ) -> float:
        """The player's expected score. `handicap` is rating points in their favour; None is a bot."""
        game = {"handicap": handicap, "day": day, "team": team, "opposing_team": opposing_team}
        return float(
            self._call(float, "predict", game={"player": player, "opponent": opponent, **game})
        )

    def record(
        self,
        player: str,
        opponent: str | None,
        *,
        score: float,
        id: str | int | None = None,
        handicap: float = 0,
        day: float | None = None,
        team: _Team | None = None,
        opposing_team: _Team | None = None,
    ) -> float:
        """Updates both by the player's score (1, 0.5 or 0), and gives what had been predicted.

        A result whose `id` has come before changes nothing.
        """
        game = {"handicap": handicap, "day": day, "team": team, "opposing_team": opposing_team}
        result = {"player": player, "opponent": opponent, "score": score, "id": id, **game}
        return float(self._call(float, "record", game=result))

    def join(self, player: str, team: _Team, *, now_ms: int) -> None:
        """Puts a player in the queue."""
        self._call(Any, "join", player=player, team=team, now_ms=now_ms)


def handicap(team: _Team, opposing_team: _Team, *, settings: _Settings = None) -> Handicap:
    """The handicap in favour of `team`, with its breakdown.

    >>> handicap([20, 20], [18, 18]).total
    70.0
    """
    return ask(
        Handicap, "handicap", team=team, opposing_team=opposing_team, settings=settings or {}
    )


def evaluate(
    matches: _Rows,
    *,
    from_day: float | None = None,
    settings: _Settings = None,
    limits: Limits | None = None,
) -> Calibration:
    """Replays matches, each a dict of `record`'s arguments, and scores the predictions from `from_day` on."""
    return ask(
        Calibration,
        "evaluate",
        limits=limits,
        matches=matches,
        from_day=from_day,
        settings=settings or {},
    )


def fit(
    matches: _Rows, *, settings: _Settings = None, limits: Limits | None = None
) -> dict[str, Any]:
    """Settings fitted to recorded matches: the handicap, the first deviation and the drift."""
    return ask(dict, "fit", limits=limits, matches=matches, settings=settings or {})


def evaluate_handicap(samples: _Rows, *, settings: _Settings = None) -> Calibration:
    """Scores the handicap alone on samples: dicts of team, opposing_team, score and maybe skill_gap."""
    return ask(Calibration, "evaluate_handicap", samples=samples, settings=settings or {})


def fit_handicap(
    samples: _Rows, *, curve: bool = False, settings: _Settings = None, limits: Limits | None = None
) -> dict[str, Any]:
    """Settings with the handicap fitted to samples. `curve` adds a rising curve, for exact odds."""
    return ask(
        dict, "fit_handicap", limits=limits, samples=samples, curve=curve, settings=settings or {}
    )


def simulate_population(
    *, settings: _Settings = None, limits: Limits | None = None, **population: Any
) -> PopulationReport:
    """Rates simulated players. Keywords: players, matches, skill_spread, team_spread, handicap, fit, seed."""
    return ask(
        PopulationReport, "population", limits=limits, keys=population, settings=settings or {}
    )


def simulate_traffic(
    *, settings: _Settings = None, limits: Limits | None = None, **traffic: Any
) -> TrafficReport:
    """Runs the queue on simulated arrivals. Keywords: arrivals, interval_ms, rating_spread, deviation, seed."""
    return ask(TrafficReport, "traffic", limits=limits, keys=traffic, settings=settings or {})
