//! What each term says about each label, counted once for all the opinions.

use rayon::prelude::*;

use crate::labels::LabelSet;
use crate::vectors::{Entry, Sparse, inverse_document_frequency, to_half_precision};

/// A term's shares of the labels are shrunk towards the priors as if by this many average rows.
const SHRINKAGE: f32 = 5.0;
/// Nearly all terms are in fewer rows than this, so what depends on that number alone is worked out once.
const RARE: u32 = 64;

/// A term among the rows of one label.
pub struct Occurrence {
    pub term: u32,
    pub rows: f32,
    /// Its summed TF-IDF weight.
    pub mass: f32,
}

pub struct Statistics {
    pub rows: usize,
    pub document_frequencies: Vec<u32>,
    /// In half precision; 0 for a term that no row has.
    pub idf: Vec<f32>,
    pub by_label: Vec<Vec<Occurrence>>,
    /// The share of rows with each label.
    pub priors: Vec<f32>,
}

/// One over a row's length after each term is multiplied by its factor; 0 for a row of nothing.
#[inline]
pub fn inverse_length(row: &[Entry], factors: &[f32]) -> f32 {
    let mut squared = 0.0;
    for &(term, value) in row {
        squared += (value * factors.get(term as usize).copied().unwrap_or(0.0)).powi(2);
    }
    inverse_root(squared)
}

/// One over a length, from its square; 0 for a length of nothing.
#[inline]
pub fn inverse_root(squared: f32) -> f32 {
    if squared > 1e-30 { squared.sqrt().recip() } else { 0.0 }
}

impl Statistics {
    /// Of the `chosen` rows of `all`, whose labels are `truth`.
    pub fn count(all: &Sparse, chosen: &[u32], truth: &[LabelSet], labels: usize) -> Self {
        let width = all.width();
        let mut document_frequencies = vec![0; width];
        let mut rows_by_label = vec![Vec::new(); labels];
        for (&row, set) in chosen.iter().zip(truth) {
            let row = all.row(row as usize);
            for &(term, _) in row {
                document_frequencies[term as usize] += 1;
            }
            for &label in set {
                rows_by_label[label as usize].push(row);
            }
        }
        let rows = chosen.len();
        let priors = rows_by_label.iter().map(|own| (own.len() as f32 + 0.5) / (rows as f32 + 1.0)).collect();
        let mut statistics = Self { rows, document_frequencies, idf: Vec::new(), by_label: Vec::new(), priors };
        statistics.idf = statistics.map_idf(to_half_precision);
        statistics.by_label = rows_by_label
            .par_iter()
            .map_init(|| vec![0; width], |places, rows| occurrences(rows, &statistics.idf, places))
            .collect();
        statistics
    }

    /// For each term, a function of the number of rows that have it.
    pub fn map_document_frequency<T: Copy>(&self, function: impl Fn(u32) -> T) -> Vec<T> {
        let rare: Vec<T> = (0..RARE).map(&function).collect();
        let frequencies = self.document_frequencies.iter();
        frequencies.map(|&df| rare.get(df as usize).copied().unwrap_or_else(|| function(df))).collect()
    }

    /// For each term, a function of its IDF; 0 for a term that no row has.
    pub fn map_idf(&self, function: impl Fn(f32) -> f32) -> Vec<f32> {
        self.map_document_frequency(
            |df| if df == 0 { 0.0 } else { function(inverse_document_frequency(df, self.rows)) },
        )
    }

    /// The odds of `label` in rows with a term over its odds in all rows, from the term's
    /// `rows` with the label and `df` rows in all.
    #[inline]
    pub fn odds_ratio(&self, label: usize, rows: f32, df: f32) -> f32 {
        let prior = self.priors[label];
        (rows / prior + SHRINKAGE) / ((df - rows) / (1.0 - prior) + SHRINKAGE)
    }

    /// For each term, the Kullback–Leibler divergence of its rows' labels from the labels of all rows.
    pub fn divergences(&self) -> Vec<f32> {
        let mut totals = vec![SHRINKAGE; self.document_frequencies.len()];
        for occurrence in self.by_label.iter().flatten() {
            totals[occurrence.term as usize] += occurrence.rows;
        }
        // As if every label were absent from the term's rows; then corrected for each one that is not.
        let absent: Vec<f32> = totals.iter().map(|total| SHRINKAGE / total * (SHRINKAGE / total).ln()).collect();
        let mut divergences = absent.clone();
        let all_priors: f32 = self.priors.iter().sum();
        for (occurrences, prior) in self.by_label.iter().zip(&self.priors) {
            let prior = prior / all_priors;
            for &Occurrence { term, rows, .. } in occurrences {
                let share = (rows + SHRINKAGE * prior) / totals[term as usize];
                divergences[term as usize] += share * (share / prior).ln() - prior * absent[term as usize];
            }
        }
        divergences
    }
}

/// The terms of some rows. `places` has a 0 for each term, before and after.
fn occurrences(rows: &[&[Entry]], idf: &[f32], places: &mut [u32]) -> Vec<Occurrence> {
    let mut found: Vec<Occurrence> = Vec::new();
    for row in rows {
        let scale = inverse_length(row, idf);
        for &(term, value) in *row {
            let place = &mut places[term as usize];
            if *place == 0 {
                found.push(Occurrence { term, rows: 0.0, mass: 0.0 });
                *place = found.len() as u32;
            }
            let occurrence = &mut found[*place as usize - 1];
            occurrence.rows += 1.0;
            occurrence.mass += value.abs() * idf[term as usize] * scale;
        }
    }
    for occurrence in &found {
        places[occurrence.term as usize] = 0;
    }
    found
}
