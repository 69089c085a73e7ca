//! A linear SVM for each label, sixteen labels at a time.
//!
//! Minimises ½|w|² + C·Σ max(0, 1 − y·w·x)² by dual coordinate descent (Hsieh et al., 2008). For
//! each label, each term is scaled by the size of its log odds ratio (after Wang and Manning, 2012).
//! The labels of a block lie side by side in memory, so one pass over a row serves them all.

use std::ops::Range;

use multiversion::multiversion;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256Plus;

use super::Sample;
use super::evidence::Style;
use super::statistics::{Factors, Statistics, inverse_length};
use crate::vectors::{Entry, coarse};

pub const LANES: usize = 16;
const C: f32 = 0.35;
const RIDGE: f32 = 0.5 / C;
/// The blend gains nothing from a solution more exact than this gives.
const PASSES: usize = 7;
/// Dense rows are far from orthogonal, and take longer to settle.
const MEASUREMENT_PASSES: usize = 30;
const CLEAR_MARGIN: f32 = 0.2;
/// The scale of a term that leaves a label's odds as they are.
const LEAST_SCALE: f32 = 0.3;
/// Dropping the weights below this halves the model, and costs under 0.001 of average precision.
const NEGLIGIBLE: f32 = 0.04;

type Lanes = [f32; LANES];

/// One term, for each label of the block. Both halves act on the raw frequency.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Column {
    weights: Lanes,
    squared_scales: Lanes,
}

/// One training row, for each label of the block.
struct Dual {
    alphas: Lanes,
    /// +1 or −1, and 0 in a lane that has no label.
    signs: Lanes,
    curvatures: Lanes,
    inverse_length: f32,
}

/// One label's weights on raw frequencies, without the negligible ones, and its bias.
pub struct Hyperplane {
    pub weights: Vec<Entry>,
    pub bias: f32,
}

pub fn train_block(
    sample: &Sample,
    statistics: &Statistics,
    labels: Range<usize>,
    style: Style,
    seed: u64,
) -> Vec<Hyperplane> {
    let mut columns = scaled_columns(statistics, &labels, style);
    let mut duals: Vec<Dual> = (0..sample.size())
        .map(|at| {
            let mut signs: Lanes = std::array::from_fn(|lane| if lane < labels.len() { -1.0 } else { 0.0 });
            sample.truth[at]
                .iter()
                .filter(|&&label| labels.contains(&(label as usize)))
                .for_each(|&label| signs[label as usize - labels.start] = 1.0);
            Dual { alphas: [0.0; LANES], signs, curvatures: [0.0; LANES], inverse_length: 1.0 }
        })
        .collect();
    if style == Style::Counts {
        for (at, dual) in duals.iter_mut().enumerate() {
            dual.inverse_length = inverse_length(sample.row(at), |term| statistics.factors[term as usize].svm);
        }
    }
    let mut biases = [0.0; LANES];
    let mut order: Vec<u32> = (0..sample.size() as u32).collect();
    let mut random = Xoshiro256Plus::seed_from_u64(seed);
    let passes = if style == Style::Counts { PASSES } else { MEASUREMENT_PASSES };
    for pass in 0..passes {
        order.shuffle(&mut random);
        let margin = if pass == 0 { f32::INFINITY } else { CLEAR_MARGIN };
        // A row that lies well outside every margin will hardly come back, and is not visited again.
        order.retain(|&at| {
            step(sample.row(at as usize), &mut duals[at as usize], &mut columns, &mut biases, pass == 0) < margin
        });
    }

    let mut planes: Vec<Hyperplane> =
        biases.iter().take(labels.len()).map(|&bias| Hyperplane { weights: Vec::new(), bias }).collect();
    let negligible = if style == Style::Counts { NEGLIGIBLE } else { 0.0 };
    for ((term, column), factors) in (0..).zip(&columns).zip(&statistics.factors) {
        let least = negligible * factors.svm;
        for (plane, &weight) in planes.iter_mut().zip(&column.weights).filter(|(_, weight)| weight.abs() > least) {
            plane.weights.push((term, coarse(weight)));
        }
    }
    planes
}

fn scaled_columns(statistics: &Statistics, labels: &Range<usize>, style: Style) -> Vec<Column> {
    let of_scales = |squared_scales| Column { weights: [0.0; LANES], squared_scales };
    if style == Style::Measurements {
        return vec![of_scales([1.0; LANES]); statistics.factors.len()];
    }
    let squared_scale = |label: usize, rows: f32, df: u32| {
        (statistics.odds_ratio(label, rows, df as f32).ln().abs() + LEAST_SCALE).powi(2)
    };
    // Most terms are rare and never meet most labels, which leaves few distinct values to work out.
    let unmet = |df: u32| -> Lanes {
        std::array::from_fn(|lane| if lane < labels.len() { squared_scale(labels.start + lane, 0.0, df) } else { 0.0 })
    };
    let rare: Vec<Lanes> = (0..64).map(unmet).collect();
    let terms = statistics.document_frequencies.iter().zip(&statistics.factors);
    let column = |(&df, factors): (&u32, &Factors)| {
        of_scales(rare.get(df as usize).copied().unwrap_or_else(|| unmet(df)).map(|scale| scale * factors.svm.powi(2)))
    };
    let mut columns: Vec<Column> = terms.map(column).collect();
    for (lane, label) in labels.clone().enumerate() {
        for occurrence in &statistics.by_label[label] {
            let term = occurrence.term as usize;
            let scale = squared_scale(label, occurrence.rows, statistics.document_frequencies[term]);
            columns[term].squared_scales[lane] = scale * statistics.factors[term].svm.powi(2);
        }
    }
    columns
}

/// Solves for one row's dual variables. Returns how far beyond its nearest margin the row lies.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn step(row: &[Entry], dual: &mut Dual, columns: &mut [Column], biases: &mut Lanes, is_first: bool) -> f32 {
    let mut products = [0.0; LANES];
    for &(term, value) in row {
        let column = &columns[term as usize];
        (0..LANES).for_each(|lane| products[lane] += value * column.weights[lane]);
    }
    if is_first {
        let mut squares = [0.0; LANES];
        for &(term, value) in row {
            let column = &columns[term as usize];
            (0..LANES).for_each(|lane| squares[lane] += value * value * column.squared_scales[lane]);
        }
        dual.curvatures = squares.map(|square| square * dual.inverse_length.powi(2) + 1.0 + RIDGE);
    }
    let (mut moves, mut slack) = ([0.0; LANES], f32::INFINITY);
    for lane in 0..LANES {
        let (sign, alpha) = (dual.signs[lane], dual.alphas[lane]);
        let gradient = sign * (products[lane] * dual.inverse_length + biases[lane]) - 1.0 + RIDGE * alpha;
        dual.alphas[lane] = (alpha - gradient / dual.curvatures[lane]).max(0.0) * sign.abs();
        moves[lane] = (dual.alphas[lane] - alpha) * sign;
        biases[lane] += moves[lane];
        slack = slack.min(if sign == 0.0 {
            f32::INFINITY
        } else if alpha > 0.0 {
            0.0
        } else {
            gradient
        });
    }
    if moves.iter().any(|&change| change != 0.0) {
        let moves = moves.map(|change| change * dual.inverse_length);
        for &(term, value) in row {
            let column = &mut columns[term as usize];
            (0..LANES).for_each(|lane| column.weights[lane] += value * moves[lane] * column.squared_scales[lane]);
        }
    }
    slack
}
