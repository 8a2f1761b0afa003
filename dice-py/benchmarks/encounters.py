"""Encounters on one thread."""

import warnings
from collections.abc import Iterator

from harness import best_time, in_fresh_process, shown, table

import dice_core as dc

SET_UP = "one = dc.Limits(threads=1)\n"
SIX = {
    "targets": [{"count": 6, "ac": 15, "hp": 22, "saves": {"dex": 2}}],
    "attacks": [
        {"area": 6, "save": {"ability": "dex", "dc": 15}, "damage": "8d6 fire"},
        {"count": 2, "to_hit": 7, "damage": "2d6+4"},
    ],
}
EXACT = {
    "fighter 3 against an ogre": "dc.Encounter(party='fighter 3', enemies='ogre').solve(limits=one)",
    "barbarian 5 against an ogre": "dc.Encounter(party='barbarian 5', enemies='ogre').solve(limits=one)",
    "`kills` of a Fireball and two attacks on six": f"dc.analyze({SIX!r}, limits=one).kills",
}
SIMULATED = [
    (5, "young red dragon", "12,000"),
    (17, "ancient red dragon", "2,500"),
    (5, "40 goblins", "2,500"),
    (5, "200 goblins", ""),
]
FIGHTS = 10_000


def exact_rows() -> Iterator[list[object]]:
    for name, code in EXACT.items():
        seconds, megabytes = min(in_fresh_process(SET_UP + code) for _ in range(3))
        yield [name, shown(seconds), f"{megabytes:.0f} MB"]


def simulated_row(level: int, enemies: str, goal: str) -> list[object]:
    party = [f"{name} {level}" for name in ("fighter", "cleric", "rogue", "wizard")]
    fight, one = dc.Encounter(party=party, enemies=enemies), dc.Limits(threads=1)
    set_up = best_time(lambda _: fight.simulate(1, limits=one))
    whole = best_time(lambda _: fight.simulate(FIGHTS, limits=one))
    return [
        f"four of level {level} against {enemies}",
        shown(set_up),
        f"{FIGHTS / whole:,.0f}",
        goal,
    ]


def print_table() -> None:
    warnings.simplefilter("ignore")
    table(
        ["Simulated", "Set-up", "Fights a second", "Goal"],
        (simulated_row(*row) for row in SIMULATED),
    )
    table(["Exact", "Time", "Peak memory"], exact_rows())
