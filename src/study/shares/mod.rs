//! Each topic's share of a crawl and of its groups, corrected by a labelled random sample.

mod check_sample;
mod counter;
mod counts;
mod estimator;
mod grouping;
mod interval;
mod matching;
mod peaks;
mod summary;
#[cfg(test)]
mod tests;
mod weights;

use serde::Serialize;

pub use self::check_sample::CheckSample;
pub use self::counter::{ShareCounter, ShareOptions};
pub use self::grouping::Grouping;
pub(super) use self::interval::{interval_at_size, unchecked_part};
pub use self::peaks::Peak;
use super::{Accuracy, Day, Interval, Period};

/// How much of a crawl is about each topic. A post may have several topics or none, so shares need not sum to 1.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Shares {
    /// The model's topics.
    pub topics: Vec<String>,
    /// The whole crawl, as the group `all`.
    pub all: Group,
    /// Every post is in exactly one of these, if there was a [`Grouping`]. Periods are in the order of time and
    /// values in their own. A period without posts is left out.
    pub groups: Vec<Group>,
    /// The name of the period or the column that the posts were grouped by.
    pub by: Option<String>,
    /// The length of the groups, if they are periods.
    pub period: Option<Period>,
    /// Whether near copies were left out of every count but [`Group::copies`].
    pub copies_once: bool,
    /// The check sample, if there was one.
    pub check: Option<CheckSummary>,
    /// By topic, then highest first. Empty unless [`ShareOptions::peaks`] asked for them.
    pub peaks: Vec<Peak>,
}

impl Shares {
    /// Indexes into [`Shares::topics`], from the largest share of the whole crawl to the smallest.
    pub fn commonest_topics(&self) -> Vec<usize> {
        let shares = &self.all.shares;
        let mut topics: Vec<usize> = (0..shares.len()).collect();
        topics.sort_by(|&a, &b| shares[b].best_guess().total_cmp(&shares[a].best_guess()));
        topics
    }
}

/// Some posts, and their shares.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Group {
    /// Its value, or its period as [`Period::group_of`] names it.
    pub name: String,
    /// Its first day, if it is a period.
    pub start: Option<Day>,
    /// All its posts, with text or without.
    pub posts: usize,
    /// The posts of which cleaning leaves nothing. They have no topic.
    pub without_text: usize,
    /// The near copies of posts that came earlier in the crawl.
    pub copies: usize,
    /// The labelled posts of the check sample that are in it.
    pub checked: usize,
    /// For each of [`Shares::topics`].
    pub shares: Vec<Share>,
}

impl Group {
    /// The shares of fewer posts than this are mostly chance.
    pub(crate) const FEW_POSTS: usize = 20;
}

/// One topic in one group.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Share {
    /// The part of the posts that carry the tag, from 0 to 1.
    pub tagged: f64,
    /// The part that would get the label if all were labelled as the check sample was. `None` without one.
    pub corrected: Option<Interval>,
}

impl Share {
    /// The corrected share if there is one, else the tagged one.
    pub fn best_guess(&self) -> f64 {
        self.corrected.map_or(self.tagged, |share| share.value)
    }
}

/// What the shares were corrected by.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct CheckSummary {
    /// The posts that were drawn.
    pub drawn: usize,
    /// Those that were labelled, and found in the crawl.
    pub labelled: usize,
    /// Those of them whose labels the model was given; `None` if the model did not record that.
    pub trained_on: Option<usize>,
    /// Whether it had tickets, which show that it was drawn at random.
    pub has_tickets: bool,
    /// How well the tags fit its labels, without those that the model was given. `None` if that leaves none.
    pub accuracy: Option<Accuracy>,
}
