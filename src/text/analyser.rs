//! A cleaned post to its terms. A model keeps its analyser, so training and tagging cannot drift.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use jieba_rs::{Jieba, Token};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::dictionary::Dictionary;
use super::term::{characters_term, family_term};
use super::{Lexicon, Term, built_in_stop_words, has_letters, word_term};

const RUN_POSTS: usize = 128;

/// The user's own word lists, normalised.
#[derive(Clone, Default)]
pub struct TextOptions {
    pub dictionary: Vec<(String, u32)>,
    /// In place of the method's own.
    pub stop_words: Option<Vec<String>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Analyser {
    /// Whether characters and their pairs are terms too, beside words.
    is_rich: bool,
    dictionary: Dictionary,
    stop_words: Vec<Term>,
    /// A word and a family that it belongs to, sorted.
    families: Vec<(Term, u32)>,
    #[serde(skip)]
    ready: OnceLock<Ready>,
}

#[derive(Clone)]
struct Ready {
    jieba: Jieba,
    special: FxHashMap<Term, Special>,
    /// Whether any word of one character is special.
    has_special_characters: bool,
}

#[derive(Clone)]
enum Special {
    Stop,
    InFamilies(Range<u32>),
}

impl Analyser {
    /// The terms of the published methods: jieba's words, without stop words and punctuation.
    pub fn words(options: &TextOptions) -> Self {
        let stop_words = options.stop_words.clone().unwrap_or_else(built_in_stop_words);
        Self::new(false, Dictionary::extending_jieba(&options.dictionary), &stop_words, Vec::new())
    }

    /// The terms of `fused`: words, the families they belong to, characters and their pairs.
    pub fn rich(cleaned: &[String], options: &TextOptions, lexicons: &[&Lexicon]) -> Self {
        let by_lexicon: Vec<Vec<Vec<&str>>> = lexicons.iter().map(|lexicon| lexicon.families()).collect();
        let user_words = options.dictionary.iter().map(|(word, frequency)| (word.as_str(), *frequency));
        let listed_words = by_lexicon.iter().flatten().flatten().map(|&word| (word, 0));
        let dictionary = Dictionary::of_posts(cleaned, user_words.chain(listed_words));
        let (mut families, mut first) = (Vec::new(), 0);
        for own in &by_lexicon {
            families.extend(memberships(own, first, &dictionary));
            first += own.len() as u32;
        }
        families.par_sort_unstable();
        families.dedup();
        Self::new(true, dictionary, options.stop_words.as_deref().unwrap_or_default(), families)
    }

    fn new(is_rich: bool, dictionary: Dictionary, stop_words: &[String], families: Vec<(Term, u32)>) -> Self {
        let stop_words = stop_words.iter().map(|word| word_term(word)).collect();
        Self { is_rich, dictionary, stop_words, families, ready: OnceLock::new() }
    }

    /// Builds the segmenter now and not at the first post.
    pub fn prepare(&self) {
        self.ready();
    }

    fn ready(&self) -> &Ready {
        self.ready.get_or_init(|| {
            let mut special = FxHashMap::with_capacity_and_hasher(self.families.len() / 2, Default::default());
            let mut start = 0;
            for run in self.families.chunk_by(|a, b| a.0 == b.0) {
                special.insert(run[0].0, Special::InFamilies(start..start + run.len() as u32));
                start += run.len() as u32;
            }
            special.extend(self.stop_words.iter().map(|&word| (word, Special::Stop)));
            let is_special = |word: &str| word.chars().nth(1).is_none() && special.contains_key(&word_term(word));
            // Latin words are not in the dictionary.
            let letters = ('a'..='z').chain('0'..='9').any(|c| is_special(c.encode_utf8(&mut [0; 4])));
            let has_special_characters =
                letters || !self.stop_words.is_empty() || self.dictionary.words().any(is_special);
            Ready { jieba: self.dictionary.segmenter(), special, has_special_characters }
        })
    }

