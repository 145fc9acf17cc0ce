"""What chance must not do: make a clear group of random rows, or decide the answer."""

from collections.abc import Iterator
from functools import partial

import measures as m
import numpy as np
import pandas as pd
from cases import Frame, find, find_in_order, table_file
from cause_tables import KIND_TABLES, as_frame, cause_frame, incidents
from goals import Goal, at_least
from known_causes import SAME_ROWS
from runs import Runs

SHUFFLES = 20
ROW_ORDERS = 30
ADDED_CATEGORIES = 200
VALUE_COUNTS = (2, 3, 5, 10, 30, 200)  # Of the added categories, in turn.


def without_labels(frame: Frame, added_categories: int) -> Frame:
    random = np.random.default_rng(0)
    added = {}
    for k in range(added_categories):
        values = [f"v{value}" for value in range(VALUE_COUNTS[k % len(VALUE_COUNTS)])]
        added[f"c{k}"] = random.choice(values, len(frame))
    own = frame.drop(columns="outlier").reset_index(drop=True)
    return pd.concat([own, pd.DataFrame(added, own.index)], axis=1)


def false_alarms(runs: Runs, name: str, frame: Frame, added_categories: int) -> int:
    """How many shuffles of the labels give a clear group."""
    make = partial(without_labels, frame, added_categories)
    path = table_file(runs, f"{name}_plus_{added_categories}", make)
    alarms = 0
    for seed in range(SHUFFLES):
        labels = np.random.default_rng(seed).permutation(frame["outlier"].to_numpy())
        rows = runs.scratch / f"{name}_shuffle_{seed}.rows"
        np.savetxt(rows, np.flatnonzero(labels), "%d")
        finding = find(runs, path, seed, ("--outliers", str(rows)))
        clear = [group.text for group in finding.groups if group.clear]
        alarms += not finding.check(not clear, f"clear: {'; '.join(clear)}")
    return alarms


def shuffle_goals(runs: Runs) -> Iterator[Goal]:
    frames = {name: cause_frame(runs.data, name) for name in KIND_TABLES}
    frames["streaming"] = incidents(runs.data)[0].rows()
    frames["HiCS"] = as_frame(runs.hics_table("020_002"))
    for name, frame in frames.items():
        for added in (0, ADDED_CATEGORIES):
            alarms = false_alarms(runs, name, frame, added)
            title = f"{name}, with {added} random categories" if added else name
            yield (
                f"Shuffled labels that give a clear group: {title}",
                f"at most 1 of {SHUFFLES}",
                str(alarms),
                alarms <= 1,
            )


def orders_with_thyroid_rule(runs: Runs) -> int:
    """Nearly all of annthyroid's outliers have x1 of 0.0061 or more.

    Rules may narrow that down, so those of the clear groups must keep to it and hold most outliers.
    """
    frame = as_frame(runs.real_table("annthyroid"))
    law, is_outlier = frame["x1"].to_numpy() >= 0.0061, frame["outlier"].to_numpy() == 1
    right = 0
    for order in range(ROW_ORDERS):
        finding, _ = find_in_order(runs, "annthyroid", frame, order, seed=0)
        clear = [group for group in finding.groups if group.clear]
        picked = np.any([np.zeros_like(law), *(group.picks(frame) for group in clear)], axis=0)
        holds = min(m.mean(picked[is_outlier & law]), m.mean(law[picked])) >= SAME_ROWS
        right += finding.check(holds, "; ".join(group.text for group in clear) or "nothing clear")
    return right


def steadiness_goals(runs: Runs) -> Iterator[Goal]:
    right = orders_with_thyroid_rule(runs)
    yield "Row orders that give annthyroid's rule", str(ROW_ORDERS), str(right), right == ROW_ORDERS
    for name in ("airquality", "satellite"):
        yield at_least(f"ARI between seeds: {name}", m.stability(runs.real(name)), 0.85)
