//! What `tag` writes.

use std::io::Cursor;

use calamine::{Data, DataType, Range, Reader, Xlsx};

use crate::common::{Csv, Workdir, fixture};
use crate::support::*;

fn as_sheet(input: &str) -> (Range<Data>, String) {
    let dir = Workdir::new();
    dir.tag(&[&fixture(input), "-o", "out.xlsx"]).exits(0);
    let bytes = dir.bytes("out.xlsx");
    let (_, xml) = unzipped(&bytes).into_iter().find(|(name, _)| name.ends_with("sheet1.xml")).unwrap();
    (Xlsx::new(Cursor::new(bytes)).unwrap().worksheet_range_at(0).unwrap().unwrap(), String::from_utf8(xml).unwrap())
}

#[test]
fn every_row_and_column_comes_back_in_order() {
    let input = Csv::parse(&fixture_text("posts/weibo-search.csv"), b',');
    let table = Workdir::new().tag(&[&fixture("posts/weibo-search.csv")]).exits(0).csv();
    assert_eq!(users_cells(&table), [vec![input.header], input.rows].concat());
    assert_eq!(table.header[17..], ["tags", "status", "score:体育", "score:影视", "score:经济", "score:美食"]);
}

#[test]
fn order_holds_across_batches() {
    let ids: Vec<String> = (0..20_000).map(|id| id.to_string()).collect();
    let rows: String =
        ids.iter().zip([SPORT, FOOD].iter().cycle()).map(|(id, post)| format!("{id},{post}\n")).collect();
    let table = tag_file("a.csv", format!("id,text\n{rows}")).exits(0).csv();
    assert_eq!(table.column("id"), ids);
    assert_eq!(table.column("tags"), ["体育", "美食"].repeat(10_000));
}

#[test]
fn only_a_file_gets_a_byte_order_mark() {
    let (dir, input) = (Workdir::new(), fixture("posts/clean.csv"));
    assert!(dir.tag(&[&input, "-o", "-"]).exits(0).stdout.starts_with("text,"));
    for (name, separator) in [("out.csv", b','), ("out.TSV", b'\t')] {
        assert_eq!(dir.tag(&[&input, "-o", name]).exits(0).stdout, "");
        assert_eq!(Csv::parse(dir.read(name).strip_prefix('\u{feff}').unwrap(), separator), *CLEAN);
    }
}

#[test]
fn a_format_that_cannot_be_written_is_wrong_usage() {
    Workdir::new().tag(&[&fixture("posts/clean.csv"), "-o", "out.xls"]).exits(2).says(".xlsx");
}

#[test]
fn ids_of_sixteen_digits_stay_exact_in_xlsx() {
    for input in ["posts/weibo-search.csv", "posts/old-workbook.xls"] {
        assert_eq!(as_sheet(input).0[(1, 0)], Data::String("4750000000000001".into()), "{input}");
    }
}

#[test]
fn dates_stay_dates_and_scores_are_numbers_in_xlsx() {
    let (sheet, _) = as_sheet("posts/old-workbook.xls");
    assert!(sheet[(1, 2)].is_datetime() && sheet[(1, 5)].is_float());
    assert_eq!(sheet[(1, 2)].as_datetime().unwrap().to_string(), "2024-07-09 21:05:00");
}

