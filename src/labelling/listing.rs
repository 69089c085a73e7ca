//! Lists of posts: those that a search finds, those with a label, and those behind a share.
//!
//! Posts of the check sample are in no list but their own, and their unlabelled near copies in none, so that the
//! check stays blind.

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::cards::{Card, Suggestion};
use super::crawl::PostId;
use super::lesson::{Lesson, is_held_out};
use super::project::Project;
use super::refusal::{Answer, Cause};
use super::review::Mistake;
use super::search::Words;
use super::store::{Label, NO_TOPIC_ID, TopicId};
use crate::study::Period;
use crate::text::Cleaning;

const PAGE_POSTS: usize = 30;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Among {
    Crawl,
    Unlabelled,
    /// The latest first.
    Labelled,
    /// The likeliest first, then the other labels. As of this version of the ledger, or a later one.
    Mistakes {
        as_of: u64,
    },
    Skipped,
    Checked,
    /// The posts that hold any of these seeds.
    Seeds(String),
    /// Those with this tag in the results, perhaps of one period only.
    Tagged {
        topic: TopicId,
        by: Period,
        group: Option<String>,
    },
}

#[derive(Debug, Deserialize)]
pub struct Query {
    among: Among,
    /// All of them have to occur.
    #[serde(default)]
    words: String,
    /// Only posts with this label.
    topic: Option<TopicId>,
    /// The posts that the page shows already. An offset would slip as labels change the list.
    #[serde(default)]
    has: FxHashSet<PostId>,
}

#[derive(Serialize)]
pub struct Listing {
    total: usize,
    cards: Vec<Card>,
    more: bool,
    /// To be marked in the posts.
    words: Vec<String>,
}

impl Project {
    /// `None` while the likely mistakes are being looked for.
    pub(super) fn list(&self, query: &Query) -> Answer<Option<Listing>> {
        let mistakes = match query.among {
            Among::Mistakes { as_of } => match self.mistakes(as_of) {
                Ok(None) => return Ok(None),
                // Labels that are too few or too alike to judge one another are still listed.
                outcome => outcome.unwrap_or_default(),
            },
            _ => None,
        };
        let mistakes = mistakes.as_deref().map_or(&[][..], Vec::as_slice);
        let lesson = self.lesson();
        let labels = if matches!(query.among, Among::Checked) { &lesson.ledger.checked } else { &lesson.ledger.labels };
        let mut marked = Vec::new();
        let mut ids = self.candidates(&query.among, mistakes, &lesson)?;
        if let Some(topic) = query.topic {
            ids.retain(|id| labels.get(id).is_some_and(|label| has_topic(label, topic)));
        }
        if let Among::Seeds(seeds) = &query.among {
            let seeds = Words::parse(seeds)?;
            ids = lesson.matching(ids, |cleaned| seeds.any_in(cleaned));
            marked.extend_from_slice(seeds.wanted());
        }
        if !query.words.trim().is_empty() {
            let words = Words::parse(&query.words)?;
            ids = lesson.matching(ids, |cleaned| words.all_in(cleaned));
            marked.extend_from_slice(words.wanted());
        }

        let doubts: FxHashMap<PostId, &[TopicId]> =
            mistakes.iter().map(|mistake| (mistake.id, &*mistake.suggested)).collect();
        let mut cards = Vec::new();
        let mut unseen = ids.iter().filter(|id| !query.has.contains(id));
        for &id in unseen.by_ref().take(PAGE_POSTS) {
            let label = labels.get(&id);
            let card = self.crawl.find(id).map(Card::of).or_else(|| label.map(|label| Card::of_text(id, &label.text)));
            let Some(mut card) = card else { continue };
            card.topics = label.map(|label| label.topics.clone());
            card.suggestions = doubts.get(&id).map(|tags| tags.iter().copied().map(Suggestion::bare).collect());
            cards.push(card);
        }
        Ok(Some(Listing { total: ids.len(), cards, more: unseen.next().is_some(), words: marked }))
    }

    fn candidates(&self, among: &Among, mistakes: &[Mistake], lesson: &Lesson) -> Answer<Vec<PostId>> {
        let Lesson { ledger, check, .. } = lesson;
        let crawl = || self.crawl.in_random_order().map(|post| post.id);
        let labelled = || ledger.labels.keys().rev().copied();
        let mut ids: Vec<PostId> = match among {
            Among::Checked => {
                let ids: IndexSet<PostId> = check.drawn.iter().rev().map(|drawn| drawn.id).collect();
                return Ok(ids.into_iter().filter(|id| ledger.checked.contains_key(id)).collect());
            }
            Among::Crawl | Among::Seeds(_) => crawl().collect(),
            Among::Unlabelled => crawl().filter(|id| !ledger.labels.contains_key(id)).collect(),
            Among::Labelled | Among::Mistakes { .. } => {
                let ids: IndexSet<PostId> = mistakes.iter().map(|mistake| mistake.id).chain(labelled()).collect();
                return Ok(ids.into_iter().filter(|id| ledger.labels.contains_key(id) && !check.holds(*id)).collect());
            }
            Among::Skipped => {
                ledger.skipped.iter().rev().copied().filter(|&id| self.crawl.find(id).is_some()).collect()
            }
            Among::Tagged { topic, by, group } => self.tagged(*topic, *by, group.as_deref())?,
        };
        ids.retain(|&id| !is_held_out(id, ledger, check));
        Ok(ids)
    }

    fn tagged(&self, topic: TopicId, by: Period, group: Option<&str>) -> Answer<Vec<PostId>> {
        let learnt = self.results_job(by).finished()?.learnt.clone();
        let label = learnt.topics.iter().position(|&id| id == topic).ok_or(Cause::UnknownTopic)?;
        let mut ids: Vec<PostId> = learnt.rows[label].iter().map(|&row| self.crawl.posts[row as usize].id).collect();
        if let Some(group) = group {
            // Any copy of a post may be the one in the period.
            let is_in_group = |day| by.group_of(day) == group;
            let posts = self.crawl.posts.par_iter().filter(|post| post.day.is_some_and(is_in_group));
            let of_group: FxHashSet<PostId> = posts.map(|post| post.id).collect();
            ids.retain(|id| of_group.contains(id));
        }
        Ok(ids)
    }
}

impl Lesson {
    fn matching(&self, ids: Vec<PostId>, matches: impl Fn(&str) -> bool + Sync) -> Vec<PostId> {
        let is_match = |id: &PostId| match self.crawl.find(*id) {
            Some(post) => matches(&post.cleaned),
            None => self.ledger.labels.get(id).is_some_and(|label| matches(&Cleaning::CURRENT.clean(&label.text))),
        };
        ids.into_par_iter().filter(is_match).collect()
    }
}

fn has_topic(label: &Label, topic: TopicId) -> bool {
    if topic == NO_TOPIC_ID { label.topics.is_empty() } else { label.topics.contains(&topic) }
}
