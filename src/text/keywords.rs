//! The words that tell a reader what a set of posts is about.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Analyser, built_in_stop_words};
use crate::labels::{LabelSet, label_counts};

const KEYWORDS: usize = 10;
/// Any two posts on one matter share some words.
const FEWEST_POSTS: f64 = 3.0;
/// The G² that chance reaches once in a thousand times.
const SIGNIFICANT: f64 = 10.83;

/// Each post's distinct words that are worth showing to a reader.
pub fn readable_words<'a>(analyser: &Analyser, cleaned: &'a [String]) -> Vec<Vec<&'a str>> {
    let stop_words: FxHashSet<String> = built_in_stop_words().into_iter().collect();
    analyser.prepare();
    cleaned.par_iter().map(|post| readable_words_of(post, analyser, &stop_words)).collect()
}

fn readable_words_of<'a>(post: &'a str, analyser: &Analyser, stop_words: &FxHashSet<String>) -> Vec<&'a str> {
    let mut words: Vec<&str> = analyser.content_words(post).into_iter().map(|(word, _)| word).collect();
    words.retain(|word| is_readable(word) && !stop_words.contains(*word));
    words.sort_unstable();
    words.dedup();
    words
}

/// A single character or a number tells a reader little.
pub fn is_readable(word: &str) -> bool {
    word.chars().filter(|c| c.is_alphabetic()).nth(1).is_some()
}

/// How a set of posts uses a word.
pub struct WordUse<'a> {
    pub word: &'a str,
    /// How many of the set's posts have it.
    pub posts: f64,
    /// The set's share of the posts that have the word, less its share of all posts; at least 0.
    pub excess: f64,
    /// How many of all the posts have it.
    all_posts: f64,
    /// The set's share of all posts.
    share: f64,
}

impl WordUse<'_> {
    /// Whether chance would hardly put so many of its posts in the set, by the log-likelihood ratio (Dunning, 1993).
    fn is_significant(&self) -> bool {
        let term = |seen: f64, share: f64| if seen > 0.0 { seen * (seen / (share * self.all_posts)).ln() } else { 0.0 };
        let g_squared = 2.0 * (term(self.posts, self.share) + term(self.all_posts - self.posts, 1.0 - self.share));
        self.posts >= FEWEST_POSTS && g_squared >= SIGNIFICANT
    }
}

/// For each of `count` sets of posts, its words in no particular order. `sets` names the sets that each post is in.
pub fn word_uses<'a>(words_by_post: &[Vec<&'a str>], sets: &[LabelSet], count: usize) -> Vec<Vec<WordUse<'a>>> {
    let mut overall = FxHashMap::<&str, f64>::default();
    let mut within = vec![FxHashMap::<&str, f64>::default(); count];
    for (words, sets) in words_by_post.iter().zip(sets) {
        for &word in words {
            *overall.entry(word).or_default() += 1.0;
            for &set in sets {
                *within[set as usize].entry(word).or_default() += 1.0;
            }
        }
    }
    let mut all = Vec::new();
    for (counts, size) in within.into_iter().zip(label_counts(sets, count)) {
        let share = f64::from(size) / (sets.len() as f64 + 1.0);
        let uses = counts.into_iter().map(|(word, posts)| WordUse {
            word,
            posts,
            excess: (posts / (overall[word] + 1.0) - share).max(0.0),
            all_posts: overall[word],
            share,
        });
        all.push(uses.collect());
    }
    all
}

/// For each of `count` sets of posts, the words that are most its own.
pub fn keywords(words_by_post: &[Vec<&str>], sets: &[LabelSet], count: usize) -> Vec<Vec<String>> {
    word_uses(words_by_post, sets, count).iter().map(|uses| best_words(uses)).collect()
}

/// Like [`keywords`], but a set of few posts gets few words, or none, in place of those that it has by chance.
pub fn significant_keywords(words_by_post: &[Vec<&str>], sets: &[LabelSet], count: usize) -> Vec<Vec<String>> {
    let mut keywords = Vec::new();
    for mut uses in word_uses(words_by_post, sets, count) {
        uses.retain(WordUse::is_significant);
        keywords.push(best_words(&uses));
    }
    keywords
}

/// Ranks by how often a word is in the set, times how much more often than by chance.
fn best_words(uses: &[WordUse]) -> Vec<String> {
    let mut ranked = Vec::new();
    for &WordUse { word, posts, excess, .. } in uses {
        let merit = (posts - 1.0).sqrt() * excess.powi(2);
        if merit > 0.0 {
            ranked.push((merit, word));
        }
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    ranked.into_iter().take(KEYWORDS).map(|(_, word)| word.to_owned()).collect()
}
