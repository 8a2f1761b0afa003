"""Prints the tables of docs/performance.md. Name sections to run only those."""

import json
import math
import statistics
import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path

import anydice
import builds
import d20
import encounters
import peers
import pools
import slowest
import tactics
from harness import best_time, best_times, in_fresh_process, shown, table, times

import dice_core as dc

ROOT = Path(__file__).parents[2]
BUILDS = ROOT / "examples" / "builds"
Ours = Callable[[dc.Limits], Fraction]


def race(name: str, ours: Ours, peer: str, theirs: peers.Job, goal: str) -> list[object]:
    default, single = dc.Limits(), dc.Limits(threads=1)
    (all_cores, found), (one_core, alone), (their_time, expected) = best_times(
        lambda _: ours(default), lambda _: ours(single), theirs
    )
    if not found == alone == expected > 0:
        sys.exit(f"{name}: the results differ")
    return [
        name,
        shown(all_cores),
        peer,
        shown(their_time),
        times(their_time / all_cores),
        times(their_time / one_core),
        goal,
    ]


def notation(text: str, outcome: int, depth: int | None = None) -> Ours:
    return lambda limits: dc.dist(text, explode_depth=depth, limits=limits).prob(outcome)


def sums_and_keeps() -> Iterator[list[object]]:
    yield race("4d6kh3", notation("4d6kh3", 12), "icepool", peers.icepool_keep(4, 6, 3, 12), "30")
    yield race(
        "100d6", notation("100d6", 350), "icepool", peers.icepool_sum([(100, 6)], 350), "1,000"
    )
    mixed = "50d6+50d8+50d10"
    yield race(
        mixed,
        notation(mixed, 675),
        "icepool",
        peers.icepool_sum([(50, 6), (50, 8), (50, 10)], 675),
        "300",
    )
    for count, keep in [(20, 10), (100, 50)]:
        text = f"{count}d20kh{keep}"
        yield race(
            text,
            notation(text, 15 * keep),
            "icepool",
            peers.icepool_keep(count, 20, keep, 15 * keep),
            "300",
        )
    yield race(
        "10d10!kh5, depth 9",
        notation("10d10!kh5", 45, 9),
        "icepool",
        peers.icepool_keep(10, 10, 5, 45, 9),
        "50",
    )


def races(giant: bool) -> Iterator[list[object]]:
    six = list(sums_and_keeps())
    yield from six
    means = (
        statistics.geometric_mean(float(str(row[at]).replace(",", "")) for row in six)
        for at in (4, 5)
    )
    yield ["those six, geometric mean", "", "icepool", "", *map(times, means), "1,000"]

    rows = json.loads((ROOT / "dice-core/tests/cases/builds.json").read_text())
    build = next(row["build"] for row in rows if row["name"] == "paladin, optimal")
    yield race(
        "paladin, with its distribution",
        lambda limits: dc.analyze(build, limits=limits).dist.prob(90),
        "icepool recursion",
        peers.icepool_paladin(90),
        "100",
    )

    for count, sides, goal in [
        (1000, 6, "3"),
        (100, 100, "30"),
        (1000, 100, "15"),
        *[(1000, 1000, "20")] * giant,
    ]:
        text, middle = f"{count}d{sides}", count * (sides + 1) // 2
        yield race(
            text,
            notation(text, middle),
            "python-flint",
            peers.flint_power(count, sides, middle),
            goal,
        )

    pairs = {
        limits: [
            dc.Dist(dict(enumerate(peers.arbitrary_weights(seed))), limits=limits)
            for seed in (1, 2)
        ]
        for limits in (dc.Limits(), dc.Limits(threads=1))
    }
    yield race(
        "2,000 outcomes of 1,000 bits, plus another",
        lambda limits: (pairs[limits][0] + pairs[limits][1]).prob(2000),
        "python-flint",
        peers.flint_product(2000),
        "1",
    )


def ratios(giant: bool = True) -> None:
    table(
        ["Work", "dice-core", "Peer", "Peer's time", "Times as fast", "On one thread", "Goal"],
        races(giant),
    )


def rolling() -> None:
    roller, batch = dc.Roller(1), range(1000)
    ours, theirs = (
        seconds / len(batch)
        for seconds, _ in best_times(
            lambda _: [roller.roll("4d6kh3+2").total for _ in batch],
            lambda _: [d20.roll("4d6kh3+2").total for _ in batch],
        )
    )
    table(
        ["Work", "dice-core", "d20", "Times as fast"],
        [["parse and roll 4d6kh3+2", shown(ours), shown(theirs), times(theirs / ours)]],
    )


