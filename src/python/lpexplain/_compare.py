from __future__ import annotations

import datetime
import json
import os
import warnings
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from . import _outliers
from ._changes import Change, Mix, Part, changes_of
from ._frames import is_a
from ._native import core
from ._options import Names, ReadOptions, running
from ._output import FilePath, inline_page, write_file
from ._tables import Source

if TYPE_CHECKING:
    import pandas


class CompareOptions(ReadOptions, total=False):
    features: Names | None
    ignore: Names | None
    category: Names | None
    number: Names | None
    time: Hashable | None
    series: Hashable | None
    default_missing: bool


class Comparison:
    """What `compare` found. It prints as a summary, and shows in a notebook as the report."""

    __module__ = "lpexplain"  # Pickles name the class, so its file must be free to move.

    def __init__(self, native: core.Compared) -> None:
        self._json, self._summary, self._html = native.json, native.summary, native.html

    @property
    def changed(self) -> bool:
        """Whether any column, or the number of rows a day, changed beyond chance."""
        return bool(self.to_dict()["changed"])

    @property
    def columns(self) -> list[Change]:
        """All columns: the clear ones first, then the most changed."""
        return changes_of(self.to_dict()["columns"])

    @property
    def groups(self) -> list[Part]:
        """The parts of the table to which changes are confined."""
        return [
            Part(**{**group, "columns": changes_of(group["columns"])})
            for group in self.to_dict()["groups"]
        ]

    @property
    def mix(self) -> list[Mix]:
        """The changes that go with a change in the shares of a category."""
        return [Mix(**mix) for mix in self.to_dict()["mix"]]

    def summary(self) -> str:
        return self._summary

    def to_json(self) -> str:
        """The same text as `lpexplain compare --json` writes."""
        return self._json

    def to_dict(self) -> dict[str, Any]:
        return dict(json.loads(self._json))

    def to_html(self) -> str:
        return self._html

    def to_frame(self) -> pandas.DataFrame:
        """One row for each of `columns`, by name."""
        import pandas

        return pandas.DataFrame(self.columns, columns=Change._fields).set_index("name")

    def save_report(self, path: FilePath) -> None:
        """One HTML page that works offline."""
        write_file(path, self._html)

    def save_json(self, path: FilePath) -> None:
        write_file(path, self._json)

    def __repr__(self) -> str:
        return self._summary.rstrip()

    def _repr_html_(self) -> str:
        return inline_page(self._html)


def compare(
    before: Any,
    after: Any = None,
    *,
    by: Any = None,
    split: str | float | datetime.date | np.datetime64 | None = None,
    **options: Unpack[CompareOptions],
) -> Comparison:
    """Ranks the columns by how much they changed, and finds where in the table the change lies.

    Parameters
    ----------
    before, after : tables of one kind, as for `explain`
        Their columns are matched by name. Without `after`, `by` or `split` divides `before`.
    by : optional
        The rows that come after: "COLUMN=VALUE", a mask, or row numbers.
    split : optional
        The time from which rows come after, such as "2024-01-08". Times have no zone.
    features, ignore, category, number, time, series, missing, threads and so on
        As for `explain`.

    Raises ValueError or TypeError for bad input.

    >>> import lpexplain, numpy
    >>> before, after = numpy.random.default_rng(0).normal(size=(2, 2000, 4))
    >>> after[:, 2] += 0.5
    >>> [(c.name, c.change) for c in lpexplain.compare(before, after).columns if c.clear]
    [('x2', 'high')]
    """
    given: dict[str, Any] = dict(options)
    if unknown := given.keys() - CompareOptions.__optional_keys__:
        raise TypeError(f'there is no option "{min(unknown)}"')
    if sum(way is not None for way in (after, by, split)) != 1:
        raise ValueError("give exactly one of after, by and split")
    if isinstance(by, str) and not by:
        raise ValueError("by needs a column's name, not empty text")
    # Asking for detection keeps the reader from looking for labels.
    given.update({"label": by} if isinstance(by, str) else {"detect": True, "file_column": ""})

    data, first_after = (before, None) if after is None else _joined(before, after)
    source = Source(data, given)
    with running(given) as settings:
        table = source.read(settings)
        if after is not None:
            native = core.compare_two(table, first_after, settings)
        elif split is not None:
            native = core.compare_at(table, _split_text(split), settings)
        else:
            if not isinstance(by, str):
                _outliers.choose(by, data, source, table)
            native = core.compare_chosen(table, settings)
    for text in native.warnings:
        warnings.warn(text, stacklevel=2)
    return Comparison(native)


def _split_text(split: object) -> str:
    if isinstance(split, np.datetime64):
        return str(split.astype("datetime64[s]"))
    if isinstance(split, datetime.datetime):
        return split.isoformat(timespec="seconds")
    return str(split)


def _joined(before: Any, after: Any) -> tuple[Any, int | None]:
    """One table, and the first row that is from `after`. Files know that themselves."""

    def both_are(module: str, name: str) -> bool:
        return is_a(before, module, name) and is_a(after, module, name)

    if all(isinstance(table, str | os.PathLike) for table in (before, after)):
        return [before, after], None
    if both_are("pandas", "DataFrame"):
        import pandas

        unnamed = all(
            t.index.names == [None] and t.index.dtype.kind != "M" for t in (before, after)
        )
        return pandas.concat([before, after], ignore_index=unnamed), len(before)
    if both_are("polars", "DataFrame"):
        import polars

        return polars.concat([before, after], how="diagonal_relaxed"), len(before)
    if both_are("dask.dataframe", "DataFrame"):
        import dask.dataframe

        return dask.dataframe.concat([before, after]), len(before)  # type: ignore[no-untyped-call]
    if all(isinstance(table, np.ndarray | list) for table in (before, after)):
        return np.ma.concatenate([before, after]), len(before)  # type: ignore[no-untyped-call]
    if all(hasattr(table, "__arrow_c_stream__") for table in (before, after)):
        import pyarrow

        tables = [pyarrow.table(before), pyarrow.table(after)]
        return pyarrow.concat_tables(tables, promote_options="permissive"), len(tables[0])
    kinds = f"{type(before).__name__} and {type(after).__name__}"
    raise TypeError(f"before and after must be tables of one kind, not {kinds}")
