//! Everything that can go wrong, worded for the person who has to fix it.

use std::io;

/// The result of a weitag operation.
pub type Result<T> = std::result::Result<T, Error>;

/// Why an operation failed. The message names the cause and, where there is one, the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{file}: {cause}")]
    #[non_exhaustive]
    Io {
        /// The file, as it was named.
        file: String,
        /// What the operating system said.
        cause: io::Error,
    },
    /// A data file is malformed, ambiguous or past a limit.
    #[error("{file}{}: {problem}", line.map(|n| format!(", line {n}")).unwrap_or_default())]
    #[non_exhaustive]
    Input {
        /// The file, as it was named.
        file: String,
        /// The line or sheet row, counted from 1.
        line: Option<usize>,
        /// The cause and the remedy.
        problem: String,
    },
    /// A file is not a model that this version can open.
    #[error("{file}: {fault}")]
    #[non_exhaustive]
    Model {
        /// The file, as it was named.
        file: String,
        /// What is wrong with it.
        fault: ModelFault,
    },
    /// An option has an impossible value, or does not go with the others.
    #[error("{option}: {problem}")]
    #[non_exhaustive]
    Option {
        /// The option, as the command line spells it.
        option: String,
        /// What was expected of it.
        problem: String,
    },
    /// The rows are well formed, but the task cannot be done with them.
    #[error("{problem}")]
    #[non_exhaustive]
    Unsuitable {
        /// The cause and the remedy.
        problem: String,
    },
}

/// What is wrong with a model file.
#[derive(Debug, thiserror::Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModelFault {
    /// It is some other kind of file.
    #[error("not a weitag model; `weitag train` makes one")]
    Foreign,
    /// It ends early.
    #[error("the model is truncated; copy it again or retrain it")]
    Truncated,
    /// It fails its checksum, or its parts do not fit together.
    #[error("the model is damaged; copy it again or retrain it")]
    Damaged,
    /// It has this format version, which a later weitag wrote.
    #[error("the model has format {0}, which is newer than this weitag; upgrade weitag")]
    Newer(u32),
}

#[doc(hidden)]
impl Error {
    pub fn io(file: impl ToString, cause: io::Error) -> Self {
        Self::Io { file: file.to_string(), cause }
    }

    pub fn in_file(file: impl ToString, problem: impl ToString) -> Self {
        Self::Input { file: file.to_string(), line: None, problem: problem.to_string() }
    }

    pub fn at_line(file: impl ToString, line: usize, problem: impl ToString) -> Self {
        Self::Input { file: file.to_string(), line: Some(line), problem: problem.to_string() }
    }

    pub fn option(option: impl ToString, problem: impl ToString) -> Self {
        Self::Option { option: option.to_string(), problem: problem.to_string() }
    }

    pub fn unsuitable(problem: impl ToString) -> Self {
        Self::Unsuitable { problem: problem.to_string() }
    }
}
