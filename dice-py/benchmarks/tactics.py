"""How well encounters are played: five properties, over fights that fill the book's budgets."""

import functools
import random
import re
import statistics
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from harness import table

import dice_core as dc

LEVELS = [1, 3, 5, 9, 13, 17]
LABELS = ["low", "moderate", "high"]
CLASSES = ["fighter", "cleric", "rogue", "wizard"]
FIGHTS_OF_A_LABEL = 20
FEWEST_TRIALS = 400
# Of one chance to win. A difference of two has about 0.8 points.
STANDARD_ERROR = 0.006
MORE_SPELLS = ["haste", "hideous laughter", "hold person", "bane", "fear", "false life"]
MORE_OPTIONS = {
    "fighter": ["action surge", "second wind"],
    "cleric": ["bless", "cure wounds", "divine spark"],
    "rogue": ["steady aim", "uncanny dodge"],
}
DUELS = [
    *[(f"{name} 3", "ogre") for name in ("fighter", "barbarian")],
    *[(f"{name} 2", "dire wolf") for name in ("fighter", "barbarian", "rogue", "monk")],
    *[(f"{name} 1", "bugbear warrior") for name in ("fighter", "barbarian", "rogue", "monk")],
    *[(f"{name} 1", "goblin warrior") for name in ("warlock", "wizard")],
]
Party = list[dc.Build]


def win(party: Sequence[dc.Build], enemies: Sequence[str], trials: int, seed: int = 1) -> float:
    return float(dc.Encounter(party=party, enemies=enemies).simulate(trials, seed=seed).win)


@functools.cache
def party_of(level: int) -> Party:
    return [dc.Build.preset(f"{name}_2024").replace(level=level) for name in CLASSES]


@dataclass
class Fight:
    level: int
    enemies: list[str]

    @functools.cached_property
    def trials(self) -> int:
        """A close fight needs more of them."""
        rough = win(party_of(self.level), self.enemies, FEWEST_TRIALS, seed=0)
        return max(FEWEST_TRIALS, round(rough * (1 - rough) / STANDARD_ERROR**2))

    @functools.cached_property
    def usual(self) -> float:
        return win(party_of(self.level), self.enemies, self.trials)

    def change_when_reversed(self) -> float:
        party = party_of(self.level)[::-1]
        return abs(win(party, self.enemies[::-1], self.trials) - self.usual)

    def greatest_change(self, parties: list[Party], sign: int) -> float:
        """The parties are thinned to a quarter at a time. The last is measured with fresh dice."""
        trials = 2 * self.trials // (5 * len(parties))
        while len(parties) > 1:
            scores = [sign * win(party, self.enemies, max(20, trials), trials) for party in parties]
            ranked = sorted(zip(scores, parties, strict=True), key=lambda own: -own[0])
            parties = [party for _, party in ranked[: max(1, len(parties) // 4)]]
            trials = 4 * trials + 2
        return sign * (win(parties[0], self.enemies, self.trials) - self.usual)


def fights(level: int, label: str, xp_of: dict[str, int]) -> Iterator[Fight]:
    """Up to eight monsters of one or two kinds, which take at least nine tenths of the budget."""
    chance = random.Random(f"{level} {label}")
    budget = dc.Encounter(party=party_of(level), enemies=["wolf"]).difficulty.budgets[label]
    names = [name for name, xp in xp_of.items() if budget / 40 <= xp <= budget]
    found = 0
    while found < FIGHTS_OF_A_LABEL:
        counts = {name: chance.randint(1, 6) for name in chance.sample(names, chance.randint(1, 2))}
        xp = sum(xp_of[name] * count for name, count in counts.items())
        if 0.9 * budget <= xp <= budget and sum(counts.values()) <= 8:
            found += 1
            yield Fight(level, [f"{count} {name}" for name, count in counts.items()])


def with_member(party: Party, place: int, **keys: Any) -> Party:
    return [member.replace(**keys) if own == place else member for own, member in enumerate(party)]


@functools.cache
def richer(level: int) -> list[Party]:
    party = party_of(level)
    known = party[3].to_dict()["spells"]
    return [with_member(party, 3, spells=[*known, spell]) for spell in MORE_SPELLS]


@functools.cache
def with_habits(level: int) -> list[Party]:
    """Always and never, for each spell and each of some features that the level allows."""
    party, others = party_of(level), []
    for place, (name, member) in enumerate(zip(CLASSES, party, strict=True)):
        listed = member.to_dict().get("spells", [])
        spells = [spell if isinstance(spell, str) else spell["name"] for spell in listed]
        sheet = member.to_text().lower()
        for option in [*spells, *MORE_OPTIONS.get(name, [])]:
            if re.search(rf"\b{option}\b", sheet) and option != "mage armor":
                others += [
                    with_member(party, place, policies={option: policy})
                    for policy in ("always", "never")
                ]
    return others


def duel_gaps() -> Iterator[float]:
    for hero, foe in DUELS:
        fight = dc.Encounter(party=[hero], enemies=[foe])
        yield float(fight.solve().win - fight.simulate(24_000, seed=1).win)


def property_row(name: str, bound: int, changes: Sequence[float]) -> list[object]:
    within = sum(100 * change <= bound for change in changes)
    figures = (100 * statistics.mean(changes), 100 * max(changes))
    return [name, bound, f"{within} of {len(changes)}", *(f"{points:.1f}" for points in figures)]


def print_tables() -> None:
    warnings.simplefilter("ignore")
    xp_of = {name: monster.xp or 0 for name, monster in dc.monsters().items() if name != "goblin"}
    cells = {
        (level, label): list(fights(level, label, xp_of)) for level in LEVELS for label in LABELS
    }
    means = {key: statistics.mean(fight.usual for fight in own) for key, own in cells.items()}
    table(
        ["Level", "Low (goal 95%)", "Moderate (85%)", "High (55%)"],
        ([level, *(f"{means[level, label]:.1%}" for label in LABELS)] for level in LEVELS),
    )

    every = [fight for own in cells.values() for fight in own]
    orders = [fight.change_when_reversed() for fight in every]
    losses = [fight.greatest_change(richer(fight.level), -1) for fight in every]
    # No habit can gain more than is left to win.
    gains = [
        fight.greatest_change(with_habits(fight.level), 1) if fight.usual < 0.97 else 0.0
        for fight in every
    ]
    table(
        ["Property", "Goal, in points", "Fights within it", "Mean", "Worst"],
        [
            property_row("the change from listing both sides backwards", 2, orders),
            property_row("the loss from the worst of six more spells", 2, losses),
            property_row("the gain from the best fixed habit", 3, gains),
            property_row("the gap to a lone hero's best play", 3, list(duel_gaps())),
        ],
    )
