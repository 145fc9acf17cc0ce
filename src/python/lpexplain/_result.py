from __future__ import annotations

import json
import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np

from ._changes import Episode, episode_of
from ._model import Assignment, Model
from ._native import core
from ._options import ReadOptions, as_texts, running
from ._output import FilePath, inline_page, rows_frame, write_file

if TYPE_CHECKING:
    import pandas
    from matplotlib.figure import Figure
    from numpy.typing import NDArray

_PICKLE_VERSION = 1


class Plot(NamedTuple):
    features: tuple[str, str]
    weight: float
    incrimination: float


class Column(NamedTuple):
    """A column that sets a group apart, and how: `change` is as in the JSON, such as "high"."""

    name: str
    change: str


class Group(NamedTuple):
    """Outliers that are odd in the same way. `rule` is as in the JSON; `rows` count from 0.

    `columns` are all that set it apart, most first.
    `described` counts its rows by the column `describe`, most first. None stands for no value.
    """

    id: int
    size: int
    clear: bool | None
    reason: str
    plots: list[Plot]
    rule: dict[str, Any] | None
    rows: NDArray[np.int64]
    described: dict[str | None, int] | None = None
    columns: Sequence[Column] = ()

    def __repr__(self) -> str:
        return f"Group(id={self.id}, size={self.size}, clear={self.clear}, reason={self.reason!r})"


