//! One value of a table.

use std::borrow::Cow;

use chrono::{NaiveDateTime, NaiveTime};
use serde_json::Value;

/// One value of a table, with as much of its type as its file recorded.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub enum Cell {
    /// Nothing.
    #[default]
    Empty,
    /// Characters from a format without types, which may spell a number.
    Untyped(String),
    /// Characters that stay text, whatever they spell.
    Text(String),
    /// Kept as its digits, so that a long id stays exact.
    Number(String),
    /// A number that weitag worked out. Files have it to six decimals.
    Score(f32),
    /// True or false.
    Bool(bool),
    /// A date and time, in no zone.
    Date(NaiveDateTime),
    /// A time of day or a length of time, in days.
    Duration(f64),
    /// A JSON array or object.
    Nested(Box<Value>),
}

impl Cell {
    /// The value as a text file shows it.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Empty => "".into(),
            Self::Untyped(text) | Self::Text(text) | Self::Number(text) => text.into(),
            Self::Score(score) => {
                let mut digits = Vec::new();
                push_score(*score, &mut digits);
                String::from_utf8(digits).expect("digits are ASCII").into()
            }
            Self::Bool(value) => if *value { "true" } else { "false" }.into(),
            Self::Date(date) if date.time() == NaiveTime::MIN => date.date().to_string().into(),
            Self::Date(date) => date.to_string().into(),
            Self::Duration(days) => {
                let seconds = (days.abs() * 86_400.0).round() as u64;
                let sign = if *days < 0.0 { "-" } else { "" };
                format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60).into()
            }
            Self::Nested(value) => value.to_string().into(),
        }
    }

    /// Roughly the bytes that it holds.
    pub(crate) fn size(&self) -> usize {
        fn of_value(value: &Value) -> usize {
            size_of::<Value>()
                + match value {
                    Value::String(text) => text.len(),
                    Value::Array(items) => items.iter().map(of_value).sum(),
                    Value::Object(fields) => fields.values().map(of_value).sum(),
                    _ => 0,
                }
        }
        match self {
            Self::Untyped(text) | Self::Text(text) => text.len(),
            Self::Nested(value) => of_value(value),
            _ => 0,
        }
    }

    /// Whether it is empty, or only space.
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Empty => true,
            Self::Untyped(text) | Self::Text(text) => text.trim().is_empty(),
            _ => false,
        }
    }
}

/// Scores are written to a millionth, which is far finer than they are right.
const SCORE_UNITS: u32 = 1_000_000;

/// Each number's three decimal digits, a byte each, with the first as the lowest.
static THREE_DIGITS: [u32; 1000] = {
    let mut all = [0; 1000];
    let mut number = 0;
    while number < 1000 {
        all[number as usize] = (number / 100) | (number / 10 % 10) << 8 | (number % 10) << 16;
        number += 1;
    }
    all
};

/// A score as files have it.
pub(super) fn rounded_score(score: f32) -> f64 {
    (f64::from(score) * f64::from(SCORE_UNITS) + 0.5).floor() / f64::from(SCORE_UNITS)
}

/// Appends the digits of [`rounded_score`]. They are most of a tagged table, and this takes a fraction of the
/// time of a general conversion.
#[inline]
pub(super) fn push_score(score: f32, out: &mut Vec<u8>) {
    let units = (f64::from(score) * f64::from(SCORE_UNITS) + 0.5) as u32;
    if !(score >= 0.0 && units < SCORE_UNITS) {
        return out.extend(Value::from(rounded_score(score)).to_string().bytes());
    }
    let [high, low] = [units / 1000, units % 1000].map(|part| u64::from(THREE_DIGITS[part as usize]));
    let decimals = high << 16 | low << 40;
    out.extend_from_slice(&(u64::from_le_bytes(*b"0.000000") + decimals).to_le_bytes());
    // Trailing zeros go, but for the first decimal.
    let zeros = (decimals.leading_zeros() as usize / 8).min(5);
    out.truncate(out.len() - zeros);
}

impl From<Value> for Cell {
    fn from(value: Value) -> Self {
        match value {
            Value::Null => Self::Empty,
            Value::Bool(value) => Self::Bool(value),
            Value::Number(number) => Self::Number(number.as_str().to_owned()),
            Value::String(text) => Self::Text(text),
            nested => Self::Nested(Box::new(nested)),
        }
    }
}
