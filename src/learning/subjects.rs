//! What the built-in model takes each post to be about, which tells self-training of likenesses that a few
//! hundred labels cannot.

use crate::error::Result;
use crate::model::Model;
use crate::progress::Progress;
use crate::vectors::Sparse;

/// Beside a post's terms, which have the length 1.
const WEIGHT: f32 = 0.6;
const LEAST_PROBABILITY: f32 = 0.03;

/// A row for each cleaned post, and a column for each built-in topic.
pub fn built_in_subjects(cleaned: &[String], progress: &Progress) -> Result<Sparse> {
    let model = Model::built_in();
    let mut subjects = Sparse::default();
    for batch in cleaned.chunks(model.batch_size()) {
        let tagged = model.tag_cleaned(batch, progress)?;
        subjects.append(&Sparse::build(batch.len(), |at, row| {
            for (topic, &probability) in (0..).zip(tagged.scores(at)) {
                if probability > LEAST_PROBABILITY {
                    row.push((topic, WEIGHT * probability));
                }
            }
        }));
    }
    Ok(subjects)
}
