"""Measures how right, stable and honest the explanations are. Prints Markdown.

    python bench/quality/scoreboard.py DATA_FOLDER [--only goals,planted] [--seeds 5] [--keep DIR]

measures.py defines the measures. The sections on causes list their misses on standard error.
"""

import argparse
import math
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import chance
import known_causes as known
import measures as m
import numpy as np
import planted_laws
import server_logs
from cause_tables import KIND_TABLES, incidents
from goals import Goal, goals
from runs import DEFAULT, Answer, Options, Runs
from scenarios import DECOY, HELD_OUT, SCENARIOS
from tables import HELD_OUT_TABLES, HICS_TABLES, PAPER_TABLES

Row = Sequence[str]

METHODS: dict[str, Options] = {
    "default": DEFAULT,
    "knn": ("--scorer", "knn"),
    "paper": ("--method", "paper"),
    "lookout": ("--method", "lookout", "--plots", "8"),  # Enough for every planted group.
}
STEPS = ("insertion", "warp", "sharpen", "embed", "cluster", "refine", "regroup", "weights")
EVIDENCE = ("contrast", "blocks")
LAMBDAS = ("1", "3", "5", "10")
REAL_TABLES = PAPER_TABLES | HELD_OUT_TABLES


def figures(*values: float, digits: int = 2) -> str:
    return " / ".join("-" if math.isnan(value) else f"{value:.{digits}f}" for value in values)


def averages(answers: Sequence[Answer], *measures: m.Measure, digits: int = 2) -> str:
    return figures(*(m.average(measure, answers) for measure in measures), digits=digits)


def marked(name: str) -> str:
    return f"{name} †" if name in HELD_OUT or name in HELD_OUT_TABLES else name


def goal_rows(measure: Callable[[Runs], Iterable[Goal]], runs: Runs) -> Iterator[Row]:
    yield "Measure", "Goal", "Result", ""
    for name, goal, result, met in measure(runs):
        yield name, goal, result, "met" if met else "**missed**"


def planted_rows(runs: Runs) -> Iterator[Row]:
    yield "Right count / ARI / cause found / clear", *METHODS, "SHAP: cause found"
    for name in SCENARIOS:
        tables = {seed: runs.planted_table(name, seed) for seed in runs.seeds}
        if any(DECOY in table.groups for table in tables.values()):
            continue
        measures = m.right_count, m.rand_index, m.cause_found, m.clear
        ours = [averages(runs.planted(name, options), *measures) for options in METHODS.values()]
        shap = m.mean(
            m.mean(m.holds_cause(table, m.shap_columns(table, seed)))
            for seed, table in tables.items()
        )
        yield marked(name), *ours, figures(shap)


def verdict_rows(runs: Runs) -> Iterator[Row]:
    yield "Called clear: random rows / planted ones", *METHODS
    for name in SCENARIOS:
        if name.startswith("random rows"):
            each = [runs.planted(name, options) for options in METHODS.values()]
            yield marked(name), *(averages(a, m.decoys_clear, m.planted_clear) for a in each)


def hics_rows(runs: Runs) -> Iterator[Row]:
    def pooled(options: Options) -> list[Answer]:
        return [answer for name in HICS_TABLES for answer in runs.hics(name, options)]

    cases = [(runs.hics_table(name), seed) for name in HICS_TABLES for seed in runs.seeds]
    widths = np.concatenate([m.cause_widths(table) for table, _ in cases])
    shap = np.concatenate([m.holds_cause(t, m.shap_columns(t, seed)) for t, seed in cases])
    kinds = {"2 columns": widths == 2, "3 to 5 columns": widths > 2}
    yield (
        "Best pair right / shown pair right / clear",
        *(
            f"{int(kind.sum()) // len(runs.seeds)} outliers in {name}"
            for name, kind in kinds.items()
        ),
    )
    for method, options in METHODS.items():
        answers = pooled(options)
        flags = (
            np.concatenate([m.holds_cause(a.table, a.best_pairs) for a in answers]),
            np.concatenate([m.holds_cause(a.table, a.shown_pairs) for a in answers]),
            np.concatenate([a.clear for a in answers]),
        )
        yield method, *(figures(*(m.mean(f[kind]) for f in flags)) for kind in kinds.values())
    yield "SHAP: top columns right", *(figures(m.mean(shap[kind])) for kind in kinds.values())


def real_rows(runs: Runs) -> Iterator[Row]:
    yield "Visible / ARI between seeds (groups)", *METHODS
    for name in REAL_TABLES:
        cells = []
        for options in METHODS.values():
            answers = runs.real(name, options)
            fewest, *_, most = sorted(2 * [answer.group_count for answer in answers])
            groups = f"{fewest} to {most}" if most > fewest else str(most)
            cells.append(
                f"{figures(m.average(m.visible, answers), m.stability(answers))} ({groups})"
            )
        yield marked(name), *cells


def flaw_rows(runs: Runs) -> Iterator[Row]:
    measures = {
        "Called clear": m.clear,
        "In a group that mixes opposites": m.in_mixed_groups,
        "First plot is of twin columns": m.led_by_twins,
    }
    yield "Share of outliers", *map(marked, REAL_TABLES)
    for title, measure in measures.items():
        yield title, *(averages(runs.real(name), measure) for name in REAL_TABLES)


def incrimination_rows(runs: Runs) -> Iterator[Row]:
    yield "With 1 / 2 / 3 plots", *METHODS
    measures = [m.incrimination(plots) for plots in (1, 2, 3)]
    for name in PAPER_TABLES:
        yield name, *(averages(runs.real(name, each), *measures) for each in METHODS.values())


