"""Estimators in scikit-learn's conventions."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Self

import numpy as np

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, OutlierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import (
        check_array,
        check_is_fitted,
        column_or_1d,
        validate_data,
    )
except ImportError as error:
    raise ImportError(
        "the estimators need scikit-learn 1.6 or later: pip install scikit-learn"
    ) from error

from . import _frames
from ._explain import explain
from ._native import core
from ._options import Names, as_texts, running

if TYPE_CHECKING:
    from numpy.typing import NDArray


def _machine(estimator: Any) -> dict[str, Any]:
    """The options that `random_state` and `n_jobs` stand for."""
    seed, jobs = estimator.random_state, estimator.n_jobs
    if isinstance(seed, np.random.RandomState):
        seed = seed.randint(2**31)
    threads = None if jobs is None or jobs < 0 else jobs
    return {"seed": seed, "threads": threads, "device": estimator.device}


class LPExplain(BaseEstimator):  # type: ignore[misc]
    """`explain` as an estimator. The parameters are its options, and None takes their defaults.

    After `fit`, `result_` is the `Result`, and `labels_` has each row's group id or 0.

    >>> import lpexplain, numpy
    >>> table = numpy.random.default_rng(0).normal(size=(2000, 4))
    >>> table[:20, 2] += 9
    >>> lpexplain.LPExplain().fit(table, range(20)).predict([[0, 0, 9, 0], [0, 0, 0, 0]])
    array([1, 0])
    """

    __module__ = "lpexplain"

    def __init__(
        self,
        *,
        method: str | None = None,
        plots: int | None = None,
        groups: int | None = None,
        max_groups: int | None = None,
        lambda_: float | None = None,
        trees: int | None = None,
        sample: int | None = None,
        top_pairs: int | None = None,
        features: Names | None = None,
        ignore: Names | None = None,
        missing: str | float | Sequence[str | float] | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
        device: str | None = None,
    ) -> None:
        self.method = method
        self.plots = plots
        self.groups = groups
        self.max_groups = max_groups
        self.lambda_ = lambda_
        self.trees = trees
        self.sample = sample
        self.top_pairs = top_pairs
        self.features = features
        self.ignore = ignore
        self.missing = missing
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.device = device

    def fit(self, X: Any, y: Any = None, **options: Any) -> Self:
        """`y` is `explain`'s `outliers`, and `options` are any more of its options."""
        own = self.get_params(deep=False)
        del own["random_state"], own["n_jobs"]
        self.result_ = explain(X, y, **(own | _machine(self) | options))
        self.labels_ = self.result_.labels
        if _is_frame(X) or isinstance(X, np.ndarray):
            validate_data(self, X, skip_check_array=True)
        return self

    def fit_predict(self, X: Any, y: Any = None, **options: Any) -> NDArray[np.int64]:
        return self.fit(X, y, **options).labels_

    def predict(self, X: Any) -> NDArray[np.int64]:
        """Each row's group id; 0 if it is ordinary, and -1 if it is odd in a new way."""
        check_is_fitted(self)
        if isinstance(X, np.ndarray):  # Its columns can only be matched by position.
            validate_data(self, X, skip_check_array=True, reset=False)
        run = _machine(self)
        return self.result_.assign(X, threads=run["threads"], device=run["device"]).labels

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "result_")  # The parameter lambda_ would pass for a fitted attribute.

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


