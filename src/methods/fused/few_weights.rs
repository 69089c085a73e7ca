//! Weights that only a few terms have, which would be wasted in the table of all terms.

use crate::archive::{Loaded, Reader, Writer};
use crate::vectors::{Entry, Sparse};

pub struct FewWeights {
    by_term: Sparse,
    /// A bit for each term, which tells the others without a cache miss. The last word stands for all later terms.
    has_weights: Vec<u64>,
}

impl FewWeights {
    /// From each label's weights, by term.
    pub fn new(by_label: &Sparse) -> Self {
        Self::of_terms(by_label.transposed())
    }

    fn of_terms(by_term: Sparse) -> Self {
        let mut has_weights = vec![0; by_term.height().div_ceil(64) + 1];
        for (term, weights) in by_term.rows().enumerate() {
            has_weights[term / 64] |= u64::from(!weights.is_empty()) << (term % 64);
        }
        Self { by_term, has_weights }
    }

    /// Gives each weight that a term of the row has: its label, the weight, and the term's value in the row.
    #[inline]
    pub fn each_weight(&self, row: &[Entry], mut give: impl FnMut(usize, f32, f32)) {
        let last = self.has_weights.len() - 1;
        for &(term, value) in row {
            if self.has_weights[last.min(term as usize / 64)] >> (term % 64) & 1 == 1 {
                for &(label, weight) in self.by_term.row(term as usize) {
                    give(label as usize, weight, value);
                }
            }
        }
    }

    pub fn save(&self, out: Writer) {
        self.by_term.save(out);
    }

    pub fn load(saved: Reader, labels: usize) -> Loaded<Self> {
        Sparse::load(saved, labels).map(Self::of_terms)
    }
}
