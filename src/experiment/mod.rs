//! Comparing methods, and tuning their parameters.

mod curve;
mod paired;
mod profile;
mod sweep;
mod tune;

use std::time::Instant;

use rayon::prelude::*;
use serde_json::{Value, json};

pub use curve::CurvePoint;
pub use paired::Interval;
pub use profile::ClusterProfile;
pub use tune::{default_grid, rank, surface};

use crate::dataset::{Dataset, LabelSet, label_counts};
use crate::error::{Error, Result};
use crate::folds::{Split, group_count, pick, stratified};
use crate::methods::{Method, Scored, Settings, check_fit};
use crate::metrics::{Figures, Metric, Tally};
use crate::model::{Cleaned, Encoder, Pipeline, Recipe, check_trainable, fit_classifier};
use crate::progress::{Progress, counted, listing};

/// Rows, and the splits on which every setting is measured.
#[derive(Clone)]
pub struct Plan {
    pub cleaned: Cleaned,
    pub truth: Vec<LabelSet>,
    /// The training labels, then any that only the test rows have.
    pub labels: Vec<String>,
    pub trained_labels: usize,
    /// Each row's group of near copies.
    pub groups: Vec<u32>,
    pub splits: Vec<Split>,
    /// With a test set: how many of its rows have a near copy in training.
    pub twins: Option<usize>,
    pub recipe: Recipe,
}

/// How one setting did.
#[derive(Clone)]
pub struct Outcome {
    pub settings: Settings,
    /// The figures on each split.
    pub folds: Vec<Figures>,
    /// The results on each split, if they were asked for.
    pub scored: Vec<Scored>,
}

/// What to do besides measuring.
#[derive(Clone, Copy, Default)]
pub struct Run {
    pub keep_scores: bool,
    /// No further setting is started after this, once one has finished.
    pub deadline: Option<Instant>,
}

impl Plan {
    pub fn cross_validation(dataset: &Dataset, folds: usize, recipe: &Recipe, progress: &Progress) -> Result<Self> {
        let mut plan = Self::unsplit(dataset, recipe, progress)?;
        let (rows, distinct) = (plan.truth.len(), group_count(&plan.groups));
        if folds > rows {
            return Err(Error::unsuitable(format!(
                "{folds} folds are more than the {}; lower --folds",
                counted(rows, "labelled row")
            )));
        }
        if folds > distinct {
            let posts = counted(distinct, "distinct post");
            return Err(Error::unsuitable(format!(
                "{folds} folds are more than the {posts}, as copies stay in one fold; lower --folds, or use --test"
            )));
        }
        if distinct < rows {
            progress.note(format!(
                "near copies: {} of {rows} rows repeat an earlier one, and are kept in its fold",
                rows - distinct
            ));
        }
        plan.splits = stratified(&plan.truth, plan.labels.len(), &plan.groups, folds, recipe.seed);
        Ok(plan)
    }

    pub fn hold_out(train: &Dataset, test: &Dataset, recipe: &Recipe, progress: &Progress) -> Result<Self> {
        let mut plan = Self::unsplit(train, recipe, progress)?;
        let test = test.clone().under_labels(&train.labels);
        report_unseen(&test, &label_counts(&train.truth, train.labels.len()), progress);
        let (boundary, end) = (plan.truth.len() as u32, (plan.truth.len() + test.truth.len()) as u32);
        plan.cleaned = plan.cleaned.followed_by(Cleaned::new(&test.items))?;
        let twins = plan.cleaned.fingerprints().twins_across(boundary as usize);
        let caution = if twins > 0 { ", which flatters the figures" } else { "" };
        progress
            .note(format!("{twins} of {} test rows have a twin (a near copy) in training{caution}", end - boundary));
        plan.truth.extend(test.truth);
        plan.groups.extend(boundary..end);
        let splits = vec![Split { train: (0..boundary).collect(), test: (boundary..end).collect() }];
        Ok(Self { labels: test.labels, splits, twins: Some(twins), ..plan })
    }

    /// A plan with nothing to train on, and how a finished model does on it.
    pub fn of_model(model: &Pipeline, test: &Dataset, progress: &Progress) -> Result<(Self, Outcome)> {
        let test = test.clone().under_labels(&model.labels);
        report_unseen(&test, &model.classifier.priors.counts, progress);
        let (cleaned, rows) = (Cleaned::new(&test.items), (0..test.truth.len() as u32).collect::<Vec<_>>());
        let scored = model.tag(&cleaned)?.scored;
        let settings = model.classifier.settings.clone();
        let recipe = Recipe { seed: model.classifier.seed, ..Recipe::new(settings.clone()) };
        let splits = vec![Split { train: Vec::new(), test: rows.clone() }];
        let plan = Self {
            cleaned,
            truth: test.truth,
            labels: test.labels,
            trained_labels: model.labels.len(),
            groups: rows,
            splits,
            twins: None,
            recipe,
        };
        let folds = vec![plan.tally(0, &scored).figures()];
        Ok((plan, Outcome { settings, folds, scored: vec![scored] }))
    }

    fn unsplit(dataset: &Dataset, recipe: &Recipe, progress: &Progress) -> Result<Self> {
        let cleaned = Cleaned::new(&dataset.items);
        check_trainable(&cleaned, &dataset.truth, progress)?;
        let (truth, labels, groups) = (dataset.truth.clone(), dataset.labels.clone(), cleaned.fingerprints().groups());
        Ok(Self {
            cleaned,
            truth,
            trained_labels: labels.len(),
            labels,
            groups,
            splits: Vec::new(),
            twins: None,
            recipe: recipe.clone(),
        })
    }

