//! One cell to the labels that it names.

use serde_json::Value;

use super::label_studio;
use crate::files::table::Cell;
use crate::labels::means_no_topic;
use crate::wording::is_unprintable;

/// How pandas, R, databases, Excel and people write a blank.
const MISSING_MARKS: [&str; 13] =
    ["nan", "null", "na", "n/a", "#n/a", "<na>", "\\n", "-", "--", "—", "/", "?", "未标注"];
/// These separate labels in any cell.
const SEPARATORS: [char; 8] = ['|', '｜', ',', '，', ';', '；', '\n', '\r'];

/// A label as a cell names it.
#[derive(Clone)]
pub struct Mention {
    pub name: String,
    /// False if it may yet turn out to be several, as `体育 影视` does.
    pub is_whole: bool,
}

impl Mention {
    /// True if it is one of `labels`, or may come apart into one.
    pub fn names_one_of(&self, labels: &[String]) -> bool {
        let mut names = std::iter::once(self.name.as_str()).chain(self.name.split(['、', ' ', '/']));
        names.any(|name| !means_no_topic(name) && labels.iter().any(|label| label == name))
    }
}

pub fn means_missing(text: &str) -> bool {
    text.is_empty() || MISSING_MARKS.iter().any(|mark| text.eq_ignore_ascii_case(mark))
}

/// True for a cell that is blank, or says so.
pub fn is_missing(cell: &Cell) -> bool {
    match cell {
        Cell::Untyped(text) | Cell::Text(text) => means_missing(text.trim()),
        other => other.is_blank(),
    }
}

/// The items of a list that someone typed.
pub fn split_at_marks(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| c == '、' || SEPARATORS.contains(&c))
        .map(|name| name.trim_matches(|c: char| c.is_whitespace() || c == '\u{200b}'))
        .filter(|name| !name.is_empty())
}

/// A label's name without the characters that cannot be seen, or that reorder the text around them.
pub fn clean_label(name: &str) -> String {
    let mut clean = String::with_capacity(name.len());
    for c in name.chars() {
        match c {
            '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => clean.push(' '),
            '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{206a}'..='\u{206f}' | '\u{feff}' => {}
            c if is_unprintable(c) => {}
            c => clean.push(c),
        }
    }
    if clean.trim().len() == clean.len() { clean } else { clean.trim().to_owned() }
}

/// The label that a 0/1 column stands for.
pub fn label_of_column(name: &str) -> String {
    let pieces: Vec<String> = name.split(SEPARATORS).map(clean_label).filter(|piece| !piece.is_empty()).collect();
    pieces.join("_")
}

/// The labels in a cell. None means "not labelled yet".
pub fn mentions_in(cell: &Cell) -> Vec<Mention> {
    let mut mentions = Vec::new();
    match cell {
        Cell::Nested(value) => add_value(value, &mut mentions),
        other => add_text(other.text().trim(), &mut mentions),
    }
    mentions
}

/// The same for a cell of Label Studio's, where a plain text is a single choice.
pub fn choices_in(cell: &Cell) -> Vec<Mention> {
    if label_studio::holds_choices(cell) {
        return mentions_in(cell);
    }
    let mut mentions = Vec::new();
    add_item(&cell.text(), &mut mentions);
    mentions
}

fn add_text(text: &str, mentions: &mut Vec<Mention>) {
    let brackets = [('[', ']'), ('{', '}'), ('(', ')')];
    let inner = brackets.iter().find_map(|&(open, close)| text.strip_prefix(open)?.strip_suffix(close));
    match inner {
        Some(_) if let Ok(value) = serde_json::from_str(text) => add_value(&value, mentions),
        Some(inner) if inner.contains(['\'', '"']) => add_quoted_items(inner, mentions),
        Some(inner) if text.starts_with('[') && !inner.contains(']') => add_typed_list(inner, mentions),
        _ => add_typed_list(text, mentions),
    }
}

/// Python's lists, tuples and sets, and NumPy's arrays, which have no commas.
fn add_quoted_items(mut text: &str, mentions: &mut Vec<Mention>) {
    while let Some(start) = text.find(['\'', '"']) {
        let (quote, rest) = text[start..].split_at(1);
        let (item, rest) = rest.split_once(quote).unwrap_or((rest, ""));
        add_item(item, mentions);
        text = rest;
    }
}

fn add_typed_list(text: &str, mentions: &mut Vec<Mention>) {
    for piece in text.split(SEPARATORS).map(str::trim) {
        if !piece.contains('#') {
            add_name(piece, false, mentions);
        } else if !means_missing(piece) {
            for name in split_at_hashes(piece) {
                add_name(&name, false, mentions);
            }
        }
    }
}

/// doccano joins labels with `#`. It stays in `C#`, and in PaddleNLP's paths such as `体育##篮球`.
fn split_at_hashes(text: &str) -> Vec<String> {
    let is_hashtags = text.starts_with('#');
    let (mut names, mut name) = (Vec::new(), String::new());
    let mut characters = text.chars().peekable();
    while let Some(c) = characters.next() {
        if c != '#' || ends_in_c_or_f(&name) && !characters.peek().is_some_and(char::is_ascii_alphabetic) {
            name.push(c);
        } else if !is_hashtags && characters.next_if_eq(&'#').is_some() {
            name.push_str("##");
        } else {
            names.push(std::mem::take(&mut name));
        }
    }
    names.push(name);
    names
}

fn ends_in_c_or_f(name: &str) -> bool {
    name.strip_suffix(['C', 'c', 'F', 'f']).is_some_and(|before| !before.ends_with(|c: char| c.is_ascii_alphanumeric()))
}

/// An item of a list is one label. Only `|` parts it, as that joins the labels in weitag's output.
fn add_item(item: &str, mentions: &mut Vec<Mention>) {
    for name in item.split('|') {
        add_name(name, true, mentions);
    }
}

fn add_name(name: &str, is_whole: bool, mentions: &mut Vec<Mention>) {
    let mut name = clean_label(name);
    // pandas prints the class 3 as 3.0 in a column that has blanks.
    if let Some(integer) = name.strip_suffix(".0").filter(|digits| digits.parse::<i64>().is_ok()) {
        name.truncate(integer.len());
    }
    if !means_missing(&name) {
        mentions.push(Mention { name, is_whole });
    }
}

fn add_value(value: &Value, mentions: &mut Vec<Mention>) {
    match value {
        Value::Null => {}
        Value::String(item) => add_item(item, mentions),
        Value::Array(items) => {
            for item in label_studio::standing_results(items).unwrap_or(items) {
                add_value(item, mentions);
            }
        }
        Value::Object(fields) if let Some(Value::Array(paths)) = fields.get("taxonomy") => {
            for path in paths {
                add_item(&label_studio::taxonomy_label(path), mentions);
            }
        }
        Value::Object(fields) => {
            if let Some(inner) = ["value", "choices", "label", "name"].iter().find_map(|key| fields.get(*key)) {
                add_value(inner, mentions);
            }
        }
        scalar => add_item(&scalar.to_string(), mentions),
    }
}

/// The value of a cell in a 0/1 column, or `None` if it holds anything else.
pub fn flag_in(cell: &Cell) -> Option<bool> {
    match cell.text().trim() {
        "1" | "１" => Some(true),
        "0" | "０" => Some(false),
        word if word.eq_ignore_ascii_case("true") => Some(true),
        word if word.eq_ignore_ascii_case("false") => Some(false),
        other => other.parse::<f64>().ok().filter(|number| [0.0, 1.0].contains(number)).map(|number| number == 1.0),
    }
}
