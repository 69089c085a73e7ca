//! The folder that a report is written to.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Document;
use super::evaluation::{SHEET_CSV, SHEET_XLSX};
use super::render::{figures, html, latex, markdown, svg};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::table::{AtomicFile, Cell, TableWriter, expand, refuse_overwriting, write_file};

const PAGE: &str = "report.html";
const FILES: [&str; 6] = [PAGE, "report.md", "report.tex", "figures.json", SHEET_XLSX, SHEET_CSV];
/// Every table and chart that a report may have, so that a clash is found before the work starts.
const KEYS: [&str; 17] = [
    "methods",
    "differences",
    "best-settings",
    "winner-on-test",
    "effect-of-a-c",
    "effect-of-r-t",
    "data-by-label",
    "results-by-label",
    "confusions",
    "clusters",
    "learning-curve",
    "likely-mislabels",
    "topic-shares",
    "topic-pairs",
    "typical-posts",
    "run-facts",
    "checksums",
];

pub struct ReportFolder(PathBuf);

impl ReportFolder {
    /// Fails if the folder cannot be written to, or if a report would replace an input or the other `output`.
    pub fn create(path: &Path, inputs: &[PathBuf], output: Option<&Path>) -> Result<Self> {
        if path.exists() && !path.is_dir() {
            return Err(Error::io(path.display(), io::Error::other("this is a file, and --report needs a folder")));
        }
        let existing = path.ancestors().chain([Path::new(".")]).find_map(|folder| fs::canonicalize(folder).ok());
        let holds_report = |input: &&PathBuf| {
            fs::canonicalize(input).is_ok_and(|input| existing.as_ref().is_some_and(|found| found.starts_with(input)))
        };
        if let Some(input) = inputs.iter().find(holds_report) {
            let problem = format!("its tables would be read as part of {}; choose a folder outside", input.display());
            return Err(Error::option("--report", problem));
        }
        let inputs = expand(inputs, &Progress::default())?;
        fs::create_dir_all(path).map_err(|e| Error::io(path.display(), e))?;
        AtomicFile::create(&path.join(PAGE))?;
        let keyed = KEYS.iter().flat_map(|key| ["csv", "svg"].map(|extension| format!("{key}.{extension}")));
        for name in keyed.chain(FILES.map(String::from)) {
            refuse_overwriting(&path.join(&name), &inputs)?;
            if output.is_some_and(|output| output.ends_with(&name) && is_in(output, path)) {
                return Err(Error::option("-o", format!("the report has a {name} of its own; choose another name")));
            }
        }
        Ok(Self(path.to_owned()))
    }

    /// Returns the path of the page.
    pub fn write(&self, document: Document) -> Result<PathBuf> {
        for table in document.tables() {
            let (columns, rows) = figures::flattened(table);
            write_table(&self.keyed(table.key, "csv"), &columns, rows)?;
        }
        for chart in document.charts() {
            write_file(&self.keyed(chart.key, "svg"), svg::render(chart).as_bytes())?;
        }
        let renderers = [html::render, markdown::render, latex::render, figures::json];
        for (name, render) in FILES.iter().zip(renderers) {
            write_file(&self.0.join(name), render(&document).as_bytes())?;
        }
        if let Some(sheet) = document.sheet {
            write_table(&self.0.join(sheet.file), &sheet.columns, sheet.rows)?;
        }
        Ok(self.0.join(PAGE))
    }

    fn keyed(&self, key: &str, extension: &str) -> PathBuf {
        debug_assert!(KEYS.contains(&key), "{key} is missing from KEYS");
        self.0.join(key).with_extension(extension)
    }
}

fn is_in(file: &Path, folder: &Path) -> bool {
    same_file::is_same_file(file.with_file_name("."), folder).unwrap_or(false)
}

fn write_table(path: &Path, columns: &[String], rows: Vec<Vec<Cell>>) -> Result<()> {
    let mut writer = TableWriter::create(path, columns, false)?;
    writer.write(writer.encoder().encode(rows))?;
    writer.finish()
}
