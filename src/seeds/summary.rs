//! What each topic came to cover.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::Seeds;
use crate::dataset::{LabelSet, label_counts};
use crate::text::{Analyser, Term, built_in_stop_words, word_term};

const WORDS_SHOWN: usize = 10;

pub struct TopicSummary {
    pub topic: String,
    /// The posts that hold one of its seeds.
    pub with_seed: usize,
    /// The posts that it was finally learnt from.
    pub reached: usize,
    pub learnt_words: Vec<String>,
    pub absent_seeds: Vec<String>,
}

pub(super) fn by_topic(
    seeds: &Seeds,
    analyser: &Analyser,
    posts: &[String],
    terms: &[Vec<Term>],
    truth: &[LabelSet],
) -> Vec<TopicSummary> {
    let mut with_seed = vec![0; seeds.labels.len()];
    for terms in terms {
        with_seed.iter_mut().zip(seeds.hits(terms)).for_each(|(count, [hits, _])| *count += usize::from(hits > 0));
    }
    let own_seeds = |label: usize| {
        seeds
            .lexicon
            .groups
            .iter()
            .filter(move |group| group.topic == seeds.labels[label])
            .flat_map(|group| &group.words)
    };
    let all_seeds: FxHashSet<&str> = (0..seeds.labels.len()).flat_map(own_seeds).map(String::as_str).collect();
    let present: FxHashSet<Term> = terms.iter().flatten().copied().collect();
    let mut words = WordsOfPosts::new(analyser, posts);
    // A seed may occur only inside a longer word.
    let parts: FxHashSet<&str> = words.0.iter().flatten().flat_map(|word| crate::text::parts(word)).collect();
    let occurs = |seed: &str| {
        present.contains(&word_term(seed))
            || parts.contains(seed)
            || seed.chars().count() == 1 && posts.iter().any(|post| post.contains(seed))
    };
    let absent: Vec<Vec<String>> =
        (0..seeds.labels.len()).map(|label| own_seeds(label).filter(|seed| !occurs(seed)).cloned().collect()).collect();
    words.0.iter_mut().for_each(|words| words.retain(|word| !all_seeds.contains(word)));
    let (learnt, reached) = (words.telling(truth, seeds.labels.len()), label_counts(truth, seeds.labels.len()));
    let summary = |((label, learnt_words), absent_seeds): ((usize, Vec<String>), Vec<String>)| TopicSummary {
        topic: seeds.labels[label].clone(),
        with_seed: with_seed[label],
        reached: reached[label] as usize,
        learnt_words,
        absent_seeds,
    };
    learnt.into_iter().enumerate().zip(absent).map(summary).collect()
}

/// For each of `count` sets of cleaned posts, the words that are most its own.
/// `sets` names the sets that each post is in.
pub fn telling_words(analyser: &Analyser, posts: &[String], sets: &[LabelSet], count: usize) -> Vec<Vec<String>> {
    WordsOfPosts::new(analyser, posts).telling(sets, count)
}

/// Each post's distinct words that are worth showing to a reader.
struct WordsOfPosts<'a>(Vec<Vec<&'a str>>);

impl<'a> WordsOfPosts<'a> {
    fn new(analyser: &Analyser, posts: &'a [String]) -> Self {
        let stop_words: FxHashSet<String> = built_in_stop_words().into_iter().collect();
        let is_shown =
            |word: &&str| word.chars().filter(|c| c.is_alphabetic()).count() > 1 && !stop_words.contains(*word);
        let of_post = |post: &'a String| {
            let mut words: Vec<&str> =
                analyser.content_words(post).into_iter().map(|(word, _)| word).filter(is_shown).collect();
            words.sort_unstable();
            words.dedup();
            words
        };
        analyser.prepare();
        Self(posts.par_iter().map(of_post).collect())
    }

    /// Ranks by how often a word is in the set, times how much more often than elsewhere.
    fn telling(&self, sets: &[LabelSet], count: usize) -> Vec<Vec<String>> {
        let (mut overall, mut within) =
            (FxHashMap::<&str, f64>::default(), vec![FxHashMap::<&str, f64>::default(); count]);
        for (words, sets) in self.0.iter().zip(sets) {
            for &word in words {
                *overall.entry(word).or_default() += 1.0;
                sets.iter().for_each(|&set| *within[set as usize].entry(word).or_default() += 1.0);
            }
        }
        let best = |(counts, size): (FxHashMap<&str, f64>, u32)| {
            let prior = f64::from(size) / (sets.len() as f64 + 1.0);
            let merit = |word: &str, count: f64| {
                (count - 1.0).sqrt() * (count / (overall[word] + 1.0) - prior).max(0.0).powi(2)
            };
            let mut ranked: Vec<(f64, &str)> = counts
                .into_iter()
                .map(|(word, count)| (merit(word, count), word))
                .filter(|(merit, _)| *merit > 0.0)
                .collect();
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
            ranked.into_iter().take(WORDS_SHOWN).map(|(_, word)| word.to_owned()).collect()
        };
        within.into_iter().zip(label_counts(sets, count)).map(best).collect()
    }
}
