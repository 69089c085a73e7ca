//! One cell to the labels that it names.

use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::table::Cell;

/// How weitag writes "no topic".
pub const NO_TOPIC: &str = "无";
const ALWAYS_SEPARATE: [char; 9] = ['|', ',', '，', ';', '；', '、', '｜', '\n', '\r'];
const MAY_SEPARATE: [&[char]; 4] =
    [&[' ', '\u{3000}', '\t'], &['/', '／'], &['#'], &[' ', '\u{3000}', '\t', '/', '／', '#']];

pub fn means_no_topic(label: &str) -> bool {
    label == NO_TOPIC || label == "無" || label.eq_ignore_ascii_case("none")
}

/// The names in a cell, split at the marks that always separate. None means "not labelled yet".
pub fn names_in(cell: &Cell) -> Vec<String> {
    let mut names = Vec::new();
    match cell {
        Cell::Nested(value) => add_value(value, &mut names),
        other => add_text(&other.text(), &mut names),
    }
    names
}

pub fn split_at_marks(text: &str) -> impl Iterator<Item = &str> {
    text.split(ALWAYS_SEPARATE)
        .map(|name| name.trim_matches(|c: char| c.is_whitespace() || c == '\u{200b}'))
        .filter(|name| !name.is_empty())
}

fn add_text(text: &str, names: &mut Vec<String>) {
    let text = text.trim();
    let brackets = [('[', ']'), ('{', '}'), ('(', ')')];
    let inner = brackets.iter().find_map(|&(open, close)| text.strip_prefix(open)?.strip_suffix(close));
    match inner {
        Some(_) if let Ok(value) = serde_json::from_str(text) => add_value(&value, names),
        // Python's lists, tuples and sets, and NumPy's arrays, which have no commas.
        Some(inner) if inner.contains(['\'', '"']) => inner.split(['\'', '"']).for_each(|item| add_names(item, names)),
        Some(inner) if text.starts_with('[') && !inner.contains(']') => add_names(inner, names),
        _ => add_names(text, names),
    }
}

fn add_names(text: &str, names: &mut Vec<String>) {
    // pandas prints a blank as nan, and the class 3 as 3.0 in a column that has blanks.
    let is_whole = |name: &&str| name.parse::<i64>().is_ok();
    let kept = split_at_marks(text).filter(|name| !name.eq_ignore_ascii_case("nan"));
    names.extend(kept.map(|name| name.strip_suffix(".0").filter(is_whole).unwrap_or(name).to_owned()));
}

fn add_value(value: &Value, names: &mut Vec<String>) {
    match value {
        Value::Null => {}
        Value::String(text) => add_names(text, names),
        // Label Studio lists every annotation of a task; the last one stands.
        Value::Array(items) if items.iter().any(|item| item.get("result").is_some()) => {
            let standing = items.iter().rfind(|item| item["was_cancelled"] != true);
            standing.into_iter().for_each(|annotation| add_value(&annotation["result"], names));
        }
        Value::Array(items) => items.iter().for_each(|item| add_value(item, names)),
        Value::Object(fields) => {
            let inner = ["value", "choices", "taxonomy", "label", "name"].iter().find_map(|key| fields.get(*key));
            inner.into_iter().for_each(|inner| add_value(inner, names));
        }
        scalar => add_names(&scalar.to_string(), names),
    }
}

/// Splits at a space, `/` or `#`, but only where every piece also occurs as a label of its own.
pub fn split_further(name: &str, standalone: &FxHashSet<String>) -> Vec<String> {
    let by = |marks: &&[char]| {
        let pieces: Vec<&str> = name.split(*marks).map(str::trim).filter(|piece| !piece.is_empty()).collect();
        let is_hashtag = name.starts_with('#') && name.ends_with('#');
        let is_split = pieces.len() > 1 || pieces.len() == 1 && is_hashtag && pieces[0] != name;
        (is_split && pieces.iter().all(|piece| standalone.contains(*piece))).then_some(pieces)
    };
    let mut pieces = Vec::new();
    match MAY_SEPARATE.iter().find_map(by) {
        Some(found) => found.iter().for_each(|piece| pieces.extend(split_further(piece, standalone))),
        None => pieces.push(name.to_owned()),
    }
    pieces
}
