import io
import pickle

import lpexplain
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks


@estimator_checks.parametrize_with_checks([lpexplain.IsolationForest(), lpexplain.NaiveBayes()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", [lpexplain.IsolationForest(), lpexplain.NaiveBayes()])
def test_column_names_are_checked(estimator):
    estimator_checks.check_dataframe_column_names_consistency("lpexplain", estimator)


def test_the_forest_is_the_commands(readings, run, command, pumps_csv):
    expected = pd.read_csv(
        io.StringIO(run(command, "detect", pumps_csv, "--seed=4", "--detector=forest"))
    )
    forest = lpexplain.IsolationForest(random_state=4).fit(readings)
    assert (-forest.score_samples(readings)).astype("f4").tolist() == expected.score.astype(
        "f4"
    ).tolist()
    assert (forest.predict(readings) == -1).tolist() == (expected.outlier == 1).tolist()


def test_numbers_are_gaussian_and_text_is_a_bag_of_words():
    X, y = load_wine(return_X_y=True)
    ours = lpexplain.NaiveBayes(var_smoothing=0).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(
        ours, GaussianNB(var_smoothing=0).fit(X, y).predict_proba(X), atol=1e-9
    )

    notes = pd.DataFrame({"note": ["Win cash now", "lunch now?", "cash, cash", "see you at lunch"]})
    labels = ["spam", "ham", "spam", "ham"]
    theirs = make_pipeline(CountVectorizer(), MultinomialNB()).fit(notes.note, labels)
    ours = lpexplain.NaiveBayes(text="note").fit(notes, labels)
    np.testing.assert_allclose(ours.predict_proba(notes), theirs.predict_proba(notes.note))


def test_mixed_columns_in_any_form_and_in_parts(pumps):
    X = pumps[["shift", "supply_volts", "speed_rpm"]].assign(fast=pumps.speed_rpm > 1500)
    y = np.arange(len(X)) % 12  # Past 9, the order of labels as text is another.
    expected = lpexplain.NaiveBayes().fit(X, y).predict_proba(X)
    for form in [
        pl.from_pandas(X),
        X.to_numpy(),
        X.to_numpy().tolist(),
        X.astype({"shift": "category"}),
    ]:
        np.testing.assert_allclose(
            lpexplain.NaiveBayes().fit(form, y).predict_proba(form), expected
        )
    parts = lpexplain.NaiveBayes().partial_fit(X[:5], y[:5], classes=range(12))
    assert (parts.predict_proba(X)[:, 5:] == 0).all()
    np.testing.assert_allclose(parts.partial_fit(X[5:], y[5:]).predict_proba(X), expected)
    wine, kinds = load_wine(return_X_y=True)
    assert lpexplain.NaiveBayes().fit(wine, kinds + 9).score(wine, kinds + 9) > 0.95


def test_naive_bayes_remembers_codes_for_missing():
    y = np.arange(200) % 2
    X = np.column_stack([10 + 8 * y + np.arange(200) % 5, np.arange(200) % 7]).astype(float)
    X[::25, 0] = np.nan
    coded = np.nan_to_num(X, nan=-999)
    with pytest.warns(UserWarning, match="-999 looks like a code.*keep_codes=True"):
        model = pickle.loads(pickle.dumps(lpexplain.NaiveBayes().fit(coded, y)))
    expected = lpexplain.NaiveBayes().fit(X, y).predict_proba(X)
    assert model.predict_proba(coded) == pytest.approx(expected)
    assert model.predict_proba(coded[:1]) == pytest.approx(expected[:1])
    assert lpexplain.NaiveBayes(keep_codes=True).fit(coded, y).score(coded, y) < 0.7


def test_codes_can_be_categories():
    X, y = [[1], [2], [3], [1], [2], [3]], [0, 1, 0, 0, 1, 0]
    assert lpexplain.NaiveBayes(categories=[0]).fit(X, y).predict_proba([[2]])[
        0, 1
    ] == pytest.approx((1 / 3 * 3 / 5) / (1 / 3 * 3 / 5 + 2 / 3 / 7))


def test_lpexplain_fits_clones_and_predicts(pumps, readings):
    estimator = clone(lpexplain.LPExplain(plots=1, random_state=2, lambda_=2))
    with pytest.raises(NotFittedError):
        estimator.predict(pumps)
    labels = estimator.fit_predict(pumps, "outlier")
    assert (
        estimator.result_.to_json()
        == lpexplain.explain(pumps, plots=1, seed=2, lambda_=2).to_json()
    )
    assert (estimator.predict(pumps) == labels).mean() > 0.97

    sags = pumps.supply_volts < 380
    pipeline = make_pipeline(StandardScaler(), lpexplain.LPExplain()).fit(readings, sags)
    assert (pipeline.predict(readings) == 1).tolist() == sags.tolist()
    with pytest.raises(ValueError, match="expecting 8 features"):
        pipeline[-1].predict(np.zeros((2, 9)))
