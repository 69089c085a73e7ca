//! Several files, and folders.

use crate::common::Workdir;
use crate::support::*;

#[test]
fn the_same_columns_are_matched_by_name() {
    let dir = Workdir::new();
    dir.write("a.csv", format!("id,text\n1,{SPORT}\n"));
    dir.write("b.jsonl", format!("{{\"text\":\"{FOOD}\",\"id\":2}}\n"));
    let table = dir.tag(&["a.csv", "b.jsonl"]).exits(0).csv();
    assert_eq!(users_cells(&table), [["id", "text"], ["1", SPORT], ["2", FOOD]]);
}

#[test]
fn different_columns_give_the_union_and_the_source_file() {
    let dir = Workdir::new();
    dir.write("a.csv", format!("id,text\n1,{SPORT}\n"));
    dir.write("b.csv", format!("正文,id,赞\n{FOOD},2,7\n"));
    let table = dir.tag(&["a.csv", "b.csv"]).exits(0).csv();
    let header = ["id", "text", "正文", "赞", "source_file"];
    assert_eq!(users_cells(&table), [header, ["1", SPORT, "", "", "a.csv"], ["2", "", FOOD, "7", "b.csv"]]);
    assert_eq!(table.column("tags"), ["体育", "美食"]);
}

#[test]
fn a_union_of_differently_named_posts_can_be_tagged_again() {
    let dir = Workdir::new();
    dir.write("b.csv", format!("正文\n{FOOD}\n"));
    for rows in [1, 300] {
        dir.write("a.csv", format!("text\n{}", format!("{SPORT}\n").repeat(rows)));
        let first = dir.tag(&["a.csv", "b.csv"]).exits(0).stdout;
        assert_eq!(tag_file("out.csv", &first).exits(0).stdout, first);
    }
}

#[test]
fn a_folder_is_read_in_name_order_without_what_is_not_data() {
    let dir = Workdir::new();
    let names: Vec<String> = (0..20).map(|n| format!("{n:02}")).collect();
    for name in names.iter().rev() {
        dir.write(&format!("crawl/{name}/posts.CSV"), format!("id,text\n{name},{SPORT}\n"));
    }
    for litter in ["crawl/.DS_Store", "crawl/~$open.xlsx", "crawl/photo.jpg"] {
        dir.write(litter, [0xff, 0xd8]);
    }
    assert_eq!(dir.tag(&["crawl"]).exits(0).says("photo.jpg").csv().column("id"), names);
}

#[test]
fn a_folder_without_data_is_an_error() {
    let dir = Workdir::new();
    dir.write("crawl/photo.jpg", "");
    dir.tag(&["crawl"]).exits(1).says("the folder holds no");
}
