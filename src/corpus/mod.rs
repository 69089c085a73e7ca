//! Examples: posts or numeric rows, each with its labels or with none yet.

mod advice;
mod analysis;
mod built_in;
mod examples;
mod numeric;

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

pub use self::analysis::{Analysis, SharedAnalyser, TermSettings};
pub use self::built_in::built_in_posts;
pub use self::examples::{Examples, Items, check_later_post_lengths, check_post_lengths};
pub use self::numeric::Columns;
#[cfg(feature = "files")]
pub use self::numeric::{MAX_FEATURES, MAX_MAGNITUDE, NumericRow};
use crate::copies::PostHash;
use crate::error::{DataFault, Error, Result};
use crate::labels::{LabelSet, MAX_LABELS, label_counts, means_no_topic};
use crate::vectors::pick;
use crate::wording::excerpt;

/// Posts or numeric rows to learn from or to measure on. Each has labels, has no topic, or is not labelled yet.
///
/// The posts are cleaned and segmented once, however often they are trained on. Clones, and the corpora
/// that [`Corpus::with_labels`] makes, share that work.
///
/// ```
/// let corpus = weitag::Corpus::from_posts(["主队绝杀", "今天下雨", "火锅真好吃"])?
///     .with_labels([Some(vec!["体育"]), Some(vec![]), None])?;
/// assert_eq!((corpus.len(), corpus.labelled()), (3, 2));
/// # Ok::<(), weitag::Error>(())
/// ```
#[derive(Clone)]
pub struct Corpus {
    pub(crate) examples: Arc<Examples>,
    pub(crate) labels: Vec<String>,
    /// `None` for a row that is not labelled yet.
    pub(crate) truth: Vec<Option<LabelSet>>,
    /// The files that the rows came from, without their folders.
    pub(crate) files: Vec<String>,
}

impl Corpus {
    /// Posts as they were crawled, none of them labelled yet.
    ///
    /// # Errors
    ///
    /// If a post is over 1 MiB.
    pub fn from_posts(posts: impl IntoIterator<Item: Into<String>>) -> Result<Self> {
        let posts: Vec<String> = posts.into_iter().map(Into::into).collect();
        check_post_lengths(&posts)?;
        Ok(Self::unlabelled(Items::Posts(posts)))
    }

    /// Numeric rows, none of them labelled yet. Each lists its columns and their values, in any order.
    ///
    /// # Errors
    ///
    /// If a column is given twice or is past 4,194,303, or a value is not a number within ±1e15.
    pub fn from_numbers(rows: impl IntoIterator<Item = Vec<(u32, f32)>>) -> Result<Self> {
        let rows = numeric::checked_rows(rows)?;
        Ok(Self::unlabelled(Items::Numbers(Columns { width: rows.width() as u32, names: None }, rows)))
    }

    pub(crate) fn unlabelled(items: Items) -> Self {
        let truth = vec![None; items.len()];
        Self { examples: Arc::new(Examples::new(items)), labels: Vec::new(), truth, files: Vec::new() }
    }

    /// The same rows with these labels, in place of any that they had. `None` is "not labelled yet", and
    /// no label or `无` is "no topic". The labels are sorted by name.
    ///
    /// # Errors
    ///
    /// If there is not one item for each row, a label is blank or holds `|`, or there are over 5,000 labels.
    pub fn with_labels<L>(&self, rows: impl IntoIterator<Item = Option<L>>) -> Result<Self>
    where
        L: IntoIterator<Item: Into<String>>,
    {
        let rows: Vec<Option<Vec<String>>> =
            rows.into_iter().map(|row| row.map(|names| names.into_iter().map(Into::into).collect())).collect();
        if rows.len() != self.len() {
            let problem = format!("there are labels for {} rows, and {} rows", rows.len(), self.len());
            return Err(Error::unsuitable(DataFault::Mismatch, problem));
        }
        let names: BTreeSet<&String> = rows.iter().flatten().flatten().filter(|name| !means_no_topic(name)).collect();
        let labels: IndexSet<&str> = names.into_iter().map(String::as_str).collect();
        check_labels(&labels)?;
        Ok(Self {
            examples: self.examples.clone(),
            truth: rows.iter().map(|row| row.as_ref().map(|names| indexes_of(names, &labels))).collect(),
            labels: labels.into_iter().map(String::from).collect(),
            files: self.files.clone(),
        })
    }

