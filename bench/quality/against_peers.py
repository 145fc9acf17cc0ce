"""Prints the README's table: lpexplain beside SHAP, a decision tree and OutlierTree.

docs/quality.md says how each peer is run. The best of each row is bold.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import known_causes as known
import labelled_peers as peers
import measures as m
import numpy as np
import pandas as pd
import server_logs
import wrong_values
from cases import Frame, find, jaccard, table_file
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
from runs import Runs
from scenarios import Floats
from scoreboard import REAL_TABLES, markdown
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, f1_score
from tables import HICS_TABLES, Flags

COLUMNS = ("lpexplain", "SHAP", "Decision tree", "OutlierTree")
Figures = tuple[float | None, ...]  # For the first few of COLUMNS. None where one has no answer.
Measured = Iterator[tuple[str, Figures]]
Blame = Callable[[Floats, Flags], Floats]


def values_and_labels(frame: Frame) -> tuple[Floats, Flags]:
    return peers.as_numbers(frame), frame["outlier"].to_numpy() == 1


def with_peers(ours: float, score: Callable[[Blame], float]) -> Figures:
    """SHAP gets the better of its two models."""
    return ours, max(score(peers.boosted_shap), score(peers.forest_shap)), score(peers.path_credits)


def laws(runs: Runs) -> Measured:
    frame = cause_frame(runs.data, "milling")
    values, is_outlier = values_and_labels(frame)
    nodes = peers.node_members(peers.tree(values, is_outlier), values)
    by_tree = sum(
        any(jaccard(node, law) >= known.SAME_ROWS for node in nodes)
        for law in milling_laws(frame).values()
    )
    yield "Milling's four laws, restated as rules", (known.laws_restated(runs), None, by_tree)


def kinds(runs: Runs) -> Measured:
    for name in KIND_TABLES:
        truth = cause_truth(runs.data, name).sort_values("row")["kind"].to_numpy()
        told = truth != UNKNOWN_KIND
        values, is_outlier = values_and_labels(cause_frame(runs.data, name))
        clusters = KMeans(len(set(truth[told])), n_init=10, random_state=0)
        groupings = [
            clusters.fit_predict(peers.boosted_shap(values, is_outlier)),
            clusters.fit_predict(peers.forest_shap(values, is_outlier)),
            peers.tree(values, is_outlier).apply(values[is_outlier]),
        ]
        *by_shap, by_tree = (adjusted_rand_score(truth[told], each[told]) for each in groupings)
        ours = known.kinds_found(runs, name)
        yield f"Failures sorted into their kinds, ARI: {name}", (ours, max(by_shap), by_tree)


def subspaces(runs: Runs) -> Measured:
    tables = {name: runs.hics_table(name) for name in HICS_TABLES}
    ours = []
    for name, table in tables.items():
        finding = find(runs, table_file(runs, f"hics_{name}", partial(as_frame, table)))
        ours += [
            frozenset(int(column[1:]) for column in named) in causes
            for named, causes in zip(finding.columns, table.causes, strict=True)
        ]

    def score(blame: Blame) -> float:
        return m.mean(
            any(frozenset(np.argsort(-credits)[: len(cause)].tolist()) == cause for cause in causes)
            for table in tables.values()
            for credits, causes in zip(
                blame(table.values, table.is_outlier), table.causes, strict=True
            )
        )

    yield "A lone row's 2 to 5 odd columns, named exactly", with_peers(m.mean(ours), score)


def server_incidents(runs: Runs) -> Measured:
    logs = list(server_logs.servers(runs))
    ours = []
    for frame, listed in logs:
        episodes = server_logs.answer(runs, "explain", frame)["episodes"]
        ours += [each.share_among(server_logs.named_columns(episodes, each)) for each in listed]

    def score(blame: Blame) -> float:
        shares = []
        for frame, listed in logs:
            values, is_outlier = values_and_labels(frame)
            credits, rows = blame(values, is_outlier), np.flatnonzero(is_outlier)
            for each in listed:
                own = credits[(rows >= each.first) & (rows < each.end)].mean(axis=0)
                shares.append(
                    each.share_among(server_logs.metrics(frame).columns[np.argsort(-own)])
                )
        return m.mean(shares)

    yield "A server incident's blamed columns, ranked first", with_peers(m.mean(ours), score)


def tree_blames_first(incident: Incident) -> bool:
    """Whether its node with the most stalls beyond the usual is the blamed categories."""
    cells = peers.as_numbers(incident.cells.astype(str))
    stalled = np.repeat([True, False], len(cells))
    weights = np.concatenate([incident.stalled, incident.smooth])
    nodes = peers.node_members(peers.tree(np.vstack([cells, cells]), stalled, weights), cells)
    excess = incident.stalled - incident.plays * incident.stalled.sum() / incident.plays.sum()
    best = nodes[np.argmax(nodes @ excess)]
    return jaccard(best, incident.blamed(), incident.plays) >= known.SAME_ROWS


def streaming(runs: Runs) -> Measured:
    listed = incidents(runs.data)
    ours = m.mean(known.is_blamed_first(runs, each) for each in listed)
    by_tree = m.mean(map(tree_blames_first, listed))
    yield "A streaming incident's categories, as the first rule", (ours, None, by_tree)


def prediction(runs: Runs) -> Measured:
    def f1_scores(name: str, frame: Frame) -> list[float]:
        values, is_outlier = values_and_labels(frame)
        models = [fit(values[0::2], is_outlier[0::2]) for fit in (peers.boosted, peers.tree)]
        theirs = [f1_score(is_outlier[1::2], model.predict(values[1::2])) for model in models]
        return [known.rules_f1(runs, name, frame), *theirs]

    sets = {
        "milling, plant and network": {name: cause_frame(runs.data, name) for name in KIND_TABLES},
        f"{len(REAL_TABLES)} tables with no known cause": {
            name: as_frame(runs.real_table(name)) for name in REAL_TABLES
        },
    }
    for title, frames in sets.items():
        means = np.mean([f1_scores(*each) for each in frames.items()], axis=0)
        yield f"Predicting unseen rows, F1: {title}", tuple(means)


def entry_errors(runs: Runs) -> Measured:
    program = wrong_values.Program(runs.command, runs.data, runs.scratch)
    shares = np.concatenate(list(wrong_values.planted_shares(program, peers=True).values()))
    ours, by_tree, by_forest = shares.mean(axis=0)
    yield "No labels: planted entry errors, ranked first", (ours, by_forest, None, by_tree)


def diamonds(runs: Runs) -> Measured:
    program = wrong_values.Program(runs.command, runs.data, runs.scratch)
    path = runs.data / wrong_values.REAL_TABLES["diamonds"]
    table, impossible = pd.read_csv(path), cause_truth(runs.data, "diamonds")["row"].to_numpy()
    ours, by_forest, by_tree = (
        wrong_values.share_found(scores, impossible)
        for scores in (
            program.detect(path).score.to_numpy(),
            wrong_values.forest_scores(table),
            wrong_values.outlier_tree_scores(table),
        )
    )
    yield "No labels: impossible diamonds, ranked first", (ours, by_forest, None, by_tree)


SECTIONS = {
    "laws": laws,
    "kinds": kinds,
    "subspaces": subspaces,
    "servers": server_incidents,
    "streaming": streaming,
    "prediction": prediction,
    "errors": entry_errors,
    "diamonds": diamonds,
}


def cells(figures: Figures) -> list[str]:
    best = max(round(figure, 2) for figure in figures if figure is not None)

    def cell(figure: float) -> str:
        text = str(figure) if isinstance(figure, int) else f"{figure:.2f}"
        return f"**{text}**" if round(figure, 2) == best else text

    padded = figures + (None,) * (len(COLUMNS) - len(figures))
    return ["" if figure is None else cell(figure) for figure in padded]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--command", type=Path, default=Path("build/release/bin/lpexplain"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        runs = Runs(arguments.command, arguments.data, Path(scratch), range(1))
        rows = [
            (title, *cells(figures))
            for name in arguments.only
            for title, figures in SECTIONS[name](runs)
        ]
    print(markdown([("Higher is better", *COLUMNS), *rows]))


if __name__ == "__main__":
    main()
