"""Measures lpexplain against each of its CPU speed targets, with the peers in the same run.

    make && cmake --build build/release --target time_jobs
    python bench/peers/compare_all.py DATA_FOLDER [--only stack,score] [--threads 2]

Our stage times are from `--timings`, and jobs in memory from the program time_jobs.
The peers' times leave out imports and reading. Each time is the best of its runs. Prints Markdown.
"""

import argparse
import math
import os
import re
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import boosted_trees
import forests
import numpy as np
import pandas as pd
import python_stack
import read_csv
from compare_stack import (
    OUR_RUNS,
    TABLES,
    best_time,
    read_table,
    time_process,
    time_stack,
    warm_workers,
)
from outliertree import OutlierTree
from planted import planted_table
from python_stack import Floats, Integers, Mapper, Settings
from scipy.optimize import linear_sum_assignment

MILLION = 1_000_000
SAME_TREES = ["--trees", str(Settings.trees)]
Stages = dict[str, float]


@dataclass
class Bench:
    """What every comparison needs: our command, the peers' workers, and tables."""

    program: Path
    data: Path
    scratch: Path
    threads: int
    runs: int
    mapper: Mapper
    stack_times: dict[str, Stages] = field(default_factory=dict)

    def command(self, *words: object, threads: int | None = None) -> list[str]:
        machine = ["--device", "cpu", "--threads", threads or self.threads]
        return [str(word) for word in (self.program, *words, *machine)]

    def timer(self, path: Path, threads: int | None = None) -> list[str]:
        return [
            str(self.program.with_name("time_jobs")),
            str(path),
            str(threads or self.threads),
        ]

    def paper_table(self, name: str) -> tuple[Floats, Integers, list[str]]:
        """The values, the outliers' rows, and our command for them."""
        path = self.data / "paper" / TABLES[name]
        table, outliers, column_options = read_table(path)
        return table, outliers, self.command("explain", path, *column_options)

    def planted(
        self, rows: int, columns: int, outliers: int, shift: float = 4
    ) -> tuple[Floats, Integers, Path]:
        """The values, the outliers' rows, and a file of both that lasts until the next call."""
        values, labels = planted_table(rows, columns, outliers, shift)
        path = self.scratch / "planted.npz"
        np.savez(path, X=values, y=labels)
        return values, np.flatnonzero(labels), path

    def stack(self, name: str) -> Stages:
        if name not in self.stack_times:
            table, outliers, _ = self.paper_table(name)
            settings = Settings(threads=self.threads)
            self.stack_times[name] = time_stack(table, outliers, settings, self.mapper, self.runs)
        return self.stack_times[name]


def time_stages(command: list[str], runs: int) -> Stages:
    """Each stage's best seconds."""
    results = []
    for _ in range(runs):
        log = subprocess.run([*command, "--timings"], check=True, capture_output=True, text=True)
        lines = re.findall(r"^(\w+) +([\d.]+) ms$", log.stderr, re.MULTILINE)
        results.append({stage: float(ms) / 1000 for stage, ms in lines})
    return {stage: min(seconds[stage] for seconds in results) for stage in results[0]}


def time_in_memory(timer: list[str], job: str, runs: int) -> float:
    return min(
        map(float, subprocess.check_output(timer, input=f"{job}\n" * runs, text=True).split())
    )


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.2f} ms"


def row(work: str, target: str, ours: str, theirs: str, ratio: str, met: bool) -> str:
    return f"| {work} | {target} | {ours} | {theirs} | {ratio} | {'met' if met else '**missed**'} |"


def speed_row(work: str, least: float | None, ours: float, theirs: float, peer: str) -> str:
    cells = duration(ours), f"{duration(theirs)}, {peer}", f"{theirs / ours:.2f}"
    if least is None:
        return f"| {work} | | {' | '.join(cells)} | |"
    return row(work, f"{least:g} times faster", *cells, theirs / ours >= least)


def growth_row(work: str, most: float, large: float, small: float, of: str) -> str:
    cells = duration(large), f"{duration(small)}, {of}", f"{large / small:.2f}"
    return row(work, f"at most {most:g} times the time", *cells, large / small <= most)


