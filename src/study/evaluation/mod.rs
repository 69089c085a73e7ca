//! One setting's tags on the test rows, and what can be read from them.

mod accuracy;
mod bootstrap;
mod design;
mod mistakes;
mod outcome;
mod test_rows;

use std::fmt;
use std::sync::Arc;

pub use self::accuracy::{Accuracy, LabelAccuracy, TagAccuracy};
pub use self::bootstrap::Intervals;
pub use self::design::{Design, Protocol};
pub use self::mistakes::{Confusion, Mislabel};
pub use self::outcome::{Outcome, sort_best_first};
pub use self::test_rows::{TestRows, labelled_part};
use crate::copies::Signatures;
use crate::corpus::Corpus;
use crate::error::Result;
use crate::methods::Scored;
use crate::metrics::{Metric, Tally};
use crate::model::{Model, Origin, TrainingText};
use crate::progress::Progress;
use crate::wording::listing;

/// How one setting, or a finished model, did on each test row.
#[derive(Clone)]
pub struct Evaluation {
    pub(super) test: Arc<TestRows>,
    pub(super) outcome: Outcome,
    /// For each fold.
    pub(super) scored: Vec<Scored>,
}

/// What became of one test row.
struct TaggedRow<'a> {
    /// Its place among the test rows.
    row: usize,
    scores: &'a [f32],
    tags: &'a [u32],
    truth: &'a [u32],
}

impl Evaluation {
    /// Measures a model on the labelled rows of `test`, and notes how many of them it was trained on.
    ///
    /// # Errors
    ///
    /// If no row is labelled, and as for [`Model::tag_corpus`].
    pub fn of_model(model: &Model, test: &Corpus, progress: &Progress) -> Result<Self> {
        let mut test = TestRows::held_out(test, &model.labels, model.seed())?;
        let scored = vec![model.tag_corpus(&test.corpus, progress)?.scored];
        test.warn_of_unseen_labels(|label| model.classifier.priors.counts.get(label).is_some_and(|&n| n > 0), progress);
        let has_twin = training_posts(&model.origin)?.map(|training| test.count_twins(&training, progress));
        if has_twin.is_none() {
            progress.note(
                "twins (near copies) of the test rows in training cannot be counted, as this model is too old to \
                 have recorded its rows; train it again",
            );
        }
        test.design.protocol = Protocol::FinishedModel;
        let evaluation = Self { outcome: test.outcome(model.parameters(), &scored), test: Arc::new(test), scored };
        evaluation.note_clusters(progress);
        if let Some(has_twin) = has_twin {
            evaluation.note_f1_without_twins(&has_twin, progress);
        }
        Ok(evaluation)
    }

    /// The shares' report leaves these rows out, so that one sheet has two accuracies.
    fn note_f1_without_twins(&self, has_twin: &[bool], progress: &Progress) {
        if !has_twin.contains(&true) || !has_twin.contains(&false) {
            return;
        }
        let mut tally = Tally::new(self.test.corpus.labels.len());
        for row in self.rows().filter(|row| !has_twin[row.row]) {
            tally.add(row.scores, row.tags, row.truth);
        }
        progress.note(format!(
            "the figures include those rows, and a report of shares leaves them out: micro-F1 is then {:.3}",
            tally.figures()[Metric::MicroF1]
        ));
    }

    /// What it was measured on.
    pub fn design(&self) -> &Design {
        &self.test.design
    }

    /// Its parameters and figures.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    fn rows_of(&self, fold: usize) -> impl Iterator<Item = TaggedRow<'_>> {
        let scored = &self.scored[fold];
        self.test.folds[fold].iter().enumerate().map(move |(at, &row)| TaggedRow {
            row: row as usize,
            scores: scored.row(at),
            tags: &scored.tags[at],
            truth: &self.test.truth[row as usize],
        })
    }

    fn rows(&self) -> impl Iterator<Item = TaggedRow<'_>> {
        (0..self.scored.len()).flat_map(|fold| self.rows_of(fold))
    }

    /// The rows in their groups of near copies, which are not independent of one another.
    fn grouped<'a>(&self, rows: impl Iterator<Item = TaggedRow<'a>>) -> Vec<Vec<TaggedRow<'a>>> {
        let group_of = self.test.corpus.examples.groups();
        let mut groups = std::collections::BTreeMap::<u32, Vec<TaggedRow>>::new();
        for row in rows {
            groups.entry(group_of[row.row]).or_default().push(row);
        }
        groups.into_values().collect()
    }

    /// Uneven clusters are the usual reason why `aml` does badly.
    pub(super) fn note_clusters(&self, progress: &Progress) {
        for (scored, fold) in self.scored.iter().zip(1..).filter(|(scored, _)| scored.cluster_sizes.len() > 1) {
            let fold = if self.scored.len() > 1 { format!(", fold {fold}") } else { String::new() };
            let sizes = listing(scored.cluster_sizes.iter().map(usize::to_string));
            let mut note = format!("aml{fold}: training clusters of {sizes} rows");
            for (size, cluster) in &scored.matches {
                note += &format!("; {size} test rows take cluster {}", cluster + 1);
            }
            progress.note(note);
        }
    }
}

impl fmt::Debug for Evaluation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Evaluation").field("outcome", &self.outcome).finish_non_exhaustive()
    }
}

/// A model of format 1 has no signatures, but may have its posts.
pub(super) fn training_posts(origin: &Origin) -> Result<Option<Signatures>> {
    let corpus = match (origin.labelled_posts(), &origin.text) {
        (Some(signatures), _) => return Ok(Some(signatures)),
        (None, TrainingText::NotKept) => return Ok(None),
        (None, TrainingText::Kept(posts)) => Corpus::from_posts(posts)?,
        (None, TrainingText::BuiltIn) => Corpus::built_in(),
    };
    Ok(Some(signatures_of(&corpus)))
}

pub fn signatures_of(corpus: &Corpus) -> Signatures {
    let rows: Vec<u32> = (0..corpus.len() as u32).collect();
    corpus.examples.signatures(&rows).into_iter().flatten().collect()
}
