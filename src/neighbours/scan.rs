//! Search among numeric rows, by measuring the distance to every one.

use std::sync::OnceLock;

use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use super::{Best, Distance, Neighbour};
use crate::vectors::{Entry, Sparse, to_unit_length};

/// Rows measured at once. Each keeps its own sum, so the result is the same at any vector width.
const LANES: usize = 32;

#[derive(Clone, Serialize, Deserialize)]
pub struct Scan {
    rows: Sparse,
    distance: Distance,
    #[serde(skip)]
    dense: OnceLock<Option<Blocks>>,
}

/// Blocks of `LANES` rows, each stored column by column.
#[derive(Clone)]
struct Blocks {
    width: usize,
    columns: Vec<[f32; LANES]>,
}

impl Scan {
    pub fn new(rows: Sparse, distance: Distance) -> Self {
        let rows =
            if distance == Distance::Cosine { rows.map_rows(|row, unit| *unit = at_unit_length(row)) } else { rows };
        Self { rows, distance, dense: OnceLock::new() }
    }

    pub fn nearest(&self, query: &[Entry], k: usize, except: Option<u32>) -> Vec<Neighbour> {
        let gap = |a: f32, b: f32| f64::from((a - b).abs());
        let distances = match self.distance {
            Distance::Euclidean => self.measure(query, |sum: f32, a, b| sum + (a - b) * (a - b), f32::sqrt),
            Distance::Manhattan => self.measure(query, |sum: f32, a, b| sum + (a - b).abs(), |sum| sum),
            Distance::Chebyshev => self.measure(query, |most: f32, a, b| most.max((a - b).abs()), |most| most),
            Distance::Minkowski(3.0) => {
                self.measure(query, |sum: f64, a, b| sum + gap(a, b).powi(3), |sum| sum.cbrt() as f32)
            }
            Distance::Minkowski(p) => {
                self.measure(query, |sum: f64, a, b| sum + gap(a, b).powf(p), |sum| sum.powf(p.recip()) as f32)
            }
            Distance::Cosine => {
                self.measure(&at_unit_length(query), |sum: f32, a, b| sum + a * b, |cosine| (1.0 - cosine).max(0.0))
            }
        };
        let mut best = Best::new(k);
        // The bits of floats that are not negative sort as the floats do.
        (0..)
            .zip(distances)
            .filter(|&(row, _)| Some(row) != except)
            .for_each(|(row, distance)| best.offer(distance.to_bits(), row));
        best.into_neighbours(f32::from_bits)
    }

    /// Folds `step` over the columns of the query and each row, in ascending order.
    fn measure<S: Copy + Default>(
        &self,
        query: &[Entry],
        step: impl Fn(S, f32, f32) -> S + Copy,
        finish: impl Fn(S) -> f32,
    ) -> Vec<f32> {
        let Some(blocks) = self.dense.get_or_init(|| Blocks::if_dense(&self.rows)) else {
            return self.rows.rows().map(|row| finish(fold_sparse(query, row, step))).collect();
        };
        let (within, beyond) = query.split_at(query.partition_point(|&(column, _)| (column as usize) < blocks.width));
        let mut values = vec![0.0; blocks.width];
        within.iter().for_each(|&(column, value)| values[column as usize] = value);
        let sums = blocks.columns.chunks(blocks.width).flat_map(|block| fold_block(&values, block, step));
        sums.take(self.rows.height())
            .map(|sum| finish(beyond.iter().fold(sum, |sum, &(_, value)| step(sum, value, 0.0))))
            .collect()
    }

    pub fn is_sound(&self, rows: usize) -> bool {
        self.rows.is_sound(u32::MAX as usize) && self.rows.height() == rows
    }
}

impl Blocks {
    /// `None` for rows so sparse that walking their entries is quicker and far smaller.
    fn if_dense(rows: &Sparse) -> Option<Self> {
        let width = rows.width().max(1);
        if width * rows.height() > 32 * rows.entry_count() {
            return None;
        }
        let mut columns = vec![[0.0; LANES]; width * rows.height().div_ceil(LANES)];
        for (at, row) in rows.rows().enumerate() {
            row.iter().for_each(|&(column, value)| columns[at / LANES * width + column as usize][at % LANES] = value);
        }
        Some(Self { width, columns })
    }
}

fn at_unit_length(row: &[Entry]) -> Vec<Entry> {
    let mut unit = row.to_vec();
    to_unit_length(&mut unit);
    unit
}

#[multiversion(targets("x86_64+avx2"))]
fn fold_block<S: Copy + Default, F: Fn(S, f32, f32) -> S>(
    query: &[f32],
    block: &[[f32; LANES]],
    step: F,
) -> [S; LANES] {
    let mut sums = [S::default(); LANES];
    for (&value, column) in query.iter().zip(block) {
        for lane in 0..LANES {
            sums[lane] = step(sums[lane], value, column[lane]);
        }
    }
    sums
}

fn fold_sparse<S: Default>(a: &[Entry], b: &[Entry], step: impl Fn(S, f32, f32) -> S) -> S {
    let (mut sum, mut i, mut j) = (S::default(), 0, 0);
    let at = |row: &[Entry], place: usize| row.get(place).copied().unwrap_or((u32::MAX, 0.0));
    while i < a.len() || j < b.len() {
        let ((left, x), (right, y)) = (at(a, i), at(b, j));
        sum = step(sum, if left <= right { x } else { 0.0 }, if right <= left { y } else { 0.0 });
        i += usize::from(left <= right);
        j += usize::from(right <= left);
    }
    sum
}