    fn tokens<'a>(&self, cleaned: &'a str) -> Vec<Token<'a>> {
        // The rich dictionary already holds the new words that jieba's hidden Markov model found in training.
        self.ready().jieba.cut(cleaned, !self.is_rich)
    }

    /// The words of a post that are neither punctuation nor stop words, with their places.
    pub fn content_words<'a>(&self, cleaned: &'a str) -> Vec<(&'a str, Range<usize>)> {
        let is_kept =
            |word| has_letters(word) && !matches!(self.ready().special.get(&word_term(word)), Some(Special::Stop));
        self.tokens(cleaned)
            .into_iter()
            .filter(|token| is_kept(token.word))
            .map(|token| (token.word, token.byte_start..token.byte_end))
            .collect()
    }

    pub fn terms_of_all(&self, cleaned: &[String]) -> Vec<Vec<Term>> {
        self.prepare();
        // Segmenting a run of posts first keeps jieba's dictionary in the processor's cache.
        let of_run = |posts: &[String]| {
            let (tokens, mut terms) =
                (posts.iter().map(|post| self.telling_tokens(post)).collect::<Vec<_>>(), Vec::new());
            let of_post = |(post, tokens): (&String, &Vec<Token>)| {
                terms.clear();
                self.each_term_of(post, tokens, |term, _| terms.push(term));
                terms.clone()
            };
            posts.iter().zip(&tokens).map(of_post).collect::<Vec<_>>()
        };
        cleaned.par_chunks(RUN_POSTS).flat_map_iter(of_run).collect()
    }

    fn telling_tokens<'a>(&self, cleaned: &'a str) -> Vec<Token<'a>> {
        let mut tokens = self.tokens(cleaned);
        if self.is_rich && !self.ready().has_special_characters {
            // A word of one character says no more than the character does.
            tokens.retain(|token| token.end - token.start > 1);
        }
        tokens
    }

    /// Gives each term, as often as it occurs, with the bytes of `cleaned` that it comes from.
    pub fn each_term(&self, cleaned: &str, give: impl FnMut(Term, Range<usize>)) {
        self.each_term_of(cleaned, &self.telling_tokens(cleaned), give);
    }

    #[inline]
    fn each_term_of(&self, cleaned: &str, tokens: &[Token], mut give: impl FnMut(Term, Range<usize>)) {
        let special = &self.ready().special;
        let mut unstopped = Cow::Borrowed(cleaned);
        for token in tokens.iter().filter(|token| has_letters(token.word)) {
            let (term, place) = (word_term(token.word), token.byte_start..token.byte_end);
            let special_case = special.get(&term);
            if let Some(Special::Stop) = special_case {
                if self.is_rich {
                    unstopped.to_mut().replace_range(place.clone(), &" ".repeat(place.len()));
                }
                continue;
            }
            if !self.is_rich || token.end - token.start > 1 {
                give(term, place.clone());
            }
            // iphone15 says what iphone says.
            let stem = token.word.trim_end_matches(|c: char| self.is_rich && c.is_ascii_digit());
            let stem = (stem.len() > 1 && stem.len() < token.word.len()).then(|| word_term(stem));
            stem.into_iter().for_each(|stem| give(stem, place.clone()));
            if let Some(Special::InFamilies(range)) = special_case.or_else(|| special.get(&stem?)) {
                let families = &self.families[range.start as usize..range.end as usize];
                families.iter().for_each(|&(_, family)| give(family_term(family), place.clone()));
            }
        }
        if self.is_rich && !cleaned.is_empty() {
            each_character_term(&unstopped, give);
        }
    }
}

/// Each word with each of one lexicon's families that it belongs to. They are numbered from `first`.
fn memberships(families: &[Vec<&str>], first: u32, dictionary: &Dictionary) -> Vec<(Term, u32)> {
    let mut of_word = FxHashMap::<&str, Vec<u32>>::default();
    for (words, family) in families.iter().zip(first..) {
        words.iter().for_each(|word| of_word.entry(word).or_default().push(family));
    }
    // 足球队 is one word to jieba, and belongs wherever 足球 does.
    let compounds = dictionary.words().filter(|word| !of_word.contains_key(word));
    let inherited = compounds
        .flat_map(|word| parts(word).filter_map(|part| of_word.get(part)).map(move |families| (word, families)));
    let members = of_word.iter().map(|(word, families)| (*word, families)).chain(inherited);
    members.flat_map(|(word, families)| families.iter().map(|&family| (word_term(word), family))).collect()
}

/// Each character and each pair. A post begins and ends as if with a space.
#[inline]
fn each_character_term(text: &str, mut give: impl FnMut(Term, Range<usize>)) {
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

/// Among characters, any number is `0` and any Latin word is `a`: the words themselves are terms already.
#[inline]
fn shape(c: char) -> char {
    match c {
        '0'..='9' => '0',
        'a'..='z' => 'a',
        other => other,
    }
}

/// The beginnings and endings of a word that have two characters or more.
pub fn parts(word: &str) -> impl Iterator<Item = &str> {
    let cuts = word.char_indices().skip(1).take(12).map(|(at, _)| at);
    cuts.flat_map(|at| [&word[..at], &word[at..]]).filter(|part| part.chars().nth(1).is_some())
}
