//! `weitag inspect`

use crate::common::{Workdir, fixture};
use crate::support::*;

#[test]
fn shows_how_a_file_was_read() {
    let dir = Workdir::new();
    let content = format!("id;正文;标签\n1;{SPORT}[哈哈];体育\n2;{SPORT};体育\n3;{FOOD};无\n4;转发微博;\n");
    dir.write("a.csv", encoding_rs::GBK.encode(&content).0);
    dir.ok(&["inspect", "a.csv"])
        .prints("Format: CSV with semicolons\nEncoding: GBK\nColumns: id, 正文, 标签\n")
        .prints("Text column: 正文\nLabel column: 标签\n")
        .prints("Rows: 4 (3 labelled, 1 not yet)\nWithout text: 1\nDuplicates: 1 exact, and 0 more")
        .prints("体育 2\n")
        .prints("无 (no topic) 1\n")
        .prints(&format!("Post: {SPORT}[哈哈]\nCleaned: {}\n", SPORT.replace('，', ",")));
}

#[test]
fn shows_every_form_of_posts() {
    let dir = Workdir::new();
    for file in fixtures_in("posts") {
        dir.ok(&["inspect", &file]).prints("Label column: none\nRows: 12\nWithout text: 0\n");
    }
}

#[test]
fn shows_what_a_model_holds() {
    Workdir::new().ok(&["inspect", &MODEL]).prints("Method: fused").prints("24 rows of").prints("体育 8\n");
}

#[test]
fn a_file_that_only_has_the_name_of_a_model_is_refused() {
    let dir = Workdir::new();
    std::fs::copy(fixture("posts/clean.csv"), dir.path("a.model")).unwrap();
    dir.fails(&["inspect", "a.model"]).says("not a weitag model");
}

#[test]
fn names_the_column_of_dates() {
    let dir = Workdir::new();
    dir.write("a.csv", format!("爬取时间,发布时间,正文\n2024-09-01,2024-07-09,{SPORT}\n"));
    dir.write("b.csv", format!("id,正文\n1,{SPORT}\n"));
    dir.ok(&["inspect", "a.csv"]).prints("Date column: 发布时间\n");
    dir.ok(&["inspect", "b.csv"]).prints("Date column: none\n");
}
