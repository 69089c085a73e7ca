//! What Python's `json` writes and reads, though the standard forbids it.

use std::sync::LazyLock;

use regex::{Captures, Regex};

static STRING_OR_CONSTANT: LazyLock<Regex> = LazyLock::new(|| fixed(r#""(?:[^"\\]|\\.)*"|NaN|-?Infinity"#));
static ESCAPE: LazyLock<Regex> =
    LazyLock::new(|| fixed(r"(?i)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})|\\."));

fn fixed(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is fixed")
}

/// Parses `text`, and again after repair if that fails, so that valid JSON pays nothing.
pub fn leniently<T>(text: &str, parse: impl Fn(&str) -> serde_json::Result<T>) -> serde_json::Result<T> {
    parse(text).or_else(|_| parse(&repaired(text)))
}

/// `NaN` is pandas' blank, and half a surrogate pair is an emoji that a length limit cut in two.
pub fn repaired(text: &str) -> String {
    STRING_OR_CONSTANT.replace_all(text, repaired_token).into_owned()
}

fn repaired_token(found: &Captures) -> String {
    match &found[0] {
        "NaN" => "null".into(),
        string if string.starts_with('"') => ESCAPE.replace_all(string, repaired_escape).into_owned(),
        infinity => format!("\"{infinity}\""),
    }
}

fn repaired_escape(found: &Captures) -> String {
    let is_lone_surrogate = found.get(1).is_some();
    if is_lone_surrogate { r"\ufffd".to_owned() } else { found[0].to_owned() }
}
