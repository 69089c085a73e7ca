//! Opinions to probabilities: one logistic regression shared by all labels, then a correction for
//! each label from the labels that go with it.

use rayon::prelude::*;

use super::opinions::is_seed_frequency;
use super::panel::Panel;
use super::recalibration::Recalibration;
use super::solvers::logistic::{Block, fit_dense, fit_sparse, sigmoid};
use super::trust::Trust;
use crate::archive::{Loaded, Reader, Writer, require};
use crate::labels::LabelSet;

/// One over the variance of each prior.
const SHARED_PRECISION: f64 = 4.0;
const CORRECTION_PRECISION: f32 = 2.5;
/// Pairs take labels² weights, and with more labels than this there are too few rows for each.
const MAX_PAIRED_LABELS: usize = 128;
/// A label less likely than this says nothing about the others.
const LEAST_PAIRED_PROBABILITY: f32 = 0.05;
/// A probability above this is a sure one.
const SURE: f32 = 0.8;
/// The usual ceiling counts as this many sure probabilities.
const USUAL_CEILING_WEIGHT: f32 = 30.0;
/// The (row, label) pairs in each piece of parallel work.
const BLOCK_PAIRS: usize = 2048;

pub struct Blend {
    labels: usize,
    /// The intercept, then a weight for each feature of the panel.
    shared: Vec<f32>,
    /// What is added to each label's log odds: its bias, then, if labels are paired, what each
    /// label's first probability adds to it.
    corrections: Vec<f32>,
    /// The highest probability: see [`Trust::usual_ceiling`].
    ceiling: f32,
}

#[derive(Default)]
pub struct Scratch {
    log_odds: Vec<f32>,
    inputs: Vec<(usize, f32)>,
}

impl Blend {
    /// From the features of held-out rows, and their labels.
    pub fn fit(rows: &[Vec<f32>], truth: &[LabelSet], panel: &Panel, trust: &Trust, is_paired: bool) -> Self {
        let labels = panel.labels;
        let mut usual = vec![trust.intercept()];
        usual.extend(
            panel.described_features().map(|(kind, feature)| feature.usual_weight * trust.weight_of(kind.learns_from)),
        );
        let block_rows = BLOCK_PAIRS.div_ceil(labels);
        let chunks = rows.par_chunks(block_rows).zip(truth.par_chunks(block_rows));
        let blocks: Vec<Block> = chunks.map(|(rows, truth)| block_of(rows, truth, labels, usual.len())).collect();
        let mut blend = Self {
            labels,
            shared: fit_dense(&blocks, &usual, SHARED_PRECISION),
            corrections: Vec::new(),
            ceiling: 1.0,
        };
        blend.corrections = blend.fit_corrections(rows, truth, is_paired && labels <= MAX_PAIRED_LABELS);
        if let Some(usual) = trust.usual_ceiling() {
            blend.ceiling = blend.fit_ceiling(rows, truth, trust.topics, usual);
        }
        blend
    }

    /// How often the sure scores of the held-out rows are right, over how often they claim to be.
    fn fit_ceiling(&self, rows: &[Vec<f32>], truth: &[LabelSet], topics: usize, usual: f32) -> f32 {
        let (mut right, mut claimed) = (USUAL_CEILING_WEIGHT * usual, USUAL_CEILING_WEIGHT);
        for (probabilities, set) in self.probabilities_of_all(rows, topics).iter().zip(truth) {
            for (label, &probability) in (0..).zip(probabilities).filter(|&(_, &probability)| probability > SURE) {
                right += f32::from(set.contains(&label));
                claimed += probability;
            }
        }
        (right / claimed).min(1.0)
    }

    pub fn recalibrate(&mut self, change: &Recalibration, panel: &Panel, topics: usize) {
        for weight in self.shared.iter_mut().chain(&mut self.corrections) {
            *weight *= change.slope;
        }
        self.shared[0] += change.shift;
        for ((kind, feature), weight) in panel.described_features().zip(&mut self.shared[1..]) {
            if is_seed_frequency(kind, feature) {
                *weight += change.seed_weight;
            }
        }
        let width = self.correction_width();
        for weights in self.corrections.chunks_mut(width).take(topics) {
            if let Some(weight) = weights.get_mut(1 + topics) {
                *weight += change.no_topic_weight;
            }
        }
    }

    /// How many of the corrections each label has.
    #[inline]
    fn correction_width(&self) -> usize {
        self.corrections.len() / self.labels
    }

    pub fn ceiling(&self) -> f32 {
        self.ceiling
    }

    pub fn with_ceiling(self, ceiling: f32) -> Self {
        Self { ceiling, ..self }
    }