class Result:
    """What `explain` found. It prints as a summary, and shows in a notebook as the report."""

    __module__ = "lpexplain"  # Pickles name the class, so its file must be free to move.

    def __init__(
        self, native: core.Result, index: Any, names: list[str] | None, options: dict[str, Any]
    ) -> None:
        self._native = native
        self._index = None if index is None else index.take(native.rows())
        self._names = names
        self._reading = {
            "missing": as_texts(options.get("missing")),
            "default_missing": options.get("default_missing"),
            "keep_codes": options.get("keep_codes"),
        }
        self._machine = {name: options.get(name) for name in ("device", "threads")}

    @property
    def rows(self) -> NDArray[np.int64]:
        """The outliers' row numbers, ascending."""
        return self._native.rows().view(np.int64)

    @property
    def features(self) -> list[str]:
        """The columns that were searched."""
        return list(self._dict["features"])

    @property
    def categories(self) -> list[str]:
        """The columns that were read as categories."""
        return list(self._dict["categories"])

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """The pairs of features, in the order that X, SQ, V and W use."""
        features = self.features
        return [(features[a], features[b]) for a, b in self._array("pairs")]

    @property
    def labels(self) -> NDArray[np.int64]:
        """For each row of the table, its group's id, or 0 if it is no outlier."""
        labels = np.zeros(self._dict["rows"], dtype=np.int64)
        labels[self.rows] = self._group_ids
        return labels

    @property
    def groups(self) -> list[Group]:
        """Clear groups first, then largest first."""
        return [
            Group(
                **{key: group[key] for key in ("id", "size", "clear", "reason", "rule")},
                plots=[Plot(**{**p, "features": tuple(p["features"])}) for p in group["plots"]],
                rows=self.rows[self._group_ids == group["id"]],
                described={v["value"]: v["rows"] for v in group.get("described", [])} or None,
                columns=[Column(c["name"], c["change"]) for c in group["columns"]],
            )
            for group in self._dict["groups"]
        ]

    @property
    def episodes(self) -> list[Episode]:
        """Where the outliers run together in time, earliest first. It needs a time column."""
        rows: dict[int | None, list[int]] = {}
        for outlier in self._dict["outliers"]:
            rows.setdefault(outlier.get("episode"), []).append(outlier["row"])
        return [
            episode_of(entry, np.array(rows[entry["id"]], dtype=np.int64))
            for entry in self._dict["episodes"]
        ]

    @property
    def X(self) -> NDArray[np.float32]:
        """Scores: outliers x pairs."""
        return self._array("X")

    @property
    def SQ(self) -> NDArray[np.int32]:
        """Each outlier's best pairs: outliers x `top_pairs`."""
        return self._array("SQ")

    @property
    def V(self) -> NDArray[np.float32]:
        """Vectors: pairs x `dimensions`."""
        return self._array("V")

    @property
    def S(self) -> NDArray[np.float32]:
        """Similarity: `matched` x `matched`."""
        return self._array("S")

    @property
    def W(self) -> NDArray[np.float32]:
        """Weights: pairs x groups."""
        return self._array("W")

    @property
    def matched(self) -> NDArray[np.int32]:
        """The positions in `rows` of the outliers that S holds: all, or a sample of very many."""
        return self._array("matched")

    def summary(self, *, all_rows: bool = False) -> str:
        return self._native.summary(all_rows)

    def to_json(self) -> str:
        """The same text as `lpexplain explain --json` writes."""
        return self._native.json()

    def to_dict(self) -> dict[str, Any]:
        return dict(json.loads(self.to_json()))

    def to_html(self) -> str:
        return self._with_plots().html()

    def to_frame(self) -> pandas.DataFrame:
        """One row for each outlier: its group, its reason, its numbers and its categories.

        `frame["columns"]` names the columns of its own cause.
        """
        import pandas

        always = ["row", "group", "best_pair", "shown_pair", "score", "rarity", "clear", "reason"]
        frame = rows_frame(self._dict["outliers"], [*always, "columns"], self._index)
        features, values = self._native.values()
        cells: dict[str, Any] = dict(zip(features, values.T, strict=True))
        for name, (levels, codes) in self._native.categories().items():
            coded = pandas.Categorical.from_codes(codes, pandas.Index(levels, dtype=str))
            cells[name] = coded.reorder_categories(sorted(levels))
        own: dict[str, Any] = {}
        for name, column in cells.items():
            free = name
            while free in frame or free in own or (free != name and free in cells):
                free += "_input"
            own[free] = column
        return pandas.concat([frame, pandas.DataFrame(own, frame.index)], axis=1)

    def plot(
        self,
        groups: int | Iterable[int] | None = None,
        plots: int | None = None,
        episodes: int | Iterable[int] | None = None,
    ) -> Figure:
        """Draws a row of up to `plots` pictures for each of `groups`, and then of `episodes`.

        Both go by id. With neither, it draws all groups and the episodes that matter most.
        """
        from ._figure import draw, episode_strips, group_strips

        native = self._with_plots()
        if groups is not None or episodes is not None:
            groups = [] if groups is None else groups
            episodes = [] if episodes is None else episodes
        strips = group_strips(native.pictures(), self.groups, self._group_ids, groups)
        return draw(strips + episode_strips(native.episode_pictures(), episodes), plots)

    def save_report(self, path: FilePath) -> None:
        """One HTML page that works offline."""
        write_file(path, self.to_html())

    def save_json(self, path: FilePath) -> None:
        write_file(path, self.to_json())

    def save_csv(self, path: FilePath) -> None:
        write_file(path, self._native.csv())

    def save_svg(self, folder: FilePath) -> None:
        os.makedirs(os.path.expanduser(folder), exist_ok=True)
        for name, drawing in self._with_plots().svg():
            write_file(os.path.join(folder, name), drawing)

    def save_model(self, path: FilePath) -> None:
        """For `load_model` and `lpexplain assign`. The file holds rows of the table."""
        self.model.save(path)

    @cached_property
    def model(self) -> Model:
        with running(self._reading | self._machine) as settings:
            return Model(self._native.model(settings))

    def assign(self, data: Any, **options: Unpack[ReadOptions]) -> Assignment:
        """Files each row of `data` as ordinary, in a known group, or new.

        Columns match by name, and an array's by position.
        """
        if isinstance(data, np.ndarray | list) and len(np.shape(data)) == 2:
            features = self._native.values()[0]
            as_wide = np.shape(data)[1] == len(features)
            options.setdefault("names", self._names or (features if as_wide else None))
        return self.model.assign(data, **options)

    def __repr__(self) -> str:
        return self.summary().rstrip()

    def _repr_html_(self) -> str:
        return inline_page(self.to_html())

    def __getstate__(self) -> dict[str, Any]:
        return {
            "version": _PICKLE_VERSION,
            "explanation": self._with_plots().save(),
            "index": self._index,
            "names": self._names,
            "reading": self._reading,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] > _PICKLE_VERSION:
            raise ValueError("this result is from a later release: upgrade lpexplain")
        self._native = core.load_result(state["explanation"])
        self._index, self._names, self._reading = state["index"], state["names"], state["reading"]
        self._machine = {}

    @cached_property
    def _dict(self) -> dict[str, Any]:
        return self.to_dict()

    @cached_property
    def _group_ids(self) -> NDArray[np.int64]:
        return np.array([outlier["group"] for outlier in self._dict["outliers"]], dtype=np.int64)

    def _array(self, name: str) -> NDArray[Any]:
        if not (arrays := self._native.arrays()):
            raise AttributeError(f"{name} was not kept: explain with keep_arrays=True")
        return arrays[name]

    def _with_plots(self) -> core.Result:
        """Plots take one more pass over the table, so it waits until one is asked for."""
        with running(self._machine) as settings:
            self._native.finish_plots(settings)
        return self._native
