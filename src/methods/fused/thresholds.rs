//! The rule for tags that gives held-out rows the best micro-F1.

use rayon::prelude::*;

use crate::labels::{LabelSet, label_counts, sort_by_score};
use crate::methods::Rule;

/// What is used when nothing can be learnt. For calibrated scores the best threshold is half the best F1.
const USUAL: f32 = 0.4;
/// The thresholds tried, in fiftieths.
const STEPS: std::ops::RangeInclusive<u8> = 8..=30;
const LOWEST: f32 = *STEPS.start() as f32 / 50.0;
/// A threshold a tenth away from the usual one has to win this many more rows' worth of F1.
const PENALTY: f64 = 0.5;
/// And this many for each unit of the root of the rows, as luck grows with that.
const PENALTY_FOR_NOISE: f64 = 0.04;
/// Where no real row shows what "no topic" is like: the share of the rows with a topic that may go untagged,
const USUALLY_LOST: f32 = 0.02;
/// unless that would tag labels less likely than this,
const LOW_THRESHOLD: f32 = 0.035;
/// which is done only to keep the loss to this share,
const MOST_LOST: f32 = 0.08;
/// and never below this.
const LEAST_THRESHOLD: f32 = 0.01;

/// How many tags the training rows show that a post may have.
#[derive(Clone, Copy)]
pub struct RuleFamily {
    pub allows_none: bool,
    /// Two labels that never occur together are a yes and a no.
    pub is_either_or: bool,
}

impl RuleFamily {
    pub fn of(truth: &[LabelSet], labels: usize, allows_none: bool) -> Self {
        let has_both = labels == 2 && !label_counts(truth, labels).contains(&0);
        Self { allows_none, is_either_or: has_both && truth.iter().all(|set| set.len() < 2) }
    }

    /// The rules worth trying.
    fn rules(self) -> Vec<Rule> {
        let thresholds = STEPS.map(|step| f32::from(step) / 50.0);
        let mut rules = Vec::new();
        for further in thresholds.clone() {
            if self.allows_none {
                rules.extend(thresholds.clone().map(|first| Rule::new(first, further, 0)));
            } else {
                rules.push(Rule::new(further, further, 1));
            }
        }
        if self.is_either_or {
            for rule in &mut rules {
                rule.max_tags = 1;
            }
        }
        rules
    }
}

/// A row's labels that some rule could give, best first: each one's score, and whether it is true.
type Ranking = Vec<(f32, bool)>;

pub fn learn(probabilities: &[Vec<f32>], truth: &[LabelSet], family: RuleFamily) -> Rule {
    let rankings: Vec<Ranking> = probabilities.iter().zip(truth).map(|(scores, set)| ranking(scores, set)).collect();
    let actual = truth.iter().map(Vec::len).sum();
    let rated: Vec<(f64, Rule)> =
        family.rules().into_par_iter().map(|rule| (objective(&rule, &rankings, actual), rule)).collect();
    rated.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are rules to try").1
}

/// The highest threshold for the top label that nearly all the rows with a topic pass.
pub fn keeping_nearly_all(probabilities: &[Vec<f32>], truth: &[LabelSet]) -> f32 {
    let with_topic = probabilities.iter().zip(truth).filter(|(_, set)| !set.is_empty());
    let mut tops: Vec<f32> = with_topic.map(|(scores, _)| scores.iter().copied().fold(0.0, f32::max)).collect();
    tops.sort_by(f32::total_cmp);
    let losing = |share: f32| tops.get((share * tops.len() as f32) as usize).copied().unwrap_or(USUAL);
    losing(USUALLY_LOST).max(LOW_THRESHOLD.min(losing(MOST_LOST))).max(LEAST_THRESHOLD)
}

fn ranking(scores: &[f32], truth: &LabelSet) -> Ranking {
    let least = scores.iter().copied().fold(0.0, f32::max).min(LOWEST);
    let mut labels: Vec<u32> = (0..scores.len() as u32).filter(|&label| scores[label as usize] >= least).collect();
    sort_by_score(&mut labels, scores);
    labels.iter().map(|label| (scores[*label as usize], truth.contains(label))).collect()
}

/// The micro-F1 in rows' worth, less a penalty for straying from the usual thresholds.
fn objective(rule: &Rule, rankings: &[Ranking], actual: usize) -> f64 {
    let (mut given, mut hits) = (0, 0);
    for ranking in rankings {
        for (_, &(_, is_true)) in (0..).zip(ranking).take_while(|&(place, &(score, _))| rule.passes(place, score)) {
            given += 1;
            hits += usize::from(is_true);
        }
    }
    let f1 = 2.0 * hits as f64 / (actual + given).max(1) as f64;
    let first = if rule.min_tags > 0 { USUAL } else { rule.first };
    let squared_tenths = 100.0 * ((first - USUAL).powi(2) + (rule.further - USUAL).powi(2));
    f1 * actual as f64 - (PENALTY + PENALTY_FOR_NOISE * (actual as f64).sqrt()) * f64::from(squared_tenths)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_further_tag_counts_only_if_the_first_is_given() {
        // The second label is right in rows whose first is wrong. A first threshold above 0.3 would
        // drop the wrong tags, but the right ones would go with them.
        let mut probabilities = vec![vec![0.3, 0.25, 0.0]; 300];
        let mut truth = vec![vec![1]; 300];
        probabilities.push(vec![0.0; 3]);
        truth.push(Vec::new());
        let rule = learn(&probabilities, &truth, RuleFamily::of(&truth, 3, true));
        let mut tags = Vec::new();
        rule.choose(&probabilities[0], &mut tags);
        assert_eq!(tags, [0, 1]);
    }
}
