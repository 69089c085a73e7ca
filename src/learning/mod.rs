//! Labels, seed words and unlabelled posts to a model.

mod checks;
mod copies;
mod fit;
mod fit_fused;
mod hints;
mod naive_bayes;
mod self_training;
mod sizes;
mod subjects;
mod summary;

use std::sync::Arc;

pub use self::summary::{Learnt, TopicSummary};
use crate::corpus::{Corpus, SharedAnalyser, TermSettings};
use crate::error::Result;
use crate::methods::{Method, Parameters, Part, TagLimits};
use crate::model::{Encoder, Model};
use crate::progress::{Event, Progress};
use crate::text::{Seeds, WordLists, built_in_lexicon};

/// How to train a [`Model`].
#[derive(Clone)]
#[must_use]
pub struct Trainer {
    pub(crate) parameters: Parameters,
    pub(crate) limits: TagLimits,
    pub(crate) word_lists: WordLists,
    pub(crate) seeds: Option<Arc<Seeds>>,
    pub(crate) base: Option<Model>,
    pub(crate) seed: u64,
    pub(crate) keep_examples: bool,
    pub(crate) progress: Progress,
}

impl Default for Trainer {
    fn default() -> Self {
        Self::new()
    }
}

impl Trainer {
    /// The method [`Method::Fused`], which needs no tuning, and the seed 0.
    pub fn new() -> Self {
        Self {
            parameters: Parameters::new(Method::Fused),
            limits: TagLimits::default(),
            word_lists: WordLists::default(),
            seeds: None,
            base: None,
            seed: 0,
            keep_examples: false,
            progress: Progress::default(),
        }
    }

    /// Uses another method, with its default parameters.
    pub fn method(self, method: Method) -> Self {
        self.parameters(Parameters::new(method))
    }

    /// Uses this method with these parameters.
    pub fn parameters(self, parameters: Parameters) -> Self {
        Self { parameters, ..self }
    }

    /// Changes the rule by which the model turns scores into tags.
    pub fn tag_limits(self, limits: TagLimits) -> Self {
        Self { limits, ..self }
    }

    /// Uses the user's own dictionary and stop words. The model keeps them.
    pub fn word_lists(self, word_lists: WordLists) -> Self {
        Self { word_lists, ..self }
    }

    /// Learns from seed words too, so that the posts need no labels. Only [`Method::Fused`] can.
    pub fn seeds(self, seeds: Seeds) -> Self {
        Self { seeds: Some(Arc::new(seeds)), ..self }
    }

    /// Starts from what `model` knows, and keeps its topics. Both have to use [`Method::Fused`], on posts.
    pub fn start_from(self, model: Model) -> Self {
        Self { base: Some(model), ..self }
    }

    /// Seeds every random choice. The same posts and seed give the same model.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Stores the training posts in the model, so that [`Model::explain`] can show them.
    pub fn keep_examples(self, keep_examples: bool) -> Self {
        Self { keep_examples, ..self }
    }

    /// Has `listener` told of progress and notes. It may be called from any thread.
    pub fn on_progress(self, listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        self.progress(Progress::new(listener))
    }

    /// Reports to `progress`, and stops when that is cancelled.
    pub fn progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// Learns from posts and their labels. A post with no label, or with `无`, is one of no topic.
    ///
    /// # Errors
    ///
    /// As for [`Corpus::from_posts`], [`Corpus::with_labels`] and [`Trainer::fit`].
    pub fn train<T, L>(&self, posts: impl IntoIterator<Item = (T, L)>) -> Result<Model>
    where
        T: Into<String>,
        L: IntoIterator<Item: Into<String>>,
    {
        let (posts, labels): (Vec<T>, Vec<L>) = posts.into_iter().unzip();
        self.fit(&Corpus::from_posts(posts)?.with_labels(labels.into_iter().map(Some))?)
    }

    /// Learns from a corpus. [`Method::Fused`] learns from its unlabelled posts too.
    ///
    /// # Errors
    ///
    /// [`Error::Unsuitable`](crate::Error::Unsuitable) if there is no topic, no text, or nothing to tell a topic
    /// from; [`Error::Option`](crate::Error::Option) if a setting does not suit the method or the rows; and
    /// [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn fit(&self, corpus: &Corpus) -> Result<Model> {
        let corpus = self.checked_for_training(corpus)?;
        self.fit_rows(&corpus, &corpus.labelled_rows())
    }

    /// Learns the 15 built-in topics from the built-in corpus and lexicon. With the default settings
    /// this gives [`Model::built_in`].
    ///
    /// # Errors
    ///
    /// As for [`Trainer::fit`].
    pub fn fit_built_in(&self) -> Result<Model> {
        let mut trainer = self.clone();
        if self.parameters.method() == Method::Fused && self.parameters.keeps(Part::Families) {
            let mut seeds = built_in_lexicon().clone();
            seeds.extend(self.seeds.as_deref().cloned().unwrap_or_default());
            trainer = trainer.seeds(seeds);
        }
        Ok(trainer.fit(&Corpus::built_in())?.into_built_in(self.limits))
    }

    pub(crate) fn term_settings(&self) -> TermSettings {
        let lists = self.word_lists.clone();
        if self.parameters.method() != Method::Fused {
            return TermSettings::Words(lists);
        }
        if let Some(Encoder::Text { analyser, .. }) = self.base.as_ref().map(|model| &*model.encoder) {
            return TermSettings::Inherited {
                analyser: SharedAnalyser(analyser.clone()),
                lists,
                seeds: self.seeds.clone(),
            };
        }
        TermSettings::WordsAndCharacters {
            lists,
            seeds: self.seeds.clone(),
            has_families: self.parameters.keeps(Part::Families),
        }
    }
}
