"""How well encounters are played: five properties, over fights that fill the book's budgets."""

import random
import statistics
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

from harness import table

import dice_core as dc

LEVELS = [1, 3, 5, 9, 13, 17]
LABELS = ["low", "moderate", "high"]
CLASSES = ["fighter", "cleric", "rogue", "wizard"]
FIGHTS_OF_A_LABEL = 20
TRIALS, MORE_TRIALS = 400, 6000
MORE_SPELLS = ["haste", "hideous laughter", "hold person", "bane", "fear", "wall of fire"]
DUELS = [
    *[(f"{name} 3", "ogre") for name in ("fighter", "barbarian")],
    *[(f"{name} 2", "dire wolf") for name in ("fighter", "barbarian", "rogue", "monk")],
    *[(f"{name} 1", "bugbear warrior") for name in ("fighter", "barbarian", "rogue", "monk")],
    *[(f"{name} 1", "goblin warrior") for name in ("warlock", "wizard")],
]
Fight = tuple[list[dc.Build], list[str]]


def party_of(level: int) -> list[dc.Build]:
    return [dc.Build.preset(f"{name}_2024").replace(level=level) for name in CLASSES]


def fights(level: int, label: str, xp_of: dict[str, int]) -> Iterator[Fight]:
    """Up to eight monsters of one or two kinds, which take at least nine tenths of the budget."""
    party, chance = party_of(level), random.Random(f"{level} {label}")
    budget = dc.Encounter(party=party, enemies=["wolf"]).difficulty.budgets[label]
    names = [name for name, xp in xp_of.items() if budget / 40 <= xp <= budget]
    found = 0
    while found < FIGHTS_OF_A_LABEL:
        counts = {name: chance.randint(1, 6) for name in chance.sample(names, chance.randint(1, 2))}
        xp = sum(xp_of[name] * count for name, count in counts.items())
        if 0.9 * budget <= xp <= budget and sum(counts.values()) <= 8:
            found += 1
            yield party, [f"{count} {name}" for name, count in counts.items()]


def win(party: Sequence[dc.Build], enemies: Sequence[str], trials: int = TRIALS) -> float:
    return float(dc.Encounter(party=party, enemies=enemies).simulate(trials, seed=1).win)


def with_member(party: list[dc.Build], place: int, **keys: Any) -> list[dc.Build]:
    return [member.replace(**keys) if own == place else member for own, member in enumerate(party)]


def richer(party: list[dc.Build]) -> Iterator[list[dc.Build]]:
    for spell in MORE_SPELLS:
        yield with_member(party, 3, spells=[*party[3].to_dict()["spells"], spell])


def habits(party: list[dc.Build]) -> Iterator[list[dc.Build]]:
    """Always and never, for Action Surge and for each spell that the level allows."""
    for place, member in enumerate(party):
        listed = member.to_dict().get("spells", [])
        spells = [spell if isinstance(spell, str) else spell["name"] for spell in listed]
        for option in spells or ["action_surge"]:
            for policy in ("always", "never"):
                try:
                    other = with_member(party, place, policies={option: policy})
                    win(other, ["wolf"], 1)
                except dc.BuildError:
                    break
                yield other


def greatest_change(fight: Fight, others: Iterator[list[dc.Build]], sign: int) -> float:
    """The best or the worst of the others is found roughly, and then played again to measure it."""
    party, enemies = fight
    extreme = max(others, key=lambda other: sign * win(other, enemies))
    return sign * (win(extreme, enemies, MORE_TRIALS) - win(party, enemies, MORE_TRIALS))


def duel_gaps() -> Iterator[float]:
    for hero, foe in DUELS:
        fight = dc.Encounter(party=[hero], enemies=[foe])
        yield float(fight.solve().win - fight.simulate(4 * MORE_TRIALS, seed=1).win)


def property_row(name: str, bound: int, changes: Sequence[float]) -> list[object]:
    within = sum(100 * change <= bound for change in changes)
    figures = (100 * statistics.mean(changes), 100 * max(changes))
    return [name, bound, f"{within} of {len(changes)}", *(f"{points:.1f}" for points in figures)]


def print_tables() -> None:
    warnings.simplefilter("ignore")
    xp_of = {name: monster.xp or 0 for name, monster in dc.monsters().items() if name != "goblin"}
    played = {
        (level, label): [(fight, win(*fight)) for fight in fights(level, label, xp_of)]
        for level in LEVELS
        for label in LABELS
    }
    means = {key: statistics.mean(chance for _, chance in own) for key, own in played.items()}
    table(
        ["Level", "Low (goal 95%)", "Moderate (85%)", "High (55%)"],
        ([level, *(f"{means[level, label]:.1%}" for label in LABELS)] for level in LEVELS),
    )

    # Where a side is sure to win, no choice shows. So these take each level's closest fights.
    close = [
        fight
        for level in LEVELS
        for fight, _ in sorted(played[level, "high"], key=lambda own: abs(own[1] - 0.5))[:2]
    ]
    orders = [abs(win(p, e, MORE_TRIALS) - win(p[::-1], e[::-1], MORE_TRIALS)) for p, e in close]
    table(
        ["Property", "Goal, in points", "Fights within it", "Mean", "Worst"],
        [
            property_row("the change from listing both sides backwards", 2, orders),
            property_row(
                "the loss from the worst of six more spells",
                2,
                [greatest_change(f, richer(f[0]), -1) for f in close],
            ),
            property_row(
                "the gain from the best fixed habit",
                3,
                [greatest_change(f, habits(f[0]), 1) for f in close],
            ),
            property_row("the gap to a lone hero's best play", 3, list(duel_gaps())),
        ],
    )
