"""Times every feature through C++, the command and Python, on tables of several shapes.

    make test && build/venv/bin/python bench/features/time_features.py [--only small,wide]

Each time is the best of its runs. Prints Markdown.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import lpexplain
import pandas as pd
from logs import Shape, plant_log

PROGRAMS = Path(__file__).parents[2] / "build/release/bin"
SHAPES = {
    "small": Shape(800, 7, 30),
    "long": Shape(1_000_000, 12, 5_000, gaps=0.01),
    "wide": Shape(4_000, 120, 600),
    "wider": Shape(4_000, 1_200, 600),
    "gappy": Shape(50_000, 30, 1_500, gaps=0.02),
    "half": Shape(50_000, 12, 25_000),
    "categories": Shape(50_000, 12, 1_000, categories=40),
    "episodes": Shape(200_000, 12, 3_000, run=30),
}
FEATURES = ["read", "detect", "explain", "report", "model", "assign", "compare", "train", "predict"]
Timer = Callable[[], float]


def best_of(timer: Timer) -> float:
    """Of at least two runs, and of as many as a second allows."""
    times = [timer(), timer()]
    while sum(times) < 1 and len(times) < 50:
        times.append(timer())
    return min(times)


def seconds_for(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def cpp_timers(program: subprocess.Popen[str]) -> dict[str, Timer]:
    def time_job(name: str) -> float:
        assert program.stdin and program.stdout
        print(name, file=program.stdin, flush=True)
        return float(program.stdout.readline())

    return {name: partial(time_job, name) for name in FEATURES}


def command_timers(table: Path, middle: str) -> dict[str, Timer]:
    model, classifier = table.with_name("model.json"), table.with_name("classifier.json")
    commands: dict[str, list[str | Path]] = {
        "detect": ["detect", table],
        "explain": ["explain", table],
        "report": ["explain", table, "--report", os.devnull],
        "model": ["explain", table, "--model", model],
        "assign": ["assign", model, table, "--csv", os.devnull],
        "compare": ["compare", table, "--split", middle],
        "train": ["bayes", "train", table, "--label", "outlier", "--model", classifier],
        "predict": ["bayes", "predict", classifier, table],
    }

    def run(words: list[str | Path]) -> None:
        command = [PROGRAMS / "lpexplain", *words, "--quiet"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    return {name: partial(seconds_for, partial(run, words)) for name, words in commands.items()}


def python_timers(frame: pd.DataFrame, middle: str) -> dict[str, Timer]:
    readings = frame.filter(like="reading")
    mixed = readings.join(frame.filter(regex="site|kind"))
    explain = partial(lpexplain.explain, frame, progress=False, device="cpu")
    model = cache(lambda: explain().model)

    def train() -> Any:
        return lpexplain.NaiveBayes().fit(mixed, frame["outlier"])

    # The best run is one that finds the model or the classifier made.
    classifier = cache(train)
    calls: dict[str, Callable[[], Any]] = {
        "explain": explain,
        "report": lambda: explain().to_html(),
        "model": lambda: explain().save_model(os.devnull),
        "assign": lambda: model().assign(frame, progress=False, device="cpu").to_frame(),
        "compare": lambda: lpexplain.compare(frame, split=middle, progress=False),
        "train": train,
        "predict": lambda: classifier().predict_proba(mixed),
    }
    return {name: partial(seconds_for, call) for name, call in calls.items()}


def time_table(shape: Shape, folder: Path) -> None:
    frame, table = plant_log(shape), folder / "log.csv"
    frame.to_csv(table, index=False)
    middle = str(frame["time"][shape.rows // 2])
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [PROGRAMS / "time_jobs", table], stdin=pipe, stdout=pipe, text=True
    ) as cpp:
        interfaces = {
            "C++": cpp_timers(cpp),
            "Command": command_timers(table, middle),
            "Python": python_timers(frame, middle),
        }
        for interface, timers in interfaces.items():
            cells = [f"{1000 * best_of(timers[k]):,.1f}" if k in timers else "" for k in FEATURES]
            title = shape if interface == "C++" else ""
            print(f"| {title} | {interface} |", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", default=",".join(SHAPES), help="default: %(default)s")
    names = parser.parse_args().only.split(",")
    if unknown := set(names) - SHAPES.keys():
        parser.error(f"--only takes {', '.join(SHAPES)}, not {min(unknown)!r}")

    print("| Table | In ms, through |", " | ".join(FEATURES), "|")
    print("|---|---|" + "--:|" * len(FEATURES))
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            time_table(SHAPES[name], Path(folder))


if __name__ == "__main__":
    main()