    fn fit_corrections(&self, rows: &[Vec<f32>], truth: &[LabelSet], is_paired: bool) -> Vec<f32> {
        let mut log_odds = vec![Vec::new(); rows.len()];
        let mut by_input = vec![Vec::new(); if is_paired { self.labels + 1 } else { 1 }];
        let mut inputs = Vec::new();
        for (at, (features, log_odds)) in rows.iter().zip(&mut log_odds).enumerate() {
            self.shared_log_odds(features, log_odds);
            correction_inputs(log_odds, is_paired, &mut inputs);
            for &(input, value) in &inputs {
                by_input[input].push((at, value));
            }
        }
        let fit_label = |label: usize| {
            let targets: Vec<f32> = truth.iter().map(|set| set.contains(&(label as u32)).into()).collect();
            fit_sparse(log_odds.iter().map(|row| row[label]).collect(), &targets, &by_input, CORRECTION_PRECISION)
        };
        (0..self.labels).into_par_iter().flat_map_iter(fit_label).collect()
    }

    fn shared_log_odds(&self, features: &[f32], log_odds: &mut Vec<f32>) {
        log_odds.clear();
        log_odds.resize(self.labels, self.shared[0]);
        for (values, weight) in features.chunks(self.labels).zip(&self.shared[1..]) {
            for (sum, value) in log_odds.iter_mut().zip(values) {
                *sum += weight * value;
            }
        }
    }

    /// Fills in the probabilities of as many labels as `probabilities` has room for.
    pub fn probabilities(&self, features: &[f32], scratch: &mut Scratch, probabilities: &mut [f32]) {
        let Scratch { log_odds, inputs } = scratch;
        let width = self.correction_width();
        self.shared_log_odds(features, log_odds);
        correction_inputs(log_odds, width > 1, inputs);
        for ((probability, log_odds), weights) in
            probabilities.iter_mut().zip(log_odds).zip(self.corrections.chunks(width))
        {
            let correction: f32 = inputs.iter().map(|&(input, value)| weights[input] * value).sum();
            *probability = self.ceiling * sigmoid(*log_odds + correction);
        }
    }

    /// For each row, the probabilities of the first `labels` labels.
    pub fn probabilities_of_all(&self, rows: &[Vec<f32>], labels: usize) -> Vec<Vec<f32>> {
        let of_row = |scratch: &mut Scratch, features: &Vec<f32>| {
            let mut probabilities = vec![0.0; labels];
            self.probabilities(features, scratch, &mut probabilities);
            probabilities
        };
        rows.par_iter().map_init(Scratch::default, of_row).collect()
    }

    pub fn save(&self, mut out: Writer, panel: &Panel) {
        out.value("intercept", self.shared[0]);
        for ((kind, feature), weight) in panel.described_features().zip(&self.shared[1..]) {
            out.part(kind.name).value(feature.name, weight);
        }
        out.value("ceiling", self.ceiling);
        out.floats("corrections", self.corrections.iter().copied());
    }

    pub fn load(saved: Reader, panel: &Panel) -> Loaded<Self> {
        let labels = panel.labels;
        let mut shared = vec![saved.value("intercept")?];
        for (kind, feature) in panel.described_features() {
            // A feature that was added after the model was saved counts for nothing.
            let weights = saved.part(kind.name);
            shared.push(if weights.has(feature.name) { weights.value(feature.name)? } else { 0.0 });
        }
        let corrections = saved.floats("corrections")?;
        require(labels > 0 && [labels, labels * (labels + 1)].contains(&corrections.len()))?;
        let ceiling = saved.value("ceiling")?;
        require(ceiling > 0.0 && ceiling <= 1.0 && shared.iter().copied().all(f32::is_finite))?;
        Ok(Self { labels, shared, corrections, ceiling })
    }
}

/// Each (row, label) pair as an example, whose first input is the constant 1.
fn block_of(rows: &[Vec<f32>], truth: &[LabelSet], labels: usize, width: usize) -> Block {
    let mut block = Block { inputs: vec![Vec::new(); width], targets: vec![0.0; rows.len() * labels] };
    block.inputs[0] = vec![1.0; block.targets.len()];
    for (at, (features, set)) in rows.iter().zip(truth).enumerate() {
        for (input, values) in block.inputs[1..].iter_mut().zip(features.chunks(labels)) {
            input.extend(values);
        }
        for &label in set {
            block.targets[at * labels + label as usize] = 1.0;
        }
    }
    block
}

/// Fills `inputs` with those of a correction: the constant 1, and each likely label's probability.
fn correction_inputs(log_odds: &[f32], is_paired: bool, inputs: &mut Vec<(usize, f32)>) {
    inputs.clear();
    inputs.push((0, 1.0));
    if !is_paired {
        return;
    }
    let least = (LEAST_PAIRED_PROBABILITY / (1.0 - LEAST_PAIRED_PROBABILITY)).ln();
    for (label, &log_odds) in log_odds.iter().enumerate() {
        if log_odds > least {
            inputs.push((label + 1, sigmoid(log_odds) - LEAST_PAIRED_PROBABILITY));
        }
    }
}
