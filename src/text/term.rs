//! Terms as 64-bit keys, so that tagging allocates no strings. Models store these: they must not change.

use super::is_han;

pub type Term = u64;

const WORD: u64 = 1 << 63;
/// Punctuation and the like, which tells something of a post's style and nothing of its subject.
const STYLE: u64 = 1 << 62;
const FAMILY: u64 = 1 << 61;

/// FNV-1a. Among a million words, two collide about once in ten million vocabularies.
#[inline]
pub fn word_term(word: &str) -> Term {
    let hash = word
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    (hash ^ hash >> 32) & !STYLE | WORD
}

/// A pair of characters, or with `'\0'` first a single one.
#[inline]
pub fn characters_term(first: char, second: char) -> Term {
    let style = if is_han(first) || is_han(second) { 0 } else { STYLE };
    style | u64::from(first) << 21 | u64::from(second)
}

pub fn family_term(family: u32) -> Term {
    FAMILY | u64::from(family)
}

#[inline]
pub fn is_content(term: Term) -> bool {
    term & STYLE == 0
}

pub fn is_pair(term: Term) -> bool {
    term & (WORD | FAMILY) == 0 && (term & !STYLE) >> 21 != 0
}
