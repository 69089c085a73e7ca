//! JSON documents and JSON Lines. Each top-level key of a record is a column.

use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use indexmap::{IndexMap, IndexSet};
use serde::de::IgnoredAny;
use serde_json::{Deserializer, Map, Value};

use super::delimited::MAX_COLUMNS;
use super::{Cell, Lines, NameTest, Row, Table};
use crate::error::{Error, Result};

/// The column of records that are bare strings.
const BARE: &str = "text";

pub fn is_json(extension: &str, head: &str) -> bool {
    // A post may well begin with a bracket, so an unnamed format has to parse as far as it was read.
    let parses = || {
        Deserializer::from_str(head)
            .into_iter::<IgnoredAny>()
            .next()
            .is_some_and(|first| first.err().is_none_or(|e| e.is_eof()))
    };
    let start: String = head.chars().filter(|c| !c.is_whitespace()).take(2).collect();
    matches!(extension, "json" | "jsonl" | "ndjson")
        || start == "{\""
        || matches!(start.as_str(), "[{" | "[\"") && parses()
}

pub fn open(lines: Lines, head: &str, is_name: NameTest) -> Result<Table> {
    let mut filled = head.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
    let first = filled.next().unwrap_or_default();
    let is_record = !first.starts_with('[') && serde_json::from_str::<IgnoredAny>(first).is_ok();
    if is_record && filled.next().is_some() { open_lines(lines) } else { open_document(lines, is_name) }
}

fn syntax_error(file: &str, first_line: usize, error: &serde_json::Error) -> Error {
    let message = error.to_string();
    let problem = match message.split(" at line ").next().unwrap_or_default() {
        "recursion limit exceeded" => "the JSON is nested more than 127 deep, which is the limit".into(),
        cause => format!("invalid JSON at column {}: {cause}; repair or remove that record", error.column()),
    };
    Error::at_line(file, first_line + error.line().max(1) - 1, problem)
}

fn add_columns(columns: &mut IndexSet<String>, keys: impl IntoIterator<Item = String>, file: &str) -> Result<()> {
    columns.extend(keys);
    if columns.len() > MAX_COLUMNS {
        return Err(Error::in_file(
            file,
            format!("the records have more than {MAX_COLUMNS} different keys, which is the limit"),
        ));
    }
    Ok(())
}

fn into_row(record: Value, line: usize, columns: &IndexSet<String>) -> Row {
    let mut cells = vec![Cell::Empty; columns.len()];
    let fields = match record {
        Value::Object(fields) => fields,
        bare => Map::from_iter([(BARE.to_owned(), bare)]),
    };
    for (key, value) in fields {
        if let Some(column) = columns.get_index_of(&key) {
            cells[column] = value.into();
        }
    }
    Row { line, cells }
}

/// Any line may bring a new key, and a header has to name them all. So the lines are read twice:
/// once for their keys, on the way to a temporary file, and then from there.
fn open_lines(mut lines: Lines) -> Result<Table> {
    let name = lines.name().to_owned();
    let spool_error = |e: io::Error| Error::io("the temporary folder", e);
    let mut spool = BufWriter::with_capacity(1 << 16, tempfile::tempfile().map_err(spool_error)?);
    let mut columns = IndexSet::new();
    let mut number = 0;
    while let Some(line) = lines.next_line()? {
        let line = line.trim_start_matches('\u{feff}').trim();
        number += 1;
        if line.starts_with('{') {
            let keys: IndexMap<String, IgnoredAny> =
                serde_json::from_str(line).map_err(|e| syntax_error(&name, number, &e))?;
            add_columns(&mut columns, keys.into_keys(), &name)?;
        } else if !line.is_empty() {
            serde_json::from_str::<String>(line).map_err(|e| syntax_error(&name, number, &e))?;
            columns.insert(BARE.into());
        }
        writeln!(spool, "{line}").map_err(spool_error)?;
    }
    let mut spool = spool.into_inner().map_err(|e| spool_error(e.into_error()))?;
    spool.rewind().map_err(spool_error)?;

    let (file, keys) = (name.clone(), columns.clone());
    let numbered = BufReader::with_capacity(1 << 16, spool).lines().zip(1..);
    let rows = numbered.filter(|(line, _)| !line.as_ref().is_ok_and(String::is_empty)).map(move |(line, number)| {
        let record = serde_json::from_str(&line.map_err(spool_error)?).map_err(|e| syntax_error(&file, number, &e))?;
        Ok(into_row(record, number, &keys))
    });
    let (encoding, columns) = (Some(lines.encoding()), columns.into_iter().collect());
    Ok(Table { name, format: "JSON Lines".into(), encoding, columns, has_header: true, rows: Box::new(rows) })
}

