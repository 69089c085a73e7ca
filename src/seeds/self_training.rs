//! Labels for unlabelled posts: first from the seeds, then from what the other posts teach.

use super::matching::Match;
use crate::dataset::LabelSet;
use crate::methods::{Training, held_out_probabilities};
use crate::model::Recipe;
use crate::progress::Progress;
use crate::text::Term;
use crate::vectors::{Kind, Vocabulary};

const ROUNDS: usize = 4;
/// What a match adds to the probability that the post's other words give a topic.
const SEED_BELIEF: f32 = 0.5;
/// A topic's bar is this share of the mean probability of the posts with its seeds, within limits.
const SHARE_OF_MATCHED: f32 = 0.6;
const LOWEST_BAR: f32 = 0.12;
const HIGHEST_BAR: f32 = 0.3;
/// A further topic needs nearly as much belief as the post's best.
const SHARE_OF_BEST: f32 = 0.8;

/// The rows are the labelled posts, the unlabelled ones, and the seeds as posts, in that order.
pub struct Task<'a> {
    pub terms: &'a [Vec<Term>],
    /// The real posts' terms without the seeds.
    pub context: &'a [Vec<Term>],
    /// For the unlabelled posts.
    pub matched: &'a [Match],
    pub groups: &'a [u32],
    pub labelled: usize,
    pub labels: usize,
    pub recipe: &'a Recipe,
}

impl Task<'_> {
    /// Each round judges every post by a model that has not seen it, so a label has to be earned
    /// from other posts and cannot confirm itself.
    pub fn relabel(&self, truth: &mut [LabelSet], progress: &Progress) {
        let terms: Vec<&Vec<Term>> = self.context.iter().chain(&self.terms[self.context.len()..]).collect();
        let rows = Vocabulary::fit_frequent(&terms).frequencies(&terms);
        progress.start("learning from the unlabelled posts", ROUNDS);
        for _ in 0..ROUNDS {
            let training = Training {
                rows: &rows,
                kind: Kind::Text,
                truth,
                labels: self.labels,
                groups: self.groups,
                seed: self.recipe.seed,
            };
            let probabilities = held_out_probabilities(&training, &self.recipe.settings);
            let judged = || self.matched.iter().zip(&probabilities[self.labelled..]);
            let bars = bars(judged().filter_map(|(found, row)| Some((found, row.as_deref()?))), self.labels);
            for (set, (found, probabilities)) in truth[self.labelled..].iter_mut().zip(judged()) {
                if let Some(probabilities) = probabilities {
                    *set = weigh(found, probabilities, &bars);
                }
            }
            progress.advance(1);
        }
    }
}

/// The belief that each topic asks of a post. Where the seeds find few of a topic's posts, the rest
/// count as having no topic and pull all its probabilities down. So the bar follows what the posts
/// with a seed get (after Elkan and Noto, 2008).
fn bars<'a>(judged: impl Iterator<Item = (&'a Match, &'a [f32])>, labels: usize) -> Vec<f32> {
    let mut totals = vec![(0.0, 0.0); labels];
    for (found, probabilities) in judged {
        for &label in &found.topics {
            let (sum, count) = &mut totals[label as usize];
            (*sum, *count) = (*sum + probabilities[label as usize], *count + 1.0);
        }
    }
    let bar = |(sum, count): (f32, f32)| if count == 0.0 { HIGHEST_BAR } else { SHARE_OF_MATCHED * sum / count };
    totals.into_iter().map(|total| bar(total).clamp(LOWEST_BAR, HIGHEST_BAR)).collect()
}

/// A post's topics, from its seeds and from how likely its other words make each topic.
fn weigh(found: &Match, probabilities: &[f32], bars: &[f32]) -> LabelSet {
    let belief = |label: u32| match probabilities[label as usize] {
        _ if found.ruled_out.contains(&label) => 0.0,
        probability if found.topics.contains(&label) => probability + SEED_BELIEF,
        probability => probability,
    };
    let labels = 0..bars.len() as u32;
    let best = labels.clone().map(belief).fold(0.0, f32::max);
    labels.filter(|&label| belief(label) >= bars[label as usize].max(SHARE_OF_BEST * best)).collect()
}
