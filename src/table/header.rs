//! Where a grid's header is, and which of its rows are data.

use super::{Cell, NameTest, Row, RowStream};
use crate::error::{Error, Result};
use crate::progress::{Progress, counted, excerpt, listing};

/// How many rows are looked at to find the header.
pub const HEAD_ROWS: usize = 40;

/// True for text that reads like a sentence, and not like a name, a date or an address.
pub fn is_prose(text: &str) -> bool {
    let han = text.chars().filter(|c| ('\u{3400}'..='\u{9fff}').contains(c)).count();
    let words = text.split_whitespace().filter(|word| word.chars().all(char::is_alphabetic)).count();
    han >= 10 || han >= 6 && text.contains(['，', '。', '！', '？', '#']) || words >= 5
}

fn filled(row: &Row) -> usize {
    row.cells.iter().filter(|cell| !cell.is_blank()).count()
}

fn has_prose(row: &Row) -> bool {
    row.cells.iter().any(|cell| is_prose(&cell.text()))
}

/// The first row that holds a known column name, unless data stands above it.
pub fn named_header(rows: &[Row], is_name: NameTest) -> Option<usize> {
    let widest = rows.iter().map(filled).max()?;
    let mut named = (0..rows.len()).filter(|&at| {
        let row = &rows[at];
        let is_data = |above: &&Row| filled(above) >= filled(row) && has_prose(above);
        // Beside a post, 评论 may be a value; then other rows have it too.
        let is_value = |cell: &Cell| {
            has_prose(row)
                && (at > 0 || rows.iter().any(|other| other.cells != row.cells && other.cells.contains(cell)))
        };
        row.cells.iter().any(|cell| is_name(&cell.text()) && !is_value(cell))
            && rows[..at].iter().filter(is_data).count() <= usize::from(filled(row) == 1)
    });
    // A narrow row such as "内容: 七月采集" describes the table, and the real header follows.
    named.clone().find(|&at| 2 * filled(&rows[at]) > widest && !has_prose(&rows[at])).or_else(|| named.next())
}

/// The header of a grid that has no known name: its first full row, unless that reads like data.
pub fn guessed_header(rows: &[Row]) -> Option<usize> {
    let widest = rows.iter().map(filled).max()?;
    // pandas leaves the name of its index blank.
    let is_full =
        |row: &Row| 2 * filled(row) > widest || row.cells.get(widest - 1).is_some_and(|cell| !cell.is_blank());
    let at = rows.iter().position(|row| filled(row) > 0 && is_full(row))?;
    let is_name = |cell: &Cell| {
        let text = cell.text();
        let is_latin = text.trim().chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let recurs = || rows[at + 1..].iter().any(|row| row.cells.contains(cell) && has_prose(row));
        let is_value = matches!(cell, Cell::Date(_)) || text.trim().parse::<f64>().is_ok() || is_prose(&text);
        cell.is_blank() || !is_value && (widest > 1 || is_latin) && !recurs()
    };
    (rows[at].cells.iter().all(is_name) || is_numbering(&rows[at])).then_some(at)
}

/// pandas numbers the columns that have no names: 0, 1, 2.
fn is_numbering(row: &Row) -> bool {
    row.cells.iter().skip_while(|cell| cell.is_blank()).zip(0..).all(|(cell, n)| cell.text() == n.to_string())
}

pub struct Grid {
    pub columns: Vec<String>,
    pub has_header: bool,
    pub rows: RowStream,
}

/// Splits rows into column names and data, without titles, blank rows and repeats of the header.
pub fn split(name: &str, mut rows: RowStream, is_name: NameTest, progress: &Progress) -> Result<Grid> {
    let mut head: Vec<Row> = rows.by_ref().take(HEAD_ROWS).collect::<Result<_>>()?;
    let named = named_header(&head, is_name);
    let header = named.or_else(|| guessed_header(&head));
    let columns: Vec<String> = match header {
        Some(at) => {
            let above: Vec<Row> = head.drain(..at).filter(|row| filled(row) > 0).collect();
            if let Some(first) = above.iter().flat_map(|row| &row.cells).find(|cell| !cell.is_blank()) {
                let (count, title) = (counted(above.len(), "title row"), excerpt(&first.text(), 20));
                progress.note(format!("{name}: left out {count} above the header (\"{title}\")"));
            }
            head.remove(0).cells.iter().map(|cell| cell.text().into_owned()).collect()
        }
        None => match head.iter().map(|row| row.cells.len()).max().unwrap_or(1) {
            1 => vec!["text".into()],
            width => (1..=width).map(|n| format!("column{n}")).collect(),
        },
    };
    if named.is_none() && header.is_some() {
        progress.note(format!("{name}: taking the first full row for the header: {}", listing(&columns)));
    }
    let (name, names) = (name.to_owned(), columns.clone());
    let known_name = names.iter().find(|name| named.is_some() && is_name(name)).cloned();
    let data = head.into_iter().map(Ok).chain(rows).filter_map(move |row| match row {
        Ok(row) if is_blank(&row, names.len()) || header.is_some() && repeats(&row, &names) => None,
        Ok(row) if known_name.as_ref().is_some_and(|known| is_other_header(&row, known, &names)) => {
            let problem = "a header with other columns starts here; save the rows from here on as a file of their own";
            Some(Err(Error::at_line(&name, row.line, problem)))
        }
        Ok(row) => Some(fit(row, names.len(), &name)),
        Err(error) => Some(Err(error)),
    });
    Ok(Grid { columns, has_header: header.is_some(), rows: Box::new(data) })
}

fn is_blank(row: &Row, width: usize) -> bool {
    // In a single column, `""` is how a row with an empty text is written.
    let is_empty_text = width == 1 && row.cells == [Cell::Empty];
    row.cells.iter().all(Cell::is_blank) && !is_empty_text
}

/// A name without spaces, or the byte-order mark of a file that was appended whole.
fn bare(name: &str) -> &str {
    name.trim_start_matches('\u{feff}').trim()
}

fn repeats(row: &Row, names: &[String]) -> bool {
    (0..row.cells.len().max(names.len())).all(|at| {
        bare(&row.cells.get(at).map(Cell::text).unwrap_or_default()) == names.get(at).map_or("", |name| bare(name))
    })
}

/// True where a table with its columns in another order was appended, whose cells would be misplaced.
fn is_other_header(row: &Row, known_name: &str, names: &[String]) -> bool {
    let spells =
        |cell: &Cell, name: &str| matches!(cell, Cell::Untyped(text) | Cell::Text(text) if bare(text) == bare(name));
    let is_other_name = |cell: &Cell| !spells(cell, known_name) && names.iter().any(|name| spells(cell, name));
    row.cells.iter().any(|cell| spells(cell, known_name)) && row.cells.iter().any(is_other_name) && !has_prose(row)
}

fn fit(mut row: Row, width: usize, file: &str) -> Result<Row> {
    if row.cells.iter().skip(width).any(|cell| !cell.is_blank()) {
        let problem = format!(
            "the row has {} cells but the table has {}; put quotes around any text that holds the separator",
            row.cells.len(),
            counted(width, "column")
        );
        return Err(Error::at_line(file, row.line, problem));
    }
    row.cells.resize(width, Cell::Empty);
    Ok(row)
}
