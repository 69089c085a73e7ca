//! The words that the segmenter knows.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jieba_rs::Jieba;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::is_han;
use super::phrases::is_phrase;
use crate::archive::{Loaded, Reader, Writer, require};

/// Recorded in every model. `Cargo.toml` pins the same version.
pub const SEGMENTER_VERSION: &str = "jieba-rs 0.12.1";
/// An added word has to win against its neighbours in a sentence too, not just against its own parts.
const LEAST_ADDED_FREQUENCY: usize = 100;

/// Unpacks jieba's own dictionary, which takes long enough to be worth doing beside other work.
#[cfg(feature = "files")]
pub fn warm_up() {
    drop(Jieba::new());
}

#[derive(Clone)]
pub struct Dictionary {
    /// Whether the words go on top of jieba's own dictionary, or stand in its place.
    extends_jieba: bool,
    /// Sorted, each with its frequency.
    words: Vec<(String, u32)>,
    /// The added words that jieba cannot keep whole.
    pub phrases: Vec<String>,
}

impl Dictionary {
    /// jieba's dictionary and the `added` words.
    pub fn extending_jieba(added: Vec<(&str, u32)>) -> Self {
        Self { extends_jieba: true, words: Vec::new(), phrases: Vec::new() }.with(added)
    }

    /// Only the words that jieba finds in `posts`, and the `added` ones. A model has no use for any
    /// other, and this much loads in a tenth of the time that jieba's whole dictionary takes.
    pub fn of_posts(posts: &[String], mut added: Vec<(&str, u32)>) -> Self {
        let jieba = Jieba::new();
        let share = posts.len().div_ceil(4 * rayon::current_num_threads()).max(1);
        let mut found: Vec<&str> = posts.par_chunks(share).flat_map_iter(|posts| words_in(posts, &jieba)).collect();
        found.par_sort_unstable();
        found.dedup();
        let words = found.into_par_iter().map(|word| (word.to_owned(), jieba.suggest_freq(word) as u32)).collect();
        added
            .par_iter_mut()
            .for_each(|(word, frequency)| *frequency = (*frequency).max(jieba.suggest_freq(word) as u32));
        Self { extends_jieba: false, words, phrases: Vec::new() }.with(added)
    }

    /// Adds words, each frequent enough to be kept whole.
    pub fn with(mut self, mut added: Vec<(&str, u32)>) -> Self {
        // Latin words come out whole as it is. In the dictionary, "ai" would split "said".
        added.retain(|(word, _)| !word.bytes().all(|byte| byte.is_ascii_alphanumeric()));
        if added.is_empty() {
            return self;
        }
        // Shorter first, so that a compound is weighed against its parts as they will be.
        added.par_sort_unstable_by_key(|&(word, frequency)| (word.len(), word, Reverse(frequency)));
        added.dedup_by_key(|(word, _)| *word);
        let mut jieba = self.jieba();
        let mut words: BTreeMap<String, u32> = self.words.into_iter().collect();
        for (word, frequency) in added {
            if is_phrase(word) {
                self.phrases.push(word.into());
                continue;
            }
            let frequency = jieba.suggest_freq(word).max(LEAST_ADDED_FREQUENCY).max(frequency as usize);
            jieba.add_word(word, Some(frequency), None);
            words.insert(word.into(), frequency as u32);
        }
        Self { words: words.into_iter().collect(), ..self }
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(|(word, _)| word.as_str())
    }

    pub fn jieba(&self) -> Jieba {
        let mut jieba = if self.extends_jieba { Jieba::new() } else { Jieba::empty() };
        // jieba keeps words in the order of their adding. With the frequent ones together, it misses the cache less.
        let mut by_magnitude = vec![Vec::new(); u32::BITS as usize + 1];
        for entry @ (_, frequency) in &self.words {
            by_magnitude[frequency.leading_zeros() as usize].push(entry);
        }
        for (word, frequency) in by_magnitude.into_iter().flatten() {
            jieba.add_word(word, Some(*frequency as usize), None);
        }
        jieba
    }

    pub fn save(&self, mut out: Writer) {
        out.value("extends_jieba", self.extends_jieba);
        out.strings("words", self.words());
        out.integers("frequencies", self.words.iter().map(|(_, frequency)| *frequency));
        out.strings("phrases", &self.phrases);
    }

    pub fn load(saved: Reader) -> Loaded<Self> {
        let (words, frequencies) = (saved.strings("words")?, saved.integers("frequencies")?);
        require(words.len() == frequencies.len())?;
        Ok(Self {
            extends_jieba: saved.value("extends_jieba")?,
            words: words.into_iter().zip(frequencies).collect(),
            phrases: saved.strings("phrases")?,
        })
    }
}

/// The Chinese words of some posts, with the new ones that jieba's hidden Markov model finds.
fn words_in<'a>(posts: &'a [String], jieba: &Jieba) -> FxHashSet<&'a str> {
    let mut words = FxHashSet::default();
    for post in posts {
        words.extend(jieba.cut(post, true).into_iter().map(|token| token.word));
    }
    words.retain(|word| word.contains(is_han));
    words
}
