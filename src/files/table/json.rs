//! JSON documents and JSON Lines. Each top-level key of a record is a column.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::ops::Range;

use indexmap::IndexSet;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;
use serde_json::{Deserializer, Map, Value};

use super::delimited::MAX_COLUMNS;
use super::grid::{self, Grid};
use super::header::Guess;
use super::json_fields::Fields;
use super::json_records::records_in;
use super::json_repair::{leniently, repaired};
use super::{Cell, Lines, NameTest, Row, Table, stream};
use crate::error::{Error, Result};
use crate::progress::Progress;

/// The column of records that are bare strings.
const BARE: &str = "text";

pub fn is_json(extension: &str, head: &str) -> bool {
    if matches!(extension, "json" | "jsonl" | "ndjson") {
        return true;
    }
    let start: String = head.chars().filter(|c| !c.is_whitespace()).take(2).collect();
    match start.as_str() {
        "{\"" => true,
        // A post may well begin with a bracket.
        "[{" | "[\"" | "[[" => parses_so_far(head),
        _ => false,
    }
}

fn parses_so_far(head: &str) -> bool {
    match Deserializer::from_str(head).into_iter::<IgnoredAny>().next() {
        Some(Ok(_)) => true,
        Some(Err(error)) => error.is_eof(),
        None => false,
    }
}

pub fn open(lines: Lines, head: &str, is_name: NameTest, progress: &Progress) -> Result<Table> {
    let mut filled = head.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
    let first = filled.next().unwrap_or_default();
    let is_record = !first.starts_with('[') && parse_line::<IgnoredAny>(first).is_ok();
    if is_record && filled.next().is_some() { open_lines(lines) } else { open_document(lines, is_name, progress) }
}

fn parse_line<T: DeserializeOwned>(line: &str) -> serde_json::Result<T> {
    leniently(without_comma(line), |line| serde_json::from_str(line))
}

/// Hand-written exporters end each line with a comma.
fn without_comma(line: &str) -> &str {
    line.strip_suffix(',').unwrap_or(line)
}

/// The keys of an object that are not among `columns`.
fn new_keys(object: &str, columns: &IndexSet<String>) -> serde_json::Result<Vec<String>> {
    leniently(object, |object| Ok(serde_json::from_str::<Fields>(object)?.new_keys(columns)))
}

