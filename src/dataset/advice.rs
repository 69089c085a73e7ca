//! Labels that deserve a second look before training.

use unicode_normalization::UnicodeNormalization;

use super::{Dataset, label_counts};
use crate::progress::{counted, listing};

const RARE: u32 = 3;
const MOST_MISSPELLINGS: usize = 10;

/// A sentence for each label that looks like a misspelling of another, and one for the rare ones.
pub fn label_advice(dataset: &Dataset) -> Vec<String> {
    let counts = label_counts(&dataset.truth, dataset.labels.len());
    let folded: Vec<String> =
        dataset.labels.iter().map(|label| label.nfkc().flat_map(char::to_lowercase).collect()).collect();
    let used: Vec<usize> = (0..counts.len()).filter(|&label| counts[label] > 0).collect();
    let resembles = |label: usize, other: usize| {
        let (a, b) = (&folded[label], &folded[other]);
        let is_slip = || {
            let is_numbered = a.contains(|c: char| c.is_ascii_digit());
            counts[label] < RARE
                && counts[other] >= 3 * counts[label]
                && !is_numbered
                && a.chars().count().max(b.chars().count()) > 1
        };
        (counts[other], other) > (counts[label], label) && (a == b || is_slip() && strsim::osa_distance(a, b) == 1)
    };
    let misspelling = |&label: &usize| {
        let meant = used.iter().copied().filter(|&other| resembles(label, other)).max_by_key(|&other| counts[other])?;
        let described =
            |label: usize| format!("{} ({})", dataset.labels[label], counted(counts[label] as usize, "row"));
        Some(format!("the label {} may be a misspelling of {}", described(label), described(meant)))
    };
    let mut advice: Vec<String> = used.iter().filter_map(misspelling).take(MOST_MISSPELLINGS).collect();
    let rare: Vec<&String> =
        used.iter().filter(|&&label| counts[label] < RARE).map(|&label| &dataset.labels[label]).collect();
    if !rare.is_empty() {
        advice.push(format!("rare labels, with fewer than {RARE} rows to learn from: {}", listing(rare)));
    }
    advice
}
