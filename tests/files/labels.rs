//! Which columns hold the labels, and how a cell names them.

use serde_json::json;

use crate::common::{Workdir, fixture};
use crate::support::*;

fn read(name: &str, content: impl AsRef<[u8]>) -> Vec<String> {
    let dir = Workdir::new();
    dir.write(name, content);
    labelled_posts(dir.path(name))
}

/// The labels of each of these cells, when they stand in one column.
fn labels_of(cells: &[&str]) -> Vec<String> {
    let rows: String = cells.iter().map(|cell| format!("好,\"{}\"\n", cell.replace('"', "\"\""))).collect();
    read("a.csv", format!("text,labels\n{rows}")).iter().map(|post| post.replace("好: ", "")).collect()
}

fn two_posts() -> [String; 2] {
    [format!("{SPORT}: 体育 + 影视"), format!("{FOOD}: 美食")]
}

#[test]
fn every_form_reads_as_the_clean_file() {
    let (dir, clean) = (Workdir::new(), labelled_posts(fixture("labelled/clean.csv")));
    assert_eq!(clean.len(), 24);
    for file in fixtures_in("labelled") {
        assert_eq!(labelled_posts(&file), clean, "{file}");
        dir.ok(&["train", &file, "-o", "a.model"]).says("4 labels, 24 rows");
    }
}

#[test]
fn the_usual_marks_always_separate() {
    assert_eq!(labels_of(&["a|b", "a,b", "a，b", "a; b", "a；b", " a、b、"]), ["a + b"; 6]);
}

#[test]
fn lists_of_python_numpy_and_json_separate() {
    let cells = ["['a', 'b']", "[\"a\", \"b\"]", "['a' 'b']", "('a', 'b')", "{'a', 'b'}", "[a, b]"];
    assert_eq!(labels_of(&cells), ["a + b"; 6]);
}

#[test]
fn other_marks_separate_only_labels_that_also_stand_alone() {
    assert_eq!(
        labels_of(&["体育", "影视", "体育 影视", "体育/影视", "体育#影视", "财经/交易-涨停", "C#", "体育 新闻"])[2..],
        ["体育 + 影视", "体育 + 影视", "体育 + 影视", "财经/交易-涨停", "C#", "体育 新闻"]
    );
}

#[test]
fn blank_is_not_labelled_yet_and_none_is_no_topic() {
    assert_eq!(labels_of(&["a", "", " ", "nan", "无", "None"]), ["a", "", ""]);
    Workdir::new().ok(&["train", &fixture("labelled/half-done.xlsx"), "-o", "a.model"]).says("skipped 3 rows");
}

#[test]
fn zero_one_columns_serve_without_ids_and_counts() {
    let content = "id,text,转发数,是否原创,体育,正能量\n0,甲,1,1,1,0\n1,乙,0,0,0.0,1e0\n1,丙,0,1,0,0\n0,丁,1,1,,\n";
    assert_eq!(read("a.csv", content), ["甲: 体育", "乙: 正能量", "丙: "]);
}

#[test]
fn a_named_column_comes_before_zero_one_columns() {
    assert_eq!(read("a.csv", "text,置顶,类别\n甲,1,体育\n"), ["甲: 体育"]);
}

#[test]
fn a_slip_in_a_zero_one_column_is_an_error() {
    let dir = Workdir::new();
    dir.write("a.csv", fixture_text("labelled/one-column-each.csv").replacen(",1,0,0,0", ",l,0,0,0", 1));
    dir.fails(&["train", "a.csv", "-o", "a.model"]).says("line 2").says("体育");
}

#[test]
fn our_own_tags_are_the_truth_only_when_named() {
    let dir = Workdir::new();
    dir.tag(&[&fixture("posts/clean.csv"), "-o", "tagged.csv"]).exits(0);
    dir.fails(&["train", "tagged.csv", "-o", "a.model"]).says("--label-column");
    dir.ok(&["train", "tagged.csv", "-o", "a.model", "--label-column", "tags"]).says("4 labels, 12 rows");
}

#[test]
fn label_studio_full_export() {
    let annotation = |choices: &[&str], was_cancelled: bool| {
        let result = json!({"from_name": "topic", "to_name": "text", "type": "choices", "value": {"choices": choices}});
        json!({"id": 1, "was_cancelled": was_cancelled, "result": [result]})
    };
    let tasks = json!([
        {"id": 1, "annotations": [annotation(&["体育", "影视"], false)], "data": {"text": SPORT}, "predictions": []},
        {"id": 2, "annotations": [annotation(&["美食"], false), annotation(&["体育"], true)], "data": {"text": FOOD}},
        {"id": 3, "annotations": [], "data": {"text": FILM}},
    ]);
    assert_eq!(read("a.json", tasks.to_string()), two_posts());
}

#[test]
fn label_studio_short_export() {
    let tasks = json!([
        {"text": SPORT, "id": 1, "sentiment": {"choices": ["体育", "影视"]}, "annotator": 1, "annotation_id": 1},
        {"text": FOOD, "id": 2, "sentiment": "美食", "annotator": 1, "annotation_id": 2},
        {"text": FILM, "id": 3},
    ]);
    assert_eq!(read("a.json", tasks.to_string()), two_posts());
}

#[test]
fn label_studio_csv() {
    let content = format!(
        "annotation_id,annotator,id,lead_time,sentiment,text\n\
         1,1,1,2.5,\"{{\"\"choices\"\":[\"\"体育\"\",\"\"影视\"\"]}}\",{SPORT}\n2,1,2,3.1,美食,{FOOD}\n,,3,,,{FILM}\n"
    );
    assert_eq!(read("a.csv", content), two_posts());
}

#[test]
fn lines_without_a_header_may_be_quoted_or_end_in_a_tab() {
    assert_eq!(read("a.txt", format!("\"{SPORT}\"\t\"体育,影视\"\n\"{FOOD}\"\t\"美食\"\n")), two_posts());
    assert_eq!(read("a.txt", format!("{SPORT}\t体育,影视\t\n{FOOD}\t美食\t\n")), two_posts());
}

#[test]
fn fasttext_labels_may_trail_but_a_header_makes_a_table() {
    assert_eq!(read("a.txt", format!("{SPORT}\t__label__体育 __label__影视\n{FOOD}\t__label__美食\n")), two_posts());
    assert_eq!(read("a.csv", format!("label,text\n__label__a,{SPORT}\n")), [format!("{SPORT}: __label__a")]);
}

#[test]
fn rare_and_misspelt_labels_are_pointed_out() {
    let dir = Workdir::new();
    dir.write("a.csv", format!("{}{SPORT},体肓\n", fixture_text("labelled/clean.csv")));
    dir.ok(&["train", "a.csv", "-o", "a.model"]).says("体肓 (1 row) may be a misspelling of 体育").says("rare labels");
}
