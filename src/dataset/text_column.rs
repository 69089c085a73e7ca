//! Which column holds the posts, and which the originals of reposts.

use std::borrow::Cow;

use indexmap::IndexSet;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::progress::listing;
use crate::table::{Cell, Row, Table, is_prose};

/// Names that mean the post itself, then names that often do.
const TEXT_NAMES: [&[&str]; 2] = [
    &[
        "正文",
        "微博正文",
        "微博内容",
        "博文内容",
        "微博中文内容",
        "博文",
        "内容",
        "文本",
        "text",
        "content",
        "full_text",
        "微博內容",
        "內容",
    ],
    &[
        "评论内容",
        "评论",
        "文本内容",
        "微博文本",
        "帖子内容",
        "句子",
        "帖子",
        "正文内容",
        "发布内容",
        "text_raw",
        "text_a",
        "sentence",
        "review",
        "comment",
        "post",
        "body",
    ],
];
const ORIGINAL_NAMES: [&str; 9] = [
    "源微博正文",
    "源微博内容",
    "原微博正文",
    "原微博内容",
    "retweet.text",
    "retweet.content",
    "retweeted_status.text",
    "retweet_text",
    "retweet_content",
];

/// A column's name, as it is compared.
pub fn plain_name(name: &str) -> String {
    name.trim().to_lowercase()
}

pub fn is_text_name(name: &str) -> bool {
    TEXT_NAMES.iter().any(|names| names.contains(&plain_name(name).as_str()))
}

/// A column, or a key of the JSON objects in it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: String,
    pub column: usize,
    key: Option<String>,
}

impl Field {
    pub fn text<'a>(&self, cells: &'a [Cell]) -> Cow<'a, str> {
        match (&self.key, &cells[self.column]) {
            (None, cell) => cell.text(),
            (Some(key), cell) => match object_in(cell) {
                Some(Cow::Borrowed(object)) => object[key].as_str().unwrap_or_default().into(),
                Some(Cow::Owned(object)) => object[key].as_str().unwrap_or_default().to_owned().into(),
                None => "".into(),
            },
        }
    }

    fn is_filled(&self, row: &Row) -> bool {
        !self.text(&row.cells).trim().is_empty()
    }

    /// True if no row has both, as when files that name the posts differently were joined.
    fn excludes(&self, other: &Self, sample: &[Row]) -> bool {
        !sample.iter().any(|row| self.is_filled(row) && other.is_filled(row))
    }

    fn holds_prose(&self, sample: &[Row]) -> bool {
        let is_nested = |row: &&Row| {
            let cell = &row.cells[self.column];
            self.key.is_none() && (matches!(cell, Cell::Nested(_)) || object_in(cell).is_some())
        };
        let texts: Vec<_> = sample.iter().filter(|row| !is_nested(row)).map(|row| self.text(&row.cells)).collect();
        let prose = texts.iter().filter(|text| is_prose(text)).count();
        prose > 0 && 3 * prose >= texts.iter().filter(|text| !text.trim().is_empty()).count()
    }
}

/// A cell's JSON object, which CSV and xlsx hold as text.
fn object_in(cell: &Cell) -> Option<Cow<'_, Value>> {
    match cell {
        Cell::Nested(value) if value.is_object() => Some(Cow::Borrowed(value)),
        Cell::Untyped(text) | Cell::Text(text) if text.starts_with("{\"") => {
            serde_json::from_str(text).ok().map(Cow::Owned)
        }
        _ => None,
    }
}

fn fields(columns: &[String], sample: &[Row]) -> IndexSet<Field> {
    let mut fields = IndexSet::new();
    for (column, name) in columns.iter().enumerate() {
        fields.insert(Field { name: name.clone(), column, key: None });
        for row in sample {
            let cell = &row.cells[column];
            let is_post = is_text_name(name) && !matches!(cell, Cell::Nested(_));
            if let Some(value) = object_in(cell).filter(|_| !is_post) {
                let texts = value.as_object().into_iter().flatten().filter(|(_, value)| value.is_string());
                fields.extend(texts.map(|(key, _)| Field {
                    name: format!("{name}.{key}"),
                    column,
                    key: Some(key.clone()),
                }));
            }
        }
    }
    fields
}

