"""What is measured of an answer, or of one answer for each seed."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import combinations

import numpy as np
from runs import Answer, shap_rankings
from scenarios import DECOY, Floats
from scipy.spatial import KDTree
from scipy.stats import spearmanr
from sklearn.metrics import adjusted_rand_score
from tables import Columns, Flags, Table

NEIGHBOURS = 10
TWIN_CORRELATION = 0.95

Measure = Callable[[Answer], float]


def mean(values: Iterable[float | np.bool_]) -> float:
    """NaN if there are none."""
    listed = [float(value) for value in values]
    return sum(listed) / len(listed) if listed else np.nan


def average(measure: Measure, answers: Iterable[Answer]) -> float:
    return mean(map(measure, answers))


def right_count(answer: Answer) -> float:
    """Rows listed at random belong to no group, so the groups that they dominate do not count."""
    planted = answer.table.groups != DECOY
    found = sum(planted[answer.groups == group].mean() > 0.5 for group in set(answer.groups))
    return float(found == len(set(answer.table.groups[planted])))


def rand_index(answer: Answer) -> float:
    planted = answer.table.groups != DECOY
    return float(adjusted_rand_score(answer.table.groups[planted], answer.groups[planted]))


def stability(answers: Sequence[Answer]) -> float:
    return mean(adjusted_rand_score(a.groups, b.groups) for a, b in combinations(answers, 2))


def clear(answer: Answer) -> float:
    return mean(answer.clear)


def planted_clear(answer: Answer) -> float:
    return mean(answer.clear[answer.table.groups != DECOY])


def decoys_clear(answer: Answer) -> float:
    return mean(answer.clear[answer.table.groups == DECOY])


def holds_cause(table: Table, named: Sequence[Columns]) -> Flags:
    outliers = zip(table.causes, named, strict=True)
    return np.array([any(cause <= columns for cause in causes) for causes, columns in outliers])


def cause_found(answer: Answer) -> float:
    return mean(holds_cause(answer.table, answer.shown_pairs)[answer.table.groups != DECOY])


def cause_widths(table: Table) -> list[int]:
    return [min(map(len, causes), default=0) for causes in table.causes]


def shap_columns(table: Table, seed: int) -> list[Columns]:
    """SHAP's top two columns, or as many as the cause has."""
    ranked = zip(shap_rankings(table, seed).tolist(), cause_widths(table), strict=True)
    return [frozenset(ranking[: max(width, 2)]) for ranking, width in ranked]


@cache
def stands_apart(table: Table, plot: Columns) -> Flags:
    """Which outliers are further from their tenth ordinary neighbour than 99% of ordinary rows."""
    ordinary, outliers = table.ordinary[:, sorted(plot)], table.outliers[:, sorted(plot)]
    units = np.maximum(ordinary.std(0), 1e-9)
    tree = KDTree(ordinary / units)
    usual = tree.query(ordinary / units, [NEIGHBOURS + 1])[0]  # The nearest is the row itself.
    return np.asarray(
        tree.query(outliers / units, [NEIGHBOURS])[0][:, 0] > np.quantile(usual, 0.99)
    )


def visible(answer: Answer) -> float:
    return mean(stands_apart(answer.table, plot)[k] for k, plot in enumerate(answer.first_plots))


@cache
def are_twins(table: Table, plot: Columns) -> bool:
    return bool(abs(spearmanr(table.ordinary[:, sorted(plot)]).statistic) > TWIN_CORRELATION)


def led_by_twins(answer: Answer) -> float:
    return mean(are_twins(answer.table, plot) for plot in answer.first_plots)


def in_mixed_groups(answer: Answer) -> float:
    """The share in groups with a tenth in each outer 5% of a column of their first plot."""
    outliers = answer.table.outliers
    low, high = np.quantile(answer.table.ordinary, [0.05, 0.95], axis=0)
    mixed = 0
    for group, plot in set(zip(answer.groups, answer.first_plots, strict=True)):
        members = outliers[answer.groups == group]
        lesser_side = np.minimum((members < low).mean(0), (members > high).mean(0))
        mixed += len(members) * bool(lesser_side[sorted(plot)].max() >= 0.1)
    return mixed / len(outliers)


def incrimination(plots: int) -> Measure:
    return lambda answer: answer.incrimination[plots - 1]


def global_incrimination(answer: Answer, scores: Floats) -> float:
    """Of all outliers by one group's first plot: the mean over groups, weighted by size."""
    pairs = map(frozenset, combinations(answer.features, 2))
    shares = dict(zip(pairs, scores.sum(0) / scores.max(1).sum(), strict=True))
    return mean(shares[plot] for plot in answer.first_plots)
