//! Opening an xlsx or xls workbook within bounds, and choosing its sheet.

use std::io::{self, Cursor, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use calamine::{Reader, SheetVisible, Sheets, Xls, XlsOptions, Xlsx};
use memchr::memmem;
use zip::ZipArchive;

use super::header::{Guess, HEAD_ROWS, has_prose, named_header};
use super::sheet::{Sheet, Workbook};
use super::xlsx_to_label::{POSTS_SHEET, TOPICS_SHEET};
use super::{NameTest, Row, Table, grid};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::setting::Setting;
use crate::wording::listing;

const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
const XLS_MAGIC: &[u8] = b"\xd0\xcf\x11\xe0";
const MAX_UNPACKED_BYTES: u64 = 2 << 30;
/// Real sheets pack some tenfold. Far more than that is a file made to exhaust memory.
const MAX_PACKING: u64 = 200;
const ALWAYS_ALLOWED_BYTES: u64 = 64 << 20;
/// An xls sheet is held as the whole rectangle around its cells, however few they are.
const ALWAYS_ALLOWED_XLS_CELLS: usize = 1 << 21;

pub fn has_magic(start: &[u8]) -> bool {
    start.starts_with(ZIP_MAGIC) || start.starts_with(XLS_MAGIC)
}

pub fn open(
    file: String,
    mut reader: Box<dyn Read + Send>,
    sheet_name: Option<&str>,
    is_name: NameTest,
    progress: &Progress,
) -> Result<Table> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).map_err(|e| Error::io(&file, e))?;
    // calamine indexes by offsets from the file, and panics on some damaged ones.
    let read = catch_unwind(AssertUnwindSafe(|| read_sheet(&file, &bytes, sheet_name, is_name, progress)));
    let (sheet_name, sheet) = read.unwrap_or_else(|_| Err(damaged(&file, "its records do not fit together")))?;
    let grid = grid::split(&file, Box::new(sheet.into_rows().map(Ok)), is_name, Guess::Freely, progress)?;
    let format = if bytes.starts_with(ZIP_MAGIC) { "xlsx" } else { "xls" };
    Ok(grid.into_table(file, format!("{format}, sheet {sheet_name}"), None))
}

fn damaged(file: &str, cause: impl std::fmt::Display) -> Error {
    Error::in_file(
        file,
        format!("not a readable workbook ({cause}); if Excel opens it, save it again as xlsx, without a password"),
    )
}

fn too_large(file: &str) -> Error {
    let problem = "the workbook unpacks to over 2 GiB or 200 times its size, which is the limit; save the sheet as CSV";
    Error::in_file(file, problem)
}

fn allowed_bytes(packed: &[u8]) -> u64 {
    (packed.len() as u64 * MAX_PACKING).clamp(ALWAYS_ALLOWED_BYTES, MAX_UNPACKED_BYTES)
}

/// The sheet that the user named, or else the one with posts, and its name.
fn read_sheet(
    file: &str,
    bytes: &[u8],
    given: Option<&str>,
    is_name: NameTest,
    progress: &Progress,
) -> Result<(String, Sheet)> {
    let mut book = open_workbook(file, bytes)?;
    let name = match given {
        Some(given) => find_sheet(file, &book, given)?,
        None => choose_sheet(file, &mut book, is_name, progress)?,
    };
    // Asking calamine for the merged cells parses the sheet a second time, so another core looks for any.
    let (sheet, may_have_merged_cells) = rayon::join(
        || Sheet::read(&mut book, &name, usize::MAX, allowed_bytes(bytes)),
        || if bytes.starts_with(ZIP_MAGIC) { parts_hold(file, bytes, "", "mergeCells") } else { Ok(true) },
    );
    let mut sheet = sheet.map_err(|e| damaged(file, e))?;
    if may_have_merged_cells? {
        sheet.spread_merged_cells(&mut book, &name).map_err(|e| damaged(file, e))?;
    }
    if sheet.is_too_large() {
        return Err(too_large(file));
    }
    if sheet.is_empty() {
        return Err(Error::in_file(file, format!("the sheet {name} is empty")));
    }
    Ok((name, sheet))
}

fn open_workbook<'a>(file: &str, bytes: &'a [u8]) -> Result<Workbook<'a>> {
    if bytes.starts_with(ZIP_MAGIC) {
        check_unpacked_size(file, bytes)?;
        let is_uncalculated = parts_hold(file, bytes, "workbook.xml", "fullCalcOnLoad=\"1\"")?;
        let xlsx = Xlsx::new(Cursor::new(bytes)).map_err(|e| damaged(file, e))?;
        return Ok(Workbook { sheets: Sheets::Xlsx(xlsx), is_uncalculated });
    }
    let mut options = XlsOptions::default();
    options.max_cells = ALWAYS_ALLOWED_XLS_CELLS.max(bytes.len());
    let xls = Xls::new_with_options(Cursor::new(bytes), options).map_err(|e| damaged(file, e))?;
    Ok(Workbook { sheets: Sheets::Xls(xls), is_uncalculated: false })
}