/// Where the original of a repost stands. The first repost may come after any sample.
pub fn original_field(columns: &[String]) -> Vec<Field> {
    let find = |name: &&str| {
        let (outer, key) = name.split_once('.').map_or((*name, None), |(outer, key)| (outer, Some(key.to_owned())));
        let position = |wanted: &str| columns.iter().position(|column| plain_name(column) == wanted);
        let flat = position(name).map(|column| (column, None));
        flat.or_else(|| Some((position(outer)?, key))).map(|(column, key)| Field { name: (*name).into(), column, key })
    };
    ORIGINAL_NAMES.iter().filter_map(find).collect()
}

/// The columns that hold the post in the rows where `text` is blank.
pub fn stand_ins(text: &Field, columns: &[String], sample: &[Row]) -> Vec<Field> {
    let named = columns.iter().enumerate().filter(|(_, name)| TEXT_NAMES[0].contains(&plain_name(name).as_str()));
    let fields = named.map(|(column, name)| Field { name: name.clone(), column, key: None });
    fields.filter(|other| other.column != text.column && other.excludes(text, sample)).collect()
}

/// The field named by the user, else by a known name, else the only one that holds prose.
pub fn text_field(table: &Table, sample: &[Row], wanted: Option<&str>) -> Result<Field> {
    let fields = fields(&table.columns, sample);
    let fail = |problem: &str, shown: &[&Field]| {
        let names = listing(shown.iter().map(|field| &field.name));
        Error::in_file(&table.name, format!("{problem}: {names}; choose one with --text-column"))
    };
    let all: Vec<&Field> = fields.iter().collect();
    let those =
        |test: &dyn Fn(&Field) -> bool| -> Vec<&Field> { all.iter().copied().filter(|field| test(field)).collect() };
    if let Some(wanted) = wanted {
        let mut found = those(&|field| field.name == wanted)
            .into_iter()
            .chain(those(&|field| plain_name(&field.name) == plain_name(wanted)));
        return found.next().cloned().ok_or_else(|| fail(&format!("no column is named {wanted}; there are"), &all));
    }

    let originals = original_field(&table.columns);
    let is_original = |field: &Field| originals.iter().any(|original| original.column == field.column);
    let prose = those(&|field| field.holds_prose(sample) && !is_original(field));
    let is_named =
        |field: &Field, names: &[&str]| names.contains(&plain_name(field.key.as_ref().unwrap_or(&field.name)).as_str());
    let is_object = |field: &Field| fields.iter().any(|inner| inner.column == field.column && inner.key.is_some());
    let mut found = those(&|field| field.key.is_none() && is_named(field, TEXT_NAMES[0]) && !is_object(field));
    if found.is_empty() {
        // 评论 is as often a count as a comment.
        let has_words = |field: &Field| {
            sample.iter().any(|row| field.text(&row.cells).chars().filter(|c| c.is_alphabetic()).count() > 2)
        };
        found = those(&|field| {
            TEXT_NAMES.iter().any(|names| is_named(field, names)) && !is_original(field) && has_words(field)
        });
    }
    if found.len() > 1 && found.iter().any(|field| prose.contains(field)) {
        found.retain(|field| prose.contains(field));
    }
    if found.is_empty() {
        found = if all.len() == 1 { all.clone() } else { prose };
    }
    match found[..] {
        [only] => Ok(only.clone()),
        [first, ..] if found[1..].iter().all(|other| stand_ins(first, &table.columns, sample).contains(other)) => {
            Ok(first.clone())
        }
        [] => Err(fail("no column seems to hold posts; there are", &all)),
        _ => Err(fail("several columns could hold the posts", &found)),
    }
}
