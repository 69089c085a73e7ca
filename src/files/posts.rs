//! The posts of some files, as a stream of batches.

use std::path::PathBuf;

use super::Reader;
use super::dataset::{Post, Tables, is_numeric_file};
use super::table::{Cell, MAX_XLSX_ROWS, expand, extension, is_stream};
use crate::corpus::Corpus;
use crate::error::{DataFault, Error, Result};
use crate::labels::NO_TOPIC;
use crate::model::{BATCH_POSTS, Model};
use crate::progress::Progress;

/// A batch ends at this limit or at the model's, whichever comes first. That keeps memory flat for any input.
const BATCH_CELLS: usize = 1 << 19;

/// The posts of some files with the user's cells, read as they are taken. From [`Reader::posts`].
///
/// Numeric rows come in one batch, with empty posts and the columns `row` and `labels`.
pub struct Posts {
    columns: Vec<String>,
    rows: Rows,
    paths: Vec<PathBuf>,
    pub(super) reader: Reader,
}

enum Rows {
    Tables(Box<Tables>),
    /// `None` once they are taken.
    Numbers(Option<Corpus>),
}

/// Rows that follow one another.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Batch {
    /// Each row's post.
    pub posts: Vec<String>,
    /// For each row, a cell for each of [`Posts::columns`].
    pub cells: Vec<Vec<Cell>>,
    pub(super) numbers: Option<Corpus>,
}

impl Posts {
    pub(super) fn open(paths: &[PathBuf], reader: &Reader) -> Result<Self> {
        let (columns, rows) = if paths.iter().any(|path| reader.options.is_numeric(path)) {
            let corpus = reader.read(paths, &[], false)?.corpus;
            (vec!["row".into(), "labels".into()], Rows::Numbers(Some(corpus)))
        } else {
            let tables = Tables::open(paths, &reader.options, &reader.progress)?;
            (tables.columns.clone(), Rows::Tables(Box::new(tables)))
        };
        Ok(Self { columns, rows, paths: paths.to_vec(), reader: reader.clone() })
    }

    /// The union of the files' columns, without those of an earlier tagging. If the files differ in theirs,
    /// the last one names each row's file.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The next few thousand rows or fewer; `None` after the last.
    ///
    /// # Errors
    ///
    /// As for [`Reader`], and [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn next_batch(&mut self) -> Result<Option<Batch>> {
        self.take(self.limits(0))
    }

    /// The column that names each row's file, if there is one.
    pub(super) fn source_column(&self) -> Option<usize> {
        matches!(&self.rows, Rows::Tables(tables) if tables.has_source_column).then(|| self.columns.len() - 1)
    }

    /// The same rows from the start, without notes; `None` if some can be read only once.
    pub(super) fn opened_again(&self) -> Result<Option<Self>> {
        let silent = self.reader.progress.silenced();
        if expand(&self.files(), &silent)?.iter().any(|file| is_stream(file) || is_numeric_file(file)) {
            return Ok(None);
        }
        Self::open(&self.paths, &self.reader.clone().progress(silent)).map(Some)
    }

    /// For rows that will gain this many cells.
    pub(super) fn limits(&self, added_cells: usize) -> Limits {
        let rows = BATCH_CELLS / (self.columns.len() + added_cells).max(1);
        Limits { rows: rows.clamp(1, BATCH_POSTS), bytes: Model::BATCH_BYTES }
    }

    pub(super) fn take(&mut self, limits: Limits) -> Result<Option<Batch>> {
        self.reader.progress.check()?;
        let tables = match &mut self.rows {
            Rows::Numbers(corpus) => return Ok(corpus.take().map(Batch::of_numbers)),
            Rows::Tables(tables) => tables,
        };
        let mut batch = Batch::default();
        let mut bytes = 0;
        while batch.posts.len() < limits.rows
            && bytes < limits.bytes
            && let Some(Post { cells, text, .. }) = tables.next_post()?
        {
            bytes += cells.iter().map(Cell::size).sum::<usize>();
            batch.cells.push(cells);
            batch.posts.push(text);
        }
        Ok((!batch.posts.is_empty()).then_some(batch))
    }

    /// The inputs that are not in memory.
    fn files(&self) -> Vec<PathBuf> {
        self.paths.iter().filter(|path| self.reader.options.table_named(path).is_none()).cloned().collect()
    }

    /// Counts ahead in the files that can be read twice, if they are large enough to hold that many rows.
    pub(super) fn overfill_a_sheet(&self) -> Result<bool> {
        let silent = Progress::default();
        let mut files = expand(&self.files(), &silent)?;
        files.retain(|file| !is_stream(file) && !is_numeric_file(file));
        let bytes: u64 = files.iter().filter_map(|file| file.metadata().ok()).map(|found| found.len()).sum();
        let is_one_sheet = matches!(&files[..], [only] if extension(only).starts_with("xls"));
        if bytes < MAX_XLSX_ROWS as u64 || is_one_sheet {
            return Ok(false);
        }
        let mut rereadable = self.paths.clone();
        rereadable.retain(|path| path.is_dir() || files.contains(path));
        let mut tables = Tables::open(&rereadable, &self.reader.options, &silent)?;
        let mut rows = 0;
        while rows <= MAX_XLSX_ROWS && tables.next_post()?.is_some() {
            rows += 1;
        }
        Ok(rows > MAX_XLSX_ROWS)
    }
}

/// The most that a batch may hold.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    rows: usize,
    bytes: usize,
}

impl Limits {
    pub const NONE: Self = Self { rows: usize::MAX, bytes: usize::MAX };
}

impl Batch {
    pub(super) fn require_posts(&self) -> Result<()> {
        match self.numbers {
            Some(_) => Err(Error::unsuitable(DataFault::Mismatch, "these are numeric rows, and posts are needed here")),
            None => Ok(()),
        }
    }

    fn of_numbers(corpus: Corpus) -> Self {
        let mut cells = Vec::with_capacity(corpus.len());
        for row in 0..corpus.len() {
            let names = corpus.labels_of(row).unwrap_or_default();
            let labels = if names.is_empty() { NO_TOPIC.into() } else { names.join("|") };
            cells.push(vec![Cell::Number((row + 1).to_string()), Cell::Text(labels)]);
        }
        Self { posts: vec![String::new(); corpus.len()], cells, numbers: Some(corpus) }
    }
}
