"""The published LP-Explain on the usual Python libraries, as fast as they allow.

scikit-learn grows the forests, gensim embeds the pairs, scipy matches and finds eigenvectors, and
cvxpy with Clarabel selects. Only outliers are scored, equal rankings are matched once, and the two
stages that hold the interpreter's lock are spread over processes.
"""

import itertools
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import cvxpy
import numpy as np
import sklearn
from gensim.models import Word2Vec
from numpy.typing import NDArray
from scipy import linalg, optimize, spatial
from scipy.sparse.linalg import eigsh
from sklearn.ensemble import IsolationForest

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

# Clarabel stops at lpexplain's own gap. With these it takes half the time of its defaults.
FAST_SOLVER = {
    "tol_gap_rel": 5e-4,
    "tol_feas": 1e-4,
    "direct_solve_method": "qdldl",
    "iterative_refinement_enable": False,
}


@dataclass(frozen=True)
class Settings:
    trees: int = 100
    sample: int = 256
    top_pairs: int = 7
    dimensions: int = 128
    walks: int = 10
    walk_length: int = 80
    phi: float = 0.9
    most_groups: int = 20
    plots: int = 3
    seed: int = 0
    threads: int = 1


def forest_scores(columns: Floats, outliers: Integers, settings: Settings) -> Floats:
    forest = IsolationForest(
        n_estimators=settings.trees,
        max_samples=min(settings.sample, len(columns)),
        random_state=settings.seed,
    )
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        return np.asarray(-forest.fit(columns).score_samples(columns[outliers]))


def score(table: Floats, outliers: Integers, settings: Settings, mapper: Mapper = map) -> Floats:
    """Unscaled scores: outliers x pairs."""
    pairs = itertools.combinations(range(table.shape[1]), 2)
    one_pair = partial(forest_scores, outliers=outliers, settings=settings)
    return np.column_stack(list(mapper(one_pair, [table[:, list(pair)] for pair in pairs])))


def closeness(points: Floats) -> Floats:
    return np.asarray(1 / (1 + spatial.distance.cdist(points, points)))


def embed(scores: Floats, settings: Settings) -> Floats:
    """One vector for each pair. All walks advance together, as p = q = 1 needs no history."""
    pair_count = scores.shape[1]
    bounds = np.cumsum(closeness(scores.T) - np.eye(pair_count), axis=1)
    random = np.random.default_rng(settings.seed)
    walks = np.empty((settings.walks * pair_count, settings.walk_length), dtype=np.int64)
    walks[:, 0] = np.arange(len(walks)) % pair_count
    for step in range(1, settings.walk_length):
        choices = bounds[walks[:, step - 1]]
        walks[:, step] = np.argmax(choices > random.random((len(walks), 1)) * choices[:, -1:], 1)
    model = Word2Vec(
        walks.tolist(),
        vector_size=settings.dimensions,
        sg=1,
        min_count=1,
        sample=0,
        epochs=1,
        seed=settings.seed,
        workers=settings.threads,
    )
    return np.array([model.wv[model.wv.key_to_index[pair]] for pair in range(pair_count)], float)


def edge_weights(ranking: Integers, others: Integers, alike: Floats, phi: float) -> Floats:
    """The bipartite graphs between one ranking and each of `others`: others x l x l."""
    ranks = np.arange(len(ranking))
    decay = (1 - phi) * phi ** np.maximum(ranks[:, None], ranks)
    return np.asarray(alike[ranking[:, None], others[:, None, :]] * decay)


def match_with_earlier(last: int, rankings: Integers, alike: Floats, phi: float) -> Floats:
    graphs = edge_weights(rankings[last], rankings[: last + 1], alike, phi)
    partners = np.array([optimize.linear_sum_assignment(cost)[1] for cost in -graphs])
    return np.asarray(np.take_along_axis(graphs, partners[:, :, None], 2).sum((1, 2)))


