//! CSV and TSV, read line by line so that a stray quote is an error and never swallows rows.

use csv_core::ReadFieldResult;

use super::dialect::Dialect;
use super::lines::{Lines, MAX_ROW_BYTES};
use super::{Cell, NameTest, Row, Table, header};
use crate::error::{Error, Result};
use crate::progress::Progress;

/// Excel's own limit, which also bounds what one row can cost.
pub const MAX_COLUMNS: usize = 16_384;

pub fn open(mut lines: Lines, dialect: Dialect, is_name: NameTest, progress: &Progress) -> Result<Table> {
    if dialect.is_declared {
        lines.next_line()?;
    }
    let (name, encoding) = (lines.name().to_owned(), lines.encoding());
    let parser = csv_core::ReaderBuilder::new().delimiter(dialect.separator).quoting(dialect.has_quotes).build();
    let mut records = Records { lines, parser, raw: String::new(), field: Vec::new() };
    let rows = Box::new(std::iter::from_fn(move || records.next_row().transpose()));
    let header::Grid { columns, has_header, rows } = header::split(&name, rows, is_name, progress)?;
    Ok(Table { name, format: dialect.describe().into(), encoding: Some(encoding), columns, has_header, rows })
}

struct Records {
    lines: Lines,
    parser: csv_core::Reader,
    /// The current record, as the file spells it.
    raw: String,
    field: Vec<u8>,
}

impl Records {
    fn next_row(&mut self) -> Result<Option<Row>> {
        self.raw.clear();
        while self.raw.trim_matches(['\r', '\n']).is_empty() {
            self.raw.clear();
            if !self.append_line()? {
                return Ok(None);
            }
        }
        let mut row = Row { line: self.lines.number(), cells: Vec::new() };
        let (mut parsed, mut written) = (0, 0);
        let (mut field_start, mut field_line) = (0, row.line);
        loop {
            if parsed == self.raw.len() && (self.raw.len() > MAX_ROW_BYTES || !self.append_line()?) {
                return Err(self.unclosed_quote(field_line));
            }
            let (result, read, wrote) =
                self.parser.read_field(&self.raw.as_bytes()[parsed..], &mut self.field[written..]);
            (parsed, written) = (parsed + read, written + wrote);
            let ReadFieldResult::Field { record_end } = result else { continue };
            let text = String::from_utf8_lossy(&self.field[..written]).into_owned();
            // The parser lets any later quote close the field. A real closing quote ends it.
            let spans_lines = field_line != self.lines.number();
            if spans_lines && self.raw.as_bytes()[field_start..parsed - 1] != *quoted(&text).as_bytes() {
                return Err(self.unclosed_quote(field_line));
            }
            row.cells.push(if text.is_empty() { Cell::Empty } else { Cell::Untyped(text) });
            if row.cells.len() > MAX_COLUMNS {
                return Err(self.lines.error(format!("the row has more than {MAX_COLUMNS} cells, which is the limit")));
            }
            if record_end {
                return Ok(Some(row));
            }
            (written, field_start, field_line) = (0, parsed, self.lines.number());
        }
    }

    fn append_line(&mut self) -> Result<bool> {
        let Some(line) = self.lines.next_line()? else { return Ok(false) };
        self.raw.push_str(line);
        if !line.ends_with(['\n', '\r']) {
            self.raw.push('\n');
        }
        if self.field.len() < self.raw.len() {
            self.field.resize(self.raw.len(), 0);
        }
        Ok(true)
    }

    fn unclosed_quote(&self, line: usize) -> Error {
        let problem = "a quote opens here and is not closed, which would swallow the rows after it; \
                       close it, and write any quote inside the text twice (\"\")";
        Error::at_line(self.lines.name(), line, problem)
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}
