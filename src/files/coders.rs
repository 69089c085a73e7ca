//! Two coders' copies of one sheet, and the sheet on which their disagreements are settled.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::slice;

use super::flat_table::{FlatTable, label_cell};
use super::sheet::{LABELS, kept};
use super::table::TableToLabel;
use super::{Cell, Dataset, Output, Reader};
use crate::error::Result;
use crate::study::Agreement;

/// No command takes a column of such a name for the posts or the labels.
pub const CODER_COLUMNS: [&str; 2] = ["weitag_first_coder", "weitag_second_coder"];

/// Two coders' copies of one sheet.
#[derive(Debug, Clone)]
pub struct Coders {
    first: Dataset,
    second: Dataset,
    agreement: Agreement,
}

impl Reader {
    /// Like [`Reader::test_set`], but two `paths` are two coders' copies of one sheet, and the first is the test set.
    ///
    /// # Errors
    ///
    /// Also as for [`Coders::new`].
    pub fn test_set_and_coders(&self, paths: &[PathBuf], labels: &[String]) -> Result<(Dataset, Option<Coders>)> {
        let [first, second] = paths else { return Ok((self.test_set(paths, labels)?, None)) };
        let reader = self.clone().keep_cells(true);
        let first = reader.test_set(slice::from_ref(first), labels)?;
        let second = reader.test_set(slice::from_ref(second), &[labels, first.corpus.labels()].concat())?;
        Ok((first.clone(), Some(Coders::new(first, second)?)))
    }
}

impl Coders {
    /// Matches the rows as [`Agreement::between`] does. If the copies were read with
    /// [`Reader::keep_cells`], their other columns tell posts of equal text apart.
    ///
    /// # Errors
    ///
    /// As for [`Agreement::between`].
    pub fn new(first: Dataset, second: Dataset) -> Result<Self> {
        let shared: Vec<&String> = first.columns.iter().filter(|name| second.columns.contains(name)).collect();
        let [ours, theirs] = [&first, &second].map(|copy| identities(copy, &shared));
        let agreement = Agreement::with_identities([&first.corpus, &second.corpus], [&ours, &theirs])?;
        Ok(Self { first, second, agreement })
    }

    /// How far they agree.
    pub fn agreement(&self) -> &Agreement {
        &self.agreement
    }

    /// Writes the first's sheet with the disagreements at the top, their labels left blank, and each coder's
    /// labels beside them. The other rows follow with their labels, so that the sheet is whole once it is settled.
    ///
    /// # Errors
    ///
    /// As for [`Output::write`].
    pub fn write_disagreements(&self, output: Output) -> Result<()> {
        let table = FlatTable::new(&self.first, &CODER_COLUMNS);
        let (all_columns, label_columns) = (table.columns(), table.label_columns());
        let is_kept: Vec<bool> = all_columns.iter().map(|name| !label_columns.contains(name)).collect();
        let mut columns = kept(all_columns, &is_kept);
        let labels_column = columns.len();
        columns.push(if let [only] = &label_columns[..] { only.clone() } else { LABELS.into() });
        columns.extend(CODER_COLUMNS.map(String::from));

        let mut is_disputed = vec![false; self.first.corpus.len()];
        for disagreement in &self.agreement.disagreements {
            is_disputed[disagreement.first_row] = true;
        }
        let mut order: Vec<usize> = (0..is_disputed.len()).collect();
        order.sort_by_key(|&row| !is_disputed[row]);
        let rows: Vec<Vec<Cell>> =
            order.into_iter().map(|row| [kept(table.cells(row), &is_kept), self.labels(row)].concat()).collect();
        output.write_to_label(&TableToLabel { columns: &columns, rows: &rows, labels_column, topics: &self.topics() })
    }

    /// Those that either coder used.
    fn topics(&self) -> Vec<String> {
        let topics: BTreeSet<&String> = self.first.corpus.labels().iter().chain(self.second.corpus.labels()).collect();
        topics.into_iter().cloned().collect()
    }

    /// The settled labels, the first's and the second's.
    fn labels(&self, row: usize) -> Vec<Cell> {
        let first = label_cell(&self.first.corpus, row);
        let second = self.agreement.partners[row].map_or(Cell::Empty, |row| label_cell(&self.second.corpus, row));
        vec![agreed(&first, &second).clone(), first, second]
    }
}

/// The labels of a row that needs no settling, and else a blank.
pub fn agreed<'a>(first: &'a Cell, second: &'a Cell) -> &'a Cell {
    let names = |cell: &Cell| cell.text().split('|').map(String::from).collect::<BTreeSet<_>>();
    if first.is_blank() {
        second
    } else if second.is_blank() || names(first) == names(second) {
        first
    } else {
        &Cell::Empty
    }
}

/// Each row's cells in the `shared` columns, apart from its labels.
fn identities(copy: &Dataset, shared: &[&String]) -> Vec<String> {
    let mut places = Vec::new();
    for &name in shared {
        if !copy.sources.iter().any(|source| source.label_columns.contains(name)) {
            places.extend(copy.columns.iter().position(|column| column == name));
        }
    }
    copy.cells.iter().map(|cells| places.iter().map(|&at| cells[at].text() + "\t").collect()).collect()
}
