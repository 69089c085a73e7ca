//! Rows to scores, and scores to tags.

mod aml;
mod fused;
mod mlknn;
mod published;
mod rule;
mod settings;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use aml::{Batch, Matching, cluster_training};
pub use fused::held_out_probabilities;
pub use mlknn::Posterior;
pub use published::{Pool, Weighting, published_rule};
pub use rule::{Overrides, Rule, sort_by_score};
pub use settings::{Choices, Method, Part, Settings};

use self::fused::Fused;
use self::published::Published;
use crate::dataset::{LabelSet, label_counts};
use crate::error::{Error, Result};
use crate::neighbours::Distance;
use crate::progress::Progress;
use crate::vectors::{Kind, Sparse};

/// What a method learns from.
#[derive(Clone, Copy)]
pub struct Training<'a> {
    pub rows: &'a Sparse,
    pub kind: Kind,
    pub truth: &'a [LabelSet],
    pub labels: usize,
    /// Each row's group of near copies, for `fused` to hold rows out by. Rows past its end are never held out.
    pub groups: &'a [u32],
    pub seed: u64,
}

/// A training row that had a say in a result.
pub struct Voter {
    pub row: u32,
    pub labels: LabelSet,
    pub distance: f32,
    /// Its share of the neighbours' say.
    pub weight: f32,
}

#[derive(Default)]
pub struct Reasons {
    pub voters: Vec<Voter>,
    pub cluster: Option<usize>,
    /// The paper's w.
    pub nearest_weight: Option<f64>,
}

/// What is known of the labels before any row is read.
#[derive(Clone, Serialize, Deserialize)]
pub struct Priors {
    pub counts: Vec<u32>,
    pub rows: usize,
}

impl Priors {
    pub fn of(training: &Training) -> Self {
        Self { counts: label_counts(training.truth, training.labels), rows: training.truth.len() }
    }

    /// Scores and tags one row. An unreadable row gets the priors and no tag, and a label that
    /// training never saw gets 0 and is never a tag.
    pub fn decide(
        &self,
        is_readable: bool,
        score: impl FnOnce(&mut [f32]),
        rule: &Rule,
        scores: &mut [f32],
        tags: &mut Vec<u32>,
    ) {
        if is_readable {
            score(scores);
        } else {
            scores
                .iter_mut()
                .zip(&self.counts)
                .for_each(|(score, &count)| *score = mlknn::prior(count, self.rows) as f32);
        }
        scores.iter_mut().zip(&self.counts).for_each(|(score, &count)| *score = if count == 0 { 0.0 } else { *score });
        rule.choose(scores, tags);
        tags.retain(|&label| is_readable && self.counts[label as usize] > 0);
    }
}

/// The scores and tags of a batch.
#[derive(Clone, Default)]
pub struct Scored {
    pub labels: usize,
    pub scores: Vec<f32>,
    /// Best first.
    pub tags: Vec<Vec<u32>>,
    /// The size of each training cluster.
    pub cluster_sizes: Vec<usize>,
    /// For each cluster of the batch, its size and its training cluster.
    pub matches: Vec<(usize, usize)>,
}

impl Scored {
    /// Runs `decide` for each row, on all cores.
    pub fn build(rows: usize, labels: usize, decide: impl Fn(usize, &mut [f32], &mut Vec<u32>) + Sync) -> Self {
        let (mut scores, mut tags) = (vec![0.0; rows * labels], vec![Vec::new(); rows]);
        scores
            .par_chunks_mut(labels)
            .zip(&mut tags)
            .enumerate()
            .for_each(|(row, (scores, tags))| decide(row, scores, tags));
        Self { labels, scores, tags, ..Self::default() }
    }

    pub fn row(&self, at: usize) -> &[f32] {
        &self.scores[at * self.labels..][..self.labels]
    }
}

#[derive(Clone, Serialize, Deserialize)]
enum Learnt {
    Fused(Box<Fused>),
    Published(Published),
}

/// A method that has been fitted.
#[derive(Clone, Serialize, Deserialize)]
pub struct Classifier {
    pub settings: Settings,
    pub seed: u64,
    pub priors: Priors,
    pub rule: Rule,
    kind: Kind,
    learnt: Learnt,
}

