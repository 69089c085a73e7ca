//! A report's record of the files that it wrote, in the format of `sha256sum`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fmt, fs, io};

use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::report::provenance::hexadecimal;
use crate::report::render::RenderedFile;

pub const NAME: &str = ".weitag-report.sha256";

pub struct Manifest {
    /// By file name.
    checksums: BTreeMap<String, String>,
}

impl Manifest {
    pub fn of(files: &[RenderedFile]) -> Self {
        Self { checksums: files.iter().map(|file| (file.name.clone(), sha256(&file.content))).collect() }
    }

    /// `None` if the folder has none.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(NAME);
        match fs::read(&path) {
            Ok(bytes) => Ok(Some(Self::parse(&String::from_utf8_lossy(&bytes)))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Error::io(path.display(), error)),
        }
    }

    /// A damaged line is skipped, which only makes its file count as the user's.
    fn parse(text: &str) -> Self {
        let mut checksums = BTreeMap::new();
        for line in text.lines() {
            if let Some((checksum, name)) = line.split_once("  ")
                && is_bare_name(name)
            {
                checksums.insert(name.to_owned(), checksum.to_owned());
            }
        }
        Self { checksums }
    }

    /// The names of the listed files that still have their checksums.
    pub fn unchanged_files(&self, folder: &Path) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for (name, checksum) in &self.checksums {
            let path = folder.join(name);
            if path.is_file() && fs::read(path).is_ok_and(|content| sha256(&content) == *checksum) {
                names.insert(name.clone());
            }
        }
        names
    }
}

impl fmt::Display for Manifest {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, checksum) in &self.checksums {
            writeln!(out, "{checksum}  {name}")?;
        }
        Ok(())
    }
}

/// Listed files get removed, so no name may lead out of the folder.
fn is_bare_name(name: &str) -> bool {
    Path::new(name).file_name().is_some_and(|last| last == name)
}

fn sha256(content: &[u8]) -> String {
    hexadecimal(&Sha256::digest(content))
}
