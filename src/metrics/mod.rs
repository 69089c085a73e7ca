//! The paper's five metrics (Zhang and Zhou, 2007), and F1.
//!
//! Labels rank by score, and equal scores in label order. A label without a score ranks last.
//! Rows with no label or with every label count in Hamming loss and F1 only.

#[cfg(test)]
mod tests;

use std::ops::{AddAssign, Index};

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Metric {
    /// The share of (row, label) pairs decided wrongly; best 0
    #[value(alias = "hamming_loss", alias = "hamming")]
    HammingLoss,
    /// The share of rows whose top label is not a true one; best 0
    #[value(alias = "one_error")]
    OneError,
    /// The rank of the worst-ranked true label, minus 1; lower is better
    Coverage,
    /// The share of (true, false) label pairs in the wrong order; best 0
    #[value(alias = "ranking_loss")]
    RankingLoss,
    /// The mean share of true labels among those ranked at or above a true one; best 1
    #[value(alias = "average_precision", alias = "ap")]
    AveragePrecision,
    /// 2·hits / (true + predicted), over all pairs; best 1
    #[value(alias = "micro_f1")]
    MicroF1,
    /// The mean of each label's F1; best 1
    #[value(alias = "macro_f1")]
    MacroF1,
}

impl Metric {
    pub const ALL: [Self; 7] = [
        Self::HammingLoss,
        Self::OneError,
        Self::Coverage,
        Self::RankingLoss,
        Self::AveragePrecision,
        Self::MicroF1,
        Self::MacroF1,
    ];

    /// Its name in JSON and CSV.
    pub fn key(self) -> &'static str {
        ["hamming_loss", "one_error", "coverage", "ranking_loss", "average_precision", "micro_f1", "macro_f1"]
            [self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Hamming loss", "One-error", "Coverage", "Ranking loss", "Avg. precision", "Micro-F1", "Macro-F1"]
            [self as usize]
    }

    pub fn higher_is_better(self) -> bool {
        matches!(self, Self::AveragePrecision | Self::MicroF1 | Self::MacroF1)
    }

    pub fn arrow(self) -> char {
        if self.higher_is_better() { '↑' } else { '↓' }
    }

    /// A value turned so that more is better, with an undefined one worst.
    pub fn merit(self, value: f64) -> f64 {
        match value {
            _ if value.is_nan() => f64::NEG_INFINITY,
            _ if self.higher_is_better() => value,
            _ => -value,
        }
    }
}

/// A value for each metric. A ranking metric is NaN when no row could be ranked.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Figures(pub [f64; 7]);

impl Index<Metric> for Figures {
    type Output = f64;

    fn index(&self, metric: Metric) -> &f64 {
        &self.0[metric as usize]
    }
}

impl Figures {
    /// The mean of several folds, and their sample standard deviation if there is more than one.
    pub fn mean_and_sd(folds: &[Self]) -> (Self, Option<Self>) {
        let values = |at: usize| folds.iter().map(move |fold| fold.0[at]).filter(|value| !value.is_nan());
        let mean: [f64; 7] = std::array::from_fn(|at| values(at).sum::<f64>() / values(at).count() as f64);
        let sd = |at: usize| {
            (values(at).map(|value| (value - mean[at]).powi(2)).sum::<f64>() / (values(at).count() as f64 - 1.0))
                .abs()
                .sqrt()
        };
        (Self(mean), (folds.len() > 1).then(|| Self(std::array::from_fn(sd))))
    }
}

/// How often one label was true, predicted, and both.
#[derive(Debug, Clone, Copy, Default)]
pub struct Outcomes {
    pub hits: u64,
    pub actual: u64,
    pub predicted: u64,
}

impl Outcomes {
    pub fn precision(self) -> f64 {
        self.hits as f64 / self.predicted.max(1) as f64
    }

    pub fn recall(self) -> f64 {
        self.hits as f64 / self.actual.max(1) as f64
    }

