"""Real characters on one thread."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from harness import in_fresh_process, shown, table

ROOT = Path(__file__).parents[2]
ASKS = {
    "mean": "dc.analyze(build, limits=limits).mean",
    "dist": "dc.analyze(build, limits=limits).dist",
    "kill": "dc.analyze(build, limits=limits).kill_chance",
    "rounds_to_kill": "dc.rounds_to_kill(build, limits=limits).mean",
}
SORCADIN = {
    "classes": ["paladin 6", "sorcerer 14"],
    "scores": {"str": 18, "dex": 10, "con": 14, "int": 8, "wis": 10, "cha": 20},
    "weapons": ["greatsword"],
    "spells": ["hold person", "fireball"],
    "feats": ["quickened spell"],
    "rounds": 3,
    "day": {"fights": 4, "short_rests": 1},
    "target": {"ac": 19, "saves": {"dex": 3, "wis": 4}},
}


def job(build: object, ask: str) -> str:
    return f"build, limits = {build!r}, dc.Limits(threads=1); {ASKS[ask]}"


def refused(build: object) -> str:
    return (
        f"try: {job(build, 'mean')}\nexcept dc.LimitError: pass\nelse: raise SystemExit('solved')"
    )


def row(name: str, ask: str, code: str, runs: int = 3) -> list[object]:
    seconds, megabytes = min(in_fresh_process(code) for _ in range(runs))
    return [name, f"`{ask}`", shown(seconds), f"{megabytes:.0f} MB"]


def heavy() -> Iterator[list[object]]:
    for case in json.loads((ROOT / "dice-core/tests/cases/heavy-builds.json").read_text()):
        yield row(case["name"], case["ask"], job(case["build"], case["ask"]))
    paladin = str(ROOT / "examples/builds/paladin-20.toml")
    code = f"dc.rounds_to_kill({paladin!r}, hp=256, limits=dc.Limits(threads=1))"
    yield row("paladin-20.toml, 256 hit points", "rounds_to_kill", code, 1)
    yield row("Paladin 6, Sorcerer 14, four fights", "mean", job(SORCADIN, "mean"))


def imported() -> Iterator[list[object]]:
    """The slowest of the Foundry characters in the folder that DICE_CHARACTERS names, if it is set."""
    if folder := os.environ.get("DICE_CHARACTERS"):
        files = Path(folder).glob("*.json")
        jobs = [f"dc.analyze(dc.load({str(file)!r}), ac=15, rounds=3).mean" for file in files]
        slowest = max(jobs, key=in_fresh_process)
        yield row(f"the slowest of {len(jobs)} imported characters, 3 rounds", "mean", slowest)


def refusal() -> list[object]:
    riders = [
        {"name": f"pool {n}", "damage": f"{n}d4", "uses": 3, "per": "fight"} for n in range(1, 10)
    ]
    attack = {"count": 4, "to_hit": 7, "damage": "1d8+4"}
    build = {"rounds": 4, "target": {"ac": 15}, "attacks": [attack], "riders": riders}
    return row("nine counters of 3, refused", "mean", refused(build), 1)


def small() -> Iterator[list[object]]:
    for path in sorted((ROOT / "examples/builds").glob("*.toml")):
        if path.stem != "paladin-20":
            code = f"b = dc.Build.from_file({str(path)!r})\nfor _ in range(100): dc.analyze(b).dist"
            yield [path.name, shown(min(in_fresh_process(code)[0] for _ in range(5)) / 100)]


def print_tables() -> None:
    table(["Build", "Asked for", "Time", "Peak memory"], [*heavy(), *imported(), refusal()])
    table(["Small build, with its distribution", "Time"], small())
