"""The tables of the scoreboard, planted and public, in one form."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scenarios import ORDINARY, Floats, Ints, make_scenario
from scipy.io import loadmat

Flags = NDArray[np.bool_]
Columns = frozenset[int]

PAPER_TABLES = {
    "iris": "paper/iris.csv",
    "mammography": "paper/mammography.mat",
    "breastw": "paper/breastw.mat",
    "pendigits": "paper/pendigits.mat",
    "annthyroid": "paper/annthyroid.mat",
    "airquality": "paper/airquality.csv",
}
HELD_OUT_TABLES = {name: f"odds/{name}.mat" for name in ("cardio", "pima", "satellite")}
HICS_TABLES = ("010_000", "020_002", "030_000", "050_000", "100_000")


@dataclass(frozen=True, eq=False)
class Table:
    values: Floats
    is_outlier: Flags
    # Where the truth is known, for each outlier: the sets of columns that make it odd; its group.
    causes: list[list[Columns]] = field(default_factory=list)
    groups: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    @property
    def outliers(self) -> Floats:
        return self.values[self.is_outlier]

    @property
    def ordinary(self) -> Floats:
        return self.values[~self.is_outlier]


def planted_table(name: str, seed: int) -> Table:
    planted = make_scenario(name, seed)
    is_outlier = planted.truth != ORDINARY
    groups = planted.truth[is_outlier]
    causes = [[planted.causes[group]] if group >= 0 else [] for group in groups]
    return Table(planted.values, is_outlier, causes, groups)


def real_table(data: Path, name: str) -> Table:
    path = data / (PAPER_TABLES | HELD_OUT_TABLES)[name]
    if path.suffix == ".mat":
        arrays = loadmat(path)
        return Table(arrays["X"].astype(float), arrays["y"].ravel() == 1)
    frame = pd.read_csv(path)
    is_outlier = frame.pop("outlier").to_numpy() == 1
    return Table(frame.to_numpy(float), is_outlier)


def hics_table(data: Path, name: str) -> Table:
    frame = pd.read_csv(data / f"hics/synth_multidim_{name}.csv", skipinitialspace=True)
    is_outlier = frame.pop("is_anomaly").to_numpy() == 1
    causes = [
        [frozenset(map(int, subspace.split())) for subspace in re.findall(r"\[(.*?)\]", cell)]
        for cell in frame.pop("subspaces")[is_outlier]
    ]
    return Table(frame.to_numpy(float), is_outlier, causes)
