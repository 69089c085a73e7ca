//! Sixteen linear SVMs on the same rows, by dual coordinate descent (Hsieh et al., 2008).
//!
//! Each minimises ½(|w|² + b²) + Σ C·max(0, 1 − y·(w·x + b))², with its own scale for each column of x
//! and its own cost C for each row.
//! They lie side by side in memory, so one pass over a row serves them all.

use multiversion::multiversion;
use prefetch_index::prefetch_index;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256Plus;

use crate::vectors::{Entry, prefetch_entries};

pub const LANES: usize = 16;
/// A row that lies this far outside every margin will hardly come back, and is not visited again.
const CLEAR_MARGIN: f32 = 0.2;

type Lanes = [f32; LANES];

/// One column, for each SVM. The weights act on the unscaled values.
#[derive(Clone, Copy)]
#[repr(align(128))]
pub struct Column {
    pub weights: Lanes,
    pub squared_scales: Lanes,
}

impl Column {
    pub fn new(squared_scales: Lanes) -> Self {
        Self { weights: [0.0; LANES], squared_scales }
    }
}

/// One row, with its dual variable in each SVM.
pub struct Example<'a> {
    row: &'a [Entry],
    /// What the whole row is multiplied by.
    scale: f32,
    /// +1 or −1, and 0 in a lane that is not in use.
    signs: Lanes,
    /// What the squared loss adds to the diagonal of the dual problem: 1 / 2C.
    ridges: Lanes,
    alphas: Lanes,
    curvatures: Lanes,
}

impl<'a> Example<'a> {
    pub fn new(row: &'a [Entry], scale: f32, signs: Lanes, costs: Lanes) -> Self {
        Self { row, scale, signs, ridges: costs.map(|cost| 0.5 / cost), alphas: [0.0; LANES], curvatures: [0.0; LANES] }
    }
}

/// Leaves the weights in `columns`, and returns the biases.
pub fn solve(mut examples: Vec<Example>, columns: &mut [Column], passes: usize, seed: u64) -> Lanes {
    let mut biases = [0.0; LANES];
    let mut order: Vec<u32> = (0..examples.len() as u32).collect();
    let mut random = Xoshiro256Plus::seed_from_u64(seed);
    for pass in 0..passes {
        order.shuffle(&mut random);
        let mut kept = Vec::with_capacity(order.len());
        for (place, &at) in order.iter().enumerate() {
            let next_row = prefetch_examples(&examples, &order[place + 1..]);
            let slack = step(&mut examples[at as usize], columns, &mut biases, pass == 0, next_row);
            if pass == 0 || slack < CLEAR_MARGIN {
                kept.push(at);
            }
        }
        order = kept;
    }
    biases
}

/// In a random order each read misses the processor's cache, so what the `coming` examples need is fetched
/// ahead: the third itself, and the second's row. Returns the first's row.
#[inline]
fn prefetch_examples<'a>(examples: &[Example<'a>], coming: &[u32]) -> &'a [Entry] {
    let &[first, second, third, ..] = coming else { return &[] };
    let Example { row, signs, ridges, alphas, curvatures, .. } = &examples[third as usize];
    prefetch_index(std::slice::from_ref(row), 0);
    for lanes in [signs, ridges, alphas, curvatures] {
        prefetch_index(lanes, 0);
    }
    prefetch_entries(examples[second as usize].row);
    examples[first as usize].row
}

/// Solves for one row's dual variables. Returns how far beyond its nearest margin the row lies.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn step(example: &mut Example, columns: &mut [Column], biases: &mut Lanes, is_first: bool, next_row: &[Entry]) -> f32 {
    let products = weighted_sum(example.row, columns, |value, column, lane| value * column.weights[lane]);
    if is_first {
        let squares =
            weighted_sum(example.row, columns, |value, column, lane| value * value * column.squared_scales[lane]);
        example.curvatures =
            std::array::from_fn(|lane| squares[lane] * example.scale.powi(2) + 1.0 + example.ridges[lane]);
    }
    let mut moves = [0.0; LANES];
    let mut slack = f32::INFINITY;
    for lane in 0..LANES {
        let (sign, alpha) = (example.signs[lane], example.alphas[lane]);
        let gradient = sign * (products[lane] * example.scale + biases[lane]) - 1.0 + example.ridges[lane] * alpha;
        example.alphas[lane] = (alpha - gradient / example.curvatures[lane]).max(0.0) * sign.abs();
        moves[lane] = (example.alphas[lane] - alpha) * sign;
        biases[lane] += moves[lane];
        let own_slack = if alpha > 0.0 { 0.0 } else { gradient };
        slack = slack.min(if sign == 0.0 { f32::INFINITY } else { own_slack });
    }
    let mut next_terms = next_row.iter().map(|&(term, _)| term);
    if moves.iter().any(|&change| change != 0.0) {
        let moves = moves.map(|change| change * example.scale);
        for &(term, value) in example.row {
            // In turns, so that the fetching overlaps the arithmetic.
            prefetch_column(columns, next_terms.next().unwrap_or(term));
            let Column { weights, squared_scales } = &mut columns[term as usize];
            for lane in 0..LANES {
                weights[lane] += value * moves[lane] * squared_scales[lane];
            }
        }
    }
    next_terms.for_each(|term| prefetch_column(columns, term));
    slack
}

#[inline(always)]
fn prefetch_column(columns: &[Column], term: u32) {
    let Column { weights, squared_scales } = &columns[term as usize];
    prefetch_index(weights, 0);
    prefetch_index(squared_scales, 0);
}

/// In each lane, the sum of `term` over the row's values and their columns.
#[inline(always)]
fn weighted_sum(row: &[Entry], columns: &[Column], term: impl Fn(f32, &Column, usize) -> f32) -> Lanes {
    let mut sums = [0.0; LANES];
    for &(column, value) in row {
        let column = &columns[column as usize];
        for (lane, sum) in sums.iter_mut().enumerate() {
            *sum += term(value, column, lane);
        }
    }
    sums
}
