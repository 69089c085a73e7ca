//! The stop words, and the user's own dictionary.

use std::path::Path;

use super::normalise;
use crate::error::Result;
use crate::progress::Progress;
use crate::table::Lines;

const BUILT_IN_STOP_WORDS: &str = include_str!("../../stopwords/zh.txt");

pub fn built_in_stop_words() -> Vec<String> {
    BUILT_IN_STOP_WORDS.lines().flat_map(words_of_line).collect()
}

fn words_of_line(line: &str) -> Vec<String> {
    if line.starts_with("# ") { Vec::new() } else { line.split_whitespace().map(normalise).collect() }
}

/// Words separated by spaces or line ends.
pub fn read_stop_words(
    path: &Path,
    encoding: Option<&'static encoding_rs::Encoding>,
    progress: &Progress,
) -> Result<Vec<String>> {
    let (mut lines, mut words) = (Lines::open(path, encoding, progress)?, Vec::new());
    while let Some(line) = lines.next_filled()? {
        words.extend(words_of_line(&line));
    }
    Ok(words)
}

/// jieba's format: a word per line, then optionally its frequency and its part of speech.
pub fn read_dictionary(
    path: &Path,
    encoding: Option<&'static encoding_rs::Encoding>,
    progress: &Progress,
) -> Result<Vec<(String, u32)>> {
    let (mut lines, mut words) = (Lines::open(path, encoding, progress)?, Vec::new());
    while let Some(line) = lines.next_filled()? {
        let mut fields = words_of_line(&line).into_iter();
        let Some(word) = fields.next() else { continue };
        let rest: Vec<String> = fields.collect();
        if !rest.iter().all(|field| field.is_ascii()) {
            return Err(lines.error("expected one word, then optionally its frequency and part of speech; put each word on a line of its own"));
        }
        words.push((word, rest.first().and_then(|field| field.parse().ok()).unwrap_or(0)));
    }
    Ok(words)
}
