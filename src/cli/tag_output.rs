//! Where `tag` writes: the user's table with our columns, or a readable one on a terminal.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use weitag::internal::{
    Cell, Chunk, OutputFormat, RowEncoder, Sink, TableWriter, Tagged, excerpt, join_labels, own_columns,
};
use weitag::{Error, Status};

use super::layout::{clipped, padded};

const CHUNK_ROWS: usize = 128;
const TAGS_WIDTH: usize = 22;
const POST_WIDTH: usize = 76;

/// `None` stands for the terminal.
pub struct Output(Option<TableWriter>);

pub struct Formatter(Option<RowEncoder>);

impl Output {
    pub fn create(path: Option<&Path>, user_columns: &[String], labels: &[String], verbatim: bool) -> Result<Self> {
        let columns = [user_columns, &own_columns(user_columns, labels)].concat();
        let mut output = Self(match path {
            Some(path) => Some(TableWriter::create(path, &columns, verbatim)?),
            None if io::stdout().is_terminal() => None,
            None => Some(TableWriter::new(
                "standard output".into(),
                Sink::Stream(Box::new(io::stdout())),
                OutputFormat::Csv,
                &columns,
                verbatim,
            )?),
        });
        if output.is_terminal() {
            output.write(vec![Chunk::Bytes(terminal_line("tags", "post").into())])?;
        }
        Ok(output)
    }

    pub fn is_terminal(&self) -> bool {
        self.0.is_none()
    }

    pub fn formatter(&self) -> Formatter {
        Formatter(self.0.as_ref().map(|writer| writer.encoder().clone()))
    }

    pub fn write(&mut self, chunks: Vec<Chunk>) -> Result<()> {
        for chunk in chunks {
            match (&mut self.0, chunk) {
                (Some(writer), chunk) => writer.write(chunk)?,
                (None, Chunk::Bytes(lines)) => {
                    io::stdout().write_all(&lines).map_err(|e| Error::io("standard output", e))?
                }
                (None, Chunk::Rows(_)) => unreachable!("only a workbook takes rows"),
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.0.map_or(Ok(()), TableWriter::finish)?)
    }
}

impl Formatter {
    pub fn format(&self, cells: Vec<Vec<Cell>>, texts: &[String], tagged: &Tagged, labels: &[String]) -> Vec<Chunk> {
        let Tagged { scored, statuses } = tagged;
        let Some(encoder) = &self.0 else {
            let line = |(at, text): (usize, &String)| {
                let tags = scored.tags[at]
                    .iter()
                    .map(|&label| format!("{} {:.2}", labels[label as usize], scored.row(at)[label as usize]));
                let tags = if statuses[at] == Status::Ok {
                    tags.collect::<Vec<_>>().join("  ")
                } else {
                    format!("({})", statuses[at].as_str())
                };
                terminal_line(&tags, text)
            };
            return vec![Chunk::Bytes(texts.iter().enumerate().map(line).collect::<String>().into())];
        };
        let complete = |(at, mut row): (usize, Vec<Cell>)| {
            row.reserve_exact(2 + labels.len());
            row.extend([Cell::Text(join_labels(labels, &scored.tags[at])), Cell::Text(statuses[at].as_str().into())]);
            row.extend(scored.row(at).iter().map(|&score| Cell::Score(score)));
            row
        };
        cells.into_par_iter().enumerate().map(complete).chunks(CHUNK_ROWS).map(|rows| encoder.encode(rows)).collect()
    }
}

fn terminal_line(tags: &str, post: &str) -> String {
    format!("{}  {}\n", padded(&excerpt(tags, 200), TAGS_WIDTH), clipped(&excerpt(post, 2 * POST_WIDTH), POST_WIDTH))
}
