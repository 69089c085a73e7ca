//! A document to each format. Nothing here knows what a report is about.

pub mod figures;
pub mod html;
pub mod latex;
pub mod markdown;
pub mod svg;
