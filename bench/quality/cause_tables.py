"""The public tables whose causes are known, and what is known of each."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from cases import Frame
from scenarios import Ints
from tables import Flags, Table

KIND_TABLES = ("milling", "plant", "network")
UNKNOWN_KIND = "?"


@cache
def cause_frame(data: Path, name: str) -> Frame:
    return pd.read_csv(data / f"causes/{name}.csv.gz")


@cache
def cause_truth(data: Path, name: str) -> Frame:
    return pd.read_csv(data / f"causes/{name}.truth.csv", keep_default_na=False)


def as_frame(table: Table) -> Frame:
    return pd.DataFrame(table.values).add_prefix("x").assign(outlier=table.is_outlier.astype(int))


def milling_laws(frame: Frame) -> dict[str, Flags]:
    """The failure modes that the table's author published, but for the one that is random."""
    power = frame["torque_nm"] * frame["speed_rpm"] * 2 * np.pi / 60
    most_strain = 11_000 + 1_000 * frame["type"].map("LMH".index)
    laws = {
        "heat": (frame["speed_rpm"] < 1380) & (frame["process_k"] - frame["air_k"] < 8.6),
        "low power": power < 3500,
        "high power": power > 9000,
        "overstrain": frame["torque_nm"] * frame["wear_min"] > most_strain,
    }
    return {name: law.to_numpy() for name, law in laws.items()}


@dataclass(frozen=True)
class Incident:
    """The plays of a video service, counted by each combination of their categories."""

    number: int
    cause: str  # Such as "bitrate=2000|p2p=1".
    cells: Frame
    stalled: Ints
    smooth: Ints

    @property
    def plays(self) -> Ints:
        return self.stalled + self.smooth

    def blamed(self) -> Flags:
        flags = np.ones(len(self.cells), bool)
        for condition in self.cause.split("|"):
            column, _, value = condition.partition("=")
            flags &= self.cells[column].astype(str).to_numpy() == value
        return flags

    def rows(self) -> Frame:
        """One for each play. Those that stalled are the outliers."""
        counts = np.concatenate([self.stalled, self.smooth])
        sources = np.repeat(np.arange(len(counts)), counts)
        width = len(self.cells)
        return self.cells.iloc[sources % width].assign(outlier=(sources < width).astype(int))


def numbers_if_all_are(column: Any) -> Any:
    try:
        return pd.to_numeric(column)
    except ValueError:
        return column


@cache
def incidents(data: Path) -> list[Incident]:
    counts = pd.read_csv(data / "causes/streaming.csv.gz", dtype=str)
    found = []
    for number, cause in cause_truth(data, "streaming")[["incident", "cause"]].to_numpy():
        # Codes that look like numbers are left so, as a user's file would have them.
        own = counts[counts["incident"] == str(number)].dropna(axis=1, how="all")
        own = own.apply(numbers_if_all_are)
        stalled, plays = own["stalled"].to_numpy(), own["plays"].to_numpy()
        cells = own.drop(columns=["incident", "stalled", "plays"])
        found.append(Incident(number, cause, cells, stalled, np.maximum(plays - stalled, 0)))
    return found
