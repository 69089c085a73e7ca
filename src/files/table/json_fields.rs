//! The fields of one JSON record, read without building the record, which would cost more than tagging it.

use std::borrow::Cow;
use std::fmt;

use indexmap::IndexSet;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::Cell;

/// An object's keys, each with its value as the file spells it.
pub struct Fields<'a>(Vec<(Key<'a>, &'a RawValue)>);

/// Copied only if it holds an escape.
#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl Fields<'_> {
    /// The keys that are not among `columns`.
    pub fn new_keys(&self, columns: &IndexSet<String>) -> Vec<String> {
        let keys = self.0.iter().enumerate().filter(|(at, (key, _))| column_of(key, *at, columns).is_none());
        keys.map(|(_, (key, _))| key.0.to_string()).collect()
    }

    /// A cell for each of `columns`.
    pub fn cells(&self, columns: &IndexSet<String>) -> serde_json::Result<Vec<Cell>> {
        let mut cells = vec![Cell::Empty; columns.len()];
        for (at, (key, value)) in self.0.iter().enumerate() {
            if let Some(column) = column_of(key, at, columns) {
                cells[column] = cell_of(value.get())?;
            }
        }
        Ok(cells)
    }
}

/// Records mostly have their keys in one order, so the key's place `at` is tried first.
fn column_of(Key(key): &Key, at: usize, columns: &IndexSet<String>) -> Option<usize> {
    if columns.get_index(at).is_some_and(|name| name == key) { Some(at) } else { columns.get_index_of(key.as_ref()) }
}

fn cell_of(value: &str) -> serde_json::Result<Cell> {
    if value.starts_with(|first: char| first == '-' || first.is_ascii_digit()) {
        return Ok(Cell::Number(value.to_owned()));
    }
    serde_json::from_str::<Value>(value).map(Cell::from)
}

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::with_capacity(32)))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(field) = map.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}
