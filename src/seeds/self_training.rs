//! Labels for unlabelled posts: first from the seeds, then from what the other posts teach.

use super::matching::Match;
use crate::dataset::LabelSet;
use crate::methods::{MAX_FUSED_TERMS, Training, held_out_probabilities};
use crate::model::Recipe;
use crate::progress::Progress;
use crate::text::Term;
use crate::vectors::{Kind, Vocabulary};

const ROUNDS: usize = 4;
/// What a match adds to the probability that the post's other words give a topic.
const SEED_BELIEF: f32 = 0.5;
/// A post takes the topics with this much belief, and nearly as much as its best has.
const LEAST_BELIEF: f32 = 0.3;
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
        let rows = Vocabulary::fit(&terms, MAX_FUSED_TERMS).frequencies(&terms);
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
            for ((set, found), probabilities) in
                truth[self.labelled..].iter_mut().zip(self.matched).zip(&probabilities[self.labelled..])
            {
                if let Some(probabilities) = probabilities {
                    *set = weigh(found, &probabilities[..self.labels]);
                }
            }
            progress.advance(1);
        }
    }
}

/// A post's topics, from its seeds and from how likely its other words make each topic.
fn weigh(found: &Match, probabilities: &[f32]) -> LabelSet {
    let belief = |label: u32| match probabilities[label as usize] {
        _ if found.ruled_out.contains(&label) => 0.0,
        probability if found.topics.contains(&label) => probability + SEED_BELIEF,
        probability => probability,
    };
    let labels = 0..probabilities.len() as u32;
    let best = labels.clone().map(belief).fold(0.0, f32::max);
    labels.filter(|&label| belief(label) >= LEAST_BELIEF.max(SHARE_OF_BEST * best)).collect()
}
