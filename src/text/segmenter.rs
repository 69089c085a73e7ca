//! A cleaned post to its words: the phrases whole, and the rest as jieba cuts it.

use std::ops::Range;

use jieba_rs::Jieba;

use super::dictionary::Dictionary;
use super::phrases::PhraseFinder;
use super::{Term, has_letters, word_term};

pub struct Segmenter {
    jieba: Jieba,
    phrases: Option<PhraseFinder>,
    /// Whether jieba's hidden Markov model looks for words that the dictionary lacks.
    finds_new_words: bool,
}

pub struct Word<'a> {
    pub text: &'a str,
    pub term: Term,
    pub is_one_character: bool,
    /// Its first byte in the post.
    start: u32,
}

impl<'a> Word<'a> {
    #[inline]
    fn new(text: &'a str, start: usize, is_one_character: bool) -> Self {
        Self { text, term: word_term(text), is_one_character, start: start as u32 }
    }

    /// Its bytes in the post.
    #[inline]
    pub fn place(&self) -> Range<usize> {
        self.start as usize..self.start as usize + self.text.len()
    }
}

impl Segmenter {
    pub fn new(dictionary: &Dictionary, finds_new_words: bool) -> Self {
        Self { jieba: dictionary.jieba(), phrases: PhraseFinder::new(&dictionary.phrases), finds_new_words }
    }

    /// Adds the post's words to `words`, without its punctuation. A word of one character is left out
    /// unless it `is_wanted`.
    #[inline]
    pub fn add_words<'a>(&self, cleaned: &'a str, is_wanted: impl Fn(char) -> bool, words: &mut Vec<Word<'a>>) {
        let mut done = 0;
        for place in self.phrases.iter().flat_map(|phrases| phrases.find(cleaned)) {
            self.add_cut_words(&cleaned[done..place.start], done, &is_wanted, words);
            let phrase = &cleaned[place.clone()];
            if has_letters(phrase) {
                words.push(Word::new(phrase, place.start, phrase.chars().count() == 1));
            }
            done = place.end;
        }
        self.add_cut_words(&cleaned[done..], done, &is_wanted, words);
    }

    /// For the part of a post that starts at `offset`.
    #[inline]
    fn add_cut_words<'a>(
        &self,
        part: &'a str,
        offset: usize,
        is_wanted: impl Fn(char) -> bool,
        words: &mut Vec<Word<'a>>,
    ) {
        for token in self.jieba.cut(part, self.finds_new_words) {
            let is_one_character = token.end - token.start == 1;
            if (!is_one_character || token.word.starts_with(&is_wanted)) && has_letters(token.word) {
                words.push(Word::new(token.word, offset + token.byte_start, is_one_character));
            }
        }
    }
}
