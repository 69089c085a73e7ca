//! Multinomial naive Bayes on TF-IDF.

use rayon::prelude::*;

use super::{Feature, Fitted, LearnsFrom, Opinion, OpinionKind, Sums, leads_over_rest};
use crate::archive::{Loaded, Reader, Writer};
use crate::methods::Part;
use crate::methods::fused::inputs::{Inputs, TrainingSet, Values};
use crate::methods::fused::statistics::{Occurrence, Statistics, inverse_root};
use crate::vectors::{Entry, to_half_precision};

pub const KIND: OpinionKind =
    OpinionKind { name: "bayes", learns_from: LearnsFrom::Labels, fit: |inputs| fit(inputs.labelled?, inputs), load };
pub const INFERRED: OpinionKind = OpinionKind {
    name: "inferred_bayes",
    learns_from: LearnsFrom::InferredLabels,
    fit: |inputs| fit(inputs.inferred?, inputs),
    load,
};

const SMOOTHING: f32 = 0.03;

/// A term's weight is how far its log likelihood lies above that of a term that the label never had.
struct Bayes {
    idf: Vec<f32>,
    /// For each label, the log likelihood of a term that it never had.
    unseen: Vec<f32>,
}

fn fit(set: &TrainingSet, inputs: &Inputs) -> Option<Fitted> {
    if !inputs.parameters.keeps(Part::Bayes) || inputs.values != Values::Counts {
        return None;
    }
    let Statistics { idf, by_label, .. } = &set.statistics;
    let known_terms = idf.iter().filter(|&&idf| idf > 0.0).count();
    let unseen = by_label.iter().map(|occurrences| unseen_log_likelihood(occurrences, known_terms)).collect();
    let weights: Vec<Vec<Entry>> = by_label.par_iter().map(|occurrences| term_weights(occurrences, idf)).collect();
    Some(Fitted { opinion: Box::new(Bayes { idf: idf.clone(), unseen }), term_weights: weights.into_iter().collect() })
}

fn term_weights(occurrences: &[Occurrence], idf: &[f32]) -> Vec<Entry> {
    let mut weights = Vec::with_capacity(occurrences.len());
    for &Occurrence { term, mass, .. } in occurrences {
        weights.push((term, to_half_precision(idf[term as usize] * (1.0 + mass / SMOOTHING).ln())));
    }
    weights
}

fn unseen_log_likelihood(occurrences: &[Occurrence], known_terms: usize) -> f32 {
    let total: f64 = occurrences.iter().map(|occurrence| f64::from(occurrence.mass)).sum();
    -(1.0 + total as f32 / (SMOOTHING * known_terms.max(1) as f32)).ln()
}

fn load(saved: Reader, labels: usize) -> Loaded<Box<dyn Opinion>> {
    Ok(Box::new(Bayes { idf: saved.floats("idf")?, unseen: saved.exactly_floats("unseen", labels)? }))
}

impl Opinion for Bayes {
    fn features(&self) -> &'static [Feature] {
        &[Feature { name: "above_mean", usual_weight: 0.3 }, Feature { name: "lead", usual_weight: 0.15 }]
    }

    fn is_linear(&self) -> bool {
        true
    }

    fn term_factors(&self) -> &[f32] {
        &self.idf
    }

    fn judge(&self, _row: &[Entry], sums: Sums, features: &mut [f32]) {
        let Sums { by_label: sums, mass, squared_length } = sums;
        let scale = inverse_root(squared_length);
        if scale == 0.0 {
            return;
        }
        let (scores, leads) = features.split_at_mut(sums.len());
        for ((score, sum), unseen) in scores.iter_mut().zip(sums).zip(&self.unseen) {
            *score = (sum + mass * unseen) * scale;
        }
        leads_over_rest(scores, leads);
        let mean = scores.iter().sum::<f32>() / scores.len() as f32;
        for (score, lead) in scores.iter_mut().zip(leads) {
            *score = damped(*score - mean);
            *lead = damped(*lead);
        }
    }

    fn save(&self, mut out: Writer) {
        out.floats("idf", self.idf.iter().copied());
        out.floats("unseen", self.unseen.iter().copied());
    }
}

/// Naive Bayes grows ever surer of a long post, without being right more often.
#[inline]
fn damped(log_odds: f32) -> f32 {
    log_odds / (1.0 + log_odds.abs() / 4.0).sqrt()
}
