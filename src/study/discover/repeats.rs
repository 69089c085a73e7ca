//! What many posts repeat word for word: hashtags, templates, and the posts that others repost.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::text::{Term, hashtag_places, is_han, word_term};

/// A passage counts in full while no more posts than this have it.
pub const FREE_USES: u32 = 4;
/// Shorter clauses recur by chance.
const SHORTEST_CLAUSE: usize = 6;

/// A hashtag or a clause of a cleaned post.
pub struct Passage {
    pub place: Range<usize>,
    pub key: Term,
    pub is_hashtag: bool,
    /// How many different posts have it; 0 if few do.
    pub uses: u32,
}

impl Passage {
    /// What each of its terms counts for.
    pub fn weight(&self) -> f32 {
        (FREE_USES as f32 / self.uses.max(FREE_USES) as f32).sqrt()
    }
}

/// The passages that over [`FREE_USES`] posts have.
pub struct Repeats(FxHashMap<Term, u32>);

impl Repeats {
    pub fn count(cleaned: &[&str]) -> Self {
        let mut keys: Vec<Term> = cleaned.par_iter().flat_map_iter(|post| distinct_keys(post)).collect();
        keys.par_sort_unstable();
        let uses = keys.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as u32));
        Self(uses.filter(|&(_, uses)| uses > FREE_USES).collect())
    }

    /// The repeated passages of a post, in order.
    pub fn in_post(&self, cleaned: &str) -> Vec<Passage> {
        let mut passages = passages(cleaned);
        for passage in &mut passages {
            passage.uses = self.0.get(&passage.key).copied().unwrap_or(0);
        }
        passages.retain(|passage| passage.uses > 0);
        passages
    }
}

/// What the term at a byte of a post counts for, given the post's repeated passages.
pub fn weight_at(repeated: &[Passage], byte: usize) -> f32 {
    let next = repeated.get(repeated.partition_point(|passage| passage.place.end <= byte));
    next.filter(|passage| passage.place.start <= byte).map_or(1.0, Passage::weight)
}

fn distinct_keys(cleaned: &str) -> Vec<Term> {
    let mut keys: Vec<Term> = passages(cleaned).iter().map(|passage| passage.key).collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}

/// Digits end a clause as punctuation does, since a template's numbers change from post to post.
fn passages(cleaned: &str) -> Vec<Passage> {
    let mut passages = Vec::new();
    let mut hashtags = hashtag_places(cleaned).peekable();
    let mut start = 0;
    while let Some(first) = cleaned[start..].chars().next() {
        let rest = &cleaned[start..];
        let hashtag = hashtags.next_if(|place| place.start == start).map(|place| place.len());
        let length = hashtag.unwrap_or_else(|| rest.find(|c| !is_letter(c)).unwrap_or(rest.len()));
        let text = rest[..length].trim_matches(['#', ' ']);
        if hashtag.is_some() || text.chars().nth(SHORTEST_CLAUSE - 1).is_some() && !text.is_ascii() {
            let place = start..start + length;
            passages.push(Passage { place, key: word_term(text), is_hashtag: hashtag.is_some(), uses: 0 });
        }
        start += length.max(first.len_utf8());
    }
    passages
}

#[inline]
fn is_letter(c: char) -> bool {
    is_han(c) || c.is_ascii_alphabetic()
}
