//! A matrix stored as the entries of each row (CSR).

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::packed::Packed;

/// A column and its value.
pub type Entry = (u32, f32);

/// Rows per piece of parallel work. Fixed, so that results do not depend on the number of threads.
const CHUNK_ROWS: usize = 64;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Packed", into = "Packed")]
pub struct Sparse {
    pub(super) starts: Vec<usize>,
    pub(super) entries: Vec<Entry>,
}

impl Default for Sparse {
    fn default() -> Self {
        Self { starts: vec![0], entries: Vec::new() }
    }
}

impl Sparse {
    /// Builds `count` rows on all cores. `fill` is given each row's number, and an empty row.
    pub fn build(count: usize, fill: impl Fn(usize, &mut Vec<Entry>) + Sync + Send) -> Self {
        let piece = |row: &mut Vec<Entry>, chunk: usize| {
            let mut piece = Self::default();
            for at in chunk * CHUNK_ROWS..count.min((chunk + 1) * CHUNK_ROWS) {
                row.clear();
                fill(at, row);
                piece.push(row);
            }
            piece
        };
        let pieces: Vec<Self> = (0..count.div_ceil(CHUNK_ROWS)).into_par_iter().map_init(Vec::new, piece).collect();
        let mut all = Self::default();
        all.entries.reserve_exact(pieces.iter().map(Self::entry_count).sum());
        for piece in pieces {
            all.starts.extend(piece.starts[1..].iter().map(|start| start + all.entries.len()));
            all.entries.extend(piece.entries);
        }
        all
    }

    /// Each row, changed by `change`.
    pub fn map_rows(&self, change: impl Fn(&[Entry], &mut Vec<Entry>) + Sync + Send) -> Self {
        Self::build(self.height(), |at, row| change(self.row(at), row))
    }

    pub fn push(&mut self, row: &[Entry]) {
        self.entries.extend_from_slice(row);
        self.starts.push(self.entries.len());
    }

    pub fn height(&self) -> usize {
        self.starts.len() - 1
    }

    /// One more than the highest column in use.
    pub fn width(&self) -> usize {
        self.entries.iter().map(|&(column, _)| column as usize + 1).max().unwrap_or(0)
    }

    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn row(&self, at: usize) -> &[Entry] {
        &self.entries[self.starts[at]..self.starts[at + 1]]
    }

    /// The row, or nothing if there are not so many.
    #[inline]
    pub fn row_or_empty(&self, at: usize) -> &[Entry] {
        if at < self.height() { self.row(at) } else { &[] }
    }

    /// The row that each entry's column names, with the entry's value. Their starts are read here,
    /// together, so that the cache misses overlap and do not wait for each row in turn.
    pub fn rows_for(&self, entries: &[Entry]) -> Vec<(&[Entry], f32)> {
        let rows: Vec<_> = entries.iter().map(|&(at, value)| (self.row_or_empty(at as usize), value)).collect();
        let ends = rows.iter().flat_map(|(row, _)| [row.first(), row.get(row.len() / 2), row.last()]).flatten();
        std::hint::black_box(ends.fold(0, |seen, &(column, _)| seen ^ column));
        rows
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Entry]> + Clone {
        (0..self.height()).map(|at| self.row(at))
    }

    pub fn select(&self, rows: &[u32]) -> Self {
        rows.iter().map(|&at| self.row(at as usize)).collect()
    }

    /// How many rows have each of `width` columns.
    pub fn column_counts(&self, width: usize) -> Vec<u32> {
        let mut counts = vec![0; width];
        self.entries.iter().for_each(|&(column, _)| counts[column as usize] += 1);
        counts
    }

    /// For each column, the rows that have it, in ascending order.
    pub fn transposed(&self) -> Self {
        let mut starts = vec![0];
        for count in self.column_counts(self.width()) {
            starts.push(starts[starts.len() - 1] + count as usize);
        }
        let (mut next, mut entries) = (starts.clone(), vec![(0, 0.0); self.entries.len()]);
        for (at, row) in (0..).zip(self.rows()) {
            for &(column, value) in row {
                entries[next[column as usize]] = (at, value);
                next[column as usize] += 1;
            }
        }
        Self { starts, entries }
    }

    /// Whether a matrix from a file is safe to use, with every column below `width`.
    pub fn is_sound(&self, width: usize) -> bool {
        self.entries.iter().all(|&(column, value)| (column as usize) < width && value.is_finite())
    }
}

impl<R: AsRef<[Entry]>> FromIterator<R> for Sparse {
    fn from_iter<I: IntoIterator<Item = R>>(rows: I) -> Self {
        let mut matrix = Self::default();
        rows.into_iter().for_each(|row| matrix.push(row.as_ref()));
        matrix
    }
}

/// Scales a row to length 1. The sum is in double precision, so that its order hardly matters.
pub fn to_unit_length(row: &mut [Entry]) {
    let length = row.iter().map(|&(_, value)| f64::from(value).powi(2)).sum::<f64>().sqrt();
    if length > 0.0 {
        let scale = length.recip();
        row.iter_mut().for_each(|(_, value)| *value = (f64::from(*value) * scale) as f32);
    }
}

/// Keeps the `count` largest entries of a row without negative ones, in no particular order. The lower column wins a tie.
pub fn keep_largest(row: &mut Vec<Entry>, count: usize) {
    if row.len() > count {
        // The bits of floats that are not negative sort as the floats do.
        row.select_nth_unstable_by_key(count, |&(column, value)| u64::from(!value.to_bits()) << 32 | u64::from(column));
        row.truncate(count);
    }
}
