import json
import pickle
from pathlib import Path
from typing import Any

import pandas
import polars
import pytest
import weitag
from conftest import ROOT, Command
from pandas.testing import assert_frame_equal


def assert_same_model(model: weitag.Model, path: str, posts: Any) -> None:
    assert_frame_equal(model.tag(posts), weitag.Model.load(path).tag(posts), check_exact=True)


def test_train_gives_the_commands_model_from_every_form_of_labels(labelled: Any, command: Command) -> None:
    command("train", "labelled.csv", "-o", "expected.model")
    lists = labelled.assign(labels=labelled["labels"].str.split("|"))
    typed = labelled.assign(labels=labelled["labels"].str.replace("|", "，"))
    for data in "labelled.csv", typed, polars.from_pandas(lists), list(zip(lists["text"], lists["labels"])):
        assert_same_model(weitag.train(data), "expected.model", labelled)


def test_train_takes_seeds_and_several_inputs(crawl: Any, command: Command) -> None:
    Path("seeds.txt").write_text('体育: 足球 比赛 -游戏\n数码: 手机 "mate 60"\n', encoding="utf-8")
    command("train", "crawl.csv", "--seeds", "seeds.txt", "-o", "expected.model")
    seeds = {"体育": ["足球", "比赛", "-游戏"], "数码": ["手机", "mate 60"]}
    model = weitag.train(crawl[:400], crawl[400:], seeds=seeds)
    assert_same_model(model, "expected.model", crawl)
    assert model.topics is not None and model.topics["topic"].tolist() == ["体育", "数码"]


def test_explain_is_the_commands(model: weitag.Model, command: Command) -> None:
    assert model.explain("主队前锋头球破门") == json.loads(command("explain", "主队前锋头球破门", "--json"))


def test_evaluate_gives_the_commands_figures(labelled: Any, command: Command) -> None:
    expected = json.loads(command("eval", "labelled.csv", "--method", "mlknn,knn", "-k", "3,5", "--json"))["results"]
    result = weitag.evaluate(labelled, method=["mlknn", "knn"], k=[3, 5])
    assert result.table["micro_f1"].tolist() == [one["micro_f1"] for one in expected]
    assert result.table["micro_f1_sd"].tolist() == [one["sd"]["micro_f1"] for one in expected]
    assert result.table["k"].tolist() == [3, 5, 3, 5]


def test_a_model_is_measured_with_intervals_and_two_coders_with_kappa(labelled: Any, command: Command) -> None:
    expected = json.loads(command("eval", "--test", "labelled.csv", "--json"))["accuracy"][0]["by_label"]
    result = weitag.evaluate(test=labelled, second_coder=labelled)
    assert result.by_label["f1_low"].tolist() == pytest.approx([one["f1"]["low"] for one in expected])
    assert result.agreement is not None and set(result.agreement["kappa"]) == {1}


def test_tune_gives_the_commands_winner(labelled: Any, command: Command) -> None:
    words = ["tune", "labelled.csv", "--method", "mlknn", "-k", "3,9", "--optimize", "micro-f1", "--folds", "2"]
    expected = json.loads(command(*words, "--json", "-o", "expected.model"))["results"]
    result = weitag.tune(labelled, method="mlknn", k=range(3, 10, 6), optimize="micro_f1", folds=2)
    assert result.table["micro_f1"].tolist() == [one["micro_f1"] for one in expected]
    assert result.compared["role"][0] == "winner"
    assert_same_model(result.model, "expected.model", labelled)


def test_discover_gives_the_commands_topics(crawl: Any, command: Command) -> None:
    command("discover", "crawl.csv", "--topics", "6", "--assign", "assigned.csv", "-o", "topics.txt")
    found = weitag.discover(crawl, topics=6)
    assert [topic or "" for topic in found.assignments] == pandas.read_csv("assigned.csv")["topic"].fillna("").tolist()
    assert found.seeds_text == Path("topics.txt").read_text(encoding="utf-8")
    assert weitag.train(crawl, seeds=found.seeds).labels == sorted(found.table["topic"])
    assert "<svg" in found.report().html


