//! A post's best single term for each label, by the F1 that searching for that term would give.
//!
//! Summing over terms drowns the one word that marks a narrow or rare topic. This keeps it.

use super::{Feature, Fitted, LearnsFrom, Opinion, OpinionKind, Sums};
use crate::archive::{Loaded, Reader, Writer};
use crate::methods::fused::few_weights::FewWeights;
use crate::methods::fused::inputs::{Inputs, Values};
use crate::methods::fused::statistics::{Occurrence, Statistics};
use crate::vectors::{Entry, Sparse, to_half_precision};

pub const KIND: OpinionKind = OpinionKind { name: "keywords", learns_from: LearnsFrom::Labels, fit, load };

const LEAST_F1: f32 = 0.2;
/// As if every search also found this many wrong rows, so that a term of one row is no keyword.
const SHRINKAGE: f32 = 2.0;

/// For each term, by how much its F1 passes the least, for the labels where it does.
struct Keywords(FewWeights);

fn fit(inputs: &Inputs) -> Option<Fitted> {
    if inputs.values != Values::Counts {
        return None;
    }
    let labelled = &inputs.labelled?.statistics;
    let crawl = inputs.inferred.map_or(labelled, |set| &set.statistics);
    let mut by_label = Sparse::default();
    for (occurrences, prior) in labelled.by_label.iter().zip(&labelled.priors) {
        let actual = prior * labelled.rows as f32;
        let mut keywords = Vec::new();
        for &Occurrence { term, rows: hits, .. } in occurrences {
            // The crawl shows how common a term is better than a few labelled rows do.
            let found = (share_with(term, labelled).midpoint(share_with(term, crawl)) * labelled.rows as f32).max(hits);
            let f1 = 2.0 * hits / (found + actual + SHRINKAGE);
            if f1 > LEAST_F1 {
                keywords.push((term, to_half_precision(f1 - LEAST_F1)));
            }
        }
        by_label.push(&keywords);
    }
    Some(Fitted { opinion: Box::new(Keywords(FewWeights::new(&by_label))), term_weights: Sparse::default() })
}

fn share_with(term: u32, statistics: &Statistics) -> f32 {
    statistics.document_frequencies[term as usize] as f32 / statistics.rows as f32
}

fn load(saved: Reader, labels: usize) -> Loaded<Box<dyn Opinion>> {
    Ok(Box::new(Keywords(FewWeights::load(saved, labels)?)))
}

impl Opinion for Keywords {
    fn features(&self) -> &'static [Feature] {
        &[Feature { name: "best_f1", usual_weight: 5.0 }]
    }

    fn judge(&self, row: &[Entry], _sums: Sums, features: &mut [f32]) {
        self.0.each_weight(row, |label, f1, _| features[label] = features[label].max(f1));
    }

    fn save(&self, out: Writer) {
        self.0.save(out);
    }
}
