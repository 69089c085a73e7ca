//! Scores to tags.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// The user's changes to a method's own rule.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Overrides {
    pub threshold: Option<f32>,
    pub min_tags: Option<usize>,
    pub max_tags: Option<usize>,
}

impl Overrides {
    pub fn checked(self) -> Result<Self> {
        match self {
            Self { threshold: Some(value), .. } if !(0.0..=1.0).contains(&value) => {
                Err(Error::option("--threshold", format!("{value} is not allowed; it has to be from 0 to 1")))
            }
            Self { max_tags: Some(0), .. } => {
                Err(Error::option("--max-tags", "0 is not allowed; it has to be at least 1"))
            }
            Self { min_tags: Some(least), max_tags: Some(most), .. } if least > most => {
                Err(Error::option("--min-tags", format!("{least} is more than --max-tags {most}")))
            }
            _ => Ok(self),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    /// The score that the top label needs.
    pub first: f32,
    /// The score that any further label needs.
    pub further: f32,
    pub min_tags: u32,
    pub max_tags: u32,
}

impl Rule {
    pub fn new(first: f32, further: f32, min_tags: u32) -> Self {
        Self { first, further, min_tags, max_tags: u32::MAX }
    }

    pub fn with(mut self, overrides: Overrides) -> Self {
        let narrow = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
        if let Some(threshold) = overrides.threshold {
            (self.first, self.further, self.min_tags) = (threshold, threshold, 0);
        }
        if let Some(least) = overrides.min_tags.map(narrow) {
            (self.min_tags, self.max_tags) = (least, self.max_tags.max(least));
        }
        self.max_tags = overrides.max_tags.map_or(self.max_tags, narrow);
        self
    }

    /// Fills `tags` with the chosen labels, best first.
    pub fn choose(&self, scores: &[f32], tags: &mut Vec<u32>) {
        let top = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        let least = if self.min_tags > 1 { f32::NEG_INFINITY } else { self.further.min(top) };
        tags.clear();
        tags.extend((0..).zip(scores).filter(|&(_, &score)| score >= least).map(|(label, _)| label));
        sort_by_score(tags, scores);
        let passes = |&(&label, place): &(&u32, u32)| {
            place < self.max_tags
                && (place < self.min_tags
                    || scores[label as usize] >= if place == 0 { self.first } else { self.further })
        };
        tags.truncate(tags.iter().zip(0..).take_while(passes).count());
    }

    pub fn describe(&self) -> String {
        let first = match self.min_tags {
            0 if self.first == self.further => format!("every label from {:.2}", self.first),
            0 => format!("the top label from {:.2}, others from {:.2}", self.first, self.further),
            1 => format!("always the top label, others from {:.2}", self.further),
            count => format!("always the top {count} labels, others from {:.2}", self.further),
        };
        if self.max_tags == u32::MAX { first } else { format!("{first}, at most {}", self.max_tags) }
    }
}

/// Best first; equal scores keep their order.
pub fn sort_by_score(labels: &mut [u32], scores: &[f32]) {
    labels.sort_by(|&a, &b| (scores[b as usize] + 0.0).total_cmp(&(scores[a as usize] + 0.0)));
}
