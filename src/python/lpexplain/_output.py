"""What results and assignments share: files, notebook cells and frames."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from ._native import core

if TYPE_CHECKING:
    import pandas

FilePath = str | os.PathLike[str]


def write_file(path: FilePath, text: str) -> None:
    """The file appears whole or not at all."""
    core.write_file(os.fsencode(os.path.expanduser(path)), text)


def inline_page(page: str) -> str:
    """A frame keeps the page's styles and script apart from the notebook's."""
    import html

    return (
        '<iframe title="lpexplain report" sandbox="allow-scripts allow-downloads" '
        f'style="width: 100%; height: 48rem; border: 0" srcdoc="{html.escape(page)}"></iframe>'
    )


def _as_times(texts: pandas.Series[Any]) -> Any:
    """Not by pandas.to_datetime, which before pandas 3 ends at the year 2262."""
    return texts.fillna("NaT").to_numpy(str).astype("M8[us]")


def rows_frame(
    rows: list[dict[str, Any]] | dict[str, Any], always: list[str], index: Any
) -> pandas.DataFrame:
    """The JSON's rows or their columns, under the table's own labels or else the row numbers."""
    import pandas

    frame = pandas.DataFrame(rows)
    frame = frame.reindex(columns=list(dict.fromkeys([*always, *frame])))
    types = {"row": "int64", "group": "Int64", "episode": "Int64", "clear": "boolean"}
    types |= dict.fromkeys(["score", "rarity", "probability"], "float64")
    frame = frame.astype({name: kind for name, kind in types.items() if name in frame})
    if "time" in frame and frame["time"].dtype.kind not in "fM":  # A step is no date.
        frame["time"] = _as_times(frame["time"])
    if isinstance(rows, list):
        for name in {"best_pair", "shown_pair", "columns"} & set(frame):
            frame[name] = frame[name].map(tuple, na_action="ignore")
    return frame.set_axis(frame["row"].to_numpy() if index is None else index)
