//! From what the user has to the rows that a method reads.

use serde::{Deserialize, Serialize};

use super::Recipe;
use crate::dataset::{Features, Items};
use crate::error::{Error, Result};
use crate::folds::{Fingerprints, pick};
use crate::methods::{Method, Part};
use crate::text::{Analyser, Lexicon, Term, clean_all};
use crate::vectors::{Kind, Sparse, Vocabulary};

/// Items whose posts have been cleaned.
#[derive(Clone)]
pub struct Cleaned(Items);

impl Cleaned {
    pub fn new(items: &Items) -> Self {
        match items {
            Items::Texts(posts) => Self::of_posts(posts),
            numbers => Self(numbers.clone()),
        }
    }

    pub fn of_posts<T: AsRef<str> + Sync>(posts: &[T]) -> Self {
        Self(Items::Texts(clean_all(posts)))
    }

    pub fn items(&self) -> &Items {
        &self.0
    }

    pub fn kind(&self) -> Kind {
        if matches!(self.0, Items::Texts(_)) { Kind::Text } else { Kind::Numeric }
    }

    pub fn select(&self, rows: &[u32]) -> Self {
        Self(match &self.0 {
            Items::Texts(posts) => Items::Texts(pick(posts, rows)),
            Items::Numbers(features, all) => Items::Numbers(features.clone(), pick(all, rows)),
        })
    }

    /// These training rows, followed by `other`.
    pub fn followed_by(mut self, other: Self) -> Result<Self> {
        match (&mut self.0, other.0) {
            (Items::Texts(posts), Items::Texts(more)) => posts.extend(more),
            (Items::Numbers(trained, rows), Items::Numbers(features, more)) => {
                features.check_against(trained)?;
                rows.extend(more);
            }
            _ => return Err(mixed_kinds(self.kind())),
        }
        Ok(self)
    }

    pub fn fingerprints(&self) -> Fingerprints {
        match &self.0 {
            Items::Texts(posts) => Fingerprints::of_posts(posts),
            Items::Numbers(_, rows) => Fingerprints::of_numbers(rows),
        }
    }
}

fn mixed_kinds(trained: Kind) -> Error {
    let (trained, given) = if trained == Kind::Text { ("posts", "numeric rows") } else { ("numeric rows", "posts") };
    Error::unsuitable(format!(
        "training was on {trained}, and these are {given}; their features differ, so give {trained}"
    ))
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Encoder {
    Text { analyser: Box<Analyser>, vocabulary: Vocabulary },
    Numeric(Features),
}

impl Encoder {
    /// Also returns the training rows.
    pub fn fit(cleaned: &Cleaned, recipe: &Recipe) -> (Self, Sparse) {
        match cleaned.items() {
            Items::Texts(posts) => {
                let analyser = Self::analyser_for(posts, recipe, None);
                let terms = analyser.terms_of_all(posts);
                Self::of_terms(analyser, &terms, recipe.settings.method)
            }
            Items::Numbers(features, rows) => (Self::Numeric(features.clone()), rows.iter().collect()),
        }
    }

    /// The families of any `seeds` are numbered first.
    pub fn analyser_for(posts: &[String], recipe: &Recipe, seeds: Option<&Lexicon>) -> Analyser {
        if recipe.settings.method != Method::Fused {
            return Analyser::words(&recipe.text);
        }
        let built_in =
            recipe.settings.has(Part::Families).then(Lexicon::built_in).filter(|&lexicon| Some(lexicon) != seeds);
        Analyser::rich(posts, &recipe.text, &seeds.into_iter().chain(built_in).collect::<Vec<_>>())
    }

    pub fn of_terms(analyser: Analyser, terms: &[Vec<Term>], method: Method) -> (Self, Sparse) {
        let vocabulary = if method == Method::Fused { Vocabulary::fit_frequent(terms) } else { Vocabulary::fit(terms) };
        let rows = vocabulary.frequencies(terms);
        (Self::Text { analyser: Box::new(analyser), vocabulary }, rows)
    }

    pub fn kind(&self) -> Kind {
        if matches!(self, Self::Text { .. }) { Kind::Text } else { Kind::Numeric }
    }

    pub fn encode(&self, cleaned: &Cleaned) -> Result<Sparse> {
        match (self, cleaned.items()) {
            // One step for all the posts, then the next, so that each has the processor's cache to itself.
            (Self::Text { analyser, vocabulary }, Items::Texts(posts)) => {
                Ok(vocabulary.frequencies(&analyser.terms_of_all(posts)))
            }
            (Self::Numeric(trained), Items::Numbers(features, rows)) => {
                features.check_against(trained).map(|()| rows.iter().collect())
            }
            _ => Err(mixed_kinds(self.kind())),
        }
    }
}
