//! Three opinions on a row: a linear SVM's, naive Bayes' and the neighbours'.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::statistics::{Factors, Occurrence, Statistics};
use super::vote::Vote;
use super::weights::Weights;
use super::{Sample, svm};
use crate::dataset::label_counts;
use crate::folds::pick;
use crate::methods::{Part, Settings, Training, Voter};
use crate::progress::Progress;
use crate::vectors::{Entry, Sparse, coarse};

pub const FEATURES: usize = 8;
const BAYES_SMOOTHING: f32 = 0.03;

/// What the blend is told about one label of one row. The first is the constant 1.
pub type Features = [f32; FEATURES];

/// What kind of values rows hold.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Style {
    Counts,
    Measurements,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Evidence {
    style: Style,
    factors: Vec<Factors>,
    /// The SVM's outputs, then naive Bayes'.
    weights: Weights,
    by_label: Vec<LabelTerms>,
    pub vote: Option<Vote>,
}

#[derive(Clone, Serialize, Deserialize)]
struct LabelTerms {
    svm_bias: f32,
    /// The log likelihood of a term that the label never had.
    unseen_term: f32,
    log_prior: f32,
}

impl Evidence {
    pub fn fit(training: &Training, rows: &[u32], style: Style, settings: &Settings, progress: &Progress) -> Self {
        let (truth, labels) = (pick(training.truth, rows), training.labels);
        let sample = Sample { all: training.rows, chosen: rows, truth: &truth, labels, width: training.rows.width() };
        let statistics = Statistics::count(&sample);
        let train_block = |first: usize| {
            let block = first..labels.min(first + svm::LANES);
            let planes = if settings.has(Part::Svm) {
                svm::train_block(&sample, &statistics, block, style, training.seed)
            } else {
                Vec::new()
            };
            progress.advance(1);
            planes
        };
        let (mut planes, vote) = rayon::join(
            || (0..labels).into_par_iter().step_by(svm::LANES).flat_map_iter(train_block).collect::<Vec<_>>(),
            || settings.has(Part::Vote).then(|| Vote::fit(&sample, &statistics.factors, style, settings)),
        );
        planes.resize_with(labels, || svm::Hyperplane { weights: Vec::new(), bias: 0.0 });
        let has_bayes = settings.has(Part::Bayes) && style == Style::Counts;
        let known_terms = statistics.document_frequencies.iter().filter(|&&df| df > 0).count();
        let bayes = |occurrences: &Vec<Occurrence>| {
            if has_bayes { naive_bayes(occurrences, &statistics.factors, known_terms) } else { (Vec::new(), 0.0) }
        };
        let bayes: Vec<(Vec<Entry>, f32)> = statistics.by_label.par_iter().map(bayes).collect();

        let counts = label_counts(&truth, labels);
        let log_prior = |label: usize| ((counts[label] as f32 + 0.5) * labels as f32 / (rows.len() as f32 + 1.0)).ln();
        let by_label = (0..labels)
            .map(|label| LabelTerms {
                svm_bias: planes[label].bias,
                unseen_term: bayes[label].1,
                log_prior: log_prior(label),
            })
            .collect();
        let by_output: Sparse = planes
            .into_iter()
            .map(|plane| plane.weights)
            .chain(bayes.into_iter().map(|(weights, _)| weights))
            .collect();
        Self { style, factors: statistics.factors, weights: Weights::new(&by_output), by_label, vote }
    }

    pub fn labels(&self) -> usize {
        self.by_label.len()
    }

