//! The posts of one table.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::column_names::{folded, may_mean_text};
use super::own_columns::earlier_output;
use super::text_column::TextColumns;
use super::{InputOptions, is_numeric_file};
use crate::error::{Error, Result};
use crate::files::table::{self, Cell, ClassFolders, MemoryTable, Row, Table};
use crate::progress::Progress;
use crate::text::MAX_POST_BYTES;

/// The rows that a column's content is judged by.
const SAMPLE_ROWS: usize = 100;
/// A blank cell costs memory but no bytes, so a small file with a wide header could exhaust it.
const MAX_CELLS_PER_VALUE: usize = 100;
const ALWAYS_ALLOWED_CELLS: usize = 1 << 22;

pub struct Post {
    pub cells: Vec<Cell>,
    /// Its title, its body and the original of a repost, each on a new line.
    pub text: String,
    /// Where it starts in its file: a line, a sheet row or a place in a JSON array, from 1.
    pub line: usize,
}

/// How a file was read.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Source {
    /// The file, as it was named.
    pub name: String,
    /// Its format, in words.
    pub format: String,
    /// Its encoding; `None` for a workbook.
    pub encoding: Option<&'static str>,
    /// Its columns; none if its rows are numeric.
    pub columns: Vec<String>,
    /// False if the file names no columns, and `columns` are stand-ins.
    pub has_header: bool,
    /// The columns that make up a post, as in `title + desc`; `None` if its rows are numeric.
    pub text_column: Option<String>,
    /// The columns that the labels were read from.
    pub label_columns: Vec<String>,
    /// The column that seems to hold the posts' own dates. It is looked for only in a [`Dataset`](super::Dataset).
    pub date_column: Option<String>,
    /// The place among `columns` of the post's body.
    #[serde(skip)]
    pub(crate) body_column: Option<usize>,
    /// For each column, whether an earlier `tag` wrote it.
    #[serde(skip)]
    pub(crate) is_own: Vec<bool>,
}

/// Where a table is.
#[derive(Clone)]
pub enum Location {
    File(PathBuf),
    ClassFolders(ClassFolders),
    Memory(String, MemoryTable),
}

/// An open table, and its first rows.
pub struct SampledTable {
    table: Table,
    sample: Vec<Row>,
}

impl SampledTable {
    pub fn open(location: &Location, options: &InputOptions, progress: &Progress) -> Result<Self> {
        let mut table = match location {
            Location::File(path) => open_file(path, options, progress)?,
            Location::ClassFolders(folders) => folders.open(&options.format, progress),
            Location::Memory(name, table) => table.open(name),
        };
        let sample = table.rows.by_ref().take(SAMPLE_ROWS).collect::<Result<_>>()?;
        if table.columns.is_empty() {
            return Err(Error::in_file(&table.name, "the file has no records"));
        }
        Ok(Self { table, sample })
    }

    pub fn columns(&self) -> &[String] {
        &self.table.columns
    }
}

fn open_file(path: &Path, options: &InputOptions, progress: &Progress) -> Result<Table> {
    if is_numeric_file(path) {
        return Err(Error::in_file(table::name_of(path), "this file holds numeric rows, and posts are needed here"));
    }
    let given: Vec<String> = options.text_columns.iter().map(|name| folded(name)).collect();
    Table::open(path, &options.format, &|name| may_mean_text(name) || given.contains(&folded(name)), progress)
}

pub struct PostReader {
    pub facts: Source,
    pub text_columns: TextColumns,
    sample: std::vec::IntoIter<Row>,
    rest: table::RowStream,
}

impl PostReader {
    /// Fails unless it is clear which columns hold the posts.
    pub fn new(SampledTable { table, sample }: SampledTable, options: &InputOptions) -> Result<Self> {
        let is_own = earlier_output(&table.columns, &sample);
        let text_columns = TextColumns::choose(&table, &sample, &is_own, options)?;
        let Table { name, format, encoding, columns, has_header, rows } = table;

        let facts = Source {
            name,
            format,
            encoding,
            columns,
            has_header,
            text_column: Some(text_columns.name()),
            label_columns: Vec::new(),
            date_column: None,
            body_column: text_columns.columns().last(),
            is_own,
        };
        Ok(Self { facts, text_columns, sample: sample.into_iter(), rest: rows })
    }

    /// The texts of up to `count` of the first posts. Nothing is consumed.
    pub fn peek(&self, count: usize) -> Vec<String> {
        self.sample.as_slice().iter().take(count).map(|row| self.text_columns.text(&row.cells)).collect()
    }

    pub fn next_post(&mut self) -> Result<Option<Post>> {
        let row = self.sample.next().map(Ok).or_else(|| self.rest.next());
        let Some(Row { line, mut cells }) = row.transpose()? else { return Ok(None) };
        let text = self.text_columns.text(&cells);
        if text.len() > MAX_POST_BYTES {
            let problem = "the post is over 1 MiB long, which is the limit; shorten or remove it";
            return Err(Error::at_line(&self.facts.name, line, problem));
        }
        // A post is text, even one that spells a number.
        for column in self.text_columns.columns() {
            if let Cell::Untyped(post) = &mut cells[column] {
                cells[column] = Cell::Text(std::mem::take(post));
            }
        }
        Ok(Some(Post { cells, text, line }))
    }

    pub fn read_all(&mut self) -> Result<Vec<Post>> {
        let mut posts = Vec::new();
        let mut room = ALWAYS_ALLOWED_CELLS;
        while let Some(post) = self.next_post()? {
            room += MAX_CELLS_PER_VALUE * post.cells.iter().filter(|cell| **cell != Cell::Empty).count();
            if room < post.cells.len() {
                let problem = "over 99% of the table's cells are blank, which is the limit; remove the unused columns";
                return Err(Error::in_file(&self.facts.name, problem));
            }
            room -= post.cells.len();
            posts.push(post);
        }
        Ok(posts)
    }
}
