//! Posts whose character 3-grams have a Jaccard similarity of 0.8 or more, found by MinHash.

use std::hash::BuildHasher;

use multiversion::multiversion;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use crate::dataset::NumericRow;

/// A pair at 0.8 agrees on a whole band with probability 1 − (1 − 0.8⁴)¹² = 0.998.
const BANDS: usize = 12;
const BAND_HASHES: usize = 4;
const HASHES: usize = BANDS * BAND_HASHES;
/// A row is compared with at most this many others of a bucket, which keeps the time linear.
const COMPARISONS: usize = 24;

pub struct Fingerprints {
    /// Each row's hashed 3-grams, sorted. A row without any is a copy of nothing.
    shingles: Vec<Vec<u32>>,
}

impl Fingerprints {
    pub fn of_posts(cleaned: &[String]) -> Self {
        let of_post = |post: &String| {
            let characters: Vec<char> = post.chars().collect();
            let code = |gram: &[char]| gram.iter().fold(0, |code, &c| code << 21 | u64::from(c));
            sorted(
                characters.windows(characters.len().clamp(1, 3)).map(|gram| (mixed(code(gram)) >> 32) as u32).collect(),
            )
        };
        Self { shingles: cleaned.par_iter().map(of_post).collect() }
    }

    /// Numeric rows are copies only if they are equal.
    pub fn of_numbers(rows: &[NumericRow]) -> Self {
        let of_row = |row: &NumericRow| {
            let hash = row
                .iter()
                .fold(1, |hash, &(column, value)| mixed(hash ^ (u64::from(column) << 32 | u64::from(value.to_bits()))));
            sorted(vec![hash as u32, (hash >> 32) as u32])
        };
        Self { shingles: rows.par_iter().map(of_row).collect() }
    }

    /// For each row, the first row of its group: its near copies, theirs, and so on.
    pub fn groups(&self) -> Vec<u32> {
        let mut parents: Vec<u32> = (0..self.shingles.len() as u32).collect();
        self.each_bucket(|bucket| {
            for (at, &row) in bucket.iter().enumerate().skip(1) {
                for &other in bucket[..at].iter().rev().take(COMPARISONS) {
                    let (a, b) = (root(&mut parents, row), root(&mut parents, other));
                    if a != b && self.are_near(row, other) {
                        parents[a.max(b) as usize] = a.min(b);
                    }
                }
            }
        });
        (0..parents.len() as u32).map(|row| root(&mut parents, row)).collect()
    }

    /// How many rows from `boundary` on have a near copy before it.
    pub fn twins_across(&self, boundary: usize) -> usize {
        let mut has_twin = vec![false; self.shingles.len()];
        self.each_bucket(|bucket| {
            let (before, after) = bucket.split_at(bucket.partition_point(|&row| (row as usize) < boundary));
            for &row in after {
                let found = &mut has_twin[row as usize];
                *found = *found || before.iter().take(4 * COMPARISONS).any(|&other| self.are_near(row, other));
            }
        });
        has_twin.iter().filter(|&&found| found).count()
    }

    /// Visits each set of rows that agree on a band, in ascending order.
    fn each_bucket(&self, mut visit: impl FnMut(&[u32])) {
        let signed = self.shingles.par_iter().enumerate().filter(|(_, shingles)| !shingles.is_empty());
        let keys: Vec<(u32, [u32; BANDS])> = signed.map(|(row, shingles)| (row as u32, band_keys(shingles))).collect();
        for band in 0..BANDS {
            let mut keyed: Vec<u64> =
                keys.iter().map(|(row, keys)| u64::from(keys[band]) << 32 | u64::from(*row)).collect();
            keyed.par_sort_unstable();
            for bucket in keyed.chunk_by(|a, b| a >> 32 == b >> 32).filter(|bucket| bucket.len() > 1) {
                visit(&bucket.iter().map(|&key| key as u32).collect::<Vec<_>>());
            }
        }
    }

    fn are_near(&self, a: u32, b: u32) -> bool {
        let (a, b) = (&self.shingles[a as usize], &self.shingles[b as usize]);
        let (mut i, mut j, mut shared) = (0, 0, 0);
        while i < a.len() && j < b.len() {
            let (left, right) = (a[i], b[j]);
            shared += usize::from(left == right);
            i += usize::from(left <= right);
            j += usize::from(right <= left);
        }
        5 * shared >= 4 * (a.len() + b.len() - shared)
    }
}

fn sorted(mut shingles: Vec<u32>) -> Vec<u32> {
    shingles.sort_unstable();
    shingles.dedup();
    shingles
}

/// SplitMix64's finaliser.
const fn mixed(value: u64) -> u64 {
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

/// Odd, so that multiplying by one permutes the hashes.
const MULTIPLIERS: [u32; HASHES] = {
    let (mut multipliers, mut at) = ([0; HASHES], 0);
    while at < HASHES {
        multipliers[at] = mixed(at as u64 + 1) as u32 | 1;
        at += 1;
    }
    multipliers
};

#[multiversion(targets("x86_64+avx2"))]
fn band_keys(shingles: &[u32]) -> [u32; BANDS] {
    let mut least = [u32::MAX; HASHES];
    for shingle in shingles {
        least
            .iter_mut()
            .zip(MULTIPLIERS)
            .for_each(|(least, multiplier)| *least = shingle.wrapping_mul(multiplier).min(*least));
    }
    std::array::from_fn(|band| FxBuildHasher.hash_one(&least[band * BAND_HASHES..][..BAND_HASHES]) as u32)
}

fn root(parents: &mut [u32], mut row: u32) -> u32 {
    while parents[row as usize] != row {
        parents[row as usize] = parents[parents[row as usize] as usize];
        row = parents[row as usize];
    }
    row
}
