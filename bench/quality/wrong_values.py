"""How well `detect` and `assign` do, beside OutlierTree and scikit-learn's forest."""

import argparse
import io
import subprocess
import tempfile
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scenarios import Floats, Ints
from scipy.io import loadmat
from scoreboard import markdown
from sklearn.ensemble import IsolationForest
from sklearn.metrics import average_precision_score, roc_auc_score

Row = tuple[str, ...]
Random = np.random.Generator
REAL_TABLES = {
    "diamonds": "causes/diamonds.csv.gz",
    "milling": "causes/milling.csv.gz",
    "plant": "causes/plant.csv.gz",
    "network": "causes/network.csv.gz",
    "server": "causes/server_omi_1.csv.gz",
    "airquality": "paper/airquality.csv",
}
MUSHROOMS = "bayes/agaricus-lepiota.data"
PLANTED_ROWS = 24


class Program:
    def __init__(self, command: Path, data: Path, scratch: Path) -> None:
        self.command, self.data, self.scratch = command, data, scratch

    def run(self, *words: object) -> str:
        done = subprocess.run(
            [self.command, *map(str, words), "--quiet"], check=True, capture_output=True, text=True
        )
        return done.stdout

    def saved(self, table: pd.DataFrame, name: str = "table.csv") -> Path:
        table.to_csv(self.scratch / name, index=False)
        return self.scratch / name

    def detect(self, table: Path) -> pd.DataFrame:
        return pd.read_csv(io.StringIO(self.run("detect", table)), low_memory=False)

    def ordinary_rows(self, name: str) -> pd.DataFrame:
        """In random order, without labels, times or codes for missing."""
        table = pd.read_csv(self.data / REAL_TABLES[name]).replace(-200, np.nan)
        if "outlier" in table:
            table = table[table.pop("outlier") == 0]
        table = table.drop(columns="time", errors="ignore")
        return table.sample(min(len(table), 10_000), random_state=0).reset_index(drop=True)


def measurements(table: pd.DataFrame, row: int) -> list[str]:
    """The columns in which a wrong number can be planted."""
    numbers = table.select_dtypes("number")
    return [
        name for name in numbers if abs(numbers.at[row, name]) > 0 and table[name].nunique() > 20
    ]


def slip_point(table: pd.DataFrame, row: int, random: Random) -> None:
    table.loc[row, random.choice(measurements(table, row))] *= random.choice([0.1, 10])


def swap_columns(table: pd.DataFrame, row: int, random: Random) -> None:
    pair = list(random.choice(measurements(table, row), 2, replace=False))
    table.loc[row, pair] = table.loc[row, pair[::-1]].to_numpy()


def change_unit(table: pd.DataFrame, row: int, random: Random) -> None:
    factor = random.choice([2.54, 2.2046, 1.609]) ** random.choice([-1, 1])
    table.loc[row, random.choice(measurements(table, row))] *= factor


def change_category(table: pd.DataFrame, row: int, random: Random) -> None:
    name = random.choice(table.select_dtypes(exclude="number").columns)
    table.loc[row, name] = random.choice(table[name][table[name] != table.at[row, name]])


ERRORS: dict[str, Callable[[pd.DataFrame, int, Random], None]] = {
    "decimal point": slip_point,
    "swapped columns": swap_columns,
    "wrong unit": change_unit,
    "wrong category": change_category,
}


def outlier_tree_scores(table: pd.DataFrame) -> Floats:
    from outliertree import OutlierTree

    kinds = dict.fromkeys(table.select_dtypes(exclude="number"), object)
    table = table.loc[:, table.nunique() > 1].astype(kinds)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        found = OutlierTree(nthreads=1).fit(table, outliers_print=0, return_outliers=True)
    return np.asarray(-found["outlier_score"].astype(float).fillna(np.inf))


def forest_scores(table: pd.DataFrame) -> Floats:
    numbers = pd.get_dummies(table).astype(float)
    numbers = numbers.fillna(numbers.median())
    return np.asarray(-IsolationForest(random_state=0).fit(numbers).score_samples(numbers))


def share_found(scores: Floats, planted: Ints) -> float:
    first = np.argsort(-scores, kind="stable")[: len(planted)]
    return float(np.isin(first, planted).mean())


