//! What `aml`'s clusters hold.

use super::Plan;
use crate::clusters::Clusterer;
use crate::dataset::label_counts;
use crate::error::Result;
use crate::folds::pick;
use crate::methods::{Batch, Settings, Training, Weighting, cluster_training};
use crate::model::Encoder;
use crate::seeds::telling_words;

pub struct ClusterProfile {
    pub size: usize,
    pub label_counts: Vec<u32>,
    /// None for numeric rows.
    pub words: Vec<String>,
    /// The sizes of the test clusters that take this one; with t = 0, how many rows do.
    pub matched: Vec<usize>,
}

impl Plan {
    /// The training clusters of the first split.
    pub fn cluster_profiles(&self, settings: &Settings) -> Result<Vec<ClusterProfile>> {
        let (split, kind, seed) = (&self.splits[0], self.cleaned.kind(), self.recipe.seed);
        let (cleaned, truth) = (self.cleaned.select(&split.train), pick(&self.truth, &split.train));
        let (encoder, rows) = Encoder::fit(&cleaned, &self.recipe.with(settings));
        let labels = self.trained_labels;
        let weighting = Weighting::fit(&Training { rows: &rows, kind, truth: &truth, labels, groups: &[], seed });
        let vectors = weighting.vectors(&rows);
        let (clusters, centroids) = cluster_training(&Clusterer::new(&vectors, seed), &vectors, settings.r)?;
        let batch = Batch::new(&weighting.vectors(&encoder.encode(&self.cleaned.select(&split.test))?), kind);
        let matching = batch.match_clusters(&Clusterer::new(&batch.rows, seed), settings.t, &centroids)?;

        let mut cluster_of = vec![Vec::new(); truth.len()];
        for (members, cluster) in clusters.iter().zip(0..) {
            members.iter().for_each(|&row| cluster_of[row as usize].push(cluster));
        }
        let words = match &encoder {
            Encoder::Text { analyser, .. } => {
                telling_words(analyser, cleaned.items().texts(), &cluster_of, clusters.len())
            }
            Encoder::Numeric(_) => vec![Vec::new(); clusters.len()],
        };
        let matched = |cluster: usize| match &matching.of_cluster[..] {
            [] => vec![matching.of_row.iter().filter(|&&taken| taken as usize == cluster).count()],
            matches => matches.iter().filter(|(_, taken)| *taken == cluster).map(|(size, _)| *size).collect(),
        };
        let profile = |(cluster, (members, words)): (usize, (&Vec<u32>, Vec<String>))| ClusterProfile {
            size: members.len(),
            label_counts: label_counts(&pick(&truth, members), labels),
            words,
            matched: matched(cluster),
        };
        Ok(clusters.iter().zip(words).enumerate().map(profile).collect())
    }
}
