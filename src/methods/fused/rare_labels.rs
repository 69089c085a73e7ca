//! Raises the best scores of very rare labels, which would otherwise never be tags.
//!
//! The opinions rank such a label's rows well but score them all low, and too few are held out for the blend to
//! learn that. How often the label occurs is known, though, so about as many rows are made to pass the threshold.

use super::close_calls::SWAY;
use crate::archive::{Loaded, Reader, Writer, require};
use crate::labels::{LabelSet, label_counts};
use crate::methods::Rule;

/// A label is rare below this share of the labelled rows.
const RARE_SHARE: f32 = 0.003;
/// Fewer rows than this do not show what a label is.
const FEWEST_ROWS: u32 = 5;
/// A rare label is given up to this many times as often as it occurs.
const MOST_GENEROSITY: f32 = 2.0;
/// All the rare labels together are given to at most this share of the rows, which bounds the cost in micro-F1.
const MOST_TAGGED_SHARE: f32 = 0.005;
/// How fast the lift fades below the bar.
const FADING_POWER: i32 = 4;

#[derive(Default)]
pub struct Lifts {
    /// Each lifted label, with the probability that becomes the threshold.
    bars: Vec<(u32, f32)>,
    threshold: f32,
}

impl Lifts {
    /// From the probabilities of held-out rows, and the labels of all the labelled ones.
    pub fn fit(probabilities: &[Vec<f32>], truth: &[LabelSet], labels: usize, rule: &Rule) -> Self {
        let threshold = rule.first.max(rule.further);
        let mut rare = Vec::new();
        for (label, &count) in label_counts(truth, labels).iter().enumerate() {
            let share = count as f32 / truth.len() as f32;
            if count >= FEWEST_ROWS && share < RARE_SHARE {
                rare.push((label, share));
            }
        }
        let rare_share: f32 = rare.iter().map(|&(_, share)| share).sum();
        let generosity = (MOST_TAGGED_SHARE / rare_share).min(MOST_GENEROSITY);
        let mut bars = Vec::new();
        for (label, share) in rare {
            let tagged = (generosity * share * probabilities.len() as f32) as usize;
            if tagged == 0 {
                continue;
            }
            let mut scores: Vec<f32> = probabilities.iter().map(|row| row[label]).collect();
            let bar = *scores.select_nth_unstable_by(tagged - 1, |a, b| b.total_cmp(a)).1;
            if bar < threshold {
                bars.push((label as u32, bar));
            }
        }
        Self { bars, threshold }
    }

    /// Whether a slow opinion could move some label across its bar.
    pub fn has_close_call(&self, probabilities: &[f32]) -> bool {
        self.bars.iter().any(|&(label, bar)| (bar / SWAY..bar * SWAY).contains(&probabilities[label as usize]))
    }

    /// Keeps the order of each label's scores, and keeps them under the `ceiling`.
    pub fn apply(&self, probabilities: &mut [f32], ceiling: f32) {
        if ceiling <= self.threshold {
            return;
        }
        for &(label, bar) in &self.bars {
            let probability = &mut probabilities[label as usize];
            *probability = if *probability >= bar {
                self.threshold + (ceiling - self.threshold) * (*probability - bar) / (ceiling - bar)
            } else {
                probability.max(self.threshold * (*probability / bar).powi(FADING_POWER))
            };
        }
    }

    pub fn save(&self, mut out: Writer) {
        out.value("bars", &self.bars);
        out.value("threshold", self.threshold);
    }

    pub fn load(saved: Reader, labels: usize) -> Loaded<Self> {
        let lifts = Self { bars: saved.value("bars")?, threshold: saved.value("threshold")? };
        let is_sound = |&(label, bar): &(u32, f32)| (label as usize) < labels && bar > 0.0 && bar < lifts.threshold;
        require(lifts.threshold < 1.0 && lifts.bars.iter().all(is_sound))?;
        Ok(lifts)
    }

    pub fn is_empty(&self) -> bool {
        self.bars.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Label 0 is on 10 of 10,000 rows, and label 1 on the others. The scores of 0 rise to 0.05.
    fn lifts() -> Lifts {
        let truth: Vec<LabelSet> = (0..10_000).map(|row| vec![u32::from(row >= 10)]).collect();
        let probabilities: Vec<Vec<f32>> = (1..=5000).map(|rank| vec![rank as f32 * 1e-5, 0.1]).collect();
        Lifts::fit(&probabilities, &truth, 2, &Rule::new(0.3, 0.4, 0))
    }

    #[test]
    fn twice_a_rare_labels_share_of_the_rows_pass_in_their_order() {
        let (lifts, mut scores) = (lifts(), Vec::new());
        for rank in 1..=5000 {
            let mut probabilities = [rank as f32 * 1e-5, 0.1];
            lifts.apply(&mut probabilities, 1.0);
            assert_eq!(probabilities[1], 0.1);
            scores.push(probabilities[0]);
        }
        assert!(scores.is_sorted());
        assert_eq!(scores.iter().filter(|&&score| score >= 0.4).count(), 10);
    }

    #[test]
    fn no_score_is_lifted_past_the_ceiling() {
        let mut probabilities = [0.875, 0.0];
        lifts().apply(&mut probabilities, 0.875);
        assert!((probabilities[0] - 0.875).abs() < 1e-6);
    }
}
