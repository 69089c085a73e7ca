//! Why a post got its tags.

use std::ops::Range;

use indexmap::IndexMap;
use serde::Serialize;

use super::{Cleaned, Encoder, Pipeline};
use crate::error::{Error, Result};
use crate::methods::{Method, Reasons, sort_by_score};
use crate::text::{Analyser, Term, built_in_stop_words};
use crate::vectors::{Sparse, Vocabulary};

/// Each word tried costs one more scoring of the post.
const MOST_WORDS_TRIED: usize = 300;
const WORDS_SHOWN: usize = 6;
const NEIGHBOURS_SHOWN: usize = 5;
const LEAST_EFFECT: f32 = 0.05;

#[derive(Serialize)]
pub struct Explanation {
    pub method: &'static str,
    pub cleaned: String,
    pub status: &'static str,
    pub tags: Vec<String>,
    /// The tags, then the runner-up.
    pub labels: Vec<LabelReasons>,
    pub neighbours: Vec<NearPost>,
    /// `aml`'s training cluster, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<usize>,
    /// The distance to the nearest neighbour, and the weight that `aml` or `bml` gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub d: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub w: Option<f64>,
    pub neighbours_found: usize,
}

#[derive(Serialize)]
pub struct LabelReasons {
    pub label: String,
    pub score: f32,
    pub is_tag: bool,
    /// How many of the neighbours have the label.
    pub votes: usize,
    pub words_for: Vec<WordEffect>,
    pub words_against: Vec<WordEffect>,
}

#[derive(Serialize, Clone)]
pub struct WordEffect {
    pub word: String,
    /// How far the label's log odds fall without the word.
    pub effect: f32,
}

#[derive(Serialize)]
pub struct NearPost {
    /// Its place among the data rows of the training files; none for a line of seed words.
    pub row: Option<u32>,
    pub labels: Vec<String>,
    pub distance: f32,
    pub weight: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl Pipeline {
    pub fn explain(&self, post: &str) -> Result<Explanation> {
        let Encoder::Text { analyser, vocabulary } = &self.encoder else {
            return Err(Error::unsuitable("this model was trained on numeric rows, so it cannot explain a post"));
        };
        let batch = Cleaned::of_posts(&[post]);
        let (tagged, cleaned) = (self.tag(&batch)?, &batch.items().texts()[0]);
        let (scores, tags) = (tagged.scored.row(0), &tagged.scored.tags[0]);
        let reasons = self.classifier.reasons(&self.encoder.encode(&batch)?)?;
        let without_words = self.scores_without_words(analyser, vocabulary, cleaned)?;

        let mut ranked: Vec<u32> = (0..self.labels.len() as u32).collect();
        sort_by_score(&mut ranked, scores);
        let method = self.classifier.settings.method;
        // The published methods' scores reach 0 and 1, and pass them if uncapped.
        let (least, most) = if method == Method::Fused { (1e-30, 1.0_f32.next_down()) } else { (1e-4, 1.0 - 1e-4) };
        let log_odds = |score: f32| (score.clamp(least, most) / (1.0 - score.clamp(least, most))).ln();
        let of_label = |label: u32| {
            let own = log_odds(scores[label as usize]);
            let effect = |(word, scores): &(&str, Vec<f32>)| WordEffect {
                word: (*word).into(),
                effect: own - log_odds(scores[label as usize]),
            };
            let mut effects: Vec<WordEffect> = without_words.iter().map(effect).collect();
            effects.sort_by(|a, b| b.effect.total_cmp(&a.effect));
            LabelReasons {
                label: self.labels[label as usize].clone(),
                score: scores[label as usize],
                is_tag: tags.contains(&label),
                votes: reasons.voters.iter().filter(|voter| voter.labels.contains(&label)).count(),
                words_for: effects
                    .iter()
                    .take(WORDS_SHOWN)
                    .filter(|word| word.effect >= LEAST_EFFECT)
                    .cloned()
                    .collect(),
                words_against: effects
                    .iter()
                    .rev()
                    .take(WORDS_SHOWN)
                    .filter(|word| word.effect <= -LEAST_EFFECT)
                    .cloned()
                    .collect(),
            }
        };
        let shown = if cleaned.is_empty() { 0 } else { tags.len() + 1 };
        Ok(Explanation {
            method: method.name(),
            cleaned: cleaned.clone(),
            status: tagged.statuses[0].as_str(),
            tags: self.names(tags),
            labels: ranked.into_iter().take(shown).map(of_label).collect(),
            neighbours: self.near_posts(&reasons),
            cluster: reasons.cluster.map(|cluster| cluster + 1),
            d: reasons.nearest_weight.and(reasons.voters.first()).map(|nearest| nearest.distance),
            w: reasons.nearest_weight,
            neighbours_found: reasons.voters.len(),
        })
    }

    pub fn names(&self, labels: &[u32]) -> Vec<String> {
        // `fused` keeps "no topic" as a label after the user's.
        labels.iter().filter_map(|&label| self.labels.get(label as usize).cloned()).collect()
    }

    fn near_posts(&self, reasons: &Reasons) -> Vec<NearPost> {
        let posts = reasons.voters.iter().take(NEIGHBOURS_SHOWN).map(|voter| NearPost {
            row: Some(self.origin.row_numbers[voter.row as usize]).filter(|&number| number > 0),
            labels: self.names(&voter.labels),
            distance: voter.distance,
            weight: voter.weight,
            text: self.origin.examples.as_ref().map(|examples| examples[voter.row as usize].clone()),
        });
        posts.collect()
    }

    /// The post's scores with each word left out in turn, together with every term that touches it.
    fn scores_without_words<'a>(
        &self,
        analyser: &Analyser,
        vocabulary: &Vocabulary,
        cleaned: &'a str,
    ) -> Result<Vec<(&'a str, Vec<f32>)>> {
        let mut words: IndexMap<&str, Vec<Range<usize>>> = IndexMap::new();
        analyser
            .content_words(cleaned)
            .into_iter()
            .for_each(|(word, place)| words.entry(word).or_default().push(place));
        let stop_words = built_in_stop_words();
        words.retain(|word, _| !stop_words.iter().any(|stop| stop == word));
        words.sort_by(|_, a, _, b| b.len().cmp(&a.len()));
        let mut terms: Vec<(Term, Range<usize>)> = Vec::new();
        analyser.each_term(cleaned, |term, place| terms.push((term, place)));

        let without = |(word, places): (&'a str, Vec<Range<usize>>)| {
            let is_touched = |term: &Range<usize>| {
                places
                    .get(places.partition_point(|word| word.end <= term.start))
                    .is_some_and(|word| word.start < term.end)
            };
            let kept: Vec<Term> = terms.iter().filter(|(_, place)| !is_touched(place)).map(|(term, _)| *term).collect();
            let row: Sparse = vocabulary.frequencies(&[kept]);
            Ok((word, self.classifier.score(&row)?.scores))
        };
        words.into_iter().take(MOST_WORDS_TRIED).map(without).collect()
    }
}
