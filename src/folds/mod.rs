//! Splits that can be trusted: stratified over labels, with the copies of a post on one side.

mod near_copies;
#[cfg(test)]
mod tests;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256Plus;

pub use near_copies::Fingerprints;

use crate::dataset::{LabelSet, label_counts};

/// Row numbers, ascending.
#[derive(Clone)]
pub struct Split {
    pub train: Vec<u32>,
    pub test: Vec<u32>,
}

/// The items at `rows`.
pub fn pick<T: Clone>(items: &[T], rows: &[u32]) -> Vec<T> {
    rows.iter().map(|&row| items[row as usize].clone()).collect()
}

/// How many different groups there are among `groups`, which names each row's.
pub fn group_count(groups: &[u32]) -> usize {
    groups.iter().collect::<rustc_hash::FxHashSet<_>>().len()
}

/// Deals whole groups to `folds` folds, after Sechidis et al. (2011): those with the rarest labels
/// first, each to the fold that has least of its rarest label. No fold is empty if groups suffice.
pub fn stratified(truth: &[LabelSet], labels: usize, groups: &[u32], folds: usize, seed: u64) -> Vec<Split> {
    let mut counts = label_counts(truth, labels);
    counts.push(truth.iter().filter(|set| set.is_empty()).count() as u32);
    let strata = |row: u32| {
        let set = &truth[row as usize];
        set.iter().map(|&label| label as usize).chain(set.is_empty().then_some(labels))
    };
    let mut rows: Vec<u32> = (0..truth.len() as u32).collect();
    rows.sort_by_key(|&row| groups[row as usize]);
    let rarest = |members: &[u32]| {
        members.iter().flat_map(|&row| strata(row)).min_by_key(|&stratum| counts[stratum]).unwrap_or(labels)
    };
    let mut units: Vec<(&[u32], usize)> = rows
        .chunk_by(|&a, &b| groups[a as usize] == groups[b as usize])
        .map(|members| (members, rarest(members)))
        .collect();
    units.shuffle(&mut Xoshiro256Plus::seed_from_u64(seed));
    units.sort_by_key(|&(members, stratum)| (counts[stratum], stratum, std::cmp::Reverse(members.len())));

    let (mut held, mut sizes) = (vec![vec![0_u32; folds]; labels + 1], vec![0; folds]);
    let mut fold_of = vec![0; truth.len()];
    for (members, stratum) in units {
        let fold = (0..folds).min_by_key(|&fold| (held[stratum][fold], sizes[fold])).unwrap_or(0);
        sizes[fold] += members.len();
        for &row in members {
            fold_of[row as usize] = fold;
            strata(row).for_each(|stratum| held[stratum][fold] += 1);
        }
    }
    let split = |fold: usize| {
        let (test, train) = (0..truth.len() as u32).partition(|&row| fold_of[row as usize] == fold);
        Split { train, test }
    };
    (0..folds).map(split).collect()
}
