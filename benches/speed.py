#!/usr/bin/env python3
"""Times weitag beside the peers, whole process, and rewrites the tables of docs/speed.md."""

import csv
import random
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from harness import HERE, Command, Cost, arguments, markdown, peer, replace_table, run

PAGE = HERE.parent / "docs" / "speed.md"


def shown(cost: Cost) -> str:
    return f"{cost.seconds:.{2 if cost.seconds < 10 else 1}f} s, {cost.megabytes:.0f} MB"


def copy_rows(source: Path, target: Path, times: int = 1, step: int = 1, limit: int | None = None) -> Path:
    """Every `step`th row of a CSV file up to `limit`, `times` over. Streamed, as a child inherits our peak memory."""
    with target.open("w", encoding="utf-8", newline="") as out:
        for turn in range(times):
            with source.open(encoding="utf-8", newline="") as rows:
                kept = (row for at, row in enumerate(csv.reader(rows)) if at % step == 0 and at <= (limit or at))
                csv.writer(out).writerows(row for at, row in enumerate(kept) if at > 0 or turn == 0)
    return target


def generate_labelled(target: Path, rows: int, labels: int) -> Path:
    """Posts of random two-character words, some of which belong to the post's labels."""
    chance = random.Random(0)

    def word() -> str:
        return "".join(chr(chance.randrange(0x4E00, 0x5E00)) for _ in range(2))

    common, own = [word() for _ in range(5000)], [[word() for _ in range(12)] for _ in range(labels)]
    with target.open("w", encoding="utf-8", newline="") as out:
        table = csv.writer(out)
        table.writerow(["text", "labels"])
        for _ in range(rows):
            chosen = chance.sample(range(labels), chance.randint(1, 3))
            words = chance.choices(common, k=25) + [w for label in chosen for w in chance.choices(own[label], k=4)]
            table.writerow(["".join(chance.sample(words, len(words))), "|".join(f"L{label}" for label in chosen)])
    return target


