//! The posts of one or more files, as a stream, under the union of their columns.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::own_columns::{PREFIX, earlier_output};
use super::text_column::{Field, is_text_name, original_field, plain_name, stand_ins, text_field};
use super::{InputOptions, is_numeric_file};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::table::{self, Cell, Row, Table};

pub const MAX_POST_BYTES: usize = 1 << 20;
/// The rows that a column's content is judged by.
const SAMPLE_ROWS: usize = 100;
/// Every file is opened at the start, for its columns. Past this many they are closed until their turn.
const KEPT_OPEN: usize = 16;
/// A blank cell costs memory but no bytes, so a small file with a wide header could exhaust it.
const MAX_CELLS_PER_VALUE: usize = 100;
const ALWAYS_ALLOWED_CELLS: usize = 1 << 22;

pub struct Post {
    pub cells: Vec<Cell>,
    /// Its text, and on a new line that of the original if it is a repost.
    pub text: String,
    pub line: usize,
}

/// How a file was read.
#[derive(Clone, Default)]
pub struct SourceFacts {
    pub name: String,
    pub format: String,
    pub encoding: Option<&'static str>,
    pub columns: Vec<String>,
    pub has_header: bool,
    pub text_column: Option<(usize, String)>,
    pub label_columns: Vec<String>,
    /// For each column, whether an earlier `tag` wrote it.
    pub is_own: Vec<bool>,
}

struct Source {
    table: Table,
    facts: SourceFacts,
    text: Field,
    stand_ins: Vec<Field>,
    originals: Vec<Field>,
}

impl Source {
    fn open(path: &Path, options: &InputOptions, progress: &Progress) -> Result<Self> {
        if is_numeric_file(path) {
            return Err(Error::in_file(
                table::name_of(path),
                "this file holds numeric rows, and posts are needed here",
            ));
        }
        let given: Vec<String> = options.text_column.iter().map(|name| plain_name(name)).collect();
        let mut table = Table::open(
            path,
            &options.read,
            &|name| is_text_name(name) || given.contains(&plain_name(name)),
            progress,
        )?;
        let sample: Vec<Row> = table.rows.by_ref().take(SAMPLE_ROWS).collect::<Result<_>>()?;
        if table.columns.is_empty() {
            return Err(Error::in_file(&table.name, "the file has no records"));
        }
        let text = text_field(&table, &sample, options.text_column.as_deref())?;
        let stand_ins = if given.is_empty() { stand_ins(&text, &table.columns, &sample) } else { Vec::new() };
        let mut originals = original_field(&table.columns);
        originals.retain(|original| original.column != text.column);
        if table.columns.len() > 1 && options.text_column.is_none() && text.name != "text" {
            let reposts =
                originals.first().map(|field| format!(", and reposts with {}", field.name)).unwrap_or_default();
            progress.note(format!("{}: reading posts from the column {}{reposts}", table.name, text.name.trim()));
        }
        let facts = SourceFacts {
            name: table.name.clone(),
            format: table.format.clone(),
            encoding: table.encoding,
            columns: table.columns.clone(),
            has_header: table.has_header,
            text_column: Some((text.column, text.name.clone())),
            label_columns: Vec::new(),
            is_own: earlier_output(&table.columns, &sample),
        };
        table.rows = Box::new(sample.into_iter().map(Ok).chain(table.rows));
        Ok(Self { table, facts, text, stand_ins, originals })
    }

    fn next_post(&mut self) -> Result<Option<Post>> {
        let Some(Row { line, mut cells }) = self.table.rows.next().transpose()? else { return Ok(None) };
        let mut texts = std::iter::once(&self.text).chain(&self.stand_ins).map(|field| field.text(&cells));
        let mut text = texts.find(|text| !text.trim().is_empty()).unwrap_or_default().into_owned();
        if let Some(original) = self.originals.iter().map(|field| field.text(&cells)).find(|text| !text.is_empty()) {
            text = format!("{text}\n{original}");
        }
        if text.len() > MAX_POST_BYTES {
            return Err(Error::at_line(
                &self.table.name,
                line,
                "the post is over 1 MiB long, which is the limit; shorten or remove it",
            ));
        }
        // A post is text, even one that spells a number.
        if let Cell::Untyped(post) = &mut cells[self.text.column] {
            cells[self.text.column] = Cell::Text(std::mem::take(post));
        }
        Ok(Some(Post { cells, text, line }))
    }
}

struct Waiting {
    path: PathBuf,
    source: Option<Source>,
    /// Each column's place in the union; `None` for those of an earlier `tag`.
    places: Vec<Option<usize>>,
}

