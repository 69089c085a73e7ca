//! What each topic came to cover.

use aho_corasick::AhoCorasick;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::Trainer;
use crate::corpus::Corpus;
use crate::error::Result;
use crate::methods::{Method, TagLimits};
use crate::model::{BATCH_POSTS, Encoder, Model, Tagged};
use crate::text::{SeedTerms, Seeds, Term, readable_words, significant_keywords, spellings};

const KEYWORD_POSTS: usize = 20_000;

/// What one topic came to cover in training.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct TopicSummary {
    /// Its name.
    pub topic: String,
    /// The posts that hold one of its seeds.
    pub with_seed: usize,
    /// The posts that the model gives it.
    pub reached: usize,
    /// The words that are most its own, apart from the seeds. Few posts give few words, or none.
    pub learnt_words: Vec<String>,
    /// Its seeds that no post holds.
    pub absent_seeds: Vec<String>,
}

/// A model, and what its topics came to cover in the corpus.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Learnt {
    /// The model.
    pub model: Model,
    /// One for each of its labels, if it learnt from seeds or from unlabelled posts.
    pub topics: Vec<TopicSummary>,
}

impl Trainer {
    /// Like [`Trainer::fit`], and also tags the corpus to describe each topic.
    ///
    /// # Errors
    ///
    /// As for [`Trainer::fit`].
    pub fn learn(&self, corpus: &Corpus) -> Result<Learnt> {
        let model = self.fit(corpus)?;
        let is_fused = self.parameters.method() == Method::Fused;
        if is_fused
            && model.classifier.rule.min_tags > 0
            && self.limits == TagLimits::default()
            && !corpus.posts().is_empty()
        {
            self.progress.note(every_post_gets_a_tag(corpus));
        }
        let has_topics =
            is_fused && !corpus.posts().is_empty() && (self.seeds.is_some() || corpus.labelled() < corpus.len());
        let topics = if has_topics { self.describe_topics(&model, corpus)? } else { Vec::new() };
        Ok(Learnt { model, topics })
    }

    fn describe_topics(&self, model: &Model, corpus: &Corpus) -> Result<Vec<TopicSummary>> {
        let Encoder::Text { analyser, .. } = &*model.encoder else { return Ok(Vec::new()) };
        let seeds = self.seeds.as_deref().cloned().unwrap_or_default();
        let seed_terms = self.term_settings().seed_terms();
        let mut counts = Counts::new(&seeds, model.labels.len());
        let rows = [corpus.labelled_rows(), corpus.other_unlabelled_rows()].concat();
        let posts: Vec<&String> = rows.iter().map(|&row| &corpus.posts()[row as usize]).collect();
        // Keywords need no more posts than these, which keeps memory flat.
        let step = posts.len().div_ceil(KEYWORD_POSTS);
        let (mut sampled_posts, mut sampled_tags) = (Vec::new(), Vec::new());
        self.progress.start("tagging the posts", posts.len());
        for batch in posts.chunks(BATCH_POSTS) {
            let cleaned = model.clean(batch)?;
            let terms = analyser.terms_of_all(&cleaned);
            let tagged = model.tag_terms(&terms, &cleaned, &self.progress)?;
            counts.add(&cleaned, &terms, &tagged, &seed_terms);
            sampled_posts.extend(cleaned.into_iter().step_by(step));
            sampled_tags.extend(tagged.scored.tags.into_iter().step_by(step));
            self.progress.advance(batch.len());
        }
        let mut words = readable_words(analyser, &sampled_posts);
        let all_seeds: FxHashSet<&str> =
            seeds.groups.iter().flat_map(|group| &group.words).map(String::as_str).collect();
        for words in &mut words {
            words.retain(|word| !all_seeds.contains(word));
        }
        let learnt_words = significant_keywords(&words, &sampled_tags, model.labels.len());
        let mut summaries = Vec::new();
        for ((topic, learnt_words), &reached) in model.labels.iter().zip(learnt_words).zip(&counts.reached) {
            summaries.push(TopicSummary {
                topic: topic.clone(),
                with_seed: seeds.topics().iter().position(|other| other == topic).map_or(0, |at| counts.with_seed[at]),
                reached,
                learnt_words,
                absent_seeds: seeds
                    .groups_of(topic)
                    .flat_map(|group| &group.words)
                    .filter(|seed| !counts.has_met(seed))
                    .cloned()
                    .collect(),
            });
        }
        Ok(summaries)
    }
}

fn every_post_gets_a_tag(corpus: &Corpus) -> &'static str {
    if corpus.labelled() == corpus.len() {
        "every post will get a tag, as no row is labelled 无; to allow \"none of these\", add such rows, or add \
         the unlabelled posts of your crawl"
    } else {
        "the topics seem to cover the crawl, so every post will get a tag; to allow \"none of these\", label some \
         posts 无"
    }
}

/// What the posts seen so far hold.
struct Counts {
    /// For each topic of the seeds.
    with_seed: Vec<usize>,
    /// For each label of the model.
    reached: Vec<usize>,
    /// The seeds' spellings that no post has had yet.
    unmet: FxHashSet<String>,
}

impl Counts {
    fn new(seeds: &Seeds, labels: usize) -> Self {
        let unmet = seeds.groups.iter().flat_map(|group| &group.words).flat_map(|seed| spellings(seed)).collect();
        Self { with_seed: vec![0; seeds.topics().len()], reached: vec![0; labels], unmet }
    }

    fn add(&mut self, cleaned: &[String], terms: &[Vec<Term>], tagged: &Tagged, seed_terms: &SeedTerms) {
        for terms in terms {
            let hits = terms.iter().filter_map(|&term| seed_terms.find(term));
            let topics: FxHashSet<usize> =
                hits.filter(|&(_, is_against)| !is_against).map(|(topic, _)| topic).collect();
            for topic in topics {
                self.with_seed[topic] += 1;
            }
        }
        for &label in tagged.scored.tags.iter().flatten() {
            self.reached[label as usize] += 1;
        }
        let unmet: Vec<String> = self.unmet.iter().cloned().collect();
        if let Ok(finder) = AhoCorasick::new(&unmet) {
            for found in cleaned.iter().flat_map(|post| finder.find_overlapping_iter(post)) {
                self.unmet.remove(&unmet[found.pattern()]);
            }
        }
    }

    fn has_met(&self, seed: &str) -> bool {
        spellings(seed).iter().any(|spelling| !self.unmet.contains(spelling))
    }
}
