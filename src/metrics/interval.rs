//! 95% confidence intervals.

use serde::Serialize;

const NORMAL_95: f64 = 1.959_963_984_540_054;

/// An estimate and its 95% confidence interval. Whatever the rows do not define is NaN, and `null` in JSON.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Interval {
    /// The estimate.
    pub value: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    const UNDEFINED: Self = Self { value: f64::NAN, low: f64::NAN, high: f64::NAN };

    /// A value that is known.
    #[cfg(feature = "report")]
    pub(crate) fn exactly(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    pub(crate) fn normal(value: f64, standard_error: f64) -> Self {
        let margin = NORMAL_95 * standard_error;
        Self { value, low: value - margin, high: value + margin }
    }

    /// Wilson's score interval for a share of `trials`, which need not be a whole number.
    pub(crate) fn wilson(share: f64, trials: f64) -> Self {
        let spread = NORMAL_95.powi(2) / trials;
        let centre = (share + spread / 2.0) / (1.0 + spread);
        let margin = (spread * share * (1.0 - share) + spread.powi(2) / 4.0).sqrt() / (1.0 + spread);
        // Rounding must not leave a share of 0 or 1 outside its own interval.
        Self { value: share, low: (centre - margin).clamp(0.0, share), high: (centre + margin).clamp(share, 1.0) }
    }

    /// The interval of a function of the estimate. The function must not fall.
    pub(crate) fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self { value: rising(self.value), low: rising(self.low), high: rising(self.high) }
    }
}

/// Successes among trials that come in clusters, such as the labels of one post and of its copies.
#[derive(Clone, Copy, Default)]
pub struct Proportion {
    successes: f64,
    trials: f64,
    /// Over the clusters: the sums of successes², of successes · trials, and of trials².
    successes_squared: f64,
    products: f64,
    trials_squared: f64,
}

impl Proportion {
    pub fn add_cluster(&mut self, successes: usize, trials: usize) {
        let (successes, trials) = (successes as f64, trials as f64);
        self.successes += successes;
        self.trials += trials;
        self.successes_squared += successes * successes;
        self.products += successes * trials;
        self.trials_squared += trials * trials;
    }

    /// Wilson's interval at the effective number of trials.
    pub fn interval(&self) -> Interval {
        if self.trials == 0.0 {
            return Interval::UNDEFINED;
        }
        let share = self.successes / self.trials;
        Interval::wilson(share, self.trials / self.design_effect(share).max(1.0))
    }

    /// The variance of the ratio estimator, over what it would be for independent trials.
    fn design_effect(&self, share: f64) -> f64 {
        if share == 0.0 || share == 1.0 {
            // There is no variance to go by, so a cluster's trials are taken to fail or succeed together.
            return self.trials_squared / self.trials;
        }
        let residuals = self.successes_squared - 2.0 * share * self.products + share.powi(2) * self.trials_squared;
        residuals / (self.trials * share * (1.0 - share))
    }
}
