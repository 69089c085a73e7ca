//! The columns that `tag` adds: how they are named, and how they are known again.

use crate::table::Row;

pub const PREFIX: &str = "weitag_";
const SCORE: &str = "score:";

/// What became of a post.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It has at least one tag.
    Ok,
    /// It was read, and nothing fits.
    NoTopic,
    /// Nothing was left of it after cleaning.
    NoText,
}

impl Status {
    /// As in the `status` column: `ok`, `no-topic` or `no-text`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::NoTopic => "no-topic",
            Self::NoText => "no-text",
        }
    }
}

/// `tags`, `status` and a score per label, prefixed where one of the user's columns has such a name.
pub fn own_columns(user_columns: &[String], labels: &[String]) -> Vec<String> {
    let is_taken = |prefix: &str| {
        let mut unprefixed = user_columns.iter().filter_map(|name| name.strip_prefix(prefix));
        unprefixed.any(|name| name == "tags" || name == "status" || name.starts_with(SCORE))
    };
    let prefix = (0..).map(|times| PREFIX.repeat(times)).find(|prefix| !is_taken(prefix)).unwrap_or_default();
    let scores = labels.iter().map(|label| format!("{prefix}{SCORE}{label}"));
    [format!("{prefix}tags"), format!("{prefix}status")].into_iter().chain(scores).collect()
}

/// Marks the columns that an earlier `tag` wrote. Its statuses tell them from a user's own.
pub fn earlier_output(columns: &[String], sample: &[Row]) -> Vec<bool> {
    let statuses = [Status::Ok, Status::NoTopic, Status::NoText].map(Status::as_str);
    let prefix = columns.iter().enumerate().rev().find_map(|(at, name)| {
        let prefix = name.strip_suffix("status").filter(|prefix| prefix.trim_start_matches(PREFIX).is_empty())?;
        let mut values = sample.iter().map(|row| &row.cells[at]).filter(|cell| !cell.is_blank());
        let has_scores = columns.iter().any(|other| other.starts_with(&format!("{prefix}{SCORE}")));
        // A crawler's own status may be "ok" throughout.
        let has_values = sample.is_empty() || values.clone().next().is_some();
        let is_telling = has_scores && has_values || values.clone().any(|cell| cell.text() != statuses[0]);
        let is_ours = is_telling && values.all(|cell| statuses.contains(&cell.text().as_ref()));
        (is_ours && columns.contains(&format!("{prefix}tags"))).then_some(prefix)
    });
    let is_ours = |name: &String| {
        let own = prefix.and_then(|prefix| name.strip_prefix(prefix));
        own.is_some_and(|own| own == "tags" || own == "status" || own.starts_with(SCORE))
    };
    columns.iter().map(is_ours).collect()
}
