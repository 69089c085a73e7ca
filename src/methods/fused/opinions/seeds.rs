//! The seed words that a post holds.

use super::{Feature, Fitted, LearnsFrom, Opinion, OpinionKind, Sums, leads_over_rest};
use crate::archive::{Loaded, Reader, Writer};
use crate::methods::fused::few_weights::FewWeights;
use crate::methods::fused::inputs::Inputs;
use crate::vectors::{Entry, Sparse};

pub const KIND: OpinionKind = OpinionKind { name: "seeds", learns_from: LearnsFrom::Seeds, fit, load };

/// With a crawl and no labels to show what the seeds miss, a narrow topic keeps this much more firmly to them.
const FIRMNESS_WITHOUT_LABELS: f32 = 1.5;
const FREQUENCY: Feature = Feature { name: "frequency", usual_weight: 0.5 };

pub fn is_seed_frequency(kind: &OpinionKind, feature: &Feature) -> bool {
    kind.name == KIND.name && feature.name == FREQUENCY.name
}

/// See [`SeedTable`](crate::methods::fused::SeedTable).
struct SeedCounts {
    weights: FewWeights,
    /// For each label, how firmly it keeps to its seeds: its narrowness, or a multiple of that.
    firmness: Vec<f32>,
}

fn fit(inputs: &Inputs) -> Option<Fitted> {
    let seeds = inputs.hints.seeds?;
    let factor = if inputs.labelled.is_some() { 1.0 } else { FIRMNESS_WITHOUT_LABELS };
    let opinion = SeedCounts {
        weights: FewWeights::new(&seeds.weights.rows().take(inputs.labels).collect()),
        firmness: seeds.narrowness[..inputs.labels].iter().map(|narrowness| factor * narrowness).collect(),
    };
    Some(Fitted { opinion: Box::new(opinion), term_weights: Sparse::default() })
}

fn load(saved: Reader, labels: usize) -> Loaded<Box<dyn Opinion>> {
    let weights = FewWeights::load(saved.part("weights"), labels)?;
    Ok(Box::new(SeedCounts { weights, firmness: saved.exactly_floats("narrowness", labels)? }))
}

impl Opinion for SeedCounts {
    fn features(&self) -> &'static [Feature] {
        &[FREQUENCY, Feature { name: "lead", usual_weight: 0.2 }, Feature { name: "is_named", usual_weight: 7.0 }]
    }

    fn judge(&self, row: &[Entry], _sums: Sums, features: &mut [f32]) {
        let (frequencies, rest) = features.split_at_mut(self.firmness.len());
        let (leads, is_named) = rest.split_at_mut(self.firmness.len());
        self.weights.each_weight(row, |label, weight, value| frequencies[label] += weight * value);
        leads_over_rest(frequencies, leads);
        // For a narrow topic, the lack of a seed says as much as a seed does.
        for ((is_named, frequency), firmness) in is_named.iter_mut().zip(frequencies).zip(&self.firmness) {
            *is_named = firmness * if *frequency > 0.0 { 0.5 } else { -0.5 };
        }
    }

    fn save(&self, mut out: Writer) {
        self.weights.save(out.part("weights"));
        out.floats("narrowness", self.firmness.iter().copied());
    }
}