def memory_row(work: str, most: float, megabytes: float) -> str:
    return row(work, f"under {most:,} MB", f"{megabytes:,.0f} MB", "", "", megabytes < most)


def whole_command(bench: Bench) -> Iterator[str]:
    """Our whole process against the Python stack, which always grows 100 trees for a pair."""
    for setting, options, least_each, least_mean in [
        ("100 trees", SAME_TREES, 40, 100),
        ("100 trees, no contrast", [*SAME_TREES, "--without", "contrast"], 40, 100),
        ("defaults", [], None, 50),
    ]:
        times = []
        for name in [name for name in TABLES if name != "iris"]:
            command = bench.paper_table(name)[2] + options
            theirs = sum(bench.stack(name).values())
            ours = min(time_process(command) for _ in range(OUR_RUNS))
            times.append((ours, theirs))
            yield speed_row(f"`explain`, {setting}: {name}", least_each, ours, theirs, "the stack")
        ours, theirs = map(statistics.geometric_mean, zip(*times, strict=True))
        work = f"`explain`, {setting}: geometric mean"
        yield speed_row(work, least_mean, ours, theirs, "the stack")


def score_stage(bench: Bench) -> Iterator[str]:
    """Ours also scores the ordinary rows that verdicts need; isotree scores the outliers alone."""
    values, rows, path = bench.planted(100_000, 16, 10_000)
    for name, (table, outliers, command) in {
        "airquality": bench.paper_table("airquality"),
        "100,000 x 16, 10,000 outliers": (values, rows, bench.command("explain", path)),
    }.items():
        pairs = math.comb(table.shape[1], 2)
        time_peer = partial(forests.time_isotree_stage, table, outliers, pairs, bench.mapper)
        theirs = min(time_peer() for _ in range(bench.runs))
        ours = time_stages(command + SAME_TREES, 5)["score"]
        yield speed_row(f"Score stage: {name}", 8, ours, theirs, "isotree")


def time_assignments(seed: int, count: int, pairs: int) -> float:
    """Seconds in scipy's solver alone, on `count` graphs between random rankings."""
    random = np.random.default_rng(seed)
    alike = python_stack.closeness(random.normal(size=(pairs, Settings.dimensions)))
    first, *others = (random.choice(pairs, Settings.top_pairs, False) for _ in range(count + 1))
    costs = list(-python_stack.edge_weights(first, np.array(others), alike, Settings.phi))
    return best_time(lambda: list(map(linear_sum_assignment, costs)), runs=5)


def match_stage(bench: Bench) -> Iterator[str]:
    """Our outliers are random rows, so that we save no work on equal rankings."""
    outliers, columns, sampled = 4096, 30, 20_000
    path = bench.planted(20_000, columns, outliers, shift=0)[2]
    ours = time_stages(bench.command("explain", path, *SAME_TREES), 5)["match"]
    one_worker = partial(time_assignments, count=sampled, pairs=math.comb(columns, 2))
    rate = sum(sampled / seconds for seconds in bench.mapper(one_worker, range(bench.threads)))
    least = 120 if "avx512f" in Path("/proc/cpuinfo").read_text() else 60
    work = f"Match stage: {outliers:,} lists of {Settings.top_pairs} pairs"
    peer = f"scipy's solver alone, scaled from {sampled:,} matchings a thread"
    yield speed_row(work, least, ours, math.comb(outliers + 1, 2) / rate, peer)


def stage_of_stack(stage: str, least: float, peer: str, bench: Bench) -> Iterator[str]:
    """Under `--method paper`, which has the stack's steps. Each side finds its own groups."""
    for name in ("pendigits", "airquality"):
        command = [*bench.paper_table(name)[2], *SAME_TREES, "--method", "paper"]
        ours, theirs = time_stages(command, OUR_RUNS)[stage], bench.stack(name)[stage]
        yield speed_row(f"{stage.title()} stage: {name}", least, ours, theirs, peer)


