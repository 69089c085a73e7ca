//! Whether a file holds labels that the user gave it, as against those that weitag copied there from an input.

use std::path::Path;

use super::coders::{CODER_COLUMNS, agreed};
use super::dataset::{FOUND_TOPIC, PREFIX, earlier_output, is_missing, is_weitag_name, may_mean_text, means_labels};
use super::guard::is_unedited_workbook;
use super::sheet::LABELS;
use super::table::{FormatOptions, Row, Table};
use crate::progress::Progress;

/// The rows by which an earlier tagging is known.
const SAMPLE_ROWS: usize = 100;

/// False for a file that is no table.
pub fn holds_users_labels(file: &Path) -> bool {
    // This also spares reading the whole of a large one.
    if is_unedited_workbook(file) {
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

fn has_users_labels(Table { columns, rows, .. }: Table) -> bool {
    let mut rows = rows.map_while(Result::ok);
    let sample: Vec<Row> = rows.by_ref().take(SAMPLE_ROWS).collect();
    let label_columns = label_columns(&columns, copied_columns(&columns, &sample));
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
