//! How many of the unlabelled posts each topic has, and whether any are left over.

use std::ops::Range;

use super::naive_bayes::ClassScores;
use crate::methods::fused::SeedTable;

/// A topic's size is judged by this share of its known posts, the ones that score highest: the others include the
/// seeds' mistakes.
const JUDGED_SHARE: f32 = 0.15;
/// It takes at least this many of them, or else half.
const FEWEST_JUDGED: usize = 10;
/// The share of the posts with a seed that are usually about its topic.
const SEED_PRECISION: f32 = 0.85;
/// Without labels, a topic grows to at most this many times the posts that it starts with.
const MOST_GROWTH: f32 = 5.0;
/// Topics whose sizes add up to this share of the posts are taken to cover them all, as the estimates run low.
const COVERING_SHARE: f32 = 0.78;
/// Beside the labels' own shares, the estimates count as this many labelled posts a topic.
const ESTIMATE_WORTH: f32 = 10.0;
/// As if the seeds had found this many more of a topic's labelled posts.
const ASSUMED_FOUND: usize = 4;
const LEAST_NO_TOPIC_SHARE: f32 = 0.05;
/// An estimate from this many hinted posts is half believed. From fewer it runs high, and is no sign of breadth.
const HINTED_FOR_HALF_BELIEF: f32 = 30.0;
/// Topics whose seeds seem narrow are broad after all as their sizes together rise through these shares of the posts.
const BROAD_TOTAL_SHARE: Range<f32> = 0.4..0.65;
/// And so is one topic, as its size rises through these multiples of the posts that its seeds find.
const BROAD_GROWTH: Range<f32> = 1.4..2.0;
/// Fewer hinted posts than this cannot show that growth.
const FEWEST_TO_SHOW_GROWTH: usize = 40;
/// Nor can fewer seeds than this: the posts that look like those with 篮球 are all of sport.
const FEWEST_SEEDS_TO_GROW: usize = 3;

/// What is known of one topic before self-training.
#[derive(Clone, Default)]
pub struct KnownPosts {
    pub labelled: Vec<usize>,
    /// The unlabelled posts that its seeds, or the base model, give it.
    pub hinted: Vec<usize>,
    /// How many of its labelled posts those would not have given it.
    pub missed: usize,
    /// See [`SeedTable::narrowness`].
    pub narrowness: f32,
    pub seed_words: usize,
}

/// The posts that sizes are estimated for.
pub struct Evidence<'a> {
    pub topics: &'a [KnownPosts],
    /// Each post's log odds of each topic, from its own words.
    pub log_odds: &'a ClassScores,
    pub first_unlabelled: usize,
    pub labelled: usize,
    pub labelled_without_topic: usize,
}

pub struct Sizes {
    /// In posts, for each topic and then for "no topic".
    pub by_class: Vec<f32>,
    /// For each class: how narrow it is, now that labels and sizes have had their say.
    pub narrowness: Vec<f32>,
}

impl Sizes {
    pub fn has_no_topic(&self) -> bool {
        self.by_class.last().is_some_and(|&size| size > 0.0)
    }
}

