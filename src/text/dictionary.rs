//! The words that the segmenter knows.

use jieba_rs::Jieba;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::is_han;

/// Recorded in every model. `Cargo.toml` pins the same version.
pub const SEGMENTER_VERSION: &str = "jieba-rs 0.12.1";
/// An added word has to win against its neighbours in a sentence too, not just against its own parts.
const LEAST_ADDED_FREQUENCY: usize = 100;

/// Unpacks jieba's own dictionary, which takes long enough to be worth doing beside other work.
pub fn warm_up() {
    drop(Jieba::new());
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Dictionary {
    /// Whether the words go on top of jieba's own dictionary, or stand in its place.
    extends_jieba: bool,
    words: Vec<(String, u32)>,
}

impl Dictionary {
    /// jieba's dictionary and the user's words.
    pub fn extending_jieba(user_words: &[(String, u32)]) -> Self {
        Self { extends_jieba: true, words: Vec::new() }
            .with(user_words.iter().map(|(word, frequency)| (word.as_str(), *frequency)))
    }

    /// Only the words that jieba finds in `posts`, and the `added` ones. A model has no use for any
    /// other, and this much loads in a tenth of the time that jieba's whole dictionary takes.
    pub fn of_posts<'a>(posts: &[String], added: impl Iterator<Item = (&'a str, u32)>) -> Self {
        let jieba = Jieba::new();
        let share = posts.len().div_ceil(4 * rayon::current_num_threads()).max(1);
        let in_share = |posts| {
            <[String]>::iter(posts)
                .flat_map(|post| jieba.cut(post, true))
                .map(|token| token.word)
                .collect::<FxHashSet<&str>>()
        };
        let mut found: Vec<&str> =
            posts.par_chunks(share).flat_map_iter(in_share).filter(|word| word.contains(is_han)).collect();
        found.par_sort_unstable();
        found.dedup();
        let words = found.into_par_iter().map(|word| (word.to_owned(), jieba.suggest_freq(word) as u32)).collect();
        // Latin words come out whole as it is. In the dictionary, "ai" would split "said".
        let added = added.filter(|(word, _)| !word.chars().all(|c| c.is_ascii_alphanumeric()));
        Self { extends_jieba: false, words }
            .with(added.map(|(word, frequency)| (word, frequency.max(jieba.suggest_freq(word) as u32))))
    }

    /// Adds words, each frequent enough to be kept whole.
    fn with<'a>(mut self, added: impl Iterator<Item = (&'a str, u32)>) -> Self {
        let mut added: Vec<(&str, u32)> = added.collect();
        if added.is_empty() {
            return self;
        }
        // Shorter first, so that a compound is weighed against its parts as they will be.
        added.sort_unstable_by_key(|&(word, frequency)| (word.len(), word, std::cmp::Reverse(frequency)));
        added.dedup_by_key(|(word, _)| *word);
        let mut jieba = self.segmenter();
        for (word, frequency) in added {
            let frequency = jieba.suggest_freq(word).max(LEAST_ADDED_FREQUENCY).max(frequency as usize);
            jieba.add_word(word, Some(frequency), None);
            self.words.push((word.into(), frequency as u32));
        }
        self.words.reverse();
        self.words.sort_by(|a, b| a.0.cmp(&b.0));
        self.words.dedup_by(|earlier, later| earlier.0 == later.0);
        self
    }

    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> {
        self.words.iter().map(|(word, _)| word.as_str())
    }

    pub fn segmenter(&self) -> Jieba {
        let mut jieba = if self.extends_jieba { Jieba::new() } else { Jieba::empty() };
        for (word, frequency) in &self.words {
            jieba.add_word(word, Some(*frequency as usize), None);
        }
        jieba
    }
}
