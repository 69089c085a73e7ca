//! Checks that an output takes the place of nothing that the user would miss.
//! Each takes the setting that named the output, for its message.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::held_labels::holds_users_labels;
use super::table::expand;
use crate::atomic::replaced_file;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::setting::Setting;

/// Fails if `output` is one of `inputs` under any name, or is a data file in one of them that is a folder.
pub fn protect_inputs(setting: Setting, output: &Path, inputs: &[PathBuf]) -> Result<()> {
    let files = expand(inputs, &Progress::default())?;
    let Some(target) = handle_of_file(output) else { return Ok(()) };
    for input in files {
        let handle = if input.as_os_str() == "-" { Handle::stdin().ok() } else { handle_of_file(&input) };
        if handle.as_ref() == Some(&target) {
            let problem = format!("{}: this output is also an input; choose another name", output.display());
            return Err(Error::option(setting, problem));
        }
    }
    Ok(())
}

/// Fails if writing to `output` would replace labels that the user gave.
pub fn protect_labels(setting: Setting, output: &Path) -> Result<()> {
    if replaced_file(output)?.is_some_and(|target| holds_users_labels(&target)) {
        let problem =
            format!("{} holds labels, so it is not replaced; move it away or write elsewhere", output.display());
        return Err(Error::option(setting, problem));
    }
    Ok(())
}

/// Fails if writing to `output` would replace a file that has content and that `is_kind` does not recognise.
///
/// `kind` completes "this file is not …", as in "a weitag model".
pub fn replace_only(setting: Setting, output: &Path, kind: &str, is_kind: impl FnOnce(&Path) -> bool) -> Result<()> {
    let Some(target) = replaced_file(output)? else { return Ok(()) };
    let has_content = fs::metadata(&target).is_ok_and(|found| found.len() > 0);
    if has_content && !is_kind(&target) {
        let file = output.display();
        let problem =
            format!("{file}: this file is not {kind}, so it is not replaced; move it away or write elsewhere");
        return Err(Error::option(setting, problem));
    }
    Ok(())
}

/// Whether weitag wrote a workbook last. It gives each a fixed date, and a spreadsheet program the true one.
pub fn is_unedited_workbook(path: &Path) -> bool {
    workbook_properties(path).is_ok_and(|properties| properties.contains(">2000-01-01T00:00:00Z</dcterms:modified>"))
}

fn workbook_properties(path: &Path) -> io::Result<String> {
    const LONGEST_PROPERTIES: u64 = 1 << 16;
    let mut archive = zip::ZipArchive::new(File::open(path)?)?;
    let mut properties = String::new();
    archive.by_name("docProps/core.xml")?.take(LONGEST_PROPERTIES).read_to_string(&mut properties)?;
    Ok(properties)
}

/// Only of a regular file, as opening a pipe would block.
fn handle_of_file(path: &Path) -> Option<Handle> {
    if path.is_file() { Handle::from_path(path).ok() } else { None }
}
