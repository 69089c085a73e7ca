//! Labels for unlabelled posts: first from the hints and the labelled posts, then from one another.
//!
//! It is expectation–maximisation of naive Bayes (Nigam et al., 2000), with two guards. A post is judged
//! without its own say, so that a label cannot confirm itself. And each topic is held to its estimated size,
//! so that it cannot swallow its neighbours. It makes no random choice.

use super::hints::PostHints;
use super::naive_bayes::{ClassScores, Membership, NaiveBayes};
use super::sizes::{Evidence, KnownPosts, Sizes};
use crate::labels::LabelSet;
use crate::vectors::spread_over;

const ROUNDS: usize = 6;
const BALANCING_STEPS: usize = 10;
/// A labelled post counts as this many unlabelled ones.
const LABELLED_WEIGHT: f32 = 2.0;
/// With this many labelled posts, the hints count half as much.
const LABELS_THAT_HALVE_HINTS: f32 = 300.0;
/// How many times more the seeds of a wholly narrow topic count.
const NARROW_HINT_WEIGHT: f32 = 6.0;
/// A post counts towards the classes that are at least this likely.
const LEAST_MEMBERSHIP: f32 = 0.2;
/// A post whose best class is less likely than this teaches nothing.
const LEAST_CONFIDENCE: f32 = 0.4;
/// More reliable negatives than this add time and little else.
const MOST_RELIABLE_NEGATIVES: usize = 4000;

/// The posts are the labelled ones, then the unlabelled ones. The classes are the labels, then "no topic".
pub struct SelfTraining {
    bayes: NaiveBayes,
    hints: Vec<PostHints>,
    truth: Vec<LabelSet>,
    /// For each class, what its seeds alone say.
    seeded: Vec<KnownPosts>,
}

pub struct Inference {
    /// For each unlabelled post; `None` where nothing is likely enough.
    pub labels: Vec<Option<LabelSet>>,
    pub sizes: Sizes,
}

impl Inference {
    /// Unlabelled posts that can stand in for rows labelled "no topic" (Liu et al., 2002), beside `labelled` rows that all have one.
    pub fn reliable_negatives(&self, labelled: usize) -> Vec<u32> {
        let posts = 0..self.labels.len() as u32;
        let without_topic: Vec<u32> =
            posts.filter(|&post| self.labels[post as usize].as_ref().is_some_and(Vec::is_empty)).collect();
        let odds = without_topic.len() as f32 / (self.labels.len() - without_topic.len() + 1) as f32;
        // In the crawl's own proportion, so that the probabilities suit it.
        let count = ((labelled as f32 * odds) as usize).min(MOST_RELIABLE_NEGATIVES);
        spread_over(&without_topic, count.min(without_topic.len() / 2))
    }
}

impl SelfTraining {
    pub fn new(bayes: NaiveBayes, hints: Vec<PostHints>, truth: Vec<LabelSet>, seeded: Vec<KnownPosts>) -> Self {
        Self { bayes, hints, truth, seeded }
    }

    /// From these of the labelled posts alone. See [`Evidence::sizes`] for `has_no_topic`.
    pub fn infer(&self, labelled: &[u32], has_no_topic: Option<bool>) -> Inference {
        let mut memberships = self.first_memberships(labelled);
        let mut scores = self.bayes.leave_one_out(&memberships, self.classes());
        let evidence = Evidence {
            topics: &self.known_topics(labelled),
            log_odds: &log_odds(&scores, &memberships),
            first_unlabelled: self.truth.len(),
            labelled: labelled.len(),
            labelled_without_topic: labelled.iter().filter(|&&post| self.truth[post as usize].is_empty()).count(),
        };
        let sizes = evidence.sizes(has_no_topic);
        let mut probabilities = self.probabilities(&scores, &sizes);
        for _ in 1..ROUNDS {
            for (membership, row) in memberships[self.truth.len()..].iter_mut().zip(probabilities.rows()) {
                membership.clear();
                membership.extend((0..).zip(row.iter().copied()).filter(|&(_, share)| share > LEAST_MEMBERSHIP));
            }
            scores = self.bayes.leave_one_out(&memberships, self.classes());
            probabilities = self.probabilities(&scores, &sizes);
        }
        let labels = probabilities.rows().zip(self.unlabelled_hints()).map(|(row, hints)| decide(row, hints)).collect();
        Inference { labels, sizes }
    }

    fn classes(&self) -> usize {
        self.seeded.len()
    }

    fn unlabelled_hints(&self) -> &[PostHints] {
        &self.hints[self.truth.len()..]
    }

