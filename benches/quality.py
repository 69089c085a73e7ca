#!/usr/bin/env python3
"""Measures every method and peer on every data set, and rewrites the tables of docs/accuracy.md."""

import csv
import json
import subprocess
import tempfile
from pathlib import Path
from statistics import mean

from harness import HERE, arguments, markdown, peer, replace_table, run
from score import score

PAGE = HERE.parent / "docs" / "accuracy.md"
SETS = ["weibo15", "films", "divorce", "events", "headlines", "hot-leads"]
NUMERIC_SETS = ["yeast", "scene", "emotions", "medical"]
METHODS = ["fused", "aml", "bml", "mlknn", "knn"]
PEERS = ["svm", "fasttext", "fast-knn", "skmultilearn"]
# It holds the distances of all pairs in memory.
TOO_LARGE = {("skmultilearn", "hot-leads")}
PARTS = {
    "families": "word families",
    "svm": "the SVM",
    "bayes": "naive Bayes",
    "vote": "the neighbour vote",
    "pairs": "label pairs",
    "pruning": "pruning (exact search)",
}
Figures = dict[str, float]


def pair(figures: Figures | None) -> str:
    return f"{figures['average_precision']:.3f} / {figures['micro_f1']:.3f}" if figures else "not run"


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as source:
        return list(csv.DictReader(source))


def calibration_error(tagged: Path) -> float:
    """The expected calibration error of the scores of 0.1 and over, in ten bins."""
    bins: list[list[float]] = [[] for _ in range(10)]
    for row in read(tagged):
        for column, cell in row.items():
            if column.startswith("score:") and float(cell) >= 0.1:
                is_true = column.removeprefix("score:") in row["labels"].split("|")
                bins[min(int(float(cell) * 10), 9)].append(float(cell) - is_true)
    return sum(abs(sum(gaps)) for gaps in bins) / sum(map(len, bins))


class Bench:
    def __init__(self, weitag: Path, data: Path, scratch: Path) -> None:
        self.weitag, self.data, self.scratch = weitag, data, scratch
        self.model, self.peer_model, self.tagged = scratch / "model", scratch / "peer", scratch / "tagged.csv"

    def evaluate(self, train: Path, test: Path, *options: str) -> list[Figures]:
        command: list[str | Path] = [self.weitag, "eval", train, "--test", test, "--json", *options]
        results: list[Figures] = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["results"]
        return results

    def split(self, name: str) -> tuple[Path, Path]:
        if name in NUMERIC_SETS:
            return self.data / name / f"{name}-train.arff", self.data / name / f"{name}-test.arff"
        return self.data / name / "train.csv", self.data / name / "test.csv"

    def tag_and_score(self, test: Path, *options: str | Path) -> Figures:
        run([self.weitag, "tag", test, "-o", self.tagged, *options])
        return score(str(self.tagged))

    def of_peer(self, name: str, data_set: str) -> Figures | None:
        if (name, data_set) in TOO_LARGE:
            return None
        train, test = self.split(data_set)
        run(peer("train", name, train, self.peer_model))
        run(peer("tag", name, self.peer_model, test, self.tagged))
        return score(str(self.tagged))

    def methods_and_peers(self) -> None:
        ours = [self.evaluate(*self.split(name), "--method", ",".join(METHODS)) for name in SETS]
        peers = [[self.of_peer(one, name) for one in PEERS] for name in SETS]
        rows = [[f"`{method}`", *(pair(results[at]) for results in ours)] for at, method in enumerate(METHODS)]
        rows += [[f"peer `{one}`", *(pair(results[at]) for results in peers)] for at, one in enumerate(PEERS)]
        best = [max(figures["average_precision"] for figures in results if figures) for results in peers]
        cuts = [1 - (1 - results[0]["average_precision"]) / (1 - top) for results, top in zip(ours, best)]
        rows.append([f"Cut in ranking error (mean {mean(cuts):.1%})", *(f"{cut:.1%}" for cut in cuts)])
        replace_table(PAGE, "methods", markdown(["", *SETS], rows))

    def parts(self) -> None:
        variants: dict[str, list[str]] = {"all of `fused`": []} | {
            f"without {what}": ["--without", part] for part, what in PARTS.items()
        }
        rows = [
            [what, *(f"{self.evaluate(*self.split(name), *options)[0]['average_precision']:.4f}" for name in SETS)]
            for what, options in variants.items()
        ]
        errors = []
        for name in SETS:
            train, test = self.split(name)
            run([self.weitag, "train", train, "-o", self.model])
            self.tag_and_score(test, "-m", self.model)
            errors.append(f"{calibration_error(self.tagged):.3f}")
        replace_table(PAGE, "parts", markdown(["", *SETS], rows))
        replace_table(PAGE, "calibration", markdown(["", *SETS], [["Expected calibration error", *errors]]))

    def numeric(self) -> None:
        ours = [self.evaluate(*self.split(name), "--method", ",".join(METHODS)) for name in NUMERIC_SETS]
        rows = [[f"`{method}`", *(pair(results[at]) for results in ours)] for at, method in enumerate(METHODS)]
        replace_table(PAGE, "numeric", markdown(["", *NUMERIC_SETS], rows))

    def without_labels(self) -> None:
        _, test = self.split("weibo15")
        jobs: list[tuple[str, str, Path, list[str | Path]]] = [
            ("built-in", "weibo15", test, []),
            ("built-in", "feed", self.data / "feed" / "test.csv", []),
            ("built-in", "`corpus/test.csv`", HERE.parent / "corpus" / "test.csv", []),
        ]
        rows = []
        for model, name, path, options in jobs:
            figures = self.tag_and_score(path, *options)
            untagged = [not row["tags"] for row in read(self.tagged) if row["labels"] == "无"]
            error = f"{calibration_error(self.tagged):.3f}"
            rows.append([model, name, pair(figures), error, f"{mean(untagged):.0%}" if untagged else "has none"])
        header = [
            "Model",
            "Test posts",
            "Avg. precision / micro-F1",
            "Calibration error",
            "No-topic posts left untagged",
        ]
        replace_table(PAGE, "unlabelled", markdown(header, rows))


def main() -> None:
    tables = ["without_labels", "numeric", "parts", "methods_and_peers"]
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=tables, default=tables)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for table in args.only:
            getattr(Bench(args.weitag, args.data, Path(scratch)), table)()


if __name__ == "__main__":
    main()