def fights() -> None:
    hero = {"hp": 150, "damage": "48", "defence": 6, "dodge": "20%"}
    grid = [(goblins, tokens) for goblins in range(2, 7) for tokens in range(1, 5)]
    (ours, found), (theirs, expected) = best_times(
        lambda _: [
            dc.Fight(hero=hero, enemies=["goblin"] * n, tokens=t).solve().win for n, t in grid
        ],
        lambda _: [peers.python_fight(*point) for point in grid],
    )
    if found != expected:
        sys.exit("fights: the results differ")
    table(
        ["Work", "dice-core", "Python recursion", "Times as fast"],
        [["2 to 6 goblins by 1 to 4 tokens", shown(ours), shown(theirs), times(theirs / ours)]],
    )


def rerolls() -> None:
    def row(dice: str, goal: str) -> list[object]:
        return [
            dice,
            shown(best_time(lambda _: dc.pool(dice).best_rerolls(sum, rerolls=2).value)),
            goal,
        ]

    table(
        ["The best sum with two rerolls", "Time", "Goal"], [row("5d6", "10 ms"), row("8d10", "2 s")]
    )


def alone() -> None:
    texts = [
        "1000d6dl1",
        "1000d1000kh3",
        "200d6ro<=2",
        "100d6!",
        "1000d10cs>=8",
        "(10d10)d10",
        "500d6-500d8",
    ]
    jobs = {text: f"d = dc.dist({text!r}); d.prob(d.max)" for text in texts}
    jobs["mean and variance of 1000d1000"] = "e = dc.parse('1000d1000'); e.mean, e.variance"
    for threads in (1, 2):
        jobs[f"paladin-20.toml at 8 ACs, {threads} thread{'s' * (threads > 1)}"] = (
            f"dc.sweep({str(BUILDS / 'paladin-20.toml')!r}, ac=range(15, 23), limits=dc.Limits(threads={threads}))"
        )
    jobs["the 13 presets at 20 levels"] = "dc.sweep(dc.presets().values(), level=range(1, 21))"
    costs = ((name, in_fresh_process(code)) for name, code in jobs.items())
    table(
        ["Work", "Time", "Peak memory"],
        ([name, shown(seconds), f"{megabytes:.0f} MB"] for name, (seconds, megabytes) in costs),
    )


def growth() -> None:
    idle = in_fresh_process("pass")[1]

    def of_sum(count: int) -> list[object]:
        bits = (5 * count + 1) * count * math.log2(6)
        seconds = best_time(lambda _: dc.dist(f"{count}d6").max)
        megabytes = in_fresh_process(f"dc.dist('{count}d6')")[1] - idle
        return [
            f"{count:,}d6",
            f"{bits / 8e6:,.4g} MB",
            shown(seconds),
            f"{seconds * 1e12 / bits:.0f} ps",
            f"{max(megabytes, 0):.0f} MB",
        ]

    table(
        ["Sum", "Whole table", "Time", "Time a bit", "Memory used"],
        map(of_sum, [30, 300, 3000, 30_000]),
    )

    def of_rounds(rounds: int) -> list[object]:
        solve = partial(dc.analyze, dc.Build.from_file(BUILDS / "paladin.toml"), rounds=rounds)
        with_dist = shown(best_time(lambda _: solve().dist)) if rounds <= 30 else "not run"
        return [rounds, shown(best_time(lambda _: solve().mean)), with_dist]

    table(
        ["Rounds of paladin.toml", "Mean", "With the distribution"],
        map(of_rounds, [1, 3, 10, 30, 100, 1000]),
    )


def untrusted() -> None:
    found = ((name, *slowest.search(job, seconds=120)) for name, job in slowest.JOBS.items())
    table(
        ["Untrusted work", "Time", "Slowest found", "Dialect", "Tried"],
        (
            [name, shown(seconds), f"`{text}`", dialect, f"{tried:,}"]
            for name, seconds, (dialect, text), tried in found
        ),
    )


SECTIONS: dict[str, Callable[[], None]] = {
    "ratios": ratios,
    "pools": pools.print_table,
    "anydice": anydice.print_tables,
    "builds": builds.print_tables,
    "encounters": encounters.print_table,
    "tactics": tactics.print_tables,
    "rerolls": rerolls,
    "rolling": rolling,
    "fights": fights,
    "alone": alone,
    "growth": growth,
    "untrusted": untrusted,
}

if __name__ == "__main__":
    for section in sys.argv[1:] or SECTIONS:
        # "quick" leaves out the one race in which the peer needs minutes and gigabytes.
        ratios(giant=False) if section == "quick" else SECTIONS[section]()
