"""What an analyst would most likely use instead: a classifier, its SHAP values, and k-means."""

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from python_stack import Integers
from sklearn.cluster import KMeans


def group_by_shap(
    table: pd.DataFrame, is_outlier: "pd.Series[bool]", groups: int, threads: int
) -> Integers:
    """Each outlier's group. Only the outliers get SHAP values, by LightGBM's own code for them."""
    trees = LGBMClassifier(n_estimators=100, n_jobs=threads, verbose=-1).fit(table, is_outlier)
    credits = np.asarray(trees.predict(table[is_outlier], pred_contrib=True))[:, :-1]
    return np.asarray(KMeans(groups, n_init=1, random_state=0).fit_predict(credits))
