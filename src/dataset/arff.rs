//! Mulan's ARFF, dense or sparse, with the XML file that names its label attributes.

use std::path::{Path, PathBuf};

use quick_xml::events::Event;
use rustc_hash::FxHashSet;

use super::numeric::{Features, MAX_FEATURES, NumericFile, NumericRow, parse_value, tidy};
use super::split_at_marks;
use crate::error::{Error, Result};
use crate::progress::{Progress, excerpt};
use crate::table::Lines;

enum Role {
    Feature(u32),
    Label(String),
}

pub fn read(lines: &mut Lines, path: &Path) -> Result<NumericFile> {
    let attributes = read_attributes(lines)?;
    let label_names = read_label_names(path)?;
    if let Some(missing) = label_names.iter().filter(|name| !attributes.contains(name)).min() {
        return Err(Error::in_file(
            lines.name(),
            format!("its XML file names the label {missing}, which is none of its attributes"),
        ));
    }
    let (mut names, mut declared, mut roles) = (Vec::new(), Vec::new(), Vec::new());
    for attribute in attributes {
        if label_names.contains(&attribute) {
            let label = split_at_marks(&attribute).collect::<Vec<_>>().join("_");
            declared.push(label.clone());
            roles.push(Role::Label(label));
        } else {
            roles.push(Role::Feature(names.len() as u32));
            names.push(attribute);
        }
    }
    let (mut rows, mut labels) = (Vec::new(), Vec::new());
    while let Some(line) = lines.next_filled()? {
        if !line.starts_with('%') {
            let (row, set) = parse_row(&line, &roles).map_err(|problem| lines.error(problem))?;
            rows.push(row);
            labels.push(set);
        }
    }
    Ok(NumericFile { features: Features { width: names.len() as u32, names: Some(names) }, rows, declared, labels })
}

fn read_attributes(lines: &mut Lines) -> Result<Vec<String>> {
    let mut names = Vec::new();
    while let Some(line) = lines.next_filled()? {
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
        match keyword.to_lowercase().as_str() {
            "@data" => return Ok(names),
            "@attribute" if names.len() < MAX_FEATURES => names.push(leading_name(rest.trim_start())),
            "@attribute" => {
                return Err(lines.error(format!("there are over {MAX_FEATURES} attributes, which is the limit")));
            }
            other if other == "@relation" || other.starts_with('%') => {}
            _ => return Err(lines.error(format!("expected @attribute or @data, and found \"{}\"", excerpt(&line, 30)))),
        }
    }
    Err(Error::in_file(lines.name(), "the file is empty or has no @data section"))
}

/// A name up to the first space, or a quoted one with backslash escapes.
fn leading_name(text: &str) -> String {
    let mut characters = text.chars();
    let Some(quote) = characters.next().filter(|c| matches!(c, '\'' | '"')) else {
        return text.split(char::is_whitespace).next().unwrap_or_default().into();
    };
    std::iter::from_fn(|| match characters.next()? {
        '\\' => characters.next(),
        c => (c != quote).then_some(c),
    })
    .collect()
}

/// `yeast-train.xml`, then `yeast.xml`, for `yeast-train.arff`.
fn xml_candidates(path: &Path) -> Vec<PathBuf> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let shorter = stem.rmatch_indices(['-', '_', '.']).map(|(at, _)| &stem[..at]);
    std::iter::once(&*stem).chain(shorter).map(|stem| path.with_file_name(format!("{stem}.xml"))).collect()
}

fn read_label_names(arff: &Path) -> Result<FxHashSet<String>> {
    let candidates = xml_candidates(arff);
    let Some(path) = candidates.iter().find(|path| path.is_file()) else {
        let expected = candidates.last().map(|path| path.display().to_string()).unwrap_or_default();
        return Err(Error::in_file(
            arff.display(),
            format!("Mulan's XML file, which names the labels, is missing; put it at {expected}"),
        ));
    };
    let text = Lines::open(path, None, &Progress::default())?.rest()?;
    let malformed = |cause: quick_xml::Error| Error::in_file(path.display(), format!("invalid XML: {cause}"));
    let (mut reader, mut names) = (quick_xml::Reader::from_str(&text), FxHashSet::default());
    loop {
        match reader.read_event().map_err(malformed)? {
            Event::Start(tag) | Event::Empty(tag) => {
                if let Some(name) = tag.try_get_attribute("name").map_err(|e| malformed(e.into()))? {
                    names.insert(
                        name.normalized_value(quick_xml::XmlVersion::Implicit1_0).map_err(malformed)?.into_owned(),
                    );
                }
            }
            Event::Eof if names.is_empty() => {
                return Err(Error::in_file(path.display(), "it names no label: <label name=\"…\"/>"));
            }
            Event::Eof => return Ok(names),
            _ => {}
        }
    }
}

fn parse_row(line: &str, roles: &[Role]) -> std::result::Result<(NumericRow, Vec<String>), String> {
    let mut entries = Vec::new();
    if let Some(sparse) = line.strip_prefix('{') {
        let inner = sparse.strip_suffix('}').ok_or("the sparse row does not end with }")?;
        for entry in inner.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
            let pair = entry
                .split_once(char::is_whitespace)
                .and_then(|(index, value)| Some((roles.get(index.parse::<usize>().ok()?)?, value)));
            entries.push(pair.ok_or_else(|| {
                format!("\"{}\" is not an index below {} and a value", excerpt(entry, 30), roles.len())
            })?);
        }
    } else {
        let count = line.split(',').count();
        if count != roles.len() {
            return Err(format!("the row has {count} values but the header declares {} attributes", roles.len()));
        }
        entries.extend(roles.iter().zip(line.split(',')));
    }
    let (mut row, mut labels) = (Vec::new(), Vec::new());
    for (role, text) in entries {
        match (role, parse_value(text.trim().trim_matches(['\'', '"']))?) {
            (Role::Feature(column), value) => row.push((*column, value)),
            (Role::Label(name), 1.0) => labels.push(name.clone()),
            (Role::Label(_), 0.0) => {}
            (Role::Label(name), value) => return Err(format!("the label {name} is {value}, and has to be 0 or 1")),
        }
    }
    Ok((tidy(row)?, labels))
}
