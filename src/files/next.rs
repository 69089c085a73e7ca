//! The rows of some files whose labels would teach most.

use std::path::PathBuf;

use super::{Cell, Dataset, Reader};
use crate::error::{DataFault, Error, Result};
use crate::model::Model;
use crate::setting::Setting;
use crate::study::{Ticket, check_sample_size, next_to_label};

/// Posts to label next, for a [`SheetOutput`](super::SheetOutput).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct NextPosts {
    /// The union of the files' columns.
    pub columns: Vec<String>,
    /// Best first, each with a cell for each of `columns`.
    pub rows: Vec<(Vec<Cell>, Ticket)>,
    /// The model's topics, or else those of the labelled rows.
    pub topics: Vec<String>,
    /// The number of posts that they were chosen from.
    pub posts: usize,
}

impl Reader {
    /// Reads a crawl together with the sheets that are labelled already, and chooses as [`next_to_label`] does.
    ///
    /// # Errors
    ///
    /// Also as for [`next_to_label`], and [`Error::Unsuitable`] if no post is left to label.
    pub fn next_posts(&self, paths: &[PathBuf], model: Option<&Model>, size: usize, seed: u64) -> Result<NextPosts> {
        check_sample_size(size)?;
        let Dataset { corpus, columns, mut cells, .. } =
            self.posts_to_label(paths, model.map_or(&[], Model::labels))?;
        if !corpus.is_empty() && corpus.labelled() == corpus.len() {
            let remedy = format!("to choose among them all the same, add {} none", Setting::LabelColumn);
            return Err(Error::unsuitable(DataFault::TooFewRows, format!("every post is labelled already; {remedy}")));
        }
        let chosen = next_to_label(&corpus, model, size, seed, &self.progress)?;
        if chosen.is_empty() {
            let problem =
                "no post is left to label: each is without text, labelled already, or a near copy of one that is";
            return Err(Error::unsuitable(DataFault::TooFewRows, problem));
        }
        if chosen.len() < size {
            self.progress.warn("that is all there are: the others are without text, labelled already, or near copies");
        }
        let rows = chosen.into_iter().map(|row| (std::mem::take(&mut cells[row]), Ticket::Next)).collect();
        let topics = model.map_or(corpus.labels(), Model::labels).to_vec();
        Ok(NextPosts { columns, rows, topics, posts: corpus.len() })
    }
}
