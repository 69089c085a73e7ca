//! A model's file: magic, format version, length, CRC-32, then the pipeline in postcard.
//!
//! postcard records no field names, so any change to a serialised type needs a new `FORMAT` and
//! a migration from the old one in `from_bytes`.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::Pipeline;
use crate::error::{Error, ModelFault, Result};
use crate::table::{is_stream, name_of, open_bytes};

const MAGIC: &[u8; 8] = b"\x89weitag\n";
pub const FORMAT: u32 = 1;
pub(super) const HEADER_BYTES: usize = 24;

/// Made from `corpus/` by `corpus/build`.
static BUILT_IN: &[u8] = include_bytes!("../../corpus/builtin.model");

pub fn is_model_file(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    !is_stream(path) && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *MAGIC
}

pub(super) fn with_header(payload: &[u8]) -> Vec<u8> {
    let (length, checksum) = (payload.len() as u64, crc32fast::hash(payload));
    [MAGIC, &FORMAT.to_le_bytes()[..], &length.to_le_bytes(), &checksum.to_le_bytes(), payload].concat()
}

impl Pipeline {
    pub fn built_in() -> Self {
        Self::from_bytes(BUILT_IN).expect("a test opens the built-in model")
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        with_header(&postcard::to_stdvec(self).expect("every part has a known length"))
    }

    pub fn load(path: &Path) -> Result<Self> {
        let (file, mut source, mut bytes) = (name_of(path), open_bytes(path)?, Vec::new());
        // The magic first, so that a huge file of another kind is refused without being read.
        source.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes).map_err(|e| Error::io(&file, e))?;
        if bytes == MAGIC {
            source.read_to_end(&mut bytes).map_err(|e| Error::io(&file, e))?;
        }
        Self::from_bytes(&bytes).map_err(|fault| Error::Model { file, fault })
    }

    pub fn from_bytes(bytes: &[u8]) -> std::result::Result<Self, ModelFault> {
        let is_cut_magic = !bytes.is_empty() && MAGIC.starts_with(bytes);
        let rest =
            bytes.strip_prefix(MAGIC).ok_or(if is_cut_magic { ModelFault::Truncated } else { ModelFault::Foreign })?;
        let (format, rest) = rest.split_first_chunk().ok_or(ModelFault::Truncated)?;
        match u32::from_le_bytes(*format) {
            FORMAT => {}
            0 => return Err(ModelFault::Damaged),
            newer => return Err(ModelFault::Newer(newer)),
        }
        let (length, rest) = rest.split_first_chunk().ok_or(ModelFault::Truncated)?;
        let (checksum, payload) = rest.split_first_chunk().ok_or(ModelFault::Truncated)?;
        debug_assert_eq!(bytes.len() - payload.len(), HEADER_BYTES);
        if (payload.len() as u64) < u64::from_le_bytes(*length) {
            return Err(ModelFault::Truncated);
        }
        if payload.len() as u64 != u64::from_le_bytes(*length)
            || crc32fast::hash(payload) != u32::from_le_bytes(*checksum)
        {
            return Err(ModelFault::Damaged);
        }
        postcard::from_bytes(payload).ok().filter(Self::is_sound).ok_or(ModelFault::Damaged)
    }
}
