//! The work at one moment, and the models that can be learnt from it.

use std::sync::Arc;

use super::check::Check;
use super::crawl::{Crawl, Post, PostId};
use super::store::Ledger;
use super::topics;
use crate::corpus::Corpus;
use crate::error::Result;
use crate::learning::Trainer;
use crate::model::Model;
use crate::progress::Progress;

/// How much of the crawl a quick model reads. The time of a training follows the length of its posts.
const SAMPLE_POSTS: usize = 2000;
const SAMPLE_BYTES: usize = 1 << 19;

pub struct Lesson {
    pub crawl: Arc<Crawl>,
    pub check: Arc<Check>,
    pub ledger: Ledger,
    /// Without the topics' seeds.
    pub trainer: Trainer,
}

/// Whether a post may be offered for a label to learn from.
pub fn is_open(id: PostId, ledger: &Ledger, check: &Check) -> bool {
    !ledger.labels.contains_key(&id) && !ledger.skipped.contains(&id) && !is_held_out(id, ledger, check)
}

/// Whether a post is kept out of sight for the check.
pub fn is_held_out(id: PostId, ledger: &Ledger, check: &Check) -> bool {
    check.holds_out(id) || ledger.checked.contains_key(&id)
}

impl Lesson {
    /// Open posts at random. It is the same sample each time, topped up as its posts are labelled.
    pub fn sample(&self) -> Vec<&Post> {
        let open = self.crawl.in_random_order().filter(|post| is_open(post.id, &self.ledger, &self.check));
        let (mut sample, mut bytes) = (Vec::new(), 0);
        for post in open.take(SAMPLE_POSTS) {
            sample.push(post);
            bytes += post.cleaned.len();
            if bytes > SAMPLE_BYTES && sample.len() >= SAMPLE_POSTS / 10 {
                break;
            }
        }
        sample
    }

    /// The labelled posts in the ledger's order, then `unlabelled`. Every topic is among its labels.
    pub fn corpus(&self, unlabelled: &[&Post]) -> Result<Corpus> {
        let labels = || self.ledger.labels.values();
        let texts = labels().map(|label| &*label.text).chain(unlabelled.iter().map(|post| post.text.as_str()));
        let truth = labels().map(|label| Some(self.ledger.names(&label.topics))).chain(unlabelled.iter().map(|_| None));
        let names: Vec<&str> = self.ledger.real_topics().iter().map(|topic| topic.name.as_str()).collect();
        Corpus::from_posts(texts)?.with_labels(truth)?.with_label_order(&names)
    }

    pub fn whole_corpus(&self) -> Result<Corpus> {
        let unlabelled: Vec<&Post> =
            self.crawl.posts.iter().filter(|post| !self.ledger.labels.contains_key(&post.id)).collect();
        self.corpus(&unlabelled)
    }

    pub fn trainer(&self, progress: &Progress) -> Trainer {
        let mut trainer = self.trainer.clone().progress(progress.clone());
        if let Some(seeds) = topics::seeds(&self.ledger) {
            trainer = trainer.seeds(seeds);
        }
        if topics::starts_from_built_in(&self.ledger) {
            trainer = trainer.start_from(Model::built_in());
        }
        trainer
    }

    pub fn fit(&self, corpus: &Corpus, progress: &Progress) -> Result<Model> {
        self.trainer(progress).fit(corpus)
    }
}
