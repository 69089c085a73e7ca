//! Where a JSON document keeps its records.

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::{NameTest, is_prose};
use crate::error::{Error, Result};
use crate::progress::listing;

/// The records of a document: an array's items, the list that an object wraps, or the object itself.
pub fn records_in(document: Value, is_name: NameTest, file: &str) -> Result<Vec<Value>> {
    let mut fields = match document {
        Value::Array(records) => return Ok(records),
        Value::Object(fields) => fields,
        bare => return Ok(vec![bare]),
    };
    match fields.iter().find(|(key, _)| is_name(key)).map(|(_, value)| value) {
        Some(Value::Array(cells)) if !cells.iter().any(Value::is_object) => return Ok(transposed(fields)),
        Some(Value::Object(cells)) if !cells.values().any(|cell| cell.is_object() || cell.is_array()) => {
            return Ok(transposed(fields));
        }
        Some(Value::Array(_) | Value::Object(_)) => {}
        Some(_) => return Ok(vec![Value::Object(fields)]),
        None if fields.values().all(|column| column.get("0").is_some_and(|cell| !cell.is_object())) => {
            return Ok(transposed(fields));
        }
        None => {}
    }
    if let (Some(Value::Array(names)), Some(Value::Array(rows))) = (fields.get("columns"), fields.get("data"))
        && rows.iter().all(|row| row.as_array().is_some_and(|cells| cells.len() == names.len()))
    {
        return Ok(rows.iter().map(|row| under_names(names, row)).collect());
    }
    let has_name = |record: &Value| record.as_object().is_some_and(|fields| fields.keys().any(|key| is_name(key)));
    // Records by id, whose own lists are their pictures or their comments.
    if fields.len() > 1 && fields.values().all(has_name) {
        return Ok(fields.into_values().collect());
    }
    let is_single = fields.values().any(holds_prose);
    let mut lists = Vec::new();
    find_lists(&mut fields, &mut lists);
    if lists.iter().any(|(_, records)| records.iter().any(has_name)) {
        lists.retain(|(_, records)| records.iter().any(has_name));
    } else if lists.iter().any(|(_, records)| records.iter().any(holds_prose)) {
        lists.retain(|(_, records)| records.iter().any(holds_prose));
    } else {
        lists.retain(|(_, records)| !is_single && records.iter().any(Value::is_object));
    }
    if lists.is_empty() {
        let is_by_id = fields.values().all(has_name);
        return Ok(if is_by_id { fields.into_values().collect() } else { vec![Value::Object(fields)] });
    }
    match &mut lists[..] {
        [(_, records)] => Ok(std::mem::take(records)),
        lists => {
            let keys = listing(lists.iter().map(|(key, _)| key));
            Err(Error::in_file(
                file,
                format!("there are several lists of records ({keys}); save the one to read as a file of its own"),
            ))
        }
    }
}

fn holds_prose(value: &Value) -> bool {
    match value {
        Value::String(text) => is_prose(text),
        Value::Object(fields) => fields.values().any(holds_prose),
        _ => false,
    }
}

/// Gathers every list in `fields` or in the objects below it.
fn find_lists<'a>(fields: &'a mut Map<String, Value>, lists: &mut Vec<(&'a str, &'a mut Vec<Value>)>) {
    for (key, value) in fields {
        match value {
            Value::Array(items) => lists.push((key, items)),
            Value::Object(inner) => find_lists(inner, lists),
            _ => {}
        }
    }
}

/// A row of pandas' `orient="split"`.
fn under_names(names: &[Value], row: &Value) -> Value {
    let names = names.iter().map(|name| name.as_str().map_or_else(|| name.to_string(), String::from));
    Value::Object(names.zip(row.as_array().into_iter().flatten().cloned()).collect())
}

fn by_index(column: Value) -> Box<dyn Iterator<Item = (String, Value)>> {
    match column {
        Value::Object(cells) => Box::new(cells.into_iter()),
        Value::Array(cells) => Box::new(cells.into_iter().enumerate().map(|(at, cell)| (at.to_string(), cell))),
        _ => Box::new(std::iter::empty()),
    }
}

/// pandas writes a table column by column unless told otherwise.
fn transposed(columns: Map<String, Value>) -> Vec<Value> {
    let mut records: IndexMap<String, Map<String, Value>> = IndexMap::new();
    for (name, column) in columns {
        for (index, cell) in by_index(column) {
            records.entry(index).or_default().insert(name.clone(), cell);
        }
    }
    records.into_values().map(Value::Object).collect()
}