fn open_document(mut lines: Lines, is_name: NameTest) -> Result<Table> {
    let name = lines.name().to_owned();
    let text = lines.rest()?;
    let mut records = Vec::new();
    for value in Deserializer::from_str(&text).into_iter() {
        records.extend(records_in(value.map_err(|e| syntax_error(&name, 1, &e))?, is_name, &name)?);
    }
    let mut columns = IndexSet::new();
    for record in &records {
        match record {
            Value::Object(fields) => add_columns(&mut columns, fields.keys().cloned(), &name)?,
            Value::Array(_) => {
                return Err(Error::in_file(name, "the records are arrays; export them as objects with named fields"));
            }
            _ => add_columns(&mut columns, [BARE.into()], &name)?,
        }
    }
    let keys = columns.clone();
    let rows = records.into_iter().zip(1..).map(move |(record, number)| Ok(into_row(record, number, &keys)));
    let (encoding, columns) = (Some(lines.encoding()), columns.into_iter().collect());
    Ok(Table { name, format: "JSON".into(), encoding, columns, has_header: true, rows: Box::new(rows) })
}

/// The records of a document: an array's items, the list that an object wraps, or the object itself.
fn records_in(document: Value, is_name: NameTest, file: &str) -> Result<Vec<Value>> {
    let mut fields = match document {
        Value::Array(records) => return Ok(records),
        Value::Object(fields) => fields,
        bare => return Ok(vec![bare]),
    };
    match fields.iter().find(|(key, _)| is_name(key)).map(|(_, value)| value) {
        Some(Value::String(_)) => return Ok(vec![Value::Object(fields)]),
        Some(column) if by_index(column.clone()).all(|(_, value)| !value.is_object()) => return Ok(transposed(fields)),
        _ => {}
    }
    let mut lists = Vec::new();
    take_lists(&mut fields, &mut lists);
    let has_name = |record: &Value| record.as_object().is_some_and(|fields| fields.keys().any(|key| is_name(key)));
    if lists.iter().any(|(_, records)| records.iter().any(has_name)) {
        lists.retain(|(_, records)| records.iter().any(has_name));
    }
    match lists.len() {
        0 if fields.values().all(has_name) => Ok(fields.into_values().collect()),
        0 => Ok(vec![Value::Object(fields)]),
        1 => Ok(lists.remove(0).1),
        _ => {
            let keys = crate::progress::listing(lists.iter().map(|(key, _)| key));
            Err(Error::in_file(
                file,
                format!("there are several lists of records ({keys}); save the one to read as a file of its own"),
            ))
        }
    }
}

/// Moves out every list of objects in `fields` or in the objects below it.
fn take_lists(fields: &mut Map<String, Value>, lists: &mut Vec<(String, Vec<Value>)>) {
    for (key, value) in fields {
        match value {
            Value::Array(items) if items.iter().any(Value::is_object) => {
                lists.push((key.clone(), std::mem::take(items)))
            }
            Value::Object(inner) => take_lists(inner, lists),
            _ => {}
        }
    }
}

fn by_index(column: Value) -> Box<dyn Iterator<Item = (String, Value)>> {
    match column {
        Value::Object(cells) => Box::new(cells.into_iter()),
        Value::Array(cells) => Box::new(cells.into_iter().enumerate().map(|(at, cell)| (at.to_string(), cell))),
        _ => Box::new(std::iter::empty()),
    }
}

/// pandas writes a table column by column unless told otherwise.
fn transposed(columns: Map<String, Value>) -> Vec<Value> {
    let mut records: IndexMap<String, Map<String, Value>> = IndexMap::new();
    for (name, column) in columns {
        for (index, cell) in by_index(column) {
            records.entry(index).or_default().insert(name.clone(), cell);
        }
    }
    records.into_values().map(Value::Object).collect()
}
