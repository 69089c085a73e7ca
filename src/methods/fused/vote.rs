//! The paper's idea, taken further: every neighbour votes, with the weight exp(−d² / 2c²).

use serde::{Deserialize, Serialize};

use super::Sample;
use super::evidence::Style;
use super::statistics::Factors;
use crate::dataset::LabelSet;
use crate::methods::{Part, Settings, are_sound};
use crate::neighbours::{Distance, Index, Inverted, Neighbour, Scan};
use crate::vectors::{Entry, Sparse, coarse, keep_largest, to_unit_length};

/// The Gaussian's c, for unit vectors.
const WIDTH: f32 = 0.33;
/// For measurements: how many c² the last neighbour's d² lies beyond the first's.
const SPREAD_IN_WIDTHS: f32 = 6.0;
/// The pruning. A search visits at most `TERMS_PER_QUERY` × `ROWS_PER_TERM` postings, however many rows there are.
const TERMS_PER_ROW: usize = 24;
const TERMS_PER_QUERY: usize = 14;
const ROWS_PER_TERM: usize = 24;

#[derive(Clone, Serialize, Deserialize)]
pub struct Vote {
    index: Index,
    pub truth: Vec<LabelSet>,
    k: usize,
    /// Saved with the model, so that it scores the same whatever a later release would choose.
    query_terms: usize,
    width: f32,
}

/// A unit vector in which the terms that tell labels apart count most, cut to its heaviest terms.
fn label_aware(row: &[Entry], factors: &[Factors], terms: usize, vector: &mut Vec<Entry>) {
    vector
        .extend(row.iter().map(|&(term, value)| {
            (term, value.abs() * factors.get(term as usize).map_or(0.0, |factors| factors.vote))
        }));
    keep_largest(vector, terms);
    to_unit_length(vector);
    vector.iter_mut().for_each(|(_, value)| *value = coarse(*value));
}

impl Vote {
    pub fn fit(sample: &Sample, factors: &[Factors], style: Style, settings: &Settings) -> Self {
        let is_pruned = settings.has(Part::Pruning);
        let limit = |limit: usize| if is_pruned { limit } else { u32::MAX as usize };
        let index = match style {
            Style::Measurements => Index::Numeric(Scan::new(sample.all.select(sample.chosen), Distance::Euclidean)),
            Style::Counts => {
                let vectors = Sparse::build(sample.size(), |at, vector| {
                    label_aware(sample.row(at), factors, limit(TERMS_PER_ROW), vector)
                });
                Index::Text(Inverted::new(&vectors).pruned(limit(ROWS_PER_TERM)))
            }
        };
        let query_terms = limit(TERMS_PER_QUERY);
        Self { index, truth: sample.truth.to_vec(), k: settings.usable_k(sample.size()), query_terms, width: WIDTH }
    }

    /// The nearest training rows, each with its share of the vote.
    pub fn voters(&self, row: &[Entry], factors: &[Factors]) -> Vec<(Neighbour, f32)> {
        let squared = |neighbour: Option<&Neighbour>| neighbour.map_or(0.0, |neighbour| neighbour.distance.powi(2));
        let (neighbours, squared_width) = match self.index {
            Index::Text(_) => {
                let mut query = Vec::with_capacity(row.len());
                label_aware(row, factors, self.query_terms, &mut query);
                (self.index.nearest(&query, self.k, None), self.width.powi(2))
            }
            // Measurements have no natural scale, so the width follows the neighbours' own spread.
            Index::Numeric(_) => {
                let neighbours = self.index.nearest(row, self.k, None);
                let spread = squared(neighbours.last()) - squared(neighbours.first());
                (neighbours, (spread / SPREAD_IN_WIDTHS).max(1e-12))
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
