//! How files are to be read, and each thing that they can be read as.

use std::path::{Path, PathBuf};

use super::dataset::{Dataset, InputOptions, Wanted};
use super::posts::Posts;
use super::table::{Lines, MemoryTable, encoding_named, expand, name_of};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::text::{MAX_POST_BYTES, Seeds, WordLists, warm_up};
use crate::wording::{counted, listing};

/// How to read files. Whatever is not set is found from their content.
///
/// Its methods take files and folders, and `-` for standard input. They fail with [`Error::Io`] if a file cannot
/// be read, and with [`Error::Input`] if it is malformed, or if it is unclear which sheet or column is meant.
#[derive(Clone, Default)]
#[must_use]
pub struct Reader {
    pub(super) options: InputOptions,
    keeps_cells: bool,
    pub(super) progress: Progress,
}

impl Reader {
    /// Finds everything by itself, and says nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// The column that holds the posts, or several to read together.
    pub fn text_columns(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.options.text_columns = names.into_iter().map(Into::into).collect();
        self
    }

    /// The column that holds the labels, or several 0/1 columns. `none` alone means that there are no labels.
    pub fn label_columns(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.options.label_columns = names.into_iter().map(Into::into).collect();
        self
    }

    /// The encoding of text files, such as `utf-8`, `gbk` or `big5`.
    ///
    /// # Errors
    ///
    /// [`Error::Option`] if the name is unknown.
    pub fn encoding(mut self, name: &str) -> Result<Self> {
        self.options.format.encoding = Some(encoding_named(name)?);
        Ok(self)
    }

    /// The sheet of a workbook, by its name or by its number from 1.
    pub fn sheet(mut self, name: &str) -> Self {
        self.options.format.sheet = Some(name.into());
        self
    }

    /// Reads `table` wherever `name` is given in place of a file of posts. Messages count its rows from 1.
    ///
    /// ```
    /// use weitag::files::{Cell, MemoryTable, Reader};
    ///
    /// let row = ["7", "边看球赛边吃烧烤", "体育，美食"].map(|text| Cell::Text(text.into()));
    /// let table = MemoryTable::new(["id", "正文", "标签"].map(String::from).to_vec(), vec![row.to_vec()]);
    /// let corpus = Reader::new().table("<posts>", table).dataset(&["<posts>".into()])?.corpus;
    /// assert_eq!(corpus.posts(), ["边看球赛边吃烧烤"]);
    /// assert_eq!(corpus.labels(), ["体育", "美食"]);
    /// # Ok::<(), weitag::Error>(())
    /// ```
    pub fn table(mut self, name: &str, table: MemoryTable) -> Self {
        self.options.tables.push((name.into(), table));
        self
    }

    /// Fills in [`Dataset::cells`].
    pub fn keep_cells(self, keeps_cells: bool) -> Self {
        Self { keeps_cells, ..self }
    }

    /// Reports to `progress`, and stops when that is cancelled.
    pub fn progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// Opens the files as a stream, of which only a little is in memory at a time.
    pub fn posts(&self, paths: &[PathBuf]) -> Result<Posts> {
        Posts::open(paths, self)
    }

    /// Reads every row, with any labels that there are.
    pub fn dataset(&self, paths: &[PathBuf]) -> Result<Dataset> {
        self.read(paths, &[], false)
    }

    /// Reads rows to learn from, labelled or not. It tells of doubtful labels, of a sheet that is still blank, and
    /// of a check sample.
    ///
    /// `topics` are those of seed words, or of a model to start from. With them no row needs a label, and a
    /// column that is not plainly named as the labels is read only if it mostly holds these topics.
    pub fn training_set(&self, paths: &[PathBuf], topics: &[String]) -> Result<Dataset> {
        self.progress.start("reading", 0);
        if !paths.iter().any(|path| self.options.is_numeric(path)) {
            // Another core unpacks jieba's dictionary while this one reads.
            rayon::spawn(warm_up);
        }
        let dataset = self.read(paths, topics, topics.is_empty())?;
        let advice = dataset.corpus.advice_for_topics(topics);
        for warning in dataset.training_warnings().into_iter().chain(advice.warnings) {
            self.progress.warn(warning);
        }
        for note in advice.notes {
            self.progress.note(note);
        }
        Ok(dataset)
    }

    /// Reads rows to measure on, of which some have to be labelled. `labels` are those of the model or of the
    /// training rows; they help to find the label column, and to split a cell such as `体育 影视`.
    pub fn test_set(&self, paths: &[PathBuf], labels: &[String]) -> Result<Dataset> {
        self.read(paths, labels, true)
    }

    /// Reads files in the format of [`Seeds::parse`], as one.
    pub fn seeds(&self, paths: &[PathBuf]) -> Result<Seeds> {
        let mut seeds = Seeds::default();
        for path in expand(paths, &self.progress)? {
            seeds.extend(Seeds::parse(&self.word_file(&path)?, &name_of(&path))?);
        }
        Ok(seeds)
    }

    /// Reads files in the formats of [`WordLists::dictionary`] and [`WordLists::stop_words`].
    pub fn word_lists(&self, dictionary: Option<&Path>, stop_words: Option<&Path>) -> Result<WordLists> {
        let mut lists = WordLists::new();
        if let Some(path) = dictionary {
            lists = lists.dictionary(&self.word_file(path)?);
        }
        if let Some(path) = stop_words {
            lists = lists.stop_words(&self.word_file(path)?);
        }
        Ok(lists)
    }

    /// Reads a whole text file as one post.
    pub fn post(&self, path: &Path) -> Result<String> {
        let mut lines = Lines::open(path, self.options.format.encoding, &self.progress)?;
        let mut post = String::new();
        while let Some(line) = lines.next_line()? {
            post.push_str(line);
            if post.len() > MAX_POST_BYTES {
                return Err(Error::in_file(
                    name_of(path),
                    "the post is over 1 MiB long, which is the limit; shorten it",
                ));
            }
        }
        Ok(post)
    }

    pub(super) fn read(&self, paths: &[PathBuf], known_labels: &[String], needs_labels: bool) -> Result<Dataset> {
        let wanted = Wanted { known_labels, needs_labels, keeps_cells: self.keeps_cells };
        let dataset = Dataset::read(paths, &self.options, wanted, &self.progress)?;
        if needs_labels {
            self.require_labels(&dataset)?;
        }
        Ok(dataset)
    }

    fn require_labels(&self, dataset: &Dataset) -> Result<()> {
        let labelled = dataset.corpus.labelled();
        if labelled == 0 {
            let files = listing(dataset.sources.iter().map(|source| &source.name));
            return Err(Error::in_file(files, "there are no labelled rows; fill in the label column"));
        }
        if labelled < dataset.corpus.len() {
            let unlabelled = dataset.corpus.len() - labelled;
            self.progress.note(format!("{} labelled, {unlabelled} not labelled yet", counted(labelled, "row")));
        }
        Ok(())
    }

    /// An encoding is usually given for the crawl, so a word list takes it only if it cannot do without.
    fn word_file(&self, path: &Path) -> Result<String> {
        let detected = Lines::open(path, None, &self.progress).and_then(|mut lines| lines.rest());
        match (detected, self.options.format.encoding) {
            (Err(Error::Input { .. }), given @ Some(_)) => Lines::open(path, given, &self.progress)?.rest(),
            (outcome, _) => outcome,
        }
    }
}
