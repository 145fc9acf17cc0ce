"""What an analyst would use on labelled rows in place of lpexplain: SHAP, or a decision tree."""

from typing import Any

import numpy as np
import pandas as pd
from cases import Frame
from lightgbm import LGBMClassifier
from scenarios import Floats, Ints
from shap import TreeExplainer
from sklearn.ensemble import IsolationForest
from sklearn.tree import DecisionTreeClassifier
from tables import Flags

LEAVES = 20  # As many as lpexplain may have groups, and about as many as one can read.


def as_numbers(frame: Frame) -> Floats:
    """Without the label and the times. A category becomes a column for each value."""
    columns = frame.drop(columns=["outlier", "time"], errors="ignore")
    return np.asarray(pd.get_dummies(columns).to_numpy(float))


def boosted(values: Floats, is_outlier: Flags) -> Any:
    return LGBMClassifier(random_state=0, n_jobs=1, verbose=-1).fit(values, is_outlier)


def boosted_shap(values: Floats, is_outlier: Flags) -> Floats:
    """Outliers x columns: how much each value makes its row an outlier."""
    model = boosted(values, is_outlier)
    return np.asarray(model.predict(values[is_outlier], pred_contrib=True)[:, :-1])


def forest_shap(values: Floats, is_outlier: Flags) -> Floats:
    """The same by an isolation forest, which does not see the labels."""
    explainer = TreeExplainer(IsolationForest(random_state=0).fit(values))
    return -np.asarray(explainer.shap_values(values[is_outlier], check_additivity=False))


def tree(values: Floats, is_outlier: Flags, weights: Ints | None = None) -> Any:
    model = DecisionTreeClassifier(max_leaf_nodes=LEAVES, random_state=0)
    return model.fit(values, is_outlier, sample_weight=weights)


def node_members(model: Any, values: Floats) -> Flags:
    """Nodes x rows. Each node is a rule, and not only the leaves."""
    return np.asarray(model.decision_path(values).toarray().T.astype(bool))


def path_credits(values: Floats, is_outlier: Flags) -> Floats:
    """Outliers x columns: how much a tree's splits on each raised the row's share of outliers."""
    model = tree(values, is_outlier)
    nodes, passed = model.tree_, node_members(model, values[is_outlier])
    shares = nodes.value[:, 0, 1]
    credits = np.zeros_like(values[is_outlier])
    for parent in np.flatnonzero(nodes.children_left >= 0):
        for child in (nodes.children_left[parent], nodes.children_right[parent]):
            credits[passed[child], nodes.feature[parent]] += shares[child] - shares[parent]
    return credits
