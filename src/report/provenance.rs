//! What reproduces a report. It holds no clock time or absolute path, so the same input gives the same bytes.

use std::io::Read;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::document::{Block, Section, Table, Value};
use super::language::{Language, say};
use crate::error::{Error, Result};
use crate::files::table::{expand, is_stream, name_of, open_bytes};
use crate::methods::Parameters;
use crate::progress::Progress;
use crate::text::SEGMENTER_VERSION;
use crate::wording::excerpt;

/// What a report says of how to make it again.
pub struct Provenance {
    command: String,
    /// Each input's name, and its SHA-256 unless it can be read only once.
    inputs: Vec<(String, Option<String>)>,
}

impl Provenance {
    /// Records the command or the code that makes the report, and a checksum of each file in `inputs`.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if a file cannot be read.
    pub fn new(command: &str, inputs: &[PathBuf]) -> Result<Self> {
        let mut checksums = Vec::new();
        for file in expand(inputs, &Progress::default())? {
            let checksum = if is_stream(&file) { None } else { Some(sha256(&file)?) };
            checksums.push((Self::portable(&name_of(&file)), checksum));
        }
        Ok(Self { command: excerpt(command, usize::MAX), inputs: checksums })
    }

    /// A path as a report names it: a relative one as it is, and of an absolute one only the last part.
    pub fn portable(path: &str) -> String {
        match Path::new(path).file_name() {
            Some(name) if Path::new(path).has_root() => name.to_string_lossy().into_owned(),
            _ => path.into(),
        }
    }

    pub(super) fn section(&self, language: Language, parameters: &Parameters, seed: u64) -> Section {
        self.section_for(language, format!("{}, {parameters}", parameters.method()), seed)
    }

    pub(super) fn section_for(&self, language: Language, method: String, seed: u64) -> Section {
        let facts = [
            ("version", "weitag", "weitag 版本", env!("CARGO_PKG_VERSION").to_owned()),
            ("segmenter", "Segmenter", "分词器", SEGMENTER_VERSION.to_owned()),
            ("seed", "Seed", "随机种子", seed.to_string()),
            ("parameters", "Method", "方法与参数", method),
        ];
        let facts = facts.map(|(key, english, chinese, value)| {
            vec![Value::Term { key: key.into(), shown: language.pick(english, chinese).into() }, Value::Options(value)]
        });
        let checksums = self.inputs.iter().map(|(name, checksum)| {
            let shown = say!(language, "none: a stream is read only once", "无（数据流只能读取一次）");
            vec![
                Value::Name(name.clone()),
                checksum.clone().map_or(Value::Term { key: "".into(), shown }, Value::Prose),
            ]
        });
        let mut section = Section::new(
            say!(language, "Reproducing this report", "复现本报告"),
            say!(
                language,
                "With the same version and inputs, this command gives the same files, byte for byte.",
                "版本和输入文件相同时，运行下面的命令可得到逐字节一致的报告。",
            ),
        );
        section.blocks.push(Block::Command(self.command.clone()));
        let run_columns = [["item", "Item", "项目"], ["value", "Value", "取值"]];
        let input_columns = [["file", "File", "文件"], ["sha256", "SHA-256", "SHA-256"]];
        section
            .table(
                Table::new("run-facts", say!(language, "The run", "运行信息"), language, &run_columns).with_rows(facts),
            )
            .table(
                Table::new("checksums", say!(language, "The inputs", "输入文件"), language, &input_columns)
                    .with_rows(checksums),
            )
    }
}

fn sha256(path: &Path) -> Result<String> {
    let (mut file, mut hasher, mut buffer) = (open_bytes(path)?, Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer).map_err(|e| Error::io(name_of(path), e))? {
            0 => return Ok(hexadecimal(&hasher.finalize())),
            length => hasher.update(&buffer[..length]),
        }
    }
}

pub(super) fn hexadecimal(digest: &[u8]) -> String {
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}
