"""Episodes, detection over time and `compare`, on servers whose incidents are known."""

import io
import json
import subprocess
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import measures as m
import numpy as np
import pandas as pd
from cases import Frame
from cause_tables import cause_frame, cause_truth
from goals import Goal, at_least
from runs import Runs
from sklearn.ensemble import IsolationForest
from tables import Flags

SAME_ALARM = 10  # Flagged rows that are no farther apart are one alarm.


class Incident(NamedTuple):
    first: int
    end: int
    blamed: set[str]

    def share_among(self, ranked: Sequence[str]) -> float:
        """Of the blamed columns, among the first as many."""
        return len(self.blamed & set(ranked[: len(self.blamed)])) / len(self.blamed)


def table_names(runs: Runs, pattern: str = "*") -> list[str]:
    paths = sorted((runs.data / "causes").glob(f"{pattern}.csv.gz"))
    return [path.name.removesuffix(".csv.gz") for path in paths]


def servers(runs: Runs) -> Iterator[tuple[Frame, list[Incident]]]:
    for name in table_names(runs, "server_*"):
        known = [
            Incident(
                rows["row"].min(), rows["row"].max() + 1, {*rows["columns"].iloc[0].split("|")}
            )
            for _, rows in cause_truth(runs.data, name).groupby("kind")
        ]
        yield cause_frame(runs.data, name), known


def output(runs: Runs, verb: str, table: Frame | Path, *options: str) -> str:
    if not isinstance(table, Path):
        table.to_csv(runs.scratch / "log.csv", index=False)
        table = runs.scratch / "log.csv"
    command = [str(runs.command), verb, str(table), "--quiet", *options]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def answer(runs: Runs, verb: str, table: Frame | Path, *options: str) -> Any:
    return json.loads(output(runs, verb, table, "--json", "-", *options))


def named_columns(episodes: list[Any], incident: Incident) -> list[str]:
    """Those of the first episode that is at least half the same rows."""
    for episode in episodes:
        first, end = episode["first_row"], episode["last_row"] + 1
        shared = min(end, incident.end) - max(first, incident.first)
        if 2 * shared >= max(end - first, incident.end - incident.first):
            return [column["name"] for column in episode["columns"]]
    return []


