//! Sheets to label: writing one, and reading it back as a check sample.

use std::path::{Path, PathBuf};

use super::dataset::{FOUND_TOPIC, is_weitag_name, may_show_tags};
use super::guard::{protect_labels, replace_only};
use super::held_labels;
use super::table::{Cell, MemoryTable, TableToLabel};
use super::{Dataset, Output, Posts, Reader};
use crate::error::{Error, Result};
use crate::labels::NO_TOPIC;
use crate::progress::Progress;
use crate::setting::Setting;
use crate::study::{CheckSample, Sample, Sampler, Ticket};

pub const LABELS: &str = "labels";
const ORDER: &str = "weitag_order";
const TICKET: &str = "weitag_draw";
pub const ADDED_COLUMNS: [&str; 3] = [LABELS, ORDER, TICKET];

/// Where a sheet to label is to be written. It replaces only an empty file, or a sheet that nobody has labelled.
#[must_use]
pub struct SheetOutput {
    path: PathBuf,
    output: Output,
}

impl SheetOutput {
    /// A file in the format of its extension, as for [`Output::file`].
    ///
    /// # Errors
    ///
    /// As for [`Output::file`], and [`Error::Option`] if it is no sheet.
    pub fn file(path: impl AsRef<Path>, inputs: &[PathBuf]) -> Result<Self> {
        let path = path.as_ref();
        if path.as_os_str() == "-" {
            return Err(Error::option(Setting::Output, "a sheet goes to a file; name one, such as check.xlsx"));
        }
        let output = Output::file(path, inputs)?;
        replace_only(Setting::Output, path, "an unlabelled sheet of weitag's", is_sheet)?;
        Ok(Self { path: path.into(), output })
    }

    /// Writes [`MemoryTable::to_label`] of these rows. A workbook lists `topics`.
    ///
    /// # Errors
    ///
    /// As for [`Output::write`], and [`Error::Option`] if the file has been labelled in the meantime.
    pub fn write(self, columns: &[String], rows: Vec<(Vec<Cell>, Ticket)>, topics: &[String]) -> Result<()> {
        protect_labels(Setting::Output, &self.path)?;
        let sheet = MemoryTable::to_label(columns, rows);
        let labels_column = sheet.columns().len() - ADDED_COLUMNS.len();
        self.output.write_to_label(&TableToLabel {
            columns: sheet.columns(),
            rows: sheet.rows(),
            labels_column,
            topics,
        })
    }
}

impl MemoryTable {
    /// A sheet of these rows in their order, each with a cell for each of `columns`. To these it adds an empty
    /// `labels`, `weitag_order` and `weitag_draw`, which holds the ticket. It leaves out any columns of those names,
    /// and any tags, scores or `topic`.
    pub fn to_label(columns: &[String], rows: Vec<(Vec<Cell>, Ticket)>) -> Self {
        let is_kept: Vec<bool> = columns
            .iter()
            .map(|name| name != LABELS && name != FOUND_TOPIC && !is_weitag_name(name) && !may_show_tags(name, columns))
            .collect();
        let mut titles = kept(columns.to_vec(), &is_kept);
        let labels_column = titles.len();
        titles.extend(ADDED_COLUMNS.map(String::from));
        let mut table = Vec::with_capacity(rows.len());
        for (order, (cells, ticket)) in (1_usize..).zip(rows) {
            let mut cells = kept(cells, &is_kept);
            cells.resize(labels_column + 1, Cell::Empty);
            cells.extend([Cell::Number(order.to_string()), Cell::Untyped(ticket.to_string())]);
            table.push(cells);
        }
        Self::new(titles, table)
    }
}

/// Headers get retyped, and a sheet must not lose its tickets by that.
pub fn is_ticket_column(name: &str) -> bool {
    name.to_lowercase().chars().filter(char::is_ascii_alphabetic).eq(TICKET.chars().filter(char::is_ascii_alphabetic))
}

fn is_sheet(file: &Path) -> bool {
    held_labels::open(file, None).is_some_and(|table| table.columns.ends_with(&ADDED_COLUMNS.map(String::from)))
}

/// A row's cells, or a header's names, in the columns that are kept.
pub fn kept<T>(items: Vec<T>, is_kept: &[bool]) -> Vec<T> {
    items.into_iter().zip(is_kept).filter_map(|(item, &is_kept)| is_kept.then_some(item)).collect()
}

impl Posts {
    /// Draws `size` rows at random, in one pass, for a [`SheetOutput`].
    ///
    /// # Errors
    ///
    /// As for [`Posts::next_batch`] and [`Sampler`].
    pub fn sample(&mut self, size: usize, seed: u64) -> Result<Sample<Vec<Cell>>> {
        let mut sampler = Sampler::new(size, seed)?;
        self.reader.progress.start("reading", 0);
        while let Some(batch) = self.next_batch()? {
            batch.require_posts()?;
            for (post, cells) in batch.posts.iter().zip(batch.cells) {
                sampler.offer(post, || cells);
            }
        }
        sampler.finish()
    }
}

impl Reader {
    /// Reads a labelled sheet as a check of a model with these `topics`. The encoding and the sheet that were set
    /// are those of the crawl, and are used only if it cannot be read without.
    ///
    /// # Errors
    ///
    /// Also [`Error::Input`] if a ticket is damaged, or [`CheckSample::new`] refuses it.
    pub fn check_sample(&self, path: &Path, topics: &[String]) -> Result<CheckSample> {
        let paths = [path.into()];
        let mut unaided = self.clone().progress(Progress::default());
        unaided.options.format = Default::default();
        let sheet = unaided.posts_to_label(&paths, topics).or_else(|_| self.posts_to_label(&paths, topics))?;
        let column = sheet.columns.iter().position(|name| is_ticket_column(name));
        let tickets = sheet.cells.iter().map(|cells| {
            let cell = column.map(|at| &cells[at]).filter(|cell| !cell.is_blank());
            cell.map(|cell| cell.text().parse()).transpose()
        });
        let sample = tickets.collect::<Result<Vec<_>>>().and_then(|tickets| CheckSample::new(sheet.corpus, &tickets));
        sample.map_err(|error| Error::in_file(path.display(), error))
    }

    /// Reads a crawl and any sheets, with their cells. Only a column that is named as the labels, or mostly holds
    /// `topics`, is taken for labels.
    pub(super) fn posts_to_label(&self, paths: &[PathBuf], topics: &[String]) -> Result<Dataset> {
        self.progress.start("reading", 0);
        self.clone().keep_cells(true).read(paths, &[topics, &[NO_TOPIC.into()]].concat(), false)
    }
}
