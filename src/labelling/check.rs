//! The check sample: posts drawn at random, labelled blind, and never trained on.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::crawl::{Crawl, Post, PostId};
use super::store::{Label, Ledger};
use crate::copies::{Signature, Signatures, shingles_of_post};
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
    /// The posts of the crawl that would give away a drawn one.
    near_copies: FxHashSet<PostId>,
}

impl Check {
    /// A small crawl keeps most of its posts to learn from.
    pub fn first_size(crawl: &Crawl) -> usize {
        (crawl.shuffled.len() / 3).clamp(1, CHECK_POSTS)
    }

    /// A post's chance goes by its text, so a crawl that is sorted keeps its sample, and one that grows much of it.
    pub fn draw(crawl: &Crawl, size: usize, seed: u64) -> Result<Self> {
        let mut sampler = Sampler::new(size, seed)?;
        let mut copies = FxHashMap::<PostId, usize>::default();
        for post in &crawl.posts {
            let earlier_copies = copies.entry(post.id).or_default();
            sampler.offer_by_text(&post.text, *earlier_copies, || post);
            *earlier_copies += 1;
        }
        let sample = sampler.finish()?.drawn;
        let near_copies = near_copies(sample.iter().map(|&(post, _)| post), crawl);
        let mut drawn = Vec::new();
        for (post, ticket) in sample {
            drawn.push(Drawn { id: post.id, text: post.text.clone(), ticket });
        }
        Ok(Self { ids: drawn.iter().map(|drawn| drawn.id).collect(), drawn, near_copies })
    }

    pub fn holds(&self, id: PostId) -> bool {
        self.ids.contains(&id)
    }

    /// Whether a post is drawn, or is a near copy of one that is.
    pub fn holds_out(&self, id: PostId) -> bool {
        self.near_copies.contains(&id)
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

/// With the drawn posts themselves. They are told as the shares tell the posts that a model was trained on.
fn near_copies<'a>(drawn: impl Iterator<Item = &'a Post>, crawl: &Crawl) -> FxHashSet<PostId> {
    let signature_of = |post: &Post| Signature::of(&shingles_of_post(&post.cleaned));
    let (mut ids, mut signatures) = (FxHashSet::default(), Signatures::default());
    for post in drawn {
        if ids.insert(post.id)
            && let Some(signature) = signature_of(post)
        {
            signatures.insert(signature);
        }
    }
    let is_near = |post: &&Post| signature_of(post).is_some_and(|signature| signatures.has_near_copy(&signature));
    ids.par_extend(crawl.posts.par_iter().filter(is_near).map(|post| post.id));
    ids
}