def with_false_runs(frame: Frame, draws: np.random.Generator) -> Frame:
    """The ordinary rows, of which 20 runs of 3 to 100 are called outliers."""
    ordinary = frame[frame["outlier"] == 0]
    marks = np.zeros(len(ordinary), int)
    for part in np.array_split(marks, 20):
        first = draws.integers(len(part) // 4)
        part[first : first + round(np.exp(draws.uniform(np.log(3), np.log(100))))] = 1
    return ordinary.assign(outlier=marks)


def episode_goals(runs: Runs) -> Iterator[Goal]:
    draws = np.random.default_rng(0)
    shares, firsts, clear, falsely_clear, shuffled = [], [], [], [], []
    for frame, known in servers(runs):
        episodes = answer(runs, "explain", frame)["episodes"]
        clear += [episode["columns"][0]["clear"] for episode in episodes]
        for incident in known:
            named = named_columns(episodes, incident)
            shares.append(incident.share_among(named))
            firsts.append(bool(incident.blamed & set(named[:1])))
        for episode in answer(runs, "explain", with_false_runs(frame, draws))["episodes"]:
            falsely_clear += [column["clear"] for column in episode["columns"]]
        scattered = frame.assign(outlier=draws.permutation(frame["outlier"]))
        shuffled.append(len(answer(runs, "explain", scattered)["episodes"]))
    yield at_least("Incidents: blamed columns among the first as many", m.mean(shares), 0.88)
    yield at_least("Incidents whose first column was blamed", m.mean(firsts), 0.84)
    yield at_least("Episodes with a clear column", m.mean(clear), 0.9)
    share = m.mean(falsely_clear)
    yield (
        "Columns called clear in runs of ordinary rows",
        "under 0.05",
        f"{share:.3f}",
        share < 0.05,
    )
    yield "Episodes in shuffled labels", "0", str(sum(shuffled)), sum(shuffled) == 0


def rows_a_day(frame: Frame) -> int:
    return int(pd.Timedelta(days=1) / pd.to_datetime(frame["time"]).diff().median())


def metrics(frame: Frame) -> Frame:
    return frame.drop(columns=["time", "outlier"])


def rolling_z(frame: Frame) -> Any:
    """Each row's largest z-score against the day before it."""
    earlier = metrics(frame).shift().rolling(rows_a_day(frame), min_periods=30)
    deviates = (metrics(frame) - earlier.mean()) / earlier.std().replace(0, np.nan)
    return deviates.abs().max(axis=1).fillna(0).to_numpy()


def forest_scores(frame: Frame) -> Any:
    return -IsolationForest(random_state=0).fit(metrics(frame)).score_samples(metrics(frame))


def detection_rows(runs: Runs) -> Iterator[Sequence[str]]:
    logs = list(servers(runs))
    days = sum(len(frame) / rows_a_day(frame) for frame, _ in logs)

    def merits(flags: list[Flags]) -> tuple[float, float, float]:
        found, false, wrong = [], 0, []
        for flagged, (frame, known) in zip(flags, logs, strict=True):
            labels, rows = frame["outlier"].to_numpy() == 1, np.flatnonzero(flagged)
            found += [flagged[incident.first : incident.end].any() for incident in known]
            alarms = np.split(rows, np.flatnonzero(np.diff(rows) > SAME_ALARM) + 1)
            false += sum(not labels[run[0] : run[-1] + 1].any() for run in alarms if len(run))
            wrong.append(flagged[~labels])
        return m.mean(found), false / days, float(np.concatenate(wrong).mean())

    def row(name: str, flags: list[Flags]) -> Sequence[str]:
        found, false, wrong = merits(flags)
        return name, f"{found:.2f}", f"{false:.2f}", f"{wrong:.3f}"

    def detected(frame: Frame) -> Flags:
        table = pd.read_csv(io.StringIO(output(runs, "detect", frame.drop(columns="outlier"))))
        return np.asarray(table.sort_values("row")["outlier"] == 1)

    yield "Detector", "Incidents found", "False alarms a day", "Ordinary rows flagged"
    ours = [detected(frame) for frame, _ in logs]
    yield row("`lpexplain detect`", ours)
    found, false, _ = merits(ours)
    peers: list[tuple[str, Callable[[Frame], Any], float]] = [
        ("scikit-learn's forest", forest_scores, 0.5),
        ("Rolling z-score", rolling_z, 3),
    ]
    for name, score, usual in peers:
        scores = [score(frame) for frame, _ in logs]
        yield row(f"{name}, above {usual}", [each > usual for each in scores])
        bars = np.quantile(np.concatenate(scores), 1 - np.geomspace(1e-4, 0.3, 100))
        tried = [[each > bar for each in scores] for bar in bars]
        results = [merits(flags) for flags in tried]
        as_quiet = max(k for k, result in enumerate(results) if result[1] <= false or k == 0)
        as_keen = next((k for k, result in enumerate(results) if result[0] >= found), -1)
        yield row(f"{name}, with as few false alarms", tried[as_quiet])
        yield row(f"{name}, finding as many", tried[as_keen])


def comparison_goals(runs: Runs) -> Iterator[Goal]:
    def compared(frame: Frame, is_after: Any) -> Any:
        sides = frame.assign(side=np.where(is_after, "after", "before"))
        return answer(runs, "compare", sides, "--by", "side=after")

    changed = []
    for name in table_names(runs):
        frame = cause_frame(runs.data, name)
        for seed in runs.seeds:
            half = np.random.default_rng(seed).random(len(frame)) < 0.5
            changed.append(compared(frame, half)["changed"])
    result = f"{sum(changed)} of {len(changed)}"
    yield "Random halves that show a change", "1 in 20 at most", result, m.mean(changed) <= 0.05

    for days in (1, 5):
        shares, noticed = [], []
        for frame, _ in servers(runs):
            rows = days * rows_a_day(frame)
            log = frame[frame["outlier"] == 0].drop(columns="outlier")[: 2 * rows]
            is_after = np.arange(len(log)) >= rows
            shares.append(m.mean(each["clear"] for each in compared(log, is_after)["columns"]))
            raised = compared(log.assign(m1=log["m1"] + is_after * log["m1"].std()), is_after)
            noticed.append(any(c["name"] == "m1" and c["clear"] for c in raised["columns"]))
        name = f"Two ordinary stretches of {days} d: columns that changed, mean / most"
        yield name, "not all", f"{m.mean(shares):.2f} / {max(shares):.2f}", max(shares) < 1
        name = "The same, with one column raised by its standard deviation: found"
        yield name, "-", f"{sum(noticed)} of {len(noticed)}", True
