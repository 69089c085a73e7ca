//! Labels that deserve a second look before training.

use unicode_normalization::UnicodeNormalization;

use super::Corpus;
use crate::wording::{counted, listing};

const RARE: u32 = 3;
const MOST_MISSPELLINGS: usize = 10;

struct Label<'a> {
    name: &'a str,
    /// In one width and case.
    folded: String,
    rows: u32,
}

#[derive(Default)]
pub struct Advice {
    /// Of labels that seem to be meant as one of the topics, and would become topics of their own.
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
}

impl Corpus {
    /// A sentence for each label that looks like a misspelling of another, and one for the rare ones.
    pub fn label_advice(&self) -> Vec<String> {
        self.advice_for_topics(&[]).notes
    }

    /// `topics` are those of seeds, or of a model to start from.
    pub(crate) fn advice_for_topics(&self, topics: &[String]) -> Advice {
        let mut labels = Vec::new();
        for (name, rows) in self.labels.iter().zip(self.label_counts()).filter(|&(_, rows)| rows > 0) {
            labels.push(Label { name, folded: folded(name), rows });
        }
        let mut advice = Advice::default();
        for label in &labels {
            if advice.warnings.len() + advice.notes.len() == MOST_MISSPELLINGS {
                break;
            }
            match misspelt_topic(label, topics) {
                Some(warning) => advice.warnings.push(warning),
                None => advice.notes.extend(misspelling(label, &labels)),
            }
        }
        let rare: Vec<&str> = labels.iter().filter(|label| label.rows < RARE).map(|label| label.name).collect();
        if !rare.is_empty() {
            advice.notes.push(format!("rare labels, with fewer than {RARE} rows to learn from: {}", listing(rare)));
        }
        advice
    }
}

fn folded(name: &str) -> String {
    name.nfkc().flat_map(char::to_lowercase).collect()
}

fn misspelt_topic(label: &Label, topics: &[String]) -> Option<String> {
    if topics.iter().any(|topic| topic == label.name) {
        return None;
    }
    let close = topics.iter().filter(|topic| label.is_close_to(&folded(topic)));
    let meant = close.min_by_key(|topic| strsim::osa_distance(&label.folded, &folded(topic)))?;
    Some(format!(
        "the label {} is none of the given topics, so it becomes a new one; if you meant {meant}, correct it",
        label.described()
    ))
}

fn misspelling(label: &Label, all: &[Label]) -> Option<String> {
    let meant = all.iter().filter(|other| label.may_be_meant_as(other)).max_by_key(|other| other.rows)?;
    Some(format!("the label {} may be a misspelling of {}", label.described(), meant.described()))
}

impl Label<'_> {
    fn may_be_meant_as(&self, other: &Self) -> bool {
        if (other.rows, other.name) <= (self.rows, self.name) {
            return false;
        }
        self.folded == other.folded || self.is_slip_of(other)
    }

    /// A rare label one keystroke from a far commoner one.
    fn is_slip_of(&self, other: &Self) -> bool {
        self.rows < RARE && other.rows >= 3 * self.rows && self.is_one_keystroke_from(&other.folded)
    }

    /// A topic's folded name, cut short, drawn out or mistyped.
    fn is_close_to(&self, topic: &str) -> bool {
        let is_end_of = |part: &str, whole: &str| whole.starts_with(part) || whole.ends_with(part);
        let is_cut_or_drawn_out = is_end_of(&self.folded, topic) || is_end_of(topic, &self.folded);
        // Many words of two characters share one, as 教育 and 体育 do.
        let may_be_mistyped = self.rows < RARE || self.folded.chars().count() > 2;
        self.folded == topic
            || is_cut_or_drawn_out && !self.is_numbered()
            || may_be_mistyped && self.is_one_keystroke_from(topic)
    }

    /// Numbered labels and single characters are all that near one another, and do not count.
    fn is_one_keystroke_from(&self, other: &str) -> bool {
        !self.is_numbered()
            && self.folded.chars().count().max(other.chars().count()) > 1
            && strsim::osa_distance(&self.folded, other) == 1
    }

    fn is_numbered(&self) -> bool {
        self.folded.contains(|c: char| c.is_ascii_digit())
    }

    fn described(&self) -> String {
        format!("{} ({})", self.name, counted(self.rows as usize, "row"))
    }
}
