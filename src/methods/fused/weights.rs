//! A table of weights by term, summed over the terms of a row.

use half::bf16;
use multiversion::multiversion;
use prefetch_index::prefetch_index;

use crate::archive::{Loaded, Reader, Writer, require};
use crate::vectors::{Entry, Sparse};

const LANES: usize = 32;
/// A term with this many weights for each [`Lanes`] is quicker to sum densely.
const FEWEST_DENSE: usize = 4;
/// So many [`Lanes`] of each term are fetched ahead. The processor follows a longer run by itself.
const FEW_BLOCKS: usize = 4;
/// In place of a number of weights.
const DENSE: u32 = u32::MAX;
/// The most opinions that a table can serve.
const OPINIONS: usize = 4;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([bf16; LANES]);

/// What is known of a term. It is in one piece, as each piece costs a cache miss.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Record {
    /// Where its weights start, in `dense` or in `sparse`.
    start: u32,
    /// How many it has in `sparse`, or [`DENSE`].
    count: u32,
    /// For each opinion.
    factors: [bf16; OPINIONS],
}

/// The weights of the linear opinions. Rare terms have few, which are stored sparsely. The frequent ones
/// have nearly all, which are stored densely and summed with vector instructions.
pub struct TermWeights {
    labels: usize,
    outputs: usize,
    /// By term, and then an empty one for any later term.
    records: Vec<Record>,
    dense: Vec<Lanes>,
    sparse: Vec<Entry>,
}

/// What a linear opinion is told of a row.
#[derive(Clone, Copy, Default)]
pub struct Sums<'a> {
    /// The row's values times their terms' weights for each label.
    pub by_label: &'a [f32],
    /// The row's values times their terms' factors.
    pub mass: f32,
    /// The squares of those.
    pub squared_length: f32,
}

#[derive(Default)]
pub struct Scratch {
    records: Vec<Record>,
    /// The start of a term's weights, and its value in the row.
    dense: Vec<Entry>,
    /// Places in the row.
    sparse: Vec<u32>,
    sums: Vec<f32>,
}

impl TermWeights {
    /// `by_term` has each term's weights for each opinion's labels in turn, and `factors` each opinion's
    /// factors by term. All are in half precision already.
    pub fn new(by_term: &Sparse, factors: &[&[f32]], labels: usize) -> Self {
        assert!(factors.len() <= OPINIONS, "a record has no room for another linear opinion");
        let terms = factors.iter().map(|factors| factors.len()).fold(by_term.height(), usize::max);
        let records = vec![Record::default(); terms + 1];
        let mut table =
            Self { labels, outputs: labels * factors.len(), records, dense: Vec::new(), sparse: Vec::new() };
        table.store(by_term);
        for (opinion, factors) in factors.iter().enumerate() {
            for (record, &factor) in table.records.iter_mut().zip(*factors) {
                record.factors[opinion] = bf16::from_f32(factor);
            }
        }
        table
    }

    fn store(&mut self, by_term: &Sparse) {
        let blocks = self.blocks();
        let is_dense = |weights: &[Entry]| weights.len() >= FEWEST_DENSE * blocks;
        self.dense = vec![Lanes([bf16::ZERO; LANES]); blocks * by_term.rows().filter(|row| is_dense(row)).count()];
        self.sparse.reserve_exact(by_term.rows().filter(|row| !is_dense(row)).map(<[Entry]>::len).sum());
        let mut next = 0;
        for (record, weights) in self.records.iter_mut().zip(by_term.rows()) {
            if is_dense(weights) {
                for &(output, weight) in weights {
                    self.dense[next + output as usize / LANES].0[output as usize % LANES] = bf16::from_f32(weight);
                }
                (record.start, record.count) = (next as u32, DENSE);
                next += blocks;
            } else {
                (record.start, record.count) = (self.sparse.len() as u32, weights.len() as u32);
                self.sparse.extend_from_slice(weights);
            }
        }
    }

