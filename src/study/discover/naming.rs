//! What a reader is shown of each topic: its name, its words and its typical posts.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::encoder::Encoder;
use super::repeats::{Passage, weight_at};
use super::sample::Sample;
use super::{FoundTopic, TypicalPost};
use crate::labels::{LabelSet, means_no_topic};
use crate::text::{Analyser, WordUse, is_readable, word_term, word_uses};
use crate::vectors::{Entry, Sparse};

const NAME_WORDS: usize = 3;
const SHOWN_WORDS: usize = 12;
const SEED_WORDS: usize = 30;
/// How many of a topic's best words are looked at more closely.
const CANDIDATES: usize = 150;
const LONGEST_PHRASE: usize = 8;
/// A pair of words in fewer posts is the wording of one story.
const FEWEST_PHRASE_POSTS: u32 = 8;
/// In a name, what a word of no family counts for. Most are the people and places of one story.
const STRANGE_WORD: f64 = 0.3;
const TYPICAL_POSTS: usize = 3;
/// A typical post is best no longer than this, in characters.
const EASY_LENGTH: f32 = 80.0;
/// Two typical posts with a higher cosine tell the same story.
const SAME_STORY: f32 = 0.4;

/// The sample's posts, and what became of them.
pub struct Members<'a> {
    pub sample: &'a Sample,
    pub vectors: &'a Sparse,
    /// Each one's cosine with its topic.
    pub fits: &'a [f32],
    /// By row of the corpus.
    pub assignments: &'a [Option<usize>],
}

impl Members<'_> {
    fn topic(&self, at: usize) -> Option<usize> {
        self.assignments[self.sample.rows[at] as usize]
    }
}

/// The topics, yet to be placed on the map.
pub fn describe(members: &Members, count: usize, encoder: &Encoder, posts: &[String]) -> Vec<FoundTopic> {
    let (mut words, phrases): (Vec<_>, Vec<_>) =
        members.sample.cleaned.par_iter().map(|post| words_of(post, encoder)).unzip();
    let common = common_phrases(&phrases);
    for (words, phrases) in words.iter_mut().zip(phrases) {
        words.extend(phrases.into_iter().filter(|phrase| common.contains(phrase)));
        words.sort_unstable();
        words.dedup();
    }
    let sets: Vec<LabelSet> =
        (0..words.len()).map(|at| members.topic(at).into_iter().map(|topic| topic as u32).collect()).collect();
    let mut sizes = vec![0; count];
    for &topic in members.assignments.iter().flatten() {
        sizes[topic] += 1;
    }
    let mut names = FxHashSet::default();
    let mut topics = Vec::new();
    for (topic, uses) in word_uses(&words, &sets, count).iter().enumerate() {
        let telling = best_words(uses, telling_merit);
        topics.push(FoundTopic {
            name: unused_name(&best_words(uses, |word| name_merit(word, &encoder.analyser)), &mut names),
            posts: sizes[topic],
            words: telling.iter().take(SHOWN_WORDS).map(|&word| word.into()).collect(),
            seeds: seeds(uses, &telling),
            typical_posts: typical_posts(topic, members, posts),
            position: [0.0; 2],
        });
    }
    topics
}

/// A post's words, and each two that stand side by side. Those that it repeats from others are left
/// out, unless it has none of its own.
fn words_of<'a>(cleaned: &'a str, encoder: &Encoder) -> (Vec<&'a str>, Vec<&'a str>) {
    let repeated = encoder.repeats.in_post(cleaned);
    let mut placed = encoder.analyser.content_words(cleaned);
    if placed.iter().any(|(word, place)| is_own(place, &repeated) && is_readable(word)) {
        placed.retain(|(_, place)| is_own(place, &repeated));
    }
    let mut words: Vec<&str> = placed.iter().map(|&(word, _)| word).collect();
    let mut phrases = Vec::new();
    for [(_, first), (_, second)] in placed.array_windows() {
        if first.end == second.start && is_phrase(&cleaned[first.clone()], &cleaned[second.clone()]) {
            phrases.push(&cleaned[first.start..second.end]);
        }
    }
    words.retain(|word| is_readable(word) && is_plain(word));
    phrases.retain(|phrase| is_plain(phrase));
    phrases.sort_unstable();
    phrases.dedup();
    (words, phrases)
}

fn common_phrases<'a>(phrases_by_post: &[Vec<&'a str>]) -> FxHashSet<&'a str> {
    let mut counts = FxHashMap::<&str, u32>::default();
    for &phrase in phrases_by_post.iter().flatten() {
        *counts.entry(phrase).or_default() += 1;
    }
    counts.into_iter().filter(|&(_, posts)| posts >= FEWEST_PHRASE_POSTS).map(|(phrase, _)| phrase).collect()
}

fn is_own(place: &Range<usize>, repeated: &[Passage]) -> bool {
    weight_at(repeated, place.start) >= 1.0
}

