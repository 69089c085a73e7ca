//! A user's rows, given back in their own columns for their labels to be reviewed.

use super::sheet::LABELS;
use super::{Cell, Dataset, Source};
use crate::corpus::Corpus;
use crate::labels::label_text;

const TEXT: &str = "text";

/// A dataset as one flat table, in which its posts and labels would be found again.
pub struct FlatTable<'a> {
    dataset: &'a Dataset,
    /// The dataset's columns that stay; `None` if there are only the text and the labels.
    kept: Option<Vec<usize>>,
}

impl<'a> FlatTable<'a> {
    pub fn new(dataset: &'a Dataset, without: &[&str]) -> Self {
        let kept = (0..dataset.columns.len()).filter(|&at| !without.contains(&dataset.columns[at].as_str()));
        Self { dataset, kept: is_flat(dataset).then(|| kept.collect()) }
    }

    pub fn columns(&self) -> Vec<String> {
        match &self.kept {
            Some(kept) => kept.iter().map(|&at| self.dataset.columns[at].clone()).collect(),
            None if self.dataset.corpus.posts().is_empty() => vec![LABELS.into()],
            None => vec![TEXT.into(), LABELS.into()],
        }
    }

    pub fn cells(&self, row: usize) -> Vec<Cell> {
        let Dataset { corpus, cells, .. } = self.dataset;
        match &self.kept {
            Some(kept) => kept.iter().map(|&at| cells[row][at].clone()).collect(),
            None => {
                let post = corpus.posts().get(row).cloned().map(Cell::Text);
                post.into_iter().chain([label_cell(corpus, row)]).collect()
            }
        }
    }

    pub(super) fn label_columns(&self) -> Vec<String> {
        match self.kept {
            Some(_) => labelled_sources(self.dataset).flat_map(|source| source.label_columns.clone()).collect(),
            None => vec![LABELS.into()],
        }
    }
}

fn labelled_sources(dataset: &Dataset) -> impl Iterator<Item = &Source> {
    dataset.sources.iter().filter(|source| !source.label_columns.is_empty())
}

/// False where the files differ in where they have the posts or the labels, or have them in no plain column.
fn is_flat(dataset: &Dataset) -> bool {
    let Some(first) = labelled_sources(dataset).next() else { return false };
    let Some(text_columns) = &first.text_column else { return false };
    !dataset.cells.is_empty()
        && text_columns.split(" + ").all(|name| first.columns.iter().any(|column| column == name))
        && labelled_sources(dataset).all(|source| {
            source.has_header && source.text_column == first.text_column && source.label_columns == first.label_columns
        })
}

pub fn label_cell(corpus: &Corpus, row: usize) -> Cell {
    corpus.labels_of(row).map_or(Cell::Empty, |names| Cell::Text(label_text(&names)))
}
