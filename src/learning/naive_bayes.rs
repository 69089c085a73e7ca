//! Naive Bayes that judges each training post as if it had not seen that post.

use multiversion::multiversion;
use rayon::prelude::*;

use crate::vectors::{Entry, Idf, Sparse};

/// In the weight that a term has in a post, which is about 0.1.
const SHRINKAGE: f32 = 0.8;
const LANES: usize = 8;
const CHUNK: usize = 128;

/// The classes that a post counts towards, each with its weight.
pub type Membership = Vec<Entry>;

/// A value for each post and class.
pub struct ClassScores {
    pub classes: usize,
    pub values: Vec<f32>,
}

impl ClassScores {
    pub fn rows(&self) -> std::slice::Chunks<'_, f32> {
        self.values.chunks(self.classes)
    }

    pub fn row(&self, at: usize) -> &[f32] {
        &self.values[at * self.classes..][..self.classes]
    }
}

/// Posts as unit TF-IDF vectors, without the terms that only one post has, which say nothing of another.
pub struct NaiveBayes {
    vectors: Sparse,
    /// For each term, its posts.
    by_term: Sparse,
}

impl NaiveBayes {
    /// `subjects` has more values for each post, which are taken as they are; it may have no rows.
    pub fn new(frequencies: &Sparse, subjects: &Sparse) -> Self {
        let mut shared_terms = 0;
        let mut numbers = Vec::new();
        for posts in frequencies.column_counts() {
            numbers.push((posts > 1).then_some(shared_terms));
            shared_terms += u32::from(posts > 1);
        }
        let weighted = Idf::fit(frequencies).weigh(frequencies);
        let vectors = Sparse::build(weighted.height(), |post, kept| {
            kept.extend(weighted.row(post).iter().filter_map(|&(term, value)| Some((numbers[term as usize]?, value))));
            kept.extend(subjects.row_or_empty(post).iter().map(|&(subject, value)| (shared_terms + subject, value)));
        });
        Self { by_term: vectors.transposed(), vectors }
    }

    fn len(&self) -> usize {
        self.vectors.height()
    }

    /// Each post's log likelihood under each class, up to a constant of the post's, from the other posts alone.
    ///
    /// A term's shares of the classes are shrunk towards the classes' sizes, so a large class has no advantage.
    pub fn leave_one_out(&self, memberships: &[Membership], classes: usize) -> ClassScores {
        let width = classes.next_multiple_of(LANES);
        let scales = self.class_scales(memberships, classes);
        let mut masses = vec![0.0_f32; self.by_term.height() * width];
        masses.par_chunks_mut(width).enumerate().with_min_len(CHUNK).for_each(|(term, masses)| {
            for &(post, value) in self.by_term.row(term) {
                for &(class, weight) in &memberships[post as usize] {
                    masses[class as usize] += value * weight * scales[class as usize];
                }
            }
        });
        let log_ratios: Vec<f32> = masses.par_iter().with_min_len(CHUNK * width).map(|&mass| log_ratio(mass)).collect();

        let mut values = vec![0.0; self.len() * classes];
        values.par_chunks_mut(classes).enumerate().with_min_len(CHUNK).for_each(|(post, scores)| {
            let vector = self.vectors.row(post);
            weighted_sum(vector, log_ratios.as_chunks().0, scores);
            // The post's own classes again, without its share of their masses.
            for &(class, weight) in &memberships[post] {
                let (class, own_share) = (class as usize, weight * scales[class as usize]);
                scores[class] = 0.0;
                for &(term, value) in vector {
                    scores[class] += value * log_ratio(masses[term as usize * width + class] - value * own_share);
                }
            }
        });
        ClassScores { classes, values }
    }

    /// For each class, one over its share of all the weight, times the shrinkage.
    fn class_scales(&self, memberships: &[Membership], classes: usize) -> Vec<f32> {
        let mut totals = vec![1e-3_f32; classes];
        for (vector, membership) in self.vectors.rows().zip(memberships) {
            let mass: f32 = vector.iter().map(|&(_, value)| value).sum();
            for &(class, weight) in membership {
                totals[class as usize] += mass * weight;
            }
        }
        let all: f32 = totals.iter().sum();
        totals.iter().map(|total| all / (total * SHRINKAGE)).collect()
    }
}

/// How far a term's log likelihood lies above that of a term that the class never had.
#[inline]
fn log_ratio(mass: f32) -> f32 {
    if mass > 0.0 { (1.0 + mass).ln() } else { 0.0 }
}

/// Fills `sums` with the row's values times the rows of `table` that their terms name.
#[multiversion(targets("x86_64+avx2"))]
fn weighted_sum(row: &[Entry], table: &[[f32; LANES]], sums: &mut [f32]) {
    let blocks = sums.len().div_ceil(LANES);
    for (block, sums) in sums.chunks_mut(LANES).enumerate() {
        let mut total = [0.0; LANES];
        for &(term, value) in row {
            let weights = &table[term as usize * blocks + block];
            for lane in 0..LANES {
                total[lane] += value * weights[lane];
            }
        }
        sums.copy_from_slice(&total[..sums.len()]);
    }
}
