//! Words that jieba cannot keep whole, as they hold spaces, dots or other scripts: 哈利·波特, iphone 15 pro.

use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind, packed};

use super::is_han;

const JOINERS: [char; 6] = [' ', '·', '•', '・', '‧', '-'];

pub fn is_phrase(word: &str) -> bool {
    word.contains(|c: char| !is_han(c) && !c.is_ascii_alphanumeric())
}

/// The ways in which posts write a word: as it is, and without its spaces and dots.
pub fn spellings(word: &str) -> Vec<String> {
    let mut all = vec![word.to_owned()];
    if word.contains(JOINERS) {
        all.push(word.replace(JOINERS, ""));
    }
    all
}

pub struct PhraseFinder {
    automaton: AhoCorasick,
    /// For a few phrases: clears a post without any in a fraction of the time.
    sieve: Option<packed::Searcher>,
}

impl PhraseFinder {
    /// `None` if there is nothing to find.
    pub fn new(phrases: &[String]) -> Option<Self> {
        let phrases: Vec<&String> = phrases.iter().filter(|phrase| !phrase.is_empty()).collect();
        if phrases.is_empty() {
            return None;
        }
        let automaton = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(&phrases).ok()?;
        Some(Self { automaton, sieve: packed::Searcher::new(&phrases) })
    }

    /// The places where a phrase stands whole.
    pub fn find(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let is_clear = self.sieve.as_ref().is_some_and(|sieve| sieve.find(text).is_none());
        let places = self.automaton.find_iter(if is_clear { "" } else { text }).map(|found| found.range());
        places.filter(|place| stands_whole(text, place))
    }
}

/// Whether a match neither begins nor ends inside a Latin word or a number.
pub fn stands_whole(text: &str, place: &Range<usize>) -> bool {
    !splits_a_word(text, place.start) && !splits_a_word(text, place.end)
}

fn splits_a_word(text: &str, at: usize) -> bool {
    let (before, after) = text.split_at(at);
    before.ends_with(|c: char| c.is_ascii_alphanumeric()) && after.starts_with(|c: char| c.is_ascii_alphanumeric())
}
