//! No table that weitag writes takes the place of the user's labels.

use crate::study_crawl::{Study, table};
use crate::words;

/// Each command that writes a table, up to the name of that table.
const COMMANDS: [&str; 5] = [
    "tag POSTS -m model -o",
    "shares POSTS -m model -o",
    "discover POSTS --topics 2 --assign",
    "sample POSTS -n 5 -o",
    "eval -m model --test POSTS --test POSTS -o",
];

#[test]
fn labels_are_never_replaced_and_the_refusal_comes_before_the_work() {
    let study = Study::new();
    let sheet = study.check_sheet(20);
    study.work.write("own.jsonl", "{\"正文\": \"好球\", \"标签\": null}\n{\"正文\": \"好吃\", \"标签\": [\"美食\"]}\n");
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write_row_matrix(0, 0, [["正文"], ["还没有标注的一条"]]).unwrap();
    book.add_worksheet().write_row_matrix(0, 0, [&sheet.header].into_iter().chain(&sheet.rows)).unwrap();
    book.save(study.work.path("two-sheets.xlsx")).unwrap();
    let mut tagged = study.ok("tag posts.csv -m model").csv();
    tagged.header.push("labels".into());
    for (at, row) in tagged.rows.iter_mut().enumerate() {
        row.push(if at == 1000 { "体育" } else { "" }.into());
    }
    study.write("corrected.csv", &tagged);
    let mut tagged = study.ok("tag training.csv -m model").csv();
    tagged.rows[0][1] = "美食".into();
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write_row_matrix(0, 0, [&tagged.header].into_iter().chain(&tagged.rows)).unwrap();
    book.save(study.work.path("corrected.xlsx")).unwrap();
    study.ok("tag posts.csv -m model -o corrected.jsonl");
    study.work.write("corrected.jsonl", study.work.read("corrected.jsonl").replace("}\n", ",\"labels\":\"体育\"}\n"));

    let sheets = ["check.csv", "training.csv", "own.jsonl", "two-sheets.xlsx"];
    for name in sheets.into_iter().chain(["corrected.csv", "corrected.xlsx", "corrected.jsonl"]) {
        let before = study.work.bytes(name);
        for command in COMMANDS {
            let command = format!("{} {name}", command.replace("POSTS", "missing.csv"));
            study.work.misused(&words(&command)).says(&format!("{name} holds labels"));
        }
        assert_eq!(study.work.bytes(name), before);
    }
}

#[test]
fn a_command_replaces_its_own_table_though_that_has_the_labels_of_its_input() {
    let study = Study::new();
    let rows = study.read("training.csv").rows;
    for (input, labels) in [("english.csv", "labels"), ("chinese.csv", "标签")] {
        study.write(input, &table(&["text", labels], rows.clone()));
        for (number, command) in COMMANDS.iter().enumerate() {
            for ending in ["csv", "xlsx", "json"] {
                let command = format!("{} out-{number}.{ending}", command.replace("POSTS", input));
                study.ok(&command);
                study.ok(&command);
            }
        }
    }
}