def planted_shares(program: Program, peers: bool) -> dict[str, Floats]:
    """For each kind of error, tables x detectors: lpexplain, OutlierTree and the forest."""
    found = {}
    tables = [program.ordinary_rows(name) for name in REAL_TABLES]
    tables.append(
        pd.read_csv(program.data / MUSHROOMS, header=None).add_prefix("c").drop(columns="c16")
    )
    for seed, (kind, plant) in enumerate(ERRORS.items()):
        shares = []
        for clean in tables:
            numbers = clean.select_dtypes("number")
            if numbers.shape[1] == (clean.shape[1] if plant is change_category else 0):
                continue
            table = clean.astype(dict.fromkeys(numbers, float))
            random = np.random.default_rng(seed)
            rows = random.choice(len(table), PLANTED_ROWS, replace=False)
            for row in rows:
                plant(table, row, random)
            scores = [program.detect(program.saved(table)).score.to_numpy()]
            scores += [outlier_tree_scores(table), forest_scores(table)] if peers else []
            shares.append([share_found(each, rows) for each in scores])
        found[kind] = np.array(shares)
    return found


def planted_errors(program: Program, peers: bool) -> Iterator[Row]:
    yield "Error", "Tables", "lpexplain", *(("OutlierTree", "scikit-learn") if peers else ())
    for kind, shares in planted_shares(program, peers).items():
        yield kind, str(len(shares)), *(f"{share:.2f}" for share in shares.mean(axis=0))


def known_outliers(program: Program, _peers: bool) -> Iterator[Row]:
    yield "Measure", "Target", "Found"
    diamonds = program.detect(program.data / REAL_TABLES["diamonds"])
    first = diamonds.nlargest(50, "score")
    impossible = pd.read_csv(program.data / "causes/diamonds.truth.csv").row
    found = first.row[first.outlier == 1].isin(impossible).sum()
    yield (
        "Impossible diamonds in the first 50",
        "26",
        f"{found}, of {diamonds.outlier.sum()} flags",
    )
    tables = [*program.data.glob("paper/*.mat"), *program.data.glob("odds/*.mat")]
    scored = [
        (loadmat(table)["y"].ravel(), program.detect(table).score)
        for table in tables
        if table.stem != "smtp"
    ]
    yield (
        "Mean AUROC on eleven ODDS tables",
        "0.89",
        f"{np.mean([roc_auc_score(*each) for each in scored]):.3f}",
    )
    precision = np.mean([average_precision_score(*each) for each in scored])
    yield "Mean average precision", "0.58", f"{precision:.3f}"


def noise(program: Program, _peers: bool) -> Iterator[Row]:
    yield "Noise", "Tables", "Rows", "Flagged", "Clear groups", "The same with `--top 1%`"
    for kind in ("normal", "uniform", "lognormal"):
        counts = np.zeros(4, int)
        for seed in range(20):
            random = np.random.default_rng(seed)
            shape = int(10 ** random.uniform(2.5, 4.5)), random.integers(3, 20)
            path = program.saved(pd.DataFrame(getattr(random, kind)(size=shape)).add_prefix("v"))
            clear = [
                program.run("explain", path, "--json", "-", *top).count('"clear":true,"reason"')
                for top in ((), ("--top", "1%"))
            ]
            counts += shape[0], program.detect(path).outlier.sum(), *clear
        yield kind, "20", *(f"{count:,}" for count in counts)


def halves(program: Program, _peers: bool) -> Iterator[Row]:
    """A model of one random half, on the other."""
    yield "Table", "Ordinary rows called odd", "Not judged", "Outliers known", "New"
    model = program.scratch / "model.json"
    for name in list(REAL_TABLES.values())[1:]:
        table = pd.read_csv(program.data / name).drop(columns="time", errors="ignore")
        first = table.sample(frac=0.5, random_state=0)
        second = table.drop(first.index)
        program.run("explain", program.saved(first), "--model", model, "--json", "-")
        filed = program.run("assign", model, program.saved(second), "--csv", "-")
        status = pd.read_csv(io.StringIO(filed), low_memory=False).status.to_numpy()
        is_outlier = second.outlier.to_numpy() == 1
        shares = (
            np.isin(status[~is_outlier], ["known", "new"]),
            status[~is_outlier] == "not_judged",
            status[is_outlier] == "known",
            status[is_outlier] == "new",
        )
        yield Path(name).name.split(".")[0], *(f"{share.mean():.1%}" for share in shares)


SECTIONS = {"known": known_outliers, "planted": planted_errors, "noise": noise, "halves": halves}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--no-peers", action="store_true", help="they take minutes")
    parser.add_argument("--command", type=Path, default=Path("build/release/bin/lpexplain"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        program = Program(arguments.command, arguments.data, Path(scratch))
        for name in arguments.only:
            rows = SECTIONS[name](program, not arguments.no_peers)
            print(f"\n## {name.capitalize()}\n\n{markdown(rows)}", flush=True)


if __name__ == "__main__":
    main()
