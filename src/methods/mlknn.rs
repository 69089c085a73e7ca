//! ML-KNN (Zhang and Zhou, 2007): how likely a label is, given how many neighbours have it.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::dataset::{LabelSet, label_counts};
use crate::neighbours::Neighbour;

const SMOOTHING: f64 = 1.0;

/// (s + rows with the label) / (2s + rows).
pub fn prior(rows_with_label: u32, rows: usize) -> f64 {
    (SMOOTHING + f64::from(rows_with_label)) / (2.0 * SMOOTHING + rows as f64)
}

/// Fills `votes` with the number of `neighbours` that have each label.
pub fn count_votes(neighbours: &[Neighbour], truth: &[LabelSet], votes: &mut [f32]) {
    votes.fill(0.0);
    neighbours
        .iter()
        .flat_map(|neighbour| &truth[neighbour.row as usize])
        .for_each(|&label| votes[label as usize] += 1.0);
}

/// For each label, its posterior probability after 0 to k votes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Posterior {
    k: usize,
    table: Vec<f32>,
}

impl Posterior {
    /// `neighbours_of` gives a training row's nearest other rows, of which the first `k` count.
    pub fn fit<N: AsRef<[Neighbour]>>(
        truth: &[LabelSet],
        labels: usize,
        k: usize,
        neighbours_of: impl Fn(usize) -> N + Sync,
    ) -> Self {
        // At label·(k+1) + j: how many rows have j votes for the label, and how many of those have it.
        let empty = || vec![[0_u32; 2]; labels * (k + 1)];
        let count_share = |rows: Vec<usize>| {
            let (mut counts, mut votes) = (empty(), vec![0.0; labels]);
            for row in rows {
                let neighbours = neighbours_of(row);
                count_votes(&neighbours.as_ref()[..k.min(neighbours.as_ref().len())], truth, &mut votes);
                let cell = |label: usize| label * (k + 1) + votes[label] as usize;
                (0..labels).for_each(|label| counts[cell(label)][0] += 1);
                truth[row].iter().for_each(|&label| counts[cell(label as usize)][1] += 1);
            }
            counts
        };
        let add = |mut sum: Vec<[u32; 2]>, more: Vec<[u32; 2]>| {
            sum.as_flattened_mut().iter_mut().zip(more.as_flattened()).for_each(|(sum, more)| *sum += more);
            sum
        };
        let counts =
            (0..truth.len()).into_par_iter().chunks(512).map(count_share).reduce_with(add).unwrap_or_else(empty);

        let likelihood =
            |count: u32, total: u32| (SMOOTHING + f64::from(count)) / (SMOOTHING * (k + 1) as f64 + f64::from(total));
        let mut table = Vec::with_capacity(counts.len());
        for (by_votes, with_label) in counts.chunks(k + 1).zip(label_counts(truth, labels)) {
            let prior = prior(with_label, truth.len());
            table.extend(by_votes.iter().map(|&[all, with]| {
                let yes = prior * likelihood(with, with_label);
                let no = (1.0 - prior) * likelihood(all - with, truth.len() as u32 - with_label);
                (yes / (yes + no)) as f32
            }));
        }
        Self { k, table }
    }

    pub fn k(&self) -> usize {
        self.k
    }

    /// Replaces each label's votes by its posterior.
    pub fn apply(&self, votes: &mut [f32]) {
        votes
            .iter_mut()
            .zip(self.table.chunks(self.k + 1))
            .for_each(|(votes, by_votes)| *votes = by_votes[*votes as usize]);
    }

    pub fn is_sound(&self, labels: usize, k: usize) -> bool {
        self.k == k && k.checked_add(1).and_then(|cells| cells.checked_mul(labels)) == Some(self.table.len())
    }
}
