//! The check sample: posts drawn at random, labelled blind, and never trained on.

use rustc_hash::FxHashSet;

use super::crawl::{Crawl, PostId};
use super::store::{Label, Ledger};
use crate::corpus::Corpus;
use crate::error::Result;
use crate::study::{CHECK_POSTS, CheckSample, Sampler, Ticket};

/// Each check label rewrites the sample's table.
pub const LARGEST_SIZE: usize = 20_000;
/// Fewer labels than this correct nothing.
const FEWEST_USABLE: usize = 20;

pub struct Drawn {
    pub id: PostId,
    pub text: String,
    pub ticket: Ticket,
}

pub struct Check {
    /// In random order. A larger sample starts with the same posts.
    pub drawn: Vec<Drawn>,
    ids: FxHashSet<PostId>,
}

impl Check {
    /// A small crawl keeps most of its posts to learn from.
    pub fn first_size(crawl: &Crawl) -> usize {
        (crawl.shuffled.len() / 3).clamp(1, CHECK_POSTS)
    }

    pub fn draw(crawl: &Crawl, size: usize, seed: u64) -> Result<Self> {
        let mut sampler = Sampler::new(size, seed)?;
        for post in &crawl.posts {
            sampler.offer(&post.text, || post);
        }
        let mut drawn = Vec::new();
        for (post, ticket) in sampler.finish()?.drawn {
            drawn.push(Drawn { id: post.id, text: post.text.clone(), ticket });
        }
        Ok(Self { ids: drawn.iter().map(|drawn| drawn.id).collect(), drawn })
    }

    pub fn holds(&self, id: PostId) -> bool {
        self.ids.contains(&id)
    }

    /// The labels up to the first post without one. Only these are a random sample: after a change of the crawl,
    /// the later ones are all of posts that the old crawl had.
    pub fn usable_labels<'a>(&self, ledger: &'a Ledger) -> Vec<&'a Label> {
        self.drawn.iter().map_while(|drawn| ledger.checked.get(&drawn.id)).collect()
    }

    /// The posts without a label, and those that were labelled before the last topic was added.
    pub fn to_do(&self, ledger: &Ledger) -> impl Iterator<Item = &Drawn> {
        let is_done = |id| ledger.checked.get(id).is_some_and(|label| label.version > ledger.topics_version);
        self.drawn.iter().filter(move |drawn| !is_done(&drawn.id))
    }

    /// How many labels it takes before shares are corrected.
    pub fn fewest_usable(&self) -> usize {
        FEWEST_USABLE.min(self.drawn.len())
    }

    /// All the drawn posts, with the usable labels; `None` while these are too few.
    pub fn sheet(&self, ledger: &Ledger) -> Result<Option<Corpus>> {
        let labels = self.usable_labels(ledger);
        if labels.len() < self.fewest_usable() {
            return Ok(None);
        }
        let rows = (0..self.drawn.len()).map(|at| labels.get(at).map(|label| ledger.names(&label.topics)));
        Corpus::from_posts(self.drawn.iter().map(|drawn| &drawn.text))?.with_labels(rows).map(Some)
    }

    pub fn sample(&self, ledger: &Ledger) -> Result<Option<CheckSample>> {
        let tickets: Vec<Option<Ticket>> = self.drawn.iter().map(|drawn| Some(drawn.ticket)).collect();
        self.sheet(ledger)?.map(|sheet| CheckSample::new(sheet, &tickets)).transpose()
    }
}
