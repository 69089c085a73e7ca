//! Which row is the header.
//!
//! It is the first row that holds a known name for the posts. Without one, it is the first full row,
//! unless that reads like data.

use super::{Cell, NameTest, Row};

/// How many rows are looked at to find the header.
pub const HEAD_ROWS: usize = 40;
/// Endings of names that mark a header, though they do not say where the posts are.
const COMMON_NAMES: [&str; 10] = ["id", "title", "desc", "label", "labels", "序号", "编号", "标题", "标签", "类别"];

/// When a row without a known name may be taken for the header.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guess {
    /// Whenever it could be one. Spreadsheets and CSV files mostly have a header.
    Freely,
    /// Only if it has a common name, or stands over a column of numbers.
    OnEvidence,
}

/// True for text that reads like a sentence, and not like a name, a date or an address.
pub fn is_prose(text: &str) -> bool {
    let han = text.chars().filter(|c| ('\u{3400}'..='\u{9fff}').contains(c)).take(10).count();
    let mut words = text.split_whitespace().filter(|word| word.chars().all(char::is_alphabetic));
    han == 10 || han >= 6 && text.contains(['，', '。', '！', '？', '#']) || words.nth(4).is_some()
}

pub fn has_prose(row: &Row) -> bool {
    row.cells.iter().any(|cell| is_prose(&cell.text()))
}

fn is_number(cell: &Cell) -> bool {
    cell.text().trim().parse::<f64>().is_ok()
}

/// False for what only data holds: a number, a date, a list or a sentence.
pub fn could_be_a_name(cell: &Cell) -> bool {
    !matches!(cell, Cell::Date(_) | Cell::Nested(_)) && !is_number(cell) && !is_prose(&cell.text())
}

fn filled(row: &Row) -> usize {
    row.cells.iter().filter(|cell| !cell.is_blank()).count()
}

/// The first row that holds a known column name, unless data stands above it.
pub fn named_header(rows: &[Row], is_name: NameTest) -> Option<usize> {
    let widest = rows.iter().map(filled).max()?;
    let named: Vec<usize> =
        (0..rows.len()).filter(|&at| holds_name(rows, at, is_name) && !has_data_above(rows, at)).collect();
    // A narrow row such as "内容: 七月采集" describes the table, and the real header follows.
    let wide = named.iter().find(|&&at| 2 * filled(&rows[at]) > widest && !has_prose(&rows[at]));
    let mut at = *wide.or(named.first())?;
    // Where merged cells make a header of several rows, the lowest names each column.
    while named.contains(&(at + 1)) && is_lower_tier(&rows[at], &rows[at + 1], is_name) {
        at += 1;
    }
    Some(at)
}

fn holds_name(rows: &[Row], at: usize, is_name: NameTest) -> bool {
    let row = &rows[at];
    let mut names = row.cells.iter().filter(|cell| is_name(&cell.text()));
    if !has_prose(row) {
        return names.next().is_some();
    }
    // Beside a post, 评论 may be a value; then other rows have it too.
    at == 0 && names.any(|name| !rows.iter().any(|other| other.cells != row.cells && other.cells.contains(name)))
}

fn has_data_above(rows: &[Row], at: usize) -> bool {
    let width = filled(&rows[at]);
    let data_rows = rows[..at].iter().filter(|above| filled(above) >= width && has_prose(above)).count();
    // Over a single column, a title is as wide as the data.
    data_rows > usize::from(width == 1)
}

fn is_lower_tier(upper: &Row, lower: &Row, is_name: NameTest) -> bool {
    let shares_name =
        upper.cells.iter().zip(&lower.cells).any(|(above, below)| above == below && is_name(&above.text()));
    let has_merged_name = upper.cells.windows(2).any(|pair| pair[0] == pair[1] && !pair[0].is_blank());
    shares_name && has_merged_name && upper.cells != lower.cells
}

/// The header of a grid that has no known name: its first full row, unless that reads like data.
pub fn guessed_header(rows: &[Row], guess: Guess) -> Option<usize> {
    let widest = rows.iter().map(filled).max().filter(|&widest| widest > 0)?;
    if let Some(at) = row_with_common_name(rows, widest) {
        return Some(at);
    }
    let at = rows.iter().position(|row| is_full(row, widest))?;
    let (row, below) = (&rows[at], &rows[at + 1..]);
    if is_numbering(row) && (guess == Guess::Freely || row.cells[0].is_blank()) {
        return Some(at);
    }
    if !row.cells.iter().all(could_be_a_name) {
        return None;
    }
    let mut columns = 0..row.cells.len();
    let is_plausible = match guess {
        // Alone in its row, a Chinese word is as likely a short post.
        Guess::Freely => widest > 1 || row.cells.iter().all(is_identifier),
        Guess::OnEvidence => columns.clone().any(|column| holds_numbers(below, column)),
    };
    (is_plausible && !columns.any(|column| recurs_below(row, below, column))).then_some(at)
}

/// The first full row with a name such as `id`, if no data stands above it.
fn row_with_common_name(rows: &[Row], widest: usize) -> Option<usize> {
    for (at, row) in rows.iter().enumerate().filter(|(_, row)| is_full(row, widest)) {
        if !row.cells.iter().all(could_be_a_name) {
            return None;
        }
        if row.cells.iter().any(is_common_name) {
            return Some(at);
        }
    }
    None
}

fn is_full(row: &Row, widest: usize) -> bool {
    // pandas leaves the name of its index blank.
    2 * filled(row) > widest || row.cells.get(widest - 1).is_some_and(|cell| !cell.is_blank())
}

/// pandas numbers the columns that have no names: 0, 1, 2.
fn is_numbering(row: &Row) -> bool {
    row.cells.iter().skip_while(|cell| cell.is_blank()).zip(0..).all(|(cell, n)| cell.text() == n.to_string())
}

fn is_common_name(cell: &Cell) -> bool {
    let name = cell.text().trim().to_lowercase();
    // 笔记标题 and note_id have such an ending; 今天的标题 and covid do not.
    let mut prefixes = COMMON_NAMES.iter().filter_map(|ending| name.strip_suffix(ending));
    prefixes
        .any(|prefix| prefix.is_empty() || prefix.ends_with('_') || !prefix.is_ascii() && prefix.chars().count() == 2)
}

fn is_identifier(cell: &Cell) -> bool {
    cell.text().trim().chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn holds_numbers(rows: &[Row], column: usize) -> bool {
    rows.len() > 1 && rows.iter().all(|row| row.cells.get(column).is_some_and(is_number))
}

/// True if the cell, or a label in it, comes again in its column. A name does not.
fn recurs_below(row: &Row, below: &[Row], column: usize) -> bool {
    const MARKS: [char; 3] = [',', '|', '，'];
    let text = row.cells[column].text();
    let values: Vec<&str> =
        text.split(MARKS).map(str::trim).filter(|value| !value.is_empty()).take(HEAD_ROWS).collect();
    let others = below.iter().filter(|other| other.cells != row.cells);
    let mut cells = others.filter_map(|other| other.cells.get(column));
    cells.any(|cell| cell.text().split(MARKS).any(|value| values.contains(&value.trim())))
}
