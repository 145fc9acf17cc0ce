"""Makes each stage's peers.json: small inputs, and what other libraries give for them.

pip install -r bench/peers/requirements.txt
PYTHONPATH=bench/peers python tests/stages/ask_peers.py
"""

import itertools
import json
from pathlib import Path
from typing import Any

import numpy as np
import python_stack
from python_stack import Floats, Integers, Settings
from scipy.linalg import eigvalsh

Record = dict[str, Any]
LONGEST_BRUTE_FORCE = 9


def listed(values: Floats) -> Any:
    return np.round(values, 7).tolist()


def classic_scores(random: np.random.Generator) -> Record:
    """A clump that masks itself, lone far rows and rows from the middle, among tied values.

    The table repeats its rows, so those that lpexplain keeps out of the trees are not missed.
    """
    rows = random.normal(size=(150, 3))
    rows[:, 1] += rows[:, 0]
    rows[:, 2] = np.round(np.exp(rows[:, 2]))
    rows[:6, :2] = random.normal([3, -3], 0.2, (6, 2))
    rows[6:9] *= 5
    rows = rows.round(2)
    copies, scored, trees = 100, 16, 10_000
    table = np.tile(rows, (copies, 1))
    cases = []
    for sample in (20, 256):
        scores = python_stack.score(table, np.arange(scored), Settings(trees=trees, sample=sample))
        cases.append({"sample": sample, "scores": listed(scores)})
    return {"rows": listed(rows), "copies": copies, "trees": trees, "cases": cases}


def match_by_brute_force(rankings: Integers, vectors: Floats, phi: float) -> Floats:
    ranks = np.arange(rankings.shape[1])
    orders = np.array(list(itertools.permutations(ranks)))
    alike = python_stack.closeness(vectors)
    graphs = [python_stack.edge_weights(ranking, rankings, alike, phi) for ranking in rankings]
    return np.array([[graph[ranks, orders].sum(1).max() for graph in row] for row in graphs])


def matchings(random: np.random.Generator) -> Record:
    vectors = random.normal(size=(40, 3)).round(2)
    vectors[1] = vectors[0]  # Ties between matchings.
    cases = []
    for length, phi in [(1, 0.9), (3, 0.5), (7, 0.9), (8, 0.9), (9, 0.7), (16, 0.9), (32, 0.95)]:
        rankings = np.array([random.permutation(length + 8)[:length] for _ in range(7)])
        rankings[5], rankings[6] = rankings[0], rankings[0, ::-1]
        solved = {"scipy": listed(python_stack.match(rankings, vectors, phi))}
        if length <= LONGEST_BRUTE_FORCE:
            solved["brute force"] = listed(match_by_brute_force(rankings, vectors, phi))
        cases.append({"phi": phi, "top_pairs": rankings.tolist(), "similarity": solved})
    return {"vectors": listed(vectors), "cases": cases}


def locally_scaled(similarity: Floats) -> Floats:
    """Zelnik-Manor and Perona's affinity, with each point's scale from its seventh neighbour."""
    distance = 1 - similarity
    scale = np.sort(distance)[:, 7]
    assert scale.min() > 0.1 * distance.max(), "lpexplain's floor on scales would come into play"
    return np.asarray(np.exp(-np.square(distance) / scale / scale[:, None]))


def eigenvalues(random: np.random.Generator) -> Record:
    """S = 1 / (1 + distance) between the first `size` points; if `apart`, 0 between groups."""
    groups = random.choice(5, 400, p=[0.4, 0.3, 0.15, 0.1, 0.05])
    points = (random.normal(0, 1.5, (5, 3))[groups] + random.normal(0, 0.6, (400, 3))).round(2)
    cases = []
    for size, apart, local in itertools.product((60, 400), (False, True), (False, True)):
        similarity = python_stack.closeness(points)
        if apart:
            similarity *= groups == groups[:, None]
        similarity = similarity[:size, :size]
        affinity = locally_scaled(similarity) if local else similarity
        top = eigvalsh(python_stack.normalised(affinity))[::-1][:20]
        cases.append({"size": size, "apart": apart, "local": local, "eigenvalues": listed(top)})
    return {"points": listed(points), "groups": groups.tolist(), "cases": cases}


def selections(random: np.random.Generator) -> Record:
    """Groups of unequal size, each with some good pairs, of which one is good for all."""
    groups = random.permutation(np.repeat(np.arange(4), [30, 16, 10, 4]))
    liking = random.random((4, 15)) ** 3
    liking[:, 0] = 0.7
    scores = (0.6 * liking[groups] + 0.4 * random.random((len(groups), 15))).round(3)
    thetas = ([1.0, 1.0, 1.0, 1.0], [0.2, 1.0, 3.0, 10.0], [1.0, 0.0, 2.0, 1.0])
    cases = []
    for budget, theta in itertools.product((0.5, 1.0, 2.0, 3.0, 5.0, 12.0, 100.0), thetas):
        _, objective = python_stack.select(scores, groups, budget, np.array(theta))
        cases.append({"lambda": budget, "theta": theta, "objective": round(objective, 5)})
    return {"scores": listed(scores), "groups": groups.tolist(), "cases": cases}


def write(stage: str, record: Record) -> None:
    """One line for each input and each case."""
    inputs = {key: value for key, value in record.items() if key != "cases"}
    lines = "".join(f'"{key}": {json.dumps(value)},\n' for key, value in inputs.items())
    cases = ",\n".join(json.dumps(case) for case in record["cases"])
    path = Path(__file__).parent / stage / "peers.json"
    path.write_text(f'{{\n{lines}"cases": [\n{cases}\n]}}\n')


if __name__ == "__main__":
    write("score", classic_scores(np.random.default_rng(1)))
    write("match", matchings(np.random.default_rng(2)))
    write("cluster", eigenvalues(np.random.default_rng(3)))
    write("select", selections(np.random.default_rng(4)))
