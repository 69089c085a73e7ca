//! The found topics over time.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Discovery;
use crate::study::{Day, Period};

/// How many posts each topic has in each period.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Course {
    /// Chosen by the time that the posts span.
    pub period: Period,
    /// Those that have posts, in order.
    pub periods: Vec<PeriodCounts>,
    /// How many posts have no date.
    pub undated: usize,
}

/// A period of a [`Course`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PeriodCounts {
    /// Its first day. [`Period::group_of`] gives its name.
    pub start: Day,
    /// All its posts, those without a topic included.
    pub posts: usize,
    /// Its posts of each of [`Discovery::topics`].
    pub by_topic: Vec<usize>,
}

impl Discovery {
    /// The same with [`Discovery::course`] filled in from each post's day, if any post has one.
    #[must_use]
    pub fn with_days(self, days: &[Option<Day>]) -> Self {
        let Some(period) = Period::suiting(days.iter().flatten().copied()) else { return self };
        let mut periods = BTreeMap::new();
        let mut undated = self.assignments.len();
        for (day, topic) in days.iter().zip(&self.assignments) {
            let Some(start) = day.map(|day| period.start_of(day)) else { continue };
            let empty = || PeriodCounts { start, posts: 0, by_topic: vec![0; self.topics.len()] };
            let counts = periods.entry(start).or_insert_with(empty);
            counts.posts += 1;
            undated -= 1;
            if let Some(count) = topic.and_then(|topic| counts.by_topic.get_mut(topic)) {
                *count += 1;
            }
        }
        Self { course: Some(Course { period, periods: periods.into_values().collect(), undated }), ..self }
    }
}
