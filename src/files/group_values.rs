//! Where in each row the value stands that its post is grouped by.

use rustc_hash::FxHashMap;

use super::Posts;
use super::dataset::Field;
use super::table::Cell;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::setting::Setting;
use crate::study::Dates;
use crate::wording::{excerpt, listing};

/// The rows of a file that its column of dates is found by.
const JUDGED_ROWS: usize = 200;

pub enum GroupValues {
    None,
    Named(Field),
    Dates(DateColumns),
}

/// Crawlers name the dates differently, so each kind of file has its own column.
pub struct DateColumns {
    columns: Vec<String>,
    /// The column that names each row's file, if the files differ in their columns.
    source_column: Option<usize>,
    by_file: FxHashMap<String, usize>,
    progress: Progress,
}

impl GroupValues {
    /// `setting` is the one that named the column.
    pub fn named(name: &str, setting: Setting, columns: &[String]) -> Result<Self> {
        Field::named(name, columns).map(Self::Named).ok_or_else(|| {
            let problem = format!("no column is named {}; there are: {}", excerpt(name, 64), listing(columns));
            Error::option(setting, problem)
        })
    }

    /// From the column that is named, or else from the one that seems to hold the posts' own dates.
    pub fn dates(posts: &Posts, date_column: Option<&str>) -> Result<Self> {
        if let Some(name) = date_column {
            return Self::named(name, Setting::DateColumn, posts.columns());
        }
        Ok(Self::Dates(DateColumns {
            columns: posts.columns().to_vec(),
            source_column: posts.source_column(),
            by_file: FxHashMap::default(),
            progress: posts.reader.progress.clone(),
        }))
    }

    pub fn of(&mut self, rows: &[Vec<Cell>]) -> Vec<String> {
        match self {
            Self::None => vec![String::new(); rows.len()],
            Self::Named(field) => rows.iter().map(|cells| field.text(cells).into_owned()).collect(),
            Self::Dates(columns) => columns.dates_of(rows),
        }
    }

    /// Whether dates are looked for and no file so far has any.
    pub fn lacks_dates(&self) -> bool {
        matches!(self, Self::Dates(columns) if columns.by_file.is_empty())
    }
}

impl DateColumns {
    fn dates_of(&mut self, rows: &[Vec<Cell>]) -> Vec<String> {
        let source = self.source_column;
        let mut dates = Vec::with_capacity(rows.len());
        for of_file in rows.chunk_by(|a, b| source.is_none_or(|at| a[at] == b[at])) {
            let column = self.column_of(of_file);
            dates
                .extend(of_file.iter().map(|cells| column.map(|at| cells[at].text().into_owned()).unwrap_or_default()));
        }
        dates
    }

    fn column_of(&mut self, rows: &[Vec<Cell>]) -> Option<usize> {
        let file = self.source_column.map(|at| rows[0][at].text().into_owned()).unwrap_or_default();
        if let Some(&column) = self.by_file.get(&file) {
            return Some(column);
        }
        let column = find_date_column(&self.columns, rows, Vec::as_slice)?;
        if !self.by_file.values().any(|&known| known == column) {
            self.progress.note(format!("reading dates from the column {}", self.columns[column]));
        }
        self.by_file.insert(file, column);
        Some(column)
    }
}

/// The column that seems to hold the posts' own dates, going by some of one file's rows.
pub fn find_date_column<R>(columns: &[String], rows: &[R], cells_of: impl Fn(&R) -> &[Cell]) -> Option<usize> {
    let step = rows.len().div_ceil(JUDGED_ROWS).max(1);
    Dates::find_column(columns, |at| {
        rows.iter().step_by(step).map(|row| cells_of(row)[at].text().into_owned()).collect()
    })
}