def large_job(bench: Bench) -> Iterator[str]:
    table, outliers, path = bench.planted(MILLION, 100, 10_000)
    timer = bench.timer(path)
    ours = time_in_memory(timer, "explain-array", bench.runs)
    sampled, pairs = 200, math.comb(table.shape[1], 2)
    theirs = forests.time_isotree_stage(table, outliers, sampled, bench.mapper) * pairs / sampled
    work = "1,000,000 x 100 in memory, 10,000 outliers"
    peer = f"isotree's score stage alone, scaled from {sampled} of {pairs:,} pairs"
    yield speed_row(f"{work}: whole job", 80, ours, theirs, peer)
    beyond = read_csv.peak_megabytes(timer, "explain-array") - table.nbytes / 1e6
    yield memory_row(f"{work}: peak memory beyond the input", 1500, beyond)


def growth(bench: Bench) -> Iterator[str]:
    """On 30 columns. Drawing the sample counts as reading, and noise is allowed a tenth."""

    def all_but_reading(rows: int) -> float:
        stages = time_stages(bench.command("explain", bench.planted(rows, 30, 10_000)[2]), 3)
        return sum(stages[name] for name in stages.keys() - {"read", "sample", "total"})

    def whole_job(outliers: int, threads: int) -> float:
        path = bench.planted(MILLION, 30, outliers)[2]
        return time_in_memory(bench.timer(path, threads), "explain-array", 3)

    long, short = all_but_reading(MILLION), all_but_reading(MILLION // 10)
    yield growth_row("All but reading: 1,000,000 rows", 1.1, long, short, "100,000 rows")
    many, few = whole_job(100_000, bench.threads), whole_job(10_000, bench.threads)
    yield growth_row("Whole job: 100,000 outliers", 12, many, few, "10,000 outliers")
    two, one = whole_job(10_000, threads=2), whole_job(10_000, threads=1)
    yield speed_row("Whole job: 2 threads", 1.8, two, one, "1 thread")


def csv_file(bench: Bench) -> Iterator[str]:
    path = bench.scratch / "labelled.csv"
    read_csv.write_table(path, MILLION, digits=6)
    command = bench.command("explain", path)
    ours, theirs = np.min(
        [(time_process(command), read_csv.time_pandas(path)) for _ in range(5)], 0
    )
    work = "`explain` on a CSV of 1,000,000 x 20, 1,000 outliers"
    yield speed_row(work, 2, ours, theirs, "`pandas.read_csv` alone")
    yield memory_row(f"{work}: peak memory", 300, read_csv.peak_megabytes(command))
    ordinary_rows = path.read_bytes().partition(b"\n")[2].replace(b",1\n", b",0\n")
    with path.open("ab") as file:
        file.writelines([ordinary_rows] * 9)
    yield memory_row("The same, at 10 times the rows", 300, read_csv.peak_megabytes(command))
    path.unlink()


def detection(bench: Bench) -> Iterator[str]:
    table, _, path = bench.planted(MILLION, 20, 1_000)
    training = forests.sample_of(table)
    peers = {"isotree": forests.isotree_scores, "scikit-learn": forests.sklearn_scores}
    (theirs, peer), (slower, other) = sorted(
        (best_time(partial(scores, training, table, bench.threads), bench.runs), name)
        for name, scores in peers.items()
    )
    ours = time_in_memory(bench.timer(path), "detect-array", 5)
    peer += f" ({other}: {duration(slower)})"
    yield speed_row("`detect`, 1,000,000 x 20 in memory", 4, ours, theirs, peer)


def wrong_values(bench: Bench) -> Iterator[str]:
    """Ours is the whole process, from a plain CSV to a CSV of scores and reasons."""
    table = pd.read_csv(bench.data / "causes/diamonds.csv.gz")
    path = bench.scratch / "diamonds.csv"
    table.to_csv(path, index=False)
    table = table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), object))
    peer = OutlierTree(nthreads=bench.threads)
    theirs = best_time(partial(peer.fit, table, outliers_print=0, return_outliers=True), bench.runs)
    ours = min(time_process(bench.command("detect", path, "--quiet")) for _ in range(OUR_RUNS))
    yield speed_row("`detect` on the diamonds, with reasons", 10, ours, theirs, "OutlierTree")


