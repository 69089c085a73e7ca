//! Posts by their words. Both sides are normalised, so traditional characters and capitals match too.

use aho_corasick::AhoCorasick;
use rayon::prelude::*;
use serde::Serialize;

use super::crawl::Crawl;
use super::refusal::{Answer, Cause};
use super::topics::parse_words;
use crate::text::{spellings, stands_whole};

/// Words in the syntax of seeds: `-word` is against, and quotes make a phrase.
pub struct Words {
    /// Those against come last.
    words: Vec<String>,
    wanted: usize,
    finder: AhoCorasick,
    /// For each of the finder's patterns, its word.
    word_of_pattern: Vec<usize>,
}

#[derive(Serialize)]
pub struct WordCount {
    word: String,
    against: bool,
    /// The distinct posts that hold it.
    posts: usize,
}

impl Words {
    pub fn parse(text: &str) -> Answer<Self> {
        let group = parse_words(text)?.groups.pop().ok_or(Cause::BadSeeds)?;
        let wanted = group.words.len();
        let words = [group.words, group.against].concat();
        let (mut patterns, mut word_of_pattern) = (Vec::new(), Vec::new());
        for (at, word) in words.iter().enumerate() {
            patterns.extend(spellings(word));
            word_of_pattern.resize(patterns.len(), at);
        }
        let finder = AhoCorasick::new(patterns).map_err(|_| Cause::BadSeeds)?;
        Ok(Self { words, wanted, finder, word_of_pattern })
    }

    pub fn wanted(&self) -> &[String] {
        &self.words[..self.wanted]
    }

    /// The words that a cleaned post holds, ascending.
    fn found_in(&self, cleaned: &str) -> Vec<usize> {
        let mut found = Vec::new();
        for hit in self.finder.find_overlapping_iter(cleaned) {
            if stands_whole(cleaned, &hit.range()) {
                found.push(self.word_of_pattern[hit.pattern()]);
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Whether a post holds every wanted word, and none against.
    pub fn all_in(&self, cleaned: &str) -> bool {
        self.found_in(cleaned).into_iter().eq(0..self.wanted)
    }

    /// Whether a post holds some wanted word, and none against.
    pub fn any_in(&self, cleaned: &str) -> bool {
        self.found_in(cleaned).last().is_some_and(|&last| last < self.wanted)
    }

    pub fn counts(&self, crawl: &Crawl) -> Vec<WordCount> {
        let found: Vec<usize> =
            crawl.shuffled.par_iter().flat_map_iter(|&row| self.found_in(&crawl.posts[row].cleaned)).collect();
        let mut counts = Vec::new();
        for (at, word) in self.words.iter().enumerate() {
            counts.push(WordCount { word: word.clone(), against: at >= self.wanted, posts: 0 });
        }
        for word in found {
            counts[word].posts += 1;
        }
        counts
    }
}
