//! Posts as a person is shown them: with their dates, and with the original of a repost told apart.

use super::Posts;
use super::dataset::{Field, ORIGINAL};
use super::group_values::GroupValues;
use super::table::Cell;
use crate::error::Result;

pub struct WholePost {
    pub text: String,
    /// Where in `text` the original of a repost begins.
    pub original_at: Option<usize>,
    /// As the file has it; empty if it has none.
    pub date: String,
}

impl Posts {
    /// Hands `receive` each post in order. Without `date_column`, dates come from the column that seems to hold them.
    pub(crate) fn read_whole(mut self, date_column: Option<&str>, mut receive: impl FnMut(WholePost)) -> Result<()> {
        let mut dates = GroupValues::dates(&self, date_column)?;
        let originals: Vec<Field> = ORIGINAL.split(' ').filter_map(|name| Field::named(name, self.columns())).collect();
        while let Some(batch) = self.next_batch()? {
            batch.require_posts()?;
            let dates = dates.of(&batch.cells);
            for ((text, cells), date) in batch.posts.into_iter().zip(&batch.cells).zip(dates) {
                receive(WholePost { original_at: original_start(&text, &originals, cells), text, date });
            }
        }
        Ok(())
    }
}

fn original_start(text: &str, originals: &[Field], cells: &[Cell]) -> Option<usize> {
    let original = originals.iter().map(|field| field.text(cells)).find(|original| !original.trim().is_empty())?;
    text.strip_suffix(&*original).filter(|own| own.ends_with('\n')).map(str::len)
}
