//! A model's file: a magic number, the format, the length and CRC-32 of the rest, then an [`Archive`].

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::{Encoder, Model, Origin, format_1};
use crate::archive::{Archive, Loaded, Unpacked, require};
use crate::atomic::write_file;
use crate::error::{Error, ModelFault, Result};
use crate::labels::NO_TOPIC;
use crate::methods::Classifier;

const MAGIC: &[u8; 8] = b"\x89weitag\n";

impl Model {
    /// The format that this version writes. It reads every earlier one too.
    pub const FORMAT: u32 = 2;

    /// Opens a model that this or an earlier release saved.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if the file cannot be read, and [`Error::Model`] if it is not a whole model.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let file = path.as_ref().display().to_string();
        let bytes = read_if_model(path.as_ref()).map_err(|cause| Error::io(&file, cause))?;
        decode(&bytes).map_err(|fault| Error::Model { file, fault })
    }

    /// Writes the model, whole or not at all.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if the file cannot be written. Any previous file is then intact.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_file(path.as_ref(), &self.to_bytes())
    }

    /// Opens the bytes of a model's file.
    ///
    /// # Errors
    ///
    /// [`Error::Model`] if they are not a whole model.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        decode(bytes).map_err(|fault| Error::Model { file: "the bytes".into(), fault })
    }

    /// The bytes of the model's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut archive = Archive::default();
        let mut out = archive.writer();
        out.strings("labels", &self.labels);
        self.origin.save(out.part("origin"));
        self.encoder.save(&mut out);
        self.classifier.save(&mut out);
        with_header(&archive.into_bytes())
    }

    /// Whether a file begins as a model does. Pipes and devices are not read.
    pub fn is_model_file(path: impl AsRef<Path>) -> bool {
        let mut start = [0; MAGIC.len()];
        path.as_ref().is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == *MAGIC
    }
}

/// Only the start of a file of another kind, so that a huge one is refused at once.
fn read_if_model(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let mut bytes = Vec::new();
    file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
    if bytes == MAGIC {
        file.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

pub(super) fn with_header(payload: &[u8]) -> Vec<u8> {
    let (length, checksum) = (payload.len() as u64, crc32fast::hash(payload));
    [MAGIC, &Model::FORMAT.to_le_bytes()[..], &length.to_le_bytes(), &checksum.to_le_bytes(), payload].concat()
}

pub(super) fn decode(bytes: &[u8]) -> Loaded<Model> {
    let (format, payload) = without_header(bytes)?;
    match format {
        1 => from_archive(&format_1::migrate(payload)?.into_bytes(), format),
        _ => from_archive(payload, format),
    }
}

/// The format and the payload, once the length and the checksum are found right.
pub(super) fn without_header(bytes: &[u8]) -> Loaded<(u32, &[u8])> {
    let is_cut_magic = !bytes.is_empty() && MAGIC.starts_with(bytes);
    let rest =
        bytes.strip_prefix(MAGIC).ok_or(if is_cut_magic { ModelFault::Truncated } else { ModelFault::Foreign })?;
    let (format, rest) = rest.split_first_chunk().ok_or(ModelFault::Truncated)?;
    let format = u32::from_le_bytes(*format);
    if format > Model::FORMAT {
        return Err(ModelFault::Newer(format));
    }
    let (length, rest) = rest.split_first_chunk().ok_or(ModelFault::Truncated)?;
    let (checksum, payload) = rest.split_first_chunk().ok_or(ModelFault::Truncated)?;
    let (length, checksum) = (u64::from_le_bytes(*length), u32::from_le_bytes(*checksum));
    if (payload.len() as u64) < length {
        return Err(ModelFault::Truncated);
    }
    if format == 0 || payload.len() as u64 != length || crc32fast::hash(payload) != checksum {
        return Err(ModelFault::Damaged);
    }
    Ok((format, payload))
}

fn from_archive(bytes: &[u8], format: u32) -> Loaded<Model> {
    let archive = Unpacked::new(bytes)?;
    let saved = archive.reader();
    let labels = saved.strings("labels")?;
    require(
        labels.iter().collect::<BTreeSet<_>>().len() == labels.len() && !labels.iter().any(|label| label == NO_TOPIC),
    )?;
    let (encoder, classifier) =
        rayon::join(|| Encoder::load(&saved), || Classifier::load(&saved, Encoder::saved_kind(&saved), labels.len()));
    let encoder = Arc::new(encoder?);
    Ok(Model {
        origin: Arc::new(Origin::load(saved.part("origin"), format)?),
        classifier: classifier?,
        encoder,
        labels,
    })
}
