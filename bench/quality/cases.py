"""Runs lpexplain on tables with names and categories, and reads its groups and rules."""

import json
import shlex
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from runs import DEFAULT, Options, Runs
from scenarios import Ints
from tables import Flags

Frame = Any  # A pandas.DataFrame.


@dataclass(frozen=True)
class Group:
    clear: bool
    rule: dict[str, Any] | None

    @property
    def text(self) -> str:
        return str(self.rule["text"]) if self.rule else "no rule"

    def picks(self, frame: Frame) -> Flags:
        """The rows that pass the printed pandas filter, as a user would find them."""
        picked = np.zeros(len(frame), bool)
        if self.rule:
            names = {"df": frame.reset_index(drop=True), "pd": pd, "np": np}
            picked[eval(self.rule["pandas"], names).index] = True
        return picked


@dataclass(frozen=True)
class Finding:
    command: str
    groups: list[Group]
    # The rest have an item for each outlier.
    rows: Ints
    members: Ints
    columns: list[frozenset[str]]

    def best_overlap(self, frame: Frame, law: Flags) -> float:
        """The Jaccard index of a law and the rule that is most like it."""
        return max((jaccard(group.picks(frame), law) for group in self.groups), default=0.0)

    def check(self, is_right: bool, remark: str) -> bool:
        """Tells of a miss on standard error, with the command that repeats it under --keep.

        With a step left out, misses are expected.
        """
        if not is_right and "--without" not in self.command:
            print(f"miss: {self.command}  # {remark}", file=sys.stderr)
        return is_right


def jaccard(one: Flags, other: Flags, weights: Ints | int = 1) -> float:
    return float(np.sum((one & other) * weights) / max(np.sum((one | other) * weights), 1))


def table_file(runs: Runs, name: str, make: Callable[[], Frame]) -> Path:
    """Writing a table takes longer than explaining it, so each is written once."""
    path = runs.scratch / f"{name}.csv"
    if path not in runs.written:
        make().to_csv(path, index=False)
        runs.written.add(path)
    return path


@cache
def find(runs: Runs, path: Path, seed: int = 0, options: Options = DEFAULT) -> Finding:
    command = [str(runs.command), "explain", str(path), "--seed", str(seed), *options]
    done = subprocess.run([*command, "--quiet", "--json", "-"], check=True, stdout=subprocess.PIPE)
    result = json.loads(done.stdout)
    outliers = result["outliers"]
    return Finding(
        shlex.join(command),
        [Group(bool(group["clear"]), group["rule"]) for group in result["groups"]],
        rows=np.array([outlier["row"] for outlier in outliers], np.int64),
        members=np.array([outlier["group"] for outlier in outliers], np.int64),
        columns=[frozenset(outlier.get("columns") or ()) for outlier in outliers],
    )


def find_in_order(
    runs: Runs, name: str, frame: Frame, order: int, seed: int, options: Options = DEFAULT
) -> tuple[Finding, Ints]:
    """Order 0 is the table's own. Also gives the outliers' groups, in that order."""
    places = np.arange(len(frame))
    if order:
        np.random.default_rng(order).shuffle(places)
    path = table_file(runs, f"{name}_order_{order}", lambda: frame.iloc[places])
    finding = find(runs, path, seed, options)
    return finding, finding.members[np.argsort(places[finding.rows])]
