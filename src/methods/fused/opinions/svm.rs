//! A linear SVM for each label, in which each term is scaled, for that label, by the size of its
//! log odds ratio (after Wang and Manning, 2012).

use std::ops::Range;

use rayon::prelude::*;

use super::{Feature, Fitted, LearnsFrom, Opinion, OpinionKind, Sums, leads_over_rest};
use crate::archive::{Loaded, Reader, Writer};
use crate::methods::Part;
use crate::methods::fused::inputs::{Inputs, TrainingSet, Values};
use crate::methods::fused::solvers::svm::{Column, Example, LANES, solve};
use crate::methods::fused::statistics::{Statistics, inverse_length, inverse_root};
use crate::vectors::{Entry, to_half_precision};

pub const KIND: OpinionKind =
    OpinionKind { name: "svm", learns_from: LearnsFrom::Labels, fit: |inputs| fit(inputs.labelled?, inputs), load };
pub const INFERRED: OpinionKind = OpinionKind {
    name: "inferred_svm",
    learns_from: LearnsFrom::InferredLabels,
    fit: |inputs| fit(inputs.inferred?, inputs),
    load,
};

const COST: f32 = 0.35;
/// Missing a row of a label rarer than this costs more, or the hyperplane would all but ignore the label.
const RARE_SHARE: f32 = 0.05;
/// A mild IDF, as each term is scaled by label as well.
const IDF_POWER: f32 = 0.4;
/// The scale of a term that leaves a label's odds as they are.
const LEAST_SCALE: f32 = 0.3;
/// The blend gains nothing from a solution more exact than this gives.
const PASSES: usize = 7;
/// Dense rows are far from orthogonal, and take longer to settle.
const MEASUREMENT_PASSES: usize = 30;
/// Dropping the weights below this halves the model, and costs under 0.001 of average precision.
const NEGLIGIBLE: f32 = 0.04;

struct Svm {
    /// What each term is multiplied by before a row is scaled to length 1. Measurements are taken as they are.
    factors: Option<Vec<f32>>,
    biases: Vec<f32>,
}

/// One label's weights on raw frequencies, and its bias.
struct Hyperplane {
    weights: Vec<Entry>,
    bias: f32,
}

fn fit(set: &TrainingSet, inputs: &Inputs) -> Option<Fitted> {
    if !inputs.parameters.keeps(Part::Svm) {
        return None;
    }
    let factors =
        (inputs.values == Values::Counts).then(|| set.statistics.map_idf(|idf| to_half_precision(idf.powf(IDF_POWER))));
    let blocks = (0..set.labels).into_par_iter().step_by(LANES).map(|first| first..set.labels.min(first + LANES));
    let planes: Vec<Hyperplane> =
        blocks.flat_map_iter(|labels| fit_block(set, labels, factors.as_deref(), inputs)).collect();
    let biases = planes.iter().map(|plane| plane.bias).collect();
    let term_weights = planes.into_iter().map(|plane| plane.weights).collect();
    Some(Fitted { opinion: Box::new(Svm { factors, biases }), term_weights })
}

fn fit_block(set: &TrainingSet, labels: Range<usize>, factors: Option<&[f32]>, inputs: &Inputs) -> Vec<Hyperplane> {
    let statistics = &set.statistics;
    let (mut columns, passes) = match factors {
        Some(factors) => (scaled_columns(statistics, &labels, factors), PASSES),
        None => (vec![Column::new([1.0; LANES]); statistics.idf.len()], MEASUREMENT_PASSES),
    };
    let positive_costs: Vec<f32> =
        statistics.priors.iter().map(|prior| COST * (RARE_SHARE / prior).max(1.0).sqrt()).collect();
    let examples = (0..set.size()).map(|at| example(set, at, &labels, factors, &positive_costs)).collect();
    let passes = if inputs.progress.is_cancelled() { 0 } else { passes };
    let biases = solve(examples, &mut columns, passes, inputs.seed);
    inputs.progress.advance(1);

    let mut planes: Vec<Hyperplane> =
        biases[..labels.len()].iter().map(|&bias| Hyperplane { weights: Vec::new(), bias }).collect();
    for (term, column) in columns.iter().enumerate() {
        let least = factors.map_or(0.0, |factors| NEGLIGIBLE * factors[term]);
        for (plane, &weight) in planes.iter_mut().zip(&column.weights) {
            if weight.abs() > least {
                plane.weights.push((term as u32, to_half_precision(weight)));
            }
        }
    }
    planes
}

