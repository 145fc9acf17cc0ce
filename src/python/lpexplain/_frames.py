"""Arrays and data frames as the library's frames. Numbers are not copied."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import numpy as np

from ._native import core

if TYPE_CHECKING:
    from numpy.typing import NDArray

_TICKS_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def is_a(value: object, module: str, *classes: str) -> bool:
    """`isinstance` that imports nothing: a module that is not loaded has made no objects."""
    loaded = sys.modules.get(module)
    return any(isinstance(value, getattr(loaded, name, ())) for name in classes)


def array_column(values: NDArray[Any]) -> core.Column:
    if is_a(values, "numpy.ma", "MaskedArray"):
        return core.masked_column(array_column(np.asarray(values)), np.ma.getmaskarray(values))
    kind = values.dtype.kind
    if kind in "OUT":
        return core.text_column(values.tolist())
    if kind == "S":
        return core.text_column([cell.decode(errors="backslashreplace") for cell in values])
    if kind in "Mm":
        unit, count = np.datetime_data(values.dtype)
        if unit not in _TICKS_PER_SECOND or count != 1:
            unit = "s"
        ticks = _readable(values.astype(f"{kind}8[{unit}]", copy=False)).view(np.int64)
        return core.tick_column(ticks, _TICKS_PER_SECOND[unit], kind == "M")
    if kind not in "biuf":
        raise TypeError(f"values of type {values.dtype} are no real numbers, dates or text")
    return core.number_column(_readable(values.astype(float) if values.itemsize > 8 else values))


def _readable(values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype.isnative and values.strides[0] % values.itemsize == 0:
        return values
    return values.astype(values.dtype.newbyteorder("="))


def pandas_column(values: Any) -> core.Column:
    """From a Series or an Index."""
    dtype = values.dtype
    if isinstance(dtype, np.dtype) and dtype.kind in "biufMm":
        return array_column(values.values)
    array = values.array
    if is_a(dtype, "pandas", "CategoricalDtype"):
        return core.category_column(array.codes, array.categories.tolist())
    if is_a(dtype, "pandas", "DatetimeTZDtype"):
        return core.in_zone(array_column(np.asarray(array.tz_localize(None))), _zone_name(dtype.tz))
    if is_a(array, "pandas.arrays", "ArrowExtensionArray"):
        return core.arrow_column(*array.__arrow_array__().combine_chunks().__arrow_c_array__())
    if is_a(array, "pandas.arrays", "IntegerArray", "FloatingArray", "BooleanArray"):
        filled = array.to_numpy(dtype.numpy_dtype, na_value=dtype.type(0))
    else:
        filled = np.asarray(array, dtype=dtype.subtype if hasattr(dtype, "fill_value") else object)
    return core.masked_column(array_column(filled), np.asarray(array.isna()))


def _zone_name(zone: Any) -> str:
    """As Arrow spells it: "Europe/Berlin", or "+09:00"."""
    if (offset := zone.utcoffset(None)) is None:
        # dateutil knows only the file that a zone came from.
        return str(getattr(zone, "_filename", zone)).rpartition("zoneinfo/")[2]
    minutes = round(offset.total_seconds() / 60)
    return f"{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}"


def index_levels(frame: Any, *, unnamed: bool) -> dict[str, Any]:
    """What a pandas frame's index says beyond row numbers, under names that no column has."""
    index = frame.index
    if index.names == [None]:
        counts_rows = is_a(index, "pandas", "RangeIndex") and (index.start, index.step) == (0, 1)
        if counts_rows or not (unnamed or index.dtype.kind == "M"):
            return {}
    levels: dict[str, Any] = {}
    taken = set(map(str, frame.columns))
    for position, label in enumerate(index.names):
        name = " ".join(str(label).split()) if label not in (None, "") else "index"
        while name in taken or name in levels:
            name += " (index)"
        levels[name] = index.get_level_values(position)
    return levels


def pandas_frame(frame: Any, levels: dict[str, Any]) -> core.Frame:
    named = [*levels.items(), *frame.items()]
    level = "df.index.get_level_values({}).to_series(index=df.index)"
    repeated = frame.columns.duplicated(keep=False)
    ways = [level.format(k) for k in range(len(levels))] + [
        f"df.iloc[:, {k}]" if repeated[k] else _way_to(label, k)
        for k, label in enumerate(frame.columns)
    ]
    columns = [
        core.reached_by(pandas_column(values), way)
        for (_, values), way in zip(named, ways, strict=True)
    ]
    return core.make_frame(len(frame), [str(name) for name, _ in named], columns)


def _way_to(label: object, position: int) -> str:
    """How a printed filter gets a column. The library spells those that have text for a name."""
    if isinstance(label, str) and label:
        return ""
    parts = label if isinstance(label, tuple) else (label,)
    is_literal = all(type(part) in (str, int) for part in parts)
    return f"df[{label!r}]" if is_literal else f"df.iloc[:, {position}]"


def array_frame(data: object, names: list[str] | None = None) -> core.Frame:
    if hasattr(data, "toarray"):
        raise TypeError("data must be dense: call its toarray()")
    array = np.asanyarray(data)
    if isinstance(array, np.matrix):
        array = np.asarray(array)
    if array.dtype.names and array.ndim == 1:
        own_names, columns = list(array.dtype.names), [array[n] for n in array.dtype.names]
    elif array.ndim == 2:
        # As in a .npy file, a table of nothing but flags is one of numbers.
        numbers = array.view(np.uint8) if array.dtype == bool else array
        own_names, columns = [""] * array.shape[1], list(numbers.T)
    elif array.ndim == 0:
        raise TypeError(f"data must be an array or a data frame, not {type(data).__name__}")
    else:
        raise ValueError(f"data must be rows by columns, not of shape {array.shape}")
    if names is not None and len(names) != len(columns):
        raise ValueError(f"{len(names)} names were given for {len(columns)} columns")
    return core.make_frame(len(array), names or own_names, [array_column(c) for c in columns])


def is_arrow_in_memory(data: object) -> bool:
    return is_a(data, "polars", "DataFrame") or is_a(data, "pyarrow", "Table", "RecordBatch")


def arrow_stream(data: Any) -> object | None:
    """The capsule of an Arrow C stream, if `data` has one to give."""
    if is_a(data, "pyarrow.dataset", "Dataset"):
        # By default it reads ahead by dozens of batches and four files.
        data = data.scanner(batch_readahead=2, fragment_readahead=1)
    if is_a(data, "pyarrow.dataset", "Scanner"):
        data = data.to_reader()
    elif is_a(data, "polars", "LazyFrame"):
        data = data.collect_batches()
    return data.__arrow_c_stream__() if hasattr(data, "__arrow_c_stream__") else None
