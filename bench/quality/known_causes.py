"""How well the causes of public tables are found, and the goals for that."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

import measures as m
import numpy as np
from cases import Frame, find, find_in_order, jaccard, table_file
from cause_tables import (
    KIND_TABLES,
    UNKNOWN_KIND,
    Incident,
    as_frame,
    cause_frame,
    cause_truth,
    incidents,
    milling_laws,
)
from goals import Goal, at_least
from runs import DEFAULT, Options, Runs
from scenarios import Ints
from sklearn.metrics import adjusted_rand_score, f1_score
from tables import HICS_TABLES

SAME_ROWS = 0.95  # The Jaccard index from which a rule restates a law.
KIND_GOALS = {"milling": 0.95, "plant": 0.92, "network": 0.75}
RULE_GOALS = {"milling": 0.88, "plant": 0.99, "network": 0.96}


def groupings(runs: Runs, name: str, options: Options) -> list[Ints]:
    """One for each seed, each with a row order of its own."""
    frame = cause_frame(runs.data, name)
    return [find_in_order(runs, name, frame, seed, seed, options)[1] for seed in runs.seeds]


def kinds_found(runs: Runs, name: str, options: Options = DEFAULT) -> float:
    kinds = cause_truth(runs.data, name).sort_values("row")["kind"].to_numpy()
    known = kinds != UNKNOWN_KIND
    each = groupings(runs, name, options)
    return m.mean(adjusted_rand_score(kinds[known], groups[known]) for groups in each)


def agreement(runs: Runs, name: str) -> float:
    return m.mean(adjusted_rand_score(*two) for two in combinations(groupings(runs, name, ()), 2))


def unseen_f1(runs: Runs, name: str, options: Options = DEFAULT) -> float:
    return rules_f1(runs, name, cause_frame(runs.data, name), options)


def rules_f1(runs: Runs, name: str, frame: Frame, options: Options = DEFAULT) -> float:
    """On the odd rows, of the rules from the even rows that pick mostly outliers there."""
    even, odd = frame.iloc[0::2], frame.iloc[1::2]
    flagged = np.zeros(len(odd), bool)
    for group in find(runs, table_file(runs, f"{name}_even", lambda: even), 0, options).groups:
        picked = even["outlier"].to_numpy()[group.picks(even)]
        if 2 * picked.sum() > len(picked):
            flagged |= group.picks(odd)
    return float(f1_score(odd["outlier"], flagged))


def laws_restated(runs: Runs, options: Options = DEFAULT) -> int:
    frame = cause_frame(runs.data, "milling")
    finding, _ = find_in_order(runs, "milling", frame, 0, 0, options)
    overlaps = {name: finding.best_overlap(frame, law) for name, law in milling_laws(frame).items()}
    return sum(
        finding.check(overlap >= SAME_ROWS, f"the law of {name}: Jaccard index {overlap:.2f}")
        for name, overlap in overlaps.items()
    )


def is_blamed_first(runs: Runs, incident: Incident, options: Options = DEFAULT) -> bool:
    path = table_file(runs, f"streaming_{incident.number}", incident.rows)
    finding = find(runs, path, 0, options)
    first = finding.groups[0]
    overlap = jaccard(first.picks(incident.cells), incident.blamed(), incident.plays)
    return finding.check(overlap >= SAME_ROWS, f"{incident.cause}, not {first.text}")


def wide_causes_named(runs: Runs, options: Options = DEFAULT) -> float:
    """The share of the HiCS outliers planted in 3 to 5 columns whose columns are just those."""
    right = []
    for name in HICS_TABLES:
        table = runs.hics_table(name)
        finding = find(runs, table_file(runs, f"hics_{name}", partial(as_frame, table)), 0, options)
        own = [
            named in [{f"x{column}" for column in cause} for cause in causes]
            for named, causes, width in zip(
                finding.columns, table.causes, m.cause_widths(table), strict=True
            )
            if width > 2
        ]
        finding.check(all(own), f"{sum(own)} of {len(own)} causes named")
        right += own
    return m.mean(right)


def kind_goals(runs: Runs) -> Iterator[Goal]:
    for name, goal in KIND_GOALS.items():
        yield at_least(f"Groups against the true kinds, ARI: {name}", kinds_found(runs, name), goal)
    for name in KIND_TABLES:
        yield at_least(f"ARI between seeds and row orders: {name}", agreement(runs, name), 0.95)


def rule_goals(runs: Runs) -> Iterator[Goal]:
    for name, goal in RULE_GOALS.items():
        yield at_least(f"Rules on unseen rows, F1: {name}", unseen_f1(runs, name), goal)
    restated = laws_restated(runs)
    yield "Milling's laws restated", "4", str(restated), restated == 4


def streaming_goals(runs: Runs) -> Iterator[Goal]:
    share = m.mean(is_blamed_first(runs, incident) for incident in incidents(runs.data))
    yield at_least("Streaming incidents whose first rule is the blamed categories", share, 0.75)


def block_goals(runs: Runs) -> Iterator[Goal]:
    yield at_least("HiCS causes of 3 to 5 columns, named exactly", wide_causes_named(runs), 0.9)
