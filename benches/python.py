#!/usr/bin/env python3
"""Times the Python package beside the command and scikit-multilearn, and rewrites the table of docs/python.md."""

import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from harness import HERE, arguments, markdown, replace_table, run
from scipy.io import arff
from scipy.sparse import csr_matrix
from skmultilearn.adapt import MLkNN

PAGE = HERE.parent / "docs" / "python.md"
LABELS = {"yeast": 14, "scene": 6}
SHORT_POST = "加时赛最后三秒绝杀，主队这场赢得太险了"
TAG_A_FRAME = """
import sys, time, pandas
posts = pandas.read_csv(sys.argv[1])
start = time.perf_counter()
import weitag
weitag.tag(posts)
print(time.perf_counter() - start)
"""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(runs: int, *timers: Callable[[], float]) -> list[float]:
    """The timers take turns, so that a drift in the machine's speed hits all alike."""
    return [median(times) for times in zip(*([timer() for timer in timers] for _ in range(runs)))]


def frame_beside_command(command: Path, posts: Path, runs: int) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        ours, theirs = medians(
            runs,
            lambda: float(subprocess.check_output([sys.executable, "-c", TAG_A_FRAME, posts])),
            lambda: run([command, "tag", posts, "-o", Path(scratch) / "out.csv"]).seconds,
        )
    return [
        "Tag `posts` as a DataFrame",
        f"{ours:.2f} s",
        f"the command: {theirs:.2f} s",
        f"{ours / theirs:.2f}× its time",
    ]


def one_post() -> list[str]:
    import weitag

    tag = partial(weitag.Model.built_in().tag, SHORT_POST)
    time_each = median(seconds(tag) for _ in range(5000))
    return [f"Tag one post of {len(SHORT_POST)} characters, with a loaded model", f"{time_each * 1e6:.0f} µs", "", ""]


def read_arff(path: Path, labels: int) -> tuple[Any, Any]:
    rows = np.array(arff.loadarff(path)[0].tolist(), dtype=object).astype(float)
    return rows[:, :-labels], rows[:, -labels:].astype(int)


def mlknn_beside_peer(data: Path, name: str, runs: int) -> list[str]:
    from weitag import Classifier

    (x, y), (test, _) = (read_arff(data / name / f"{name}-{part}.arff", LABELS[name]) for part in ("train", "test"))
    ours, theirs = medians(
        runs,
        lambda: seconds(lambda: Classifier(method="mlknn", k=10).fit(x, y).predict(test)),
        lambda: seconds(lambda: MLkNN(k=10).fit(x, csr_matrix(y)).predict(test)),
    )
    return [
        f"`mlknn` on {name}, fit and predict",
        f"{ours:.3f} s",
        f"`MLkNN`: {theirs:.2f} s",
        f"{theirs / ours:.0f}× as fast",
    ]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--runs", type=int, default=5, help="runs of each job, of which the median counts")
    args = parser.parse_args()
    # The package of the same build as the command.
    subprocess.run([HERE.parent / "python" / "install", args.weitag.parent, sys.prefix], check=True)
    rows = [frame_beside_command(args.weitag, args.data / "posts" / "posts.csv", args.runs), one_post()]
    rows += [mlknn_beside_peer(args.data, name, args.runs) for name in LABELS]
    machine = f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}"
    table = markdown(["Job", "Python", "Compared with", "Ratio"], rows)
    replace_table(PAGE, "speed", f"{table}\n\nMeasured on {machine}, with a {args.weitag.parent.name} build.")


if __name__ == "__main__":
    main()
