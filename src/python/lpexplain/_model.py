from __future__ import annotations

import json
import os
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from ._native import core
from ._options import ReadOptions, running
from ._output import FilePath, inline_page, rows_frame, write_file
from ._tables import Source

if TYPE_CHECKING:
    import pandas
    from numpy.typing import NDArray

# The JSON leaves these out of a row that has none.
_DETAILS = ["best_pair", "shown_pair", "score", "rarity", "clear", "columns", "reason_kind"]


class Assignment:
    """New rows against known groups. It prints as a summary, and shows in a notebook as a page."""

    __module__ = "lpexplain"

    def __init__(self, native: core.Assigned, index: Any) -> None:
        self.labels: NDArray[np.int64] = native.groups().view(np.int64)
        """For each row, its group's id; 0 if it is ordinary, -1 if it is odd in a new way, and -2
        if missing values leave it not judged."""
        self._native, self._summary, self._index = native, native.summary(), index

    @cached_property
    def _json(self) -> str:
        return self._native.json()

    @cached_property
    def _html(self) -> str:
        return self._native.html()

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the texts, and not the rows that they are made from."""
        kept = ["labels", "_json", "_summary", "_html", "_index"]
        return {name: getattr(self, name) for name in kept}

    def to_json(self) -> str:
        """The same text as `lpexplain assign --json` writes."""
        return self._json

    def to_dict(self) -> dict[str, Any]:
        return dict(json.loads(self._json))

    def to_frame(self) -> pandas.DataFrame:
        """One row for each row of the table, with its status, group and reason."""
        always = ["row", "status", "group", "probability", "reason"]
        if not hasattr(self, "_native"):
            rows = self.to_dict()["rows"]
            named = [name for name in ("id", "time") if any(name in row for row in rows)]
            return rows_frame(rows, [*always, *named, *_DETAILS], self._index)
        columns = self._native.columns()
        if "time" in columns and self._native.has_dates:
            columns["time"] = np.floor(columns["time"]).astype("M8[s]").astype("M8[us]")
        return rows_frame(columns, always, self._index)

    def save_report(self, path: FilePath) -> None:
        write_file(path, self._html)

    def __repr__(self) -> str:
        return self._summary.rstrip()

    def _repr_html_(self) -> str:
        return inline_page(self._html)


class Model:
    """What it takes to assign new rows. Get one from `Result.model` or `load_model`."""

    __module__ = "lpexplain"

    def __init__(self, native: core.Model) -> None:
        self._native = native

    @property
    def features(self) -> list[str]:
        return self._native.features

    def assign(self, data: Any, **options: Unpack[ReadOptions]) -> Assignment:
        """Files each row of `data` as ordinary, in a known group, or new. Columns match by name."""
        if unknown := options.keys() - ReadOptions.__optional_keys__:
            raise TypeError(f'there is no option "{min(unknown)}"')
        optional = self._native.optional_features
        needed = [name for name in self.features if name not in optional]
        given: dict[str, Any] = {
            **options,
            "features": needed,
            "number": needed,
            "optional_numbers": optional,
            "optional_categories": self._native.categories,
            "model": self._native,  # What meant no value to it still does.
            "detect": True,  # So that the reader does not look for labels.
        }
        source = Source(data, given)
        with running(given) as settings:
            return Assignment(self._native.assign(source.read(settings), settings), source.index)

    def save(self, path: FilePath) -> None:
        """The same file as `lpexplain explain --model` writes. It holds rows of the table."""
        write_file(path, self._native.json())

    def __getstate__(self) -> bytes:
        return self._native.json().encode()

    def __setstate__(self, state: bytes) -> None:
        self._native = core.load_model(state)


def load_model(path: FilePath) -> Model:
    """Opens a file from `Result.save_model` or `lpexplain explain --model`."""
    with open(os.path.expanduser(path), "rb") as file:
        return Model(core.load_model(file.read()))
