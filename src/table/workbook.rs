//! Reading xlsx and xls workbooks.

use std::io::{self, Cursor, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use calamine::{Data, Reader, SheetVisible, Sheets, Xls, XlsOptions, Xlsx, XlsxFormulaMetadata};

use super::delimited::MAX_COLUMNS;
use super::header::{self, HEAD_ROWS, is_prose};
use super::{Cell, NameTest, Row, Table};
use crate::error::{Error, Result};
use crate::progress::{Progress, listing};

const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
const XLS_MAGIC: &[u8] = b"\xd0\xcf\x11\xe0";
const MAX_UNPACKED_BYTES: u64 = 2 << 30;
/// Real sheets pack some tenfold. Far more than that is a file made to exhaust memory.
const MAX_PACKING: u64 = 200;
const ALWAYS_ALLOWED_BYTES: u64 = 64 << 20;
/// An xls sheet is held as the whole rectangle around its cells, however few they are.
const ALWAYS_ALLOWED_XLS_CELLS: usize = 1 << 21;

type Book<'a> = Sheets<Cursor<&'a [u8]>>;

/// A sheet's filled cells: each row's number, and its cells with their columns.
type SparseRows = Vec<(usize, Vec<(usize, Cell)>)>;

pub fn has_magic(start: &[u8]) -> bool {
    start.starts_with(ZIP_MAGIC) || start.starts_with(XLS_MAGIC)
}

pub fn open(
    name: String,
    mut source: Box<dyn Read + Send>,
    sheet: Option<&str>,
    is_name: NameTest,
    progress: &Progress,
) -> Result<Table> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes).map_err(|e| Error::io(&name, e))?;
    let is_zip = bytes.starts_with(ZIP_MAGIC);
    if is_zip {
        check_unpacked_size(&name, &bytes)?;
    }
    // calamine indexes by offsets from the file, and panics on some damaged ones.
    let read = catch_unwind(AssertUnwindSafe(|| read_chosen_sheet(&name, &bytes, sheet, is_name, progress)));
    let (sheet, cells) = read.unwrap_or_else(|_| Err(damaged(&name, "its records do not fit together")))?;
    let header::Grid { columns, has_header, rows } =
        header::split(&name, Box::new(dense(cells).map(Ok)), is_name, progress)?;
    let format = format!("{}, sheet {sheet}", if is_zip { "xlsx" } else { "xls" });
    Ok(Table { name, format, encoding: None, columns, has_header, rows })
}

fn damaged(file: &str, cause: impl std::fmt::Display) -> Error {
    Error::in_file(
        file,
        format!("not a readable workbook ({cause}); if Excel opens it, save it again as xlsx, without a password"),
    )
}

fn allowed_bytes(packed: &[u8]) -> u64 {
    (packed.len() as u64 * MAX_PACKING).clamp(ALWAYS_ALLOWED_BYTES, MAX_UNPACKED_BYTES)
}

fn too_large(file: &str) -> Error {
    let problem = "the workbook unpacks to over 2 GiB or 200 times its size, which is the limit; save the sheet as CSV";
    Error::in_file(file, problem)
}

fn check_unpacked_size(file: &str, bytes: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|e| damaged(file, e))?;
    let mut allowed = allowed_bytes(bytes);
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(|e| damaged(file, e))?;
        if part.size() > allowed {
            return Err(too_large(file));
        }
        // The stated size may be a lie, so the part is measured as well.
        let size = io::copy(&mut part.take(allowed + 1), &mut io::sink()).map_err(|e| damaged(file, e))?;
        allowed = allowed.checked_sub(size).ok_or_else(|| too_large(file))?;
    }
    Ok(())
}

fn open_book(bytes: &[u8]) -> std::result::Result<Book<'_>, calamine::Error> {
    if bytes.starts_with(ZIP_MAGIC) {
        return Ok(Sheets::Xlsx(Xlsx::new(Cursor::new(bytes))?));
    }
    let mut options = XlsOptions::default();
    options.max_cells = ALWAYS_ALLOWED_XLS_CELLS.max(bytes.len());
    Ok(Sheets::Xls(Xls::new_with_options(Cursor::new(bytes), options)?))
}

fn read_chosen_sheet(
    file: &str,
    bytes: &[u8],
    wanted: Option<&str>,
    is_name: NameTest,
    progress: &Progress,
) -> Result<(String, SparseRows)> {
    let mut book = open_book(bytes).map_err(|e| damaged(file, e))?;
    let sheet = match wanted {
        Some(wanted) => {
            let names = book.sheet_names();
            let by_number = || names.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
            let found = names.iter().find(|name| name.trim().eq_ignore_ascii_case(wanted.trim())).or_else(by_number);
            found.cloned().ok_or_else(|| {
                Error::in_file(file, format!("--sheet {wanted} is none of its sheets: {}", listing(&names)))
            })?
        }
        None => choose_sheet(file, &mut book, is_name, progress)?,
    };
    // Any number of cells may share one long string.
    let mut room = Some(allowed_bytes(bytes));
    let has_room = |cell: &Cell, _| {
        room = room.and_then(|room| room.checked_sub(cell.size() as u64));
        room.is_some()
    };
    let cells = read_sheet(&mut book, &sheet, has_room).map_err(|e| damaged(file, e))?;
    room.ok_or_else(|| too_large(file))?;
    if cells.is_empty() {
        return Err(Error::in_file(file, format!("the sheet {sheet} is empty")));
    }
    Ok((sheet, cells))
}