fn example<'a>(
    set: &TrainingSet<'a>,
    at: usize,
    labels: &Range<usize>,
    factors: Option<&[f32]>,
    positive_costs: &[f32],
) -> Example<'a> {
    let mut signs = [0.0; LANES];
    let mut costs = [COST; LANES];
    signs[..labels.len()].fill(-1.0);
    for &label in set.truth[at].iter().filter(|&&label| labels.contains(&(label as usize))) {
        signs[label as usize - labels.start] = 1.0;
        costs[label as usize - labels.start] = positive_costs[label as usize];
    }
    let row = set.row(at);
    Example::new(row, factors.map_or(1.0, |factors| inverse_length(row, factors)), signs, costs)
}

fn scaled_columns(statistics: &Statistics, labels: &Range<usize>, factors: &[f32]) -> Vec<Column> {
    // Most terms never meet most labels, so each starts as if it met none.
    let mut columns = statistics.map_document_frequency(|df| {
        let mut squared_scales = [0.0; LANES];
        for (scale, label) in squared_scales.iter_mut().zip(labels.clone()) {
            *scale = squared_scale(statistics, label, 0.0, df);
        }
        Column::new(squared_scales)
    });
    for (lane, label) in labels.clone().enumerate() {
        for occurrence in &statistics.by_label[label] {
            let df = statistics.document_frequencies[occurrence.term as usize];
            columns[occurrence.term as usize].squared_scales[lane] =
                squared_scale(statistics, label, occurrence.rows, df);
        }
    }
    for (column, factor) in columns.iter_mut().zip(factors) {
        column.squared_scales = column.squared_scales.map(|scale| scale * factor.powi(2));
    }
    columns
}

fn squared_scale(statistics: &Statistics, label: usize, rows_with_label: f32, df: u32) -> f32 {
    (statistics.odds_ratio(label, rows_with_label, df as f32).ln().abs() + LEAST_SCALE).powi(2)
}

fn load(saved: Reader, labels: usize) -> Loaded<Box<dyn Opinion>> {
    let factors = saved.has("factors").then(|| saved.floats("factors")).transpose()?;
    Ok(Box::new(Svm { factors, biases: saved.exactly_floats("biases", labels)? }))
}

impl Opinion for Svm {
    fn features(&self) -> &'static [Feature] {
        &[Feature { name: "margin", usual_weight: 1.8 }, Feature { name: "lead", usual_weight: 1.0 }]
    }

    fn is_linear(&self) -> bool {
        true
    }

    fn term_factors(&self) -> &[f32] {
        self.factors.as_deref().unwrap_or_default()
    }

    fn judge(&self, _row: &[Entry], sums: Sums, features: &mut [f32]) {
        let scale = if self.factors.is_some() { inverse_root(sums.squared_length) } else { 1.0 };
        let (margins, leads) = features.split_at_mut(self.biases.len());
        for ((margin, sum), bias) in margins.iter_mut().zip(sums.by_label).zip(&self.biases) {
            *margin = sum * scale + bias;
        }
        leads_over_rest(margins, leads);
    }

    fn save(&self, mut out: Writer) {
        if let Some(factors) = &self.factors {
            out.floats("factors", factors.iter().copied());
        }
        out.floats("biases", self.biases.iter().copied());
    }
}
