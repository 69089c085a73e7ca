//! Writing an xlsx workbook of one sheet. Rows are compressed as they come, with no temporary file.

use std::io::{self, Write};
use std::mem;
use std::sync::mpsc::{self, Receiver, Sender};

use chrono::{Datelike, NaiveTime};
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, Worksheet, XlsxError};
use unicode_width::UnicodeWidthStr;

use super::Cell;
use super::cell::rounded_score;
use super::delimited::MAX_COLUMNS;
use crate::error::{Error, Result};

/// The rows of a sheet below its header.
pub const MAX_XLSX_ROWS: usize = (1 << 20) - 1;
/// Excel keeps 15 digits of a number and turns the rest into zeros.
const EXACT_DIGITS: usize = 15;
/// From here on, Excel's general format shows a whole number as 1.2E+11.
const SHORTENED_DIGITS: usize = 12;
/// The rows that decide the columns' widths.
const MEASURED_ROWS: usize = 50;
pub(super) const WIDEST_COLUMN: usize = 60;
/// The filter's button covers the end of a title.
const FILTER_BUTTON_WIDTH: usize = 3;

type XlsxResult<T> = std::result::Result<T, XlsxError>;

/// Turns rows into the bytes of a workbook, piece by piece.
pub struct SheetWriter {
    name: String,
    book: Workbook,
    /// What the workbook has written since it was last asked.
    written: Receiver<Vec<u8>>,
    formats: Formats,
    columns: Vec<String>,
    /// The widths come before the cells in the file, so the first rows wait here to be measured.
    waiting: Vec<Vec<Cell>>,
    /// Counts the header too.
    rows_written: u32,
}

impl SheetWriter {
    pub fn new(name: &str, columns: &[String]) -> Result<Self> {
        if columns.len() > MAX_COLUMNS {
            return Err(too_large_for_xlsx(name));
        }
        let (sender, written) = mpsc::channel();
        Ok(Self {
            name: name.into(),
            book: start_workbook(ChannelWriter(sender)).map_err(|e| failure(name, None, e))?,
            written,
            formats: Formats::new(),
            columns: columns.to_vec(),
            waiting: Vec::new(),
            rows_written: 0,
        })
    }

    /// Returns the next bytes of the file, if any are ready.
    pub fn append(&mut self, rows: Vec<Vec<Cell>>) -> Result<Vec<u8>> {
        self.waiting.extend(rows);
        if self.rows_written > 0 || self.waiting.len() >= MEASURED_ROWS {
            self.write_waiting_rows()?;
        }
        Ok(self.take_bytes())
    }

    /// Returns the rest of the file.
    pub fn finish(mut self) -> Result<Vec<u8>> {
        self.write_waiting_rows()?;
        self.close().map_err(|e| failure(&self.name, None, e))?;
        Ok(self.take_bytes())
    }

    fn take_bytes(&self) -> Vec<u8> {
        self.written.try_iter().collect::<Vec<_>>().concat()
    }

    fn write_waiting_rows(&mut self) -> Result<()> {
        if self.rows_written == 0 {
            self.write_header().map_err(|e| self.failure_in_row(e))?;
        }
        for row in mem::take(&mut self.waiting) {
            self.write_row(&row).map_err(|e| self.failure_in_row(e))?;
        }
        Ok(())
    }

    fn write_header(&mut self) -> XlsxResult<()> {
        let sheet = self.book.worksheet_from_index(0)?;
        sheet.set_freeze_panes(1, 0)?;
        for (column, width) in (0..).zip(column_widths(&self.columns, &self.waiting)) {
            sheet.set_column_width(column, width as f64)?;
        }
        for (column, title) in (0..).zip(&self.columns) {
            sheet.write_string_with_format(0, column, title, &self.formats.title)?;
        }
        self.rows_written = 1;
        Ok(())
    }

    fn write_row(&mut self, cells: &[Cell]) -> XlsxResult<()> {
        let sheet = self.book.worksheet_from_index(0)?;
        for (column, cell) in (0..).zip(cells) {
            write_cell(sheet, self.rows_written, column, cell, &self.formats)?;
        }
        self.rows_written += 1;
        Ok(())
    }

