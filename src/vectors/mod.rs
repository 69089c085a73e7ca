//! Terms to numbers: the vocabulary, TF-IDF and sparse rows.

mod packed;
mod sparse;
mod term_table;
#[cfg(test)]
mod tests;
mod tfidf;
mod vocabulary;

use serde::{Deserialize, Serialize};

pub use packed::{Coarse, coarse};
pub use sparse::{Entry, Sparse, keep_largest, to_unit_length};
pub use tfidf::{Idf, inverse_document_frequency};
pub use vocabulary::Vocabulary;

/// What the values of a row are.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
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
