//! The paper's idea, taken further: every neighbour votes, with the weight exp(−d² / 2c²).

use prefetch_index::prefetch_index;

use super::{Feature, Fitted, LearnsFrom, Opinion, OpinionKind, Sums};
use crate::archive::{Loaded, Reader, Writer, require};
use crate::labels::LabelSet;
use crate::methods::fused::inputs::{Inputs, Values};
use crate::methods::fused::statistics::Statistics;
use crate::methods::{Part, Voter};
use crate::neighbours::{Distance, Index, Inverted, Neighbour, Scan};
use crate::vectors::{Entry, Sparse, keep_largest, to_half_precision, to_unit_length};

pub const KIND: OpinionKind = OpinionKind { name: "vote", learns_from: LearnsFrom::LabelsOrElseInferred, fit, load };

/// The Gaussian's c, for unit vectors.
const WIDTH: f32 = 0.33;
/// For measurements: how many c² the last neighbour's d² lies beyond the first's.
const SPREAD_IN_WIDTHS: f32 = 6.0;
/// The pruning. A search visits at most `TERMS_PER_QUERY` × `ROWS_PER_TERM` postings, however many rows there are.
const TERMS_PER_ROW: usize = 20;
const TERMS_PER_QUERY: usize = 14;
const ROWS_PER_TERM: usize = 24;
const UNLIMITED: usize = u32::MAX as usize;
/// Never quite 0, or with a single label no row would have a neighbour.
const LEAST_DIVERGENCE: f32 = 1e-4;

struct Vote {
    index: Index,
    truth: Vec<LabelSet>,
    /// For each term: its IDF, times how far it moves the labels off their priors.
    factors: Vec<f32>,
    k: usize,
    query_terms: usize,
    width: f32,
}

fn fit(inputs: &Inputs) -> Option<Fitted> {
    if !inputs.parameters.keeps(Part::Vote) {
        return None;
    }
    let set = inputs.surest_set();
    let [row_terms, query_terms, term_rows] = match inputs.parameters.keeps(Part::Pruning) {
        true => [TERMS_PER_ROW, TERMS_PER_QUERY, ROWS_PER_TERM],
        false => [UNLIMITED; 3],
    };
    let (index, factors) = match inputs.values {
        Values::Measurements => {
            (Index::Numeric(Scan::new(set.all.select(&set.chosen), Distance::Euclidean)), Vec::new())
        }
        Values::Counts => {
            let factors = label_aware_factors(&set.statistics);
            let vectors = Sparse::build(set.size(), |at, vector| weigh(set.row(at), &factors, row_terms, vector));
            (Index::Text(Inverted::new(&vectors).pruned(term_rows)), factors)
        }
    };
    let k = inputs.parameters.usable_k(set.size());
    let vote = Vote { index, truth: set.truth.clone(), factors, k, query_terms, width: WIDTH };
    Some(Fitted { opinion: Box::new(vote), term_weights: Sparse::default() })
}

fn label_aware_factors(statistics: &Statistics) -> Vec<f32> {
    let mut factors = statistics.map_idf(|idf| idf);
    for (factor, divergence) in factors.iter_mut().zip(statistics.divergences()) {
        *factor = to_half_precision(*factor * divergence.max(LEAST_DIVERGENCE).sqrt());
    }
    factors
}

/// Fills `vector` with the row's `terms` heaviest terms under the factors, at length 1.
fn weigh(row: &[Entry], factors: &[f32], terms: usize, vector: &mut Vec<Entry>) {
    for &(term, _) in row {
        prefetch_index(factors, term as usize);
    }
    vector.extend(row.iter().map(|&(term, value)| (term, value.abs() * factors.get(term as usize).unwrap_or(&0.0))));
    keep_largest(vector, terms);
    to_unit_length(vector);
    for (_, value) in vector {
        *value = to_half_precision(*value);
    }
}

fn load(saved: Reader, labels: usize) -> Loaded<Box<dyn Opinion>> {
    let truth = saved.sets("labels", labels)?;
    let k = saved.value("k")?;
    let width: f32 = saved.value("width")?;
    require(k > 0 && width > 1e-3 && width.is_finite())?;
    Ok(Box::new(Vote {
        index: Index::load(&saved, truth.len())?,
        truth,
        factors: saved.floats("factors")?,
        k,
        query_terms: saved.value("query_terms")?,
        width,
    }))
}

impl Vote {
    /// The nearest training rows, each with its share of the vote.
    fn shares(&self, row: &[Entry]) -> Vec<(Neighbour, f32)> {
        let neighbours = match self.index {
            Index::Text(_) => {
                let mut query = Vec::with_capacity(row.len());
                weigh(row, &self.factors, self.query_terms, &mut query);
                self.index.nearest(&query, self.k, None)
            }
            Index::Numeric(_) => self.index.nearest(row, self.k, None),
        };
        let (Some(first), Some(last)) = (neighbours.first(), neighbours.last()) else { return Vec::new() };
        let nearest = first.distance.powi(2);
        let squared_width = match self.index {
            Index::Text(_) => self.width.powi(2),
            // Measurements have no natural scale, so the width follows the neighbours' own spread.
            Index::Numeric(_) => ((last.distance.powi(2) - nearest) / SPREAD_IN_WIDTHS).max(1e-12),
        };
        let mut shares = Vec::with_capacity(neighbours.len());
        let mut total = 0.0;
        for neighbour in neighbours {
            prefetch_index(&self.truth, neighbour.row as usize);
            let weight = ((nearest - neighbour.distance.powi(2)) / (2.0 * squared_width)).exp();
            shares.push((neighbour, weight));
            total += weight;
        }
        for (_, weight) in &mut shares {
            *weight /= total;
        }
        shares
    }
}

impl Opinion for Vote {
    fn features(&self) -> &'static [Feature] {
        &[Feature { name: "share", usual_weight: -0.9 }, Feature { name: "root_of_share", usual_weight: 2.3 }]
    }

    fn is_slow(&self) -> bool {
        // Among measurements the vote counts for too much to be skipped.
        matches!(self.index, Index::Text(_))
    }

    fn judge(&self, row: &[Entry], _sums: Sums, features: &mut [f32]) {
        let (votes, roots) = features.split_at_mut(features.len() / 2);
        let shares = self.shares(row);
        for (neighbour, _) in &shares {
            prefetch_index(&self.truth[neighbour.row as usize], 0);
        }
        for (neighbour, share) in shares {
            for &label in &self.truth[neighbour.row as usize] {
                votes[label as usize] += share;
            }
        }
        for (root, vote) in roots.iter_mut().zip(votes) {
            *root = vote.sqrt();
        }
    }

    fn voters(&self, row: &[Entry]) -> Vec<Voter> {
        let mut voters = Vec::new();
        for (Neighbour { row, distance }, weight) in self.shares(row) {
            voters.push(Voter { row, labels: self.truth[row as usize].clone(), distance, weight });
        }
        voters
    }

    fn save(&self, mut out: Writer) {
        self.index.save(&mut out);
        out.lists("labels", &self.truth);
        out.floats("factors", self.factors.iter().copied());
        out.value("k", self.k);
        out.value("query_terms", self.query_terms);
        out.value("width", self.width);
    }
}
