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
    let (raw, field, warn) = (String::new(), Vec::new(), Some(progress.clone()));
    let mut records = Records { lines, parser, dialect, raw, field, width: 0, warn };
    let rows = Box::new(std::iter::from_fn(move || records.next_row().transpose()));
    let header::Grid { columns, has_header, rows } = header::split(&name, rows, is_name, progress)?;
    Ok(Table { name, format: dialect.describe().into(), encoding: Some(encoding), columns, has_header, rows })
}

struct Records {
    lines: Lines,
    parser: csv_core::Reader,
    dialect: Dialect,
    /// The current record, as the file spells it.
    raw: String,
    field: Vec<u8>,
    /// The cells in the record before.
    width: usize,
    /// Taken by the first warning, as one is enough.
    warn: Option<Progress>,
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
        // A file that was appended whole brings its byte-order mark along, which would hide the quote.
        if self.raw.starts_with("\u{feff}\"") {
            self.raw.remove(0);
        }
        let mut row = Row { line: self.lines.number(), cells: Vec::with_capacity(self.width) };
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
            let (spelt, unquoted) = (&self.raw.as_bytes()[field_start..parsed - 1], &self.field[..written]);
            // The parser lets any later quote close the field, and drops both. In "双减"政策 they are text.
            let is_sound = spelt.len() == written || is_quoted_whole(spelt);
            if !is_sound && field_line != self.lines.number() {
                return Err(self.unclosed_quote(field_line));
            }
            let text =
                String::from_utf8(if is_sound { unquoted } else { spelt }.to_vec()).map_err(|e| self.lines.error(e))?;
            row.cells.push(if text.is_empty() { Cell::Empty } else { Cell::Untyped(text) });
            if row.cells.len() > MAX_COLUMNS {
                return Err(self.lines.error(format!("the row has more than {MAX_COLUMNS} cells, which is the limit")));
            }
            if record_end {
                if row.line != self.lines.number() {
                    self.warn_of_swallowed_rows(row.line);
                }
                self.width = row.cells.len();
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

    /// Two stray quotes can pair up into a valid cell, whose lines then look like rows.
    fn warn_of_swallowed_rows(&mut self, first_line: usize) {
        let mut lines = self.raw.split(['\r', '\n']).filter(|line| !line.is_empty());
        let is_row =
            |line: &str| memchr::memchr_iter(self.dialect.separator, line.as_bytes()).count() + 1 == self.width;
        if self.width > 1
            && lines.clone().count() > 1
            && lines.all(is_row)
            && let Some(progress) = self.warn.take()
        {
            let problem = format!(
                "a quoted cell runs from here to line {}, over lines that look like rows; if they are, \
                 remove the quote (further such cells are not listed)",
                self.lines.number()
            );
            progress.warn(Error::at_line(self.lines.name(), first_line, problem).to_string());
        }
    }

    fn unclosed_quote(&self, line: usize) -> Error {
        let problem = "a quote opens here and is not closed, which would swallow the rows after it; \
                       close it, and write any quote inside the text twice (\"\")";
        Error::at_line(self.lines.name(), line, problem)
    }
}

/// True if the field is in quotes from end to end, and every quote inside it is doubled.
fn is_quoted_whole(field: &[u8]) -> bool {
    let [b'"', inner @ .., b'"'] = field.trim_ascii_end() else { return false };
    let mut quotes = memchr::memchr_iter(b'"', inner);
    std::iter::from_fn(|| Some((quotes.next()?, quotes.next()))).all(|(first, second)| second == Some(first + 1))
}
