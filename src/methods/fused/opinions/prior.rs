//! How common each label is.

use super::{Feature, Fitted, LearnsFrom, Opinion, OpinionKind, Sums};
use crate::archive::{Loaded, Reader, Writer};
use crate::methods::fused::inputs::Inputs;
use crate::vectors::{Entry, Sparse};

pub const KIND: OpinionKind = OpinionKind { name: "prior", learns_from: LearnsFrom::Labels, fit, load };

struct Prior {
    /// The log of each label's share of the rows, over an even share.
    log_ratios: Vec<f32>,
}

fn fit(inputs: &Inputs) -> Option<Fitted> {
    let priors = &inputs.surest_set().statistics.priors;
    let log_ratios = priors.iter().map(|prior| (prior * priors.len() as f32).ln()).collect();
    Some(Fitted { opinion: Box::new(Prior { log_ratios }), term_weights: Sparse::default() })
}

fn load(saved: Reader, labels: usize) -> Loaded<Box<dyn Opinion>> {
    Ok(Box::new(Prior { log_ratios: saved.exactly_floats("log_ratios", labels)? }))
}

impl Opinion for Prior {
    fn features(&self) -> &'static [Feature] {
        // Negative, as the other opinions favour common labels too much.
        &[Feature { name: "log_ratio", usual_weight: -0.5 }]
    }

    fn judge(&self, _row: &[Entry], _sums: Sums, features: &mut [f32]) {
        features.copy_from_slice(&self.log_ratios);
    }

    fn save(&self, mut out: Writer) {
        out.floats("log_ratios", self.log_ratios.iter().copied());
    }
}
