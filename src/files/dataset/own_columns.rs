//! The columns that `tag` and `discover` add: how they are named, and how they are known again.

use super::post_reader::Source;
use crate::files::table::Row;
use crate::model::Status;
use crate::setting::Setting;

pub const PREFIX: &str = "weitag_";
/// The column that discovery adds.
pub const FOUND_TOPIC: &str = "topic";
const SCORE: &str = "score:";

/// The columns that tagging adds: `tags`, `status` and a score per label, prefixed
/// where one of the user's columns has such a name.
pub fn own_columns(user_columns: &[String], labels: &[String]) -> Vec<String> {
    let mut prefix = String::new();
    while user_columns.iter().any(|name| is_output_name(name, &prefix)) {
        prefix.push_str(PREFIX);
    }
    let mut columns = vec![format!("{prefix}tags"), format!("{prefix}status")];
    columns.extend(labels.iter().map(|label| format!("{prefix}{SCORE}{label}")));
    columns
}

/// `name` for one added column, prefixed until none of the user's columns has it.
pub fn own_name(name: &str, user_columns: &[String]) -> String {
    let mut name = name.to_owned();
    while user_columns.contains(&name) {
        name.insert_str(0, PREFIX);
    }
    name
}

fn is_output_name(name: &str, prefix: &str) -> bool {
    name.strip_prefix(prefix).is_some_and(|name| name == "tags" || name == "status" || name.starts_with(SCORE))
}

/// True for a column that `tag` seems to have written, even if its statuses have since been deleted.
pub fn may_show_tags(name: &str, columns: &[String]) -> bool {
    is_output_name(name, "") && columns.iter().any(|other| other.starts_with(SCORE))
}

/// True for a column that some command of weitag added. It is never taken for posts or labels.
pub fn is_weitag_name(name: &str) -> bool {
    name.starts_with(PREFIX)
}

/// Marks the columns that an earlier `tag` wrote. Its statuses tell them from a user's own.
pub fn earlier_output(columns: &[String], sample: &[Row]) -> Vec<bool> {
    for (at, name) in columns.iter().enumerate().rev() {
        if let Some(prefix) = name.strip_suffix("status")
            && prefix.trim_start_matches(PREFIX).is_empty()
            && columns.contains(&format!("{prefix}tags"))
        {
            let has_scores = columns.iter().any(|other| other.starts_with(&format!("{prefix}{SCORE}")));
            if holds_our_statuses(sample, at, has_scores) {
                return columns.iter().map(|name| is_output_name(name, prefix)).collect();
            }
        }
    }
    vec![false; columns.len()]
}

fn holds_our_statuses(sample: &[Row], column: usize, has_scores: bool) -> bool {
    let statuses = [Status::Ok, Status::NoTopic, Status::NoText].map(Status::as_str);
    let cells = sample.iter().map(|row| &row.cells[column]).filter(|cell| !cell.is_blank());
    let values: Vec<_> = cells.map(|cell| cell.text()).collect();
    if !values.iter().all(|value| statuses.contains(&value.as_ref())) {
        return false;
    }
    // A crawler's own status may be "ok" throughout.
    let has_other_than_ok = values.iter().any(|value| value != Status::Ok.as_str());
    has_other_than_ok || has_scores && (sample.is_empty() || !values.is_empty())
}

/// What to tell someone who may have corrected weitag's tags in this file, unless they are being read.
pub fn how_to_train_on_tags(facts: &Source) -> Option<String> {
    let mut columns = facts.columns.iter().zip(&facts.is_own);
    let (tags, _) = columns
        .rfind(|(name, is_own)| (**is_own || is_weitag_name(name)) && name.trim_start_matches(PREFIX) == "tags")?;
    if facts.label_columns.contains(tags) {
        return None;
    }
    Some(format!(
        "To train on the tags that you corrected, add {} {tags} (write 无 where no topic fits)",
        Setting::LabelColumn
    ))
}
