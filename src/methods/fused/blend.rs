//! Evidence to probabilities: one logistic regression shared by all labels, then a correction for
//! each label from the labels that go with it. Both minimise the log loss under a Gaussian prior.

use ndarray::{Array1, Array2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::evidence::{FEATURES, Features};
use crate::dataset::LabelSet;
use crate::methods::{Part, Settings};

/// The centre of the prior: weights that serve when there are too few rows to learn any.
const USUAL_WEIGHTS: Features = [-1.7, 1.8, 1.0, 0.3, 0.15, -0.9, 2.3, -0.5];
/// One over the prior's variance.
const SHARED_PRECISION: f64 = 4.0;
const CORRECTION_PRECISION: f32 = 2.5;
const NEWTON_STEPS: usize = 12;
const SWEEPS: usize = 6;
/// Pairs take labels² weights, and with more labels than this there are too few rows for each.
const MAX_PAIRED_LABELS: usize = 128;
/// A label less likely than this says nothing about the others.
const LEAST_TELLING: f32 = 0.05;

#[derive(Clone, Serialize, Deserialize)]
pub struct Blend {
    shared: Features,
    /// For each label: its bias, then what each label's first probability adds to its log odds.
    corrections: Vec<Vec<f32>>,
}

#[inline]
fn sigmoid(log_odds: f32) -> f32 {
    // Short of where single precision rounds to 0 or 1 and loses the ranking.
    1.0 / (1.0 + (-log_odds.clamp(-60.0, 15.0)).exp())
}

#[inline]
fn dot(a: &Features, b: &Features) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The inputs of a correction: the constant 1, and each likely label's probability.
fn telling(log_odds: &[f32], is_paired: bool) -> Vec<(usize, f32)> {
    let least = (LEAST_TELLING / (1.0 - LEAST_TELLING)).ln();
    let likely = (1..).zip(log_odds).filter(|&(_, &log_odds)| is_paired && log_odds > least);
    std::iter::once((0, 1.0))
        .chain(likely.map(|(input, &log_odds)| (input, sigmoid(log_odds) - LEAST_TELLING)))
        .collect()
}

impl Blend {
    pub fn fit(rows: &[Vec<Features>], truth: &[LabelSet], labels: usize, settings: &Settings) -> Self {
        let shared = fit_shared(rows, truth);
        let log_odds: Vec<Vec<f32>> =
            rows.par_iter().map(|row| row.iter().map(|features| dot(&shared, features)).collect()).collect();
        let is_paired = settings.has(Part::Pairs) && labels <= MAX_PAIRED_LABELS;
        let mut inputs = vec![Vec::new(); if is_paired { labels + 1 } else { 1 }];
        for (row, log_odds) in log_odds.iter().enumerate() {
            telling(log_odds, is_paired).into_iter().for_each(|(input, value)| inputs[input].push((row, value)));
        }
        let correct = |label: usize| {
            let is_true: Vec<f32> = truth.iter().map(|set| set.contains(&(label as u32)).into()).collect();
            fit_correction(log_odds.iter().map(|row| row[label]).collect(), &is_true, &inputs)
        };
        Self { shared, corrections: (0..labels).into_par_iter().map(correct).collect() }
    }

    pub fn probabilities(&self, row: &[Features]) -> Vec<f32> {
        let mut log_odds: Vec<f32> = row.iter().map(|features| dot(&self.shared, features)).collect();
        let inputs = telling(&log_odds, self.corrections[0].len() > 1);
        for (log_odds, weights) in log_odds.iter_mut().zip(&self.corrections) {
            *log_odds = sigmoid(*log_odds + inputs.iter().map(|&(input, value)| weights[input] * value).sum::<f32>());
        }
        log_odds
    }

    pub fn is_sound(&self, labels: usize) -> bool {
        self.corrections.len() == labels
            && [1, labels + 1].iter().any(|&inputs| self.corrections.iter().all(|weights| weights.len() == inputs))
    }
}

/// The log loss at some weights, with its gradient and Hessian.
struct Slope {
    loss: f64,
    gradient: Array1<f64>,
    hessian: Array2<f64>,
}

/// Newton's method, which steps back halfway whenever the loss has risen.
fn fit_shared(rows: &[Vec<Features>], truth: &[LabelSet]) -> Features {
    let (mut best, mut least_loss, mut weights) = (USUAL_WEIGHTS, f64::INFINITY, USUAL_WEIGHTS);
    for _ in 0..NEWTON_STEPS {
        let slope = slope_at(&weights, rows, truth);
        if slope.loss < least_loss {
            let has_settled = least_loss - slope.loss < 1e-4 * slope.loss;
            (best, least_loss) = (weights, slope.loss);
            if has_settled {
                break;
            }
            weights
                .iter_mut()
                .zip(solve(slope.hessian, slope.gradient))
                .for_each(|(weight, step)| *weight -= step as f32);
        } else {
            weights = std::array::from_fn(|at| (weights[at] + best[at]) / 2.0);
        }
    }
    best
}

fn slope_at(weights: &Features, rows: &[Vec<Features>], truth: &[LabelSet]) -> Slope {
    let of_chunk = |(rows, truth): (&[Vec<Features>], &[LabelSet])| {
        let (mut loss, mut gradient, mut hessian) = (0.0, [0.0; FEATURES], [[0.0; FEATURES]; FEATURES]);
        for (row, set) in rows.iter().zip(truth) {
            for (label, features) in (0..).zip(row) {
                let (probability, is_true) = (sigmoid(dot(weights, features)), set.contains(&label));
                let error = probability - f32::from(is_true);
                loss -= f64::from(if is_true { probability } else { 1.0 - probability }.ln());
                gradient.iter_mut().zip(features).for_each(|(sum, feature)| *sum += error * feature);
                let curvature = probability * (1.0 - probability);
                for (sums, outer) in hessian.iter_mut().zip(features) {
                    sums.iter_mut().zip(features).for_each(|(sum, inner)| *sum += curvature * outer * inner);
                }
            }
        }
        (loss, gradient, hessian)
    };
    let precision = SHARED_PRECISION;
    let offsets = Array1::from_shape_fn(FEATURES, |at| f64::from(weights[at] - USUAL_WEIGHTS[at]));
    let mut slope = Slope {
        loss: 0.5 * precision * offsets.dot(&offsets),
        gradient: offsets * precision,
        hessian: Array2::eye(FEATURES) * precision,
    };
    // Summed in a fixed order, whatever the number of threads.
    for (loss, gradient, hessian) in rows.par_chunks(128).zip(truth.par_chunks(128)).map(of_chunk).collect::<Vec<_>>() {
        slope.loss += loss;
        slope.gradient.iter_mut().zip(gradient).for_each(|(sum, more)| *sum += f64::from(more));
        slope.hessian.iter_mut().zip(hessian.as_flattened()).for_each(|(sum, &more)| *sum += f64::from(more));
    }
    slope
}

/// Gauss–Jordan elimination. The matrix is positive definite, so no pivoting is needed.
fn solve(mut matrix: Array2<f64>, mut right: Array1<f64>) -> Array1<f64> {
    for pivot in 0..right.len() {
        let pivot_row = matrix.row(pivot).to_owned();
        for row in (0..right.len()).filter(|&row| row != pivot) {
            let factor = matrix[(row, pivot)] / pivot_row[pivot];
            matrix.row_mut(row).scaled_add(-factor, &pivot_row);
            right[row] -= factor * right[pivot];
        }
    }
    right / matrix.diag()
}

/// One label's correction, by a Newton step on one weight at a time. `inputs` lists each input's rows.
fn fit_correction(mut log_odds: Vec<f32>, is_true: &[f32], inputs: &[Vec<(usize, f32)>]) -> Vec<f32> {
    let mut weights = vec![0.0_f32; inputs.len()];
    for _ in 0..SWEEPS {
        for (weight, rows) in weights.iter_mut().zip(inputs) {
            let (mut gradient, mut curvature) = (CORRECTION_PRECISION * *weight, CORRECTION_PRECISION);
            for &(row, value) in rows {
                let probability = sigmoid(log_odds[row]);
                gradient += (probability - is_true[row]) * value;
                curvature += probability * (1.0 - probability) * value * value;
            }
            let step = (gradient / curvature).clamp(-1.0, 1.0);
            *weight -= step;
            rows.iter().for_each(|&(row, value)| log_odds[row] -= step * value);
        }
    }
    weights
}
