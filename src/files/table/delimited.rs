//! CSV and TSV, read line by line so that a stray quote never swallows rows.

use std::collections::VecDeque;

use csv_core::ReadFieldResult;

use super::dialect::{Dialect, Quoting};
use super::lines::{Lines, MAX_ROW_BYTES};
use super::{Cell, NameTest, Row, Table, grid, stream};
use crate::error::{Error, Result};
use crate::progress::Progress;

/// Excel's own limit, which also bounds what one row can cost.
pub const MAX_COLUMNS: usize = 16_384;
/// Room for `tags` and `status`, so that a row need not move when it gains them.
const SPARE_CELLS: usize = 2;

pub fn open(mut lines: Lines, dialect: Dialect, is_name: NameTest, progress: &Progress) -> Result<Table> {
    if dialect.is_declared {
        lines.next_line()?;
    }
    let (name, encoding) = (lines.name().to_owned(), lines.encoding());
    let mut records = Records::new(lines, dialect, progress);
    let grid = grid::split(&name, stream(move || records.next_row()), is_name, dialect.header_guess, progress)?;
    Ok(grid.into_table(name, dialect.describe().into(), Some(encoding)))
}

/// The rows of a delimited text, header and all.
pub struct Records {
    lines: Lines,
    /// Lines that were read in search of a closing quote, and are rows after all.
    put_back: VecDeque<String>,
    /// Built for the first quote, as that takes longer than reading a small file.
    parser: Option<csv_core::Reader>,
    dialect: Dialect,
    /// The current record, as the file spells it.
    raw: String,
    /// Where each of its lines ends in `raw`.
    line_ends: Vec<usize>,
    /// The current field, without its quotes.
    field: Vec<u8>,
    /// The number of cells in the record before.
    width: usize,
    /// Taken by the first warning, as one is enough.
    warn: Option<Progress>,
}

enum Parsed {
    Cells(Vec<Cell>),
    StrayQuote { line: usize },
}

impl Records {
    pub fn new(lines: Lines, dialect: Dialect, progress: &Progress) -> Self {
        Self {
            lines,
            put_back: VecDeque::new(),
            parser: None,
            dialect,
            raw: String::new(),
            line_ends: Vec::new(),
            field: Vec::new(),
            width: 0,
            warn: Some(progress.clone()),
        }
    }

    pub fn next_row(&mut self) -> Result<Option<Row>> {
        if !self.start_record()? {
            return Ok(None);
        }
        let line = self.line_number();
        let cells = match self.parse_record()? {
            Parsed::Cells(cells) => cells,
            Parsed::StrayQuote { .. } if self.dialect.quoting == Quoting::Lenient => self.split_first_line(),
            Parsed::StrayQuote { line } => {
                let problem = "a quote opens here and is not closed, which would swallow the rows after it; \
                               close it, and write any quote inside the text twice (\"\")";
                return Err(Error::at_line(self.lines.name(), line, problem));
            }
        };
        if cells.len() > MAX_COLUMNS {
            let problem = format!("the row has more than {MAX_COLUMNS} cells, which is the limit");
            return Err(Error::at_line(self.lines.name(), line, problem));
        }
        if self.line_ends.len() > 1 {
            self.warn_of_swallowed_rows(line);
        }
        self.width = cells.len();
        Ok(Some(Row { line, cells }))
    }

    /// The number of the last line in `raw`.
    fn line_number(&self) -> usize {
        self.lines.number() - self.put_back.len()
    }

    /// Puts the next line that is not empty in `raw`. False at the end of the file.
    fn start_record(&mut self) -> Result<bool> {
        loop {
            self.raw.clear();
            self.line_ends.clear();
            if !self.append_line()? {
                return Ok(false);
            }
            // A file that was appended whole brings its byte-order mark along, which would hide a quote.
            if self.raw.starts_with("\u{feff}\"") {
                self.raw.remove(0);
                self.line_ends[0] = self.raw.len();
            }
            if !self.raw.starts_with(['\r', '\n']) {
                return Ok(true);
            }
        }
    }

    fn append_line(&mut self) -> Result<bool> {
        if let Some(line) = self.put_back.pop_front() {
            self.raw.push_str(&line);
        } else {
            let Some(line) = self.lines.next_line()? else { return Ok(false) };
            self.raw.push_str(line);
            if !line.ends_with(['\n', '\r']) {
                self.raw.push('\n');
            }
        }
        self.line_ends.push(self.raw.len());
        if self.field.len() < self.raw.len() {
            self.field.resize(self.raw.len(), 0);
        }
        Ok(true)
    }

