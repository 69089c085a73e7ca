//! A scratch folder in which to drive the real binary.

// Each test binary uses its own part of this.
#![allow(dead_code)]

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// The path of a file under `tests/fixtures/inputs`, as an argument.
pub fn fixture(name: &str) -> String {
    format!("{}/tests/fixtures/inputs/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Removed when dropped. Names are relative to it, and commands run inside it.
pub struct Workdir(tempfile::TempDir);

impl Workdir {
    pub fn new() -> Self {
        Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// The names in the folder itself, hidden ones too, sorted.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The binary with all three streams piped, for a test that spawns it itself.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_weitag"));
        command.args(args).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.run_with_input(args, "")
    }

    pub fn run_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut child = self.command(args).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        std::thread::scope(|scope| {
            // The command may end without reading all of it.
            scope.spawn(move || drop(stdin.write_all(input)));
            Run::new(args, child.wait_with_output().unwrap())
        })
    }

    /// Runs a command that has to succeed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> Run {
        self.run(args).exits(0)
    }

    /// Runs a command that has to exit with 1.
    #[track_caller]
    pub fn fails(&self, args: &[&str]) -> Run {
        self.run(args).exits(1)
    }

    /// Runs a command that has to exit with 2, for wrong usage.
    #[track_caller]
    pub fn misused(&self, args: &[&str]) -> Run {
        self.run(args).exits(2)
    }
}

/// A finished command. Its assertions chain.
pub struct Run {
    command: String,
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn new(args: &[&str], output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        let command = format!("weitag {}", args.join(" "));
        let run =
            Self { command, code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) };
        assert!(!run.stderr.contains("panicked"), "`{}` panicked:\n{}", run.command, run.stderr);
        run
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "`{}` said:\n{}", self.command, self.stderr);
        self
    }

    /// Standard error holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "`{}` did not say {text:?}:\n{}", self.command, self.stderr);
        self
    }

    /// Standard output holds `text`, however its columns are padded.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        let unpadded = |text: &str| text.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        let is_there = unpadded(&self.stdout).contains(&unpadded(text));
        assert!(is_there, "`{}` did not print {text:?}:\n{}", self.command, self.stdout);
        self
    }

    pub fn csv(&self) -> Csv {
        Csv::parse(&self.stdout, b',')
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// A table as the csv crate reads it, so that weitag's reader is not its own witness.
#[derive(Debug, PartialEq)]
pub struct Csv {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Csv {
    pub fn parse(text: &str, separator: u8) -> Self {
        let mut reader = csv::ReaderBuilder::new().delimiter(separator).from_reader(text.as_bytes());
        let header = reader.headers().unwrap().iter().map(String::from).collect();
        let rows = reader.records().map(|record| record.unwrap().iter().map(String::from).collect()).collect();
        Self { header, rows }
    }

    #[track_caller]
    pub fn column(&self, name: &str) -> Vec<&str> {
        let Some(at) = self.header.iter().position(|other| other == name) else {
            panic!("no column {name} among {:?}", self.header);
        };
        self.rows.iter().map(|row| row[at].as_str()).collect()
    }
}
