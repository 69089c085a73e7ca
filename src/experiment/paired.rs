//! Whether one setting beats another by more than the luck of the rows that were measured.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256Plus;
use rayon::prelude::*;

use super::{Outcome, Plan};
use crate::metrics::{Figures, Metric, Tally};

const RESAMPLES: u64 = 1000;
/// Rows are drawn in blocks, so that the cost does not grow with their number.
const BLOCKS: usize = 200;
const FEWEST_BLOCKS_PER_SPLIT: usize = 10;
const NORMAL_95: f64 = 1.96;

/// A difference and its 95% confidence interval, whose ends are NaN if the rows are too few.
#[derive(Debug, Clone, Copy)]
pub struct Interval {
    pub difference: f64,
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub fn excludes_zero(self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }

    /// Turned so that more is better.
    pub fn as_gain(self, metric: Metric) -> Self {
        if metric.higher_is_better() {
            self
        } else {
            Self { difference: -self.difference, low: -self.high, high: -self.low }
        }
    }
}

impl Plan {
    /// `outcome` minus `baseline` on each metric, ± 1.96 standard errors of a paired bootstrap
    /// within each split. Both must have kept their scores.
    pub fn paired_differences(&self, outcome: &Outcome, baseline: &Outcome) -> [Interval; 7] {
        let blocks: Vec<Vec<[Tally; 2]>> =
            (0..self.splits.len()).map(|split| self.block_tallies(split, [outcome, baseline])).collect();
        let resample = |number: u64| {
            let mut random = Xoshiro256Plus::seed_from_u64(self.recipe.seed.wrapping_add(number));
            let folds: Vec<[Figures; 2]> = blocks.iter().map(|blocks| self.draw(blocks, &mut random)).collect();
            let mean = |side: usize| Figures::mean_and_sd(&folds.iter().map(|fold| fold[side]).collect::<Vec<_>>()).0;
            minus(mean(0), mean(1))
        };
        let resamples = if blocks.iter().all(|blocks| blocks.len() > 1) { RESAMPLES } else { 0 };
        let resampled: Vec<Figures> = (0..resamples).into_par_iter().map(resample).collect();
        let errors = Figures::mean_and_sd(&resampled).1.unwrap_or(Figures([f64::NAN; 7]));
        let differences = minus(outcome.mean(), baseline.mean());
        Metric::ALL.map(|metric| {
            let (difference, margin) = (differences[metric], NORMAL_95 * errors[metric]);
            Interval { difference, low: difference - margin, high: difference + margin }
        })
    }

    /// Deals a split's test rows to blocks at random, near copies together.
    fn block_tallies(&self, split: usize, outcomes: [&Outcome; 2]) -> Vec<[Tally; 2]> {
        let rows = &self.splits[split].test;
        let group = |at: usize| self.groups[rows[at] as usize];
        let mut places: Vec<usize> = (0..rows.len()).collect();
        places.sort_by_key(|&at| group(at));
        let mut groups: Vec<&[usize]> = places.chunk_by(|&a, &b| group(a) == group(b)).collect();
        groups.shuffle(&mut Xoshiro256Plus::seed_from_u64(self.recipe.seed));
        let count = (BLOCKS / self.splits.len()).max(FEWEST_BLOCKS_PER_SPLIT).min(groups.len());
        let tally = |block: usize, outcome: &Outcome| {
            let (mut tally, scored) = (Tally::new(self.labels.len()), &outcome.scored[split]);
            for &at in groups.iter().skip(block).step_by(count).copied().flatten() {
                tally.add(scored.row(at), &scored.tags[at], &self.truth[rows[at] as usize]);
            }
            tally
        };
        (0..count).map(|block| outcomes.map(|outcome| tally(block, outcome))).collect()
    }

    /// Draws one block fewer than there are, which leaves the variance unbiased (Rao and Wu, 1988).
    fn draw(&self, blocks: &[[Tally; 2]], random: &mut impl Rng) -> [Figures; 2] {
        let mut sums = [(); 2].map(|()| Tally::new(self.labels.len()));
        for _ in 1..blocks.len() {
            let block = &blocks[random.gen_range(0..blocks.len() as u32) as usize];
            sums.iter_mut().zip(block).for_each(|(sum, tally)| sum.merge(tally));
        }
        sums.map(|sum| sum.figures())
    }
}

fn minus(ours: Figures, theirs: Figures) -> Figures {
    Figures(Metric::ALL.map(|metric| ours[metric] - theirs[metric]))
}
