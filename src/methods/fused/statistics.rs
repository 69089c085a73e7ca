//! What each term says about each label, counted once for all three kinds of evidence.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Sample;
use crate::vectors::{Coarse, Entry, coarse, inverse_document_frequency};

/// A term's shares of the labels are shrunk towards the priors as if by this many average rows.
const SHRINKAGE: f32 = 5.0;
const SVM_IDF_POWER: f32 = 0.4;

/// The factors by which each kind of evidence multiplies a term's frequency. All 0 for an unseen term.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(from = "[Coarse; 3]", into = "[Coarse; 3]")]
pub struct Factors {
    /// A mild IDF, as the SVM scales each term by label as well.
    pub svm: f32,
    pub bayes: f32,
    /// IDF, times how far the term moves the labels off their priors.
    pub vote: f32,
}

impl From<[Coarse; 3]> for Factors {
    fn from(packed: [Coarse; 3]) -> Self {
        let [svm, bayes, vote] = packed.map(f32::from);
        Self { svm, bayes, vote }
    }
}

impl From<Factors> for [Coarse; 3] {
    fn from(factors: Factors) -> Self {
        [factors.svm, factors.bayes, factors.vote].map(Coarse::from)
    }
}

/// A term among the rows of one label.
pub struct Occurrence {
    pub term: u32,
    pub rows: f32,
    /// Its summed TF-IDF weight.
    pub mass: f32,
}

pub struct Statistics {
    pub factors: Vec<Factors>,
    pub document_frequencies: Vec<u32>,
    pub by_label: Vec<Vec<Occurrence>>,
    /// The share of rows with each label.
    priors: Vec<f32>,
}

/// One over a row's length after each term is multiplied by its `factor`; 0 for a row of nothing.
#[inline]
pub fn inverse_length(row: &[Entry], factor: impl Fn(u32) -> f32) -> f32 {
    let squared: f32 = row.iter().map(|&(term, value)| (value * factor(term)).powi(2)).sum();
    if squared > 1e-30 { squared.sqrt().recip() } else { 0.0 }
}

impl Statistics {
    pub fn count(sample: &Sample) -> Self {
        let mut document_frequencies = vec![0; sample.width];
        let mut rows_of = vec![Vec::new(); sample.labels];
        for (at, set) in sample.truth.iter().enumerate() {
            sample.row(at).iter().for_each(|&(term, _)| document_frequencies[term as usize] += 1);
            set.iter().for_each(|&label| rows_of[label as usize].push(at));
        }
        let of_frequency = |df: u32| {
            let idf = if df == 0 { 0.0 } else { inverse_document_frequency(df, sample.size()) };
            Factors { svm: coarse(idf.powf(SVM_IDF_POWER)), bayes: coarse(idf), vote: idf }
        };
        let rare: Vec<Factors> = (0..64).map(of_frequency).collect();
        let mut factors: Vec<Factors> = document_frequencies
            .iter()
            .map(|&df| rare.get(df as usize).copied().unwrap_or_else(|| of_frequency(df)))
            .collect();

        let occurrences = |places: &mut Vec<u32>, rows: &Vec<usize>| {
            let mut found: Vec<Occurrence> = Vec::new();
            for row in rows.iter().map(|&at| sample.row(at)) {
                let scale = inverse_length(row, |term| factors[term as usize].bayes);
                for &(term, value) in row {
                    let place = &mut places[term as usize];
                    if *place == 0 {
                        found.push(Occurrence { term, rows: 0.0, mass: 0.0 });
                        *place = found.len() as u32;
                    }
                    found[*place as usize - 1].rows += 1.0;
                    found[*place as usize - 1].mass += value.abs() * factors[term as usize].bayes * scale;
                }
            }
            found.iter().for_each(|occurrence| places[occurrence.term as usize] = 0);
            found
        };
        let by_label: Vec<Vec<Occurrence>> =
            rows_of.par_iter().map_init(|| vec![0; sample.width], occurrences).collect();
        let priors: Vec<f32> =
            rows_of.iter().map(|rows| (rows.len() as f32 + 0.5) / (sample.size() as f32 + 1.0)).collect();
        for (factors, divergence) in factors.iter_mut().zip(divergences(&by_label, &priors, sample.width)) {
            factors.vote = coarse(factors.vote * divergence.sqrt());
        }
        Self { factors, document_frequencies, by_label, priors }
    }

    /// The odds of `label` in rows with a term over its odds in all rows, from the term's
    /// `rows` with the label and `df` rows in all.
    #[inline]
    pub fn odds_ratio(&self, label: usize, rows: f32, df: f32) -> f32 {
        let prior = self.priors[label];
        (rows / prior + SHRINKAGE) / ((df - rows) / (1.0 - prior) + SHRINKAGE)
    }
}

/// For each term, the Kullback–Leibler divergence of its rows' labels from the labels of all rows.
fn divergences(by_label: &[Vec<Occurrence>], priors: &[f32], width: usize) -> Vec<f32> {
    let mut totals = vec![SHRINKAGE; width];
    by_label.iter().flatten().for_each(|occurrence| totals[occurrence.term as usize] += occurrence.rows);
    // As if every label were absent from the term's rows; then corrected for each one that is not.
    let absent: Vec<f32> = totals.iter().map(|total| SHRINKAGE / total * (SHRINKAGE / total).ln()).collect();
    let mut divergences = absent.clone();
    let all: f32 = priors.iter().sum();
    for (occurrences, prior) in by_label.iter().zip(priors.iter().map(|prior| prior / all)) {
        for &Occurrence { term, rows, .. } in occurrences {
            let share = (rows + SHRINKAGE * prior) / totals[term as usize];
            divergences[term as usize] += share * (share / prior).ln() - prior * absent[term as usize];
        }
    }
    // Never quite 0, or with a single label no row would have a neighbour.
    divergences.iter().map(|divergence| divergence.max(1e-4)).collect()
}