def test_sample_and_shares_give_the_commands_tables(crawl: Any, command: Command) -> None:
    command("sample", "crawl.csv", "-n", "200", "-o", "expected.csv", "--seed", "3")
    sheet = weitag.sample(crawl, n=200, seed=3, output="sheet.csv")
    expected = pandas.read_csv("expected.csv")
    assert list(sheet) == list(expected)
    assert_frame_equal(pandas.read_csv("sheet.csv"), expected)
    assert sheet["weitag_draw"].tolist() == expected["weitag_draw"].tolist()
    assert_frame_equal(sheet[list(crawl)], crawl.loc[sheet.index])
    assert weitag.sample("crawl.csv", n=200, seed=3)["正文"].tolist() == sheet["正文"].tolist()

    sheet["labels"] = pandas.read_csv(ROOT / "corpus" / "test.csv")["labels"]
    sheet.to_csv("check.csv", index=False)
    command("shares", "crawl.csv", "--check", "check.csv", "--by", "week", "-o", "shares.csv")
    for posts, check in (crawl, sheet), ("crawl.csv", "check.csv"):
        result = weitag.shares(posts, check=check, by="week")
        assert_frame_equal(result.table, pandas.read_csv("shares.csv"))
    assert result.table["group"].nunique() == 5 and result.table["low"].notna().all()
    with pytest.raises(weitag.OptionError, match="holds labels"):
        weitag.sample(crawl, output="check.csv")


def test_the_next_posts_are_the_commands(crawl: Any, model: weitag.Model, command: Command) -> None:
    command("sample", "crawl.csv", "--next", "-m", "built-in", "-o", "expected.csv")
    sheet = weitag.sample(polars.from_pandas(crawl), next=True, model=model)
    assert sheet["id"].to_list() == pandas.read_csv("expected.csv")["id"].tolist()


def test_there_are_no_next_posts_once_all_are_labelled(labelled: Any) -> None:
    with pytest.raises(weitag.DataError, match="every post is labelled already"):
        weitag.sample(labelled, next=True)
    with pytest.raises(weitag.OptionError, match="at least one post"):
        weitag.sample(labelled, next=True, n=0)


def test_two_coders_get_the_commands_sheet_of_disagreements(labelled: Any, command: Command) -> None:
    labelled.assign(labels=["新主题", *labelled["labels"][1:]]).to_csv("second.csv", index=False)
    command("eval", "--test", "labelled.csv", "--test", "second.csv", "-o", "expected.xlsx")
    weitag.evaluate(test="labelled.csv", second_coder="second.csv", output="settle.xlsx")
    assert Path("settle.xlsx").read_bytes() == Path("expected.xlsx").read_bytes()
    with pytest.raises(weitag.OptionError, match="also an input"):
        weitag.evaluate(test="labelled.csv", second_coder="second.csv", output="second.csv")
    with pytest.raises(weitag.OptionError, match="two coders"):
        weitag.evaluate(test="labelled.csv", output="settle.xlsx")


def test_a_misspelt_topic_is_a_warning(labelled: Any) -> None:
    with pytest.warns(weitag.DataWarning, match="if you meant 体育赛事"):
        weitag.train(labelled, seeds={"体育赛事": ["足球"]})


def test_a_report_records_the_second_coder(labelled: Any) -> None:
    report = weitag.evaluate(test=labelled, second_coder=labelled).report()
    assert "weitag.evaluate(test=test, second_coder=second_coder)" in report.html


def test_a_report_shows_inline_with_text_as_text_and_is_saved(labelled: Any) -> None:
    labelled["labels"] = labelled["labels"].str.replace("体育", '"><script>')
    result = weitag.evaluate(labelled, method="knn", folds=2)
    report = result.report("zh")
    assert "评估报告" in report.html and "<script>" not in report.html
    assert report._repr_html_().count("<") == 2
    assert report.save("out").read_text(encoding="utf-8") == report.html
    assert "weitag.evaluate(data, folds=2, method='knn')" in Path("out/report.md").read_text(encoding="utf-8")
    assert_frame_equal(pickle.loads(pickle.dumps(result)).table, result.table)


def test_overview_counts_the_tags(crawl: Any) -> None:
    result = weitag.overview(crawl)
    counts = weitag.tag(crawl)["tags"].str.split("|").explode().value_counts().drop("")
    assert dict(zip(result.table["topic"], result.table["posts"])) == counts.to_dict()
    assert "Topic report" in result.report().html


def test_notes_name_the_table_unless_quiet(crawl: Any, capsys: pytest.CaptureFixture[str]) -> None:
    weitag.tag(crawl)
    assert capsys.readouterr() == ("", "<posts>: reading posts from the column 正文\n")
    weitag.tag(crawl, quiet=True)
    assert capsys.readouterr() == ("", "")
