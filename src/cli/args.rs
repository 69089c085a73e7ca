//! The options for reading files, which several commands share.

use std::path::{Path, PathBuf};

use anyhow::Result;
use weitag::files::Reader;
use weitag::{Model, Trainer, WordLists};

use super::console::Console;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading files")]
pub struct InputArgs {
    /// The column that holds the posts, or several to read together [default: found by name, else by its prose]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    pub text_column: Vec<String>,
    /// The column that holds the labels, several 0/1 columns, or none [default: found by name]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    pub label_column: Vec<String>,
    /// The encoding of text files, such as utf-8, gbk or big5 [default: detected]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,
    /// The sheet of a workbook, by name or by number from 1 [default: the one with posts]
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
}

impl InputArgs {
    pub fn reader(&self, console: &Console) -> Result<Reader> {
        let mut reader = text_reader(self.encoding.as_deref(), console)?
            .text_columns(&self.text_column)
            .label_columns(&self.label_column);
        if let Some(sheet) = &self.sheet {
            reader = reader.sheet(sheet);
        }
        Ok(reader)
    }
}

/// For a command that reads no tables.
pub fn text_reader(encoding: Option<&str>, console: &Console) -> Result<Reader> {
    let reader = Reader::new().progress(console.progress());
    Ok(match encoding {
        Some(name) => reader.encoding(name)?,
        None => reader,
    })
}

/// The file of a model that is named, unless that is the built-in one.
pub fn model_file(name: Option<&Path>) -> Option<PathBuf> {
    name.filter(|name| name.as_os_str() != "built-in").map(Path::to_path_buf)
}

pub fn load_model(name: &Path) -> Result<Model> {
    Ok(model_file(Some(name)).map_or_else(|| Ok(Model::built_in()), Model::load)?)
}

#[derive(clap::Args)]
pub struct SeedArgs {
    /// A file, or a folder of files, with a line of words per topic; the posts then need no labels
    #[arg(id = "seeds", long = "seeds", value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

impl SeedArgs {
    /// The trainer with any seeds, and their topics.
    pub fn add_to(&self, trainer: Trainer, reader: &Reader) -> Result<(Trainer, Vec<String>)> {
        if self.files.is_empty() {
            return Ok((trainer, Vec::new()));
        }
        let seeds = reader.seeds(&self.files)?;
        let topics = seeds.topics().into_iter().map(String::from).collect();
        Ok((trainer.seeds(seeds), topics))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Words")]
pub struct WordArgs {
    /// Words for the segmenter to keep whole, one per line
    #[arg(long, value_name = "FILE")]
    pub dictionary: Option<PathBuf>,
    /// Words to ignore, in place of the built-in list
    #[arg(long, value_name = "FILE")]
    pub stopwords: Option<PathBuf>,
}

impl WordArgs {
    pub fn read(&self, reader: &Reader) -> Result<WordLists> {
        Ok(reader.word_lists(self.dictionary.as_deref(), self.stopwords.as_deref())?)
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.dictionary.iter().chain(&self.stopwords)
    }
}
