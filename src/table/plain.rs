//! A post per line, bare or with fastText's labels.

use serde_json::Value;

use super::{Cell, Lines, NameTest, Row, Table};

const FASTTEXT_PREFIX: &str = "__label__";

pub fn open_lines(lines: Lines) -> Table {
    by_line(lines, "plain lines", &["text"], |line| vec![Cell::Text(line)])
}

/// True if one of the first lines starts or ends with a label, and no header makes them a table.
pub fn is_fasttext(head: &str, is_name: NameTest) -> bool {
    let mut lines = head.split(['\r', '\n']).filter(|line| !line.trim().is_empty()).take(5).peekable();
    let has_header = lines.peek().is_some_and(|line| line.split([',', ';', '\t', '"']).any(is_name));
    let mut ends = lines.flat_map(|line| [line.split_whitespace().next(), line.split_whitespace().next_back()]);
    !has_header && ends.any(|word| word.is_some_and(is_label))
}

fn is_label(word: &str) -> bool {
    word.strip_prefix(FASTTEXT_PREFIX).is_some_and(|label| !label.is_empty())
}

pub fn open_fasttext(lines: Lines) -> Table {
    by_line(lines, "fastText", &["text", "labels"], |line| {
        let (labels, words): (Vec<&str>, Vec<&str>) = line.split_whitespace().partition(|word| is_label(word));
        let labels: Vec<Value> = labels.iter().map(|label| label[FASTTEXT_PREFIX.len()..].into()).collect();
        vec![Cell::Text(words.join(" ")), if labels.is_empty() { Cell::Empty } else { Value::from(labels).into() }]
    })
}

fn by_line(mut lines: Lines, format: &str, columns: &[&str], cells: fn(String) -> Vec<Cell>) -> Table {
    Table {
        name: lines.name().into(),
        format: format.into(),
        encoding: Some(lines.encoding()),
        columns: columns.iter().map(|&name| name.into()).collect(),
        has_header: false,
        rows: Box::new(std::iter::from_fn(move || {
            let line = lines.next_filled().transpose()?;
            Some(line.map(|line| Row { line: lines.number(), cells: cells(line) }))
        })),
    }
}