    /// Parses the record that starts in `raw`, with as many further lines as its quotes call for.
    fn parse_record(&mut self) -> Result<Parsed> {
        if memchr::memchr(b'"', self.raw.as_bytes()).is_none() {
            return Ok(Parsed::Cells(self.unquoted_cells()));
        }
        let mut cells = Vec::with_capacity(self.width);
        let (mut parsed, mut written) = (0, 0);
        let (mut field_start, mut field_line) = (0, self.line_number());
        loop {
            if parsed == self.raw.len() && (self.raw.len() > MAX_ROW_BYTES || !self.append_line()?) {
                return Ok(Parsed::StrayQuote { line: field_line });
            }
            let parser = self.parser.get_or_insert_with(|| parser_of(self.dialect));
            let (result, read, wrote) = parser.read_field(&self.raw.as_bytes()[parsed..], &mut self.field[written..]);
            parsed += read;
            written += wrote;
            let ReadFieldResult::Field { record_end } = result else { continue };

            // The parser lets any later quote close the field, and drops both. In "双减"政策 they are text.
            let spelt = &self.raw.as_bytes()[field_start..parsed - 1];
            let text = if spelt.len() == written || is_quoted_whole(spelt) {
                &self.field[..written]
            } else if self.dialect.quoting == Quoting::Strict && field_line == self.line_number() {
                spelt
            } else {
                return Ok(Parsed::StrayQuote { line: field_line });
            };
            cells.push(cell_of(str::from_utf8(text).expect("a field is cut from a string at ASCII marks")));
            if record_end || cells.len() > MAX_COLUMNS {
                return Ok(Parsed::Cells(cells));
            }
            (written, field_start, field_line) = (0, parsed, self.line_number());
        }
    }

    /// Takes the record's first line for a row whose quotes are text, and puts its other lines back.
    fn split_first_line(&mut self) -> Vec<Cell> {
        if let Some(parser) = &mut self.parser {
            parser.reset();
        }
        for ends in self.line_ends.windows(2).rev() {
            self.put_back.push_front(self.raw[ends[0]..ends[1]].to_owned());
        }
        self.line_ends.truncate(1);
        self.unquoted_cells()
    }

    /// The cells of the record's first line, with any quotes as text. This is far quicker than the parser.
    fn unquoted_cells(&self) -> Vec<Cell> {
        let line = self.raw[..self.line_ends[0]].trim_end_matches(['\r', '\n']);
        let ends = memchr::memchr_iter(self.dialect.separator, line.as_bytes()).chain([line.len()]);
        let mut cells = Vec::with_capacity(self.width + SPARE_CELLS);
        let mut start = 0;
        for end in ends.take(MAX_COLUMNS + 1) {
            cells.push(cell_of(&line[start..end]));
            start = end + 1;
        }
        cells
    }

    /// Two stray quotes can pair up into a valid cell, whose lines then look like rows.
    fn warn_of_swallowed_rows(&mut self, first_line: usize) {
        let mut lines = self.raw.split(['\r', '\n']).filter(|line| !line.is_empty());
        let separator = self.dialect.separator;
        let look_like_rows = self.width > 1
            && lines.clone().count() > 1
            && lines.all(|line| memchr::memchr_iter(separator, line.as_bytes()).count() + 1 == self.width);
        if look_like_rows && let Some(progress) = self.warn.take() {
            let problem = format!(
                "a quoted cell runs from here to line {}, over lines that look like rows; if they are, \
                 remove the quote (further such cells are not listed)",
                self.line_number()
            );
            progress.warn(Error::at_line(self.lines.name(), first_line, problem).to_string());
        }
    }
}

fn parser_of(dialect: Dialect) -> csv_core::Reader {
    csv_core::ReaderBuilder::new().delimiter(dialect.separator).quoting(dialect.quoting != Quoting::Never).build()
}

fn cell_of(field: &str) -> Cell {
    if field.is_empty() { Cell::Empty } else { Cell::Untyped(field.to_owned()) }
}

/// True if the field is in quotes from end to end, and every quote inside it is doubled.
fn is_quoted_whole(field: &[u8]) -> bool {
    let [b'"', inner @ .., b'"'] = field.trim_ascii_end() else { return false };
    let mut quotes = memchr::memchr_iter(b'"', inner);
    while let Some(first) = quotes.next() {
        if quotes.next() != Some(first + 1) {
            return false;
        }
    }
    true
}