def match(rankings: Integers, vectors: Floats, phi: float, mapper: Mapper = map) -> Floats:
    """S: outliers x outliers."""
    distinct, position = np.unique(rankings, axis=0, return_inverse=True)
    one_row = partial(match_with_earlier, rankings=distinct, alike=closeness(vectors), phi=phi)
    similarity = np.empty((len(distinct), len(distinct)))
    for last, row in enumerate(mapper(one_row, range(len(distinct)))):
        similarity[last, : last + 1] = similarity[: last + 1, last] = row
    return similarity[np.ix_(position, position)]


def normalised(affinity: Floats) -> Floats:
    """D^-1/2 A D^-1/2, with A's diagonal taken as 0."""
    links = affinity - np.diag(np.diag(affinity))
    root_degree = np.sqrt(links.sum(1))
    return np.asarray(links / root_degree / root_degree[:, None])


def rotate_to_axes(vectors: Floats) -> tuple[float, Integers]:
    """The rotation cost J and the groups, by Procrustes steps from a pivoted QR start."""
    points = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    count = points.shape[1]
    rotation = linalg.polar(points[linalg.qr(points.T, mode="r", pivoting=True)[1][:count]].T)[0]
    groups = np.full(len(points), -1)
    for _ in range(30):
        turned = points @ rotation
        before, groups = groups, np.abs(turned).argmax(1)
        if np.array_equal(before, groups):
            break
        rotation = linalg.polar(points.T @ (np.sign(turned) * np.eye(count)[groups]))[0]
    return float((1 / np.square(turned).max(1)).sum()), groups


def cluster(similarity: Floats, settings: Settings) -> Integers:
    most = min(settings.most_groups, len(similarity) - 1)
    start = np.random.default_rng(settings.seed).random(len(similarity))
    vectors = eigsh(normalised(similarity), most, which="LA", v0=start, tol=1e-6)[1][:, ::-1]
    tried = [rotate_to_axes(vectors[:, :count]) for count in range(2, most + 1)]
    return np.unique(min(tried, key=lambda found: found[0])[1], return_inverse=True)[1]


def select(
    scores: Floats, groups: Integers, budget: float, theta: Floats, **solver: object
) -> tuple[Floats, float]:
    """W, pairs x groups, and the objective that it reaches."""
    weights = cvxpy.Variable((scores.shape[1], len(theta)), bounds=[0, 1])
    shares = cvxpy.Variable(scores.shape, nonneg=True)
    problem = cvxpy.Problem(
        cvxpy.Maximize(cvxpy.vdot(theta[groups, None] * scores, shares)),
        [
            shares <= weights[:, groups].T,
            shares.sum(axis=1) <= 1,
            cvxpy.norm(weights, 2, axis=1).sum() <= budget,
        ],
    )
    objective = problem.solve(solver=cvxpy.CLARABEL, **solver)
    return weights.value, float(objective)


@dataclass(frozen=True)
class Result:
    plots: Integers  # Groups x plots, as positions among the pairs.
    seconds: dict[str, float]  # For each stage.


def explain(table: Floats, outliers: Integers, settings: Settings, mapper: Mapper) -> Result:
    marks = [time.perf_counter()]
    scores = score(table, outliers, settings, mapper)
    scores = (scores - scores.min()) / np.ptp(scores)
    rankings = np.argsort(-scores, axis=1)[:, : settings.top_pairs]
    marks.append(time.perf_counter())
    vectors = embed(scores, settings)
    marks.append(time.perf_counter())
    similarity = match(rankings, vectors, settings.phi, mapper)
    marks.append(time.perf_counter())
    groups = cluster(similarity, settings)
    marks.append(time.perf_counter())
    group_count = int(groups.max()) + 1
    weights, _ = select(
        scores, groups, group_count * settings.plots, np.ones(group_count), **FAST_SOLVER
    )
    plots = np.argsort(-weights.T, axis=1)[:, : settings.plots]
    marks.append(time.perf_counter())
    stages = ("score", "embed", "match", "cluster", "select")
    return Result(plots, dict(zip(stages, np.diff(marks).tolist(), strict=True)))
