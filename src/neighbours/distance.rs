//! The distances between numeric rows.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub enum Distance {
    #[default]
    Euclidean,
    Manhattan,
    Chebyshev,
    Minkowski(f64),
    /// One minus the cosine; 1 from a row of zeros.
    Cosine,
}

/// Higher powers are Chebyshev's distance in all but name, and overflow.
const HIGHEST_POWER: f64 = 16.0;

impl FromStr for Distance {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let name = name.to_lowercase();
        match (name.as_str(), name.strip_prefix("minkowski:").map(str::parse::<f64>)) {
            ("euclidean", _) => Ok(Self::Euclidean),
            ("manhattan", _) => Ok(Self::Manhattan),
            ("chebyshev", _) => Ok(Self::Chebyshev),
            ("cosine", _) => Ok(Self::Cosine),
            (_, Some(Ok(p))) if (1.0..=HIGHEST_POWER).contains(&p) => Ok(Self::Minkowski(p)),
            _ => Err(format!(
                "expected euclidean, manhattan, chebyshev, cosine, or minkowski:P with P from 1 to {HIGHEST_POWER}"
            )),
        }
    }
}

impl fmt::Display for Distance {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Euclidean => out.write_str("euclidean"),
            Self::Manhattan => out.write_str("manhattan"),
            Self::Chebyshev => out.write_str("chebyshev"),
            Self::Minkowski(p) => write!(out, "minkowski:{p}"),
            Self::Cosine => out.write_str("cosine"),
        }
    }
}
