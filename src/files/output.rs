//! Where results go. A file is checked when it is named, so that a bad path costs no waiting.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::guard::{protect_inputs, protect_labels, replace_only};
use super::table::{Cell, OutputFormat, Sink, TableToLabel, TableWriter};
use crate::atomic::{self, AtomicFile, check_writable, write_file};
use crate::error::{Error, Result};
use crate::model::Model;
use crate::setting::Setting;

/// Rows that are encoded at a time.
pub(super) const CHUNK_ROWS: usize = 128;

/// Where a table is to be written.
#[must_use]
pub struct Output {
    /// As messages name it.
    pub(super) name: String,
    pub(super) format: OutputFormat,
    target: Target,
    is_verbatim: bool,
}

enum Target {
    File(PathBuf),
    Stream(Box<dyn Write + Send>),
}

impl Output {
    /// A file in the format of its extension: `.xlsx`, `.tsv`, `.jsonl`, `.json`, or else CSV.
    ///
    /// # Errors
    ///
    /// [`Error::Option`] if it is one of `inputs`, holds labels that the user gave, or has the extension of another
    /// format, and [`Error::Io`] if it cannot be written.
    pub fn file(path: impl AsRef<Path>, inputs: &[PathBuf]) -> Result<Self> {
        let path = path.as_ref();
        let format = OutputFormat::of(path)?;
        protect_inputs(Setting::Output, path, inputs)?;
        check_writable(path)?;
        protect_labels(Setting::Output, path)?;
        Ok(Self { name: path.display().to_string(), format, target: Target::File(path.into()), is_verbatim: false })
    }

    /// CSV to a stream, which messages call `name`.
    pub fn stream(name: &str, stream: impl Write + Send + 'static) -> Self {
        let target = Target::Stream(Box::new(stream));
        Self { name: name.into(), format: OutputFormat::Csv, target, is_verbatim: false }
    }

    /// In CSV and TSV, puts no apostrophe before text that a spreadsheet would run as a formula.
    pub fn verbatim(self, is_verbatim: bool) -> Self {
        Self { is_verbatim, ..self }
    }

    /// Writes a whole table. Each row has a cell for each column.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if writing fails, and [`Error::Input`] if the table is past a limit of xlsx.
    /// Any previous file is then intact.
    pub fn write(self, columns: &[String], rows: impl IntoIterator<Item = Vec<Cell>>) -> Result<()> {
        let mut writer = self.open(columns)?;
        let mut rows = rows.into_iter().peekable();
        while rows.peek().is_some() {
            writer.write(writer.encoder().encode(rows.by_ref().take(CHUNK_ROWS).collect()))?;
        }
        writer.finish()
    }

    /// A workbook is laid out for labelling, and any other format is a plain table.
    pub(super) fn write_to_label(self, table: &TableToLabel) -> Result<()> {
        match &self.target {
            Target::File(path) if self.format == OutputFormat::Xlsx => write_file(path, &table.to_xlsx(&self.name)?),
            _ => self.write(table.columns, table.rows.iter().cloned()),
        }
    }

    pub(super) fn open(self, columns: &[String]) -> Result<TableWriter> {
        let sink = match self.target {
            Target::File(path) => Sink::File(AtomicFile::create(&path)?),
            Target::Stream(stream) => Sink::Stream(stream),
        };
        TableWriter::new(self.name, sink, self.format, columns, self.is_verbatim)
    }
}

/// Where a model is to be saved. Unlike [`Model::save`], it replaces only a model or an empty file.
#[must_use]
pub struct ModelOutput {
    name: String,
    file: AtomicFile,
}

impl ModelOutput {
    /// Claims the path. Nothing there changes until [`ModelOutput::save`].
    ///
    /// # Errors
    ///
    /// [`Error::Option`] if it is one of `inputs` or some other kind of file, and [`Error::Io`] if it cannot be written.
    pub fn file(path: impl AsRef<Path>, inputs: &[PathBuf]) -> Result<Self> {
        let path = path.as_ref();
        if path.as_os_str() == "-" {
            return Err(Error::option(Setting::Output, "a model goes to a file; name one"));
        }
        protect_inputs(Setting::Output, path, inputs)?;
        replace_only(Setting::Output, path, "a weitag model", |file| Model::is_model_file(file))?;
        Ok(Self { name: path.display().to_string(), file: AtomicFile::create(path)? })
    }

    /// Writes the model, and returns its size in bytes.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if writing fails. Any previous file is then intact.
    pub fn save(mut self, model: &Model) -> Result<usize> {
        let bytes = model.to_bytes();
        self.file.write_all(&bytes).map_err(|e| Error::io(&self.name, e))?;
        self.file.commit()?;
        Ok(bytes.len())
    }
}

/// Removes every unfinished output of this process, for a program that is about to exit on a signal.
/// While the result is held, no other thread can start or finish one.
#[must_use = "other threads can start new files once this is dropped"]
pub fn discard_drafts() -> impl Sized {
    atomic::discard_drafts()
}