    pub fn fewest_training_rows(&self) -> usize {
        self.splits.iter().map(|split| split.train.len()).min().unwrap_or(0)
    }

    /// Measures each setting on every split, with everything fitted inside the split.
    /// The outcomes keep the order of the settings; a deadline may leave some out.
    pub fn run(&self, settings: &[Settings], run: Run, progress: &Progress) -> Result<Vec<Outcome>> {
        for (at, one) in settings.iter().enumerate() {
            let is_new_k = || !settings[..at].iter().any(|earlier| earlier.k == one.k);
            check_fit(
                self.cleaned.kind(),
                self.fewest_training_rows(),
                one,
                &if is_new_k() { progress.clone() } else { Progress::default() },
            )?;
        }
        progress.start("evaluating", settings.len() * self.splits.len());
        let mut outcomes = sweep::run_published(self, settings, run, progress)?;
        for (at, one) in settings.iter().enumerate().filter(|(_, one)| one.method == Method::Fused) {
            if !run.is_over(&outcomes) {
                let scored =
                    self.splits.iter().map(|split| self.run_whole(one, split).inspect(|_| progress.advance(1)));
                outcomes[at] = Some(self.outcome(one, scored.collect::<Result<_>>()?, run));
            }
        }
        Ok(outcomes.into_iter().flatten().collect())
    }

    /// Trains and tags, just as the two commands would.
    fn run_whole(&self, settings: &Settings, split: &Split) -> Result<Scored> {
        let recipe = self.recipe.with(settings);
        let (encoder, rows) = Encoder::fit(&self.cleaned.select(&split.train), &recipe);
        let (truth, groups) = (pick(&self.truth, &split.train), pick(&self.groups, &split.train));
        let classifier =
            fit_classifier(&rows, encoder.kind(), &truth, self.trained_labels, &groups, &recipe, &Progress::default())?;
        classifier.score(&encoder.encode(&self.cleaned.select(&split.test))?)
    }

    fn outcome(&self, settings: &Settings, scored: Vec<Scored>, run: Run) -> Outcome {
        let folds = scored.par_iter().enumerate().map(|(split, scored)| self.tally(split, scored).figures()).collect();
        Outcome { settings: settings.clone(), folds, scored: if run.keep_scores { scored } else { Vec::new() } }
    }

    fn tally(&self, split: usize, scored: &Scored) -> Tally {
        let mut tally = Tally::new(self.labels.len());
        for (at, &row) in self.splits[split].test.iter().enumerate() {
            tally.add(scored.row(at), &scored.tags[at], &self.truth[row as usize]);
        }
        tally
    }

    /// Each tested row with its scores and tags, from an outcome that kept them.
    pub fn results<'a>(&'a self, outcome: &'a Outcome) -> impl Iterator<Item = (usize, &'a [f32], &'a [u32])> {
        let of_split = |(split, scored): (&'a Split, &'a Scored)| {
            split.test.iter().enumerate().map(|(at, &row)| (row as usize, scored.row(at), &scored.tags[at][..]))
        };
        self.splits.iter().zip(&outcome.scored).flat_map(of_split)
    }
}

impl Run {
    fn is_over(&self, outcomes: &[Option<Outcome>]) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline) && outcomes.iter().any(Option::is_some)
    }
}

impl Outcome {
    pub fn mean(&self) -> Figures {
        Figures::mean_and_sd(&self.folds).0
    }

    pub fn sd(&self) -> Option<Figures> {
        Figures::mean_and_sd(&self.folds).1
    }

    /// `0.8123`, or `0.8123 ± 0.0045` over several folds.
    pub fn figure(&self, metric: Metric) -> String {
        match (self.mean()[metric], self.sd().map(|sd| sd[metric])) {
            (mean, _) if mean.is_nan() => "n/a".into(),
            (mean, Some(sd)) if !sd.is_nan() => format!("{mean:.4} ± {sd:.4}"),
            (mean, _) => format!("{mean:.4}"),
        }
    }

    pub fn to_json(&self) -> Value {
        let by_metric = |figures: Figures| {
            Metric::ALL.map(|metric| (metric.key().to_owned(), json!((figures[metric] * 1e8).round() / 1e8)))
        };
        let mut fields = serde_json::Map::new();
        fields.insert("method".into(), self.settings.method.name().into());
        fields.insert("parameters".into(), self.settings.parameters().into());
        fields.extend(by_metric(self.mean()));
        fields.extend(self.sd().map(|sd| ("sd".into(), Value::Object(by_metric(sd).into_iter().collect()))));
        fields.into()
    }
}

fn report_unseen(test: &Dataset, training_counts: &[u32], progress: &Progress) {
    let counts = label_counts(&test.truth, test.labels.len());
    let is_unseen = |&label: &usize| counts[label] > 0 && training_counts.get(label).is_none_or(|&count| count == 0);
    let unseen: Vec<&String> = (0..counts.len()).filter(is_unseen).map(|label| &test.labels[label]).collect();
    if !unseen.is_empty() {
        progress.warn(format!("test labels that training never saw, which count as missed: {}", listing(unseen)));
    }
}
