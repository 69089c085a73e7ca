//! Writing tables. Rows are encoded on any thread, then written in order.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use rustc_hash::FxHashSet;

use super::xlsx::SheetWriter;
use super::{AtomicFile, Cell, extension};
use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum OutputFormat {
    Csv,
    Tsv,
    JsonLines,
    Json,
    Xlsx,
}

impl OutputFormat {
    /// The format that a file's extension names; CSV if it names none.
    pub fn of(path: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "tsv" => Ok(Self::Tsv),
            "jsonl" | "ndjson" => Ok(Self::JsonLines),
            "json" => Ok(Self::Json),
            "xlsx" => Ok(Self::Xlsx),
            other @ ("xls" | "xlsm" | "xlsb" | "ods" | "parquet" | "gz" | "zip") => Err(Error::option(
                "-o",
                format!("weitag does not write .{other}; use .xlsx, .csv, .tsv, .jsonl or .json"),
            )),
            _ => Ok(Self::Csv),
        }
    }
}

/// Where a table goes.
pub enum Sink {
    File(AtomicFile),
    Stream(Box<dyn Write + Send>),
}

impl Sink {
    fn writer(&mut self) -> &mut (dyn Write + Send) {
        match self {
            Self::File(file) => file,
            Self::Stream(stream) => stream,
        }
    }
}

/// Rows that are ready to write.
pub enum Chunk {
    Bytes(Vec<u8>),
    Rows(Vec<Vec<Cell>>),
}

#[derive(Clone)]
pub struct RowEncoder {
    format: OutputFormat,
    /// Leave strings that a spreadsheet would run as they are.
    verbatim: bool,
    /// Each column's name as a JSON key, with its colon.
    keys: Vec<String>,
}

impl RowEncoder {
    pub fn encode(&self, rows: Vec<Vec<Cell>>) -> Chunk {
        let bytes = match self.format {
            OutputFormat::Xlsx => return Chunk::Rows(rows),
            OutputFormat::Csv => self.delimited(&rows, b','),
            OutputFormat::Tsv => self.delimited(&rows, b'\t'),
            OutputFormat::JsonLines => self.objects(&rows, "", "\n"),
            OutputFormat::Json => self.objects(&rows, ",\n", ""),
        };
        Chunk::Bytes(bytes.expect("writing to memory cannot fail"))
    }

    fn delimited(&self, rows: &[Vec<Cell>], separator: u8) -> io::Result<Vec<u8>> {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).flexible(true).from_writer(Vec::new());
        let mut digits = zmij::Buffer::new();
        let mut record = csv::ByteRecord::new();
        for row in rows {
            record.clear();
            for cell in row {
                match cell {
                    Cell::Score(score) => record.push_field(digits.format(*score).as_bytes()),
                    _ if self.verbatim => record.push_field(cell.text().as_bytes()),
                    _ => record.push_field(defused(cell.text()).as_bytes()),
                }
            }
            writer.write_byte_record(&record)?;
        }
        writer.into_inner().map_err(csv::IntoInnerError::into_error)
    }

    fn objects(&self, rows: &[Vec<Cell>], before: &str, after: &str) -> io::Result<Vec<u8>> {
        let mut out = Vec::new();
        for row in rows {
            write!(out, "{before}{{")?;
            for (at, (key, cell)) in self.keys.iter().zip(row).enumerate() {
                out.extend(&key.as_bytes()[usize::from(at == 0)..]);
                match cell {
                    Cell::Empty => out.extend(b"null"),
                    Cell::Score(score) => serde_json::to_writer(&mut out, score)?,
                    Cell::Number(_) | Cell::Bool(_) | Cell::Nested(_) => out.extend(cell.text().as_bytes()),
                    _ => serde_json::to_writer(&mut out, &cell.text())?,
                }
            }
            write!(out, "}}{after}")?;
        }
        Ok(out)
    }
}

/// Puts an apostrophe before a string that a spreadsheet would run as a formula.
fn defused(text: Cow<'_, str>) -> Cow<'_, str> {
    let is_number = || text.trim().parse::<f64>().is_ok_and(f64::is_finite);
    let would_run = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) && !is_number();
    if would_run { format!("'{text}").into() } else { text }
}

/// `,"name":` for each column. A repeated name is numbered, as an object would keep only one.
fn json_keys(columns: &[String]) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let key = |name: &String| {
        let mut numbered = (1..).map(|n| format!("{name}.{n}")).filter(|other| !columns.contains(other));
        let mut unique = name.clone();
        while !taken.insert(unique.clone()) {
            unique = numbered.next().unwrap_or_default();
        }
        format!(",{}:", serde_json::Value::from(unique))
    };
    columns.iter().map(key).collect()
}

pub struct TableWriter {
    name: String,
    sink: Sink,
    encoder: RowEncoder,
    sheet: Option<SheetWriter>,
    has_rows: bool,
}

impl TableWriter {
    /// Starts a file in the format that its extension names.
    pub fn create(path: &Path, columns: &[String], verbatim: bool) -> Result<Self> {
        let format = OutputFormat::of(path)?;
        Self::new(path.display().to_string(), Sink::File(AtomicFile::create(path)?), format, columns, verbatim)
    }

    pub fn new(name: String, sink: Sink, format: OutputFormat, columns: &[String], verbatim: bool) -> Result<Self> {
        let is_file = matches!(sink, Sink::File(_));
        let encoder = RowEncoder { format, verbatim, keys: json_keys(columns) };
        let mut writer = Self { name, sink, encoder, sheet: None, has_rows: false };
        match format {
            OutputFormat::Csv | OutputFormat::Tsv => {
                if is_file {
                    // Without the mark, Excel takes the file for the system's legacy encoding.
                    writer.put("\u{feff}".as_bytes())?;
                }
                writer.write(writer.encoder.encode(vec![columns.iter().cloned().map(Cell::Text).collect()]))?;
            }
            OutputFormat::Json => writer.put(b"[")?,
            OutputFormat::JsonLines => {}
            OutputFormat::Xlsx => writer.sheet = Some(SheetWriter::new(&writer.name, columns)?),
        }
        Ok(writer)
    }

    pub fn encoder(&self) -> &RowEncoder {
        &self.encoder
    }

    pub fn write(&mut self, chunk: Chunk) -> Result<()> {
        match chunk {
            Chunk::Bytes(bytes) if bytes.is_empty() => Ok(()),
            Chunk::Bytes(bytes) => {
                // No comma goes before an array's first item.
                let skipped = usize::from(self.encoder.format == OutputFormat::Json && !self.has_rows);
                self.has_rows = true;
                self.put(&bytes[skipped..])
            }
            Chunk::Rows(rows) => self.sheet.iter_mut().try_for_each(|sheet| sheet.append(&rows)),
        }
    }

    pub fn finish(mut self) -> Result<()> {
        if self.encoder.format == OutputFormat::Json {
            self.put(b"\n]\n")?;
        }
        if let Some(sheet) = self.sheet.take() {
            self.put(&sheet.into_bytes()?)?;
        }
        let finished = match self.sink {
            Sink::File(file) => file.commit(),
            Sink::Stream(mut stream) => stream.flush(),
        };
        finished.map_err(|e| Error::io(&self.name, e))
    }

    fn put(&mut self, bytes: &[u8]) -> Result<()> {
        self.sink.writer().write_all(bytes).map_err(|e| Error::io(&self.name, e))
    }
}
