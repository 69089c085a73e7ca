//! The four published methods. They share every step: `mlknn` is `aml` with one cluster and w = 0,
//! `bml` has w = 1/k, and `knn` stops at the votes.

use serde::{Deserialize, Serialize};

use super::aml::{Batch, Matching, blend_with_nearest, cluster_training, gaussian_weight};
use super::mlknn::{Posterior, count_votes};
use super::{Method, Reasons, Rule, Settings, Training, Voter, are_sound};
use crate::clusters::{Centroid, Clusterer};
use crate::dataset::LabelSet;
use crate::error::Result;
use crate::folds::pick;
use crate::neighbours::{Distance, Index, Neighbour};
use crate::progress::{Progress, listing};
use crate::vectors::{Entry, Idf, Kind, Sparse};

/// How rows become the vectors that distances are measured between.
#[derive(Clone, Serialize, Deserialize)]
pub struct Weighting(Option<Idf>);

impl Weighting {
    pub fn fit(training: &Training) -> Self {
        Self((training.kind == Kind::Text).then(|| Idf::fit(training.rows)))
    }

    pub fn vectors(&self, rows: &Sparse) -> Sparse {
        self.0.as_ref().map_or_else(|| rows.clone(), |idf| idf.weigh(rows))
    }

    fn kind(&self) -> Kind {
        if self.0.is_some() { Kind::Text } else { Kind::Numeric }
    }
}

/// The training rows that a query is compared with: one cluster, or all of them.
#[derive(Clone, Serialize, Deserialize)]
pub struct Pool {
    pub members: Vec<u32>,
    pub truth: Vec<LabelSet>,
    pub index: Index,
}

impl Pool {
    /// Also returns the members' vectors.
    pub fn new(vectors: &Sparse, training: &Training, members: Vec<u32>, distance: Distance) -> (Self, Sparse) {
        let rows = vectors.select(&members);
        (
            Self { truth: pick(training.truth, &members), index: Index::new(&rows, training.kind, distance), members },
            rows,
        )
    }

    /// The scores of a row whose neighbours in this pool, nearest first, are `neighbours`.
    pub fn score(&self, settings: &Settings, posterior: &Posterior, neighbours: &[Neighbour], scores: &mut [f32]) {
        let k = posterior.k();
        count_votes(&neighbours[..k.min(neighbours.len())], &self.truth, scores);
        if settings.method == Method::Knn {
            return scores.iter_mut().for_each(|votes| *votes /= k as f32);
        }
        posterior.apply(scores);
        if let Some(nearest) = neighbours.first() {
            blend_with_nearest(scores, &self.truth[nearest.row as usize], nearest_weight(settings, k, nearest));
        }
    }
}

fn nearest_weight(settings: &Settings, k: usize, nearest: &Neighbour) -> f64 {
    match settings.method {
        Method::Aml => gaussian_weight(settings, nearest.distance),
        Method::Bml => 1.0 / k as f64,
        _ => 0.0,
    }
}

/// `knn` gives every label above one half, else the top one. The others give every label from one half.
pub fn published_rule(method: Method) -> Rule {
    if method == Method::Knn { Rule::new(0.5_f32.next_up(), 0.5_f32.next_up(), 1) } else { Rule::new(0.5, 0.5, 0) }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Published {
    weighting: Weighting,
    /// Empty if there is one pool.
    centroids: Vec<Centroid>,
    pools: Vec<(Pool, Posterior)>,
}

impl Published {
    pub fn fit(training: &Training, settings: &Settings, progress: &Progress) -> Result<Self> {
        let weighting = Weighting::fit(training);
        let vectors = weighting.vectors(training.rows);
        progress.start("clustering", 0);
        let (clusters, centroids) = cluster_training(&Clusterer::new(&vectors, training.seed), &vectors, settings.r)?;
        if settings.r > 1 {
            progress.note(format!(
                "training clusters, by size: {}",
                listing(clusters.iter().map(|members| members.len().to_string()))
            ));
        }
        progress.start("finding neighbours", vectors.height());
        let k = settings.usable_k(vectors.height());
        // Step 3: ML-KNN inside each cluster alone.
        let fit_pool = |members| {
            let (pool, rows) = Pool::new(&vectors, training, members, settings.distance);
            let posterior = Posterior::fit(&pool.truth, training.labels, k, |row| {
                if row % 256 == 255 {
                    progress.advance(256);
                }
                if settings.method == Method::Knn {
                    Vec::new()
                } else {
                    pool.index.nearest(rows.row(row), k, Some(row as u32))
                }
            });
            (pool, posterior)
        };
        let pools = clusters.into_iter().map(fit_pool).collect();
        Ok(Self { weighting, centroids, pools })
    }

    /// The vectors of a batch, and the pool of each.
    pub fn route(&self, rows: &Sparse, settings: &Settings, seed: u64) -> Result<(Sparse, Matching)> {
        let vectors = self.weighting.vectors(rows);
        if self.centroids.is_empty() {
            return Ok((vectors, Matching { of_row: vec![0; rows.height()], of_cluster: Vec::new() }));
        }
        let batch = Batch::new(&vectors, self.weighting.kind());
        let matching = batch.match_clusters(&Clusterer::new(&batch.rows, seed), settings.t, &self.centroids)?;
        Ok((vectors, matching))
    }

    pub fn score(&self, vector: &[Entry], pool: u32, settings: &Settings, scores: &mut [f32]) {
        let (pool, posterior) = &self.pools[pool as usize];
        pool.score(settings, posterior, &pool.index.nearest(vector, posterior.k(), None), scores);
    }

    pub fn reasons(&self, vector: &[Entry], cluster: u32, settings: &Settings) -> Reasons {
        let (pool, posterior) = &self.pools[cluster as usize];
        let neighbours = pool.index.nearest(vector, posterior.k(), None);
        let weight = neighbours.first().map_or(0.0, |nearest| nearest_weight(settings, posterior.k(), nearest));
        let voter = |(place, neighbour): (usize, &Neighbour)| Voter {
            row: pool.members[neighbour.row as usize],
            labels: pool.truth[neighbour.row as usize].clone(),
            distance: neighbour.distance,
            weight: ((1.0 - weight) / posterior.k() as f64 + if place == 0 { weight } else { 0.0 }) as f32,
        };
        Reasons {
            voters: neighbours.iter().enumerate().map(voter).collect(),
            cluster: (settings.method == Method::Aml).then_some(cluster as usize),
            nearest_weight: matches!(settings.method, Method::Aml | Method::Bml).then_some(weight),
        }
    }

    pub fn clusters(&self) -> impl Iterator<Item = &[u32]> {
        self.pools.iter().map(|(pool, _)| pool.members.as_slice())
    }

    pub fn is_sound(&self, settings: &Settings, kind: Kind, labels: usize, rows: usize) -> bool {
        let is_sound = |(pool, posterior): &(Pool, Posterior)| {
            pool.members.len() == pool.truth.len()
                && pool.members.iter().all(|&row| (row as usize) < rows)
                && are_sound(&pool.truth, labels)
                && pool.index.is_sound(pool.truth.len())
                && posterior.is_sound(labels, settings.usable_k(rows))
        };
        kind == self.weighting.kind()
            && self.centroids.len().max(1) == self.pools.len()
            && self.pools.iter().all(is_sound)
    }
}
