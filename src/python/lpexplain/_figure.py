"""The report's pictures in matplotlib. The library chooses them, and gives all that they show."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.dates import ConciseDateFormatter
from matplotlib.patches import Patch

from ._native import core

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from numpy.typing import NDArray

    from ._result import Group

_ORDINARY, _OTHERS, _MEMBERS, _LIMIT = "#a7b1bd", "#0072b2", "#d04a02", "#8f3200"
_PLOT_INCHES = 4.5
_LETTERS_PER_INCH = 12
_WIDEST_LABEL = 32
_RULE_TINT = 0.08
# Names come from the table, so a $ in one starts no formula.
_AS_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}

Ids = int | Iterable[int] | None
_Item = TypeVar("_Item")


class Strip(NamedTuple):
    """A row of the figure. Each of `painters` draws one picture on the axes that it is given."""

    title: str
    painters: list[Callable[[Any], None]]


def group_strips(
    pictures: list[core.Picture], groups: list[Group], group_ids: NDArray[np.int64], wanted: Ids
) -> list[Strip]:
    def strip(group: Group) -> Strip:
        own = [picture for picture in pictures if picture.group + 1 == group.id]
        return Strip(
            f"Group {group.id}: {group.reason}",
            [partial(_draw_picture, picture=each, members=group_ids == group.id) for each in own],
        )

    return list(map(strip, groups if wanted is None else _pick(groups, wanted, "group")))


def episode_strips(episodes: list[core.EpisodePicture], wanted: Ids) -> list[Strip]:
    leading = [episode for episode in episodes if episode.leading]
    return [
        Strip(each.title, [partial(_draw_lane, episode=each, lane=lane) for lane in each.lanes])
        for each in (leading if wanted is None else _pick(episodes, wanted, "episode"))
    ]


def _pick(items: list[_Item], wanted: int | Iterable[int], noun: str) -> list[_Item]:
    ids = list(wanted) if isinstance(wanted, Iterable) else [wanted]
    if absent := [number for number in ids if number not in range(1, len(items) + 1)]:
        known = f"the ids run from 1 to {len(items)}" if items else "there are none"
        raise ValueError(f"there is no {noun} {absent[0]}: {known}")
    return [items[number - 1] for number in ids]


def draw(strips: list[Strip], most_plots: int | None) -> Figure:
    if most_plots is not None and most_plots < 1:
        raise ValueError(f"plots must be 1 or more, not {most_plots}")
    shown = [Strip(title, painters[:most_plots]) for title, painters in strips if painters]
    if not shown:
        figure = plt.figure(figsize=(_PLOT_INCHES, 1))
        figure.text(0.5, 0.5, "There is nothing to plot.", ha="center")
        return figure

    columns = max(len(strip.painters) for strip in shown)
    width = _PLOT_INCHES * columns
    figure = plt.figure(figsize=(width, _PLOT_INCHES * len(shown)), layout="constrained")
    rows = figure.subfigures(len(shown), squeeze=False)[:, 0]
    for (title, painters), row in zip(shown, rows, strict=True):
        row.suptitle(_wrapped(title, width), x=0.01, ha="left", fontsize=10, **_AS_TEXT)
        for position, paint in enumerate(painters, 1):
            axes = row.add_subplot(1, columns, position)
            axes.spines[["top", "right"]].set_visible(False)
            paint(axes)
    return figure


def _wrapped(text: str, inches: float = _PLOT_INCHES) -> str:
    return textwrap.fill(core.terminal_text(text), int(inches * _LETTERS_PER_INCH))


def _draw_lane(axes: Any, episode: core.EpisodePicture, lane: core.Lane) -> None:
    """The median of each slice of time, in a band for its range. The episode is shaded."""

    def placed(times: Any) -> Any:
        return np.multiply(times, 1000).astype("datetime64[ms]") if episode.dated else times

    times, middles = np.array(lane.times), np.array(lane.middles)
    # A slice that holds the episode's first or last row may lie a little outside it.
    margin = np.median(np.diff(times)) / 2 if len(times) > 1 else 0
    start, end = episode.start - margin, episode.end + margin
    own = (times >= start) & (times <= end)
    axes.axvspan(*placed([start, end]), color=_MEMBERS, alpha=2 * _RULE_TINT, lw=0.5, zorder=0)
    axes.fill_between(placed(times), lane.lows, lane.highs, color=_ORDINARY, alpha=0.4, lw=0)
    axes.plot(placed(times), middles, color=_ORDINARY, linewidth=1)
    axes.plot(placed(times[own]), middles[own], ".-", color=_MEMBERS, ms=3, label="episode")
    if episode.dated:
        dates = axes.xaxis.get_major_locator()
        axes.xaxis.set_major_formatter(ConciseDateFormatter(dates))  # type: ignore[no-untyped-call]
    axes.set_ylabel(_wrapped(lane.column), **_AS_TEXT)
    axes.set_title(_wrapped(lane.change), loc="left", fontsize=8, **_AS_TEXT)


def _draw_picture(axes: Any, picture: core.Picture, members: NDArray[np.bool_]) -> None:
    if picture.kind == core.PictureKind.scatter:
        _draw_scatter(axes, picture, members)
        keys = axes.get_legend_handles_labels()[0][::-1]
    else:
        _CHARTS[picture.kind](axes, picture)
        keys = [
            Patch(color=_MEMBERS, label=f"group {picture.group + 1}"),
            Patch(color=_ORDINARY, label="ordinary rows"),
        ]
    axes.set_title(_wrapped(picture.scope), loc="right", fontsize=8, pad=16, **_AS_TEXT)
    axes.legend(
        handles=keys,
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=3,
        frameon=False,
        fontsize=8,
        columnspacing=0.8,
        handlelength=1,
        handletextpad=0.3,
        borderpad=0,
    )


def _draw_scatter(axes: Any, scatter: core.Picture, members: NDArray[np.bool_]) -> None:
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
    _set_side(axes, "x", scatter.x, jitter=True)
    _set_side(axes, "y", scatter.y, jitter=True)
    dots = np.column_stack([scatter.x.position(x[members]), scatter.y.position(y[members])])
    _draw_rule(axes, scatter, scatter.y.value_at, axes.transData, dots[:: len(dots) // 500 + 1])


def _clearest_place(line: list[list[float]], taken: NDArray[np.float64]) -> list[float]:
    """The point on `line` that is farthest from all that are `taken`."""
    steps = np.linspace(0.9, 0.1, 9) * (len(line) - 1)
    places = np.column_stack([np.interp(steps, range(len(line)), way) for way in np.array(line).T])
    gaps = np.hypot(*((places[:, None] - taken) * [0.4, 1]).T)  # A label is wide and low.
    return list(places[np.fmin.reduce(gaps, initial=0.15).argmax()])


def _draw_rule(
    axes: Any,
    picture: core.Picture,
    height: Callable[[Any], Any],
    frame: Any,
    dots: NDArray[np.float64],
) -> None:
    """`height` turns positions up the plot into the units of the transform `frame`.

    Labels keep clear of `dots`.
    """

    def values(outline: list[list[float]]) -> tuple[Any, Any]:
        across, up = np.array(outline).T.copy()
        return picture.x.value_at(across), height(up)

    for area in picture.rule.areas:
        axes.fill(*values(area), color=_MEMBERS, alpha=_RULE_TINT, lw=0, zorder=0, transform=frame)
    for edge in picture.rule.edges:
        axes.plot(*values(edge), color=_LIMIT, linestyle="dashed", linewidth=0.9, transform=frame)
    for limit in picture.rule.limits:
        place = _clearest_place(limit.line, dots)
        dots = np.vstack([dots, place])
        leftwards = place[0] > 0.6
        axes.annotate(
            core.terminal_text(limit.label),
            np.ravel(values([place])),
            (-12 if leftwards else 12, -12 if place[1] > 0.85 else 8),
            xycoords=frame,
            textcoords="offset points",
            ha="right" if leftwards else "left",
            color=_LIMIT,
            fontsize=8,
            bbox={"color": "white", "alpha": 0.7, "pad": 0.5},
            arrowprops={"arrowstyle": "-", "color": _LIMIT, "linewidth": 0.6},
            in_layout=False,
            **_AS_TEXT,
        )


def _bin_columns(bins: list[core.Bin]) -> NDArray[np.float64]:
    """The starts, the ends, the group's shares and the ordinary rows' shares."""
    return np.array([(b.start, b.end, b.members, b.ordinary) for b in bins]).reshape(-1, 4).T.copy()


def _draw_distributions(axes: Any, picture: core.Picture) -> None:
    """The group rises from the middle line, and the ordinary rows hang from it."""
    starts, ends, members, ordinary = _bin_columns(picture.bins)
    starts, ends = picture.x.value_at(starts), picture.x.value_at(ends)
    for shares, color in ((members, _MEMBERS), (-ordinary, _ORDINARY)):
        axes.bar(starts, shares, ends - starts, align="edge", color=color)
    axes.axhline(0, color=_ORDINARY, linewidth=0.8)
    axes.yaxis.set_major_formatter(lambda share, _: f"{abs(100 * share):.3g}%")
    axes.set_ylabel("share of rows")
    _set_side(axes, "x", picture.x, jitter=False)
    _draw_rule(axes, picture, np.asarray, axes.get_xaxis_transform(), np.empty((0, 2)))


def _draw_bar_pair(axes: Any, bar: core.Bar, row: int) -> None:
    shares, colors = [bar.members, bar.ordinary], [_MEMBERS, _ORDINARY]
    pair = axes.barh([row - 0.17, row + 0.17], shares, 0.32, color=colors)
    axes.bar_label(pair, [bar.members_text, bar.ordinary_text], padding=2, fontsize=7)


def _name_rows(axes: Any, names: list[str]) -> None:
    axes.set_yticks(range(len(names)), names, fontsize=7, **_AS_TEXT)
    axes.set(xlim=(0, 1.15), ylim=(len(names) - 0.5, -0.5), xticks=[])
    axes.spines["bottom"].set_visible(False)


def _short(text: str) -> str:
    text, half = core.terminal_text(text), _WIDEST_LABEL // 2
    return text if len(text) <= _WIDEST_LABEL else f"{text[:half]}…{text[-half:]}"


def _draw_bars(axes: Any, picture: core.Picture) -> None:
    for row, bar in enumerate(picture.bars):
        _draw_bar_pair(axes, bar, row)
        if bar.in_rule:
            axes.axhspan(row - 0.47, row + 0.47, color=_MEMBERS, alpha=_RULE_TINT, lw=0, zorder=0)
    _name_rows(axes, [_short(bar.label) for bar in picture.bars])
    axes.set_xlabel("share of rows")
    axes.set_ylabel(_short(picture.x.feature), **_AS_TEXT)


def _draw_profile(axes: Any, picture: core.Picture) -> None:
    threads = {row: line.members for row, line in enumerate(picture.lines) if line.members}
    for row, line in enumerate(picture.lines):
        if line.bar:
            _draw_bar_pair(axes, line.bar, row)
            continue
        starts, ends, members, ordinary = _bin_columns(line.bins)
        sides = [(ordinary, 0.4, _ORDINARY)] + ([] if threads else [(members, -0.4, _MEMBERS)])
        for shares, full, color in sides:
            heights = full * shares / shares.max(initial=1e-9)
            axes.bar(starts, heights, ends - starts, row, align="edge", color=color)
        axes.hlines(row, 0, 1, color=_ORDINARY, linewidth=0.8)
    if threads:
        axes.plot(list(threads.values()), list(threads), "o-", color=_MEMBERS, ms=4, linewidth=0.6)
    names = [[line.name, *line.note.split("; ", 1)] for line in picture.lines]
    _name_rows(axes, ["\n".join(map(_short, parts)) for parts in names])


_CHARTS = {
    core.PictureKind.distributions: _draw_distributions,
    core.PictureKind.bars: _draw_bars,
    core.PictureKind.profile: _draw_profile,
}


def _set_side(axes: Any, letter: str, side: core.ScatterAxis, *, jitter: bool) -> None:
    """The axes keep the column's own units, so that the caller can draw on them."""
    if not side.linear:
        functions = _any_shape(side.position), _any_shape(side.value_at)
        getattr(axes, f"set_{letter}scale")("function", functions=functions)
        getattr(axes, f"set_{letter}ticks")(side.ticks, side.tick_labels)
    getattr(axes, f"set_{letter}lim")(side.value_at(np.array([0.0, 1.0])))
    jittered = jitter and side.jittered
    remark = " (log-like scale)" if not side.linear else " (jittered)" if jittered else ""
    getattr(axes, f"set_{letter}label")(core.terminal_text(side.feature) + remark, **_AS_TEXT)


def _any_shape(function: Callable[[Any], NDArray[np.float64]]) -> Callable[[Any], Any]:
    return lambda values: function(np.ravel(values).astype(float)).reshape(np.shape(values))
