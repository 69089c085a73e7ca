//! The paper's idea, taken further: every neighbour votes, with the weight exp(−d² / 2c²).

use serde::{Deserialize, Serialize};

use super::Sample;
use super::evidence::Style;
use super::statistics::Factors;
use crate::dataset::LabelSet;
use crate::knob;
use crate::methods::{Part, Settings, are_sound};
use crate::neighbours::{Distance, Index, Inverted, Neighbour, Scan};
use crate::vectors::{Entry, Sparse, keep_largest, to_unit_length};

#[derive(Clone, Serialize, Deserialize)]
pub struct Vote {
    index: Index,
    truth: Vec<LabelSet>,
    k: usize,
    is_pruned: bool,
}

/// A unit vector in which the terms that tell labels apart count most, cut to its heaviest terms.
fn label_aware(row: &[Entry], factors: &[Factors], terms: usize, vector: &mut Vec<Entry>) {
    vector
        .extend(row.iter().map(|&(term, value)| {
            (term, value.abs() * factors.get(term as usize).map_or(0.0, |factors| factors.vote))
        }));
    if knob!("NORMFIRST", 1.0) > 0.0 {
        to_unit_length(vector);
    }
    keep_largest(vector, terms);
    if knob!("NORMFIRST", 1.0) == 0.0 {
        to_unit_length(vector);
    }
}

impl Vote {
    pub fn fit(sample: &Sample, factors: &[Factors], style: Style, settings: &Settings) -> Self {
        let is_pruned = settings.has(Part::Pruning);
        let limit = |limit: f32| if is_pruned { limit as usize } else { usize::MAX };
        let index = match style {
            Style::Measurements => Index::Numeric(Scan::new(sample.all.select(sample.chosen), Distance::Euclidean)),
            Style::Counts => {
                let vectors = Sparse::build(
                    sample.size(),
                    || (),
                    |(), at, vector| label_aware(sample.row(at), factors, limit(knob!("ROWT", 48.0)), vector),
                );
                Index::Text(Inverted::new(&vectors).pruned(limit(knob!("POST", 64.0))))
            }
        };
        Self { index, truth: sample.truth.to_vec(), k: settings.usable_k(sample.size()), is_pruned }
    }

    /// The nearest training rows, each with its share of the vote.
    pub fn voters(&self, row: &[Entry], factors: &[Factors]) -> Vec<(Neighbour, f32)> {
        let squared = |neighbour: Option<&Neighbour>| neighbour.map_or(0.0, |neighbour| neighbour.distance.powi(2));
        let (neighbours, squared_width) = match self.index {
            Index::Text(_) => {
                let mut query = Vec::with_capacity(row.len());
                label_aware(
                    row,
                    factors,
                    if self.is_pruned { knob!("QT", 24.0) as usize } else { usize::MAX },
                    &mut query,
                );
                (self.index.nearest(&query, self.k, None), knob!("W", 0.3).powi(2))
            }
            // Measurements have no natural scale, so the width follows the neighbours' own spread.
            Index::Numeric(_) => {
                let neighbours = self.index.nearest(row, self.k, None);
                let spread = squared(neighbours.last()) - squared(neighbours.first());
                (neighbours, (spread / knob!("NW", 6.0)).max(1e-12))
            }
        };
        let nearest = squared(neighbours.first());
        let weigh =
            |neighbour: Neighbour| (neighbour, ((nearest - neighbour.distance.powi(2)) / (2.0 * squared_width)).exp());
        let mut voters: Vec<(Neighbour, f32)> = neighbours.into_iter().map(weigh).collect();
        let total: f32 = voters.iter().map(|(_, weight)| weight).sum();
        voters.iter_mut().for_each(|(_, weight)| *weight /= total);
        voters
    }

    pub fn labels_of(&self, neighbour: &Neighbour) -> &LabelSet {
        &self.truth[neighbour.row as usize]
    }

    pub fn is_sound(&self, labels: usize, rows: usize) -> bool {
        self.truth.len() == rows && are_sound(&self.truth, labels) && self.index.is_sound(rows)
    }
}
