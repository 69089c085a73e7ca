//! What the seed words alone say about a post.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::dataset::LabelSet;
use crate::text::{Analyser, Lexicon, Term, family_term};

const POSTS_PER_GROUP: usize = 12;

pub struct Seeds<'a> {
    pub lexicon: &'a Lexicon,
    pub labels: &'a [String],
    /// The terms that stand for any seed of a topic (+1) or any word against it (−1), with its label.
    /// "No topic" is the label after the last.
    signs: FxHashMap<Term, (usize, i32)>,
}

pub struct Match {
    /// The topics with most seeds in the post.
    pub topics: LabelSet,
    /// The topics with at least as many words against them as for them, and at least one.
    pub ruled_out: LabelSet,
}

impl<'a> Seeds<'a> {
    pub fn new(lexicon: &'a Lexicon, labels: &'a [String]) -> Self {
        let mut seeds = Self { lexicon, labels, signs: FxHashMap::default() };
        for (topic, place) in lexicon.topics().into_iter().zip(0..) {
            let label = seeds.label_of(topic);
            seeds.signs.extend([(family_term(2 * place), (label, 1)), (family_term(2 * place + 1), (label, -1))]);
        }
        seeds
    }

    fn label_of(&self, topic: &str) -> usize {
        self.labels.iter().position(|label| label == topic).unwrap_or(self.labels.len())
    }

    /// How many of a post's words count for each label, and how many against it.
    pub fn hits(&self, terms: &[Term]) -> Vec<[u32; 2]> {
        let mut hits = vec![[0; 2]; self.labels.len() + 1];
        terms
            .iter()
            .filter_map(|term| self.signs.get(term))
            .for_each(|&(label, sign)| hits[label][usize::from(sign < 0)] += 1);
        hits
    }

    pub fn match_post(&self, terms: &[Term]) -> Match {
        let hits = self.hits(terms);
        let net = |label: &u32| hits[*label as usize][0].saturating_sub(hits[*label as usize][1]);
        let most = (0..hits.len() as u32).map(|label| net(&label)).max().unwrap_or(0).max(1);
        let labels = 0..self.labels.len() as u32;
        Match {
            topics: labels.clone().filter(|label| 3 * net(label) >= 2 * most).collect(),
            ruled_out: labels.filter(|label| hits[*label as usize][1] > 0 && net(label) == 0).collect(),
        }
    }

    /// Each post's terms without those that touch a seed. Learning from these finds the rest of a
    /// topic's vocabulary, where the seeds alone would otherwise explain every label.
    pub fn context_terms(&self, analyser: &Analyser, posts: &[String]) -> Vec<Vec<Term>> {
        let context = |post: &String| {
            let mut terms: Vec<(Term, Range<usize>)> = Vec::new();
            analyser.each_term(post, |term, place| terms.push((term, place)));
            let mut is_seed = vec![false; post.len()];

            terms
                .iter()
                .filter(|(term, _)| self.signs.contains_key(term))
                .for_each(|(_, place)| is_seed[place.clone()].fill(true));
            terms
                .into_iter()
                .filter(|(_, place)| !is_seed[place.clone()].contains(&true))
                .map(|(term, _)| term)
                .collect()
        };
        posts.par_iter().map(context).collect()
    }

    /// The seeds as short labelled posts, so that a word counts even if no real post has it.
    pub fn as_posts(&self) -> Vec<(String, LabelSet)> {
        let mut posts = Vec::new();
        for group in &self.lexicon.groups {
            let label: LabelSet = Some(self.label_of(&group.topic) as u32)
                .filter(|&label| (label as usize) < self.labels.len())
                .into_iter()
                .collect();
            // A long list goes in handfuls, or it would outweigh the real posts.
            let handful = group.words.len().div_ceil(POSTS_PER_GROUP).max(1);

            posts.extend(group.words.chunks(handful).map(|words| (words.join(" "), label.clone())));
            // A word against the topic has to outweigh a seed, wherever it stands beside one.
            for against in &group.against {
                let beside =
                    |seed| [format!("{seed} {against}"), format!("{against}{seed}"), format!("{seed}{against}")];
                let texts = group.words.iter().take(POSTS_PER_GROUP).flat_map(beside).chain([against.clone()]);
                posts.extend(texts.map(|text| (text, LabelSet::new())));
            }
        }
        posts
    }
}