def known_causes(bench: Bench) -> Iterator[str]:
    """Ours is the whole process, from a plain CSV. The peer is told how many groups there are."""
    times = []
    for name in ("milling", "plant", "network"):
        table = pd.read_csv(bench.data / f"causes/{name}.csv.gz")
        kinds = pd.read_csv(bench.data / f"causes/{name}.truth.csv")["kind"]
        path = bench.scratch / f"{name}.csv"
        table.to_csv(path, index=False)
        is_outlier = table.pop("outlier") == 1
        table = table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category"))
        groups = kinds[kinds != "?"].nunique()
        peer = partial(boosted_trees.group_by_shap, table, is_outlier, groups, bench.threads)
        theirs = best_time(peer, bench.runs + 1)
        ours = min(time_process(bench.command("explain", path)) for _ in range(OUR_RUNS))
        times.append((ours, theirs))
        yield speed_row(f"`explain`: {name}", 3, ours, theirs, "LightGBM, SHAP and k-means")
    ours, theirs = map(statistics.geometric_mean, zip(*times, strict=True))
    yield speed_row("`explain`: geometric mean", 5, ours, theirs, "LightGBM, SHAP and k-means")


def widening(bench: Bench) -> Iterator[str]:
    """Across the widths at which a stage changes its way of working."""
    for columns in (17, 63, 500):
        wider, narrower = (
            time_in_memory(bench.timer(bench.planted(10_000, each, 300)[2]), "explain-array", 3)
            for each in (columns + 1, columns)
        )
        yield growth_row(f"Whole job: {columns} columns", 1.25, narrower, wider, "one column more")


def assigning(bench: Bench) -> Iterator[str]:
    path = bench.planted(MILLION, 12, 5_000)[2]
    ours, theirs = (time_in_memory(bench.timer(path), job, 5) for job in ("assign", "detect"))
    yield growth_row("`assign`, 1,000,000 x 12 in memory", 1.5, ours, theirs, "`detect`")
    model = bench.scratch / "model.json"
    time_process(bench.command("explain", path, "--model", model))
    ours, theirs = (
        min(time_process(bench.command(*words, path, "--quiet")) for _ in range(5))
        for words in (("assign", model), ("detect",))
    )
    yield growth_row("The same as commands", 1.5, ours, theirs, "`detect`")


COMPARISONS: dict[str, Callable[[Bench], Iterator[str]]] = {
    "shap": known_causes,
    "stack": whole_command,
    "score": score_stage,
    "match": match_stage,
    "embed": partial(stage_of_stack, "embed", 20, "gensim"),
    "select": partial(stage_of_stack, "select", 50, "cvxpy with Clarabel"),
    "large": large_job,
    "growth": growth,
    "widths": widening,
    "csv": csv_file,
    "detect": detection,
    "diamonds": wrong_values,
    "assign": assigning,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder that holds paper/")
    parser.add_argument("--command", type=Path, default="build/release/bin/lpexplain")
    parser.add_argument("--only", default=",".join(COMPARISONS), help="default: %(default)s")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--runs", type=int, default=2, help="of each peer, and of the large job")
    options = parser.parse_args()
    names = options.only.split(",")
    if unknown := set(names) - COMPARISONS.keys():
        parser.error(f"--only takes {', '.join(COMPARISONS)}, not {min(unknown)!r}")
    if not options.command.with_name("time_jobs").exists():
        parser.error(f"build the target time_jobs, which belongs beside {options.command}")

    print(f"Threads: {options.threads}.\n")
    print("| Work | Target | lpexplain | Beside it | Ratio | Result |\n|---|---|--:|---|--:|---|")
    with warm_workers(options.threads) as mapper, tempfile.TemporaryDirectory() as scratch:
        bench = Bench(
            options.command, options.data, Path(scratch), options.threads, options.runs, mapper
        )
        for name in names:
            for line in COMPARISONS[name](bench):
                print(line, flush=True)


if __name__ == "__main__":
    main()
