"""The peers' isolation forests, with the settings on which each is fastest."""

import itertools
import time

import isotree
import joblib
import numpy as np
import sklearn
from python_stack import Floats, Integers, Mapper, Settings
from sklearn.ensemble import IsolationForest

# As in lpexplain, pairs' trees draw from one sample of the table, so no fit reads every row.
SAMPLED_ROWS = 8192


def isotree_scores(training: Floats, queries: Floats, threads: int = 1) -> Floats:
    forest = isotree.IsolationForest(
        ntrees=Settings.trees,
        sample_size=Settings.sample,
        ndim=1,
        missing_action="fail",
        standardize_data=False,
        nthreads=threads,
    )
    return np.asarray(forest.fit(np.asfortranarray(training)).predict(queries))


def sklearn_scores(training: Floats, queries: Floats, threads: int) -> Floats:
    forest = IsolationForest(n_estimators=Settings.trees, max_samples=Settings.sample)
    # Scoring takes its threads from joblib's settings alone.
    with (
        sklearn.config_context(assume_finite=True),
        joblib.parallel_config("threading", n_jobs=threads),
    ):
        return np.asarray(-forest.fit(training).score_samples(queries))


def sample_of(table: Floats) -> Floats:
    count = min(SAMPLED_ROWS, len(table))
    return table[np.random.default_rng(0).choice(len(table), count, replace=False)]


def score_one_pair(columns: tuple[Floats, Floats]) -> Floats:
    return isotree_scores(*columns)


def time_isotree_stage(table: Floats, outliers: Integers, pairs: int, mapper: Mapper) -> float:
    """Seconds to score the outliers in `pairs` of the pairs, drawn at random."""
    every_pair = list(itertools.combinations(range(table.shape[1]), 2))
    training, queries = sample_of(table), table[outliers]
    inputs = [
        (training[:, pair], np.ascontiguousarray(queries[:, pair]))
        for pair in np.random.default_rng(0).choice(every_pair, pairs, replace=False)
    ]
    start = time.perf_counter()
    list(mapper(score_one_pair, inputs))
    return time.perf_counter() - start
