//! One training, from some rows of a corpus.

use std::sync::Arc;

use super::Trainer;
use crate::corpus::{Corpus, Items};
use crate::error::Result;
use crate::methods::published::{self, Published};
use crate::methods::{Classifier, Method, Priors, Rule, Scorer, Training, check_fit};
use crate::model::{Encoder, Model, Origin, TrainingText};
use crate::text::{Cleaning, SEGMENTER_VERSION, without_long_numbers};
use crate::vectors::Sparse;

/// What fitting a method gives.
pub struct Fit {
    pub encoder: Encoder,
    pub scorer: Scorer,
    pub rule: Rule,
    pub priors: Priors,
    /// The corpus's row behind each row that can vote; `None` for a line of seed words.
    pub voters: Vec<Option<u32>>,
}

impl Trainer {
    /// Learns from these labelled rows of a [checked](Self::checked) corpus, and under `fused` from its
    /// unlabelled ones. Of any other labelled row only the words take part, in the segmenter's dictionary.
    pub(crate) fn fit_rows(&self, corpus: &Corpus, labelled: &[u32]) -> Result<Model> {
        self.progress.start("reading the words", 0);
        let Fit { encoder, scorer, rule, priors, voters } = match self.parameters.method() {
            Method::Fused => self.fit_fused(corpus, labelled)?,
            _ => self.fit_published(corpus, labelled)?,
        };
        let classifier = Classifier {
            parameters: self.parameters.clone(),
            seed: self.seed,
            priors,
            rule: rule.with(self.limits),
            kind: encoder.kind(),
            scorer,
        };
        let origin = Arc::new(self.origin(corpus, labelled, &voters));
        Ok(Model { labels: corpus.labels.clone(), origin, encoder: Arc::new(encoder), classifier })
    }

    fn fit_published(&self, corpus: &Corpus, labelled: &[u32]) -> Result<Fit> {
        let kind = corpus.examples.items.kind();
        check_fit(kind, labelled.len(), &self.parameters, &self.progress)?;
        let (encoder, rows) = self.encode(corpus, labelled);
        let (truth, labels) = (corpus.truth_of(labelled), corpus.labels.len());
        let training =
            Training { rows: &rows, kind, truth: &truth, labels, parameters: &self.parameters, seed: self.seed };
        Ok(Fit {
            encoder,
            scorer: Scorer::Published(Arc::new(Published::fit(&training, &self.progress)?)),
            rule: published::rule_of(self.parameters.method()),
            priors: Priors::of(&truth, labels),
            voters: labelled.iter().copied().map(Some).collect(),
        })
    }

    /// An encoder for these rows alone, and the rows under it.
    pub(super) fn encode(&self, corpus: &Corpus, rows: &[u32]) -> (Encoder, Sparse) {
        if let Items::Numbers(columns, all) = &corpus.examples.items {
            return (Encoder::Numeric(columns.clone()), all.select(rows));
        }
        let analysis = corpus.examples.analysis(&self.term_settings());
        let mut vocabulary = analysis.vocabulary(rows);
        if let Some(Encoder::Text { vocabulary: inherited, .. }) = self.base.as_ref().map(|model| &*model.encoder) {
            vocabulary = inherited.followed_by(&vocabulary);
        }
        let matrix = analysis.counts.frequencies(rows, &vocabulary);
        (Encoder::Text { cleaning: Cleaning::CURRENT, analyser: analysis.analyser.clone(), vocabulary }, matrix)
    }

    fn origin(&self, corpus: &Corpus, labelled: &[u32], voters: &[Option<u32>]) -> Origin {
        let mut signatures: Vec<_> = corpus.examples.signatures(labelled).into_iter().flatten().collect();
        signatures.extend(self.base.iter().flat_map(|model| model.origin.signatures.iter().flatten()));
        let unlabelled =
            if self.parameters.method() == Method::Fused { corpus.other_unlabelled_rows().len() } else { 0 };
        Origin {
            format: Model::FORMAT,
            weitag_version: env!("CARGO_PKG_VERSION").into(),
            segmenter_version: SEGMENTER_VERSION.into(),
            files: corpus.files.clone(),
            rows: labelled.len() + unlabelled,
            has_seeds: self.seeds.is_some(),
            row_numbers: voters.iter().map(|row| row.map_or(0, |row| row + 1)).collect(),
            text: self.kept_text(corpus, voters),
            signatures: Some(signatures),
        }
    }

    fn kept_text(&self, corpus: &Corpus, voters: &[Option<u32>]) -> TrainingText {
        if !self.keep_examples || corpus.posts().is_empty() {
            return TrainingText::NotKept;
        }
        let mut seed_posts = self.seeds.iter().flat_map(|seeds| seeds.as_posts()).map(|(text, _)| text);
        let mut texts = Vec::with_capacity(voters.len());
        for voter in voters {
            let text =
                voter.map_or_else(|| seed_posts.next().unwrap_or_default(), |row| corpus.posts()[row as usize].clone());
            texts.push(without_long_numbers(&text).unwrap_or(text));
        }
        TrainingText::Kept(texts)
    }
}
