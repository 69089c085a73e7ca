//! JSON documents and JSON Lines. Each top-level key of a record is a column.

use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use indexmap::{IndexMap, IndexSet};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Deserializer, Map, Value};

use super::delimited::MAX_COLUMNS;
use super::json_records::records_in;
use super::json_repair::leniently;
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
    let is_record = !first.starts_with('[') && parse_line::<IgnoredAny>(first).is_ok();
    if is_record && filled.next().is_some() { open_lines(lines) } else { open_document(lines, is_name) }
}

/// Hand-written exporters end each line with a comma.
fn parse_line<T: DeserializeOwned>(line: &str) -> serde_json::Result<T> {
    leniently(line.strip_suffix(',').unwrap_or(line), |line| serde_json::from_str(line))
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
            let keys: IndexMap<String, IgnoredAny> = parse_line(line).map_err(|e| syntax_error(&name, number, &e))?;
            add_columns(&mut columns, keys.into_keys(), &name)?;
        } else if !line.is_empty() {
            parse_line::<String>(line).map_err(|e| syntax_error(&name, number, &e))?;
            columns.insert(BARE.into());
        }
        writeln!(spool, "{line}").map_err(spool_error)?;
    }
    let mut spool = spool.into_inner().map_err(|e| spool_error(e.into_error()))?;
    spool.rewind().map_err(spool_error)?;

    let (file, keys) = (name.clone(), columns.clone());
    let numbered = BufReader::with_capacity(1 << 16, spool).lines().zip(1..);
    let rows = numbered.filter(|(line, _)| !line.as_ref().is_ok_and(String::is_empty)).map(move |(line, number)| {
        let record = parse_line(&line.map_err(spool_error)?).map_err(|e| syntax_error(&file, number, &e))?;
        Ok(into_row(record, number, &keys))
    });
    let (encoding, columns) = (Some(lines.encoding()), columns.into_iter().collect());
    Ok(Table { name, format: "JSON Lines".into(), encoding, columns, has_header: true, rows: Box::new(rows) })
}

fn open_document(mut lines: Lines, is_name: NameTest) -> Result<Table> {
    let name = lines.name().to_owned();
    let text = lines.rest()?;
    let mut records = Vec::new();
    let documents =
        leniently(&text, |text| Deserializer::from_str(text).into_iter().collect::<serde_json::Result<Vec<_>>>());
    for document in documents.map_err(|e| syntax_error(&name, 1, &e))? {
        records.extend(records_in(document, is_name, &name)?);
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
