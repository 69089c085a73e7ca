//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::{Error, Result};

static COMMITTING: Mutex<()> = Mutex::new(());

/// Waits for any commit under way and blocks new ones. While it is held, exiting leaves no litter.
pub fn hold_commits() -> MutexGuard<'static, ()> {
    COMMITTING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes go to a file without a name, which the system removes however the process ends.
pub struct AtomicFile {
    file: File,
    /// `None` for a pipe or a device, which is written directly.
    target: Option<PathBuf>,
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl AtomicFile {
    pub fn create(path: &Path) -> Result<Self> {
        let create = || {
            if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
                return Ok(Self { file: File::options().write(true).open(path)?, target: None });
            }
            // Through any link, so that the link stays one.
            let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
            if !folder_of(&target).is_dir() {
                return Err(io::Error::new(io::ErrorKind::NotFound, "its folder does not exist"));
            }
            Ok(Self { file: tempfile::tempfile_in(folder_of(&target))?, target: Some(target) })
        };
        create().map_err(|e| Error::io(path.display(), e))
    }

    /// Puts what was written in the target's place.
    pub fn commit(mut self) -> io::Result<()> {
        let Some(target) = &self.target else { return Ok(()) };
        let _exit_waits = hold_commits();
        // Opened as any new file is: tempfile's own would be readable by its owner alone.
        let mut named =
            tempfile::Builder::new().prefix(".weitag").make_in(folder_of(target), |path| File::create_new(path))?;
        if let Ok(previous) = fs::metadata(target) {
            named.as_file().set_permissions(previous.permissions())?;
        }
        self.file.rewind()?;
        io::copy(&mut self.file, named.as_file_mut())?;
        named.persist(target).map(drop).map_err(|failed| failed.error)
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes).and_then(|()| file.commit()).map_err(|e| Error::io(path.display(), e))
}
