//! The labels, the check sample and the seeds, as the files that `train` and `shares` read.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::{Label, Ledger};
use crate::atomic::write_file;
use crate::error::{Error, Result};
use crate::files::{Cell, Output, SHEET_COLUMNS};
use crate::labelling::check::Check;
use crate::labelling::{locked, topics};
use crate::labels::label_text;

#[derive(Debug, Clone, Copy)]
pub enum PlainFile {
    Labels,
    Check,
    Seeds,
}

impl PlainFile {
    const ALL: [Self; 3] = [Self::Labels, Self::Check, Self::Seeds];

    pub fn name(self) -> &'static str {
        match self {
            Self::Labels => "labels.csv",
            Self::Check => "check.csv",
            Self::Seeds => "seeds.txt",
        }
    }

    pub fn content(self, ledger: &Ledger, check: &Check) -> Result<Vec<u8>> {
        match self {
            Self::Labels => {
                let rows = ledger.labels.values().map(|label| vec![text_cell(&label.text), labels_cell(label, ledger)]);
                self.csv(&["text", "labels"], rows.collect())
            }
            Self::Check => self.csv(&[&["text"][..], &SHEET_COLUMNS].concat(), check_rows(ledger, check)),
            Self::Seeds => Ok(topics::seeds_file(ledger).into_bytes()),
        }
    }

    fn csv(self, columns: &[&str], rows: Vec<Vec<Cell>>) -> Result<Vec<u8>> {
        // The byte order mark is for Excel.
        let buffer = Buffer(Arc::new(Mutex::new("\u{feff}".into())));
        let columns: Vec<String> = columns.iter().map(|&name| name.into()).collect();
        Output::stream(self.name(), buffer.clone()).write(&columns, rows)?;
        Ok(std::mem::take(&mut locked(&buffer.0)))
    }
}

fn check_rows(ledger: &Ledger, check: &Check) -> Vec<Vec<Cell>> {
    let mut labels = check.usable_labels(ledger).into_iter();
    let mut rows = Vec::new();
    for (drawn, order) in check.drawn.iter().zip(1_usize..) {
        let labels = labels.next().map_or(Cell::Empty, |label| labels_cell(label, ledger));
        rows.push(vec![
            text_cell(&drawn.text),
            labels,
            Cell::Number(order.to_string()),
            text_cell(&drawn.ticket.to_string()),
        ]);
    }
    rows
}

fn text_cell(text: &str) -> Cell {
    Cell::Text(text.into())
}

fn labels_cell(label: &Label, ledger: &Ledger) -> Cell {
    Cell::Text(label_text(&ledger.names(&label.topics)))
}

#[derive(Clone)]
struct Buffer(Arc<Mutex<Vec<u8>>>);

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        locked(&self.0).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Keeps the files up to date. The journal has the work, so a failure here loses none of it.
pub struct PlainFiles {
    folder: PathBuf,
    /// The checksum of what each file was last given.
    written: [Option<u32>; 3],
    /// Why a file is behind the journal, as when Excel has it open.
    pub trouble: Option<String>,
    /// The names under which files were put aside, as they held something else than they were given.
    pub put_aside: Vec<String>,
}

impl PlainFiles {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, written: [None; 3], trouble: None, put_aside: Vec::new() }
    }

    pub fn update(&mut self, ledger: &Ledger, check: &Check) {
        self.trouble = None;
        for file in PlainFile::ALL {
            if let Err(error) = file.content(ledger, check).and_then(|content| self.write(file, &content)) {
                self.trouble = Some(error.to_string());
            }
        }
    }

    fn write(&mut self, file: PlainFile, content: &[u8]) -> Result<()> {
        let checksum = Some(crc32fast::hash(content));
        if self.written[file as usize] == checksum {
            return Ok(());
        }
        let path = self.folder.join(file.name());
        let found = fs::read(&path).ok().map(|bytes| crc32fast::hash(&bytes));
        if found != checksum {
            if found.is_some() && found != self.written[file as usize] {
                self.put_aside.push(put_aside(&path)?);
            }
            write_file(&path, content)?;
        }
        self.written[file as usize] = checksum;
        Ok(())
    }
}

/// Someone may have worked in the file. Returns its new name, such as `earlier-1-labels.csv`.
fn put_aside(path: &Path) -> Result<String> {
    let own_name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut names = (1_u64..).map(|number| format!("earlier-{number}-{own_name}"));
    let name = names.find(|name| !path.with_file_name(name).exists()).unwrap_or_default();
    fs::rename(path, path.with_file_name(&name)).map_err(|cause| Error::io(path.display(), cause))?;
    Ok(name)
}
