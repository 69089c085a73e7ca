//! The rule for tags that gives held-out rows the best micro-F1.

use crate::dataset::LabelSet;
use crate::methods::Rule;

/// What is used when nothing can be learnt. For calibrated scores the best threshold is half the best F1.
const USUAL: f32 = 0.4;
/// A threshold a tenth away from the usual one has to win this many more rows' worth of F1.
const RESISTANCE: f64 = 0.5;

/// Scores with whether they were right.
type Decisions = Vec<(f32, bool)>;

pub fn learn(probabilities: &[Vec<f32>], truth: &[LabelSet], has_no_topic: bool) -> Rule {
    let (mut firsts, mut further) = (Decisions::new(), Decisions::new());
    for (scores, set) in probabilities.iter().zip(truth) {
        let top = (0..scores.len()).rev().max_by(|&a, &b| scores[a].total_cmp(&scores[b]));
        for (label, &score) in scores.iter().enumerate() {
            let decisions = if Some(label) == top { &mut firsts } else { &mut further };
            if score > 0.1 || Some(label) == top {
                decisions.push((score, set.contains(&(label as u32))));
            }
        }
    }
    let actual: usize = truth.iter().map(Vec::len).sum();
    let candidates = |decisions: &Decisions| {
        (8..=30)
            .map(|step| step as f32 / 50.0)
            .map(|threshold| (threshold, passing(decisions, threshold)))
            .collect::<Vec<_>>()
    };
    let first_candidates = if has_no_topic { candidates(&firsts) } else { vec![(USUAL, passing(&firsts, 0.0))] };
    let further_candidates = candidates(&further);
    let merit = |&(&(first, (hits, given)), &(further, (more_hits, more_given))): &(
        &(f32, (usize, usize)),
        &(f32, (usize, usize)),
    )| {
        let f1 = 2.0 * (hits + more_hits) as f64 / (actual + given + more_given).max(1) as f64;
        f1 * actual as f64 - RESISTANCE * f64::from((first - USUAL).powi(2) + (further - USUAL).powi(2)) * 100.0
    };
    let pairs =
        first_candidates.iter().flat_map(|first| further_candidates.iter().map(move |further| (first, further)));
    let (first, further) = pairs
        .max_by(|a, b| merit(a).total_cmp(&merit(b)))
        .map_or((USUAL, USUAL), |(first, further)| (first.0, further.0));
    if has_no_topic { Rule::new(first, further, 0) } else { Rule::new(further, further, 1) }
}

/// How many decisions from `threshold` on were right, and how many there were.
fn passing(decisions: &Decisions, threshold: f32) -> (usize, usize) {
    let passed = decisions.iter().filter(|(score, _)| *score >= threshold);
    (passed.clone().filter(|(_, is_right)| *is_right).count(), passed.count())
}