fn parse_row(record: &str, line: usize, columns: &IndexSet<String>) -> serde_json::Result<Row> {
    match serde_json::from_str::<Fields>(record).and_then(|fields| fields.cells(columns)) {
        Ok(cells) => Ok(Row { line, cells }),
        // It is a bare string, or needs repair, or has an error that this way places in the whole record.
        Err(_) => Ok(into_row(parse_line(record)?, line, columns)),
    }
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

fn spool_error(cause: io::Error) -> Error {
    Error::io("the temporary folder", cause)
}

/// Any line may bring a new key, and a header has to name them all. So the lines are read twice:
/// once for their keys, on the way to a temporary file, and then from there.
fn open_lines(mut lines: Lines) -> Result<Table> {
    let (keys, spool) = spool_lines(&mut lines)?;
    let columns = keys.iter().cloned().collect();
    let file = lines.name().to_owned();
    let mut spooled = BufReader::with_capacity(1 << 16, spool).lines().zip(1..);
    let rows = stream(move || {
        for (line, number) in spooled.by_ref() {
            let line = line.map_err(spool_error)?;
            if !line.is_empty() {
                return parse_row(&line, number, &keys).map(Some).map_err(|e| syntax_error(&file, number, &e));
            }
        }
        Ok(None)
    });
    let encoding = Some(lines.encoding());
    Ok(Table { name: lines.name().into(), format: "JSON Lines".into(), encoding, columns, has_header: true, rows })
}

/// The keys of all the lines, and a temporary file that holds the lines.
fn spool_lines(lines: &mut Lines) -> Result<(IndexSet<String>, File)> {
    let file = lines.name().to_owned();
    let mut spool = BufWriter::with_capacity(1 << 16, tempfile::tempfile().map_err(spool_error)?);
    let mut columns = IndexSet::new();
    let mut number = 0;
    while let Some(line) = lines.next_line()? {
        let line = line.trim_start_matches('\u{feff}').trim();
        number += 1;
        if line.starts_with('{') {
            let keys = new_keys(without_comma(line), &columns).map_err(|e| syntax_error(&file, number, &e))?;
            add_columns(&mut columns, keys, &file)?;
        } else if !line.is_empty() {
            parse_line::<String>(line).map_err(|e| syntax_error(&file, number, &e))?;
            columns.insert(BARE.into());
        }
        writeln!(spool, "{}", without_comma(line)).map_err(spool_error)?;
    }
    let mut spool = spool.into_inner().map_err(|e| spool_error(e.into_error()))?;
    spool.rewind().map_err(spool_error)?;
    Ok((columns, spool))
}

fn open_document(mut lines: Lines, is_name: NameTest, progress: &Progress) -> Result<Table> {
    let name = lines.name().to_owned();
    let mut text = lines.rest()?;
    let mut places = places_of_objects(&text);
    if places.is_err() {
        text = repaired(&text);
        places = places_of_objects(&text);
    }
    let grid = match places {
        Ok(Some(places)) => grid_of_places(text, places, &name)?,
        _ => grid_of_any_shape(&text, &name, is_name, progress)?,
    };
    Ok(grid.into_table(name, "JSON".into(), Some(lines.encoding())))
}

/// Where each record lies, if the text has the usual shape: an array of objects.
fn places_of_objects(text: &str) -> serde_json::Result<Option<Vec<Range<usize>>>> {
    if !text.trim_start().starts_with('[') {
        return Ok(None);
    }
    let mut places = Vec::new();
    for document in Deserializer::from_str(text).into_iter::<Vec<&RawValue>>() {
        for record in document?.into_iter().map(RawValue::get) {
            if !record.starts_with('{') {
                return Ok(None);
            }
            let start = record.as_ptr().addr() - text.as_ptr().addr();
            places.push(start..start + record.len());
        }
    }
    Ok(Some(places))
}

/// Each record is parsed as its row is taken. Parsed all at once, they would take ten times the file's size.
fn grid_of_places(text: String, places: Vec<Range<usize>>, file: &str) -> Result<Grid> {
    let error_at =
        |text: &str, file: &str, start: usize, error| syntax_error(file, text[..=start].lines().count(), &error);
    let mut keys = IndexSet::new();
    for place in &places {
        let new = new_keys(&text[place.clone()], &keys).map_err(|e| error_at(&text, file, place.start, e))?;
        add_columns(&mut keys, new, file)?;
    }
    let (columns, file) = (keys.iter().cloned().collect(), file.to_owned());
    let rows = places.into_iter().zip(1..).map(move |(place, number)| {
        parse_row(&text[place.clone()], number, &keys).map_err(|e| error_at(&text, &file, place.start, e))
    });
    Ok(Grid { columns, has_header: true, rows: Box::new(rows) })
}

fn grid_of_any_shape(text: &str, file: &str, is_name: NameTest, progress: &Progress) -> Result<Grid> {
    let mut records = Vec::new();
    for document in leniently(text, parse_documents).map_err(|e| syntax_error(file, 1, &e))? {
        records.extend(records_in(document, is_name, file)?);
    }
    if !records.is_empty() && records.iter().all(Value::is_array) {
        grid_of_arrays(records, file, is_name, progress)
    } else {
        grid_of_objects(records, file)
    }
}

/// A crawler that appends to its file leaves several documents in it.
fn parse_documents(text: &str) -> serde_json::Result<Vec<Value>> {
    Deserializer::from_str(text).into_iter().collect()
}

fn grid_of_objects(records: Vec<Value>, file: &str) -> Result<Grid> {
    let mut keys = IndexSet::new();
    for record in &records {
        match record {
            Value::Object(fields) => add_columns(&mut keys, fields.keys().cloned(), file)?,
            Value::Array(_) => {
                return Err(Error::in_file(file, "some records are arrays; export all as objects with named fields"));
            }
            _ => add_columns(&mut keys, [BARE.into()], file)?,
        }
    }
    let columns = keys.iter().cloned().collect();
    let rows = records.into_iter().zip(1..).map(move |(record, number)| Ok(into_row(record, number, &keys)));
    Ok(Grid { columns, has_header: true, rows: Box::new(rows) })
}

/// Rows without names, as pandas writes them for `orient="values"`.
fn grid_of_arrays(records: Vec<Value>, file: &str, is_name: NameTest, progress: &Progress) -> Result<Grid> {
    let mut rows = Vec::new();
    for (record, line) in records.into_iter().zip(1..) {
        let Value::Array(values) = record else { continue };
        if values.len() > MAX_COLUMNS {
            return Err(Error::in_file(file, format!("a row has more than {MAX_COLUMNS} cells, which is the limit")));
        }
        rows.push(Ok(Row { line, cells: values.into_iter().map(Cell::from).collect() }));
    }
    grid::split(file, Box::new(rows.into_iter()), is_name, Guess::OnEvidence, progress)
}
