//! Numeric rows in the form that the evidence expects.

use serde::{Deserialize, Serialize};

use super::evidence::Style;
use crate::text::Term;
use crate::vectors::{Entry, Sparse, Vocabulary};

#[derive(Clone, Serialize, Deserialize)]
pub enum Recoding {
    /// Measurements: each column's mean, and the factor that makes the mean squared length 1.
    Standardised(Vec<(f32, f32)>),
    /// Mostly zeros, like counts of words: the columns in use, numbered by how often they are.
    Renumbered(Vocabulary),
}

impl Recoding {
    pub fn fit(rows: &Sparse) -> Self {
        let cells = rows.width() * rows.height();
        let is_signed = rows.rows().flatten().any(|&(_, value)| value < 0.0);
        if cells > rows.entry_count() * if is_signed { 64 } else { 10 } {
            let columns: Vec<Vec<Term>> =
                rows.rows().map(|row| row.iter().map(|&(column, _)| column.into()).collect()).collect();
            return Self::Renumbered(Vocabulary::fit_frequent(&columns));
        }
        let (count, width) = (rows.height() as f64, rows.width() as f64);
        let standardise = |column: &[Entry]| {
            let values = || column.iter().map(|&(_, value)| f64::from(value));
            let mean = values().sum::<f64>() / count;
            let variance = (values().map(|value| (value - mean).powi(2)).sum::<f64>()
                + (count - column.len() as f64) * mean * mean)
                / count;
            // A column that is nearly always the same would otherwise drown the rest whenever it is not.
            let reach = values().fold(0.0, |most: f64, value| (value - mean).abs().max(most));
            let spread = variance.sqrt().max(reach / 4.0) * width.sqrt();
            (mean as f32, if spread > 1e-20 { spread.recip() as f32 } else { 0.0 })
        };
        Self::Standardised(rows.transposed().rows().map(standardise).collect())
    }

    pub fn style(&self) -> Style {
        match self {
            Self::Standardised(_) => Style::Measurements,
            Self::Renumbered(_) => Style::Counts,
        }
    }

    pub fn apply(&self, row: &[Entry]) -> Vec<Entry> {
        match self {
            Self::Renumbered(columns) => {
                row.iter().filter_map(|&(column, value)| Some((columns.number(column.into())?, value))).collect()
            }
            Self::Standardised(columns) => {
                let mut values = vec![0.0; columns.len()];
                row.iter()
                    .filter(|(column, _)| (*column as usize) < columns.len())
                    .for_each(|&(column, value)| values[column as usize] = value);
                (0..)
                    .zip(
                        values
                            .iter()
                            .zip(columns)
                            .map(|(value, (mean, factor))| ((value - mean) * factor).clamp(-1e3, 1e3)),
                    )
                    .collect()
            }
        }
    }

    pub fn is_sound(&self) -> bool {
        match self {
            Self::Standardised(columns) => columns.iter().all(|(mean, factor)| mean.is_finite() && factor.is_finite()),
            Self::Renumbered(_) => true,
        }
    }
}
