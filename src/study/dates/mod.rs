//! The dates of posts, and the days, weeks and months that they fall in. Days are Beijing's.

mod column;
mod read;
#[cfg(test)]
mod tests;

use std::fmt;

use chrono::{Datelike, Days, Months, NaiveDate, NaiveDateTime, NaiveTime};
use serde::{Deserialize, Serialize, Serializer};

use crate::error::{Error, Result};
use crate::setting::Setting;
use crate::wording::excerpt;

/// A day in Beijing. It displays and serialises as `2024-07-09`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Day(NaiveDate);

impl fmt::Display for Day {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl Serialize for Day {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A length of time to group posts by.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Period {
    /// Named as `2024-07-09`.
    Day,
    /// From Monday to Sunday, named as in ISO 8601: `2024-W28`.
    Week,
    /// Named as `2024-07`.
    Month,
}

impl Period {
    /// The period called `day`, `week` or `month`.
    pub fn named(name: &str) -> Option<Self> {
        [Self::Day, Self::Week, Self::Month].into_iter().find(|period| period.name() == name)
    }

    /// The shortest period of which these days span few enough to chart; `None` if there are no days.
    pub(crate) fn suiting(days: impl IntoIterator<Item = Day>) -> Option<Self> {
        const MOST_PERIODS: i64 = 62;
        let mut days: Vec<Day> = days.into_iter().collect();
        days.sort_unstable();
        // Most crawls hold a few strays from another time.
        let strays = days.len() / 100;
        let (first, last) = (*days.get(strays)?, days[days.len() - 1 - strays]);
        let short = [Self::Day, Self::Week].into_iter().find(|period| period.between(first, last) < MOST_PERIODS);
        Some(short.unwrap_or(Self::Month))
    }

    /// `day`, `week` or `month`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Day => "day",
            Self::Week => "week",
            Self::Month => "month",
        }
    }

    /// The name of the period that holds `day`. Names sort in the order of time.
    pub fn group_of(self, day: Day) -> String {
        let date = day.0;
        match self {
            Self::Day => date.to_string(),
            Self::Week => format!("{}-W{:02}", date.iso_week().year(), date.iso_week().week()),
            Self::Month => format!("{}-{:02}", date.year(), date.month()),
        }
    }

    /// The first day of the period that holds `day`.
    pub fn start_of(self, day: Day) -> Day {
        let days_in = match self {
            Self::Day => 0,
            Self::Week => day.0.weekday().num_days_from_monday(),
            Self::Month => day.0.day0(),
        };
        Day(day.0 - Days::new(days_in.into()))
    }

    /// The first day of the period after the one that holds `day`.
    pub fn after(self, day: Day) -> Day {
        let start = self.start_of(day).0;
        Day(match self {
            Self::Day => start + Days::new(1),
            Self::Week => start + Days::new(7),
            Self::Month => start + Months::new(1),
        })
    }

    /// How many periods after the one that holds `from` the one that holds `to` comes.
    pub fn between(self, from: Day, to: Day) -> i64 {
        let (from, to) = (self.start_of(from).0, self.start_of(to).0);
        match self {
            Self::Day => (to - from).num_days(),
            Self::Week => (to - from).num_weeks(),
            Self::Month => i64::from(12 * (to.year() - from.year())) + i64::from(to.month()) - i64::from(from.month()),
        }
    }
}

/// Reads dates as crawlers and spreadsheets write them.
///
/// ```
/// use weitag::study::{Dates, Period};
///
/// let day = Dates::new().read("Thu Aug 20 10:35:51 +0800 2026").unwrap();
/// assert_eq!(Period::Month.group_of(day), "2026-08");
/// let day = Dates::crawled_on("2024-07-09")?.read("昨天 21:05").unwrap();
/// assert_eq!(day.to_string(), "2024-07-08");
/// # Ok::<(), weitag::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default)]
pub struct Dates {
    crawled: Option<NaiveDateTime>,
}

impl Dates {
    /// Reads whole dates only.
    pub fn new() -> Self {
        Self::default()
    }

    /// Also reads dates such as `5分钟前` and `07月09日`, counted back from `when`: a date, perhaps with a time.
    /// Without a time, they are counted from the end of that day.
    ///
    /// # Errors
    ///
    /// If `when` is not a whole date.
    pub fn crawled_on(when: &str) -> Result<Self> {
        let Some((date, time)) = read::whole(&read::tidied(when)) else {
            let problem =
                format!("\"{}\" is not a date; write it as 2024-07-09, or 2024-07-09 21:05", excerpt(when, 40));
            return Err(Error::option(Setting::CrawledOn, problem));
        };
        let end_of_day = NaiveTime::from_hms_opt(23, 59, 59).unwrap_or_default();
        Ok(Self { crawled: Some(date.and_time(time.unwrap_or(end_of_day))) })
    }

    /// The day that `text` names, if it can be told. A time without a zone is taken to be Beijing's.
    pub fn read(&self, text: &str) -> Option<Day> {
        let text = read::tidied(text);
        let whole = read::whole(&text).map(|(date, _)| date);
        whole.or_else(|| read::relative(&text, self.crawled?)).map(Day)
    }

    /// Whether `text` is a date that can be read only with [`Dates::crawled_on`].
    pub fn is_relative(text: &str) -> bool {
        let text = read::tidied(text);
        let any_day = NaiveDate::from_ymd_opt(2024, 12, 31).unwrap_or_default();
        read::whole(&text).is_none() && read::relative(&text, any_day.into()).is_some()
    }
}
