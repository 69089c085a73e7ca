//! Writing a table: its header, its chunks of rows in order, and its end.

use std::io::{self, Write};
use std::path::Path;

use super::xlsx::SheetWriter;
use super::{Cell, Chunk, RowEncoder, extension};
use crate::atomic::AtomicFile;
use crate::error::{Error, Result};
use crate::setting::Setting;

/// Without it, Excel takes a text file for the system's legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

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
                Setting::Output,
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

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.write(bytes),
            Self::Stream(stream) => stream.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::File(file) => file.flush(),
            Self::Stream(stream) => stream.flush(),
        }
    }
}

pub struct TableWriter<W = Sink> {
    /// The output, as messages name it.
    name: String,
    out: W,
    encoder: RowEncoder,
    sheet: Option<SheetWriter>,
    has_rows: bool,
}

impl TableWriter {
    pub fn new(name: String, sink: Sink, format: OutputFormat, columns: &[String], verbatim: bool) -> Result<Self> {
        // A stream may be added to a log, in the middle of which a mark would be noise.
        let with_mark = matches!(&sink, Sink::File(file) if !file.is_stream());
        Self::start(name, sink, RowEncoder::new(format, columns, verbatim), columns, with_mark)
    }

    pub fn finish(self) -> Result<()> {
        match self.end()? {
            Sink::File(file) => file.commit(),
            Sink::Stream(_) => Ok(()),
        }
    }
}

impl<W: Write> TableWriter<W> {
    fn start(name: String, out: W, encoder: RowEncoder, columns: &[String], with_mark: bool) -> Result<Self> {
        let mut writer = Self { name, out, encoder, sheet: None, has_rows: false };
        match writer.encoder.format {
            OutputFormat::Csv | OutputFormat::Tsv => {
                if with_mark {
                    writer.put(BYTE_ORDER_MARK.as_bytes())?;
                }
                let header = columns.iter().cloned().map(Cell::Text).collect();
                writer.write(writer.encoder.encode(vec![header]))?;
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
        let bytes = match (chunk, &mut self.sheet) {
            (Chunk::Bytes(bytes), _) => bytes,
            (Chunk::Rows(rows), Some(sheet)) => sheet.append(rows)?,
            (Chunk::Rows(_), None) => unreachable!("only a workbook's encoder gives rows"),
        };
        if bytes.is_empty() {
            return Ok(());
        }
        // No comma goes before an array's first item.
        let starts_array = self.encoder.format == OutputFormat::Json && !self.has_rows;
        self.has_rows = true;
        self.put(if starts_array { &bytes[1..] } else { &bytes })
    }

    fn end(mut self) -> Result<W> {
        if self.encoder.format == OutputFormat::Json {
            self.put(b"\n]\n")?;
        }
        if let Some(sheet) = self.sheet.take() {
            self.put(&sheet.finish()?)?;
        }
        self.out.flush().map_err(|e| Error::io(&self.name, e))?;
        Ok(self.out)
    }

    fn put(&mut self, bytes: &[u8]) -> Result<()> {
        self.out.write_all(bytes).map_err(|e| Error::io(&self.name, e))
    }
}

/// The content of a whole table's file, in the format that the extension of `name` gives.
#[cfg(feature = "report")]
pub fn table_bytes(name: &str, columns: &[String], rows: Vec<Vec<Cell>>) -> Result<Vec<u8>> {
    let encoder = RowEncoder::new(OutputFormat::of(Path::new(name))?, columns, false);
    let mut writer = TableWriter::start(name.to_owned(), Vec::new(), encoder, columns, true)?;
    writer.write(writer.encoder.encode(rows))?;
    writer.end()
}
