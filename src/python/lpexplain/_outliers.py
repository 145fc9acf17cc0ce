"""The ways to say which rows are outliers, beyond naming a column."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from . import _frames
from ._frames import is_a
from ._native import core

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ._tables import Source


def choose(outliers: Any, data: Any, source: Source, table: core.Table) -> None:
    if hasattr(outliers, "fit"):
        flags = _run_detector(outliers, data, source, table)
        _require_length(len(flags), table.rows, "the detector's result")
        table.choose(np.flatnonzero(flags), f"a fitted {type(outliers).__name__}")
    elif is_a(outliers, "pandas", "Index") and outliers.dtype != bool and source.index is not None:
        if len(absent := outliers.difference(source.index, sort=False)):
            raise ValueError(f"the table's index has no label {absent[0]}")
        table.choose(np.flatnonzero(source.index.isin(outliers)), "index label")
    else:
        _choose_by_values(outliers, source, table)


def _choose_by_values(outliers: Any, source: Source, table: core.Table) -> None:
    is_series = is_a(outliers, "pandas", "Series")
    values = np.asarray(list(outliers) if isinstance(outliers, set | frozenset) else outliers)
    if values.ndim == 2 and 1 in values.shape:  # A column vector, or what np.where gives.
        values = values.ravel()
    if values.ndim != 1:
        raise TypeError(
            "outliers must be a column's name, a mask, row numbers or a fitted detector, not "
            + (f"of shape {values.shape}" if values.ndim else type(outliers).__name__)
        )
    if len(values) != table.rows and _could_be_rows(values):
        table.choose(values.astype(np.int64))
        return

    _require_length(len(values), table.rows, "outliers is no list of row numbers, yet")
    if is_series and source.index is not None and not outliers.index.equals(source.index):
        raise ValueError(
            "outliers has another index than the table: "
            "pass its to_numpy() to go by position, or reindex it to go by label"
        )
    if values.dtype == bool:
        table.choose(np.flatnonzero(values), "a mask")
        return
    column = _frames.pandas_column(outliers) if is_series else _frames.array_column(values)
    marks = core.make_frame(len(values), ["outliers"], [column])
    table.choose_marked(marks, core.Settings({}))


def _could_be_rows(values: NDArray[Any]) -> bool:
    """Marks of the wrong length must not pass for rows 0 and 1."""
    if len(values) == 0:
        return True
    if values.dtype.kind not in "iuf" or not np.all(np.isfinite(values) & (values // 1 == values)):
        return False
    return len(values) <= 2 or bool(np.abs(values).max() > 1)


def _require_length(length: int, rows: int, subject: str) -> None:
    if length != rows:
        raise ValueError(f"{subject} has {length} values, and the table has {rows} rows")


def _run_detector(detector: Any, data: Any, source: Source, table: core.Table) -> NDArray[Any]:
    if not hasattr(detector, "predict"):
        if not hasattr(detector, "negative_outlier_factor_"):
            raise ValueError(f"this {type(detector).__name__} is not a fitted outlier detector")
        # LocalOutlierFactor judges only the rows that it was fitted on.
        return np.asarray(detector.negative_outlier_factor_ < detector.offset_)
    if hasattr(source, "partitions"):
        return np.concatenate(list(source.partitions.map(_flag_frame, detector, table.features)))
    if is_a(data, "pandas", "DataFrame") or is_a(data, "polars", "DataFrame"):
        return _flag_frame(data, detector, table.features)
    if isinstance(data, np.ndarray) and data.ndim == 2:
        return _flag(detector, data)
    step = 1 << 16
    batches = (np.arange(k, min(k + step, table.rows)) for k in range(0, table.rows, step))
    return np.concatenate(
        [_flag_values(table.values(b), detector, table.features) for b in batches]
    )


def _flag_values(values: NDArray[Any], detector: Any, features: list[str]) -> NDArray[Any]:
    if not hasattr(detector, "feature_names_in_"):
        return _flag(detector, values)
    import pandas

    return _flag_frame(pandas.DataFrame(values, columns=features), detector, features)


def _flag_frame(frame: Any, detector: Any, features: list[str]) -> NDArray[Any]:
    """Gives the detector the columns that it names; else all, if it had so many; else features."""
    if len(frame) == 0:
        return np.zeros(0, dtype=bool)
    if (names := getattr(detector, "feature_names_in_", None)) is not None:
        if absent := [name for name in names if name not in frame.columns]:
            raise ValueError(f'the detector needs the column "{absent[0]}", which the table lacks')
        return _flag(detector, frame[list(names)])
    if _fitted_width(detector) != frame.shape[1]:
        frame = frame[[name for name in frame.columns if str(name).strip() in features]]
    return _flag(detector, frame.to_numpy())


def _fitted_width(detector: Any) -> int | None:
    # Most of PyOD's detectors keep it only in the one that they wrap.
    inner = getattr(detector, "detector_", None)
    return getattr(detector, "n_features_in_", getattr(inner, "n_features_in_", None))


def _flag(detector: Any, values: Any) -> NDArray[Any]:
    """PyOD marks an outlier with 1, and scikit-learn with -1."""
    predicted = np.asarray(detector.predict(values))
    last = detector.steps[-1][1] if hasattr(detector, "steps") else detector
    mark, ordinary = (1, 0) if hasattr(last, "decision_scores_") else (-1, 1)
    if not np.isin(predicted, [mark, ordinary]).all():
        raise ValueError(
            f"this {type(detector).__name__} predicts other values than {mark} and {ordinary}: "
            "pass a mask of the outliers instead"
        )
    return np.asarray(predicted == mark)
