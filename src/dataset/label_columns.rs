//! Which columns hold the labels, and in what form.

use rustc_hash::FxHashSet;

use super::label_cells::{NO_TOPIC, means_no_topic, names_in, split_at_marks, split_further};
use super::text_column::plain_name;
use super::{MAX_LABELS, Post, SourceFacts, too_many_labels};
use crate::error::{Error, Result};
use crate::progress::{excerpt, listing};
use crate::table::Cell;

/// Names that mean the labels, in falling order of certainty. Each may be numbered: 标签1, 标签2.
const LABEL_NAMES: [&[&str]; 3] = [
    &["labels", "label", "标签", "標籤", "annotations"],
    &[
        "类别",
        "分类",
        "主题",
        "類別",
        "分類",
        "主題",
        "category",
        "categories",
        "class",
        "topic",
        "topics",
        "cats",
        "choice",
        "choices",
    ],
    &["tags", "tag"],
];
/// Parts of the names of ids, counts and flags, which may hold nothing but 0 and 1 too.
const NOT_LABELS: [&str; 23] = [
    "id", "uid", "mid", "index", "unnamed", "no", "count", "num", "like", "likes", "reposts", "comments", "is", "has",
    "verified", "序号", "编号", "转发", "评论", "点赞", "赞", "性别", "认证",
];
const TOPICS_LIKE_COUNTS: [&str; 6] = ["质量", "能量", "力量", "代数", "函数", "奥数"];

/// The labels of every row read so far.
#[derive(Default)]
pub struct Labels {
    /// The names of 0/1 columns, whose order is kept.
    declared: Vec<String>,
    rows: Vec<Vec<String>>,
    standalone: FxHashSet<String>,
}

impl Labels {
    /// Adds the rows of one file, and records in `facts` where their labels were.
    pub fn read(&mut self, facts: &mut SourceFacts, posts: &[Post], given: &[String], optional: bool) -> Result<()> {
        let (columns, are_flags) = match choose(facts, posts, given) {
            Ok(chosen) => chosen,
            Err(_) if optional && given.is_empty() && !has_label_name(facts) => (Vec::new(), false),
            Err(error) => return Err(error),
        };
        facts.label_columns = columns.iter().map(|&at| facts.columns[at].trim().to_owned()).collect();
        let flag_names: Vec<String> =
            facts.label_columns.iter().map(|name| split_at_marks(name).collect::<Vec<_>>().join("_")).collect();
        if are_flags {
            self.declared.extend(flag_names.iter().filter(|name| !means_no_topic(name)).cloned());
        }
        for post in posts {
            let cells = columns.iter().map(|&at| &post.cells[at]);
            let names = if are_flags {
                flagged(cells.zip(&flag_names)).map_err(|problem| Error::at_line(&facts.name, post.line, problem))?
            } else {
                cells.flat_map(names_in).collect()
            };
            for name in names.iter().filter(|name| !self.standalone.contains(*name)).collect::<Vec<_>>() {
                self.standalone.insert(name.clone());
            }
            self.rows.push(names);
        }
        // Names with a space in them may yet come apart, so they are counted at the end.
        if self.standalone.iter().filter(|name| !name.contains([' ', '/', '#'])).count() > MAX_LABELS + 1 {
            return Err(Error::in_file(
                &facts.name,
                format!("in {}, {}", listing(&facts.label_columns), too_many_labels()),
            ));
        }
        Ok(())
    }

    /// The declared labels, and each row's labels: `None` if it is not labelled yet.
    pub fn finish(mut self, known: &[String]) -> (Vec<String>, Vec<Option<Vec<String>>>) {
        self.standalone.extend(known.iter().cloned());
        let finish_row = |names: Vec<String>| {
            let whole = |name: &String| known.contains(name) || self.declared.contains(name);
            let pieces = names
                .iter()
                .flat_map(|name| if whole(name) { vec![name.clone()] } else { split_further(name, &self.standalone) });
            (!names.is_empty()).then(|| pieces.filter(|name| !means_no_topic(name)).collect())
        };
        let rows = self.rows.into_iter().map(finish_row).collect();
        (self.declared, rows)
    }
}

fn flag(cell: &Cell) -> Option<bool> {
    match cell.text().trim().to_lowercase().as_str() {
        "1" | "１" | "true" => Some(true),
        "0" | "０" | "false" => Some(false),
        other => other.parse::<f64>().ok().filter(|number| [0.0, 1.0].contains(number)).map(|number| number == 1.0),
    }
}

