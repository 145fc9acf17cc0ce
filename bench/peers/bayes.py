"""Times `lpexplain bayes train` and `predict` beside pandas and scikit-learn, from the same file.

    python bench/peers/bayes.py [--tables mixed,text] [--sms FILE] [--threads 2]

Both sides go from a CSV file to a saved model, then from that model and file to a CSV file of
probabilities, which must agree. Our time is the whole process; the peer's leaves out starting
Python and its imports. Each time is the best of its runs. Prints Markdown.
"""

import argparse
import csv
import os
import pickle
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from compare_stack import OUR_RUNS, best_time, time_process
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB

CLASSES = np.array(["ash", "birch", "cedar"])
VALUES = np.array(["red", "green", "blue", "yellow", "black", "white", "orange", "violet"])
# Rows, and columns of numbers, of categories and of text.
SHAPES = {
    "numbers": (1_000_000, 20, 0, 0),
    "categories": (1_000_000, 0, 20, 0),
    "mixed": (1_000_000, 10, 10, 0),
    "text": (200_000, 0, 0, 1),
}


def messages(truth: Any, rng: np.random.Generator) -> list[str]:
    """About 25 words each, by Zipf's law over 50,000. Each class favours some of its own."""
    letters = list("abcdefghijklmnopqrstuvwxyz")
    words = np.array(["".join(rng.choice(letters, 2 + k % 8)) for k in range(50_000)], object)
    shares = 1 / np.arange(1, len(words) + 1)
    lengths = rng.poisson(24, len(truth)) + 1
    drawn = rng.choice(len(words), lengths.sum(), p=shares / shares.sum())
    own = np.repeat(truth, lengths) * (rng.random(len(drawn)) < 0.1)
    rows = np.split(words[(drawn + 100 * own) % len(words)], np.cumsum(lengths)[:-1])
    return [" ".join(row).capitalize() + "." for row in rows]


def write_table(name: str, path: Path) -> None:
    rows, numbers, categories, texts = SHAPES[name]
    rng = np.random.default_rng(0)
    truth = rng.integers(len(CLASSES), size=rows)
    columns = {"label": CLASSES[truth]}
    for j in range(numbers):
        columns[f"number{j}"] = rng.normal(truth / 4).round(5)
    for j in range(categories):
        columns[f"category{j}"] = VALUES[(rng.geometric(0.3, rows) + truth) % len(VALUES)]
    if texts:
        columns["text"] = np.array(messages(truth, rng), object)
    pd.DataFrame(columns).to_csv(path, index=False)


def copy_sms(source: Path, path: Path) -> None:
    options = {"sep": "\t", "quoting": csv.QUOTE_NONE, "names": ["label", "text"]}
    pd.read_csv(source, **options).to_csv(path, index=False)


@dataclass
class Peer:
    """One scikit-learn classifier for each kind of column, fed the quickest way that we know."""

    table: Path
    model: Path
    predictions: Path

    def read(self, category_types: Any) -> Any:
        return pd.read_csv(self.table, dtype=category_types, na_filter=False)

    def train(self) -> None:
        names = pd.read_csv(self.table, nrows=0).columns
        frame = self.read({name: "category" for name in names if name[0] in "lc"})
        words = CountVectorizer()
        fitted = {
            kind: kind().fit(cells, frame["label"].cat.codes)
            for kind, cells in features(frame, words.fit_transform).items()
        }
        types = frame.select_dtypes("category").dtypes.to_dict()
        self.model.write_bytes(pickle.dumps((fitted, words, types)))

    def probabilities(self) -> Any:
        fitted, words, types = pickle.loads(self.model.read_bytes())
        parts = features(self.read(types), words.transform)
        counts = next(iter(fitted.values())).class_count_
        prior = np.log(counts / counts.sum())
        joint = sum(fitted[kind].predict_joint_log_proba(parts[kind]) - prior for kind in parts)
        classes = types["label"].categories
        return pd.DataFrame(softmax(joint + prior, axis=1), columns=classes)

    def write(self, probabilities: Any) -> None:
        frame = probabilities.add_prefix("p_")
        frame.insert(0, "prediction", probabilities.columns[probabilities.to_numpy().argmax(1)])
        frame.to_csv(self.predictions, index_label="row")


def features(frame: Any, count_words: Callable[[Any], Any]) -> dict[Any, Any]:
    parts = {}
    if not (numbers := frame.filter(like="number")).empty:
        parts[GaussianNB] = numbers.to_numpy()
    if not (categories := frame.filter(like="category")).empty:
        parts[CategoricalNB] = np.array([frame[name].cat.codes for name in categories]).T
    if "text" in frame:
        parts[MultinomialNB] = count_words(frame["text"])
    return parts


def compare(table: Path, arguments: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        peer = Peer(table, folder / "peer.pickle", folder / "peer.csv")
        their_training = best_time(peer.train, arguments.runs)
        their_computing = best_time(peer.probabilities, arguments.runs)
        theirs = peer.probabilities()
        their_prediction = their_computing + best_time(lambda: peer.write(theirs), arguments.runs)

        def our_time(*words: object) -> float:
            command = [arguments.command, "bayes", *words, "--threads", arguments.threads]
            return min(time_process([str(word) for word in command]) for _ in range(OUR_RUNS))

        model, predictions = folder / "model.json", folder / "ours.csv"
        training = our_time("train", table, "--label", "label", "--model", model)
        prediction = our_time("predict", model, table, "--csv", predictions)
        gap = np.abs(pd.read_csv(predictions).filter(like="p_").to_numpy() - theirs).max(axis=None)

    print(
        f"| {table.stem} | {len(theirs):,} | {1000 * training:.1f} | {1000 * their_training:.0f} "
        f"| {their_training / training:.1f} | {1000 * prediction:.1f} "
        f"| {1000 * their_prediction:.0f} ({1000 * their_computing:.0f}) "
        f"| {their_prediction / prediction:.1f} "
        f"| {(their_training + their_prediction) / (training + prediction):.1f} | {gap:.0e} |",
        flush=True,
    )
    if gap > 1e-6:  # GaussianNB adds a little to every variance.
        raise SystemExit("the two sides disagree")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--command", type=Path, default="build/release/bin/lpexplain")
    parser.add_argument("--tables", default=",".join(SHAPES))
    parser.add_argument("--sms", type=Path, help="also time the SMS Spam Collection in this file")
    parser.add_argument("--folder", type=Path, default="build/bayes", help="keeps the tables")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--runs", type=int, default=3, help="of the peer, on each table")
    arguments = parser.parse_args()

    arguments.folder.mkdir(parents=True, exist_ok=True)
    tables = [arguments.folder / f"{name}.csv" for name in arguments.tables.split(",") if name]
    for table in tables:
        if not table.exists():
            write_table(table.stem, table)
    if arguments.sms:
        tables.append(arguments.folder / "sms.csv")
        copy_sms(arguments.sms, tables[-1])

    starting = [sys.executable, "-c", "import pandas, sklearn.naive_bayes"]
    start = min(time_process(starting) for _ in range(arguments.runs))
    print(f"Threads: {arguments.threads}. Times are in ms. The peer's start: {1000 * start:.0f}.\n")
    print(
        "| Table | Rows | Train | Peer | Ratio | Predict | Peer (before writing) | Ratio "
        "| Ratio of both | Largest difference |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|")
    for table in tables:
        compare(table, arguments)


if __name__ == "__main__":
    main()
