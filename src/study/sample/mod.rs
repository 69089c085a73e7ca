//! A simple random sample of a crawl, drawn in one pass: each post gets a random key, and the least keys win.

#[cfg(test)]
mod tests;
mod ticket;

use std::collections::BTreeMap;

pub(crate) use self::ticket::CrawlHash;
pub use self::ticket::{Draw, Ticket};
use super::Interval;
use super::shares::{interval_at_size, unchecked_part};
use crate::copies::{PostHash, mixed};
use crate::error::{DataFault, Error, Result};
use crate::setting::Setting;
use crate::text::Cleaning;

/// The usual size of a sample to check the shares by.
pub const CHECK_POSTS: usize = 300;

/// Draws posts at random from a crawl of any size, and holds no more than it is to draw. `T` is what the caller
/// keeps of each, such as its row.
///
/// Posts without text are never drawn, as they have no topic. A larger sample with the same seed starts with
/// the posts of a smaller one.
///
/// ```
/// let posts = ["主队绝杀", "今天下雨", "", "火锅真好吃"];
/// let mut sampler = weitag::study::Sampler::new(2, 0)?;
/// for (row, post) in posts.iter().enumerate() {
///     sampler.offer(post, || row);
/// }
/// let sample = sampler.finish()?;
/// assert!(sample.drawn.len() == 2 && sample.drawn.iter().all(|(row, _)| *row != 2));
/// # Ok::<(), weitag::Error>(())
/// ```
#[derive(Debug)]
pub struct Sampler<T> {
    size: usize,
    seed: u64,
    crawl: CrawlHash,
    /// By key: each post's row, from 1, its hash, and what is kept of it.
    least: BTreeMap<u64, (usize, PostHash, T)>,
}

/// Posts drawn at random.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Sample<T> {
    /// What was kept of each post, and its ticket. The order is random, so the first few are a random sample too.
    pub drawn: Vec<(T, Ticket)>,
    /// The number of posts that they were drawn from.
    pub posts: usize,
}

impl<T> Sampler<T> {
    /// A sampler of `size` posts, or of all if there are fewer.
    ///
    /// # Errors
    ///
    /// If `size` is 0.
    pub fn new(size: usize, seed: u64) -> Result<Self> {
        check_sample_size(size)?;
        Ok(Self { size, seed, crawl: CrawlHash::default(), least: BTreeMap::new() })
    }

    /// Takes the next post of the crawl. `keep` is called only if it is among those drawn so far.
    pub fn offer(&mut self, post: &str, keep: impl FnOnce() -> T) {
        self.offer_under(random_key(self.seed, self.crawl.posts + 1), post, PostHash::of(post), keep);
    }

    /// Like [`Sampler::offer`], but the draw goes by the text and by how many posts of that very text came before,
    /// so that the order of the crawl is of no account. Projects rely on this key, so it must not change.
    #[cfg(feature = "labelling")]
    pub(crate) fn offer_by_text(&mut self, post: &str, earlier_copies: usize, keep: impl FnOnce() -> T) {
        let hash = PostHash::of(post);
        let text = hash.0 ^ u64::from(crc32fast::hash(post.as_bytes())) << 32;
        self.offer_under(random_key(self.seed ^ text, earlier_copies), post, hash, keep);
    }

    fn offer_under(&mut self, key: u64, post: &str, hash: PostHash, keep: impl FnOnce() -> T) {
        self.crawl.add(hash);
        let is_beaten = self.least.len() == self.size && self.least.keys().next_back().is_some_and(|&last| last < key);
        if is_beaten || Cleaning::CURRENT.clean(post).is_empty() {
            return;
        }
        self.least.insert(key, (self.crawl.posts, hash, keep()));
        if self.least.len() > self.size {
            self.least.pop_last();
        }
    }

    /// The sample, once every post has been offered.
    ///
    /// # Errors
    ///
    /// If no post had any text.
    pub fn finish(self) -> Result<Sample<T>> {
        if self.least.is_empty() {
            return Err(Error::unsuitable(DataFault::TooFewRows, "no post has any text, so there is nothing to draw"));
        }
        let (sample_size, crawl) = (self.least.len(), self.crawl);
        let mut drawn = Vec::with_capacity(sample_size);
        for (order, (row, post, kept)) in (1..).zip(self.least.into_values()) {
            drawn.push((kept, Ticket::Check(Draw { order, sample_size, row, post, crawl })));
        }
        Ok(Sample { drawn, posts: crawl.posts })
    }
}

impl<T> Sample<T> {
    /// The 95% interval that a topic with this share would get from the labelled sample alone. A model's
    /// scores narrow it.
    pub fn interval_at(&self, share: f64) -> Interval {
        let size = self.drawn.len() as f64;
        interval_at_size(share, size / unchecked_part(size, self.posts))
    }
}

pub(crate) fn check_sample_size(size: usize) -> Result<()> {
    if size == 0 {
        let problem = format!("a sample needs at least one post; {CHECK_POSTS} suits most studies");
        return Err(Error::option(Setting::SampleSize, problem));
    }
    Ok(())
}

/// SplitMix64's output for a row. No two rows have the same.
pub(crate) fn random_key(seed: u64, row: usize) -> u64 {
    mixed(mixed(seed ^ 0x7361_6d70_6c65).wrapping_add((row as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
}
