//! Which encoding a text file has: the user's word, or else chardetng's.

use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, Encoding, GBK, UTF_8};

use crate::error::{Error, Result};
use crate::setting::Setting;

pub const BLOCK: usize = 1 << 16;
/// How much plain ASCII is held back in wait for a byte that tells encodings apart.
const MAX_SNIFFED_BYTES: usize = 16 << 20;
/// chardetng takes its hint as a top-level domain. Singapore's admits both GBK and Big5; China's only GBK.
const REGION: &[u8] = b"sg";

/// The encoding of this name, also under Python's and Windows' names for it.
pub fn encoding_named(label: &str) -> Result<&'static Encoding> {
    let standard = match label.to_lowercase().replace('_', "-").as_str() {
        "utf-8-sig" | "utf8-sig" => "utf-8".into(),
        "cp936" | "ansi" => "gbk".into(),
        "cp950" => "big5".into(),
        "utf16" | "utf-16-le" => "utf-16le".into(),
        "utf-16-be" => "utf-16be".into(),
        other => other.to_owned(),
    };
    Encoding::for_label_no_replacement(standard.as_bytes())
        .ok_or_else(|| Error::option(Setting::Encoding, format!("{label} is unknown; try utf-8, gbk, big5 or utf-16")))
}

/// Appends a block to `bytes`, and says whether the reader has ended.
pub fn read_block(file: &str, reader: &mut dyn Read, bytes: &mut Vec<u8>) -> Result<bool> {
    let read = reader.take(BLOCK as u64).read_to_end(bytes).map_err(|e| Error::io(file, e))?;
    Ok(read < BLOCK)
}

/// chardetng's verdict on the start of a file. The bytes that it took are left in `start`.
pub fn detect(file: &str, reader: &mut dyn Read, start: &mut Vec<u8>) -> Result<&'static Encoding> {
    let (mut non_ascii_blocks, mut has_ended) = (0, false);
    // Two blocks, as the first character beyond ASCII may stand at the very end of one.
    while non_ascii_blocks < 2 && start.len() < MAX_SNIFFED_BYTES && !has_ended {
        let seen = start.len();
        has_ended = read_block(file, reader, start)?;
        if let Some((encoding, _)) = Encoding::for_bom(start) {
            return Ok(encoding);
        }
        non_ascii_blocks += usize::from(non_ascii_blocks > 0 || !start[seen..].is_ascii());
    }
    // chardetng would say the same, after trying thirty other encodings.
    if str::from_utf8(start).err().is_none_or(|error| !has_ended && error.error_len().is_none()) {
        return Ok(UTF_8);
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(start, has_ended);
    let verdict = detector.guess(Some(REGION), Utf8Detection::Allow);
    // Where no encoding fits, chardetng answers with the region's, which would garble the whole file.
    let is_sound = verdict == detector.guess(None, Utf8Detection::Allow) || decodes_cleanly(verdict, start);
    if is_sound && [UTF_8, GBK, BIG5].contains(&verdict) {
        return Ok(verdict);
    }
    let problem = format!(
        "the text is not clean UTF-8, GBK or Big5; it may be damaged or not text at all. \
                   Name its encoding: {} utf-8, gbk, big5 or utf-16",
        Setting::Encoding
    );
    Err(Error::in_file(file, problem))
}

fn decodes_cleanly(encoding: &'static Encoding, bytes: &[u8]) -> bool {
    encoding.decode_without_bom_handling_and_without_replacement(bytes).is_some()
}
