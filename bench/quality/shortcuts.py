"""What the two shortcuts for large jobs cost in quality, against `--exact`.

    python bench/quality/shortcuts.py [--command build/release/bin/lpexplain]

Takes about two minutes on 2 cores. Prints Markdown.
"""

import argparse
import json
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scenarios import ORDINARY, ROWS, Planted, paired, with_columns
from sklearn.metrics import adjusted_rand_score


@dataclass
class Outcome:
    seconds: float
    groups: int
    rand_index: float
    incrimination: float

    def __str__(self) -> str:
        found = f"{self.groups} / {self.rand_index:.3f}"
        return f"{found} / {self.incrimination:.4f} / {self.seconds:.1f} s"


def explain(command: list[str], table: Planted) -> Outcome:
    start = time.perf_counter()
    answer = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    seconds = time.perf_counter() - start
    found = [outlier["group"] for outlier in answer["outliers"]]
    rand_index = float(adjusted_rand_score(table.truth[table.truth != ORDINARY], found))
    return Outcome(seconds, len(answer["groups"]), rand_index, answer["incrimination"][0])


def large_tables(hidden: bool) -> dict[str, Planted]:
    rng = np.random.default_rng(0)
    many = paired(rng, hidden, [5000, 2000, 500, 100, 20])
    wide = paired(rng, hidden, [60, 30, 10])
    return {
        "Sampling: 7,620 outliers in 5 groups, the least of 20": many,
        "Screening: 516 columns, 3 groups, the least of 10": with_columns(
            wide, rng.standard_normal((ROWS, 500))
        ),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", default="build/release/bin/lpexplain")
    program = parser.parse_args().command
    print("| Groups / ARI / incrimination / time | Default | `--exact` |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "table.npz"
        command = [program, "explain", str(path), "--json", "-", "--device", "cpu"]
        for kind in ("marginal", "hidden"):
            for name, table in large_tables(kind == "hidden").items():
                np.savez(path, X=table.values, y=(table.truth != ORDINARY).astype(int))
                default, exact = explain(command, table), explain([*command, "--exact"], table)
                print(f"| {name}; {kind} | {default} | {exact} |", flush=True)


if __name__ == "__main__":
    main()
