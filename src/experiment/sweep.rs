//! Many settings of the published methods at little more than the cost of one.
//!
//! Posts are segmented once, and each fold is weighed and projected once. Neighbours are searched
//! once per fold and clustering, at the largest k. What is left for a setting is arithmetic.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{Outcome, Plan, Run};
use crate::clusters::Clusterer;
use crate::dataset::{Items, LabelSet};
use crate::error::Result;
use crate::folds::{Split, pick};
use crate::methods::{
    Batch, Matching, Method, Pool, Posterior, Priors, Scored, Settings, Training, Weighting, cluster_training,
    published_rule,
};
use crate::neighbours::Neighbour;
use crate::progress::Progress;
use crate::text::{Analyser, Term};
use crate::vectors::{Sparse, Vocabulary};

/// Settings that are measured between two looks at the clock.
const STRIDE: usize = 16;

/// What every setting shares on one split.
struct Fold {
    truth: Vec<LabelSet>,
    priors: Priors,
    train: Sparse,
    test: Sparse,
    batch: Batch,
}

/// What the settings with one r and one distance share on one split.
struct Searched {
    /// Each cluster, with the neighbours of its own members.
    pools: Vec<(Pool, Vec<Vec<Neighbour>>)>,
    matchings: Vec<(usize, Matching)>,
    /// For each test row, its neighbours in each cluster that some t sends it to.
    neighbours: Vec<Vec<(u32, Vec<Neighbour>)>>,
}

/// An outcome for each published method's setting, in its place.
pub fn run_published(
    plan: &Plan,
    settings: &[Settings],
    run: Run,
    progress: &Progress,
) -> Result<Vec<Option<Outcome>>> {
    let mut outcomes = vec![None; settings.len()];
    let published: Vec<usize> = (0..settings.len()).filter(|&at| settings[at].method != Method::Fused).collect();
    if published.is_empty() {
        return Ok(outcomes);
    }
    let posts = plan.cleaned.items().texts();
    let terms = if posts.is_empty() { Vec::new() } else { Analyser::words(&plan.recipe.text).terms_of_all(posts) };
    let folds: Vec<Fold> = plan.splits.par_iter().map(|split| Fold::new(plan, &terms, split)).collect();
    let seed = plan.recipe.seed;
    let clusterers: Vec<[Clusterer; 2]> =
        folds.iter().map(|fold| [&fold.train, &fold.batch.rows].map(|rows| Clusterer::new(rows, seed))).collect();

    for same_search in grouped(&published, |at| (settings[at].r, settings[at].distance)) {
        if run.is_over(&outcomes) {
            break;
        }
        let group: Vec<&Settings> = same_search.iter().map(|&at| &settings[at]).collect();
        let search = |(fold, clusterers): (&Fold, &[Clusterer; 2])| fold.search(plan, clusterers, &group);
        let searched: Vec<Searched> = folds.par_iter().zip(&clusterers).map(search).collect::<Result<_>>()?;
        for same_k in grouped(&same_search, |at| (settings[at].k, settings[at].method == Method::Knn)) {
            let fit = |(fold, searched): (&Fold, &Searched)| {
                searched.posteriors(plan.trained_labels, settings[same_k[0]].usable_k(fold.truth.len()))
            };
            let posteriors: Vec<Vec<Posterior>> = folds.par_iter().zip(&searched).map(fit).collect();
            let measure = |&at: &usize| {
                let scored = (0..folds.len())
                    .map(|fold| folds[fold].score(plan, &searched[fold], &posteriors[fold], &settings[at]));
                (at, plan.outcome(&settings[at], scored.collect(), run))
            };
            for stride in same_k.chunks(STRIDE) {
                if !run.is_over(&outcomes) {
                    stride
                        .par_iter()
                        .map(measure)
                        .collect::<Vec<_>>()
                        .into_iter()
                        .for_each(|(at, outcome)| outcomes[at] = Some(outcome));
                    progress.advance(stride.len() * folds.len());
                }
            }
        }
    }
    Ok(outcomes)
}

/// The items with each key, in order of first appearance.
fn grouped<K: PartialEq>(items: &[usize], key: impl Fn(usize) -> K) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for &item in items {
        match groups.iter_mut().find(|group| key(group[0]) == key(item)) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups
}

