//! What the opinions of one panel learn from.

use std::sync::Arc;

use super::Fused;
use super::statistics::Statistics;
use crate::labels::LabelSet;
use crate::methods::Parameters;
use crate::progress::Progress;
use crate::vectors::{Entry, Sparse};

/// What kind of values rows hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Values {
    /// Mostly zeros, as the frequencies of words are.
    Counts,
    /// Standardised measurements.
    Measurements,
}

pub struct Inputs<'a> {
    pub labels: usize,
    /// The labelled rows, and the seeds as posts.
    pub labelled: Option<&'a TrainingSet<'a>>,
    /// Those, and the rows whose labels were inferred.
    pub inferred: Option<&'a TrainingSet<'a>>,
    pub hints: Hints<'a>,
    pub values: Values,
    pub parameters: &'a Parameters,
    pub seed: u64,
    pub progress: &'a Progress,
}

/// What is known of the labels apart from any rows.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    pub seeds: Option<&'a SeedTable>,
    pub base: Option<&'a BaseModel>,
}

/// The seeds of each label, and then of "no topic".
pub struct SeedTable {
    /// The term that stands for any of its seeds, with the weight 1, and the one that stands for the words
    /// against it, with a negative weight.
    pub weights: Sparse,
    /// From 0, where the seeds are a few of the topic's many words, to 1, where they name it.
    pub narrowness: Vec<f32>,
    /// How many seeds it has.
    pub word_counts: Vec<usize>,
}

/// An earlier model to start from. Its terms have the same numbers as the new model's.
#[derive(Clone)]
pub struct BaseModel {
    pub fused: Arc<Fused>,
    /// How many labels it has. They are the first of the new model's.
    pub labels: usize,
}

impl Inputs<'_> {
    /// The labelled rows, or else the inferred ones.
    pub fn surest_set(&self) -> &TrainingSet<'_> {
        self.labelled.or(self.inferred).expect("there are labelled or inferred rows")
    }
}

/// Some rows of a matrix, with their labels and what each term says about them.
pub struct TrainingSet<'a> {
    pub all: &'a Sparse,
    pub chosen: Vec<u32>,
    pub truth: Vec<LabelSet>,
    pub labels: usize,
    pub statistics: Statistics,
}

impl<'a> TrainingSet<'a> {
    pub fn new(all: &'a Sparse, chosen: Vec<u32>, truth: Vec<LabelSet>, labels: usize) -> Self {
        let statistics = Statistics::count(all, &chosen, &truth, labels);
        Self { all, chosen, truth, labels, statistics }
    }

    pub fn size(&self) -> usize {
        self.chosen.len()
    }

    #[inline]
    pub fn row(&self, at: usize) -> &'a [Entry] {
        self.all.row(self.chosen[at] as usize)
    }
}