/// A single character is mostly a stray one, except at the end of a short word, as in 升学宴.
fn is_phrase(first: &str, second: &str) -> bool {
    let lengths = (first.chars().count(), second.chars().count());
    let has_digits = first.contains(char::is_numeric) || second.contains(char::is_numeric);
    !has_digits && matches!(lengths, (2, 1) | (2.., 2..)) && lengths.0 + lengths.1 <= LONGEST_PHRASE
}

/// Whether a word can stand in a name and in a seeds file as it is.
fn is_plain(word: &str) -> bool {
    word.chars().all(char::is_alphanumeric) && !word.starts_with(char::is_numeric) && !means_no_topic(word)
}

/// Favours the words that much of the topic has, which say what it is about.
fn telling_merit(word: &WordUse) -> f64 {
    (word.posts - 0.9) * word.excess.powf(1.5)
}

/// Favours the words for a subject over those of one story, as a name stands for the whole topic.
fn name_merit(word: &WordUse, analyser: &Analyser) -> f64 {
    (word.posts - 0.9) * word.excess * if analyser.has_family(word_term(word.word)) { 1.0 } else { STRANGE_WORD }
}

/// Favours the words that few other posts have, which mislead a model least.
fn seed_merit(word: &WordUse) -> f64 {
    (word.posts - 1.5) * word.excess.powi(3)
}

/// The best first. A word gives way to a phrase in which it mostly stands, and a phrase to its better word.
fn best_words<'a>(uses: &[WordUse<'a>], merit: impl Fn(&WordUse) -> f64) -> Vec<&'a str> {
    let mut ranked: Vec<(f64, &WordUse)> = uses.iter().map(|word| (merit(word), word)).collect();
    ranked.retain(|&(merit, _)| merit > 0.0);
    ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.word.cmp(b.1.word)));
    ranked.truncate(CANDIDATES);
    let mut words: Vec<&str> = Vec::new();
    for (_, word) in &ranked {
        let is_fragment = ranked.iter().any(|(_, other)| is_mostly_within(word, other));
        if !is_fragment && !words.iter().any(|better| word.word.contains(better)) {
            words.push(word.word);
        }
    }
    words
}

fn is_mostly_within(word: &WordUse, phrase: &WordUse) -> bool {
    phrase.posts > 1.0
        && phrase.posts >= 0.7 * word.posts
        && phrase.word != word.word
        && phrase.word.contains(word.word)
}

/// Among very few posts no word may be common enough, and the telling ones stand in.
fn seeds(uses: &[WordUse], telling: &[&str]) -> Vec<String> {
    let mut seeds = best_words(uses, seed_merit);
    if seeds.is_empty() {
        seeds = telling.to_vec();
    }
    seeds.into_iter().take(SEED_WORDS).map(String::from).collect()
}

/// The first words that share no character, as 比赛 and 决赛 would, and so each add something.
fn unused_name(words: &[&str], used: &mut FxHashSet<String>) -> String {
    let mut chosen: Vec<&str> = Vec::new();
    for word in words.iter().take(SHOWN_WORDS) {
        let is_new = !word.chars().any(|c| !c.is_ascii() && chosen.iter().any(|earlier| earlier.contains(c)));
        if is_new && chosen.len() < NAME_WORDS {
            chosen.push(word);
        }
    }
    let plain = chosen.join("·");
    let (mut name, mut number) = (plain.clone(), 1);
    while !used.insert(name.clone()) {
        number += 1;
        name = format!("{plain}·{number}");
    }
    name
}

fn typical_posts(topic: usize, members: &Members, posts: &[String]) -> Vec<TypicalPost> {
    let mut ranked = Vec::new();
    for (at, cleaned) in members.sample.cleaned.iter().enumerate().filter(|&(at, _)| members.topic(at) == Some(topic)) {
        // A long post has more of the topic's words just by being long.
        let ease = (EASY_LENGTH / cleaned.chars().count() as f32).min(1.0).sqrt();
        ranked.push((members.fits[at] * ease, at));
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut chosen: Vec<usize> = Vec::new();
    for (_, at) in ranked {
        if chosen.len() == TYPICAL_POSTS {
            break;
        }
        if chosen.iter().all(|&other| cosine(members.vectors.row(at), members.vectors.row(other)) < SAME_STORY) {
            chosen.push(at);
        }
    }
    let rows = chosen.into_iter().map(|at| members.sample.rows[at] as usize);
    rows.map(|row| TypicalPost { row, text: posts[row].clone() }).collect()
}

/// Of two unit vectors, each sorted by term.
fn cosine(first: &[Entry], second: &[Entry]) -> f32 {
    let mut sum = 0.0;
    for &(term, value) in first {
        if let Ok(at) = second.binary_search_by_key(&term, |&(term, _)| term) {
            sum += value * second[at].1;
        }
    }
    sum
}
