//! Terms as 64-bit keys, so that tagging allocates no strings. Models store these: they must not change.

use std::ops::Range;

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

/// The term of `fused` that stands for a word: for a word of one character, that is the character's.
pub fn own_term(word: &str) -> Term {
    let mut characters = word.chars();
    match (characters.next(), characters.next()) {
        (Some(only), None) => characters_term('\0', only),
        _ => word_term(word),
    }
}

/// A pair of characters, or with `'\0'` first a single one.
#[inline]
fn characters_term(first: char, second: char) -> Term {
    let style = if is_han(first) || is_han(second) { 0 } else { STYLE };
    style | u64::from(first) << 21 | u64::from(second)
}

#[inline]
pub fn character_term(c: char) -> Term {
    characters_term('\0', c)
}

/// Gives each character and each pair, with its bytes. A post begins and ends as if with a space.
#[inline(always)]
pub fn each_character_term(text: &str, mut give: impl FnMut(Term, Range<usize>)) {
    let (mut previous, mut previous_start) = (' ', 0);
    for (start, c) in text.char_indices() {
        let (shape, end) = (shape(c), start + c.len_utf8());
        if shape != previous || !matches!(shape, '0' | 'a' | ' ') {
            give(characters_term('\0', shape), start..end);
            give(characters_term(previous, shape), previous_start..end);
        }
        (previous, previous_start) = (shape, start);
    }
    give(characters_term(previous, ' '), previous_start..text.len());
}

/// Adds the same terms to a list. Its room is made first, which is far quicker than a push for each.
pub fn add_character_terms(text: &str, terms: &mut Vec<Term>) {
    let mut count = terms.len();
    terms.resize(count + 2 * text.chars().count() + 1, 0);
    let room = terms.as_mut_slice();
    each_character_term(text, |term, _| {
        room[count] = term;
        count += 1;
    });
    terms.truncate(count);
}

/// Among characters, any number is `0` and any Latin word is `a`: the words themselves are terms already.
#[inline]
fn shape(c: char) -> char {
    match c {
        '0'..='9' => '0',
        'a'..='z' => 'a',
        other => other,
    }
}

pub fn family_term(family: u32) -> Term {
    FAMILY | u64::from(family)
}

#[inline]
pub fn is_content(term: Term) -> bool {
    term & STYLE == 0
}

pub fn is_character(term: Term) -> bool {
    term >> 21 == 0
}

pub fn is_family(term: Term) -> bool {
    term & (WORD | FAMILY) == FAMILY
}

pub fn is_pair(term: Term) -> bool {
    term & (WORD | FAMILY) == 0 && (term & !STYLE) >> 21 != 0
}
