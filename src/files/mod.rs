//! Files to posts, labels and word lists, and results to tables. Needs the feature `files`.
//!
//! A [`Reader`] takes CSV, TSV, xlsx, xls, JSON, JSON Lines, plain lines, ARFF and LIBSVM, and folders of them.
//! It gives a [`Dataset`] in memory, or [`Posts`] as a stream. An [`Output`] or a [`ModelOutput`] is checked
//! before the work, and appears whole or not at all.
//!
//! ```
//! use weitag::Model;
//! use weitag::files::{Output, Reader};
//!
//! let folder = tempfile::tempdir()?;
//! let inputs = ["examples/posts.csv".into()];
//! let output = Output::file(folder.path().join("tagged.xlsx"), &inputs)?;
//! let counts = Reader::new().posts(&inputs)?.tag_to(&Model::built_in(), output, |_| {})?;
//! assert!(counts.tagged > 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod coders;
mod dataset;
mod discovery;
mod flat_table;
mod group_values;
pub(crate) mod guard;
mod held_labels;
mod next;
mod output;
mod posts;
mod reader;
mod seeds_output;
mod shares;
mod sheet;
pub(crate) mod table;
mod tagging;
#[cfg(feature = "labelling")]
mod whole_posts;

pub use self::coders::Coders;
#[cfg(feature = "labelling")]
pub(crate) use self::dataset::means_missing;
pub use self::dataset::{Dataset, Source, own_columns as tag_columns};
#[cfg(feature = "report")]
pub(crate) use self::flat_table::FlatTable;
pub use self::next::NextPosts;
pub use self::output::{ModelOutput, Output, discard_drafts};
pub use self::posts::{Batch, Posts};
pub use self::reader::Reader;
pub use self::seeds_output::SeedsOutput;
#[cfg(feature = "labelling")]
pub(crate) use self::sheet::ADDED_COLUMNS as SHEET_COLUMNS;
pub use self::sheet::SheetOutput;
pub use self::table::{Cell, MemoryTable};
pub use self::tagging::TaggedBatch;
