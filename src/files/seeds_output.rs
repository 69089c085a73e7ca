//! The seeds file of a discovery, which is never replaced once the user has edited it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::guard::{protect_inputs, replace_only};
use super::table::extension;
use crate::atomic::{check_writable, write_file};
use crate::error::{Error, Result};
use crate::setting::Setting;
use crate::study::Discovery;

/// No seeds file that weitag writes is as long.
const MOST_SEEDS_BYTES: u64 = 1 << 22;

/// Where the seeds of a [`Discovery`] are to be saved. It replaces only such a file that nobody has edited.
#[must_use]
pub struct SeedsOutput(PathBuf);

impl SeedsOutput {
    /// Checks the path. Nothing there changes until [`SeedsOutput::save`].
    ///
    /// # Errors
    ///
    /// [`Error::Option`] if it is one of `inputs`, is named like a table, or holds anything but unedited
    /// seeds, and [`Error::Io`] if it cannot be written.
    pub fn file(path: impl AsRef<Path>, inputs: &[PathBuf]) -> Result<Self> {
        let output = Self(path.as_ref().into());
        protect_inputs(Setting::Output, &output.0, inputs)?;
        if ["csv", "tsv", "xlsx", "xls", "json", "jsonl"].contains(&extension(&output.0).as_str()) {
            let problem = format!("seeds go to a text file, such as topics.txt; {} writes the table", Setting::Assign);
            return Err(Error::option(Setting::Output, problem));
        }
        output.check_unedited()?;
        check_writable(&output.0)?;
        Ok(output)
    }

    /// Writes [`Discovery::seeds_text`].
    ///
    /// # Errors
    ///
    /// As for [`SeedsOutput::file`], since the file may have been edited meanwhile.
    pub fn save(self, discovery: &Discovery) -> Result<()> {
        self.check_unedited()?;
        write_file(&self.0, discovery.seeds_text().as_bytes())
    }

    fn check_unedited(&self) -> Result<()> {
        replace_only(Setting::Output, &self.0, "an earlier discovery's, or has been edited since", |path| {
            let mut text = String::new();
            let read = File::open(path).and_then(|file| file.take(MOST_SEEDS_BYTES).read_to_string(&mut text));
            read.is_ok() && Discovery::is_unedited_seeds_text(&text)
        })
    }
}
