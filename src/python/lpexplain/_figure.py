"""The report's plots in matplotlib. Points, scales, ticks and rules are the library's."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import numpy as np

from ._native import core

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from numpy.typing import NDArray

    from ._result import Group

_ORDINARY, _OTHERS, _MEMBERS, _LIMIT = "#a7b1bd", "#0072b2", "#d04a02", "#8f3200"
_PLOT_INCHES = 4.0
_LETTERS_PER_INCH = 12
# Names come from the table, so a $ in one starts no formula.
_AS_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}


def draw(
    scatters: list[core.Scatter],
    groups: list[Group],
    group_ids: NDArray[np.int64],
    wanted: int | Iterable[int] | None,
    most_plots: int | None,
) -> Figure:
    if most_plots is not None and most_plots < 1:
        raise ValueError(f"plots must be 1 or more, not {most_plots}")
    plots = {g.id: [s for s in scatters if s.group + 1 == g.id][:most_plots] for g in groups}
    ids = list(plots if wanted is None else wanted if isinstance(wanted, Iterable) else [wanted])
    if absent := [number for number in ids if number not in plots]:
        raise ValueError(f"there is no group {absent[0]}: the ids run from 1 to {len(groups)}")
    shown = [groups[number - 1] for number in ids if plots[number]]
    if not shown:
        figure = plt.figure(figsize=(_PLOT_INCHES, 1))
        figure.text(0.5, 0.5, "There is no group to plot.", ha="center")
        return figure

    columns = max(len(plots[group.id]) for group in shown)
    width = _PLOT_INCHES * columns
    figure = plt.figure(figsize=(width, _PLOT_INCHES * len(shown)), layout="constrained")
    strips = figure.subfigures(len(shown), squeeze=False)[:, 0]
    for group, strip in zip(shown, strips, strict=True):
        title = core.terminal_text(f"Group {group.id}: {group.reason}")
        lines = textwrap.fill(title, int(width * _LETTERS_PER_INCH))
        strip.suptitle(lines, x=0.01, ha="left", fontsize=10, **_AS_TEXT)
        for position, scatter in enumerate(plots[group.id], 1):
            axes = strip.add_subplot(1, columns, position)
            _draw_plot(axes, scatter, group_ids == group.id)
            if position == 1:
                axes.legend(
                    loc="lower left",
                    bbox_to_anchor=(0, 1),
                    ncols=3,
                    frameon=False,
                    fontsize=8,
                    columnspacing=0.6,
                    handletextpad=0,
                    borderpad=0,
                )
    return figure


def _draw_plot(axes: Any, scatter: core.Scatter, members: NDArray[np.bool_]) -> None:
    x, y = scatter.x.outliers(), scatter.y.outliers()
    axes.scatter(
        scatter.x.ordinary(),
        scatter.y.ordinary(),
        s=8,
        color=_ORDINARY,
        linewidths=0,
        alpha=0.6,
        rasterized=True,
        label="ordinary rows",
    )
    if not members.all():
        axes.scatter(
            x[~members],
            y[~members],
            s=16,
            color=_OTHERS,
            marker="x",
            linewidths=0.8,
            alpha=0.5,
            label="other outliers",
        )
    axes.scatter(
        x[members],
        y[members],
        s=24,
        color=_MEMBERS,
        edgecolors="white",
        linewidths=0.4,
        label=f"group {scatter.group + 1}",
    )

    rule = scatter.rule()
    if rule.any() and not rule.all():
        steps = np.linspace(0, 1, len(rule))
        grid = scatter.x.value_at(steps), scatter.y.value_at(steps), rule
        axes.contourf(*grid, levels=[0.5, 1.5], colors=_MEMBERS, alpha=0.07, zorder=0)
        axes.contour(*grid, levels=[0.5], colors=_LIMIT, linestyles="dashed", linewidths=0.9)
    _set_side(axes, "x", scatter.x)
    _set_side(axes, "y", scatter.y)
    axes.spines[["top", "right"]].set_visible(False)


def _set_side(axes: Any, letter: str, side: core.ScatterAxis) -> None:
    """The axes keep the column's own units, so that the caller can draw on them."""
    if not side.linear:
        functions = _any_shape(side.position), _any_shape(side.value_at)
        getattr(axes, f"set_{letter}scale")("function", functions=functions)
        getattr(axes, f"set_{letter}ticks")(side.ticks, side.tick_labels)
    getattr(axes, f"set_{letter}lim")(side.value_at(np.array([0.0, 1.0])))
    remark = " (log-like scale)" if not side.linear else " (jittered)" if side.jittered else ""
    getattr(axes, f"set_{letter}label")(core.terminal_text(side.feature) + remark, **_AS_TEXT)


def _any_shape(function: Callable[[Any], NDArray[np.float64]]) -> Callable[[Any], Any]:
    return lambda values: function(np.ravel(values).astype(float)).reshape(np.shape(values))