    fn close(&mut self) -> XlsxResult<()> {
        let last_column = self.columns.len().saturating_sub(1) as u16;
        self.book.worksheet_from_index(0)?.autofilter(0, 0, self.rows_written - 1, last_column)?;
        self.book.save_to_writer_finish()
    }

    fn failure_in_row(&self, error: XlsxError) -> Error {
        failure(&self.name, Some(self.rows_written as usize + 1), error)
    }
}

/// The workbook has to own its writer, while the file stays with the caller, who commits it.
struct ChannelWriter(Sender<Vec<u8>>);

impl Write for ChannelWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Nobody listens once the workbook is abandoned.
        let _ = self.0.send(bytes.to_vec());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) struct Formats {
    pub title: Format,
    integer: Format,
    date: Format,
    date_and_time: Format,
    duration: Format,
}

impl Formats {
    pub fn new() -> Self {
        Self {
            title: Format::new().set_bold(),
            integer: Format::new().set_num_format("0"),
            date: Format::new().set_num_format("yyyy-mm-dd"),
            date_and_time: Format::new().set_num_format("yyyy-mm-dd hh:mm:ss"),
            duration: Format::new().set_num_format("[hh]:mm:ss"),
        }
    }
}

pub(super) fn undated_workbook() -> XlsxResult<Workbook> {
    let mut book = Workbook::new();
    // A fixed date, so that the same input gives the same bytes.
    book.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    Ok(book)
}

fn start_workbook(writer: ChannelWriter) -> XlsxResult<Workbook> {
    let mut book = undated_workbook()?;
    book.set_zip_compression_level(2);
    book.save_to_writer_start(writer)?;
    book.add_worksheet_with_streaming()?;
    Ok(book)
}

pub(super) fn column_widths(titles: &[String], rows: &[Vec<Cell>]) -> Vec<usize> {
    let mut widths: Vec<usize> = titles.iter().map(|title| title.width() + FILTER_BUTTON_WIDTH).collect();
    for row in rows.iter().take(MEASURED_ROWS) {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.text().width().max(*width);
        }
    }
    widths.into_iter().map(|width| (width + 1).min(WIDEST_COLUMN)).collect()
}

pub(super) fn write_cell(
    sheet: &mut Worksheet,
    row: u32,
    column: u16,
    cell: &Cell,
    formats: &Formats,
) -> XlsxResult<()> {
    match (cell, exact_number(cell)) {
        (Cell::Empty, _) => return Ok(()),
        (Cell::Number(digits) | Cell::Untyped(digits), Some(number))
            if digits.len() >= SHORTENED_DIGITS && number.fract() == 0.0 =>
        {
            sheet.write_number_with_format(row, column, number, &formats.integer)?
        }
        (_, Some(number)) => sheet.write_number(row, column, number)?,
        (Cell::Bool(value), _) => sheet.write_boolean(row, column, *value)?,
        (Cell::Date(date), _) if (1900..=9999).contains(&date.year()) => {
            let format = if date.time() == NaiveTime::MIN { &formats.date } else { &formats.date_and_time };
            sheet.write_datetime_with_format(row, column, date, format)?
        }
        (Cell::Duration(days), _) => sheet.write_number_with_format(row, column, *days, &formats.duration)?,
        _ => sheet.write_string(row, column, cell.text())?,
    };
    Ok(())
}

/// The cell as a number, if Excel would show all of it again.
fn exact_number(cell: &Cell) -> Option<f64> {
    match cell {
        Cell::Score(score) => Some(rounded_score(*score)),
        Cell::Number(digits) => finite(digits).filter(|number| has_few_digits(digits) || number.fract() != 0.0),
        // 007 and +86 would come back spelt differently.
        Cell::Untyped(digits) => {
            finite(digits).filter(|number| has_few_digits(digits) && number.to_string() == *digits)
        }
        _ => None,
    }
}

fn finite(digits: &str) -> Option<f64> {
    digits.parse::<f64>().ok().filter(|number| number.is_finite())
}

fn has_few_digits(number: &str) -> bool {
    number.bytes().filter(u8::is_ascii_digit).count() <= EXACT_DIGITS
}

pub fn too_large_for_xlsx(file: &str) -> Error {
    failure(file, None, XlsxError::RowColumnLimitError)
}

pub(super) fn failure(file: &str, row: Option<usize>, error: XlsxError) -> Error {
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
