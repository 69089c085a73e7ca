//! Numbers and matrices as a model's file holds them.

use serde::{Deserialize, Serialize};

use super::Sparse;

/// The upper half of a float (bfloat16): two or three digits, which is enough for a learnt weight.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Coarse(#[serde(with = "postcard::fixint::le")] u16);

impl From<f32> for Coarse {
    #[inline]
    fn from(value: f32) -> Self {
        Self((value.to_bits().saturating_add(0x8000) >> 16) as u16)
    }
}

impl From<Coarse> for f32 {
    #[inline]
    fn from(value: Coarse) -> Self {
        Self::from_bits(u32::from(value.0) << 16)
    }
}

/// Rounds a value so that it is stored, exactly, in half the space.
#[inline]
pub fn coarse(value: f32) -> f32 {
    Coarse::from(value).into()
}

#[derive(Serialize, Deserialize)]
pub struct Packed {
    row_lengths: Vec<u32>,
    entries: Entries,
}

#[derive(Serialize, Deserialize)]
enum Entries {
    Full(Vec<(u32, f32)>),
    Coarse(Vec<(u32, Coarse)>),
}

impl From<Sparse> for Packed {
    fn from(matrix: Sparse) -> Self {
        let row_lengths = matrix.rows().map(|row| row.len() as u32).collect();
        let entries = match matrix.entries.iter().all(|&(_, value)| coarse(value) == value) {
            true => Entries::Coarse(matrix.entries.into_iter().map(|(column, value)| (column, value.into())).collect()),
            false => Entries::Full(matrix.entries),
        };
        Self { row_lengths, entries }
    }
}

impl TryFrom<Packed> for Sparse {
    type Error = &'static str;

    fn try_from(packed: Packed) -> Result<Self, Self::Error> {
        let entries = match packed.entries {
            Entries::Full(entries) => entries,
            Entries::Coarse(entries) => entries.into_iter().map(|(column, value)| (column, value.into())).collect(),
        };
        let mut end = 0_usize;
        let ends = [0].into_iter().chain(packed.row_lengths).map(|length| {
            end = end.saturating_add(length as usize);
            end
        });
        let starts = ends.collect();
        if end == entries.len() { Ok(Self { starts, entries }) } else { Err("the rows do not add up") }
    }
}