/// The one sheet that is most like a table of posts. Taking the first of several would lose rows.
fn choose_sheet(file: &str, book: &mut Book, is_name: NameTest, progress: &Progress) -> Result<String> {
    let visible = book.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    let mut names: Vec<String> = visible.map(|sheet| sheet.name.clone()).collect();
    if names.len() > 1 {
        let mut likeness = |name: &String| {
            let mut size = 0;
            let is_head = |cell: &Cell, rows| {
                size += cell.size() as u64;
                rows <= HEAD_ROWS && size <= ALWAYS_ALLOWED_BYTES
            };
            let rows: Vec<Row> = dense(read_sheet(book, name, is_head).unwrap_or_default()).collect();
            let has_prose = rows.iter().flat_map(|row| &row.cells).any(|cell| is_prose(&cell.text()));
            (header::named_header(&rows, is_name).is_some(), has_prose, !rows.is_empty())
        };
        let ranked: Vec<_> = names.into_iter().map(|name| (likeness(&name), name)).collect();
        let best = ranked.iter().map(|(rank, _)| *rank).max().unwrap_or_default();
        let those = |is_best: bool| -> Vec<String> {
            let filled = ranked.iter().filter(|(rank, _)| rank.2 && (*rank == best) == is_best);
            filled.map(|(_, name)| name.clone()).collect()
        };
        names = those(true);
        if let ([chosen], others @ [_, ..]) = (&names[..], &those(false)[..]) {
            progress.note(format!("{file}: reading the sheet {chosen}, and not {} (see --sheet)", listing(others)));
        }
    }
    match names.len() {
        0 => Err(Error::in_file(file, "the workbook is empty")),
        1 => Ok(names.remove(0)),
        _ => Err(Error::in_file(
            file,
            format!("several sheets could hold the posts: {}; choose one with --sheet", listing(&names)),
        )),
    }
}

/// Reads for as long as `goes_on`, which is given each cell and the number of rows so far.
fn read_sheet(
    book: &mut Book,
    sheet: &str,
    mut goes_on: impl FnMut(&Cell, usize) -> bool,
) -> std::result::Result<SparseRows, calamine::Error> {
    let mut rows = SparseRows::new();
    let mut add = |row: usize, column: usize, value: Data| {
        let cell = cell_from(value);
        let has_room = goes_on(&cell, rows.len());
        if cell != Cell::Empty {
            match rows.last_mut() {
                Some((number, cells)) if *number == row + 1 => cells.push((column, cell)),
                _ => rows.push((row + 1, vec![(column, cell)])),
            }
        }
        has_room
    };
    if let Sheets::Xlsx(book) = book {
        // Cell by cell: a range would allocate the whole rectangle around one far-off cell.
        let mut reader = book.worksheet_cells_reader(sheet)?;
        while let Some(cell) = reader.next_cell_with_formula_metadata()? {
            let (row, column) = cell.pos;
            if column as usize >= MAX_COLUMNS {
                return Err("a cell lies beyond the last column".into());
            }
            let value = match (cell.value.into(), cell.formula) {
                // pandas stores any text that starts with = as a formula, and never gives it a value.
                (Data::Empty, Some(XlsxFormulaMetadata::Normal { formula })) => Data::String(format!("={formula}")),
                (value, _) => value,
            };
            if !add(row as usize, column as usize, value) {
                break;
            }
        }
    } else {
        let range = book.worksheet_range(sheet)?;
        let (top, left) = range.start().unwrap_or_default();
        range.used_cells().all(|(row, column, value)| add(top as usize + row, left as usize + column, value.clone()));
    }
    Ok(rows)
}

/// Rows over the columns that hold anything.
fn dense(rows: SparseRows) -> impl Iterator<Item = Row> + Send {
    let used: std::collections::BTreeSet<usize> =
        rows.iter().flat_map(|(_, cells)| cells).map(|(column, _)| *column).collect();
    let used: Vec<usize> = used.into_iter().collect();
    rows.into_iter().map(move |(line, filled)| {
        let mut cells = vec![Cell::Empty; used.len()];
        for (column, cell) in filled {
            cells[used.partition_point(|&other| other < column)] = cell;
        }
        Row { line, cells }
    })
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
