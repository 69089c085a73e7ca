//! A table of weights by term, summed over the terms of a row.

use std::sync::OnceLock;

use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use crate::vectors::{Coarse, Entry, Sparse};

const LANES: usize = 32;
/// The dense copy stays small enough for the processor's cache.
const DENSE_BYTES: usize = 16 << 20;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([Coarse; LANES]);

/// Rare terms have few weights and are stored sparsely. The frequent ones, which come first, have
/// nearly all, and get a dense copy that sums with vector instructions.
#[derive(Clone, Serialize, Deserialize)]
pub struct Weights {
    by_term: Sparse,
    outputs: usize,
    #[serde(skip)]
    dense: OnceLock<Vec<Lanes>>,
}

impl Weights {
    /// From the weights of each output, by term, which are `coarse` already.
    pub fn new(by_output: &Sparse) -> Self {
        Self { by_term: by_output.transposed(), outputs: by_output.height(), dense: OnceLock::new() }
    }

    pub fn sum(&self, row: &[Entry]) -> Vec<f32> {
        let blocks = self.outputs.div_ceil(LANES);
        let dense = self.dense.get_or_init(|| self.densify(blocks));
        let dense_terms = (dense.len() / blocks) as u32;
        // Sorted into the two kinds without a branch, which would be mispredicted half the time.
        let mut sorted = vec![(0, 0.0); row.len() + 1];
        let (mut frequent, mut rare) = (0, row.len());
        for &entry in row {
            (sorted[frequent], sorted[rare]) = (entry, entry);
            frequent += usize::from(entry.0 < dense_terms);
            rare -= usize::from(entry.0 >= dense_terms);
        }
        let mut sums = vec![0.0; blocks * LANES];
        add_dense(&sorted[..frequent], dense, sums.as_chunks_mut().0);
        for (weights, value) in self.by_term.rows_for(&sorted[rare + 1..]) {
            weights.iter().for_each(|&(output, weight)| sums[output as usize] += value * weight);
        }
        sums.truncate(self.outputs);
        sums
    }

    fn densify(&self, blocks: usize) -> Vec<Lanes> {
        let terms = self.by_term.height().min(DENSE_BYTES / size_of::<Lanes>() / blocks);
        let mut dense = vec![Lanes([0.0.into(); LANES]); terms * blocks];
        for (lanes, weights) in dense.chunks_mut(blocks).zip(self.by_term.rows()) {
            weights.iter().for_each(|&(output, weight)| {
                lanes[output as usize / LANES].0[output as usize % LANES] = weight.into()
            });
        }
        dense
    }

    pub fn is_sound(&self, outputs: usize) -> bool {
        self.outputs == outputs && self.by_term.is_sound(outputs)
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
fn add_dense(row: &[Entry], dense: &[Lanes], sums: &mut [[f32; LANES]]) {
    let blocks = sums.len();
    for (block, sum) in sums.iter_mut().enumerate() {
        let mut total = [0.0; LANES];
        for &(term, value) in row {
            let weights = &dense[term as usize * blocks + block].0;
            (0..LANES).for_each(|lane| total[lane] += value * f32::from(weights[lane]));
        }
        *sum = total;
    }
}