    /// The same rows with `first` as the first labels, in that order, whether or not any row has them.
    ///
    /// # Errors
    ///
    /// If a label is blank or holds `|`, or there are then over 5,000 labels.
    pub fn with_label_order<T: AsRef<str>>(&self, first: &[T]) -> Result<Self> {
        let first = first.iter().map(AsRef::as_ref).filter(|name| !means_no_topic(name));
        let labels: IndexSet<&str> = first.chain(self.labels.iter().map(String::as_str)).collect();
        check_labels(&labels)?;
        let truth = (0..self.len()).map(|row| self.labels_of(row).map(|names| indexes_of(&names, &labels))).collect();
        Ok(Self {
            examples: self.examples.clone(),
            truth,
            labels: labels.into_iter().map(String::from).collect(),
            files: self.files.clone(),
        })
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.truth.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.truth.is_empty()
    }

    /// The number of rows that are labelled, with topics or with none.
    pub fn labelled(&self) -> usize {
        self.truth.iter().flatten().count()
    }

    /// The names of the labels.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// How many rows have each of [`Corpus::labels`].
    pub fn label_counts(&self) -> Vec<u32> {
        label_counts(self.truth.iter().flatten(), self.labels.len())
    }

    /// A row's labels; `None` if it is not labelled yet, or if there is no such row.
    pub fn labels_of(&self, row: usize) -> Option<Vec<&str>> {
        let set = self.truth.get(row)?.as_ref()?;
        Some(set.iter().map(|&label| self.labels[label as usize].as_str()).collect())
    }

    /// The posts as they were given; none if the rows are numeric.
    pub fn posts(&self) -> &[String] {
        self.examples.items.posts()
    }

    pub(crate) fn labelled_rows(&self) -> Vec<u32> {
        (0..self.len() as u32).filter(|&row| self.truth[row as usize].is_some()).collect()
    }

    pub(crate) fn unlabelled_rows(&self) -> Vec<u32> {
        (0..self.len() as u32).filter(|&row| self.truth[row as usize].is_none()).collect()
    }

    /// The unlabelled rows, less one for each labelled row of the same post. A sheet's posts are in its crawl too.
    pub(crate) fn other_unlabelled_rows(&self) -> Vec<u32> {
        let mut rows = self.unlabelled_rows();
        if self.posts().is_empty() || rows.is_empty() || rows.len() == self.len() {
            return rows;
        }
        let hash_of = |row: u32| PostHash::of(&self.posts()[row as usize]);
        let mut labelled = FxHashMap::<PostHash, usize>::default();
        for row in self.labelled_rows() {
            *labelled.entry(hash_of(row)).or_default() += 1;
        }
        rows.retain(|&row| match labelled.get_mut(&hash_of(row)) {
            Some(unmatched) if *unmatched > 0 => {
                *unmatched -= 1;
                false
            }
            _ => true,
        });
        rows
    }

    /// The labels of some rows, with none for a row that is not labelled yet.
    pub(crate) fn truth_of(&self, rows: &[u32]) -> Vec<LabelSet> {
        rows.iter().map(|&row| self.truth[row as usize].clone().unwrap_or_default()).collect()
    }

    pub(crate) fn names(&self, labels: &[u32]) -> Vec<String> {
        labels.iter().map(|&label| self.labels[label as usize].clone()).collect()
    }

    /// Some of the rows, as a corpus of their own with the same labels.
    pub(crate) fn select(&self, rows: &[u32]) -> Self {
        Self {
            examples: Arc::new(self.examples.select(rows)),
            labels: self.labels.clone(),
            truth: pick(&self.truth, rows),
            files: self.files.clone(),
        }
    }
}

impl fmt::Debug for Corpus {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Corpus").field("rows", &self.len()).field("labels", &self.labels).finish_non_exhaustive()
    }
}

fn indexes_of<T: AsRef<str>>(names: &[T], labels: &IndexSet<&str>) -> LabelSet {
    let mut set: LabelSet =
        names.iter().filter_map(|name| labels.get_index_of(name.as_ref())).map(|at| at as u32).collect();
    set.sort_unstable();
    set.dedup();
    set
}

fn check_labels(labels: &IndexSet<&str>) -> Result<()> {
    if labels.len() > MAX_LABELS {
        let problem = format!("there are over {MAX_LABELS} distinct labels, which is the limit");
        return Err(Error::unsuitable(DataFault::PastLimit, problem));
    }
    if let Some(label) = labels.iter().find(|label| label.trim().is_empty() || label.contains('|')) {
        let label = excerpt(label, 30);
        let problem = format!("the label \"{label}\" is blank or holds a |; give each label as an item of its own");
        return Err(Error::unsuitable(DataFault::BadLabel, problem));
    }
    Ok(())
}
