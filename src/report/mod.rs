//! Reports. Each is built once as a [`Document`], which knows no format, and then rendered to all of them.

mod document;
mod evaluation;
mod folder;
mod language;
mod provenance;
mod render;
mod tagging;

pub use document::Document;
pub use evaluation::{Evaluation, Search};
pub use folder::ReportFolder;
pub use language::Language;
pub use provenance::Provenance;
pub use tagging::Census;