class IsolationForest(OutlierMixin, BaseEstimator):  # type: ignore[misc]
    """The forest of `lpexplain detect`, over every column. NaN is a missing value.

    Parameters
    ----------
    n_estimators : int, default 100
    max_samples : int, float in (0, 1] or "auto", default "auto"
        Rows for each tree, or their share. "auto" is 256, or all there are.
    contamination : "auto" or float in (0, 0.5], default "auto"
        The share of the training rows to flag. "auto" flags the scores that stand out.
    random_state : int, RandomState or None, default None
        None is the seed 0, so every fit repeats.
    n_jobs : int or None, default None
        None uses every core.
    device : "auto", "cpu", "cuda" or "cuda:N", default "auto"

    >>> import lpexplain, numpy
    >>> table = numpy.random.default_rng(0).normal(size=(500, 2))
    >>> lpexplain.IsolationForest().fit(table).predict([[0, 0], [8, 8]])
    array([ 1, -1])
    """

    __module__ = "lpexplain"

    def __init__(
        self,
        *,
        n_estimators: int = 100,
        max_samples: int | float | str = "auto",
        contamination: float | str = "auto",
        random_state: Any = None,
        n_jobs: int | None = None,
        device: str = "auto",
    ) -> None:
        self.n_estimators = n_estimators
        self.max_samples = max_samples
        self.contamination = contamination
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.device = device

    def fit(self, X: Any, y: object = None) -> Self:
        share: Any = self.contamination
        if share != "auto" and not (isinstance(share, Real) and 0 < float(share) <= 0.5):
            raise ValueError(f'contamination must be "auto" or in (0, 0.5], not {share!r}')
        values = self._checked(X, reset=True, ensure_min_samples=2)
        forest = {"trees": self.n_estimators, "sample": self._sample_of(len(values))}
        with running(_machine(self) | forest) as settings:
            self.forest_ = core.fit_forest(values, settings)
            scores = self.forest_.scores(values, settings)
        if share == "auto":
            self.offset_ = -core.outlier_threshold(scores)
        else:
            self.offset_ = float(np.percentile(-scores.astype(float), 100 * share))
        return self

    def score_samples(self, X: Any) -> NDArray[np.float64]:
        """From -1 to 0. Lower is odder, as in scikit-learn."""
        check_is_fitted(self)
        with running(_machine(self)) as settings:
            scores = self.forest_.scores(self._checked(X, reset=False), settings)
        return -scores.astype(np.float64)

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """Negative for an outlier."""
        return np.asarray(self.score_samples(X) - self.offset_)

    def predict(self, X: Any) -> NDArray[np.int64]:
        """-1 for an outlier, else 1."""
        return np.where(self.decision_function(X) < 0, -1, 1)

    def _sample_of(self, rows: int) -> int | None:
        wanted: Any = self.max_samples
        if wanted == "auto":
            return None
        if isinstance(wanted, Integral) and int(wanted) >= 2:
            return int(wanted)
        if isinstance(wanted, float | np.floating) and 0 < wanted <= 1:
            return max(2, int(wanted * rows))
        raise ValueError(f'max_samples must be "auto", 2 or more, or in (0, 1], not {wanted!r}')

    def _checked(self, X: Any, **checks: Any) -> NDArray[np.float64]:
        values = validate_data(self, X, dtype=np.float64, ensure_all_finite=False, **checks)
        return np.asarray(np.require(values, requirements="A"))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class NaiveBayes(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Naive Bayes over any mix of numbers, categories and free text. Missing cells are skipped.

    Parameters
    ----------
    alpha : float, default 1
        Added to every count.
    var_smoothing : float, default 1e-9
        A class's variance counts as at least this share of its column's.
    text, categories, numbers : names or positions of columns, default None
        Take these as bags of words, as categories or as Gaussian. The other columns have the types
        that `explain` gives them, and ids, row counters and dates are left out.
    keep_codes : bool, default False
        Take a number such as -999 as a real value. Otherwise the codes for missing that show in
        learning are missing, then and in every later row.

    After `fit`, `columns_` says of each column what it was taken as, or why it was left out.

    >>> import lpexplain
    >>> rows = [["cheap pills now"], ["lunch on Friday"]]
    >>> print(lpexplain.NaiveBayes(text=[0]).fit(rows, ["spam", "ham"]).predict([["cheap"]]))
    ['spam']
    """

    __module__ = "lpexplain"

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        var_smoothing: float = 1e-9,
        text: Hashable | Iterable[Hashable] | None = None,
        categories: Hashable | Iterable[Hashable] | None = None,
        numbers: Hashable | Iterable[Hashable] | None = None,
        keep_codes: bool = False,
    ) -> None:
        self.alpha = alpha
        self.var_smoothing = var_smoothing
        self.text = text
        self.categories = categories
        self.numbers = numbers
        self.keep_codes = keep_codes

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Release 0.1 had no `numbers`, learned from every column, and kept codes as values.
        earlier: dict[str, Any] = {"numbers": None, "keep_codes": True}
        if "classifier_" in state:
            earlier["_codes"] = []
        if "classifier_" in state and "_positions" not in state:
            earlier["_positions"] = list(range(state["n_features_in_"]))
            earlier["columns_"] = [kind.name for kind in state["classifier_"].types]
        super().__setstate__(earlier | state)

    def fit(self, X: Any, y: Any) -> Self:
        return self._learn(X, y, None, reset=True)

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Adds to what is known. The first call needs all `classes`."""
        first = not hasattr(self, "classes_")
        if first and classes is None:
            raise ValueError("classes must be passed on the first call to partial_fit")
        if not first and classes is not None and set(classes) != set(self.classes_):
            raise ValueError(f"classes is not the same as on the first call: {self.classes_}")
        return self._learn(X, y, classes, reset=first)

    def predict_log_proba(self, X: Any) -> NDArray[np.float64]:
        check_is_fitted(self)
        frames = self._frames(X, reset=False)
        with running({}) as settings:
            learned = self.classifier_.log_probabilities(
                self._positions, self._codes, frames, settings
            )
        logs = np.full((len(learned), len(self.classes_)), -np.inf)
        logs[:, [int(position) for position in self.classifier_.classes]] = learned
        return logs

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Any) -> NDArray[Any]:
        likeliest = self.predict_log_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def _learn(self, X: Any, y: Any, classes: Any, *, reset: bool) -> Self:
        if y is None:
            raise ValueError("NaiveBayes requires y to be passed, but the target y is None")
        frames = self._frames(X, reset=reset)
        y = column_or_1d(check_array(y, dtype=None, ensure_2d=False, input_name="y"), warn=True)
        if y.dtype.kind not in "biu":  # Whole numbers are always classes.
            check_classification_targets(y)
        if len(y) != (rows := sum(frame.rows for frame in frames)):
            raise ValueError(f"y has {len(y)} values, and X has {rows} rows")
        known = np.unique(y if classes is None else classes) if reset else self.classes_
        if (classes is not None or not reset) and not np.isin(y, known).all():
            raise ValueError(f"y has labels that are not in classes: {np.setdiff1d(y, known)}")
        with running({}) as settings:
            if reset:
                stated = self._stated_types()
                new = core.new_classifier(frames, stated, self.alpha, self.var_smoothing, settings)
                before, positions = new.classifier, new.positions
            else:
                before, positions = self.classifier_, self._positions
            codes = [] if reset else self._codes
            taught, codes = before.taught(
                positions, frames, np.searchsorted(known, y), codes, not self.keep_codes, settings
            )
        self.classifier_: core.Classifier = taught
        self._codes: list[list[float]] = codes
        self._positions: list[int] = positions
        self.classes_: NDArray[Any] = known
        if reset:
            used = zip(positions, (kind.name for kind in before.types), strict=True)
            self.columns_ = [word for _, word in sorted([*used, *new.skipped])]
        return self

    def _stated_types(self) -> list[tuple[int, core.ColumnType]]:
        positions = [str(k) for k in range(self.n_features_in_)]
        names = [*getattr(self, "feature_names_in_", positions), *positions]
        stated = {}
        for kind, columns in [
            (core.ColumnType.number, self.numbers),
            (core.ColumnType.category, self.categories),
            (core.ColumnType.text, self.text),
        ]:
            for column in as_texts(columns):
                if column not in names:
                    raise ValueError(f'X has no column "{column}"')
                stated[names.index(column) % len(positions)] = kind
        return list(stated.items())

    def _frames(self, X: Any, *, reset: bool) -> list[core.Frame]:
        if _is_frame(X):
            validate_data(self, X, skip_check_array=True, reset=reset)
            if _frames.is_arrow_in_memory(X):
                return core.arrow_frames(_frames.arrow_stream(X))
            return [_frames.pandas_frame(X, {})]
        # NumPy would make text of every number in a list that also has text.
        dtype = object if isinstance(X, list | tuple) else None
        values = validate_data(self, X, dtype=dtype, ensure_all_finite=False, reset=reset)
        columns = [_frames.array_column(_numbers_if_all(column)) for column in values.T]
        return [core.make_frame(len(values), [""] * len(columns), columns)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def _is_frame(data: object) -> bool:
    return _frames.is_a(data, "pandas", "DataFrame") or _frames.is_arrow_in_memory(data)


def _numbers_if_all(column: NDArray[Any]) -> NDArray[Any]:
    """Spares Python's numbers the way through text. The library still says what they are."""
    numbers = (
        cell is None or (type(cell) is not bool and isinstance(cell, Real)) for cell in column
    )
    return column.astype(float) if column.dtype == object and all(numbers) else column
