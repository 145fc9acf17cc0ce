"""Tables whose groups of outliers, and the columns that make each odd, are known."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

ROWS = 10_000
COLUMNS = 16
ORDINARY = -1
DECOY = -2  # A row that is listed as an outlier and is not one.


@dataclass(frozen=True)
class Planted:
    values: Floats
    truth: Ints  # For each row: its group, ORDINARY or DECOY.
    causes: list[frozenset[int]]  # For each group, the columns that make it odd.


@dataclass(frozen=True)
class Shape:
    """Two dependent columns, and the holes where each is ordinary and the two together are not."""

    curve: Callable[[Floats, Floats], tuple[Floats, Floats]]  # From a uniform and a normal draw.
    thickness: tuple[float, float]
    holes: list[tuple[float, float]]
    hole_size: float


SHAPES = {
    "line": Shape(lambda _, z: (z, 0.95 * z), (0, 0.31), [(1, -1), (-1, 1)], 0.2),
    "curve": Shape(lambda u, _: (2 * u, 4 * u * u), (0, 0.2), [(0, 2.8)], 0.3),
    "blobs": Shape(lambda u, _: (np.sign(u), np.sign(u)), (0.25, 0.25), [(1, -1), (-1, 1)], 0.2),
    "ring": Shape(
        lambda u, _: (np.cos(np.pi * u), np.sin(np.pi * u)), (0.06, 0.06), [(0, 0)], 0.15
    ),
    "wave": Shape(lambda u, _: (u, np.sin(np.pi * u)), (0, 0.12), [(0.5, -0.6)], 0.1),
    "cross": Shape(lambda u, z: (u, u * np.sign(z)), (0.05, 0.05), [(0, 0.75), (0.75, 0)], 0.06),
    "corner": Shape(lambda u, _: (u.clip(0), (-u).clip(0)), (0.05, 0.05), [(0.6, 0.6)], 0.1),
    "steps": Shape(lambda u, _: (u, np.floor(1.5 * u + 1.5)), (0, 0.12), [(-0.7, 1.6)], 0.1),
}
TUNING_SHAPES = ("line", "curve", "blobs", "ring")
OTHER_SHAPES = ("wave", "cross", "corner", "steps")


def paired(
    rng: Generator, hidden: bool, sizes: Sequence[int], shapes: Sequence[str] = TUNING_SHAPES
) -> Planted:
    """Each group breaks one pair of columns: in a hole, or 4 deviations high in both."""
    truth = np.full(ROWS, ORDINARY)
    truth[: sum(sizes)] = np.repeat(np.arange(len(sizes)), sizes)
    blocks = []
    for group in range(COLUMNS // 2):
        shape = SHAPES[shapes[group % len(shapes)]]
        block = np.column_stack(shape.curve(rng.uniform(-1, 1, ROWS), rng.standard_normal(ROWS)))
        block += rng.standard_normal(block.shape) * shape.thickness
        scatter = rng.standard_normal(block[truth == group].shape)
        if hidden:
            block[truth == group] = (
                rng.choice(shape.holes, len(scatter)) + shape.hole_size * scatter
            )
        else:
            block[truth == group] = block.mean(0) + block.std(0) * (4 + scatter / 2)
        blocks.append(block)
    causes = [frozenset({2 * group, 2 * group + 1}) for group in range(len(sizes))]
    return Planted(np.hstack(blocks), truth, causes)


def shifted(rng: Generator, shifts: Sequence[tuple[Sequence[int], float]]) -> Planted:
    """A group of 60 for each (columns, deviations), among independent columns."""
    values = rng.standard_normal((ROWS, COLUMNS))
    truth = np.full(ROWS, ORDINARY)
    for group, (columns, shift) in enumerate(shifts):
        members = slice(60 * group, 60 * (group + 1))
        truth[members] = group
        values[members, columns] = shift + values[members, columns] / 2
    return Planted(values, truth, [frozenset(columns) for columns, _ in shifts])


def standardised(values: Floats) -> Floats:
    return np.asarray((values - values.mean(0)) / values.std(0))


def skewed(_: Generator, table: Planted) -> Planted:
    return replace(table, values=np.exp(2 * standardised(table.values)))


def with_columns(table: Planted, columns: Floats) -> Planted:
    return replace(table, values=np.column_stack([table.values, columns]))


def with_heavy_tails(rng: Generator, table: Planted) -> Planted:
    return with_columns(table, rng.standard_t(2, (ROWS, 4)))


def with_discrete(rng: Generator, table: Planted) -> Planted:
    flags, counts = rng.random((ROWS, 2)) < (0.5, 0.1), rng.poisson((1, 4), (ROWS, 2))
    return with_columns(table, np.column_stack([flags, counts, rng.random((ROWS, 4))]))


def with_leaked_label(_: Generator, table: Planted) -> Planted:
    return with_columns(table, (table.truth >= 0).astype(float))


def with_gaps(rng: Generator, table: Planted) -> Planted:
    """A tenth of the cells go missing, but none that makes a row odd."""
    gaps = rng.random(table.values.shape) < 0.1
    for group, cause in enumerate(table.causes):
        gaps[np.ix_(table.truth == group, sorted(cause))] = False
    return replace(table, values=np.where(gaps, np.nan, table.values))


def with_decoys(_: Generator, table: Planted) -> Planted:
    return replace(table, truth=np.concatenate([table.truth[:-100], np.full(100, DECOY)]))


Maker = Callable[[Generator], Planted]


def changed(make: Maker, change: Callable[[Generator, Planted], Planted]) -> Maker:
    return lambda rng: change(rng, make(rng))


MARGINAL = partial(paired, hidden=False, sizes=[40] * 5)
HIDDEN = partial(paired, hidden=True, sizes=[40] * 5)
UNEQUAL = partial(HIDDEN, sizes=[300, 100, 30, 10])
NEW_SHAPES = partial(HIDDEN, shapes=OTHER_SHAPES)

# The constants of the method were chosen on these, with seeds 100 to 113.
TUNED_ON: dict[str, Maker] = {
    "marginal": MARGINAL,
    "hidden": HIDDEN,
    "hidden, skewed": changed(HIDDEN, skewed),
    "hidden, 300/100/30/10": UNEQUAL,
    "hidden, skewed, 300/100/30/10": changed(UNEQUAL, skewed),
    "hidden, 8 groups": partial(HIDDEN, sizes=[25] * 8),
    "hidden, heavy tails": changed(HIDDEN, with_heavy_tails),
    "hidden, discrete and irrelevant": changed(HIDDEN, with_discrete),
    "hidden, missing values": changed(HIDDEN, with_gaps),
    "marginal, leaked label": changed(MARGINAL, with_leaked_label),
    "one column": partial(shifted, shifts=[([0], 5)]),
    "two single columns": partial(shifted, shifts=[([0], 5), ([1], 5)]),
    "one column, high and low": partial(shifted, shifts=[([0], 5), ([0], -5)]),
    "random rows alone": changed(partial(HIDDEN, sizes=[]), with_decoys),
    "random rows and marginal": changed(MARGINAL, with_decoys),
    "random rows and hidden": changed(HIDDEN, with_decoys),
}
HELD_OUT: dict[str, Maker] = {
    "other shapes": NEW_SHAPES,
    "other shapes, skewed": changed(NEW_SHAPES, skewed),
    "other shapes, 300/100/30/10": partial(UNEQUAL, shapes=OTHER_SHAPES),
    "random rows and other shapes": changed(NEW_SHAPES, with_decoys),
    "mild in six columns": partial(shifted, shifts=[(range(6), 2), (range(6, 12), 2)]),
}
SCENARIOS = TUNED_ON | HELD_OUT


def make_scenario(name: str, seed: int) -> Planted:
    """Rows and columns come shuffled, and each column on a scale of its own."""
    rng = np.random.default_rng([seed, *name.encode()])
    table = SCENARIOS[name](rng)
    rows, columns = (rng.permutation(size) for size in table.values.shape)
    place = np.argsort(columns)
    return Planted(
        table.values[np.ix_(rows, columns)] * np.exp(rng.uniform(-5, 7, len(columns))),
        table.truth[rows],
        [frozenset(int(place[column]) for column in cause) for cause in table.causes],
    )
