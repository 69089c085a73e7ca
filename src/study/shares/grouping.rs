//! Which group a post is in.

use std::borrow::Cow;

use crate::error::{Error, Result};
use crate::setting::Setting;
use crate::study::{Dates, Day, Period};

/// The name of the whole crawl, as a group.
pub const ALL: &str = "all";

/// How posts are split into groups, by a value that each has.
#[derive(Debug, Clone)]
pub struct Grouping {
    pub(crate) name: String,
    pub(crate) time: Option<(Period, Dates)>,
}

/// Groups are listed in this order.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum GroupKey {
    /// The first day of a period.
    Start(Day),
    Value(String),
    Missing,
}

impl Grouping {
    /// By the period of each post's date. Posts whose date cannot be read make up the group `(no date)`.
    pub fn by_period(period: Period, dates: Dates) -> Self {
        Self { name: period.name().into(), time: Some((period, dates)) }
    }

    /// By the value itself, from the column called `name`. Posts without one make up the group `(blank)`.
    pub fn by_value(name: impl Into<String>) -> Self {
        Self { name: name.into(), time: None }
    }

    /// The grouping that a user means by `day`, `week`, `month` or a column's name. `crawled_on` is as for
    /// [`Dates::crawled_on`].
    ///
    /// # Errors
    ///
    /// If `crawled_on` is no date, or is given without a period.
    pub fn named(by: Option<&str>, crawled_on: Option<&str>) -> Result<Option<Self>> {
        match (by.and_then(Period::named), crawled_on) {
            (Some(period), Some(when)) => Ok(Some(Self::by_period(period, Dates::crawled_on(when)?))),
            (Some(period), None) => Ok(Some(Self::by_period(period, Dates::new()))),
            (None, None) => Ok(by.map(Self::by_value)),
            (None, Some(_)) => {
                Err(Error::option(Setting::CrawledOn, format!("it goes with {} day, week or month", Setting::By)))
            }
        }
    }

    pub(super) fn key_of(&self, value: &str) -> GroupKey {
        match (self.time, value.trim()) {
            (_, "") => GroupKey::Missing,
            (Some((period, dates)), _) => {
                dates.read(value).map_or(GroupKey::Missing, |day| GroupKey::Start(period.start_of(day)))
            }
            (None, value) => GroupKey::Value(value.into()),
        }
    }

    pub(super) fn name_of<'a>(&self, key: &'a GroupKey) -> Cow<'a, str> {
        match (key, self.time) {
            (GroupKey::Start(day), Some((period, _))) => period.group_of(*day).into(),
            // A value must not pass for one of our own names.
            (GroupKey::Value(value), _) if value == ALL || value == "(blank)" => {
                format!("{}={value}", self.name).into()
            }
            (GroupKey::Value(value), _) => value.into(),
            (_, Some(_)) => "(no date)".into(),
            (_, None) => "(blank)".into(),
        }
    }
}
