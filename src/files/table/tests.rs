use chrono::NaiveDate;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::atomic::AtomicFile;

const TEXT: &str = "(\\PC|[\",;|\t\r\n =+'<>&\\\\\0\u{1b}\u{feff}\u{fffd}好😀0-9]|_x000D_){1,8}";

fn cells() -> impl Strategy<Value = Cell> {
    let midnight = NaiveDate::from_ymd_opt(1970, 1, 1).unwrap().and_hms_opt(0, 0, 0).unwrap();
    prop_oneof![
        1 => Just(Cell::Empty),
        4 => TEXT.prop_map(Cell::Text),
        2 => "[-+]?[0-9]{1,20}(\\.[0-9]{1,4})?(e[0-9])?".prop_map(Cell::Untyped),
        1 => any::<i64>().prop_map(|number| Cell::Number((number >> (number & 63)).to_string())),
        1 => any::<bool>().prop_map(Cell::Bool),
        1 => (0..4_000_000_000_i64).prop_map(move |seconds| Cell::Date(midnight + chrono::Duration::seconds(seconds))),
        1 => (0..500_000).prop_map(|seconds| Cell::Duration(f64::from(seconds) / 86_400.0)),
        1 => TEXT.prop_map(|text| serde_json::json!({"a": [text, null]}).into()),
    ]
}

/// Distinct column names, one of them `text`, and rows that are not blank throughout.
fn tables() -> impl Strategy<Value = (Vec<String>, Vec<Vec<Cell>>)> {
    (vec(TEXT, 0..4), any::<prop::sample::Index>()).prop_flat_map(|(names, at)| {
        let mut columns: Vec<String> = names.iter().enumerate().map(|(n, name)| format!("c{n}{name}")).collect();
        columns.insert(at.index(columns.len() + 1), "text".into());
        let row = vec(cells(), columns.len()).prop_filter("blank", |row| !row.iter().all(Cell::is_blank));
        (Just(columns), vec(row, 1..6))
    })
}

fn written_and_read(extension: &str, columns: &[String], rows: &[Vec<Cell>]) -> (Vec<String>, Vec<Vec<Cell>>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table").with_extension(extension);
    let sink = Sink::File(AtomicFile::create(&path).unwrap());
    let mut writer = TableWriter::new(extension.into(), sink, OutputFormat::of(&path).unwrap(), columns, true).unwrap();
    for chunk in rows.chunks(2) {
        writer.write(writer.encoder().encode(chunk.to_vec())).unwrap();
    }
    writer.finish().unwrap();
    let table = Table::open(&path, &FormatOptions::default(), &|name| name == "text", &Progress::default()).unwrap();
    (table.columns, table.rows.map(|row| row.unwrap().cells).collect())
}

fn shown(rows: &[Vec<Cell>]) -> Vec<Vec<String>> {
    rows.iter().map(|row| row.iter().map(|cell| cell.text().into_owned()).collect()).collect()
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_score_is_written_to_six_decimals(score in prop_oneof![0.0..1e-5_f32, 0.0..1.0_f32, 0.99999..1.0_f32, -9.0..9.0_f32]) {
        let text = Cell::Score(score).text().into_owned();
        prop_assert!((text.parse::<f64>().unwrap() - f64::from(score)).abs() <= 5.001e-7);
        prop_assert!(text.split_once('.').is_some_and(|(_, decimals)| (1..=6).contains(&decimals.len())));
    }

    #[test]
    fn any_table_survives_every_format((columns, rows) in tables()) {
        for extension in ["csv", "tsv", "jsonl", "json", "xlsx"] {
            let (read_columns, read_rows) = written_and_read(extension, &columns, &rows);
            prop_assert_eq!(&read_columns, &columns, "{}", extension);
            prop_assert_eq!(shown(&read_rows), shown(&rows), "{}", extension);
        }
    }
}

#[test]
fn json_numbers_a_repeated_column_name() {
    let columns = ["text", "a", "a", "a.1"].map(String::from);
    let row = ["0", "1", "2", "3"].map(|text| Cell::Text(text.into())).to_vec();
    let (read_columns, read_rows) = written_and_read("jsonl", &columns, std::slice::from_ref(&row));
    assert_eq!(read_columns, ["text", "a", "a.2", "a.1"]);
    assert_eq!(read_rows, [row]);
}

#[test]
fn a_line_end_or_a_character_may_straddle_two_blocks() {
    for padding in 65_530..65_540 {
        let first = format!("{}好\r\n", "a".repeat(padding));
        let source = Box::new(Cursor::new(format!("{first}b\r")));
        let mut lines = Lines::new("a".into(), source, None, &Progress::default()).unwrap();
        assert_eq!(lines.next_line().unwrap(), Some(first.as_str()));
        assert_eq!(lines.next_line().unwrap(), Some("b\r"));
        assert_eq!(lines.next_line().unwrap(), None);
    }
}