impl Evidence<'_> {
    /// `has_no_topic` says whether some posts have none of the topics; `None` leaves that to the estimates.
    pub fn sizes(&self, has_no_topic: Option<bool>) -> Sizes {
        let posts = self.unlabelled() as f32;
        let estimates: Vec<f32> = (0..self.topics.len()).map(|topic| self.estimate(topic)).collect();
        let mut narrowness = self.narrowness(&estimates);
        let mut bounded = Vec::new();
        for ((known, estimate), narrowness) in self.topics.iter().zip(&estimates).zip(&narrowness) {
            bounded.push(estimate + narrowness * (known.hinted.len() as f32 - estimate));
        }
        let total: f32 = bounded.iter().sum();
        if !has_no_topic.unwrap_or(total < COVERING_SHARE * posts) {
            return Sizes { by_class: self.covering(&estimates), narrowness: vec![0.0; self.topics.len() + 1] };
        }
        let labelled_share = self.labelled_without_topic as f32 / self.labelled.max(1) as f32;
        let topical = total.min(posts * (1.0 - labelled_share.max(LEAST_NO_TOPIC_SHARE)));
        let mut by_class = scaled_to(&bounded, topical);
        by_class.push(posts - topical);
        narrowness.push(0.0);
        Sizes { by_class, narrowness }
    }

    /// A handful of seeds looks narrow even where the topic is not, so the crawl and the labels have their say.
    fn narrowness(&self, estimates: &[f32]) -> Vec<f32> {
        let believed: Vec<f32> =
            self.topics.iter().zip(estimates).map(|(known, &estimate)| known.believed_size(estimate)).collect();
        // Topics that are broad already say nothing of the others.
        let seeming_narrow = self.topics.iter().zip(&believed).filter(|(known, _)| known.narrowness > 0.0);
        let total: f32 = seeming_narrow.map(|(_, size)| size).sum();
        let together = falling_through(BROAD_TOTAL_SHARE, total / self.unlabelled() as f32);
        let mut narrowness = Vec::new();
        for (known, size) in self.topics.iter().zip(believed) {
            narrowness.push(known.narrowness_given_labels() * known.narrowness_given_size(size) * together);
        }
        narrowness
    }

    fn unlabelled(&self) -> usize {
        self.log_odds.rows().len() - self.first_unlabelled
    }

    /// Where the topics cover the posts, they bound one another. The labels' own shares count as far as they are many.
    fn covering(&self, estimates: &[f32]) -> Vec<f32> {
        let posts = self.unlabelled() as f32;
        let mut sizes = scaled_to(estimates, ESTIMATE_WORTH * self.topics.len() as f32);
        for (size, known) in sizes.iter_mut().zip(self.topics) {
            *size += known.labelled.len() as f32;
        }
        let mut sizes = scaled_to(&sizes, posts);
        sizes.push(0.0);
        sizes
    }

    /// If some share of a topic's known posts score above a bar, so should that share of all its posts (after
    /// Elkan and Noto, 2008).
    fn estimate(&self, topic: usize) -> f32 {
        let known = &self.topics[topic];
        let mut scores: Vec<f32> =
            known.labelled.iter().chain(&known.hinted).map(|&post| self.log_odds.row(post)[topic]).collect();
        if scores.is_empty() {
            return 0.0;
        }
        scores.sort_by(|a, b| b.total_cmp(a));
        let judged = ((JUDGED_SHARE * scores.len() as f32) as usize).max(FEWEST_JUDGED.min(scores.len().div_ceil(2)));
        let above = self.log_odds.rows().skip(self.first_unlabelled).filter(|row| row[topic] >= scores[judged - 1]);
        let size = above.count() as f32 * scores.len() as f32 / judged as f32;

        let (labelled, hinted) = (known.labelled.len() as f32, known.hinted.len() as f32);
        if known.labelled.is_empty() {
            return SEED_PRECISION * size.min(MOST_GROWTH * hinted);
        }
        // Whether they were drawn at random or picked, labelled posts hardly understate a topic.
        size.min(self.unlabelled() as f32 * (labelled + labelled.sqrt()) / self.labelled as f32)
    }
}

impl KnownPosts {
    pub fn of_seeds(seeds: Option<&SeedTable>, class: usize) -> Self {
        let Some(seeds) = seeds else { return Self::default() };
        Self { narrowness: seeds.narrowness[class], seed_words: seeds.word_counts[class], ..Self::default() }
    }

    fn believed_size(&self, estimate: f32) -> f32 {
        let hinted = self.hinted.len() as f32;
        hinted + (estimate - hinted) * hinted / (hinted + HINTED_FOR_HALF_BELIEF)
    }

    fn narrowness_given_size(&self, size: f32) -> f32 {
        if self.hinted.len() < FEWEST_TO_SHOW_GROWTH || self.seed_words < FEWEST_SEEDS_TO_GROW {
            return 1.0;
        }
        falling_through(BROAD_GROWTH, size / self.hinted.len() as f32)
    }

    /// Labelled posts that the seeds miss show a topic to be broader than its seeds; wholly so if they are half.
    fn narrowness_given_labels(&self) -> f32 {
        self.narrowness * (1.0 - 2.0 * self.missed as f32 / (self.labelled.len() + ASSUMED_FOUND) as f32).max(0.0)
    }
}

/// 1 below the range, 0 above it, and a straight line between.
pub fn falling_through(range: Range<f32>, value: f32) -> f32 {
    ((range.end - value) / (range.end - range.start)).clamp(0.0, 1.0)
}

fn scaled_to(values: &[f32], total: f32) -> Vec<f32> {
    let sum = values.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    values.iter().map(|value| value / sum * total).collect()
}
