//! File formats in and out: cells, and nothing of what they mean.

mod cell;
mod class_folders;
mod delimited;
mod dialect;
mod encode;
mod encoding;
mod fasttext;
mod grid;
mod header;
mod json;
mod json_fields;
mod json_records;
mod json_repair;
mod lines;
mod memory;
mod paths;
mod plain;
mod sheet;
#[cfg(test)]
mod tests;
mod workbook;
mod write;
mod xlsx;
mod xlsx_to_label;

use std::io::{Cursor, Read};
use std::path::Path;

pub use cell::Cell;
pub use class_folders::ClassFolders;
#[cfg(feature = "labelling")]
pub use encode::FORMULA_STARTS;
pub use encode::{Chunk, RowEncoder};
pub use encoding::encoding_named;
pub use header::is_prose;
pub use lines::Lines;
pub use memory::MemoryTable;
pub use paths::{expand, extension, is_stream, name_of, open_bytes};
#[cfg(feature = "report")]
pub use write::table_bytes;
pub use write::{OutputFormat, Sink, TableWriter};
pub use xlsx::{MAX_XLSX_ROWS, too_large_for_xlsx};
pub use xlsx_to_label::TableToLabel;

use crate::error::{Error, Result};
use crate::progress::Progress;

/// What the user said about how to read files.
#[derive(Clone, Default)]
pub struct FormatOptions {
    pub encoding: Option<&'static encoding_rs::Encoding>,
    pub sheet: Option<String>,
}

/// Recognises the name of a column of posts, by which a header or a JSON record is known.
pub type NameTest<'a> = &'a dyn Fn(&str) -> bool;

/// One data row, with a cell for every column.
#[derive(Debug, Clone)]
pub struct Row {
    /// Where it starts: a line, a sheet row or a place in a JSON array, from 1.
    pub line: usize,
    pub cells: Vec<Cell>,
}

pub type RowStream = Box<dyn Iterator<Item = Result<Row>> + Send>;

/// An open file. Text formats are read as the rows are taken.
pub struct Table {
    pub name: String,
    /// The format, in words.
    pub format: String,
    pub encoding: Option<&'static str>,
    pub columns: Vec<String>,
    /// False when the file names no columns and `columns` are stand-ins.
    pub has_header: bool,
    pub rows: RowStream,
}

impl Table {
    /// Opens a file, or standard input for `-`. The content decides the format; the extension breaks ties.
    pub fn open(path: &Path, options: &FormatOptions, is_name: NameTest, progress: &Progress) -> Result<Self> {
        let name = name_of(path);
        let mut bytes = open_bytes(path)?;
        let mut magic = Vec::new();
        bytes.by_ref().take(8).read_to_end(&mut magic).map_err(|e| Error::io(&name, e))?;
        let is_workbook = workbook::has_magic(&magic);
        let bytes = Box::new(Cursor::new(magic).chain(bytes));
        if is_workbook {
            return workbook::open(name, bytes, options.sheet.as_deref(), is_name, progress);
        }
        let lines = Lines::new(name, bytes, options.encoding, progress)?;
        Self::from_text(lines, &extension(path), is_name, progress)
    }

    fn from_text(mut lines: Lines, extension: &str, is_name: NameTest, progress: &Progress) -> Result<Self> {
        let head = lines.head()?.to_owned();
        if head.trim().is_empty() && lines.is_all_read() {
            return Err(Error::in_file(lines.name(), "the file is empty"));
        }
        if matches!(extension, "xls" | "xlsx") && head.trim_start().starts_with('<') {
            let problem = "this is a web page under a workbook's name; open it in Excel and save it as xlsx";
            return Err(Error::in_file(lines.name(), problem));
        }
        if json::is_json(extension, &head) {
            json::open(lines, &head, is_name, progress)
        } else if fasttext::is_fasttext(&head, is_name) {
            Ok(fasttext::open(lines, progress))
        } else if let Some(dialect) = dialect::detect(extension, &head, is_name) {
            delimited::open(lines, dialect, is_name, progress)
        } else {
            Ok(plain::open(lines))
        }
    }
}

/// The rows that `next_row` gives, until it gives `None`.
fn stream(mut next_row: impl FnMut() -> Result<Option<Row>> + Send + 'static) -> RowStream {
    Box::new(std::iter::from_fn(move || next_row().transpose()))
}
