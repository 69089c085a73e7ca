//! `fused`: linear evidence and a Gaussian-weighted neighbour vote, blended into probabilities.
//!
//! The blend and the rule for tags are learnt from evidence about rows that were held out.

mod blend;
mod evidence;
mod numeric;
mod statistics;
mod svm;
mod thresholds;
mod vote;
mod weights;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::blend::Blend;
use self::evidence::{Evidence, Style};
use self::numeric::Recoding;
use super::{Rule, Settings, Training, Voter};
use crate::dataset::LabelSet;
use crate::folds::{Split, group_count, pick, stratified};
use crate::progress::Progress;
use crate::vectors::{Entry, Kind, Sparse};

const FOLDS: usize = 5;
/// The blend has few parameters. Past this many held-out rows, or (row, label) pairs, more add nothing.
const ENOUGH_ROWS: usize = 6000;
const ENOUGH_PAIRS: usize = 600_000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Fused {
    recoding: Option<Recoding>,
    evidence: Evidence,
    blend: Blend,
}

impl Fused {
    pub fn fit(training: &Training, settings: &Settings, progress: &Progress) -> (Self, Rule) {
        let recoding = (training.kind == Kind::Numeric).then(|| Recoding::fit(training.rows));
        let recoded = recoding.as_ref().map(|recoding| training.rows.map_rows(|row, out| *out = recoding.apply(row)));
        let style = recoding.as_ref().map_or(Style::Counts, Recoding::style);
        let (truth, labels) = with_no_topic_label(training);
        let all = Training { rows: recoded.as_ref().unwrap_or(training.rows), truth: &truth, labels, ..*training };

        let splits = enough_splits(&all);
        progress.start("training", (splits.len() + 1) * labels.div_ceil(svm::LANES));
        let learn_blend = || {
            let (blend, rows, mut probabilities) = learn_held_out(&all, &splits, style, settings, progress);
            probabilities.iter_mut().for_each(|row| row.truncate(training.labels));
            (blend, thresholds::learn(&probabilities, &pick(training.truth, &rows), labels > training.labels))
        };
        let every_row: Vec<u32> = (0..truth.len() as u32).collect();
        let ((blend, rule), evidence) =
            rayon::join(learn_blend, || Evidence::fit(&all, &every_row, style, settings, progress));
        (Self { recoding, evidence, blend }, rule)
    }

    pub fn score(&self, row: &[Entry], scores: &mut [f32]) {
        let recoded = self.recoding.as_ref().map(|recoding| recoding.apply(row));
        let probabilities = self.blend.probabilities(&self.evidence.features(recoded.as_deref().unwrap_or(row)));
        scores.copy_from_slice(&probabilities[..scores.len()]);
    }

    pub fn voters(&self, row: &[Entry]) -> Vec<Voter> {
        self.evidence.voters(row)
    }

    pub fn voters_labels(&self) -> &[LabelSet] {
        self.evidence.vote.as_ref().map_or(&[], |vote| &vote.truth)
    }

    pub fn is_sound(&self, labels: usize, rows: usize) -> bool {
        let own_labels = self.evidence.labels();
        (labels..=labels + 1).contains(&own_labels)
            && self.evidence.is_sound(rows)
            && self.blend.is_sound(own_labels)
            && self.recoding.as_ref().is_none_or(Recoding::is_sound)
    }
}

/// The probabilities of each post that can be held out, from evidence that has not seen it.
pub fn held_out_probabilities(training: &Training, settings: &Settings) -> Vec<Option<Vec<f32>>> {
    let (truth, labels) = with_no_topic_label(training);
    let all = Training { truth: &truth, labels, ..*training };
    let (_, rows, probabilities) =
        learn_held_out(&all, &splits(&all, FOLDS), Style::Counts, settings, &Progress::default());
    let mut by_row = vec![None; truth.len()];
    rows.into_iter().zip(probabilities).for_each(|(row, probabilities)| by_row[row as usize] = Some(probabilities));
    by_row
}

/// "No topic" competes as a label of its own, after the user's, if any row has it.
fn with_no_topic_label(training: &Training) -> (Vec<LabelSet>, usize) {
    let or_no_topic = |set: &LabelSet| if set.is_empty() { vec![training.labels as u32] } else { set.clone() };
    (
        training.truth.iter().map(or_no_topic).collect(),
        training.labels + usize::from(training.truth.iter().any(Vec::is_empty)),
    )
}

/// The blend that suits the held-out rows, those rows, and their probabilities under it.
fn learn_held_out(
    training: &Training,
    splits: &[Split],
    style: Style,
    settings: &Settings,
    progress: &Progress,
) -> (Blend, Vec<u32>, Vec<Vec<f32>>) {
    let read_held_out = |split: &Split| {
        let evidence = Evidence::fit(training, &split.train, style, settings, progress);
        split.test.par_iter().map(|&row| evidence.features(training.rows.row(row as usize))).collect::<Vec<_>>()
    };
    let features: Vec<_> = splits.par_iter().flat_map(read_held_out).collect();
    let rows: Vec<u32> = splits.iter().flat_map(|split| split.test.iter().copied()).collect();
    let blend = Blend::fit(&features, &pick(training.truth, &rows), training.labels, settings);
    let probabilities = features.par_iter().map(|features| blend.probabilities(features)).collect();
    (blend, rows, probabilities)
}

/// A cross-validation that tests readable rows only; none if there are too few groups for one.
fn splits(training: &Training, folds: usize) -> Vec<Split> {
    let (rows, folds) = (training.groups.len(), folds.min(group_count(training.groups)));
    if folds < 2 {
        return Vec::new();
    }
    let mut splits = stratified(&training.truth[..rows], training.labels, training.groups, folds, training.seed);
    for split in &mut splits {
        split.train.extend(rows as u32..training.truth.len() as u32);
        split.test.retain(|&row| training.kind.is_readable(training.rows.row(row as usize)));
    }
    splits
}

/// As many folds of a cross-validation as it takes to hold out enough rows.
fn enough_splits(training: &Training) -> Vec<Split> {
    let rows = training.groups.len().max(1);
    let enough = ENOUGH_ROWS.min(ENOUGH_PAIRS / training.labels);
    let folds = (rows / enough).clamp(FOLDS, 4 * FOLDS);
    let mut splits = splits(training, folds);
    splits.truncate((enough * folds / rows).max(1));
    for split in &mut splits {
        split.test = split.test.iter().copied().step_by((split.test.len() / enough).max(1)).collect();
    }
    splits
}

/// Some rows of a matrix, with their labels.
#[derive(Clone, Copy)]
struct Sample<'a> {
    all: &'a Sparse,
    chosen: &'a [u32],
    truth: &'a [LabelSet],
    labels: usize,
    width: usize,
}

impl<'a> Sample<'a> {
    fn size(&self) -> usize {
        self.chosen.len()
    }

    fn row(&self, at: usize) -> &'a [Entry] {
        self.all.row(self.chosen[at] as usize)
    }
}
