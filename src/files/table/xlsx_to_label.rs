//! A workbook to label by hand: the posts wrap, and the cells for the labels offer the topics.

use rust_xlsxwriter::{DataValidation, Format, FormatAlign, Formula, Workbook, Worksheet, XlsxError};

use super::Cell;
use super::xlsx::{Formats, WIDEST_COLUMN, column_widths, failure, undated_workbook, write_cell};
use crate::error::Result;
use crate::labels::NO_TOPIC;

pub const POSTS_SHEET: &str = "posts";
pub const TOPICS_SHEET: &str = "topics";
const LABELS_WIDTH: f64 = 24.0;
const LABELS_COLOUR: u32 = 0xfff8dc;
const HINT: &str = "几个主题用 | 隔开；没有主题请填 无\nJoin several topics with |. Write 无 for none.";

/// The rows to label, and what to label them with.
pub struct TableToLabel<'a> {
    pub columns: &'a [String],
    pub rows: &'a [Vec<Cell>],
    pub labels_column: usize,
    pub topics: &'a [String],
}

impl TableToLabel<'_> {
    /// The bytes of the workbook, which messages call `name`.
    pub fn to_xlsx(&self, name: &str) -> Result<Vec<u8>> {
        self.workbook().map_err(|error| failure(name, None, error))
    }

    fn workbook(&self) -> std::result::Result<Vec<u8>, XlsxError> {
        let mut book: Workbook = undated_workbook()?;
        let formats = Formats::new();
        self.write_posts(book.add_worksheet().set_name(POSTS_SHEET)?, &formats)?;
        let topics = book.add_worksheet().set_name(TOPICS_SHEET)?.set_column_width(0, LABELS_WIDTH)?;
        topics.write_string_with_format(0, 0, "topic", &formats.title)?;
        topics.write_column(1, 0, self.topics.iter().map(String::as_str).chain([NO_TOPIC]))?;
        book.save_to_buffer()
    }

    fn write_posts(&self, sheet: &mut Worksheet, formats: &Formats) -> std::result::Result<(), XlsxError> {
        let labels = u16::try_from(self.labels_column).map_err(|_| XlsxError::RowColumnLimitError)?;
        let widths = column_widths(self.columns, self.rows);
        for (column, (title, &width)) in (0..).zip(self.columns.iter().zip(&widths)) {
            sheet.write_string_with_format(0, column, title, &formats.title)?;
            sheet.set_column_width(column, if column == labels { LABELS_WIDTH } else { width as f64 })?;
        }
        let wrapped = Format::new().set_text_wrap().set_align(FormatAlign::Top);
        // As text, or a topic such as 3-15 would turn into a date.
        let to_fill_in = Format::new().set_num_format("@").set_background_color(LABELS_COLOUR);
        for (row, cells) in (1..).zip(self.rows) {
            for (column, cell) in (0..).zip(cells) {
                match cell {
                    // Empty text gives a blank cell.
                    _ if column == labels => {
                        sheet.write_string_with_format(row, column, cell.text(), &to_fill_in)?;
                    }
                    Cell::Text(text) => drop(sheet.write_string_with_format(row, column, text, &wrapped)?),
                    Cell::Untyped(text) if text.len() > WIDEST_COLUMN => {
                        sheet.write_string_with_format(row, column, text, &wrapped)?;
                    }
                    _ => write_cell(sheet, row, column, cell, formats)?,
                }
            }
        }
        let last_row = self.rows.len() as u32;
        sheet.add_data_validation(1, labels, last_row, labels, &self.choice_of_topics()?)?;
        sheet.set_freeze_panes(1, 0)?.autofilter(0, 0, last_row, self.columns.len() as u16 - 1)?;
        Ok(())
    }

    /// It refuses nothing, as a post may have several topics, or a new one.
    fn choice_of_topics(&self) -> std::result::Result<DataValidation, XlsxError> {
        let list = Formula::new(format!("={TOPICS_SHEET}!$A$2:$A${}", self.topics.len() + 2));
        DataValidation::new().allow_list_formula(list).show_error_message(false).set_input_message(HINT)
    }
}
