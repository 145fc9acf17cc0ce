"""What the default settings are meant to reach, and whether they do."""

from collections.abc import Iterator

import measures as m
from runs import Runs
from tables import HICS_TABLES, PAPER_TABLES

Goal = tuple[str, str, str, bool]  # The measure, its goal, its result, and whether it is met.


def at_least(name: str, result: float, goal: float) -> Goal:
    return name, f"{goal:.2f}", f"{result:.3f}", result >= goal


def hics_pairs(runs: Runs) -> Goal:
    right = [
        hit
        for name in HICS_TABLES
        for answer in runs.hics(name)
        for hit, width in zip(
            m.holds_cause(answer.table, answer.best_pairs),
            m.cause_widths(answer.table),
            strict=True,
        )
        if width == 2
    ]
    return at_least("HiCS outliers planted in two columns: best pair right", m.mean(right), 0.99)


def right_groups(runs: Runs, scenario: str, least_index: float = 0) -> Goal:
    answers = runs.planted(scenario)
    right, index = int(sum(map(m.right_count, answers))), m.average(m.rand_index, answers)
    return (
        f"Right count, and ARI: {scenario}",
        f"always, {least_index:.2f}" if least_index else "always",
        f"{right} of {len(answers)}, {index:.3f}",
        right == len(answers) and index >= least_index,
    )


def verdicts(runs: Runs) -> Iterator[Goal]:
    for company in ("alone", "and marginal", "and hidden", "and other shapes"):
        share = m.average(m.decoys_clear, runs.planted(f"random rows {company}"))
        yield f"Random rows called clear: {company}", "under 0.07", f"{share:.3f}", share < 0.07
    for scenario in ("hidden", "other shapes"):
        share = m.average(m.planted_clear, runs.planted(scenario))
        yield at_least(f"Planted outliers called clear: {scenario}", share, 0.9)


def paper_tables(runs: Runs) -> Iterator[Goal]:
    for plots, goal in ((1, 0.89), (3, 0.95)):
        least = min(m.average(m.incrimination(plots), runs.real(name)) for name in PAPER_TABLES)
        yield at_least(f"The paper's six: lowest incrimination by the first {plots}", least, goal)
    stable = sum(m.stability(runs.real(name)) >= 0.85 for name in PAPER_TABLES)
    yield "The paper's six: ARI between seeds of 0.85", "5 of 6", f"{stable} of 6", stable >= 5
    gain = m.mean(
        m.average(m.visible, runs.real(name))
        - m.average(m.visible, runs.real(name, ("--method", "paper")))
        for name in PAPER_TABLES
    )
    yield at_least("The paper's six: share visible, above `--method paper`", gain, 0.12)


def goals(runs: Runs) -> Iterator[Goal]:
    yield hics_pairs(runs)
    yield right_groups(runs, "marginal", 0.98)
    for family in ("hidden", "other shapes"):
        for variant in ("", ", skewed", ", 300/100/30/10"):
            yield right_groups(runs, family + variant, 0.95)
    yield right_groups(runs, "one column")
    yield right_groups(runs, "two single columns")
    yield from verdicts(runs)
    yield from paper_tables(runs)
