//! A post per line, bare or with fastText's labels.

use serde_json::Value;

use super::{Cell, Lines, Row, Table};

const FASTTEXT_PREFIX: &str = "__label__";

pub fn open_lines(lines: Lines) -> Table {
    by_line(lines, "plain lines", &["text"], |line| vec![Cell::Text(line)])
}

pub fn is_fasttext(head: &str) -> bool {
    head.lines().take(5).flat_map(str::split_whitespace).any(|word| word.starts_with(FASTTEXT_PREFIX))
}

pub fn open_fasttext(lines: Lines) -> Table {
    by_line(lines, "fastText", &["text", "labels"], |line| {
        let (labels, words): (Vec<&str>, Vec<&str>) =
            line.split_whitespace().partition(|word| word.starts_with(FASTTEXT_PREFIX));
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