class Bench:
    def __init__(self, weitag: Path, data: Path, scratch: Path, runs: int) -> None:
        self.weitag, self.data, self.scratch, self.runs = weitag, data, scratch, runs
        self.posts, self.out = data / "posts" / "posts.csv", scratch / "out.csv"

    def medians(self, *commands: Command) -> list[Cost]:
        """The commands take turns, so that a drift in the machine's speed hits all alike."""
        rounds = [[run(command) for command in commands] for _ in range(self.runs)]
        return [Cost(median(c.seconds for c in costs), median(c.megabytes for c in costs)) for costs in zip(*rounds)]

    def model(self, tool: str, name: str) -> Path:
        return self.scratch / f"{tool}-{name}.model"

    def train(self, tool: str, name: str) -> Command:
        source = self.data / name / "train.csv"
        if tool in ("svm", "fasttext", "fast-knn"):
            return peer("train", tool, source, self.model(tool, name))
        return [self.weitag, "train", source, "--method", tool, "-o", self.model(tool, name)]

    def tag(self, tool: str, name: str, posts: Path | None = None) -> Command:
        if tool in ("svm", "fasttext", "fast-knn"):
            return peer("tag", tool, self.model(tool, name), posts or self.posts, self.out)
        model: Command = [] if tool == "built-in" else ["-m", self.model(tool, name)]
        return [self.weitag, "tag", posts or self.posts, *model, "-o", self.out]

    def beside_peers(self) -> None:
        rows = []

        def add(job: str, ours: Cost, name: str, theirs: Cost) -> None:
            rows.append([job, shown(ours), f"`{name}` {shown(theirs)}", f"{theirs.seconds / ours.seconds:.1f}×"])

        for name in ("weibo15", "events", "hot-leads"):
            ours, svm, fasttext = self.medians(*(self.train(tool, name) for tool in ("fused", "svm", "fasttext")))
            add(f"Train on {name}", ours, "svm", svm)
            add(f"Train on {name}", ours, "fasttext", fasttext)
        built_in, ours, fasttext = self.medians(*(self.tag(t, "weibo15") for t in ("built-in", "fused", "fasttext")))
        add("Tag `posts`, built-in model", built_in, "fasttext", fasttext)
        add("Tag `posts`, weibo15 model", ours, "fasttext", fasttext)
        ours, fasttext = self.medians(self.tag("fused", "hot-leads"), self.tag("fasttext", "hot-leads"))
        add("Tag `posts`, hot-leads model", ours, "fasttext", fasttext)
        one = copy_rows(self.posts, self.scratch / "one.csv", limit=1)
        ours, fasttext = self.medians(self.tag("built-in", "", one), self.tag("fasttext", "weibo15", one))
        add("Tag one post, built-in model", ours, "fasttext", fasttext)
        for name in ("weibo15", "hot-leads"):
            tools = ("mlknn", "aml", "fast-knn")
            costs = self.medians(*(step(tool, name) for tool in tools for step in (self.train, self.tag)))
            both = [Cost(a.seconds + b.seconds, max(a.megabytes, b.megabytes)) for a, b in zip(costs[::2], costs[1::2])]
            for tool, cost in zip(tools[:2], both):
                add(f"`{tool}`: train on {name}, tag `posts`", cost, "fast-knn", both[2])
        replace_table(PAGE, "peers", markdown(["Job", "weitag", "Peer", "weitag is faster by"], rows))

    def scaling(self) -> None:
        def times(count: int) -> Command:
            return self.tag("built-in", "", copy_rows(self.posts, self.scratch / f"x{count}.csv", times=count))

        titles, weibo = self.data / "hot-titles" / "train.csv", self.data / "weibo15" / "train.csv"
        tenth, saved = copy_rows(titles, self.scratch / "tenth.csv", step=10), self.scratch / "model"
        hundred_thousand, million = times(2), times(20)
        pairs: list[tuple[str, Command, Command]] = [
            (
                "Tag 100,000 posts on two threads; then on one",
                [*hundred_thousand, "--threads=2"],
                [*hundred_thousand, "--threads=1"],
            ),
            ("Tag 100,000 posts; then a million", hundred_thousand, million),
            (
                "Train on a tenth of hot-titles; then on all",
                [self.weitag, "train", tenth, "-o", saved],
                [self.weitag, "train", titles, "-o", saved],
            ),
            (
                "weibo15: `eval --method aml`; then `tune` (720 settings, and `fused`)",
                [self.weitag, "eval", weibo, "--method", "aml"],
                [self.weitag, "tune", weibo],
            ),
        ]
        rows = []
        for job, first, second in pairs:
            a, b = self.medians(first, second)
            rows.append([job, shown(a), shown(b), f"{b.seconds / a.seconds:.1f}"])
        replace_table(
            PAGE, "scaling", markdown(["Two jobs", "The first job", "The second job", "Second ÷ first"], rows)
        )

    def other_jobs(self) -> None:
        weibo, saved = self.data / "weibo15", self.scratch / "model"
        wide = generate_labelled(self.scratch / "wide.csv", rows=20_000, labels=1000)
        jobs: list[tuple[str, Sequence[str | Path]]] = []
        for kind in ("tsv", "jsonl", "json", "xlsx"):
            table = self.scratch / f"tagged.{kind}"
            jobs.append((f"Tag `posts`, CSV to {kind}", ["tag", self.posts, "-o", table]))
            jobs.append((f"Tag that {kind} file again, to CSV", ["tag", table, "-o", self.out]))
        jobs += [
            (f"Tag `posts --method {m}`", ["tag", self.posts, "--method", m, "-o", self.out]) for m in ("aml", "knn")
        ]
        jobs += [
            ("Tag `posts` with `--report`", ["tag", self.posts, "-o", self.out, "--report", self.scratch / "report"]),
            ("Tag hot-titles (170,000 short texts)", ["tag", self.data / "hot-titles" / "train.csv", "-o", self.out]),
            ("Tag films (1,536 long texts)", ["tag", self.data / "films" / "train.csv", "-o", self.out]),
            ("Train on 20,000 generated posts, 1,000 labels", ["train", wide, "-o", saved]),
            ("Tag those posts with that model", ["tag", wide, "-m", saved, "-o", self.out]),
            ("Train on `posts` from seed words", ["train", self.posts, "--seeds", weibo / "seeds.txt", "-o", saved]),
            ("`eval --method all` on weibo15", ["eval", weibo / "train.csv", "--method", "all"]),
            ("`eval --report` on weibo15", ["eval", weibo / "train.csv", "--report", self.scratch / "report"]),
            ("`explain` one post", ["explain", "讲女排夺冠的电影今天上映"]),
            ("`inspect` `posts`", ["inspect", self.posts]),
        ]
        costs = self.medians(*([self.weitag, *words] for _, words in jobs))
        rows = [[job, shown(cost)] for (job, _), cost in zip(jobs, costs)]
        library = self.weitag.parent / "examples" / "tag_lines"
        rows.append(
            [
                "The library on the lines of `posts` (`examples/tag_lines.rs`)",
                shown(self.medians([library, self.posts])[0]),
            ]
        )
        replace_table(PAGE, "jobs", markdown(["Job", "weitag"], rows))


def main() -> None:
    tables = ["beside_peers", "scaling", "other_jobs"]
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=tables, default=tables)
    parser.add_argument("--runs", type=int, default=3, help="runs of each command, of which the median counts")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for table in args.only:
            getattr(Bench(args.weitag, args.data, Path(scratch), args.runs), table)()


if __name__ == "__main__":
    main()
