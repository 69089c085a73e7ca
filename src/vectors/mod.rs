//! Terms to numbers: the vocabulary, TF-IDF and sparse rows.

mod sparse;
mod term_counts;
#[cfg(test)]
mod tests;
mod tfidf;
mod vocabulary;

pub use sparse::{Entry, Sparse, keep_largest, prefetch_entries, to_unit_length};
pub use term_counts::{RareTerms, TermCounts};
pub use tfidf::{Idf, inverse_document_frequency};
pub use vocabulary::Vocabulary;

/// What the values of a row are.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    /// Term frequencies. An empty row says nothing, and has no neighbours.
    Text,
    /// Features, used as they are. An empty row is the origin.
    Numeric,
}

impl Kind {
    pub fn is_readable(self, row: &[Entry]) -> bool {
        self == Self::Numeric || !row.is_empty()
    }
}

/// Rounds to the two or three digits of a bfloat16: enough for a learnt weight, and stored in half the space.
#[inline]
pub fn to_half_precision(value: f32) -> f32 {
    half::bf16::from_f32(value).to_f32()
}

/// The items at `rows`.
pub fn pick<T: Clone>(items: &[T], rows: &[u32]) -> Vec<T> {
    rows.iter().map(|&row| items[row as usize].clone()).collect()
}

/// At most `count` of the items, evenly spaced and in order.
pub fn spread_over<T: Copy>(items: &[T], count: usize) -> Vec<T> {
    let count = count.min(items.len());
    (0..count).map(|at| items[at * items.len() / count]).collect()
}
