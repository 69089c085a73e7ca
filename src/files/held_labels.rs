//! Whether a file holds labels that the user gave it, as against those that weitag copied there from an input.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use serde_json::{Map, Value};

use super::coders::{CODER_COLUMNS, agreed};
use super::dataset::{FOUND_TOPIC, PREFIX, earlier_output, is_missing, is_weitag_name, may_mean_text, means_labels};
use super::guard::is_unedited_workbook;
use super::sheet::LABELS;
use super::table::{Cell, FormatOptions, Row, Table};
use crate::progress::Progress;

/// The rows by which an earlier tagging is known.
const SAMPLE_ROWS: usize = 100;

/// False for a file that is no table.
pub fn holds_users_labels(file: &Path) -> bool {
    // A workbook or JSON has to be read whole to be opened, which would slow down every second run.
    if is_unedited_workbook(file) || is_json_of_ours(file) {
        return false;
    }
    match open(file, None) {
        Some(table) => has_users_labels(table),
        // Several sheets of a workbook may hold posts.
        None => (1_usize..).map_while(|number| open(file, Some(number.to_string()))).any(has_users_labels),
    }
}

/// Finds a table's header whatever its column of posts is called.
pub fn open(file: &Path, sheet: Option<String>) -> Option<Table> {
    let options = FormatOptions { encoding: None, sheet };
    Table::open(file, &options, &|name| may_mean_text(name) || is_weitag_name(name), &Progress::default()).ok()
}

/// Whether the first record is one of `tag` or `discover`, with no labels added.
fn is_json_of_ours(file: &Path) -> bool {
    let Some(record) = first_record(file) else { return false };
    let (columns, cells): (Vec<String>, _) = record.into_iter().map(|(key, value)| (key, Cell::from(value))).unzip();
    let copied = copied_columns(&columns, &[Row { line: 1, cells }]);
    copied > 0 && label_columns(&columns, copied).is_empty()
}

/// Of JSON with a record on each line, as weitag writes it.
fn first_record(file: &Path) -> Option<Map<String, Value>> {
    const LONGEST_RECORD: u64 = 4 << 20;
    let lines = BufReader::new(File::open(file).ok()?.take(LONGEST_RECORD)).lines();
    let line = lines.map_while(Result::ok).find(|line| line != "[")?;
    serde_json::from_str(line.trim_end_matches(',')).ok()
}

fn has_users_labels(Table { columns, rows, encoding, .. }: Table) -> bool {
    let mut rows = rows.map_while(Result::ok);
    let sample: Vec<Row> = rows.by_ref().take(SAMPLE_ROWS).collect();
    // A workbook that comes here has been edited, and may have gained labels in any place.
    let is_workbook = encoding.is_none();
    let label_columns = label_columns(&columns, if is_workbook { 0 } else { copied_columns(&columns, &sample) });
    let mut rows = sample.into_iter().chain(rows);
    if columns.len() > CODER_COLUMNS.len() && columns.ends_with(&CODER_COLUMNS.map(String::from)) {
        return rows.any(|row| is_settled(&row));
    }
    !label_columns.is_empty() && rows.any(|row| label_columns.iter().any(|&at| !is_missing(&row.cells[at])))
}

/// How many columns `tag` or `discover` took from its input: all those before its own.
fn copied_columns(columns: &[String], sample: &[Row]) -> usize {
    let tags = earlier_output(columns, sample).iter().position(|&is_own| is_own);
    let ends_in_topic = columns.last().is_some_and(|name| name.trim_start_matches(PREFIX) == FOUND_TOPIC);
    tags.unwrap_or(if ends_in_topic { columns.len() - 1 } else { 0 })
}

fn label_columns(columns: &[String], copied: usize) -> Vec<usize> {
    // In a sheet that weitag wrote for labelling, any other such column came with the crawl.
    let is_to_fill_in = columns.iter().any(|name| name == LABELS) && columns.iter().any(|name| is_weitag_name(name));
    let holds_labels = |name: &str| if is_to_fill_in { name == LABELS } else { means_labels(name) };
    (copied..columns.len()).filter(|&at| holds_labels(&columns[at])).collect()
}

/// Whether a row of two coders' sheet has other labels than it was written with.
fn is_settled(row: &Row) -> bool {
    matches!(&row.cells[..], [.., labels, first, second] if labels.text() != agreed(first, second).text())
}
