//! A corpus's posts, segmented and counted.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::cached::cached;
use crate::text::{Analyser, SeedTerms, Seeds, Term, WordLists, built_in_families, built_in_lexicon};
use crate::text::{hashtag_places, shared_hashtags};
use crate::vectors::{RareTerms, Sparse, TermCounts, Vocabulary};

/// Everything that decides which terms a post has.
#[derive(Clone, PartialEq)]
pub enum TermSettings {
    /// For the published methods.
    Words(WordLists),
    /// For `fused`.
    WordsAndCharacters { lists: WordLists, seeds: Option<Arc<Seeds>>, has_families: bool },
    /// For `fused` on top of a model, whose terms and families keep their numbers.
    Inherited { analyser: SharedAnalyser, lists: WordLists, seeds: Option<Arc<Seeds>> },
}

/// Equal only to its own clones.
#[derive(Clone)]
pub struct SharedAnalyser(pub Arc<Analyser>);

impl PartialEq for SharedAnalyser {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl TermSettings {
    pub fn analyser(&self, cleaned: &[String]) -> Analyser {
        match self {
            Self::Words(lists) => Analyser::of_words(lists),
            Self::WordsAndCharacters { lists, seeds, has_families } => {
                let mut lexicons: Vec<&Seeds> = seeds.as_deref().into_iter().collect();
                if *has_families {
                    lexicons.extend([built_in_lexicon(), built_in_families()]);
                    lexicons.dedup();
                }
                Analyser::of_words_and_characters(cleaned, lists, &lexicons)
            }
            Self::Inherited { analyser, lists, seeds } => analyser.0.extended(lists, seeds.as_deref()),
        }
    }

    /// The families of the seeds are numbered first, or after those of an inherited analyser.
    pub fn seed_terms(&self) -> SeedTerms {
        let first = if let Self::Inherited { analyser, .. } = self { analyser.0.family_count() } else { 0 };
        self.seeds().map(|seeds| SeedTerms::new(seeds, first)).unwrap_or_default()
    }

    fn seeds(&self) -> Option<&Seeds> {
        match self {
            Self::Words(_) => None,
            Self::WordsAndCharacters { seeds, .. } | Self::Inherited { seeds, .. } => seeds.as_deref(),
        }
    }
}

pub struct Analysis {
    pub analyser: Arc<Analyser>,
    /// Of the posts, and after them of [`Seeds::as_posts`].
    pub counts: TermCounts,
    seed_terms: SeedTerms,
    keeps_rare_terms: bool,
    contexts: OnceLock<Contexts>,
}

/// What each post says in its own words: without the seeds, and without the hashtags that many posts share.
/// Either would otherwise decide the post's topic alone.
pub struct Contexts {
    pub counts: TermCounts,
    /// With spaces in place of what is left out.
    pub texts: Vec<String>,
}

impl Analysis {
    pub fn new(cleaned: &[String], settings: &TermSettings) -> Self {
        let analyser = settings.analyser(cleaned);
        let mut terms = analyser.terms_of_all(cleaned);
        let seed_posts: Vec<String> =
            settings.seeds().into_iter().flat_map(Seeds::as_posts).map(|(text, _)| text).collect();
        terms.extend(analyser.terms_of_all(&seed_posts));
        Self {
            analyser: Arc::new(analyser),
            counts: TermCounts::new(&terms),
            seed_terms: settings.seed_terms(),
            keeps_rare_terms: matches!(settings, TermSettings::Words(_)),
            contexts: OnceLock::new(),
        }
    }

    /// The vocabulary of these rows alone.
    pub fn vocabulary(&self, rows: &[u32]) -> Vocabulary {
        let rare_terms = if self.keeps_rare_terms { RareTerms::Keep } else { RareTerms::Drop(&self.analyser) };
        self.counts.vocabulary(rows, rare_terms)
    }

    /// The vocabulary of these rows alone, and their term frequencies.
    pub fn fit(&self, rows: &[u32]) -> (Vocabulary, Sparse) {
        let vocabulary = self.vocabulary(rows);
        let frequencies = self.counts.frequencies(rows, &vocabulary);
        (vocabulary, frequencies)
    }

    pub fn contexts(&self, cleaned: &[String]) -> &Contexts {
        cached(&self.contexts, || {
            let shared = shared_hashtags(cleaned);
            let (terms, texts): (Vec<Vec<Term>>, Vec<String>) =
                cleaned.par_iter().map(|post| self.context(post, &shared)).unzip();
            Contexts { counts: TermCounts::new(&terms), texts }
        })
    }

    fn context(&self, post: &str, shared_hashtags: &FxHashSet<&str>) -> (Vec<Term>, String) {
        let terms = self.analyser.placed_terms(post);
        let seeds =
            terms.iter().filter(|(term, _)| self.seed_terms.find(*term).is_some()).map(|(_, place)| place.clone());
        let hashtags = hashtag_places(post).filter(|place| shared_hashtags.contains(&post[place.clone()]));
        let mut is_hidden = vec![false; post.len()];
        for place in seeds.chain(hashtags) {
            is_hidden[place].fill(true);
        }
        let is_shown = |place: &Range<usize>| !is_hidden[place.clone()].contains(&true);
        let shown_terms = terms.iter().filter(|(_, place)| is_shown(place)).map(|&(term, _)| term).collect();
        let text = post.char_indices().map(|(at, c)| if is_hidden[at] { ' ' } else { c }).collect();
        (shown_terms, text)
    }
}
