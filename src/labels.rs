//! Labels: their names, and the sets of them that rows have.

/// How weitag writes "no topic".
pub const NO_TOPIC: &str = "无";

/// The most labels that a model may have. More usually means that the wrong column was read.
pub const MAX_LABELS: usize = 5000;

/// The labels of one row, as ascending indexes into a list of names.
pub type LabelSet = Vec<u32>;

pub fn means_no_topic(label: &str) -> bool {
    [NO_TOPIC, "無", "无标签", "無標籤", "无主题"].contains(&label) || label.eq_ignore_ascii_case("none")
}

/// The names of some labels, as a `tags` cell holds them.
pub fn join_labels(names: &[String], set: &[u32]) -> String {
    let mut joined = String::new();
    for &label in set {
        if !joined.is_empty() {
            joined.push('|');
        }
        joined.push_str(&names[label as usize]);
    }
    joined
}

/// The names of a row's labels, as a label cell holds them: `无` if there are none.
#[cfg(feature = "files")]
pub fn label_text<T: std::borrow::Borrow<str>>(names: &[T]) -> String {
    if names.is_empty() { NO_TOPIC.into() } else { names.join("|") }
}

/// How many rows have each of `labels` labels.
pub fn label_counts<'a>(truth: impl IntoIterator<Item = &'a LabelSet>, labels: usize) -> Vec<u32> {
    let mut counts = vec![0; labels];
    for &label in truth.into_iter().flatten() {
        counts[label as usize] += 1;
    }
    counts
}

/// Sorts labels best first. Equal scores keep their order.
pub fn sort_by_score(labels: &mut [u32], scores: &[f32]) {
    // Adding 0 makes −0 equal to 0.
    labels.sort_by(|&a, &b| (scores[b as usize] + 0.0).total_cmp(&(scores[a as usize] + 0.0)));
}

/// The highest score and the next; minus infinity for one that is missing.
#[inline]
pub fn best_two(scores: impl IntoIterator<Item = f32>) -> (f32, f32) {
    let (mut best, mut second) = (f32::NEG_INFINITY, f32::NEG_INFINITY);
    for score in scores {
        second = second.max(best.min(score));
        best = best.max(score);
    }
    (best, second)
}
