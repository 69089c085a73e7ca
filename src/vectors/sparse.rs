//! A matrix stored as the entries of each row (CSR).

use std::ops::Range;

use prefetch_index::prefetch_index;
use rayon::prelude::*;

use crate::archive::{Loaded, Reader, Writer, require};

/// A column and its value.
pub type Entry = (u32, f32);

/// Rows per piece of parallel work. Fixed, so that results do not depend on the number of threads.
const CHUNK_ROWS: usize = 64;
/// The entries in a line of the processor's cache.
const LINE_ENTRIES: usize = 64 / size_of::<Entry>();

#[derive(Debug, Clone, PartialEq)]
pub struct Sparse {
    starts: Vec<usize>,
    entries: Vec<Entry>,
}

impl Default for Sparse {
    fn default() -> Self {
        Self { starts: vec![0], entries: Vec::new() }
    }
}

impl Sparse {
    pub fn with_capacity(entries: usize) -> Self {
        Self { entries: Vec::with_capacity(entries), ..Self::default() }
    }

    /// Builds `count` rows on all cores. `fill` is given each row's number, and an empty row.
    pub fn build(count: usize, fill: impl Fn(usize, &mut Vec<Entry>) + Sync + Send) -> Self {
        let firsts = (0..count).into_par_iter().step_by(CHUNK_ROWS);
        Self::joined(firsts.map(|first| Self::piece(first..count.min(first + CHUNK_ROWS), &fill)).collect())
    }

    /// The rows of each piece in turn.
    pub fn joined(pieces: Vec<Self>) -> Self {
        let mut all = Self::with_capacity(pieces.iter().map(Self::entry_count).sum());
        for piece in pieces {
            all.append(&piece);
        }
        all
    }

    fn piece(rows: Range<usize>, fill: impl Fn(usize, &mut Vec<Entry>)) -> Self {
        let mut piece = Self::default();
        let mut row = Vec::new();
        for at in rows {
            row.clear();
            fill(at, &mut row);
            piece.push(&row);
        }
        piece
    }

    /// Each row, changed by `change`.
    pub fn map_rows(&self, change: impl Fn(&[Entry], &mut Vec<Entry>) + Sync + Send) -> Self {
        Self::build(self.height(), |at, row| change(self.row(at), row))
    }

    pub fn push(&mut self, row: &[Entry]) {
        self.entries.extend_from_slice(row);
        self.starts.push(self.entries.len());
    }

    pub fn append(&mut self, other: &Self) {
        let offset = self.entries.len();
        self.starts.extend(other.starts[1..].iter().map(|start| start + offset));
        self.entries.extend_from_slice(&other.entries);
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

    /// Fetches ahead the rows that the entries' columns name. Their cache misses then overlap, and do not
    /// wait for each row in turn.
    #[inline]
    pub fn prefetch_rows(&self, entries: &[Entry]) {
        for &(at, _) in entries {
            prefetch_index(&self.starts, at as usize);
        }
        for &(at, _) in entries {
            let row = self.row_or_empty(at as usize);
            // The processor follows a long row by itself.
            prefetch_entries(&row[..row.len().min(4 * LINE_ENTRIES)]);
        }
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Entry]> + Clone {
        (0..self.height()).map(|at| self.row(at))
    }

    pub fn select(&self, rows: &[u32]) -> Self {
        rows.iter().map(|&at| self.row(at as usize)).collect()
    }

    /// How many rows have each column.
    pub fn column_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.width()];
        for &(column, _) in &self.entries {
            counts[column as usize] += 1;
        }
        counts
    }

    /// For each column, the rows that have it, in ascending order.
    pub fn transposed(&self) -> Self {
        let starts = starts_of(&self.column_counts());
        let mut next = starts.clone();
        let mut entries = vec![(0, 0.0); self.entries.len()];
        for (at, row) in (0..).zip(self.rows()) {
            for &(column, value) in row {
                entries[next[column as usize]] = (at, value);
                next[column as usize] += 1;
            }
        }
        Self { starts, entries }
    }

    pub fn save(&self, mut out: Writer) {
        out.integers("lengths", self.rows().map(|row| row.len() as u64));
        out.integers("columns", self.entries.iter().map(|entry| entry.0));
        out.floats("values", self.entries.iter().map(|entry| entry.1));
    }

    /// A matrix whose columns all lie below `width`.
    pub fn load(saved: Reader, width: usize) -> Loaded<Self> {
        let starts = starts_of(&saved.integers("lengths")?);
        let columns = saved.integers("columns")?;
        let values = saved.exactly_floats("values", columns.len())?;
        require(starts.last() == Some(&columns.len()))?;
        require(columns.iter().copied().max().is_none_or(|highest| (highest as usize) < width))?;
        Ok(Self { starts, entries: columns.into_iter().zip(values).collect() })
    }
}

/// Where each of rows of these lengths starts, and where the last one ends.
fn starts_of(lengths: &[u32]) -> Vec<usize> {
    let mut starts = Vec::with_capacity(lengths.len() + 1);
    let mut end = 0_usize;
    starts.push(end);
    for &length in lengths {
        end = end.saturating_add(length as usize);
        starts.push(end);
    }
    starts
}

impl<R: AsRef<[Entry]>> FromIterator<R> for Sparse {
    fn from_iter<I: IntoIterator<Item = R>>(rows: I) -> Self {
        let mut matrix = Self::default();
        for row in rows {
            matrix.push(row.as_ref());
        }
        matrix
    }
}

/// Starts to fetch a row into the processor's cache.
#[inline]
pub fn prefetch_entries(row: &[Entry]) {
    for at in (0..row.len() + LINE_ENTRIES - 1).step_by(LINE_ENTRIES) {
        prefetch_index(row, at);
    }
}

/// Scales a row to length 1. The sum is in double precision, so that its order hardly matters.
pub fn to_unit_length(row: &mut [Entry]) {
    let length = row.iter().map(|&(_, value)| f64::from(value).powi(2)).sum::<f64>().sqrt();
    if length > 0.0 {
        let scale = length.recip();
        for (_, value) in row {
            *value = (f64::from(*value) * scale) as f32;
        }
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
