//! The opinions that `fused` blends. A new one is a file here and a line in [`OPINIONS`].

mod base;
mod bayes;
mod keywords;
mod prior;
mod seeds;
mod svm;
mod vote;

pub use self::seeds::is_seed_frequency;
use super::inputs::Inputs;
use super::weights::Sums;
use crate::archive::{Loaded, Reader, Writer};
use crate::labels::best_two;
use crate::methods::Voter;
use crate::vectors::{Entry, Sparse};

pub static OPINIONS: &[OpinionKind] = &[
    svm::KIND,
    bayes::KIND,
    vote::KIND,
    prior::KIND,
    keywords::KIND,
    svm::INFERRED,
    bayes::INFERRED,
    seeds::KIND,
    base::KIND,
];

pub struct OpinionKind {
    /// Its name in a model's file.
    pub name: &'static str,
    pub learns_from: LearnsFrom,
    /// `None` if it is left out, or has nothing to learn from.
    pub fit: fn(&Inputs) -> Option<Fitted>,
    /// Given the number of labels.
    pub load: fn(Reader, usize) -> Loaded<Box<dyn Opinion>>,
}

/// What an opinion learns from, which decides how much say it has before the blend has seen any rows.
#[derive(Clone, Copy, PartialEq)]
pub enum LearnsFrom {
    Labels,
    InferredLabels,
    LabelsOrElseInferred,
    Seeds,
    BaseModel,
}

pub struct Fitted {
    pub opinion: Box<dyn Opinion>,
    /// If it is linear: for each label, the weights of terms, in half precision. Otherwise no rows.
    pub term_weights: Sparse,
}

/// Something that the blend is told about each label of a row.
pub struct Feature {
    pub name: &'static str,
    /// Its weight in the blend when there are too few rows to learn one.
    pub usual_weight: f32,
}

/// One way of judging how well each label fits a row.
pub trait Opinion: Send + Sync {
    fn features(&self) -> &'static [Feature];

    /// Whether it has weights in the panel's table.
    fn is_linear(&self) -> bool {
        false
    }

    /// If it is linear: each term's factor in [`Sums`], in half precision.
    fn term_factors(&self) -> &[f32] {
        &[]
    }

    /// Whether it takes so long that it is asked only where the others leave a close call.
    fn is_slow(&self) -> bool {
        false
    }

    /// Fills `features`, which starts as zeros: the first feature for every label, then the second, and so on.
    /// Only a linear opinion is given `sums`.
    fn judge(&self, row: &[Entry], sums: Sums, features: &mut [f32]);

    /// The training rows that it went by.
    fn voters(&self, _row: &[Entry]) -> Vec<Voter> {
        Vec::new()
    }

    fn save(&self, out: Writer);
}

/// Fills `leads` with each score's lead over the best of the other scores; 0 where there is no other.
#[inline]
fn leads_over_rest(scores: &[f32], leads: &mut [f32]) {
    let (best, mut second) = best_two(scores.iter().copied());
    if scores.len() < 2 {
        second = best;
    }
    for (lead, &score) in leads.iter_mut().zip(scores) {
        *lead = score - if score < best { best } else { second };
    }
}
