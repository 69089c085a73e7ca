//! Steps 1 and 2 of the paper: k-means on each set, and the matching of their clusters.

mod projection;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use linfa::DatasetBase;
use linfa::traits::{Fit, Predict};
use linfa_clustering::{KMeans, KMeansInit};
use ndarray::Array2;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256Plus;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::vectors::{Entry, Sparse};

const STARTS: usize = 10;

/// Clusters one set of rows any number of times, projecting it once.
pub struct Clusterer<'a> {
    rows: &'a Sparse,
    seed: u64,
    projected: OnceLock<Array2<f32>>,
}

impl<'a> Clusterer<'a> {
    pub fn new(rows: &'a Sparse, seed: u64) -> Self {
        Self { rows, seed, projected: OnceLock::new() }
    }

    /// The rows of each cluster, in order of their first row. There are fewer than `count` clusters
    /// if there are fewer distinct rows.
    pub fn k_means(&self, count: usize) -> Result<Vec<Vec<u32>>> {
        let everything = || vec![(0..self.rows.height() as u32).collect()];
        if count < 2 || self.rows.height() < 2 {
            return Ok(everything());
        }
        // Not `get_or_init`: a worker that waits inside it may take up a job that asks again.
        if self.projected.get().is_none() {
            drop(self.projected.set(projection::on_leading_directions(self.rows, self.seed)));
        }
        let points = self.projected.get().expect("it was just set");
        let count = distinct_points(points, count);
        if count < 2 {
            return Ok(everything());
        }
        let parameters = KMeans::params_with_rng(count, Xoshiro256Plus::seed_from_u64(self.seed));
        let fitted =
            parameters.init_method(KMeansInit::KMeansPlusPlus).n_runs(STARTS).fit(&DatasetBase::from(points.view()));
        let fitted =
            fitted.map_err(|cause| Error::unsuitable(format!("k-means failed ({cause}); try fewer clusters")))?;
        let mut clusters = vec![Vec::new(); count];
        (0..).zip(fitted.predict(points)).for_each(|(row, cluster): (u32, usize)| clusters[cluster].push(row));
        clusters.retain(|members| !members.is_empty());
        clusters.sort_unstable();
        Ok(clusters)
    }
}

/// How many different points there are, counting no further than `enough`.
fn distinct_points(points: &Array2<f32>, enough: usize) -> usize {
    let mut seen = FxHashSet::default();
    // The points are scaled to ±1. Closer than this, they are copies that rounding has parted.
    let rounded = points
        .rows()
        .into_iter()
        .map(|point| point.iter().map(|value| (value * 1e4).round() as i32).collect::<Vec<_>>());
    rounded.filter(|point| seen.insert(point.clone())).take(enough).count()
}

/// The mean of some rows, in the full space.
#[derive(Clone, Serialize, Deserialize)]
pub struct Centroid {
    values: Vec<f32>,
    squared_length: f64,
}

impl Centroid {
    pub fn of(rows: &Sparse, members: &[u32]) -> Self {
        let mut sums = vec![0.0; rows.width()];
        members
            .iter()
            .flat_map(|&row| rows.row(row as usize))
            .for_each(|&(column, value)| sums[column as usize] += f64::from(value));
        let values: Vec<f32> = sums.iter().map(|sum| (sum / members.len().max(1) as f64) as f32).collect();
        Self { squared_length: values.iter().map(|&value| f64::from(value).powi(2)).sum(), values }
    }

    pub fn entries(&self) -> Vec<Entry> {
        (0..).zip(self.values.iter().copied()).filter(|&(_, value)| value != 0.0).collect()
    }
}

/// The centroid nearest to `point` by Euclidean distance; the first of equals.
pub fn nearest_centroid(centroids: &[Centroid], point: &[Entry]) -> usize {
    // |c − x|² without |x|², which is the same for every centroid.
    let remoteness = |centroid: &Centroid| {
        let shared = point
            .iter()
            .filter_map(|&(column, value)| Some(f64::from(value) * f64::from(*centroid.values.get(column as usize)?)));
        centroid.squared_length - 2.0 * shared.sum::<f64>()
    };
    centroids.iter().map(remoteness).enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(at, _)| at)
}
