//! Whether a text is a table, and what separates its cells.
//!
//! A `.csv` or `.tsv` file is a table. Any other text is one only if it has a header, or a tab in
//! most lines: posts hold commas of their own.

use super::header::{Guess, HEAD_ROWS, guessed_header, named_header};
use super::{Cell, NameTest, Row};

/// Occurs in no UTF-8 text, so every row is a single cell and its commas are its own.
const NO_SEPARATOR: u8 = 0xff;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    /// Quotes are text.
    Never,
    /// A quote that opens a cell has to close it.
    Strict,
    /// Quotes are text in a row where they do not wrap whole cells. Many writers of TSV never quote.
    Lenient,
}

#[derive(Clone, Copy)]
pub struct Dialect {
    pub separator: u8,
    pub quoting: Quoting,
    /// The first line is Excel's `sep=;`.
    pub is_declared: bool,
    pub header_guess: Guess,
}

impl Dialect {
    pub const QUOTED_LINES: Self = Self { quoting: Quoting::Lenient, ..Self::separated_by(NO_SEPARATOR) };

    const fn separated_by(separator: u8) -> Self {
        let quoting = if separator == b'\t' { Quoting::Lenient } else { Quoting::Strict };
        Self { separator, quoting, is_declared: false, header_guess: Guess::Freely }
    }

    pub fn describe(self) -> &'static str {
        match self.separator {
            b'\t' => "TSV",
            b';' => "CSV with semicolons",
            b'|' => "CSV with vertical bars",
            _ => "CSV",
        }
    }
}

/// The dialect of the text that starts with `head`, or `None` if it is a post per line.
pub fn detect(extension: &str, head: &str, is_name: NameTest) -> Option<Dialect> {
    if let [b's', b'e', b'p', b'=', separator @ (b'\t' | b' '..=b'~'), b'\r' | b'\n', ..] = *head.as_bytes() {
        return Some(Dialect { is_declared: true, ..Dialect::separated_by(separator) });
    }
    let is_table_file = matches!(extension, "csv" | "tsv");
    if let Some(separator) = separator_of_named_header(head, is_table_file, is_name) {
        return Some(Dialect::separated_by(separator));
    }
    if let Some(separator) = steadiest_separator(head, is_table_file) {
        return Some(Dialect::separated_by(separator));
    }
    if has_tabs_in_most_lines(head) {
        return Some(if is_table_file { Dialect::separated_by(b'\t') } else { headerless_tabs(head) });
    }
    is_table_file.then_some(Dialect::separated_by(NO_SEPARATOR))
}

/// The separator under which a row with a known column name has the most cells.
fn separator_of_named_header(head: &str, is_table_file: bool, is_name: NameTest) -> Option<u8> {
    let (mut best, mut best_width) = (None, 0);
    for separator in [b'\t', b',', b';', b'|'] {
        let rows = first_rows(head, separator);
        let Some(at) = named_header(&rows, is_name) else { continue };
        let width = rows[at].cells.len();
        // Far down a list of posts, a line may happen to spell a name.
        let is_header = is_table_file || at == 0 || width > 1 && rows_of_steady_width(&rows[at..]) > 0;
        if is_header && width > best_width {
            best = Some(if width == 1 { NO_SEPARATOR } else { separator });
            best_width = width;
        }
    }
    best
}

/// The separator under which the most rows have the same number of cells.
/// Bars are not tried, as they join labels far more often than cells.
fn steadiest_separator(head: &str, is_table_file: bool) -> Option<u8> {
    let (mut best, mut best_count) = (None, 0);
    for separator in [b'\t', b',', b';'] {
        let rows = first_rows(head, separator);
        let count = rows_of_steady_width(&rows);
        if count > best_count && (is_table_file || guessed_header(&rows, Guess::OnEvidence).is_some()) {
            (best, best_count) = (Some(separator), count);
        }
    }
    best
}

fn first_lines(head: &str) -> Vec<&str> {
    head.split(['\r', '\n']).filter(|line| !line.trim().is_empty()).take(HEAD_ROWS).collect()
}

fn has_tabs_in_most_lines(head: &str) -> bool {
    let lines = first_lines(head);
    2 * lines.iter().filter(|line| line.contains('\t')).count() > lines.len()
}

/// PaddleNLP's and THUCNews' `post⇥labels`, which quote nothing unless a spreadsheet saved them.
fn headerless_tabs(head: &str) -> Dialect {
    let is_quoted = first_lines(head).iter().take(3).all(|line| line.starts_with('"'))
        || first_lines(head).iter().any(|line| line.contains("\t\"") && line.ends_with('"'));
    let quoting = if is_quoted { Quoting::Lenient } else { Quoting::Never };
    Dialect { quoting, header_guess: Guess::OnEvidence, ..Dialect::separated_by(b'\t') }
}

fn first_rows(head: &str, separator: u8) -> Vec<Row> {
    let row_of = |fields: &mut dyn Iterator<Item = &str>| Row {
        line: 0,
        cells: fields.map(|field| Cell::Untyped(field.into())).collect(),
    };
    // Building a parser takes longer than reading a small file, of which a folder may hold thousands.
    if !head.contains('"') && !head.starts_with('\u{feff}') {
        let lines = head.split(['\r', '\n']).filter(|line| !line.is_empty()).take(HEAD_ROWS);
        return lines.map(|line| row_of(&mut line.split(char::from(separator)))).collect();
    }
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(separator).has_headers(false).flexible(true).from_reader(head.as_bytes());
    reader.into_records().flatten().take(HEAD_ROWS).map(|record| row_of(&mut record.iter())).collect()
}

/// How many rows share the commonest number of cells; 0 unless most rows have several cells.
fn rows_of_steady_width(rows: &[Row]) -> usize {
    let widths: Vec<usize> = rows.iter().map(|row| row.cells.len()).filter(|&width| width > 1).collect();
    if 2 * widths.len() <= rows.len() {
        return 0;
    }
    widths.iter().map(|width| widths.iter().filter(|&other| other == width).count()).max().unwrap_or(0)
}
