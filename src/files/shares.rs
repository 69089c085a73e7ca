//! The shares of a stream of posts, and their table. While one batch is counted, the next is read.

use super::group_values::GroupValues;
use super::posts::Limits;
use super::table::{Cell, MemoryTable};
use super::{Output, Posts};
use crate::error::{Error, Result};
use crate::model::Model;
use crate::setting::Setting;
use crate::study::{Grouping, Share, ShareCounter, ShareOptions, Shares};
use crate::wording::listing;

const COLUMNS: [&str; 7] = ["group", "topic", "posts", "tagged", "share", "low", "high"];
/// Shares are written to six decimals.
const SCALE: f64 = 1e6;

/// Some posts, and what each is grouped by.
struct Grouped {
    posts: Vec<String>,
    values: Vec<String>,
}

impl Posts {
    /// Tags and counts the posts. A [`Grouping::by_value`] takes its values from the column of its name. One by
    /// period takes its dates from `date_column`, or else from the column that seems to hold the posts' own.
    ///
    /// # Errors
    ///
    /// As for [`Posts::next_batch`] and [`ShareCounter`], and [`Error::Option`] if there is no such column.
    pub fn shares(mut self, model: &Model, mut options: ShareOptions, date_column: Option<&str>) -> Result<Shares> {
        let progress = self.reader.progress.clone();
        progress.start("tagging", 0);
        let limits = if model.needs_whole_batch() { Limits::NONE } else { self.limits(model.labels().len()) };
        let mut values = self.group_values(options.by.as_ref(), date_column)?;
        let first = self.take(limits)?.unwrap_or_default();
        first.require_posts()?;
        let mut next = Grouped { values: values.of(&first.cells), posts: first.posts };
        if values.lacks_dates() && !next.posts.is_empty() && self.source_column().is_none() {
            let period = options.by.take().map(|grouping| grouping.name).unwrap_or_default();
            // A crawl without dates may have a column of its own that is called `month`.
            values = GroupValues::named(&period, Setting::By, self.columns()).map_err(|_| no_dates(self.columns()))?;
            progress.note(format!("no column holds dates, so the groups are the values of the column {period}"));
            options = options.by(Grouping::by_value(period));
            next.values = values.of(&first.cells);
        }

        let mut counter = ShareCounter::new(model, options, &progress)?;
        while !next.posts.is_empty() {
            let (read, counted) = rayon::join(
                || self.take_grouped(limits, &mut values),
                || counter.add_with_values(&next.posts, &next.values),
            );
            counted?;
            next = read?;
        }
        let shares = counter.finish()?;
        if values.lacks_dates() { Err(no_dates(self.columns())) } else { Ok(shares) }
    }

    /// Empty after the last post.
    fn take_grouped(&mut self, limits: Limits, values: &mut GroupValues) -> Result<Grouped> {
        let batch = self.take(limits)?.unwrap_or_default();
        Ok(Grouped { values: values.of(&batch.cells), posts: batch.posts })
    }

    fn group_values(&self, grouping: Option<&Grouping>, date_column: Option<&str>) -> Result<GroupValues> {
        let is_by_period = grouping.is_some_and(|grouping| grouping.time.is_some());
        match (grouping, date_column) {
            _ if is_by_period => GroupValues::dates(self, date_column),
            (_, Some(_)) => {
                Err(Error::option(Setting::DateColumn, format!("it goes with {} day, week or month", Setting::By)))
            }
            (Some(grouping), None) => GroupValues::named(&grouping.name, Setting::By, self.columns()),
            (None, None) => Ok(GroupValues::None),
        }
    }
}

fn no_dates(columns: &[String]) -> Error {
    let (columns, setting) = (listing(columns), Setting::DateColumn);
    Error::option(
        Setting::By,
        format!(
            "no column seems to hold the posts' dates; there are: {columns}; name it with {setting}, and write the year first, as in 2024-07-09"
        ),
    )
}

impl Output {
    /// Writes [`MemoryTable::of_shares`].
    ///
    /// # Errors
    ///
    /// As for [`Output::write`].
    pub fn write_shares(self, shares: &Shares) -> Result<()> {
        self.write(&COLUMNS.map(String::from), rows_of(shares))
    }
}

impl MemoryTable {
    /// A row for each group and topic, with the group `all` first: `group`, `topic`, `posts`, `tagged`,
    /// `share`, `low` and `high`. The last three are blank without a check sample.
    pub fn of_shares(shares: &Shares) -> Self {
        Self::new(COLUMNS.map(String::from).to_vec(), rows_of(shares).collect())
    }
}

fn rows_of(shares: &Shares) -> impl Iterator<Item = Vec<Cell>> {
    [&shares.all].into_iter().chain(&shares.groups).flat_map(|group| {
        shares.topics.iter().zip(&group.shares).map(|(topic, share)| {
            let posts = Cell::Number(group.posts.to_string());
            let names = [Cell::Text(group.name.clone()), Cell::Text(topic.clone()), posts];
            names.into_iter().chain(cells_of(share)).collect()
        })
    })
}

/// An interval is rounded outwards, so that it still holds whatever it held.
fn cells_of(share: &Share) -> [Cell; 4] {
    const NOISE: f64 = 1e-6;
    let scaled = [
        Some((share.tagged * SCALE).round()),
        share.corrected.map(|interval| (interval.value * SCALE).round()),
        share.corrected.map(|interval| (interval.low * SCALE + NOISE).floor()),
        share.corrected.map(|interval| (interval.high * SCALE - NOISE).ceil()),
    ];
    scaled.map(|number| number.map_or(Cell::Empty, |number| Cell::Number((number.abs() / SCALE).to_string())))
}
