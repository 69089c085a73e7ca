//! The learning curve: how one setting does with fewer training rows.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256Plus;

use super::{Outcome, Plan, Run};
use crate::error::Result;
use crate::folds::Split;
use crate::progress::Progress;

/// An eighth of the rows, a quarter, and a half.
const DIVISORS: [usize; 3] = [8, 4, 2];
const FEWEST_ROWS: usize = 8;

pub struct CurvePoint {
    /// The mean over the splits.
    pub training_rows: usize,
    pub outcome: Outcome,
}

impl Plan {
    /// Ends with `whole`, the outcome on all the rows; each point has twice the rows of the one before.
    /// Every point is measured on the same test rows. Parts too small to learn from are left out.
    pub fn learning_curve(&self, whole: &Outcome, progress: &Progress) -> Result<Vec<CurvePoint>> {
        progress.start("measuring the learning curve", DIVISORS.len());
        let (mut plan, mut points) = (self.clone(), Vec::new());
        for divisor in DIVISORS {
            plan.splits = self.splits.iter().map(|split| self.thinned(split, divisor)).collect();
            let has_topic = |split: &Split| split.train.iter().any(|&row| !self.truth[row as usize].is_empty());
            if plan.fewest_training_rows() >= FEWEST_ROWS.max(whole.settings.r) && plan.splits.iter().all(has_topic) {
                let settings = std::slice::from_ref(&whole.settings);
                let outcomes = plan.run(settings, Run { keep_scores: true, deadline: None }, &Progress::default())?;
                points.extend(outcomes.into_iter().map(|outcome| plan.point(outcome)));
            }
            progress.advance(1);
        }
        points.push(self.point(whole.clone()));
        Ok(points)
    }

    /// The start of one seeded shuffle, so that each part holds the smaller ones.
    fn thinned(&self, split: &Split, divisor: usize) -> Split {
        let mut train = split.train.clone();
        train.shuffle(&mut Xoshiro256Plus::seed_from_u64(self.recipe.seed));
        train.truncate(split.train.len() / divisor);
        train.sort_unstable();
        Split { train, test: split.test.clone() }
    }

    fn point(&self, outcome: Outcome) -> CurvePoint {
        let rows: usize = self.splits.iter().map(|split| split.train.len()).sum();
        CurvePoint { training_rows: rows / self.splits.len(), outcome }
    }
}
