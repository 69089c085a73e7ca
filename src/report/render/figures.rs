//! The tables as JSON and CSV: every row, and the same in both languages.

use serde_json::{Map, Value as Json, json};

use crate::report::document::{Block, Document, Table, Value};
use crate::table::Cell;

/// The command, and each table as a list of objects.
pub fn json(document: &Document) -> String {
    let entry = |block: &Block| match block {
        Block::Command(command) => Some(("command".to_owned(), json!(command))),
        Block::Table(table) => Some((table.key.replace('-', "_"), records(table).map(Json::Object).collect())),
        Block::Paragraph(_) | Block::Chart(_) => None,
    };
    let entries = document.sections.iter().flat_map(|section| &section.blocks).filter_map(entry);
    format!("{:#}\n", Json::Object(entries.collect()))
}

/// A table's columns and rows, with one number to a cell.
pub fn flattened(table: &Table) -> (Vec<String>, Vec<Vec<Cell>>) {
    let columns = records(table).next().map(|record| record.keys().cloned().collect()).unwrap_or_default();
    (columns, records(table).map(|record| record.into_values().map(Cell::from).collect()).collect())
}

fn records(table: &Table) -> impl Iterator<Item = Map<String, Json>> {
    table.rows.iter().map(|row| {
        let named = table.columns.iter().zip(row).flat_map(|(column, value)| {
            fields(value).into_iter().map(|(suffix, field)| (format!("{}{suffix}", column.key), field))
        });
        named.collect()
    })
}

/// What a value holds, each part with the suffix that its column's name gets.
fn fields(value: &Value) -> Vec<(&'static str, Json)> {
    let rounded = |number: f64| json!((number * 1e6).round() / 1e6);
    match value {
        Value::Name(text)
        | Value::Prose(text)
        | Value::Words(text)
        | Value::Options(text)
        | Value::Term { key: text, .. } => vec![("", json!(text))],
        Value::Count(count) => vec![("", json!(count))],
        Value::Parameter(value) if value.fract() == 0.0 && *value < 1e15 => vec![("", json!(*value as u64))],
        Value::Parameter(value) => vec![("", json!(value))],
        Value::Share(value) | Value::Figure { value, sd: None, .. } => vec![("", rounded(*value))],
        Value::Figure { value, sd: Some(sd), .. } => vec![("", rounded(*value)), ("_sd", rounded(*sd))],
        Value::Difference(interval) => {
            vec![("", rounded(interval.difference)), ("_low", rounded(interval.low)), ("_high", rounded(interval.high))]
        }
    }
}
