//! Results as HTML, Markdown, LaTeX, JSON and CSV. Needs the feature `report`.
//!
//! Each report is built once as a [`Document`], which knows no format. [`Document::to_html`] gives its page, and
//! a [`ReportFolder`] takes it in every format.

mod discovery;
mod document;
mod evaluation;
mod folder;
mod language;
mod provenance;
mod references;
mod render;
mod shares;
mod tagging;

pub use document::Document;
pub use folder::ReportFolder;
pub use language::Language;
pub use provenance::Provenance;
