"""Tables whose outliers are the rows that pass a law, and whether a rule restates it.

Each has a second law, on one other column, so that there are two groups to tell apart.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import measures as m
import numpy as np
import pandas as pd
from cases import Frame, find, table_file
from runs import DEFAULT, Options, Runs
from sklearn.metrics import adjusted_rand_score

SIZES = (1_500, 12_000, 70_000)  # The last is more than the row sample holds.
RECOVERED = 0.9  # A Jaccard index. In 40 rows, the data leave a limit two or three rows loose.
LOAD_LIMITS = {"A": 66, "B": 80, "C": 94}

LAWS: dict[str, Callable[[Frame], Frame]] = {
    "category": lambda t: t["supplier"].isin(["S3", "S11"]) & (t["shift"] == "night"),
    "box": lambda t: (t["u0"] > 70) & (t["u1"] < 30) & (t["u2"] > 65),
    "limit by category": lambda t: t["load"] > t["grade"].map(LOAD_LIMITS),
}


def second_law(table: Frame) -> Frame:
    return table["n0"] < -2.1


@cache
def lawful_table(law: str, rows: int, seed: int) -> Frame:
    random = np.random.default_rng([seed, rows])
    grade = random.choice(list(LOAD_LIMITS), rows, p=[0.5, 0.3, 0.2])
    table = pd.DataFrame(
        {
            **{f"u{k}": random.uniform(0, 100, rows) for k in range(4)},
            **{f"n{k}": random.normal(size=rows) for k in range(4)},
            # Each grade runs up to its own limit, so no one limit will do.
            "load": pd.Series(grade).map(LOAD_LIMITS) + random.normal(-18, 10, rows),
            "grade": grade,
            "supplier": random.choice([f"S{k}" for k in range(20)], rows),
            "shift": random.choice(["early", "late", "night"], rows),
        }
    ).round(3)
    return table.assign(outlier=(LAWS[law](table) | second_law(table)).astype(int))


@dataclass(frozen=True)
class Recovery:
    rand_index: float
    overlap: float  # The Jaccard index of the law and the rule that is most like it.


def recovery(runs: Runs, law: str, rows: int, seed: int, options: Options = DEFAULT) -> Recovery:
    table = lawful_table(law, rows, seed)
    path = table_file(runs, f"{law.replace(' ', '_')}_{rows}_{seed}", lambda: table)
    finding = find(runs, path, seed, options)
    first, second = LAWS[law](table).to_numpy(), second_law(table).to_numpy()
    in_one = (first != second)[finding.rows]  # A row that passes both is right in either group.
    index = adjusted_rand_score(first[finding.rows][in_one], finding.members[in_one])
    overlap = finding.best_overlap(table, first)
    rules = "; ".join(group.text for group in finding.groups)
    finding.check(overlap >= RECOVERED, f"Jaccard index {overlap:.2f}: {rules}")
    return Recovery(float(index), overlap)


def mean_recovery(
    runs: Runs, law: str, rows: int, options: Options = DEFAULT
) -> tuple[float, float, float]:
    """Over the seeds: the ARI, the Jaccard index, and how often the law is recovered."""
    each = [recovery(runs, law, rows, seed, options) for seed in runs.seeds]
    return (
        m.mean(one.rand_index for one in each),
        m.mean(one.overlap for one in each),
        m.mean(one.overlap >= RECOVERED for one in each),
    )
