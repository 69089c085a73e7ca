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
    let candidates =
        |decisions: &Decisions| (8..=30).map(|step| Cut::at(step as f32 / 50.0, decisions)).collect::<Vec<_>>();
    let always = Cut { threshold: USUAL, ..Cut::at(0.0, &firsts) };
    let (first_cuts, further_cuts) =
        (if has_no_topic { candidates(&firsts) } else { vec![always] }, candidates(&further));
    let merit = |(first, further): &(&Cut, &Cut)| {
        let f1 = 2.0 * (first.hits + further.hits) as f64 / (actual + first.given + further.given).max(1) as f64;
        let strangeness = (first.threshold - USUAL).powi(2) + (further.threshold - USUAL).powi(2);
        f1 * actual as f64 - RESISTANCE * f64::from(strangeness) * 100.0
    };
    let pairs = first_cuts.iter().flat_map(|first| further_cuts.iter().map(move |further| (first, further)));
    let best = pairs.max_by(|a, b| merit(a).total_cmp(&merit(b)));
    let (first, further) = best.map_or((USUAL, USUAL), |(first, further)| (first.threshold, further.threshold));
    if has_no_topic { Rule::new(first, further, 0) } else { Rule::new(further, further, 1) }
}

/// How many tags a threshold gives, and how many of them are right.
struct Cut {
    threshold: f32,
    given: usize,
    hits: usize,
}

impl Cut {
    fn at(threshold: f32, decisions: &Decisions) -> Self {
        let passed = decisions.iter().filter(|(score, _)| *score >= threshold);
        Self { threshold, given: passed.clone().count(), hits: passed.filter(|(_, is_right)| *is_right).count() }
    }
}
