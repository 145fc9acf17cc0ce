"""Generated tables that look like a plant's logs, which the peers' tidy tables do not."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

GROUPS = 3


@dataclass(frozen=True)
class Shape:
    rows: int
    readings: int
    outliers: int
    gaps: float = 0
    """The share of the readings that are missing."""
    categories: int = 0
    """Beside the site. They have from 2 to 500 values."""
    run: int = 1
    """Outliers come so many in a row, which makes episodes."""

    def __str__(self) -> str:
        gaps = f", {self.gaps:.0%} missing" if self.gaps else ""
        kinds = f" and {self.categories} categories" if self.categories else ""
        runs = f" in runs of {self.run}" if self.run > 1 else ""
        return f"{self.rows:,} x {self.readings}{kinds}, {self.outliers:,} outliers{runs}{gaps}"


def plant_log(shape: Shape) -> pd.DataFrame:
    """An id, a time, a site, readings and the label. Readings are related, and by turns normal,
    skewed and whole. Each group of outliers is shifted in two of them."""
    random = np.random.default_rng(7)
    rows = shape.rows
    hidden = 0.6 * random.normal(size=(rows, 1)) + 0.8 * random.normal(size=(rows, shape.readings))
    starts = random.choice(rows // shape.run, shape.outliers // shape.run, replace=False)
    outliers = (shape.run * starts[:, None] + np.arange(shape.run)).ravel()
    for group, members in enumerate(np.array_split(outliers, GROUPS)):
        hidden[members, 2 * group] += 4
        hidden[members, 2 * group + 1] -= 4

    columns = {
        "id": np.char.add("unit-", np.arange(rows).astype(str)),
        "time": pd.date_range("2026-01-01", periods=rows, freq="7s"),
        "site": random.choice(["Lyon", "Graz", "Turku", "Porto, north"], rows),
    }
    for k, values in enumerate(hidden.T):
        reading = [20 + 3 * values, np.exp(values), np.round(500 + 40 * values)][k % 3].round(4)
        columns[f"reading_{k}"] = np.where(random.random(rows) < shape.gaps, np.nan, reading)
    for k in range(shape.categories):
        values = random.integers([2, 5, 20, 500][k % 4], size=rows)
        columns[f"kind_{k}"] = np.char.add("type ", values.astype(str))
    columns["outlier"] = np.isin(np.arange(rows), outliers).astype(int)
    return pd.DataFrame(columns)
