//! What a row of a sheet says of how it was drawn. Users keep their sheets, so none of this may change.

use std::fmt;
use std::str::FromStr;

use crate::copies::PostHash;
use crate::error::{DataFault, Error, Result};
use crate::wording::excerpt;

/// How a post came to be in a sample. It is written as one word, which a spreadsheet leaves as it is, and which
/// tells the post whatever has become of the other cells of its row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ticket {
    /// It was chosen for what its label would teach. Such posts cannot check a model.
    Next,
    /// It was drawn at random, by a [`Sampler`](super::Sampler).
    Check(Draw),
}

/// One post's place in a random sample, and in the crawl that the sample is of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Draw {
    /// From 1.
    pub(crate) order: usize,
    pub(crate) sample_size: usize,
    /// From 1.
    pub(crate) row: usize,
    pub(crate) post: PostHash,
    pub(crate) crawl: CrawlHash,
}

/// Of all the posts of a crawl, in any order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct CrawlHash {
    pub posts: usize,
    sum: u32,
}

impl CrawlHash {
    pub fn add(&mut self, post: PostHash) {
        self.posts += 1;
        self.sum = self.sum.wrapping_add(post.0 as u32);
    }
}

impl fmt::Display for Ticket {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Check(Draw { order, sample_size, row, post, crawl }) = self else { return out.write_str("next") };
        write!(out, "check-{order}-of-{sample_size}-row-{row}-of-{}-{:012x}-{:08x}", crawl.posts, post.0, crawl.sum)
    }
}

impl FromStr for Ticket {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim() {
            "next" => Ok(Self::Next),
            text => parse_draw(text).map(Self::Check).ok_or_else(|| {
                let text = excerpt(text, 70);
                let problem =
                    format!("\"{text}\" does not say how a post was drawn; leave that cell as it was written");
                Error::unsuitable(DataFault::MisleadingCheck, problem)
            }),
        }
    }
}

fn parse_draw(text: &str) -> Option<Draw> {
    let parts: Vec<&str> = text.split('-').collect();
    let ["check", order, "of", sample_size, "row", row, "of", posts, post, sum] = parts[..] else { return None };
    let draw = Draw {
        order: order.parse().ok()?,
        sample_size: sample_size.parse().ok()?,
        row: row.parse().ok()?,
        post: PostHash(u64::from_str_radix(post, 16).ok()?),
        crawl: CrawlHash { posts: posts.parse().ok()?, sum: u32::from_str_radix(sum, 16).ok()? },
    };
    let is_in_range = (1..=draw.sample_size).contains(&draw.order) && (1..=draw.crawl.posts).contains(&draw.row);
    (is_in_range && draw.sample_size <= draw.crawl.posts && post.len() == 12 && sum.len() == 8).then_some(draw)
}
