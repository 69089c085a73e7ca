//! Writing an xlsx workbook of one sheet.

use chrono::{Datelike, NaiveTime};
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, Worksheet, XlsxError};
use unicode_width::UnicodeWidthStr;

use super::Cell;
use super::delimited::MAX_COLUMNS;
use crate::error::{Error, Result};

/// The rows of a sheet below its header.
pub const MAX_XLSX_ROWS: usize = (1 << 20) - 1;
/// Excel keeps 15 digits of a number and turns the rest into zeros.
const EXACT_DIGITS: usize = 15;
/// From here on, Excel's general format shows a whole number as 1.2E+11.
const SHORTENED_DIGITS: usize = 12;

pub struct SheetWriter {
    name: String,
    book: Workbook,
    /// Its finished rows wait in a temporary file.
    sheet: Worksheet,
    formats: Formats,
    columns: u16,
    last_row: u32,
    widths: Vec<usize>,
}

struct Formats {
    whole: Format,
    day: Format,
    moment: Format,
    duration: Format,
}

impl SheetWriter {
    pub fn new(name: &str, columns: &[String]) -> Result<Self> {
        if columns.len() > MAX_COLUMNS {
            return Err(too_large_for_xlsx(name));
        }
        let number = |pattern| Format::new().set_num_format(pattern);
        let formats = Formats {
            whole: number("0"),
            day: number("yyyy-mm-dd"),
            moment: number("yyyy-mm-dd hh:mm:ss"),
            duration: number("[hh]:mm:ss"),
        };
        let mut book = Workbook::new();
        let mut sheet = book.new_worksheet_with_constant_memory().map_err(|e| failure(name, None, e))?;
        let bold = Format::new().set_bold();
        for (column, title) in (0..).zip(columns) {
            sheet.write_string_with_format(0, column, title, &bold).map_err(|e| failure(name, Some(1), e))?;
        }
        // The filter's button covers the end of a title.
        let widths = columns.iter().map(|title| title.width() + 3).collect();
        Ok(Self { name: name.into(), book, sheet, formats, columns: columns.len() as u16, last_row: 0, widths })
    }

    pub fn append(&mut self, rows: &[Vec<Cell>]) -> Result<()> {
        for row in rows {
            self.last_row += 1;
            for (column, cell) in (0..).zip(row) {
                if self.last_row <= 50 {
                    let width = &mut self.widths[usize::from(column)];
                    *width = cell.text().width().max(*width);
                }
                self.write(column, cell).map_err(|e| failure(&self.name, Some(self.last_row as usize + 1), e))?;
            }
        }
        Ok(())
    }

    fn write(&mut self, column: u16, cell: &Cell) -> std::result::Result<(), XlsxError> {
        let (sheet, row, formats) = (&mut self.sheet, self.last_row, &self.formats);
        match (cell, exact_number(cell)) {
            (Cell::Empty, _) => return Ok(()),
            (Cell::Number(digits) | Cell::Untyped(digits), Some(number))
                if digits.len() >= SHORTENED_DIGITS && number.fract() == 0.0 =>
            {
                sheet.write_number_with_format(row, column, number, &formats.whole)
            }
            (_, Some(number)) => sheet.write_number(row, column, number),
            (Cell::Bool(value), _) => sheet.write_boolean(row, column, *value),
            (Cell::Date(date), _) if (1900..=9999).contains(&date.year()) => {
                let format = if date.time() == NaiveTime::MIN { &formats.day } else { &formats.moment };
                sheet.write_datetime_with_format(row, column, date, format)
            }
            (Cell::Duration(days), _) => sheet.write_number_with_format(row, column, *days, &formats.duration),
            _ => sheet.write_string(row, column, cell.text()),
        }
        .map(drop)
    }

    pub fn into_bytes(mut self) -> Result<Vec<u8>> {
        let name = std::mem::take(&mut self.name);
        let save = || {
            self.sheet.set_freeze_panes(1, 0)?.autofilter(0, 0, self.last_row, self.columns.saturating_sub(1))?;
            for (column, width) in (0..).zip(self.widths) {
                self.sheet.set_column_width(column, (width + 1).min(60) as f64)?;
            }
            let book = &mut self.book;
            // A fixed date, so that the same input gives the same bytes.
            book.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
            book.set_zip_compression_level(2).push_worksheet(self.sheet);
            book.save_to_buffer()
        };
        save().map_err(|e| failure(&name, None, e))
    }
}

/// The cell as a number, if Excel would show all of it again.
fn exact_number(cell: &Cell) -> Option<f64> {
    let (digits, is_typed) = match cell {
        Cell::Score(score) => return zmij::Buffer::new().format(*score).parse().ok(),
        Cell::Number(digits) => (digits, true),
        Cell::Untyped(digits) => (digits, false),
        _ => return None,
    };
    let number = digits.parse::<f64>().ok().filter(|number| number.is_finite())?;
    let fits = digits.bytes().filter(u8::is_ascii_digit).count() <= EXACT_DIGITS;
    let is_exact = if is_typed { fits || number.fract() != 0.0 } else { fits && number.to_string() == *digits };
    is_exact.then_some(number)
}

pub fn too_large_for_xlsx(file: &str) -> Error {
    failure(file, None, XlsxError::RowColumnLimitError)
}

fn failure(file: &str, row: Option<usize>, error: XlsxError) -> Error {
    let problem = match error {
        XlsxError::RowColumnLimitError => {
            "xlsx holds at most 1,048,576 rows and 16,384 columns; write .csv or .jsonl instead".into()
        }
        XlsxError::MaxStringLengthExceeded => {
            "an xlsx cell holds at most 32,767 characters; write .csv or .jsonl instead".into()
        }
        other => other.to_string(),
    };
    Error::Input { file: file.into(), line: row, problem }
}