def lambda_rows(runs: Runs) -> Iterator[Row]:
    def local_and_global(name: str, options: Options) -> str:
        results = [runs.with_scores(runs.real_table(name), seed, options) for seed in runs.seeds]
        local = m.mean(answer.incrimination[0] for answer, _ in results)
        return figures(local, m.mean(m.global_incrimination(*result) for result in results))

    yield "Local / global", *(f"λ = {value}" for value in LAMBDAS)
    for name in PAPER_TABLES:
        for method in ("default", "paper"):
            budgets = [(*METHODS[method], "--lambda", value) for value in LAMBDAS]
            yield f"{name}, {method}", *(local_and_global(name, options) for options in budgets)


def step_rows(runs: Runs) -> Iterator[Row]:
    scenarios = ["hidden", "hidden, skewed", "hidden, 300/100/30/10", "other shapes"]
    single = ["one column", "two single columns", "one column, high and low"]
    yield (
        "Left out",
        *(f"ARI: {marked(name)}" for name in scenarios),
        "Right count: single columns",
        "The six: visible / ARI between seeds",
        "The three †: the same",
    )
    for step in ("nothing", *STEPS):
        options = ("--without", step) if step in STEPS else DEFAULT
        cells = [averages(runs.planted(name, options), m.rand_index) for name in scenarios]
        pooled = [answer for name in single for answer in runs.planted(name, options)]
        cells.append(averages(pooled, m.right_count))
        for names in (PAPER_TABLES, HELD_OUT_TABLES):
            each = [runs.real(name, options) for name in names]
            visible = m.mean(m.average(m.visible, answers) for answers in each)
            cells.append(figures(visible, m.mean(map(m.stability, each))))
        yield step, *cells


def law_rows(runs: Runs) -> Iterator[Row]:
    sizes = planted_laws.SIZES
    yield "ARI / Jaccard index / recovered", *(f"{rows:,} rows" for rows in sizes)
    for law in planted_laws.LAWS:
        yield law, *(figures(*planted_laws.mean_recovery(runs, law, rows)) for rows in sizes)


def evidence_rows(runs: Runs) -> Iterator[Row]:
    most_plays = 20_000  # About half of the incidents, for a twentieth of the time.
    small = [incident for incident in incidents(runs.data) if incident.plays.sum() <= most_plays]
    yield (
        "Left out",
        f"ARI: {' / '.join(KIND_TABLES)}",
        "Rules on unseen rows, F1: the same",
        "Milling's laws",
        f"The {len(small)} smallest streaming incidents",
        "HiCS causes of 3 to 5 columns",
        f"Jaccard index: {' / '.join(planted_laws.LAWS)}",
        "ARI: hidden",
    )
    for step in ("nothing", *EVIDENCE, *STEPS):
        options = DEFAULT if step == "nothing" else ("--without", step)
        planted = [
            planted_laws.mean_recovery(runs, law, planted_laws.SIZES[1], options)
            for law in planted_laws.LAWS
        ]
        yield (
            step,
            figures(*(known.kinds_found(runs, name, options) for name in KIND_TABLES)),
            figures(*(known.unseen_f1(runs, name, options) for name in KIND_TABLES)),
            str(known.laws_restated(runs, options)),
            figures(m.mean(known.is_blamed_first(runs, each, options) for each in small)),
            figures(known.wide_causes_named(runs, options)),
            figures(*(overlap for _, overlap, _ in planted)),
            averages(runs.planted("hidden", options), m.rand_index),
        )


SECTIONS: dict[str, Callable[[Runs], Iterable[Row]]] = {
    "goals": partial(goal_rows, goals),
    "planted": planted_rows,
    "verdicts": verdict_rows,
    "hics": hics_rows,
    "real": real_rows,
    "flaws": flaw_rows,
    "incrimination": incrimination_rows,
    "lambda": lambda_rows,
    "steps": step_rows,
    "kinds": partial(goal_rows, known.kind_goals),
    "rules": partial(goal_rows, known.rule_goals),
    "streaming": partial(goal_rows, known.streaming_goals),
    "blocks": partial(goal_rows, known.block_goals),
    "shuffled": partial(goal_rows, chance.shuffle_goals),
    "steadiness": partial(goal_rows, chance.steadiness_goals),
    "episodes": partial(goal_rows, server_logs.episode_goals),
    "incidents": server_logs.detection_rows,
    "compare": partial(goal_rows, server_logs.comparison_goals),
    "laws": law_rows,
    "evidence": evidence_rows,
}


def markdown(rows: Iterable[Row]) -> str:
    header, *body = rows
    lines = [f"| {' | '.join(row)} |" for row in (header, *body)]
    lines.insert(1, "|---|" + "--:|" * (len(header) - 1))
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--only", default=",".join(SECTIONS), help="default: %(default)s")
    parser.add_argument("--seeds", type=int, default=5, help="how many, from 0")
    parser.add_argument("--command", type=Path, default=Path("build/release/bin/lpexplain"))
    parser.add_argument("--keep", type=Path, help="a folder for the tables, to repeat a miss")
    arguments = parser.parse_args()
    sections = arguments.only.split(",")
    if unknown := set(sections) - set(SECTIONS):
        parser.error(f"no section {', '.join(sorted(unknown))}; choose from {', '.join(SECTIONS)}")
    if arguments.seeds < 1:
        parser.error("--seeds must be 1 or more")

    print(f"Seeds 0 to {arguments.seeds - 1}. † marks what the pair scores were not tuned on.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        runs = Runs(arguments.command, arguments.data, folder, range(arguments.seeds))
        for name in sections:
            print(f"\n## {name.capitalize()}\n\n{markdown(SECTIONS[name](runs))}", flush=True)


if __name__ == "__main__":
    main()
