//! weitag's own sheets among the files that were read, and the slips that are made with them.

use std::ops::Range;

use super::Dataset;
use super::tables::WholeTable;
use crate::files::sheet::is_ticket_column;
use crate::study::Ticket;
use crate::wording::counted;

/// A file with tickets. Its rows are counted among those of all the files.
#[derive(Debug, Clone)]
pub struct OwnSheet {
    /// Its place among the sources.
    source: usize,
    rows: Range<usize>,
    /// The rows that were drawn for a check sample.
    check_rows: Vec<usize>,
}

impl OwnSheet {
    pub(super) fn of(table: &WholeTable, source: usize, first_row: usize) -> Option<Self> {
        let column = table.facts.columns.iter().position(|name| is_ticket_column(name))?;
        let rows = first_row..first_row + table.posts.len();
        let mut check_rows = Vec::new();
        for (row, post) in rows.clone().zip(&table.posts) {
            if matches!(post.cells[column].text().parse(), Ok(Ticket::Check(_))) {
                check_rows.push(row);
            }
        }
        Some(Self { source, rows, check_rows })
    }
}

impl Dataset {
    /// A warning for each sheet that is blank, and for each that training would spoil as a check.
    pub(in crate::files) fn training_warnings(&self) -> Vec<String> {
        let is_labelled = |row: usize| self.corpus.truth[row].is_some();
        let mut warnings = Vec::new();
        for sheet in &self.own_sheets {
            let source = &self.sources[sheet.source];
            let (name, posts) = (&source.name, counted(sheet.rows.len(), "post"));
            let is_read_for_labels = !source.label_columns.is_empty() && !sheet.rows.is_empty();
            if is_read_for_labels && !sheet.rows.clone().any(is_labelled) {
                warnings.push(format!(
                    "{name}: this sheet of {posts} has no label yet; fill in its labels column, and save it"
                ));
            } else if sheet.check_rows.iter().any(|&row| is_labelled(row)) {
                warnings.push(format!(
                    "{name}: this is a check sample, and cannot check a model that is trained on it; leave it out \
                     of training, or the shares will need a fresh sample, drawn with another seed"
                ));
            }
        }
        warnings
    }
}