impl Fold {
    fn new(plan: &Plan, terms: &[Vec<Term>], split: &Split) -> Self {
        let (train, test): (Sparse, Sparse) = match plan.cleaned.items() {
            Items::Numbers(_, rows) => {
                [&split.train, &split.test].map(|part| part.iter().map(|&row| &rows[row as usize]).collect()).into()
            }
            Items::Texts(_) => {
                let [train, test] = [&split.train, &split.test]
                    .map(|part| part.iter().map(|&row| &terms[row as usize]).collect::<Vec<_>>());
                let vocabulary = Vocabulary::fit(&train);
                (vocabulary.frequencies(&train), vocabulary.frequencies(&test))
            }
        };
        let truth = pick(&plan.truth, &split.train);
        let training = training(plan, &train, &truth);
        let (weighting, priors) = (Weighting::fit(&training), Priors::of(&training));
        let test = weighting.vectors(&test);
        Self { priors, train: weighting.vectors(&train), batch: Batch::new(&test, plan.cleaned.kind()), test, truth }
    }

    fn search(&self, plan: &Plan, [of_train, of_test]: &[Clusterer; 2], group: &[&Settings]) -> Result<Searched> {
        let largest_k = group.iter().map(|settings| settings.usable_k(self.truth.len())).max().unwrap_or(1);
        let (clusters, centroids) = cluster_training(of_train, &self.train, group[0].r)?;
        let pool = |members| {
            let (pool, rows) =
                Pool::new(&self.train, &training(plan, &self.train, &self.truth), members, group[0].distance);
            let own = pool.index.nearest_others(&rows, largest_k);
            (pool, own)
        };
        let pools: Vec<_> = clusters.into_iter().map(pool).collect();
        let ts: BTreeSet<usize> = group.iter().map(|settings| settings.t).collect();
        let matchings: Vec<_> = ts
            .into_iter()
            .map(|t| Ok((t, self.batch.match_clusters(of_test, t, &centroids)?)))
            .collect::<Result<_>>()?;
        let neighbours_of = |row: usize| {
            let sent_to: BTreeSet<u32> = matchings.iter().map(|(_, matching)| matching.of_row[row]).collect();
            sent_to
                .into_iter()
                .map(|pool| (pool, pools[pool as usize].0.index.nearest(self.test.row(row), largest_k, None)))
                .collect()
        };
        let neighbours = (0..self.test.height()).into_par_iter().map(neighbours_of).collect();
        Ok(Searched { pools, matchings, neighbours })
    }

    fn score(&self, plan: &Plan, searched: &Searched, posteriors: &[Posterior], settings: &Settings) -> Scored {
        let (_, matching) =
            searched.matchings.iter().find(|(t, _)| *t == settings.t).expect("every t of the group was matched");
        let rule = published_rule(settings.method).with(plan.recipe.overrides);
        let scored = Scored::build(self.test.height(), plan.trained_labels, |row, scores, tags| {
            let score = |scores: &mut [f32]| {
                let found = searched.neighbours[row].iter().find(|(pool, _)| *pool == matching.of_row[row]);
                let (pool, neighbours) = found.expect("every cluster that a row is sent to was searched");
                searched.pools[*pool as usize].0.score(settings, &posteriors[*pool as usize], neighbours, scores);
            };
            self.priors.decide(plan.cleaned.kind().is_readable(self.test.row(row)), score, &rule, scores, tags);
        });
        Scored {
            cluster_sizes: searched.pools.iter().map(|(pool, _)| pool.members.len()).collect(),
            matches: matching.of_cluster.clone(),
            ..scored
        }
    }
}

impl Searched {
    fn posteriors(&self, labels: usize, k: usize) -> Vec<Posterior> {
        self.pools.iter().map(|(pool, own)| Posterior::fit(&pool.truth, labels, k, |row| &own[row])).collect()
    }
}

fn training<'a>(plan: &Plan, rows: &'a Sparse, truth: &'a [LabelSet]) -> Training<'a> {
    Training {
        rows,
        kind: plan.cleaned.kind(),
        truth,
        labels: plan.trained_labels,
        groups: &[],
        seed: plan.recipe.seed,
    }
}
