//! The whole fitted pipeline, and its file.

mod encoder;
mod explain;
mod file;
#[cfg(test)]
mod tests;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub use encoder::{Cleaned, Encoder};
pub use explain::{Explanation, WordEffect};
pub use file::{FORMAT, is_model_file};

use crate::dataset::{Dataset, LabelSet, Status};
use crate::error::{Error, Result};
use crate::methods::{Classifier, Method, Overrides, Scored, Settings, Training};
use crate::progress::{Progress, counted};
use crate::text::{SEGMENTER_VERSION, TextOptions};
use crate::vectors::{Kind, Sparse};

/// Everything besides the rows that decides what training gives.
#[derive(Clone)]
pub struct Recipe {
    pub settings: Settings,
    pub overrides: Overrides,
    pub text: TextOptions,
    pub seed: u64,
    pub keep_examples: bool,
}

impl Recipe {
    pub fn new(settings: Settings) -> Self {
        Self { settings, overrides: Overrides::default(), text: TextOptions::default(), seed: 0, keep_examples: false }
    }

    pub fn with(&self, settings: &Settings) -> Self {
        Self { settings: settings.clone(), ..self.clone() }
    }
}

/// Where a model came from.
#[derive(Clone, Serialize, Deserialize)]
pub struct Origin {
    pub weitag_version: String,
    pub segmenter_version: String,
    /// The training files, without their folders.
    pub files: Vec<String>,
    /// Each training row's place among the data rows of those files, from 1; 0 for seed words.
    pub row_numbers: Vec<u32>,
    /// Each training row's text, if the user asked for it to be kept.
    pub examples: Option<Vec<String>>,
}

impl Origin {
    /// The training rows that came from the files. Any lines of seed words follow them.
    pub fn real_rows(&self) -> usize {
        self.row_numbers.iter().filter(|&&number| number > 0).count()
    }

    pub fn of(dataset: &Dataset, keep_examples: bool) -> Self {
        let file_name = |name: &str| Path::new(name).file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self {
            weitag_version: env!("CARGO_PKG_VERSION").into(),
            segmenter_version: SEGMENTER_VERSION.into(),
            files: dataset.sources.iter().map(|source| file_name(&source.name)).collect(),
            row_numbers: dataset.row_numbers.clone(),
            examples: (keep_examples && !dataset.items.texts().is_empty()).then(|| dataset.items.texts().to_vec()),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Pipeline {
    pub labels: Vec<String>,
    pub origin: Origin,
    pub encoder: Encoder,
    pub classifier: Classifier,
}

/// The results for a batch.
pub struct Tagged {
    pub scored: Scored,
    pub statuses: Vec<Status>,
}

impl Pipeline {
    pub fn train(dataset: &Dataset, recipe: &Recipe, progress: &Progress) -> Result<Self> {
        progress.start("reading the words", 0);
        let cleaned = Cleaned::new(&dataset.items);
        check_trainable(&cleaned, &dataset.truth, progress)?;
        let group =
            || if recipe.settings.method == Method::Fused { cleaned.fingerprints().groups() } else { Vec::new() };
        let ((encoder, rows), groups) = rayon::join(|| Encoder::fit(&cleaned, recipe), group);
        drop(cleaned);
        let classifier =
            fit_classifier(&rows, encoder.kind(), &dataset.truth, dataset.labels.len(), &groups, recipe, progress)?;
        Ok(Self {
            labels: dataset.labels.clone(),
            origin: Origin::of(dataset, recipe.keep_examples),
            encoder,
            classifier,
        })
    }

    /// Builds now what the first post would otherwise wait for.
    pub fn prepare(&self) {
        if let Encoder::Text { analyser, .. } = &self.encoder {
            rayon::join(|| analyser.prepare(), || self.classifier.prepare());
        }
    }

    pub fn tag(&self, cleaned: &Cleaned) -> Result<Tagged> {
        let scored = self.classifier.score(&self.encoder.encode(cleaned)?)?;
        let status = |(at, tags): (usize, &Vec<u32>)| match cleaned.items().texts().get(at) {
            Some(post) if post.is_empty() => Status::NoText,
            _ if tags.is_empty() => Status::NoTopic,
            _ => Status::Ok,
        };
        Ok(Tagged { statuses: scored.tags.iter().enumerate().map(status).collect(), scored })
    }

    fn is_sound(&self) -> bool {
        let rows = self.classifier.priors.rows;
        self.classifier.is_sound(self.encoder.kind(), self.labels.len())
            && self.origin.row_numbers.len() == rows
            && self.origin.examples.as_ref().is_none_or(|examples| examples.len() == rows)
    }
}

/// Fits the recipe's method, under the user's changes to its rule. See [`Training`] for `groups`.
pub fn fit_classifier(
    rows: &Sparse,
    kind: Kind,
    truth: &[LabelSet],
    labels: usize,
    groups: &[u32],
    recipe: &Recipe,
    progress: &Progress,
) -> Result<Classifier> {
    let mut classifier = Classifier::fit(
        &Training { rows, kind, truth, labels, groups, seed: recipe.seed },
        &recipe.settings,
        progress,
    )?;
    classifier.rule = classifier.rule.with(recipe.overrides);
    Ok(classifier)
}

/// Fails if there is nothing to learn from.
pub fn check_trainable(cleaned: &Cleaned, truth: &[LabelSet], progress: &Progress) -> Result<()> {
    if truth.iter().all(Vec::is_empty) {
        return Err(Error::unsuitable("no row has a topic, so there is nothing to learn; label some rows"));
    }
    match cleaned.items().texts().iter().filter(|post| post.is_empty()).count() {
        0 => {}
        all if all == truth.len() => {
            return Err(Error::unsuitable(
                "no labelled row has any text left after cleaning; check the column with `weitag inspect`",
            ));
        }
        some => progress.note(format!("no text is left after cleaning in {}", counted(some, "labelled row"))),
    }
    Ok(())
}
