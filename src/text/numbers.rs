//! Phone and id numbers, which single out a person and say nothing of a topic.

use std::sync::LazyLock;

use regex::Regex;

/// Every long number has this many digits and separators in a row, which saves most posts the search.
const FEWEST_IN_A_ROW: usize = 7;

static LONG_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        // 138 0013 8000, 010-8888-6666, 6222 0212 3456 7890
        r"[0-9]{3,6}(?:[ \-.][0-9]{3,8})+[ \-.][0-9]{4,8}",
        // 010-88886666, 13800138000, 11010519491231002x
        r"(?:[0-9]{2,4}-)?[0-9]{7,}[xX]?",
    ];
    Regex::new(&patterns.join("|").replace("[0-9]", "[0-9０-９]")).expect("the pattern is fixed")
});

/// The text with a space in place of each long number; `None` if it has none.
pub fn without_long_numbers(text: &str) -> Option<String> {
    if !may_have_long_number(text) || !LONG_NUMBER.is_match(text) {
        return None;
    }
    let pieces: Vec<&str> = LONG_NUMBER.split(text).map(str::trim).filter(|piece| !piece.is_empty()).collect();
    Some(pieces.join(" "))
}

fn may_have_long_number(text: &str) -> bool {
    // The first byte of a full-width digit, which only a post that has not been cleaned can hold.
    const FULL_WIDTH: u8 = 0xef;
    let bytes = text.as_bytes();
    let is_part = |byte: &&u8| matches!(byte, b'0'..=b'9' | b' ' | b'-' | b'.');
    // Any such run holds one of these bytes.
    let mut samples = (0..bytes.len()).step_by(FEWEST_IN_A_ROW).filter(|&at| is_part(&&bytes[at]));
    let has_run = samples.any(|at| {
        let (before, after) = bytes.split_at(at);
        before.iter().rev().take_while(is_part).count() + after.iter().take_while(is_part).count() >= FEWEST_IN_A_ROW
    });
    has_run || memchr::memchr(FULL_WIDTH, bytes).is_some()
}