/// The stated sizes can be trusted, as `zip` refuses to unpack a part past its own.
fn check_unpacked_size(file: &str, bytes: &[u8]) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|e| damaged(file, e))?;
    let mut allowed = allowed_bytes(bytes);
    for index in 0..archive.len() {
        let size = archive.by_index_raw(index).map_err(|e| damaged(file, e))?.size();
        allowed = allowed.checked_sub(size).ok_or_else(|| too_large(file))?;
    }
    Ok(())
}

/// Whether `word` is in any part of an xlsx file whose name has this ending.
fn parts_hold(file: &str, bytes: &[u8], ending: &str, word: &str) -> Result<bool> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|e| damaged(file, e))?;
    let mut scanner = WordScanner { word, is_found: false, window: Vec::new() };
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(|e| damaged(file, e))?;
        if part.name_raw().ends_with(ending.as_bytes()) {
            io::copy(&mut part, &mut scanner).map_err(|e| damaged(file, e))?;
        }
    }
    Ok(scanner.is_found)
}

/// Looks for a word in what is written to it.
struct WordScanner<'a> {
    word: &'a str,
    is_found: bool,
    window: Vec<u8>,
}

impl io::Write for WordScanner<'_> {
    fn write(&mut self, block: &[u8]) -> io::Result<usize> {
        // The end of the block before is kept, as the word may straddle the two.
        self.window.drain(..self.window.len().saturating_sub(self.word.len()));
        self.window.extend_from_slice(block);
        self.is_found |= memmem::find(&self.window, self.word.as_bytes()).is_some();
        Ok(block.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The sheet with this name, or else with this number.
fn find_sheet(file: &str, book: &Workbook, given: &str) -> Result<String> {
    let names = book.sheets.sheet_names();
    let by_name = names.iter().find(|name| name.trim().eq_ignore_ascii_case(given.trim()));
    let by_number = given.parse::<usize>().ok().and_then(|number| names.get(number.checked_sub(1)?));
    match by_name.or(by_number) {
        Some(name) => Ok(name.clone()),
        None => {
            Err(Error::in_file(file, format!("{} {given} is none of its sheets: {}", Setting::Sheet, listing(&names))))
        }
    }
}

/// How much a sheet looks like a table of posts. The fields are in falling order of weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    has_named_header: bool,
    has_prose: bool,
}

/// `None` for a sheet that is empty or holds a chart.
fn likeness(book: &mut Workbook, name: &str, is_name: NameTest) -> Option<Likeness> {
    let sheet = Sheet::read(book, name, HEAD_ROWS, ALWAYS_ALLOWED_BYTES).ok().filter(|sheet| !sheet.is_empty())?;
    let rows: Vec<Row> = sheet.into_rows().collect();
    Some(Likeness { has_named_header: named_header(&rows, is_name).is_some(), has_prose: rows.iter().any(has_prose) })
}

/// The one sheet that is most like a table of posts. Taking the first of several would lose rows.
fn choose_sheet(file: &str, book: &mut Workbook, is_name: NameTest, progress: &Progress) -> Result<String> {
    let visible = book.sheets.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    let names: Vec<String> = visible.map(|sheet| sheet.name.clone()).collect();
    if let [only] = &names[..] {
        return Ok(only.clone());
    }
    let likenesses: Vec<Option<Likeness>> = names.iter().map(|name| likeness(book, name, is_name)).collect();
    let greatest = likenesses.iter().flatten().max();
    let (mut best, mut others) = (Vec::new(), Vec::new());
    for (name, likeness) in names.iter().zip(&likenesses) {
        match likeness {
            Some(likeness) if Some(likeness) == greatest => best.push(name),
            Some(_) => others.push(name),
            None => {}
        }
    }
    match best[..] {
        [] => Err(Error::in_file(file, "the workbook is empty")),
        [chosen] => {
            let is_own_sheet = chosen == POSTS_SHEET && others == [TOPICS_SHEET];
            if !others.is_empty() && !is_own_sheet {
                progress.note(format!(
                    "{file}: reading the sheet {chosen}, and not {} (see {})",
                    listing(others),
                    Setting::Sheet
                ));
            }
            Ok(chosen.clone())
        }
        _ => {
            let problem =
                format!("several sheets could hold the posts: {}; choose one with {}", listing(best), Setting::Sheet);
            Err(Error::in_file(file, problem))
        }
    }
}
