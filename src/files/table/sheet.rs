//! The cells of one worksheet. Only filled ones are held, so a far-off cell costs nothing.

use std::io::Cursor;

use calamine::{Data, Dimensions, Reader, Sheets, Xlsx, XlsxFormulaMetadata};

use super::delimited::MAX_COLUMNS;
use super::{Cell, Row};

type Result<T> = std::result::Result<T, calamine::Error>;

pub struct Workbook<'a> {
    pub sheets: Sheets<Cursor<&'a [u8]>>,
    /// A script wrote the file, and left the formulas for Excel to work out.
    pub is_uncalculated: bool,
}

struct SparseRow {
    /// From 0.
    index: usize,
    /// The filled cells, each with its column.
    cells: Vec<(usize, Cell)>,
}

pub struct Sheet {
    rows: Vec<SparseRow>,
    max_rows: usize,
    /// The bytes that are still allowed, or `None` once they ran out. Many cells may share one long string.
    room: Option<u64>,
}

impl Sheet {
    /// Reads until the sheet ends, or either limit is passed.
    pub fn read(book: &mut Workbook, name: &str, max_rows: usize, max_bytes: u64) -> Result<Self> {
        let mut sheet = Self { rows: Vec::new(), max_rows, room: Some(max_bytes) };
        if let Sheets::Xlsx(xlsx) = &mut book.sheets {
            sheet.read_xlsx(xlsx, name, book.is_uncalculated)?;
            return Ok(sheet);
        }
        let range = book.sheets.worksheet_range(name)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            if !sheet.add(top as usize + row, left as usize + column, cell_from(value.clone())) {
                break;
            }
        }
        Ok(sheet)
    }

    /// Cell by cell: a range would allocate the whole rectangle around the cells.
    fn read_xlsx(&mut self, book: &mut Xlsx<Cursor<&[u8]>>, name: &str, is_uncalculated: bool) -> Result<()> {
        let mut reader = book.worksheet_cells_reader(name)?;
        while let Some(cell) = reader.next_cell_with_formula_metadata()? {
            let (row, column) = cell.pos;
            if column as usize >= MAX_COLUMNS {
                return Err("a cell lies beyond the last column".into());
            }
            let value = match (Data::from(cell.value), cell.formula) {
                // pandas stores any text that starts with = as a formula.
                (value, Some(XlsxFormulaMetadata::Normal { formula })) if is_placeholder(&value, is_uncalculated) => {
                    Cell::Text(format!("={formula}"))
                }
                (value, _) => cell_from(value),
            };
            if !self.add(row as usize, column as usize, value) {
                break;
            }
        }
        Ok(())
    }

    /// False once a limit is passed.
    fn add(&mut self, row: usize, column: usize, cell: Cell) -> bool {
        let has_room = self.spend(cell.size()) && self.rows.len() <= self.max_rows;
        if cell != Cell::Empty {
            match self.rows.last_mut() {
                Some(last) if last.index == row => last.cells.push((column, cell)),
                last => {
                    let mut cells = Vec::with_capacity(last.map_or(1, |last| last.cells.len()));
                    cells.push((column, cell));
                    self.rows.push(SparseRow { index: row, cells });
                }
            }
        }
        has_room
    }

    fn spend(&mut self, bytes: usize) -> bool {
        self.room = self.room.and_then(|room| room.checked_sub(bytes as u64));
        self.room.is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn is_too_large(&self) -> bool {
        self.room.is_none()
    }

    /// Gives a merged cell's value to all its cells. The file has it only in the first.
    pub fn spread_merged_cells(&mut self, book: &mut Workbook, name: &str) -> Result<()> {
        let regions = match &mut book.sheets {
            Sheets::Xlsx(xlsx) => xlsx.merge_cells_by_sheet_name(name)?,
            Sheets::Xls(xls) => xls.merge_cells_by_sheet_name(name)?,
            _ => return Ok(()),
        };
        let columns = self.used_columns();
        // Ahead of any copying, which would change what stands alone in its row.
        let values: Vec<Option<(usize, usize)>> = regions.iter().map(|region| self.value_to_spread(region)).collect();
        for (region, value) in regions.iter().zip(values) {
            if let Some((row, at)) = value {
                let value = self.rows[row].cells[at].1.clone();
                self.spread(&value, row, region, &columns);
            }
        }
        Ok(())
    }

    /// Where a region's first cell is held. `None` if it is blank, or a title that has its row to itself.
    fn value_to_spread(&self, region: &Dimensions) -> Option<(usize, usize)> {
        let (top, left) = (region.start.0 as usize, region.start.1 as usize);
        let row = self.rows.binary_search_by_key(&top, |row| row.index).ok()?;
        let cells = &self.rows[row].cells;
        let at = cells.binary_search_by_key(&left, |(column, _)| *column).ok()?;
        let is_title = cells.len() == 1 && region.end.1 > region.start.1;
        (!is_title).then_some((row, at))
    }

    /// Rows and columns that hold nothing else stay out of the table.
    fn spread(&mut self, value: &Cell, first_row: usize, region: &Dimensions, used_columns: &[usize]) {
        let left = used_columns.partition_point(|&column| column < region.start.1 as usize);
        let right = used_columns.partition_point(|&column| column <= region.end.1 as usize).max(left + 1);
        let columns = &used_columns[left..right];
        for row in first_row..self.rows.len() {
            let cost = columns.len() * (size_of::<Cell>() + value.size());
            if self.rows[row].index > region.end.0 as usize || !self.spend(cost) {
                break;
            }
            self.rows[row].cells.extend(columns.iter().map(|&column| (column, value.clone())));
        }
    }

    fn used_columns(&self) -> Vec<usize> {
        let mut is_used = Vec::new();
        for &(column, _) in self.rows.iter().flat_map(|row| &row.cells) {
            is_used.resize(is_used.len().max(column + 1), false);
            is_used[column] = true;
        }
        (0..is_used.len()).filter(|&column| is_used[column]).collect()
    }

    /// The rows, over the columns that hold anything.
    pub fn into_rows(self) -> impl Iterator<Item = Row> + Send {
        let used = self.used_columns();
        self.rows.into_iter().map(move |row| {
            let mut cells = vec![Cell::Empty; used.len()];
            for (column, cell) in row.cells {
                cells[used.partition_point(|&other| other < column)] = cell;
            }
            Row { line: row.index + 1, cells }
        })
    }
}

/// True if a formula was never worked out: openpyxl gives it no value, and XlsxWriter gives it 0.
fn is_placeholder(value: &Data, is_uncalculated: bool) -> bool {
    *value == Data::Empty || is_uncalculated && *value == Data::Float(0.0)
}

fn cell_from(value: Data) -> Cell {
    match value {
        Data::Empty => Cell::Empty,
        Data::String(text) if text.is_empty() => Cell::Empty,
        Data::String(text) | Data::DurationIso(text) => Cell::Text(text),
        Data::Int(number) => Cell::Number(number.to_string()),
        Data::Float(number) if number.is_finite() => Cell::Number(number.to_string()),
        Data::Bool(value) => Cell::Bool(value),
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => Cell::Duration(time.as_f64()),
        Data::DateTime(time) => time.as_datetime().map_or_else(|| Cell::Text(time.to_string()), Cell::Date),
        Data::DateTimeIso(text) => text.parse().map_or(Cell::Text(text), Cell::Date),
        other @ (Data::Float(_) | Data::Error(_)) => Cell::Text(other.to_string()),
    }
}
