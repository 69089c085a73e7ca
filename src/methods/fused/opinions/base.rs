//! What the model that training started from makes of a post.

use std::cell::RefCell;
use std::sync::Arc;

use super::{Feature, Fitted, LearnsFrom, Opinion, OpinionKind, Sums, leads_over_rest};
use crate::archive::{Loaded, Reader, Writer, require};
use crate::methods::fused::inputs::{BaseModel, Inputs};
use crate::methods::fused::{Fused, Scratch};
use crate::vectors::{Entry, Sparse};

pub const KIND: OpinionKind = OpinionKind { name: "base", learns_from: LearnsFrom::BaseModel, fit, load };

/// The base model was sure of its own posts, which says less about these.
const MOST_LOG_ODDS: f32 = 8.0;

thread_local! {
    /// A stack, as a base model may have a base of its own.
    static SCRATCHES: RefCell<Vec<Scratch>> = RefCell::default();
}

fn fit(inputs: &Inputs) -> Option<Fitted> {
    Some(Fitted { opinion: Box::new(inputs.hints.base?.clone()), term_weights: Sparse::default() })
}

fn load(saved: Reader, outer_labels: usize) -> Loaded<Box<dyn Opinion>> {
    let labels = saved.value("labels")?;
    require(labels <= outer_labels)?;
    let fused = Fused::load(saved.part("fused"), labels)?;
    require(fused.own_labels() <= outer_labels)?;
    Ok(Box::new(BaseModel { fused: Arc::new(fused), labels }))
}

impl BaseModel {
    pub fn has_no_topic(&self) -> bool {
        self.fused.own_labels() > self.labels
    }

    /// The probability of each of its labels and of any "no topic", each with its place among the labels of a
    /// model whose "no topic" is at `no_topic`.
    pub fn probabilities(&self, row: &[Entry], no_topic: usize) -> impl Iterator<Item = (usize, f32)> {
        let mut probabilities = vec![0.0; self.fused.own_labels()];
        let mut scratch = SCRATCHES.with_borrow_mut(Vec::pop).unwrap_or_default();
        self.fused.score(row, &mut scratch, &mut probabilities);
        SCRATCHES.with_borrow_mut(|scratches| scratches.push(scratch));
        let ceiling = self.fused.ceiling();
        (0..self.labels).chain([no_topic]).zip(probabilities.into_iter().map(move |probability| probability / ceiling))
    }
}

impl Opinion for BaseModel {
    fn features(&self) -> &'static [Feature] {
        &[
            Feature { name: "log_odds", usual_weight: 0.45 },
            Feature { name: "lead", usual_weight: 0.1 },
            // Makes up for the intercept, as log odds need none.
            Feature { name: "is_known", usual_weight: 1.2 },
        ]
    }

    /// All three features stay 0 for a label that the base model lacks.
    fn judge(&self, row: &[Entry], _sums: Sums, features: &mut [f32]) {
        let labels = features.len() / 3;
        let (places, log_odds): (Vec<usize>, Vec<f32>) = self
            .probabilities(row, labels - 1)
            .map(|(label, probability)| (label, bounded_log_odds(probability)))
            .unzip();
        let mut leads = vec![0.0; log_odds.len()];
        leads_over_rest(&log_odds, &mut leads);
        for ((label, log_odds), lead) in places.into_iter().zip(log_odds).zip(leads) {
            features[label] = log_odds;
            features[labels + label] = lead;
            features[2 * labels + label] = 1.0;
        }
    }

    fn save(&self, mut out: Writer) {
        out.value("labels", self.labels);
        self.fused.save(out.part("fused"));
    }
}

fn bounded_log_odds(probability: f32) -> f32 {
    (probability / (1.0 - probability).max(0.0)).ln().clamp(-MOST_LOG_ODDS, MOST_LOG_ODDS)
}