#[test]
fn xlsx_has_a_frozen_header_and_a_filter() {
    let (_, xml) = as_sheet("posts/clean.csv");
    assert!(xml.contains(r#"ySplit="1""#) && xml.contains(r#"state="frozen""#), "{xml}");
    assert!(xml.contains(r#"<autoFilter ref="A1:G13""#), "{xml}");
}

#[test]
fn xlsx_types_formulas_as_text() {
    let (sheet, xml) = as_sheet("awkward/formulas-and-markup.csv");
    assert!(!xml.contains("<f>"));
    let notes: Vec<&Data> = (1..4).map(|row| &sheet[(row, 1)]).collect();
    assert_eq!(notes, [&Data::Float(-5.0), &Data::String("+86".into()), &Data::String("=A1".into())]);
}

#[test]
fn a_formula_is_defused_in_the_header_and_after_a_space() {
    let dir = Workdir::new();
    dir.write("a.csv", "text,=A1\n好吃,\t=A2\n");
    assert_eq!(users_cells(&dir.tag(&["a.csv"]).exits(0).csv()), [["text", "'=A1"], ["好吃", "'\t=A2"]]);
}

#[test]
fn tagging_our_own_output_again_changes_nothing() {
    let dir = Workdir::new();
    let inputs = [
        "posts/weibo-crawler.json",
        "posts/workbook.xlsx",
        "awkward/nothing-to-read.csv",
        "awkward/formulas-and-markup.csv",
    ];
    for input in inputs.map(fixture) {
        let first = dir.tag(&[&input]).exits(0).csv();
        for output in ["out.csv", "out.tsv", "out.xlsx", "out.jsonl", "out.json"] {
            dir.tag(&[&input, "-o", output]).exits(0);
            assert_eq!(dir.tag(&[output]).exits(0).csv(), first, "{input} as {output}");
        }
    }
}

#[test]
fn another_model_replaces_all_our_columns() {
    let dir = Workdir::new();
    dir.ok(&["tag", &fixture("posts/clean.csv"), "-o", "out.csv"]);
    assert_eq!(dir.tag(&["out.csv"]).exits(0).csv(), *CLEAN);
}

#[test]
fn our_columns_step_aside_for_the_users_own() {
    for (names, cells) in [("tags", "a"), ("status", "ok"), ("tags,status", "a,ok"), ("tags,status,score:a", "a,,3")] {
        let first = tag_file("a.csv", format!("text,{names}\n{SPORT},{cells}\n")).exits(0);
        assert!(first.stdout.starts_with(&format!("text,{names},weitag_tags,weitag_status,weitag_score:体育,")));
        assert!(first.stdout.contains(&format!("{SPORT},{cells},体育,ok,")));
        assert_eq!(tag_file("b.csv", &first.stdout).exits(0).stdout, first.stdout);
    }
}

#[test]
fn a_summary_closes_the_run_unless_it_is_quiet() {
    let dir = Workdir::new();
    dir.write("a.txt", format!("{SPORT}\n{SPORT}\n{FOOD}\nqwzx\n[哈哈]\n"));
    dir.tag(&["a.txt"])
        .exits(0)
        .says("5 rows read: 3 tagged, 1 without topic, 1 without text")
        .says("体育 2")
        .says("美食 1");
    assert_eq!(dir.tag(&["a.txt", "--quiet"]).exits(0).stderr, "");
}

#[test]
fn a_long_workbook_has_every_row_in_order() {
    let dir = Workdir::new();
    let rows: String = (0..5000).map(|id| format!("{id},{SPORT}\n")).collect();
    dir.write("a.csv", format!("id,text\n{rows}"));
    dir.tag(&["a.csv", "-o", "out.xlsx"]).exits(0);
    assert_eq!(dir.tag(&["out.xlsx"]).exits(0).csv(), dir.tag(&["a.csv"]).exits(0).csv());
}

#[test]
fn a_repeated_column_name_is_numbered_in_json() {
    let dir = Workdir::new();
    dir.write("a.csv", format!("text,n,n,n.1\n{SPORT},a,b,c\n"));
    dir.tag(&["a.csv", "-o", "out.jsonl"]).exits(0);
    assert!(dir.read("out.jsonl").contains(r#""n":"a","n.2":"b","n.1":"c""#));
}

#[test]
fn the_powershell_script_can_follow_other_lines_of_a_profile() {
    let script = Workdir::new().ok(&["completions", "powershell"]).prints("--keep-examples").stdout;
    assert!(!script.lines().any(|line| line.starts_with("using ")));
    for unqualified in ["[Completion", "[StringConstant"] {
        assert!(!script.contains(unqualified), "{unqualified}");
    }
}
