import lpexplain
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pyod.models.hbos import HBOS
from pyod.models.iforest import IForest
from sklearn.ensemble import IsolationForest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

WAYS = {
    "column": lambda marks: "outlier",
    "mask": lambda marks: marks.to_numpy() == 1,
    "series": lambda marks: marks == 1,
    "nullable series": lambda marks: (marks == 1).astype("boolean").mask(marks == 0),
    "polars series": lambda marks: pl.Series(marks == 1),
    "0 and 1": lambda marks: marks.tolist(),
    "column vector": lambda marks: marks.to_numpy(float)[:, None],
    "-1 and 1": lambda marks: 1 - 2 * marks.to_numpy(),
    "rows": lambda marks: np.flatnonzero(marks)[::-1],
    "set": lambda marks: set(np.flatnonzero(marks)),
    "np.where": lambda marks: np.where(marks == 1),
    "index labels": lambda marks: marks.index[marks == 1],
}


@pytest.mark.parametrize("way", WAYS)
def test_ways_to_name_the_same_rows(way, pumps):
    frame = pumps.set_axis(pumps.index[::-1] + 10)  # Labels that are not row numbers.
    result = lpexplain.explain(frame, WAYS[way](frame.outlier))
    assert result.rows.tolist() == np.flatnonzero(pumps.outlier).tolist()
    assert result.to_dict()["groups"] == lpexplain.explain(frame).to_dict()["groups"]


def test_no_outliers_make_an_empty_result(pumps):
    result = lpexplain.explain(pumps, [])
    assert result.groups == []
    assert len(result.to_frame()) == 0
    assert result.X.size == 0
    assert result.plot().axes == []


@pytest.mark.parametrize("fitted_on", [lambda frame: frame, lambda frame: frame.to_numpy()])
@pytest.mark.parametrize(
    "form", [lambda frame: frame, pl.from_pandas, lambda frame: pa.table(frame).to_reader()]
)
def test_a_scikit_learn_detector_gets_its_own_columns(form, fitted_on, pumps, readings):
    detector = IsolationForest(n_estimators=10, contamination=0.03, random_state=0)
    flags = detector.fit_predict(fitted_on(readings))
    result = lpexplain.explain(form(pumps), detector)
    assert result.rows.tolist() == np.flatnonzero(flags == -1).tolist()
    assert result.to_dict()["outlier_rule"] == "a fitted IsolationForest"


def test_other_detectors(readings):
    values = readings.to_numpy()
    neighbours = LocalOutlierFactor(contamination=0.02)
    pipeline = make_pipeline(StandardScaler(), IForest(n_estimators=10, random_state=0))
    pyod = HBOS(contamination=0.02).fit(values)
    for detector, flags in [
        (neighbours, neighbours.fit_predict(values) == -1),
        (pyod, pyod.labels_ == 1),
        (pipeline.fit(values), pipeline[-1].labels_ == 1),
    ]:
        assert lpexplain.explain(values, detector).rows.tolist() == np.flatnonzero(flags).tolist()


@pytest.mark.parametrize(
    ("outliers", "message"),
    [
        (lambda frame: frame.outlier.to_numpy()[1:], "has 1463 values, and the table has 1464"),
        (lambda frame: frame.outlier.to_numpy(bool)[:2], "has 2 values"),
        (lambda frame: (frame.outlier == 1)[::-1], "another index"),
        (lambda frame: frame.flow_m3h, "say which marks an outlier"),
        (lambda frame: [3, 1464], "there is no row 1464"),
        (lambda frame: [-1], "there is no row -1"),
        (lambda frame: pd.Index([5000]), "has no label 5000"),
        (lambda frame: IsolationForest(), "not fitted"),
        (lambda frame: LocalOutlierFactor(), "not a fitted"),
        (lambda frame: LogisticRegression().fit(frame[["flow_m3h"]], frame.outlier), "pass a mask"),
    ],
)
def test_doubtful_outliers_are_refused(outliers, message, pumps):
    with pytest.raises(ValueError, match=message):
        lpexplain.explain(pumps, outliers(pumps))