fn flagged<'a>(cells: impl Iterator<Item = (&'a Cell, &'a String)>) -> std::result::Result<Vec<String>, String> {
    let mut names = Vec::new();
    for (cell, name) in cells.filter(|(cell, _)| !cell.is_blank()) {
        match flag(cell) {
            Some(true) => names.push(name.clone()),
            Some(false) => names.push(NO_TOPIC.into()),
            None => {
                let value = excerpt(&cell.text(), 20);
                return Err(format!(
                    "the 0/1 column {name} holds \"{value}\"; correct it, or name the label columns with --label-column"
                ));
            }
        }
    }
    Ok(names)
}

fn unnumbered(name: &str) -> String {
    let is_numbering = |c: char| c.is_numeric() || " _-.一二三四五六七八九十".contains(c);
    plain_name(name).trim_end_matches(is_numbering).to_owned()
}

fn is_label_name(name: &str) -> bool {
    LABEL_NAMES.iter().any(|names| names.contains(&unnumbered(name).as_str()))
}

fn has_label_name(facts: &SourceFacts) -> bool {
    facts.columns.iter().zip(&facts.is_own).any(|(name, is_own)| !is_own && is_label_name(name))
}

fn is_id_or_count(name: &str) -> bool {
    let name = plain_name(name);
    name.is_empty()
        || name.starts_with("是否")
        || name.ends_with(['数', '量']) && !TOPICS_LIKE_COUNTS.iter().any(|topic| name.ends_with(topic))
        || name.ends_with("id") && !name.is_ascii()
        || name.split(['_', ' ', ':', '.']).any(|part| NOT_LABELS.contains(&part))
}

/// The label columns, and whether they are 0/1 columns, a label each.
fn choose(facts: &SourceFacts, posts: &[Post], given: &[String]) -> Result<(Vec<usize>, bool)> {
    let names = &facts.columns;
    let fail = |problem: String, shown: &[usize]| {
        let shown = listing(shown.iter().map(|&at| &names[at]));
        Error::in_file(&facts.name, format!("{problem}: {shown}; name the labels' column with --label-column"))
    };
    let values = |at: usize| posts.iter().map(move |post| &post.cells[at]).filter(|cell| !cell.is_blank());
    // Nine in ten, so that a slip of the hand is reported and does not hide a whole label.
    let holds_flags =
        |&at: &usize| 10 * values(at).filter(|cell| flag(cell).is_some()).count() >= 9 * values(at).count();
    let all: Vec<usize> = (0..names.len()).collect();

    if !given.is_empty() {
        let find = |wanted: &String| {
            let exact = names.iter().position(|name| name == wanted);
            let found = exact.or_else(|| names.iter().position(|name| plain_name(name) == plain_name(wanted)));
            found.ok_or_else(|| fail(format!("no column is named {wanted}; there are"), &all))
        };
        let columns: Vec<usize> = given.iter().map(find).collect::<Result<_>>()?;
        let is_class_number = columns.len() == 1 && (is_label_name(&names[columns[0]]) || !facts.has_header);
        let are_flags = !is_class_number && columns.iter().all(holds_flags);
        return Ok((columns, are_flags));
    }

    let is_free = |&at: &usize| !facts.is_own[at] && facts.text_column.as_ref().is_none_or(|(text, _)| *text != at);
    let free: Vec<usize> = all.iter().copied().filter(is_free).collect();
    let those = |test: &dyn Fn(usize) -> bool| -> Vec<usize> { free.iter().copied().filter(|&at| test(at)).collect() };
    for tier in LABEL_NAMES {
        let named = those(&|at| tier.contains(&unnumbered(&names[at]).as_str()));
        let Some(&first) = named.first() else { continue };
        if named.iter().any(|&at| unnumbered(&names[at]) != unnumbered(&names[first])) {
            return Err(fail("several columns could hold the labels".into(), &named));
        }
        let are_flags = named.len() > 1 && named.iter().all(holds_flags);
        return Ok((named, are_flags));
    }
    // Label Studio's short export names the column after the project's own control.
    let choices = those(&|at| values(at).any(|cell| cell.text().starts_with("{\"choices\"")));
    if choices.len() == 1 {
        return Ok((choices, false));
    }
    let filled = those(&|at| values(at).next().is_some());
    if !facts.has_header && filled.len() == 1 {
        return Ok((filled, false));
    }
    let flags = those(&|at| !is_id_or_count(&names[at]) && values(at).next().is_some() && holds_flags(&at));
    if facts.has_header && flags.iter().any(|&at| values(at).any(|cell| flag(cell) == Some(true))) {
        return Ok((flags, true));
    }
    let own = if facts.is_own.contains(&true) { " (weitag's own tags are not taken for the truth)" } else { "" };
    Err(fail(format!("there is no label column{own}; the columns are"), &all))
}
