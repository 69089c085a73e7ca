//! The topics of some files' posts, and their table with each post's topic.

use super::dataset::{FOUND_TOPIC, own_name};
use super::group_values::GroupValues;
use super::output::CHUNK_ROWS;
use super::table::{Cell, MAX_XLSX_ROWS, OutputFormat, TableWriter, too_large_for_xlsx};
use super::{Output, Posts};
use crate::corpus::Corpus;
use crate::error::{DataFault, Error, Result};
use crate::setting::Setting;
use crate::study::{Dates, Day, DiscoverOptions, Discovery, discover};
use crate::text::warm_up;
use crate::wording::counted;

/// What is kept of the rows.
#[derive(Default)]
struct Gathered {
    posts: Vec<String>,
    cells: Vec<Vec<Cell>>,
    days: Vec<Option<Day>>,
    /// How many dates could be read if the day of the crawl were known.
    relative_dates: usize,
}

impl Posts {
    /// Finds the posts' topics, as [`discover`] does, and writes the user's table with a `topic` column to `assigned`.
    ///
    /// With `dates` it fills in [`Discovery::course`], from `date_column` or else from the column that seems
    /// to hold the posts' own dates, if there is one.
    ///
    /// # Errors
    ///
    /// As for [`Posts::next_batch`], [`discover`] and [`Output::write`], and [`Error::Option`] if there is no
    /// such column.
    pub fn discover(
        mut self,
        options: &DiscoverOptions,
        assigned: Option<Output>,
        dates: Option<Dates>,
        date_column: Option<&str>,
    ) -> Result<Discovery> {
        options.check()?;
        let progress = self.reader.progress.clone();
        rayon::spawn(warm_up);
        // Reading twice keeps the other columns out of memory.
        let again = if assigned.is_some() { self.opened_again()? } else { None };
        let Gathered { posts, cells, days, relative_dates } =
            self.gather(assigned.is_some() && again.is_none(), dates, date_column)?;
        if let Some(output) = assigned.as_ref().filter(|output| output.format == OutputFormat::Xlsx)
            && posts.len() > MAX_XLSX_ROWS
        {
            return Err(too_large_for_xlsx(&output.name));
        }
        if relative_dates > 0 {
            let (dates, setting) = (counted(relative_dates, "date"), Setting::CrawledOn);
            progress.warn(format!("{dates} such as 5分钟前 or 07月09日 cannot be read without {setting}"));
        }

        let corpus = Corpus::from_posts(posts)?;
        let found = discover(&corpus, options, &progress)?.with_days(&days);
        if let Some(output) = assigned {
            progress.start("writing", 0);
            let mut writer = output.open(&[self.columns(), &[own_name(FOUND_TOPIC, self.columns())]].concat())?;
            match again {
                Some(posts) => posts.write_with_topics(&corpus, &found, &mut writer)?,
                None => write_rows(cells, 0, &found, &mut writer)?,
            }
            writer.finish()?;
        }
        Ok(found)
    }

    fn gather(&mut self, keeps_cells: bool, dates: Option<Dates>, date_column: Option<&str>) -> Result<Gathered> {
        self.reader.progress.start("reading", 0);
        let mut date_cells = GroupValues::dates(self, date_column)?;
        let mut all = Gathered::default();
        while let Some(batch) = self.next_batch()? {
            batch.require_posts()?;
            if let Some(dates) = dates {
                for text in date_cells.of(&batch.cells) {
                    let day = dates.read(&text);
                    all.relative_dates += usize::from(day.is_none() && Dates::is_relative(&text));
                    all.days.push(day);
                }
            }
            all.posts.extend(batch.posts);
            if keeps_cells {
                all.cells.extend(batch.cells);
            }
        }
        Ok(all)
    }

    /// For the second reading. Rows that a running crawler has added since the first have no topic.
    fn write_with_topics(mut self, corpus: &Corpus, found: &Discovery, writer: &mut TableWriter) -> Result<()> {
        let mut first = 0;
        let mut expected = corpus.posts().iter();
        while let Some(batch) = self.next_batch()? {
            if batch.posts.iter().zip(&mut expected).any(|(now, before)| now != before) {
                return Err(changed());
            }
            write_rows(batch.cells, first, found, writer)?;
            first += batch.posts.len();
        }
        if first < corpus.len() { Err(changed()) } else { Ok(()) }
    }
}

fn changed() -> Error {
    Error::unsuitable(DataFault::Mismatch, "the files changed while they were read; try again once they are complete")
}

/// `first` is the number of the first of these rows.
fn write_rows(rows: Vec<Vec<Cell>>, first: usize, found: &Discovery, writer: &mut TableWriter) -> Result<()> {
    let mut rows = rows.into_iter().zip(first..).peekable();
    while rows.peek().is_some() {
        let mut chunk = Vec::with_capacity(CHUNK_ROWS);
        for (mut cells, row) in rows.by_ref().take(CHUNK_ROWS) {
            cells.push(found.topic_of(row).map_or(Cell::Empty, |topic| Cell::Text(topic.into())));
            chunk.push(cells);
        }
        writer.write(writer.encoder().encode(chunk))?;
    }
    Ok(())
}
