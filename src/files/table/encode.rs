//! Rows to bytes. An encoder keeps no state, so chunks of rows can be encoded on any thread.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::cell::push_score;
use super::{Cell, OutputFormat};

/// A spreadsheet runs a cell that starts with one of these.
pub const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Rows that are ready to write.
pub enum Chunk {
    Bytes(Vec<u8>),
    /// A workbook's rows can only be encoded in order, as they are written.
    Rows(Vec<Vec<Cell>>),
}

#[derive(Clone)]
pub struct RowEncoder {
    pub(super) format: OutputFormat,
    /// Leave strings that a spreadsheet would run as they are.
    verbatim: bool,
    /// Each column's name as a JSON key, with its colon.
    keys: Vec<String>,
}

impl RowEncoder {
    pub(super) fn new(format: OutputFormat, columns: &[String], verbatim: bool) -> Self {
        Self { format, verbatim, keys: json_keys(columns) }
    }

    pub fn encode(&self, rows: Vec<Vec<Cell>>) -> Chunk {
        self.encode_with_scores(rows, &[])
    }

    /// Each row goes on with its equal share of `scores`, which then need not be made into cells.
    pub fn encode_with_scores(&self, mut rows: Vec<Vec<Cell>>, scores: &[f32]) -> Chunk {
        let width = scores.len() / rows.len().max(1);
        let mut out = Vec::new();
        for (at, row) in rows.iter_mut().enumerate() {
            let scores = &scores[at * width..][..width];
            match self.format {
                OutputFormat::Xlsx => row.extend(scores.iter().copied().map(Cell::Score)),
                OutputFormat::Csv => self.push_record(row, scores, b',', &mut out),
                OutputFormat::Tsv => self.push_record(row, scores, b'\t', &mut out),
                OutputFormat::JsonLines => {
                    self.push_object(row, scores, &mut out);
                    out.push(b'\n');
                }
                OutputFormat::Json => {
                    // The writer drops the array's first comma.
                    out.extend(b",\n");
                    self.push_object(row, scores, &mut out);
                }
            }
        }
        if self.format == OutputFormat::Xlsx { Chunk::Rows(rows) } else { Chunk::Bytes(out) }
    }

    fn push_record(&self, row: &[Cell], scores: &[f32], separator: u8, out: &mut Vec<u8>) {
        let start = out.len();
        for cell in row {
            let text = if self.verbatim { cell.text() } else { escape_formula(cell.text()) };
            push_field(&text, separator, out);
            out.push(separator);
        }
        for &score in scores {
            push_score(score, out);
            out.push(separator);
        }
        out.truncate(start.max(out.len().saturating_sub(1)));
        // A blank line would be no row.
        out.extend(if out.len() == start { &b"\"\"\n"[..] } else { b"\n" });
    }

    fn push_object(&self, row: &[Cell], scores: &[f32], out: &mut Vec<u8>) {
        out.push(b'{');
        let scores: Vec<Cell> = scores.iter().copied().map(Cell::Score).collect();
        for (column, (key, cell)) in self.keys.iter().zip(row.iter().chain(&scores)).enumerate() {
            if column > 0 {
                out.push(b',');
            }
            out.extend(key.as_bytes());
            match cell {
                Cell::Empty => out.extend(b"null"),
                Cell::Score(score) => push_score(*score, out),
                Cell::Number(_) | Cell::Bool(_) | Cell::Nested(_) => out.extend(cell.text().as_bytes()),
                _ => serde_json::to_writer(&mut *out, &cell.text()).expect("writing to memory cannot fail"),
            }
        }
        out.push(b'}');
    }
}

/// Appends a field of CSV or TSV, in quotes if it needs them.
fn push_field(text: &str, separator: u8, out: &mut Vec<u8>) {
    let bytes = text.as_bytes();
    if memchr::memchr3(separator, b'\n', b'\r', bytes).is_none() && memchr::memchr(b'"', bytes).is_none() {
        return out.extend_from_slice(bytes);
    }
    out.push(b'"');
    out.extend_from_slice(text.replace('"', "\"\"").as_bytes());
    out.push(b'"');
}

/// Puts an apostrophe before a string that a spreadsheet would run as a formula.
fn escape_formula(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.trim_start().starts_with(FORMULA_STARTS) && !is_number(&text) { format!("'{text}").into() } else { text }
}

fn is_number(text: &str) -> bool {
    text.trim().parse::<f64>().is_ok_and(f64::is_finite)
}

/// `"name":` for each column. A repeated name is numbered, as an object would keep only one.
fn json_keys(columns: &[String]) -> Vec<String> {
    let originals: FxHashSet<&String> = columns.iter().collect();
    let mut taken = FxHashSet::default();
    let mut keys = Vec::new();
    for name in columns {
        let mut key = name.clone();
        let mut number = 0;
        while taken.contains(&key) || (number > 0 && originals.contains(&key)) {
            number += 1;
            key = format!("{name}.{number}");
        }
        keys.push(format!("{}:", serde_json::Value::from(key.as_str())));
        taken.insert(key);
    }
    keys
}