    /// The sums of each opinion over a row.
    pub fn sum<'a>(&self, row: &[Entry], scratch: &'a mut Scratch) -> impl Iterator<Item = Sums<'a>> + use<'a> {
        let Scratch { records, dense, sparse, sums } = scratch;
        // Each table is fetched ahead for the whole row, so that the cache misses overlap.
        let last = self.records.len() - 1;
        for &(term, _) in row {
            prefetch_index(&self.records, term as usize);
        }
        records.clear();
        records.extend(row.iter().map(|&(term, _)| self.records[last.min(term as usize)]));
        partition(row, records, dense, sparse);
        self.prefetch(records, dense, sparse);

        let (masses, squared_lengths) = sum_factors(row, records);
        sums.resize(self.blocks() * LANES, 0.0);
        sum_dense(dense, &self.dense, sums.as_chunks_mut().0);
        for &at in sparse.iter() {
            let value = row[at as usize].1;
            for &(output, weight) in self.sparse_weights(records[at as usize]) {
                sums[output as usize] += value * weight;
            }
        }
        let by_opinion = sums[..self.outputs].chunks(self.labels).zip(masses).zip(squared_lengths);
        by_opinion.map(|((by_label, mass), squared_length)| Sums { by_label, mass, squared_length })
    }

    #[inline]
    fn prefetch(&self, records: &[Record], dense: &[Entry], sparse: &[u32]) {
        for block in 0..self.blocks().min(FEW_BLOCKS) {
            for &(start, _) in dense {
                prefetch_index(&self.dense, start as usize + block);
            }
        }
        for &at in sparse {
            prefetch_index(&self.sparse, records[at as usize].start as usize);
        }
    }

    #[inline]
    fn sparse_weights(&self, record: Record) -> &[Entry] {
        &self.sparse[record.start as usize..][..record.count as usize]
    }

    fn blocks(&self) -> usize {
        self.outputs.div_ceil(LANES).max(1)
    }

    pub fn save(&self, out: Writer) {
        let by_term = Sparse::build(self.records.len() - 1, |term, row| match self.records[term] {
            Record { start, count: DENSE, .. } => {
                let weights = self.dense[start as usize..][..self.blocks()].iter().flat_map(|lanes| lanes.0);
                row.extend((0..).zip(weights.map(bf16::to_f32)).filter(|&(_, weight)| weight != 0.0));
            }
            record => row.extend(self.sparse_weights(record)),
        });
        by_term.save(out);
    }

    pub fn load(saved: Reader, factors: &[&[f32]], labels: usize) -> Loaded<Self> {
        require(labels > 0)?;
        Ok(Self::new(&Sparse::load(saved, labels * factors.len())?, factors, labels))
    }
}

/// Lists the terms with dense weights, and those with sparse ones. It takes no branch, which would often be
/// mispredicted.
#[inline]
fn partition(row: &[Entry], records: &[Record], dense: &mut Vec<Entry>, sparse: &mut Vec<u32>) {
    dense.resize(row.len(), (0, 0.0));
    sparse.resize(row.len(), 0);
    let (mut dense_count, mut sparse_count) = (0, 0);
    for ((at, &(_, value)), record) in (0..).zip(row).zip(records) {
        dense[dense_count] = (record.start, value);
        sparse[sparse_count] = at;
        dense_count += usize::from(record.count == DENSE);
        sparse_count += usize::from((1..DENSE).contains(&record.count));
    }
    dense.truncate(dense_count);
    sparse.truncate(sparse_count);
}

/// For each opinion, the sum of the values times their factors, and the sum of the squares of those.
#[inline]
fn sum_factors(row: &[Entry], records: &[Record]) -> ([f32; OPINIONS], [f32; OPINIONS]) {
    let (mut masses, mut squared_lengths) = ([0.0; OPINIONS], [0.0; OPINIONS]);
    for (&(_, value), record) in row.iter().zip(records) {
        for opinion in 0..OPINIONS {
            let scaled = value * widened(record.factors[opinion]);
            masses[opinion] += scaled;
            squared_lengths[opinion] += scaled * scaled;
        }
    }
    (masses, squared_lengths)
}

#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
fn sum_dense(row: &[Entry], dense: &[Lanes], sums: &mut [[f32; LANES]]) {
    if sums.len() <= FEW_BLOCKS {
        // Block by block, which keeps the total in registers.
        for (block, sum) in sums.iter_mut().enumerate() {
            let mut total = [0.0; LANES];
            for &(start, value) in row {
                add(&mut total, value, &dense[start as usize + block]);
            }
            *sum = total;
        }
    } else {
        // Term by term, which reads memory in order.
        sums.fill([0.0; LANES]);
        for &(start, value) in row {
            for (sum, weights) in sums.iter_mut().zip(&dense[start as usize..]) {
                add(sum, value, weights);
            }
        }
    }
}

#[inline(always)]
fn add(total: &mut [f32; LANES], value: f32, Lanes(weights): &Lanes) {
    for lane in 0..LANES {
        total[lane] += value * widened(weights[lane]);
    }
}

/// `to_f32` would test each weight for NaN.
#[inline(always)]
fn widened(weight: bf16) -> f32 {
    f32::from_bits(u32::from(weight.to_bits()) << 16)
}
