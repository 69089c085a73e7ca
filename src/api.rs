//! The library's interface: a thin, stable face on the pipeline.

use std::fmt;
use std::path::Path;

use crate::dataset::{Dataset, MAX_POST_BYTES, Status, means_no_topic};
use crate::error::{Error, Result};
use crate::methods::{Method, Settings};
use crate::model::{Cleaned, Pipeline, Recipe};
use crate::progress::{Event, Progress};
use crate::table::write_file;

/// Posts tagged at a time, which bounds the memory that is used besides the results.
const BATCH: usize = 4096;

/// How to train a [`Model`].
#[derive(Clone)]
#[must_use]
pub struct Trainer {
    recipe: Recipe,
    progress: Progress,
}

impl Default for Trainer {
    fn default() -> Self {
        Self::new()
    }
}

impl Trainer {
    /// The method [`Method::Fused`], which needs no tuning, and the seed 0.
    pub fn new() -> Self {
        Self { recipe: Recipe::new(Settings::default_for(Method::Fused)), progress: Progress::default() }
    }

    /// Uses another method, with its default parameters.
    pub fn method(self, method: Method) -> Self {
        Self { recipe: self.recipe.with(&Settings::default_for(method)), ..self }
    }

    /// Seeds every random choice. The same posts and seed give the same model.
    pub fn seed(self, seed: u64) -> Self {
        Self { recipe: Recipe { seed, ..self.recipe }, ..self }
    }

    /// Has `listener` told of progress and notes. It may be called from any thread.
    pub fn on_progress(self, listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self { progress: Progress::new(listener), ..self }
    }

    /// Learns from posts and their labels. A post with no label, or with `无`, is one of no topic.
    ///
    /// # Errors
    ///
    /// If no post has a label or any text, a post is over 1 MiB, a label is blank or holds `|`,
    /// or there are over 5,000 labels.
    pub fn train<T, L>(&self, posts: impl IntoIterator<Item = (T, L)>) -> Result<Model>
    where
        T: Into<String>,
        L: IntoIterator<Item: Into<String>>,
    {
        let owned = |(text, labels): (T, L)| {
            (text.into(), Some(labels.into_iter().map(Into::into).filter(|label| !means_no_topic(label)).collect()))
        };
        let dataset = Dataset::from_posts(posts.into_iter().map(owned), Vec::new())?;
        check_lengths(dataset.items.texts())?;
        if let Some(label) = dataset.labels.iter().find(|label| label.trim().is_empty() || label.contains('|')) {
            return Err(Error::unsuitable(format!(
                "the label \"{label}\" is blank or holds a |; give each label as an item of its own"
            )));
        }
        Pipeline::train(&dataset, &self.recipe, &self.progress).map(Model)
    }
}

/// A fitted pipeline, from cleaning to tags. It reads and writes the same files as the command line.
#[derive(Clone)]
pub struct Model(Pipeline);

/// What a model makes of one post.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The labels that fit, best first.
    pub tags: Vec<String>,
    /// Whether there are tags, and if not, why.
    pub status: Status,
    /// A score for each of [`Model::labels`]. Under [`Method::Fused`] it is a probability.
    pub scores: Vec<f32>,
}

impl Model {
    /// The model of the 15 built-in topics.
    pub fn built_in() -> Self {
        Self(Pipeline::built_in())
    }

    /// Opens a model that this or an earlier release saved.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if the file cannot be read, and [`Error::Model`] if it is not a whole model.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Pipeline::load(path.as_ref()).map(Self)
    }

    /// Writes the model, whole or not at all.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if the file cannot be written. Any previous file is then intact.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_file(path.as_ref(), &self.0.to_bytes())
    }

    /// The labels, in the order of [`Prediction::scores`].
    pub fn labels(&self) -> &[String] {
        &self.0.labels
    }

    /// Tags posts as they were crawled, on all cores. Only [`Method::Aml`] looks at the other posts.
    ///
    /// # Errors
    ///
    /// If a post is over 1 MiB, or the model was trained on numeric rows.
    pub fn tag<T: AsRef<str> + Sync>(&self, posts: &[T]) -> Result<Vec<Prediction>> {
        check_lengths(posts)?;
        self.0.prepare();
        let mut predictions = Vec::with_capacity(posts.len());
        for batch in posts.chunks(if self.0.classifier.settings.needs_whole_batch() { usize::MAX } else { BATCH }) {
            let tagged = self.0.tag(&Cleaned::of_posts(batch))?;
            let results = tagged.scored.tags.iter().zip(&tagged.statuses).enumerate();
            predictions.extend(results.map(|(at, (tags, &status))| Prediction {
                tags: self.0.names(tags),
                status,
                scores: tagged.scored.row(at).to_vec(),
            }));
        }
        Ok(predictions)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Model")
            .field("method", &self.0.classifier.settings.method)
            .field("labels", &self.0.labels)
            .finish_non_exhaustive()
    }
}

fn check_lengths<T: AsRef<str>>(posts: &[T]) -> Result<()> {
    match posts.iter().position(|post| post.as_ref().len() > MAX_POST_BYTES) {
        Some(at) => Err(Error::unsuitable(format!(
            "post {} is over 1 MiB long, which is the limit; shorten or remove it",
            at + 1
        ))),
        None => Ok(()),
    }
}
