//! Whether a text is a table, and what separates its cells.

use super::header::{HEAD_ROWS, guessed_header, named_header};
use super::{Cell, NameTest, Row};

#[derive(Clone, Copy)]
pub struct Dialect {
    pub separator: u8,
    pub has_quotes: bool,
    /// The first line is Excel's `sep=;`.
    pub is_declared: bool,
}

/// Occurs in no UTF-8 text, so every row is a single cell and its commas are its own.
const NO_SEPARATOR: u8 = 0xff;

impl Dialect {
    fn separated_by(separator: u8) -> Self {
        Self { separator, has_quotes: true, is_declared: false }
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
    let is_table = matches!(extension, "csv" | "tsv");
    let readings = [b'|', b';', b',', b'\t'].map(|separator| (separator, first_rows(head, separator)));

    let named = readings.iter().filter_map(|(separator, rows)| {
        let at = named_header(rows, is_name)?;
        let width = rows[at].cells.len();
        (is_table || at == 0 || width > 1 && steady_width(&rows[at..]).is_some()).then_some((width, *separator))
    });
    if let Some((width, separator)) = named.max_by_key(|&(width, _)| width) {
        return Some(Dialect::separated_by(if width == 1 { NO_SEPARATOR } else { separator }));
    }

    // Bars join labels far more often than cells, so only a known column name vouches for them.
    let steady = readings.iter().filter(|(separator, _)| *separator != b'|').filter_map(|(separator, rows)| {
        let rows_of_width = steady_width(rows)?;
        let has_header = guessed_header(rows).is_some();
        // Posts hold commas of their own, so outside a CSV file it takes a header to believe in them.
        let is_convincing = has_header && rows.len() > 2 && 10 * rows_of_width >= 9 * rows.len();
        let is_all_quoted = || head.lines().take(3).all(|line| line.starts_with('"'));
        let dialect =
            Dialect { has_quotes: is_table || has_header || is_all_quoted(), ..Dialect::separated_by(*separator) };
        (is_table || *separator == b'\t' || is_convincing).then_some((rows_of_width, dialect))
    });
    let best = steady.max_by_key(|&(rows, _)| rows).map(|(_, dialect)| dialect);
    best.or(is_table.then_some(Dialect::separated_by(NO_SEPARATOR)))
}

fn first_rows(head: &str, separator: u8) -> Vec<Row> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(separator).has_headers(false).flexible(true).from_reader(head.as_bytes());
    let cells = |record: csv::StringRecord| record.iter().map(|field| Cell::Untyped(field.into())).collect();
    reader.into_records().flatten().take(HEAD_ROWS).map(|record| Row { line: 0, cells: cells(record) }).collect()
}

/// If most rows have several cells: how many of them share the commonest number.
fn steady_width(rows: &[Row]) -> Option<usize> {
    let widths: Vec<usize> = rows.iter().map(|row| row.cells.len()).filter(|&width| width > 1).collect();
    let commonest = widths.iter().map(|width| widths.iter().filter(|&other| other == width).count()).max()?;
    (2 * widths.len() > rows.len()).then_some(commonest)
}
