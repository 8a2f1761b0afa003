"""Tables for pandas and numpy, which are imported only when asked for."""

from __future__ import annotations

import importlib
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any

from ._native import Dist, Joint
from ._records import Choice


def extra(module: str, name: str) -> Any:
    """Imports an optional dependency, or says which extra brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(f"this needs {module}: pip install 'dice-core[{name}]'") from error


def frame(rows: Iterable[Mapping[str, Any]], exact: bool) -> Any:
    def cell(value: Any) -> Any:
        return float(value) if isinstance(value, Fraction) and not exact else value

    return extra("pandas", "pandas").DataFrame(
        [{k: cell(v) for k, v in row.items()} for row in rows]
    )


def array(rows: Sequence[Sequence[Any]]) -> Any:
    return extra("numpy", "numpy").array(rows, dtype=float)


def dist(table: Dist, exact: bool) -> Any:
    items = table.items()
    up_to = accumulate(chance for _, chance in items)
    rows = (
        {"outcome": outcome, "chance": chance, "at_least": 1 - below + chance, "at_most": below}
        for (outcome, chance), below in zip(items, up_to, strict=True)
    )
    return frame(rows, exact)


def dist_array(table: Dist) -> Any:
    return array(table.items())


def joint(table: Joint, exact: bool) -> Any:
    items = table.items()
    absent = {f"part {n}": 0 for n in range(max(len(outcome) for outcome, _ in items))}
    rows = (
        {**absent, **dict(zip(absent, outcome, strict=False)), "chance": chance}
        for outcome, chance in items
    )
    return frame(rows, exact)


def policy(choices: Iterable[Choice], exact: bool) -> Any:
    rows = []
    for number, choice in enumerate(choices):
        known = {k: v for k, v in vars(choice).items() if k not in ("counters", "options", "best")}
        counters = {f"counter {name}": value for name, value in choice.counters.items()}
        for place, option in enumerate(choice.options):
            taken = {
                "option": " + ".join(option.rules),
                "worth": option.worth,
                "best": place == choice.best,
            }
            rows.append({"choice": number, **known, **counters, **taken})
    return frame(rows, exact)