    /// For each label: each opinion, the linear ones' leads over the best other label, and its prior.
    pub fn features(&self, row: &[Entry]) -> Vec<Features> {
        let labels = self.labels();
        let mut sums = self.weights.sum(row);
        let (svm, bayes) = sums.split_at_mut(labels);
        let (svm_scale, bayes_scale, bayes_mass) = self.row_scales(row);
        for ((svm, bayes), terms) in svm.iter_mut().zip(bayes.iter_mut()).zip(&self.by_label) {
            *svm = *svm * svm_scale + terms.svm_bias;
            *bayes = (*bayes + bayes_mass * terms.unseen_term) * bayes_scale;
        }
        let mean_bayes = bayes.iter().sum::<f32>() / labels as f32;

        let mut votes = vec![0.0_f32; labels];
        if let Some(vote) = &self.vote {
            for (neighbour, weight) in vote.voters(row, &self.factors) {
                vote.labels_of(&neighbour).iter().for_each(|&label| votes[label as usize] += weight);
            }
        }
        // Naive Bayes grows ever surer of a long post, without being right more often.
        let tamed = |lead: f32| lead / (1.0 + lead.abs() / 4.0).sqrt();
        let (svm_lead, bayes_lead) = (lead_over_rest(svm), lead_over_rest(bayes));
        let of_label = |label: usize| {
            let (svm, bayes, vote, log_prior) =
                (svm[label], bayes[label], votes[label], self.by_label[label].log_prior);
            [1.0, svm, svm_lead(svm), tamed(bayes - mean_bayes), tamed(bayes_lead(bayes)), vote, vote.sqrt(), log_prior]
        };
        (0..labels).map(of_label).collect()
    }

    /// What makes the row a unit vector for the SVM and for naive Bayes, and its summed TF-IDF.
    fn row_scales(&self, row: &[Entry]) -> (f32, f32, f32) {
        if self.style == Style::Measurements {
            return (1.0, 0.0, 0.0);
        }
        let (mut svm, mut bayes, mut mass) = (0.0_f32, 0.0_f32, 0.0);
        for (value, factors) in row.iter().filter_map(|&(term, value)| Some((value, self.factors.get(term as usize)?)))
        {
            svm += (value * factors.svm).powi(2);
            bayes += (value * factors.bayes).powi(2);
            mass += value * factors.bayes;
        }
        if svm > 1e-30 { (svm.sqrt().recip(), bayes.sqrt().recip(), mass) } else { (0.0, 0.0, 0.0) }
    }

    pub fn voters(&self, row: &[Entry]) -> Vec<Voter> {
        let voters = self
            .vote
            .iter()
            .flat_map(|vote| vote.voters(row, &self.factors).into_iter().map(move |voter| (vote, voter)));
        voters
            .map(|(vote, (neighbour, weight))| Voter {
                row: neighbour.row,
                labels: vote.labels_of(&neighbour).clone(),
                distance: neighbour.distance,
                weight,
            })
            .collect()
    }

    pub fn is_sound(&self, rows: usize) -> bool {
        self.weights.is_sound(2 * self.labels())
            && self.vote.as_ref().is_none_or(|vote| vote.is_sound(self.labels(), rows))
    }
}

/// Multinomial naive Bayes on TF-IDF, for one label: how far each of its terms' log likelihoods lies
/// above that of an unseen term, and the latter.
fn naive_bayes(occurrences: &[Occurrence], factors: &[Factors], known_terms: usize) -> (Vec<Entry>, f32) {
    let weight = |occurrence: &Occurrence| {
        (
            occurrence.term,
            coarse(factors[occurrence.term as usize].bayes * (1.0 + occurrence.mass / BAYES_SMOOTHING).ln()),
        )
    };
    let total: f64 = occurrences.iter().map(|occurrence| f64::from(occurrence.mass)).sum();
    (
        occurrences.iter().map(weight).collect(),
        -(1.0 + total as f32 / (BAYES_SMOOTHING * known_terms.max(1) as f32)).ln(),
    )
}

/// Gives a score's lead over the best of the other scores; 0 where there is no other.
fn lead_over_rest(scores: &[f32]) -> impl Fn(f32) -> f32 + use<> {
    let start = (f32::NEG_INFINITY, f32::NEG_INFINITY);
    let (best, second) =
        scores.iter().fold(start, |(best, second), &score| (best.max(score), second.max(best.min(score))));
    let second = if scores.len() < 2 { best } else { second };
    move |score| score - if score < best { best } else { second }
}
