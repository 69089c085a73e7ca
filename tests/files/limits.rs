//! Each limit of `docs/files.md` is refused, and named.

use weitag::files::{Cell, Output};

use crate::common::{Workdir, fixture};
use crate::support::*;

fn inspect_fails(name: &str, content: impl AsRef<[u8]>, message: &str) {
    let dir = Workdir::new();
    dir.write(name, content);
    dir.fails(&["inspect", name]).says(message);
}

#[test]
fn a_post_over_one_mebibyte() {
    let post = "a ".repeat(1 << 19);
    tag_file("a.csv", format!("text\n{post}\n")).exits(0);
    tag_file("a.csv", format!("text\n{post}a\n")).exits(1).says("line 2").says("1 MiB");
}

#[test]
fn a_line_without_end() {
    tag_file("a.txt", "好".repeat(6 << 20)).exits(1).says("line 1").says("16 MiB");
}

#[test]
fn over_five_thousand_labels() {
    let rows: String = (0..5001).map(|n| format!("好吃,{n}\n")).collect();
    inspect_fails("a.csv", format!("text,label\n{rows}"), "over 5000 distinct labels");
}

#[test]
fn too_many_columns() {
    inspect_fails("a.csv", format!("text{}\n", ",a".repeat(16_384)), "16384 cells");
    let records: String = (0..16_385).map(|n| format!("{{\"{n}\":1}}\n")).collect();
    inspect_fails("a.jsonl", records, "16384 different keys");
}

#[test]
fn a_table_of_next_to_nothing_but_blanks() {
    inspect_fails("a.csv", format!("text{}\n{}", ",".repeat(16_000), "a\n".repeat(50_000)), "99%");
    Workdir::new().tag(&[&fixture("awkward/far-cell.xls")]).exits(1).says("save it again as xlsx");
}

#[test]
fn deep_json() {
    let record = format!("{{\"text\":\"a\",\"b\":{}{}}}", "[".repeat(100_000), "]".repeat(100_000));
    inspect_fails("a.json", format!("[{record}]"), "nested more than 127 deep");
    inspect_fails("a.jsonl", format!("{record}\n{record}\n"), "nested more than 127 deep");
}

#[test]
fn an_absurd_feature_index() {
    inspect_fails("a.svm", "1 99999999999:1\n", "past the limit of 4194303");
}

#[test]
fn a_workbook_that_unpacks_to_too_much() {
    let mut parts = unzipped(&workbook(&[("a", &[&["text"], &[SPORT]])]));
    parts.push(("xl/padding.xml".into(), vec![b' '; 65 << 20]));
    inspect_fails("a.xlsx", zipped(&parts), "unpacks to over");
}

/// The limit goes by the sizes that a workbook states, and counts on `zip` to hold it to them.
#[test]
fn a_workbook_that_understates_its_size() {
    let mut parts = unzipped(&workbook(&[("a", &[&["text"], &[SPORT]])]));
    let (_, sheet) = parts.iter_mut().find(|(name, _)| name.ends_with("sheet1.xml")).unwrap();
    let padding = " ".repeat(1 << 20) + "<sheetData>";
    *sheet = String::from_utf8_lossy(sheet).replace("<sheetData>", &padding).into_bytes();
    let size = (sheet.len() as u32).to_le_bytes();
    let mut bytes = zipped(&parts);
    for at in 0..bytes.len() {
        if bytes[at..].starts_with(&size) {
            bytes[at..at + 4].copy_from_slice(&5000_u32.to_le_bytes());
        }
    }
    inspect_fails("a.xlsx", bytes, "larger than its declared");
}

#[test]
fn a_workbook_whose_cells_all_share_a_long_string() {
    let long = "好".repeat(32_000);
    inspect_fails("a.xlsx", workbook(&[("a", &vec![&[long.as_str()][..]; 1000])]), "unpacks to over");
}

#[test]
fn too_many_posts_for_xlsx_are_refused_before_any_is_tagged() {
    let dir = Workdir::new();
    dir.write("a.txt", "好\n".repeat(1 << 20));
    // This model would fail on the first post.
    dir.write("rows.svm", "1 1:1\n2 1:2\n");
    dir.ok(&["train", "rows.svm", "--method", "knn", "-o", "numeric.model"]);
    dir.fails(&["tag", "a.txt", "-m", "numeric.model", "-o", "out.xlsx"]).says("1,048,576 rows");
}

#[test]
fn a_cell_longer_than_xlsx_holds() {
    let dir = Workdir::new();
    dir.write("a.txt", "好".repeat(32_768));
    dir.tag(&["a.txt", "-o", "out.xlsx"]).exits(1).says("32,767").says(".csv");
    assert_eq!(dir.names(), ["a.txt"]);
}

/// Through the writer, as tagging a million posts would be slow.
#[test]
fn more_rows_than_xlsx_holds() {
    let dir = Workdir::new();
    let write = |rows: usize| {
        let blanks = std::iter::repeat_n(Vec::new(), rows - 1);
        Output::file(dir.path("out.xlsx"), &[])?.write(&["a".into()], blanks.chain([vec![Cell::Bool(true)]]))
    };
    write(1_048_575).unwrap();
    assert!(write(1_048_576).unwrap_err().to_string().contains("1,048,576 rows"));
}