impl Classifier {
    pub fn fit(training: &Training, settings: &Settings, progress: &Progress) -> Result<Self> {
        check_fit(training.kind, training.truth.len(), settings, progress)?;
        let (learnt, rule) = if settings.method == Method::Fused {
            let (fused, rule) = Fused::fit(training, settings, progress);
            (Learnt::Fused(Box::new(fused)), rule)
        } else {
            (Learnt::Published(Published::fit(training, settings, progress)?), published_rule(settings.method))
        };
        Ok(Self {
            settings: settings.clone(),
            seed: training.seed,
            priors: Priors::of(training),
            rule,
            kind: training.kind,
            learnt,
        })
    }

    /// Builds now what the first row would otherwise wait for.
    pub fn prepare(&self) {
        if let Learnt::Fused(fused) = &self.learnt {
            fused.score(&[], &mut []);
        }
    }

    pub fn score(&self, rows: &Sparse) -> Result<Scored> {
        let build = |score: &(dyn Fn(usize, &mut [f32]) + Sync)| {
            Scored::build(rows.height(), self.priors.counts.len(), |at, scores, tags| {
                self.priors.decide(
                    self.kind.is_readable(rows.row(at)),
                    |scores| score(at, scores),
                    &self.rule,
                    scores,
                    tags,
                );
            })
        };
        match &self.learnt {
            Learnt::Fused(fused) => Ok(build(&|at, scores| fused.score(rows.row(at), scores))),
            Learnt::Published(published) => {
                let (vectors, matching) = published.route(rows, &self.settings, self.seed)?;
                let scored =
                    build(&|at, scores| published.score(vectors.row(at), matching.of_row[at], &self.settings, scores));
                Ok(Scored { cluster_sizes: self.cluster_sizes(), matches: matching.of_cluster, ..scored })
            }
        }
    }

    /// The neighbours behind the result of a batch's only row.
    pub fn reasons(&self, row: &Sparse) -> Result<Reasons> {
        match &self.learnt {
            _ if !self.kind.is_readable(row.row(0)) => Ok(Reasons::default()),
            Learnt::Fused(fused) => Ok(Reasons { voters: fused.voters(row.row(0)), ..Reasons::default() }),
            Learnt::Published(published) => {
                let (vectors, matching) = published.route(row, &self.settings, self.seed)?;
                Ok(published.reasons(vectors.row(0), matching.of_row[0], &self.settings))
            }
        }
    }

    /// The labels of each training row, as `fused`'s vote holds them.
    pub fn voters_labels(&self) -> &[LabelSet] {
        match &self.learnt {
            Learnt::Fused(fused) => fused.voters_labels(),
            Learnt::Published(_) => &[],
        }
    }

    pub fn cluster_sizes(&self) -> Vec<usize> {
        match &self.learnt {
            Learnt::Published(published) => published.clusters().map(<[u32]>::len).collect(),
            Learnt::Fused(_) => Vec::new(),
        }
    }

    /// Whether a classifier from a file can be used without reading out of bounds.
    pub fn is_sound(&self, kind: Kind, labels: usize) -> bool {
        let parts_are_sound = || match &self.learnt {
            Learnt::Fused(fused) => fused.is_sound(labels, self.priors.rows),
            Learnt::Published(published) => published.is_sound(&self.settings, kind, labels, self.priors.rows),
        };
        kind == self.kind && labels > 0 && self.priors.counts.len() == labels && parts_are_sound()
    }
}

/// Fails if the settings do not suit the rows, and says so if k has to be lowered.
pub fn check_fit(kind: Kind, rows: usize, settings: &Settings, progress: &Progress) -> Result<()> {
    if kind == Kind::Text && settings.distance != Distance::Euclidean {
        return Err(Error::option(
            "--distance",
            "it is for numeric rows; posts always use the Euclidean distance of unit vectors",
        ));
    }
    let is_users_k = settings.method != Method::Fused || settings.k != Settings::default_for(Method::Fused).k;
    if settings.usable_k(rows) < settings.k && is_users_k {
        progress.note(format!(
            "k is lowered from {} to {}, as there are only {rows} training rows",
            settings.k,
            settings.usable_k(rows)
        ));
    }
    Ok(())
}

fn are_sound(truth: &[LabelSet], labels: usize) -> bool {
    truth.iter().all(|set| set.is_sorted_by(|a, b| a < b) && set.last().is_none_or(|&label| (label as usize) < labels))
}