    /// 0 where nothing is true or predicted.
    pub fn f1(self) -> f64 {
        2.0 * self.hits as f64 / (self.actual + self.predicted).max(1) as f64
    }
}

impl AddAssign for Outcomes {
    fn add_assign(&mut self, other: Self) {
        self.hits += other.hits;
        self.actual += other.actual;
        self.predicted += other.predicted;
    }
}

/// Running sums over rows, from which every metric follows.
#[derive(Clone)]
pub struct Tally {
    pub by_label: Vec<Outcomes>,
    rows: u64,
    ranked_rows: u64,
    /// One-error, coverage, ranking loss and average precision, summed over the ranked rows.
    ranking: [f64; 4],
    ranks: Vec<usize>,
}

impl Tally {
    pub fn new(labels: usize) -> Self {
        Self {
            by_label: vec![Outcomes::default(); labels],
            rows: 0,
            ranked_rows: 0,
            ranking: [0.0; 4],
            ranks: Vec::new(),
        }
    }

    pub fn add(&mut self, scores: &[f32], tags: &[u32], truth: &[u32]) {
        self.rows += 1;
        truth.iter().for_each(|&label| self.by_label[label as usize].actual += 1);
        for label in tags {
            self.by_label[*label as usize] += Outcomes { hits: truth.contains(label).into(), actual: 0, predicted: 1 };
        }
        let false_labels = self.by_label.len() - truth.len();
        if truth.is_empty() || false_labels == 0 {
            return;
        }
        self.ranks.clear();
        self.ranks.extend(truth.iter().map(|&label| rank(scores, label as usize)));
        self.ranks.sort_unstable();
        let placed = || self.ranks.iter().zip(1_usize..).map(|(&rank, true_so_far)| (rank as f64, true_so_far as f64));
        let one_error = f64::from(self.ranks[0] > 1);
        let coverage = (self.ranks[truth.len() - 1] - 1) as f64;
        let ranking_loss =
            placed().map(|(rank, true_so_far)| rank - true_so_far).sum::<f64>() / (truth.len() * false_labels) as f64;
        let average_precision =
            placed().map(|(rank, true_so_far)| true_so_far / rank).sum::<f64>() / truth.len() as f64;
        self.add_ranking([one_error, coverage, ranking_loss, average_precision], 1);
    }

    fn add_ranking(&mut self, sums: [f64; 4], rows: u64) {
        self.ranking.iter_mut().zip(sums).for_each(|(sum, more)| *sum += more);
        self.ranked_rows += rows;
    }

    pub fn merge(&mut self, other: &Self) {
        self.by_label.iter_mut().zip(&other.by_label).for_each(|(ours, theirs)| *ours += *theirs);
        self.rows += other.rows;
        self.add_ranking(other.ranking, other.ranked_rows);
    }

    pub fn figures(&self) -> Figures {
        let mut all = Outcomes::default();
        self.by_label.iter().for_each(|outcomes| all += *outcomes);
        let labels = self.by_label.len() as f64;
        let hamming_loss = (all.actual + all.predicted - 2 * all.hits) as f64 / (self.rows as f64 * labels);
        let macro_f1 = self.by_label.iter().map(|outcomes| outcomes.f1()).sum::<f64>() / labels;
        let [one_error, coverage, ranking_loss, average_precision] =
            self.ranking.map(|sum| sum / self.ranked_rows as f64);
        Figures([hamming_loss, one_error, coverage, ranking_loss, average_precision, all.f1(), macro_f1])
    }
}

/// A label's place in the ranking, from 1.
fn rank(scores: &[f32], label: usize) -> usize {
    let Some(&own) = scores.get(label) else { return label + 1 };
    let (before, after) = scores.split_at(label);
    1 + before.iter().filter(|&&score| score >= own).count() + after.iter().filter(|&&score| score > own).count()
}
