import pickle
from pathlib import Path
from typing import Any

import numpy
import pandas
import polars
import pyarrow
import pytest
import weitag
from conftest import Command
from pandas.testing import assert_frame_equal

SPORT, FOOD = "加时赛最后三秒绝杀，主队赢了", "番茄牛腩炖了两小时，汤汁拌饭绝了"


def test_every_kind_of_table_gets_the_columns_and_scores_of_the_command(crawl: Any, command: Command) -> None:
    command("tag", "crawl.csv", "-o", "tagged.csv", "--verbatim")
    expected = pandas.read_csv("tagged.csv", keep_default_na=False)
    scores = [name for name in expected.columns if name.startswith("score:")]
    arrow = pyarrow.Table.from_pandas(crawl)
    for table in crawl, polars.from_arrow(arrow), arrow, arrow.to_batches()[0], crawl.to_dict("records"):
        tagged = weitag.tag(table)
        assert type(tagged) is type(table)
        found = pandas.DataFrame(tagged) if isinstance(tagged, list | pandas.DataFrame) else tagged.to_pandas()
        assert list(found) == list(expected)
        for name in "id", "正文", "tags", "status":
            assert found[name].tolist() == expected[name].tolist()
        assert numpy.allclose(found[scores].to_numpy(), expected[scores].to_numpy(), rtol=0, atol=1e-6)


def test_a_post_gets_the_same_alone_in_a_list_and_in_a_series(crawl: Any) -> None:
    posts = crawl["正文"].tolist()[:50]
    rows = weitag.tag(posts)
    assert rows == [weitag.tag(post) for post in posts]
    assert rows == weitag.tag(iter(posts)) == weitag.tag(numpy.array(posts)) == weitag.tag({"text": posts})
    assert rows == weitag.tag(pandas.Series(posts)).to_dict("records") == weitag.tag(polars.Series(posts)).to_dicts()


def test_index_order_and_cells_are_untouched() -> None:
    index = pandas.MultiIndex.from_tuples([("b", 2), ("a", 1), ("b", 2)], names=["user", "day"])
    columns = {"text": [SPORT, FOOD, None], 7: pandas.Categorical(list("xyx")), "likes": pandas.array([1, None, 3])}
    table = pandas.DataFrame(columns, index=index)
    before = table.copy()
    tagged = weitag.tag(table)
    assert_frame_equal(table, before)
    assert_frame_equal(tagged.iloc[:, :3], before)
    assert tagged["tags"].tolist() == ["体育", "美食", ""]


@pytest.mark.parametrize("missing", [None, float("nan"), pandas.NA, pandas.NaT, numpy.float32("nan"), "", " "])
def test_missing_text_is_no_text(missing: Any) -> None:
    assert [row["status"] for row in weitag.tag([missing, SPORT])] == ["no-text", "ok"]
    assert weitag.tag(pandas.Series([missing], dtype=object))["status"].tolist() == ["no-text"]


def test_tables_without_rows_keep_their_columns(model: weitag.Model) -> None:
    names = ["text", "tags", "status", *(f"score:{label}" for label in model.labels)]
    assert weitag.tag([]) == []
    assert list(weitag.tag(pandas.DataFrame({"text": []}))) == names
    assert weitag.tag(polars.Series([], dtype=polars.String)).columns == names


def test_own_columns_are_replaced_and_the_users_are_kept() -> None:
    tagged = weitag.tag(pandas.DataFrame({"text": [SPORT, None]}))
    assert_frame_equal(weitag.tag(tagged), tagged)
    tagged = weitag.tag(pandas.DataFrame({"text": [SPORT], "tags": ["mine"]}))
    assert tagged[["tags", "weitag_tags"]].to_numpy().tolist() == [["mine", "体育"]]


def test_a_repost_is_read_with_its_original_and_a_column_can_be_named() -> None:
    assert weitag.tag([{"正文": "转发微博", "源微博正文": SPORT}])[0]["tags"] == "体育"
    table = pandas.DataFrame([[SPORT, FOOD]])
    assert weitag.tag(table, text_column="1")["tags"][0] == "美食"
    with pytest.raises(weitag.InputError, match="`text_column`"):
        weitag.tag(table)


def test_odd_cells_do_not_crash() -> None:
    loop: list[Any] = []
    loop += [loop, loop]
    cells = [loop, {"a": loop}, object(), b"\xff", 10**40, float("inf"), "\ud83d\0", numpy.zeros((2, 2)), {1}]
    tagged = weitag.tag([{"text": SPORT + "\ud83d", "odd": cell} for cell in cells])
    assert [row["tags"] for row in tagged] == ["体育"] * len(cells)
    assert len(weitag.tag([{"text": cell} for cell in cells])) == len(cells)


def test_a_path_is_a_file_and_a_string_is_a_post(crawl: Any) -> None:
    crawl.to_csv("gbk.csv", index=False, encoding="gb18030")
    tagged = weitag.tag(Path("gbk.csv"))
    assert tagged["tags"].tolist() == weitag.tag(crawl)["tags"].tolist()
    assert tagged["id"][0] == "4900000000000000001"
    with pytest.warns(weitag.DataWarning, match="pathlib.Path") as caught:
        assert weitag.tag("gbk.csv")["text"] == "gbk.csv"
    assert caught[0].filename == __file__


def test_a_model_survives_saving_and_pickling(labelled: Any) -> None:
    model = weitag.train(labelled).with_tag_limits(min_tags=2)
    model.save("my.model")
    rows = model.tag([SPORT, FOOD])
    assert all("|" in row["tags"] for row in rows)
    assert weitag.Model.load("my.model").tag([SPORT, FOOD]) == rows
    assert pickle.loads(pickle.dumps(model)).tag([SPORT, FOOD]) == rows
