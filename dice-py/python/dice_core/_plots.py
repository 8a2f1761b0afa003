"""Charts with matplotlib, which is imported only when asked for."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import TYPE_CHECKING, Any, cast

from ._errors import make_error
from ._frames import extra

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ._native import Dist

MOST_BARS = 400
MOST_BARS_SIDE_BY_SIDE = 100
BAR = "dice-core bar"
MOST_LABELS_INSIDE = 4
MOST_LABELS_IN_A_COLUMN = 16
# Matplotlib has ten colours, so each ten lines get another stroke.
STROKES = ["-", "--", ":", "-."]
KINDS = {
    "chance": "chance",
    "at_least": "chance of this or more",
    "at_most": "chance of this or less",
}


def axes(ax: Axes | None, x: str, y: str) -> Axes:
    ticker = extra("matplotlib.ticker", "plot")
    if ax is None:
        ax = extra("matplotlib.pyplot", "plot").subplots(figsize=(7, 3.6), layout="constrained")[1]
    ax = cast("Axes", ax)
    ax.set(xlabel=x, ylabel=y)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis="y", alpha=0.25)
    ax.set_axisbelow(True)
    ax.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
    if "chance" in ax.get_ylabel():
        ax.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    return ax


def _literal(label: str | None) -> str | None:
    """Stops matplotlib from reading `$` as mathematics, and from hiding a label that starts with `_`."""
    return label and ("\u200b" if label.startswith("_") else "") + label.replace("$", r"\$")


def _finish(ax: Axes) -> Axes:
    ax.autoscale(axis="y")
    ax.set_ylim(bottom=0)
    labels = ax.get_legend_handles_labels()[1]
    if len(labels) > MOST_LABELS_INSIDE:
        columns = -(-len(labels) // MOST_LABELS_IN_A_COLUMN)
        beside: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "borderaxespad": 0}
        ax.legend(frameon=False, fontsize="small", ncols=columns, **beside)
    elif labels:
        ax.legend(frameon=False)
    return ax


def _side_by_side(ax: Axes) -> None:
    """Shares each outcome's width among the tables, since bars that overlap blend into one colour."""
    tables = [bars for bars in ax.containers if all(bar.get_gid() == BAR for bar in bars)]
    if len(tables) < 2 or sum(map(len, tables)) > MOST_BARS_SIDE_BY_SIDE:
        return
    width = 0.85 / len(tables)
    for place, bars in enumerate(tables):
        for bar in bars:
            outcome = round(bar.get_center()[0])
            bar.set(x=outcome - 0.425 + place * width, width=width)


def dist(table: Dist, kind: str, ax: Axes | None, label: str | None, x: str = "outcome") -> Axes:
    if kind not in KINDS:
        raise make_error(
            'kind is "chance", "at_least" or "at_most"', "argument", None, None, "kind", None
        )
    ax = axes(ax, x, KINDS[kind])
    bins = table.histogram(MOST_BARS)
    chances = [float(run.chance) for run in bins]
    if kind == "chance":
        stride = bins[1].low - bins[0].low if len(bins) > 1 else 1
        middles = [(run.low + run.high) / 2 for run in bins]
        ax.bar(
            middles,
            chances,
            width=stride * (0.85 if len(bins) < 60 else 1),
            alpha=0.65,
            label=_literal(label),
            gid=BAR if stride == 1 else None,
        )
        _side_by_side(ax)
    else:
        up_to = list(accumulate(chances, initial=float(1 - table.at_least(bins[0].low))))
        if kind == "at_least":
            ax.step(
                [run.low for run in bins],
                [1 - p for p in up_to[:-1]],
                where="pre",
                label=_literal(label),
            )
        else:
            ax.step([run.high for run in bins], up_to[1:], where="post", label=_literal(label))
    return _finish(ax)


def heat(chart_json: str, ax: Axes | None) -> Axes:
    chart = json.loads(chart_json)
    ticker = extra("matplotlib.ticker", "plot")
    ax = axes(ax, chart["x"], chart["y"])
    ax.grid(False)
    ax.yaxis.set_major_locator(ticker.MaxNLocator(integer=True))

    def edges(starts: list[int]) -> list[float]:
        stride = starts[1] - starts[0] if len(starts) > 1 else 1
        return [start - 0.5 for start in [*starts, starts[-1] + stride]]

    chances = [[cell["approximate"] for cell in row] for row in chart["rows"]]
    mesh = ax.pcolormesh(
        edges(chart["x_from"]), edges(chart["y_from"]), chances, cmap="Blues", vmin=0
    )
    ax.figure.colorbar(mesh, ax=ax, label="chance", format=ticker.PercentFormatter(1))
    return ax


def lines(
    x: str, y: str, points: Mapping[str, Sequence[tuple[Any, Fraction | float]]], ax: Axes | None
) -> Axes:
    ax = axes(ax, x, y)
    for name, line in points.items():
        ax.plot(
            [p for p, _ in line],
            [float(v) for _, v in line],
            linestyle=STROKES[len(ax.lines) // 10 % len(STROKES)],
            marker="o",
            markersize=3,
            label=_literal(name),
        )
    return _finish(ax)


def bars(chart: Mapping[str, Any], title: str, ax: Axes | None) -> Axes:
    """Draws one of the core's charts whose places have names."""
    ax = axes(ax, chart["x"], chart["y"])
    width = 0.8 / len(chart["lines"])
    for place, line in enumerate(chart["lines"]):
        names, values = zip(*line["points"], strict=True)
        middles = [index - 0.4 + (place + 0.5) * width for index in range(len(names))]
        drawn = ax.bar(middles, values, width, label=_literal(line["name"]))
        ax.bar_label(drawn, [f"{value:.1%}" for value in values], fontsize="small")
        ax.set_xticks(range(len(names)), [_literal(name) or "" for name in names])
    ax.set_title(title)
    ax.margins(y=0.15)
    return _finish(ax)


def kill_by_round(chances: Sequence[Fraction], ax: Axes | None, label: str | None) -> Axes:
    return lines("round", "chance to kill", {label or "": list(enumerate(chances, 1))}, ax)


def plot(
    results: Mapping[str, Any] | Iterable[Any], *, ax: Axes | None = None, **options: Any
) -> Axes:
    """Overlays distributions, analyses or rounds to kill. A mapping gives their labels.

    >>> import dice_core as dc
    >>> ax = plot({text: dc.dist(text) for text in ["2d6", "1d12"]}, kind="at_least")
    >>> len(ax.lines)
    2
    """
    labelled: list[tuple[Any, Any]] = (
        list(results.items()) if isinstance(results, Mapping) else [(None, r) for r in results]
    )
    for label, result in labelled:
        ax = result.plot(ax=ax, label=None if label is None else str(label), **options)
    return ax or axes(None, "", "")
