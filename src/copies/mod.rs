//! Near copies: posts whose character 3-grams have a Jaccard similarity of 0.8 or more, found by MinHash.

mod minhash;
mod post_hash;
mod signatures;
mod stream;
#[cfg(test)]
mod tests;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::minhash::{BANDS, band_keys, min_hash};
pub use self::minhash::{Shingles, mixed, shingles_of_numbers, shingles_of_post};
pub use self::post_hash::PostHash;
pub use self::signatures::{Signature, Signatures};
pub use self::stream::Originals;

/// A row is compared with at most this many others of a bucket, which keeps the time linear.
const COMPARISONS: usize = 24;

/// For each row, the first row of its group: its near copies, theirs, and so on. A row without shingles
/// is a copy of nothing.
pub fn near_copy_groups(shingles: &[Shingles]) -> Vec<u32> {
    let rows = shingles.par_iter().enumerate().filter(|(_, shingles)| !shingles.is_empty());
    let keys: Vec<(u32, [u32; BANDS])> =
        rows.map(|(row, shingles)| (row as u32, band_keys(&min_hash(shingles)))).collect();
    let mut parents: Vec<u32> = (0..shingles.len() as u32).collect();
    for band in 0..BANDS {
        let mut keyed: Vec<(u32, u32)> = keys.iter().map(|(row, keys)| (keys[band], *row)).collect();
        keyed.par_sort_unstable_by_key(|&(key, row)| u64::from(key) << 32 | u64::from(row));
        for bucket in keyed.chunk_by(|a, b| a.0 == b.0) {
            join_near_copies(bucket, shingles, &mut parents);
        }
    }
    (0..parents.len() as u32).map(|row| root(&mut parents, row)).collect()
}

/// `bucket` has the rows that agree on a band, each after its key.
fn join_near_copies(bucket: &[(u32, u32)], shingles: &[Shingles], parents: &mut [u32]) {
    for (at, &(_, row)) in bucket.iter().enumerate().skip(1) {
        for &(_, other) in bucket[..at].iter().rev().take(COMPARISONS) {
            let (a, b) = (root(parents, row), root(parents, other));
            if a != b && are_near(&shingles[row as usize], &shingles[other as usize]) {
                parents[a.max(b) as usize] = a.min(b);
            }
        }
    }
}

fn are_near(a: &[u32], b: &[u32]) -> bool {
    let (mut i, mut j, mut shared) = (0, 0, 0);
    while i < a.len() && j < b.len() {
        let (left, right) = (a[i], b[j]);
        shared += usize::from(left == right);
        i += usize::from(left <= right);
        j += usize::from(right <= left);
    }
    5 * shared >= 4 * (a.len() + b.len() - shared)
}

/// How many different groups there are among `groups`, which names each row's.
pub fn group_count(groups: &[u32]) -> usize {
    groups.iter().collect::<FxHashSet<_>>().len()
}

/// The find of union–find, with path halving.
fn root(parents: &mut [u32], mut row: u32) -> u32 {
    while parents[row as usize] != row {
        parents[row as usize] = parents[parents[row as usize] as usize];
        row = parents[row as usize];
    }
    row
}
