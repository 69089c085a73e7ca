//! What the seeds, the labels' names and the model to start from say about each post before anything is learnt.

use std::ops::Range;

use rayon::prelude::*;

use super::sizes::falling_through;
use crate::labels::{LabelSet, NO_TOPIC};
use crate::methods::fused::{BaseModel, Hints, SeedTable};
use crate::text::{SeedTerms, Seeds, is_readable, normalise, own_term, stands_whole};
use crate::vectors::{Entry, Sparse, Vocabulary};

/// A word against a topic outweighs a seed, and a seed said twice.
const AGAINST_WEIGHT: f32 = -2.0;
/// A post starts with every topic whose seeds are nearly as frequent in it as those of the best.
const SHARE_OF_BEST: f32 = 0.75;
/// A topic goes from narrow to broad as its seeds amount to this many equally common words.
const BROAD_SEEDS: Range<f32> = 3.5..5.5;
/// What a seed adds to its topic's log odds.
const SEED_LOG_ODDS: f32 = 3.0;
/// And what its name adds, where there are no seeds.
const NAME_LOG_ODDS: f32 = 6.0;
/// A base model cannot rule a class out.
const LEAST_BASE_PROBABILITY: f32 = 1e-3;
/// The share of its own log odds that a base model adds.
const BASE_WEIGHT: f32 = 0.5;

/// The classes are the labels, and after them "no topic".
pub struct PostHints {
    /// The classes that the post starts with; none if nothing speaks for any.
    pub classes: LabelSet,
    /// What is added to the log odds of some classes.
    pub log_odds: Vec<Entry>,
}

/// `rows` are the posts that the seeds are counted in.
pub fn seed_table(
    seeds: &Seeds,
    terms: &SeedTerms,
    vocabulary: &Vocabulary,
    rows: &Sparse,
    labels: &[String],
) -> SeedTable {
    let topics = seeds.topics();
    let mut by_class = vec![Vec::new(); labels.len() + 1];
    for term in terms.all() {
        if let (Some((topic, is_against)), Some(number)) = (terms.find(term), vocabulary.number(term)) {
            let class = labels.iter().position(|label| label == topics[topic]).unwrap_or(labels.len());
            by_class[class].push((number, if is_against { AGAINST_WEIGHT } else { 1.0 }));
        }
    }
    let post_counts = rows.column_counts();
    let (mut narrowness, mut word_counts) = (Vec::new(), Vec::new());
    for topic in labels.iter().map(String::as_str).chain([NO_TOPIC]) {
        let words = seeds.groups_of(topic).flat_map(|group| &group.words);
        word_counts.push(words.clone().count());
        let counts = words.filter_map(|word| post_counts.get(vocabulary.number(own_term(word))? as usize));
        narrowness.push(narrowness_of(counts.copied()));
    }
    SeedTable { weights: by_class.into_iter().collect(), narrowness, word_counts }
}

/// From how many posts hold each seed. Where one or two words find nearly all that the seeds find, those words
/// name the topic and there is little more to find. Where many each find a few, there are more such words.
fn narrowness_of(post_counts: impl Iterator<Item = u32>) -> f32 {
    let (mut sum, mut squares) = (0.0, 0.0);
    for count in post_counts {
        sum += count as f32;
        squares += (count as f32).powi(2);
    }
    if sum == 0.0 {
        return 0.0;
    }
    // The inverse of Simpson's index.
    let effective_seeds = sum * sum / squares;
    falling_through(BROAD_SEEDS, effective_seeds)
}

pub fn hints_of_posts(matrix: &Sparse, rows: &[u32], hints: Hints, labels: usize) -> Vec<PostHints> {
    let seeds_by_term = hints.seeds.map(|seeds| seeds.weights.transposed()).unwrap_or_default();
    rows.par_iter().map(|&row| hints_of_post(matrix.row(row as usize), &seeds_by_term, hints.base, labels)).collect()
}

/// People name a topic by a word that its posts use. A name such as 其他 is told apart by the labelled posts,
/// which are the first of `posts`.
pub fn add_names(hints: &mut [PostHints], posts: &[String], labels: &[String], truth: &[LabelSet]) {
    for (label, name) in (0..).zip(labels) {
        let name = normalise(name);
        if !is_readable(&name) {
            continue;
        }
        let naming: Vec<usize> = (0..posts.len()).filter(|&post| holds(&posts[post], &name)).collect();
        let labelled = &naming[..naming.partition_point(|&post| post < truth.len())];
        let wrong = labelled.iter().filter(|&&post| !truth[post].contains(&label)).count();
        if 2 * wrong <= labelled.len() + 1 {
            for post in naming {
                hints[post].log_odds.push((label, NAME_LOG_ODDS));
            }
        }
    }
}

/// `ai` is not in `email`.
fn holds(post: &str, name: &str) -> bool {
    post.match_indices(name).any(|(at, _)| stands_whole(post, &(at..at + name.len())))
}

fn hints_of_post(row: &[Entry], seeds_by_term: &Sparse, base: Option<&BaseModel>, labels: usize) -> PostHints {
    let mut frequencies = vec![0.0_f32; labels + 1];
    for &(term, value) in row {
        for &(class, weight) in seeds_by_term.row_or_empty(term as usize) {
            frequencies[class as usize] += value * weight;
        }
    }
    let least = SHARE_OF_BEST * frequencies.iter().copied().fold(1.0, f32::max);
    let mut classes: LabelSet = (0..=labels as u32).filter(|&class| frequencies[class as usize] >= least).collect();
    let mut log_odds: Vec<f32> = frequencies.iter().map(|frequency| SEED_LOG_ODDS * frequency).collect();
    if let Some(base) = base {
        let has_seed = !classes.is_empty();
        for (class, probability) in base.probabilities(row, labels) {
            log_odds[class] += BASE_WEIGHT * (probability.max(LEAST_BASE_PROBABILITY) * base.labels as f32).ln();
            if probability > 0.5 && !has_seed {
                classes.push(class as u32);
            }
        }
    }
    PostHints { classes, log_odds: (0..).zip(log_odds).filter(|&(_, value)| value != 0.0).collect() }
}
