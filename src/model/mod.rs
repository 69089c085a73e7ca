//! The whole fitted pipeline, and its file.

mod built_in;
mod encoder;
mod explain;
mod file;
mod format_1;
mod origin;
mod tagging;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

pub use self::encoder::Encoder;
pub use self::explain::{Explanation, LabelReasons, NearPost, WordEffect};
pub use self::origin::{Origin, TrainingText};
pub use self::tagging::{BATCH_POSTS, Prediction, Status, Tagged};
use crate::methods::{Classifier, Parameters, Scorer, TagLimits};

/// A fitted pipeline, from cleaning to tags. It reads and writes the same files as the command line.
/// Clones share the model's memory.
#[derive(Clone)]
pub struct Model {
    pub(crate) labels: Vec<String>,
    pub(crate) origin: Arc<Origin>,
    pub(crate) encoder: Arc<Encoder>,
    pub(crate) classifier: Classifier,
}

/// What a model holds, and where it came from.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ModelFacts {
    /// The format of the file that it was read from, else of the file that it would be saved to.
    pub format: u32,
    /// The version of weitag that trained it.
    pub weitag_version: String,
    /// The segmenter that it was trained with.
    pub segmenter_version: String,
    /// The version of the rules by which it cleans posts; `None` for numeric rows.
    pub cleaning_version: Option<u32>,
    /// The training files, without their folders.
    pub files: Vec<String>,
    /// The rows that it was given to learn from, labelled or not.
    pub rows: usize,
    /// Whether it learnt from seed words too.
    pub has_seeds: bool,
    /// Whether it holds the text of its training posts.
    pub has_examples: bool,
    /// Its terms, or the features of its numeric rows.
    pub features: usize,
    /// For each label, the rows that it was learnt from.
    pub label_counts: Vec<u32>,
    /// The size of each of `aml`'s training clusters; at most one for the other methods.
    pub cluster_sizes: Vec<usize>,
    /// How scores become tags, in words.
    pub rule: String,
}

impl Model {
    /// The labels, in the order of [`Prediction::scores`].
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// Its method and parameters.
    pub fn parameters(&self) -> &Parameters {
        &self.classifier.parameters
    }

    /// The seed of its random choices.
    pub fn seed(&self) -> u64 {
        self.classifier.seed
    }

    /// What it holds, and where it came from.
    pub fn facts(&self) -> ModelFacts {
        let origin = &self.origin;
        let (cleaning_version, features) = match &*self.encoder {
            Encoder::Text { cleaning, vocabulary, .. } => (Some(cleaning.0), vocabulary.terms().len()),
            Encoder::Numeric(columns) => (None, columns.width as usize),
        };
        ModelFacts {
            format: origin.format,
            weitag_version: origin.weitag_version.clone(),
            segmenter_version: origin.segmenter_version.clone(),
            cleaning_version,
            files: origin.files.clone(),
            rows: origin.rows,
            has_seeds: origin.has_seeds,
            has_examples: !matches!(origin.text, TrainingText::NotKept),
            features,
            label_counts: self.classifier.priors.counts.clone(),
            cluster_sizes: self.classifier.cluster_sizes(),
            rule: self.classifier.rule.to_string(),
        }
    }

    /// The same model under another rule for tags.
    #[must_use]
    pub fn with_tag_limits(mut self, limits: TagLimits) -> Self {
        self.classifier.rule = self.classifier.rule.with(limits);
        self
    }

    /// Whether a post's result depends on the other posts of its batch. It does only under
    /// [`Method::Aml`](crate::Method::Aml), which clusters them.
    pub fn needs_whole_batch(&self) -> bool {
        self.parameters().needs_whole_batch()
    }

    /// The same model with another seed for clustering a batch. A model that does not
    /// [need the whole batch](Model::needs_whole_batch) makes no random choice in tagging, and keeps its seed.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        if self.needs_whole_batch() {
            self.classifier.seed = seed;
        }
        self
    }

    /// Builds now, on all cores, the tables that the first post would otherwise wait for.
    pub fn prepare(&self) {
        rayon::join(|| self.encoder.prepare(), || self.classifier.prepare());
    }

    /// The highest score that it gives, by which a score is divided to compare its log odds with another's.
    pub(crate) fn ceiling(&self) -> f32 {
        if let Scorer::Fused(fused) = &self.classifier.scorer { fused.ceiling() } else { 1.0 }
    }

    /// `fused` keeps "no topic" as a label after the user's, which has no name.
    pub(crate) fn names(&self, labels: &[u32]) -> Vec<String> {
        labels.iter().filter_map(|&label| self.labels.get(label as usize).cloned()).collect()
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Model")
            .field("method", &self.parameters().method())
            .field("labels", &self.labels)
            .finish_non_exhaustive()
    }
}
