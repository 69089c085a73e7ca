//! The labelled rows that are measured on.

use super::{Design, Outcome, Protocol};
use crate::copies::Signatures;
use crate::corpus::Corpus;
use crate::error::{DataFault, Error, Result};
use crate::labels::LabelSet;
use crate::methods::{Parameters, Scored};
use crate::metrics::Tally;
use crate::progress::Progress;
use crate::wording::listing;

pub struct TestRows {
    /// The labelled rows alone, with the labels of training first.
    pub corpus: Corpus,
    pub truth: Vec<LabelSet>,
    /// Each row's place in the corpus that it was given in.
    pub places: Vec<u32>,
    /// The rows that each fold tests.
    pub folds: Vec<Vec<u32>>,
    pub seed: u64,
    pub design: Design,
}

impl TestRows {
    /// The labelled rows of `given`, as one fold.
    pub fn held_out(given: &Corpus, training_labels: &[String], seed: u64) -> Result<Self> {
        let corpus = labelled_part(given).with_label_order(training_labels)?;
        if corpus.is_empty() {
            let problem = "no row is labelled, so there is nothing to measure on; label some rows";
            return Err(Error::unsuitable(DataFault::TooFewRows, problem));
        }
        let rows = corpus.labelled_rows();
        let design = Design {
            protocol: Protocol::HoldOut,
            folds: 1,
            training_rows: 0,
            unlabelled_rows: 0,
            has_seeds: false,
            test_rows: rows.len(),
            labels: corpus.labels.clone(),
            twins: None,
        };
        Ok(Self {
            truth: corpus.truth_of(&rows),
            corpus,
            places: given.labelled_rows(),
            folds: vec![rows],
            seed,
            design,
        })
    }

    /// Returns for each row whether it has one.
    pub fn count_twins(&mut self, training: &Signatures, progress: &Progress) -> Vec<bool> {
        let signatures = self.corpus.examples.signatures(&self.corpus.labelled_rows());
        let has_twin: Vec<bool> = signatures
            .iter()
            .map(|row| row.as_ref().is_some_and(|signature| training.has_near_copy(signature)))
            .collect();
        let twins = has_twin.iter().filter(|&&has_twin| has_twin).count();
        let caution = if twins > 0 { ", which flatters the figures" } else { "" };
        let rows = self.truth.len();
        progress.note(format!("{twins} of {rows} test rows have a twin (a near copy) in training{caution}"));
        self.design.twins = Some(twins);
        has_twin
    }

    pub fn warn_of_unseen_labels(&self, is_seen: impl Fn(usize) -> bool, progress: &Progress) {
        let counts = self.corpus.label_counts();
        let unseen = (0..counts.len()).filter(|&label| counts[label] > 0 && !is_seen(label));
        let names = listing(unseen.map(|label| &self.corpus.labels[label]));
        if !names.is_empty() {
            progress.warn(format!("test labels that training never saw, which count as missed: {names}"));
        }
    }

    /// `scored` has the results of each fold.
    pub fn outcome(&self, parameters: &Parameters, scored: &[Scored]) -> Outcome {
        let mut folds = Vec::with_capacity(scored.len());
        for (rows, scored) in self.folds.iter().zip(scored) {
            let mut tally = Tally::new(self.corpus.labels.len());
            for (at, &row) in rows.iter().enumerate() {
                tally.add(scored.row(at), &scored.tags[at], &self.truth[row as usize]);
            }
            folds.push(tally.figures());
        }
        Outcome { parameters: parameters.clone(), folds }
    }
}

/// A corpus without its unlabelled rows. One that has none keeps the work that was done on it.
pub fn labelled_part(corpus: &Corpus) -> Corpus {
    if corpus.labelled() == corpus.len() { corpus.clone() } else { corpus.select(&corpus.labelled_rows()) }
}
