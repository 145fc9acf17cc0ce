"""Writes scikit_learn.json: small generated tables, and scikit-learn's probabilities for them.

Run it with the packages of bench/peers/requirements.txt.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB
from sklearn.preprocessing import OrdinalEncoder

TRAINING_ROWS = 60
TEST_ROWS = 10
CLASSES = np.array(["ash", "birch", "cedar"])
PROSE = (
    "the The THE a I it's e-mail x_1 42 7 3.14 £900 café CAFÉ Straße ÜBER über Москва москва "
    "ΟΔΟΣ οδος 東京 日 ½½ naïve win! ...free... “quoted” 😀ok Ⱥb"
)

rng = np.random.default_rng(2024)
truth = rng.choice(3, TRAINING_ROWS + TEST_ROWS, p=[0.5, 0.3, 0.2])
labels = CLASSES[truth[:TRAINING_ROWS]]


def draw(values: list[str], count: int) -> list[list[str]]:
    """For each row, `count` values by its class's own distribution."""
    shares = rng.dirichlet(np.full(len(values), 2.0), len(CLASSES))
    return [rng.choice(values, count, p=shares[k]).tolist() for k in truth]


def numbers(origin: float, scale: float) -> list[float]:
    drawn = origin + scale * rng.normal(truth / 2, 1 + truth / 4)
    return [float(f"{value:.9g}") for value in drawn]


COLUMNS: dict[str, list[list[Any]]] = {
    "category": [[row[0] for row in draw(list("pqrst"[:size]), 1)] for size in (2, 3, 5)],
    "number": [numbers(0, 1), numbers(5000, 20), numbers(0, 1e-7)],
    "text": [[" ".join(row[: 1 + i % 8]) for i, row in enumerate(draw(PROSE.split(), 8))]],
}


def log_joint(kind: str, alpha: float) -> Any:
    """log P(class, values) of the test rows, by the columns of one kind."""
    cells = np.array(COLUMNS[kind]).T
    if kind == "category":
        model, x = CategoricalNB(alpha=alpha), OrdinalEncoder().fit_transform(cells)
    elif kind == "number":
        model, x = GaussianNB(var_smoothing=0), cells
    else:
        words = CountVectorizer().fit(cells[:TRAINING_ROWS, 0])
        model, x = MultinomialNB(alpha=alpha), words.transform(cells[:, 0])
    return model.fit(x[:TRAINING_ROWS], labels).predict_joint_log_proba(x[TRAINING_ROWS:])


def case(kinds: list[str], alpha: float) -> dict[str, Any]:
    prior = np.log(np.unique(labels, return_counts=True)[1] / TRAINING_ROWS)
    joint = prior + sum(log_joint(kind, alpha) - prior for kind in kinds)
    return {"kinds": kinds, "alpha": alpha, "probabilities": softmax(joint, axis=1).tolist()}


cases = [case([kind], 1) for kind in COLUMNS] + [case(list(COLUMNS), a) for a in (1, 0.25)]
expected = {"labels": labels.tolist(), "columns": COLUMNS, "cases": cases}
text = json.dumps(expected, ensure_ascii=False) + "\n"
Path(__file__).with_name("scikit_learn.json").write_text(text, encoding="utf-8")
