//! The rows whose tags a slow opinion could change.

use std::ops::Range;

use crate::archive::{Loaded, Reader, Writer};
use crate::labels::best_two;
use crate::methods::Rule;

/// The slow opinions seldom multiply or divide a label's odds by more than this.
pub const SWAY: f32 = 2.0;

pub struct CloseCalls {
    /// A probability in this range could end on either side of a threshold.
    doubtful: Range<f32>,
    /// Whether the top label is a tag however unlikely, so that it matters which one that is.
    always_tags: bool,
}

impl CloseCalls {
    /// Under the rule that was learnt. A user's own limits play no part, or they would change the scores.
    pub fn of(rule: &Rule) -> Self {
        let always_tags = rule.min_tags > 0;
        let first = if always_tags { rule.further } else { rule.first };
        let doubtful = swayed(first.min(rule.further), SWAY.recip())..swayed(first.max(rule.further), SWAY);
        Self { doubtful, always_tags }
    }

    /// Whether a row with these probabilities of the topics is one.
    #[inline]
    pub fn include(&self, probabilities: &[f32]) -> bool {
        let (top, second) = best_two(probabilities.iter().copied().chain([0.0]));
        if self.always_tags && swayed(second, SWAY * SWAY) > top && top < self.doubtful.end {
            return true;
        }
        // A top label that is always a tag has no threshold to pass.
        let is_judged = |probability: f32| !self.always_tags || probability <= second;
        probabilities.iter().any(|&probability| self.doubtful.contains(&probability) && is_judged(probability))
    }

    pub fn save(&self, mut out: Writer) {
        out.value("from", self.doubtful.start);
        out.value("to", self.doubtful.end);
        out.value("always_tags", self.always_tags);
    }

    pub fn load(saved: Reader) -> Loaded<Self> {
        Ok(Self { doubtful: saved.value("from")?..saved.value("to")?, always_tags: saved.value("always_tags")? })
    }
}

/// The probability whose odds are `factor` times those of this one.
#[inline]
fn swayed(probability: f32, factor: f32) -> f32 {
    probability * factor / (1.0 + probability * (factor - 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_close_call_is_near_a_threshold_of_the_rule() {
        // Odds of 1, so from a third to two thirds.
        let even = CloseCalls::of(&Rule::new(0.5, 0.5, 0));
        assert!(even.include(&[0.35, 0.0]) && even.include(&[0.9, 0.65]));
        assert!(!even.include(&[0.3, 0.3]) && !even.include(&[0.9, 0.7]));
        // Odds of 4, so from two thirds to eight ninths.
        let strict = CloseCalls::of(&Rule::new(0.8, 0.8, 0));
        assert!(strict.include(&[0.88, 0.0]) && !strict.include(&[0.65, 0.9]));
    }

    #[test]
    fn a_top_label_that_is_always_a_tag_is_in_doubt_only_against_a_rival() {
        let calls = CloseCalls::of(&Rule::new(0.5, 0.5, 1));
        assert!(calls.include(&[0.1, 0.08]) && calls.include(&[0.9, 0.4]));
        assert!(!calls.include(&[0.5, 0.1]) && !calls.include(&[0.1, 0.01]));
    }
}
