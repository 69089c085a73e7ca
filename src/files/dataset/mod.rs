//! Tables to posts and labels: which column, which separator, reposts.

mod arff;
mod arff_syntax;
mod class_list;
mod column_names;
mod field;
mod inputs;
mod label_cells;
mod label_columns;
mod label_evidence;
mod label_splitting;
mod label_studio;
mod labels;
mod libsvm;
mod mulan;
mod numeric;
mod own_columns;
mod own_sheets;
mod post_reader;
mod table_labels;
mod tables;
mod text_column;

use std::path::{Path, PathBuf};

#[cfg(feature = "labelling")]
pub use self::column_names::ORIGINAL;
pub use self::column_names::{may_mean_text, means_labels};
pub use self::field::Field;
pub use self::label_cells::is_missing;
#[cfg(feature = "labelling")]
pub use self::label_cells::means_missing;
use self::labels::{LabelReader, Labels};
pub use self::numeric::is_numeric_file;
pub use self::own_columns::{
    FOUND_TOPIC, PREFIX, earlier_output, is_weitag_name, may_show_tags, own_columns, own_name,
};
use self::own_sheets::OwnSheet;
pub use self::post_reader::{Post, Source};
pub use self::tables::Tables;
use super::group_values::find_date_column;
use super::table::{Cell, FormatOptions, MemoryTable};
use crate::corpus::Corpus;
use crate::error::{DataFault, Error, Result};
use crate::progress::Progress;
use crate::setting::Setting;

/// What the user said about where things are in the files.
#[derive(Clone, Default)]
pub struct InputOptions {
    pub format: FormatOptions,
    /// Read together, a line each.
    pub text_columns: Vec<String>,
    /// `none` alone means that the files have no labels.
    pub label_columns: Vec<String>,
    /// These stand in for the files of their names.
    pub tables: Vec<(String, MemoryTable)>,
}

impl InputOptions {
    pub fn table_named(&self, path: &Path) -> Option<&(String, MemoryTable)> {
        self.tables.iter().rfind(|(name, _)| path.as_os_str() == name.as_str())
    }

    pub fn is_numeric(&self, path: &Path) -> bool {
        self.table_named(path).is_none() && is_numeric_file(path)
    }
}

/// What a caller wants of a reading.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// Labels met elsewhere, which help to split a cell such as `体育 影视`. Without `needs_labels` they are
    /// the topics to be learnt, and a column that is not plainly the labels has to hold mostly these.
    pub known_labels: &'a [String],
    /// Fail unless some file has a label column.
    pub needs_labels: bool,
    pub keeps_cells: bool,
}

/// The rows of some files, in memory.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Dataset {
    /// Every row, labelled or not, in the order of the files.
    pub corpus: Corpus,
    /// How each file was read.
    pub sources: Vec<Source>,
    /// The union of the files' columns; none if the rows are numeric.
    pub columns: Vec<String>,
    /// For each row, a cell for each of `columns`. Empty without [`Reader::keep_cells`](super::Reader::keep_cells).
    pub cells: Vec<Vec<Cell>>,
    own_sheets: Vec<OwnSheet>,
}

impl Dataset {
    fn new(mut corpus: Corpus, sources: Vec<Source>) -> Self {
        corpus.files = sources.iter().map(|source| without_folders(&source.name)).collect();
        Self { sources, ..corpus.into() }
    }

    /// Takes files and folders as the user named them.
    pub(super) fn read(paths: &[PathBuf], options: &InputOptions, wanted: Wanted, progress: &Progress) -> Result<Self> {
        if paths.iter().any(|path| options.is_numeric(path)) {
            return numeric::read(&paths[0], &paths[1..], options, progress);
        }
        let mut tables = Tables::open(paths, options, progress)?;
        let mut label_reader = LabelReader::new(&options.label_columns, wanted, progress);
        let (mut texts, mut cells, mut own_sheets) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(mut table) = tables.next_table()? {
            progress.check()?;
            let source = tables.sources.len() - 1;
            let date_column = find_date_column(&table.facts.columns, &table.posts, |post| &post.cells);
            tables.sources[source].date_column = date_column.map(|at| table.facts.columns[at].clone());
            own_sheets.extend(OwnSheet::of(&table, source, texts.len()));
            label_reader.add(&mut table)?;
            for post in table.posts {
                texts.push(post.text);
                if wanted.keeps_cells {
                    cells.push(tables.in_union(post.cells));
                }
            }
        }
        let labels = label_reader.finish(&mut tables.sources)?;
        let corpus = labelled(&Corpus::from_posts(texts)?, labels).map_err(blame_label_column)?;
        Ok(Self { columns: tables.columns, cells, own_sheets, ..Self::new(corpus, tables.sources) })
    }
}

impl From<Corpus> for Dataset {
    /// For rows that came from no file.
    fn from(corpus: Corpus) -> Self {
        Self { corpus, sources: Vec::new(), columns: Vec::new(), cells: Vec::new(), own_sheets: Vec::new() }
    }
}

fn labelled(posts: &Corpus, labels: Labels) -> Result<Corpus> {
    posts.with_labels(labels.rows)?.with_label_order(&labels.declared)
}

/// Too many labels usually mean that the wrong column was taken for them.
fn blame_label_column(error: Error) -> Error {
    let Error::Unsuitable { fault: DataFault::PastLimit, problem } = error else { return error };
    let remedy = format!("if the wrong column was read, name the right one with {}", Setting::LabelColumn);
    Error::unsuitable(DataFault::PastLimit, format!("{problem}; {remedy}"))
}

fn without_folders(file: &str) -> String {
    Path::new(file).file_name().map_or(file.into(), |name| name.to_string_lossy().into_owned())
}
