//! LIBSVM: `label,label index:value index:value`.

use super::numeric::{Features, MAX_FEATURES, NumericFile, NumericRow, parse_value, tidy};
use super::split_at_marks;
use crate::error::Result;
use crate::progress::excerpt;
use crate::table::Lines;

pub fn read(lines: &mut Lines) -> Result<NumericFile> {
    let (mut rows, mut labels) = (Vec::<NumericRow>::new(), Vec::new());
    while let Some(line) = lines.next_filled()? {
        let line = line.split('#').next().unwrap_or_default();
        let mut words = line.split_whitespace().peekable();
        if words.peek().is_none() {
            continue;
        }
        let names = std::iter::from_fn(|| words.next_if(|word| !word.contains(':'))).flat_map(split_at_marks);
        // +1, 1 and 1.0 are the same class.
        labels.push(
            names.map(|name| name.parse::<f64>().map_or_else(|_| name.into(), |class| class.to_string())).collect(),
        );
        let row = words.filter(|word| !word.starts_with("qid:")).map(entry).collect::<std::result::Result<_, _>>();
        rows.push(row.and_then(tidy).map_err(|problem| lines.error(problem))?);
    }
    let width = rows.iter().filter_map(|row| row.last()).map(|&(column, _)| column + 1).max().unwrap_or(0);
    Ok(NumericFile { features: Features { width, names: None }, rows, declared: Vec::new(), labels })
}

fn entry(word: &str) -> std::result::Result<(u32, f32), String> {
    let malformed = || format!("\"{}\" is not index:value", excerpt(word, 30));
    let (index, value) = word.split_once(':').ok_or_else(malformed)?;
    match index.parse::<u128>().map_err(|_| malformed())? {
        index if index < MAX_FEATURES as u128 => Ok((index as u32, parse_value(value)?)),
        index => {
            Err(format!("the feature index {index} is past the limit of {}; renumber the features", MAX_FEATURES - 1))
        }
    }
}