pub struct Posts {
    /// The user's columns, followed by the source file's if the files differ in theirs.
    pub columns: Vec<String>,
    /// The files reached so far.
    pub sources: Vec<SourceFacts>,
    waiting: VecDeque<Waiting>,
    current: Option<Source>,
    places: Vec<Option<usize>>,
    names_source: bool,
    options: InputOptions,
    progress: Progress,
}

impl Posts {
    pub fn open(files: &[PathBuf], options: &InputOptions, progress: &Progress) -> Result<Self> {
        if files.iter().filter(|file| file.as_os_str() == "-").count() > 1 {
            return Err(Error::option("-", "standard input can be read only once"));
        }
        let (mut columns, mut waiting) = (Vec::new(), VecDeque::new());
        for path in files {
            let keep = waiting.len() < KEPT_OPEN || table::is_stream(path);
            let source = Source::open(path, options, &if keep { progress.clone() } else { Progress::default() })?;
            let places = place_columns(&source.facts, &mut columns);
            waiting.push_back(Waiting { path: path.clone(), source: keep.then_some(source), places });
        }
        let names_source = waiting.iter().any(|file| file.places.iter().flatten().count() != columns.len());
        if names_source {
            let mut names = (0..).map(|times| PREFIX.repeat(times) + "source_file");
            columns.extend(names.find(|name| !columns.contains(name)));
        }
        let (options, progress) = (options.clone(), progress.clone());
        Ok(Self {
            columns,
            sources: Vec::new(),
            waiting,
            current: None,
            places: Vec::new(),
            names_source,
            options,
            progress,
        })
    }

    /// The next post of any file, with a cell for each of `columns`.
    pub fn next_post(&mut self) -> Result<Option<Post>> {
        loop {
            if let Some(post) = self.current.as_mut().map(Source::next_post).transpose()?.flatten() {
                return Ok(Some(self.in_union(post)));
            }
            if !self.advance()? {
                return Ok(None);
            }
        }
    }

    /// All the posts of the next file, with that file's own cells.
    pub(super) fn next_file(&mut self) -> Result<Option<Vec<Post>>> {
        self.advance()?;
        let Some(source) = &mut self.current else { return Ok(None) };
        let (mut posts, mut room) = (Vec::new(), ALWAYS_ALLOWED_CELLS);
        while let Some(post) = source.next_post()? {
            room += MAX_CELLS_PER_VALUE * post.cells.iter().filter(|cell| **cell != Cell::Empty).count();
            room = room.checked_sub(post.cells.len()).ok_or_else(|| {
                let problem = "over 99% of the table's cells are blank, which is the limit; remove the unused columns";
                Error::in_file(&source.table.name, problem)
            })?;
            posts.push(post);
        }
        Ok(Some(posts))
    }

    /// A post of the current file, with its cells moved to their places among `columns`.
    pub(super) fn in_union(&self, post: Post) -> Post {
        let is_in_place = self.places.len() == self.columns.len()
            && self.places.iter().zip(0..).all(|(place, at)| *place == Some(at));
        if is_in_place {
            return post;
        }
        let mut cells = vec![Cell::Empty; self.columns.len()];
        for (cell, place) in post.cells.into_iter().zip(&self.places) {
            if let Some(place) = place {
                cells[*place] = cell;
            }
        }
        if let (true, Some(last), Some(source)) = (self.names_source, cells.last_mut(), self.sources.last()) {
            *last = Cell::Text(source.name.clone());
        }
        Post { cells, ..post }
    }

    fn advance(&mut self) -> Result<bool> {
        self.current = None;
        let Some(Waiting { path, source, places }) = self.waiting.pop_front() else { return Ok(false) };
        let source = source.map_or_else(|| Source::open(&path, &self.options, &self.progress), Ok)?;
        if source.facts.columns.len() != places.len() {
            return Err(Error::in_file(
                &source.facts.name,
                "the file changed while it was being read; run the command again",
            ));
        }
        self.sources.push(source.facts.clone());
        (self.current, self.places) = (Some(source), places);
        Ok(true)
    }
}

/// Matches a file's columns with those of `union` by name, and adds the new ones.
fn place_columns(facts: &SourceFacts, union: &mut Vec<String>) -> Vec<Option<usize>> {
    let mut is_free = vec![true; union.len()];
    let mut place = |name: &String| match (0..is_free.len()).find(|&at| is_free[at] && union[at] == *name) {
        Some(at) => {
            is_free[at] = false;
            at
        }
        None => {
            union.push(name.clone());
            union.len() - 1
        }
    };
    facts.columns.iter().zip(&facts.is_own).map(|(name, is_own)| (!is_own).then(|| place(name))).collect()
}
