"""Generated tables for the comparisons."""

import numpy as np
from numpy.typing import NDArray

GROUPS = 5


def planted_table(
    rows: int, columns: int, outliers: int, shift: float = 4
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Values and 0/1 labels. Each of five groups is `shift` high in two columns of its own."""
    random = np.random.default_rng(0)
    values = random.normal(size=(rows, columns))
    labels = np.zeros(rows)
    chosen = random.choice(rows, outliers, replace=False)
    for group, members in enumerate(np.array_split(chosen, GROUPS)):
        values[members, 2 * group : 2 * group + 2] += shift
    labels[chosen] = 1
    return values, labels
