//! Tagging a stream of posts. While one batch is tagged, the one before it is written and the one after it is read.

use rayon::prelude::*;

use super::dataset::own_columns;
use super::output::{CHUNK_ROWS, Output};
use super::posts::{Batch, Limits, Posts};
use super::table::{Cell, Chunk, OutputFormat, RowEncoder, too_large_for_xlsx};
use crate::error::{Error, Result};
use crate::model::{Model, Tagged};
use crate::progress::Progress;
use crate::study::TagCounts;
use crate::wording::counted;

/// Rows that follow one another, and what a model made of them.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TaggedBatch {
    /// Each row's post.
    pub posts: Vec<String>,
    /// For each row, a cell for each of [`Posts::columns`].
    pub cells: Vec<Vec<Cell>>,
    /// Their scores and tags.
    pub tagged: Tagged,
}

impl Posts {
    /// Tags the posts on all cores, and hands `receive` each batch in order. A model that
    /// [needs the whole batch](Model::needs_whole_batch) gives only one.
    ///
    /// # Errors
    ///
    /// As for [`Posts::next_batch`] and [`Model::tag_corpus`], and any error of `receive`.
    pub fn tag<E: From<Error> + Send>(
        self,
        model: &Model,
        mut receive: impl FnMut(TaggedBatch) -> std::result::Result<(), E> + Send,
    ) -> std::result::Result<TagCounts, E> {
        self.run_stages(model, |batch| batch, &mut receive)
    }

    /// Writes the user's table back with `tags`, `status` and a score for each label. `watch` sees each batch in
    /// order before it is written.
    ///
    /// # Errors
    ///
    /// As for [`Posts::tag`] and [`Output::write`]. Too many rows for xlsx are refused before any is tagged.
    pub fn tag_to(
        self,
        model: &Model,
        output: Output,
        mut watch: impl FnMut(&TaggedBatch) + Send,
    ) -> Result<TagCounts> {
        if output.format == OutputFormat::Xlsx && self.overfill_a_sheet()? {
            return Err(too_large_for_xlsx(&output.name));
        }
        let columns = [self.columns(), &own_columns(self.columns(), model.labels())].concat();
        let mut writer = output.open(&columns)?;
        let encoder = writer.encoder().clone();
        let counts = self.run_stages(
            model,
            |batch| {
                watch(&batch);
                encode(batch, model.labels(), &encoder)
            },
            |chunks| chunks.into_iter().try_for_each(|chunk| writer.write(chunk)),
        )?;
        writer.finish()?;
        Ok(counts)
    }

    /// `prepare` runs right after the tagging, and may use every core. `deliver` takes turns with the reading.
    fn run_stages<T: Send, E: From<Error> + Send>(
        mut self,
        model: &Model,
        mut prepare: impl FnMut(TaggedBatch) -> T + Send,
        mut deliver: impl FnMut(T) -> std::result::Result<(), E> + Send,
    ) -> std::result::Result<TagCounts, E> {
        let progress = self.reader.progress.clone();
        progress.start("tagging", 0);
        let limits = if model.needs_whole_batch() { Limits::NONE } else { self.limits(model.labels().len()) };
        let mut counts = TagCounts::new(model);
        let mut prepared = None;
        let mut next = self.take(limits)?;
        while let Some(batch) = next {
            let previous = prepared.take();
            let (read, tagged) = rayon::join(
                || -> std::result::Result<_, E> {
                    previous.map_or(Ok(()), &mut deliver)?;
                    Ok(self.take(limits)?)
                },
                || -> Result<T> {
                    let batch = tag_batch(batch, model, &progress)?;
                    counts.add(&batch.tagged);
                    Ok(prepare(batch))
                },
            );
            next = read?;
            prepared = Some(tagged?);
        }
        prepared.map_or(Ok(()), deliver)?;
        Ok(counts)
    }
}

fn tag_batch(Batch { posts, cells, numbers }: Batch, model: &Model, progress: &Progress) -> Result<TaggedBatch> {
    let tagged = match numbers {
        Some(corpus) => model.tag_corpus(&corpus, &progress.silenced())?,
        None => model.tag_cleaned(&model.clean(&posts)?, &progress.silenced())?,
    };
    for (&(size, training), cluster) in tagged.scored.matches.iter().zip(1..) {
        let (rows, training) = (counted(size, "row"), training + 1);
        progress.note(format!("cluster {cluster} of the rows to tag ({rows}) takes training cluster {training}"));
    }
    progress.advance(tagged.len());
    Ok(TaggedBatch { posts, cells, tagged })
}

fn encode(TaggedBatch { cells, tagged, .. }: TaggedBatch, labels: &[String], encoder: &RowEncoder) -> Vec<Chunk> {
    let chunks = cells.into_par_iter().chunks(CHUNK_ROWS).enumerate();
    chunks.map(|(chunk, rows)| encode_chunk(rows, chunk * CHUNK_ROWS, &tagged, labels, encoder)).collect()
}

/// `rows` start at the row `first` of `tagged`.
fn encode_chunk(
    mut rows: Vec<Vec<Cell>>,
    first: usize,
    tagged: &Tagged,
    labels: &[String],
    encoder: &RowEncoder,
) -> Chunk {
    for (cells, row) in rows.iter_mut().zip(first..) {
        cells.push(Cell::Text(tagged.joined_tags(row, labels)));
        cells.push(Cell::Text(tagged.status(row).as_str().into()));
    }
    let scores = &tagged.scored.scores[first * labels.len()..][..rows.len() * labels.len()];
    encoder.encode_with_scores(rows, scores)
}