    /// A post that nothing speaks for starts as one of no topic. Held-out labelled posts belong nowhere.
    fn first_memberships(&self, labelled: &[u32]) -> Vec<Membership> {
        let no_topic = self.classes() as u32 - 1;
        let mut memberships = vec![Membership::new(); self.truth.len()];
        for &post in labelled {
            memberships[post as usize] = shared_among(&self.truth[post as usize], LABELLED_WEIGHT, no_topic);
        }
        memberships.extend(self.unlabelled_hints().iter().map(|hints| shared_among(&hints.classes, 1.0, no_topic)));
        memberships
    }

    fn known_topics(&self, labelled: &[u32]) -> Vec<KnownPosts> {
        let mut topics = self.seeded.clone();
        for post in labelled.iter().map(|&post| post as usize) {
            for label in &self.truth[post] {
                topics[*label as usize].labelled.push(post);
                topics[*label as usize].missed += usize::from(!self.hints[post].classes.contains(label));
            }
        }
        for (post, hints) in self.hints.iter().enumerate().skip(self.truth.len()) {
            for &class in &hints.classes {
                topics[class as usize].hinted.push(post);
            }
        }
        // "No topic" has the posts that the topics leave.
        topics.pop();
        topics
    }

    /// The unlabelled posts' probabilities, from their scores and hints.
    fn probabilities(&self, scores: &ClassScores, sizes: &Sizes) -> ClassScores {
        let hint_weight = 1.0 / (1.0 + self.truth.len() as f32 / LABELS_THAT_HALVE_HINTS);
        let mut table = ClassScores {
            classes: scores.classes,
            values: scores.values[self.truth.len() * scores.classes..].to_vec(),
        };
        for (row, hints) in table.values.chunks_mut(scores.classes).zip(self.unlabelled_hints()) {
            for &(class, log_odds) in &hints.log_odds {
                row[class as usize] += log_odds * (hint_weight + NARROW_HINT_WEIGHT * sizes.narrowness[class as usize]);
            }
            to_relative_likelihoods(row);
        }
        balance(&mut table, &sizes.by_class);
        table
    }
}

fn shared_among(classes: &[u32], weight: f32, no_topic: u32) -> Membership {
    if classes.is_empty() {
        return vec![(no_topic, weight)];
    }
    classes.iter().map(|&class| (class, weight / classes.len() as f32)).collect()
}

/// From log likelihoods, so that the best is 1 and none is 0.
fn to_relative_likelihoods(row: &mut [f32]) {
    let best = row.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    for value in row {
        *value = (*value - best).max(-30.0).exp();
    }
}

/// Each class's likelihood against that of all the others, which are weighted by their members.
fn log_odds(scores: &ClassScores, memberships: &[Membership]) -> ClassScores {
    let mut members = vec![0.0_f64; scores.classes];
    for &(class, weight) in memberships.iter().flatten() {
        members[class as usize] += f64::from(weight);
    }
    let mut values = scores.values.clone();
    for row in values.chunks_mut(scores.classes) {
        to_relative_likelihoods(row);
        let total: f64 = row.iter().zip(&members).map(|(&likelihood, members)| f64::from(likelihood) * members).sum();
        for (value, members) in row.iter_mut().zip(&members) {
            let likelihood = f64::from(*value);
            *value = ((likelihood / (total - likelihood * members).max(1e-12)) as f32).ln();
        }
    }
    ClassScores { classes: scores.classes, values }
}

/// Likelihoods to probabilities, under the priors that give each class its size (Sinkhorn's algorithm).
fn balance(table: &mut ClassScores, sizes: &[f32]) {
    let mut factors = sizes.to_vec();
    for _ in 0..BALANCING_STEPS {
        let mut totals = vec![1e-9_f32; table.classes];
        for row in table.values.chunks_mut(table.classes) {
            let mut sum = 1e-30;
            for (value, factor) in row.iter_mut().zip(&factors) {
                *value *= factor;
                sum += *value;
            }
            let scale = sum.recip();
            for (value, total) in row.iter_mut().zip(&mut totals) {
                *value *= scale;
                *total += *value;
            }
        }
        factors = sizes.iter().zip(totals).map(|(size, total)| size / total).collect();
    }
}

/// The best class, and any other topic that is both hinted at and likely.
fn decide(probabilities: &[f32], hints: &PostHints) -> Option<LabelSet> {
    let no_topic = probabilities.len() as u32 - 1;
    let probability = |class: u32| probabilities[class as usize];
    let best = (0..=no_topic).max_by(|&a, &b| probability(a).total_cmp(&probability(b)))?;
    if probability(best) < LEAST_CONFIDENCE {
        return None;
    }
    let mut labels = LabelSet::new();
    if best != no_topic {
        labels.extend(
            (0..no_topic).filter(|&label| {
                label == best || hints.classes.contains(&label) && probability(label) > LEAST_MEMBERSHIP
            }),
        );
    }
    Some(labels)
}
