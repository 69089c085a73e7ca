//! The opinions of one model, and the table of term weights that they share.

use std::ops::Range;

use rayon::prelude::*;

use super::inputs::Inputs;
use super::opinions::{Feature, Fitted, OPINIONS, Opinion, OpinionKind};
use super::weights::{Sums, TermWeights};
use crate::archive::{Loaded, Reader, Writer, require};
use crate::error::ModelFault;
use crate::methods::Voter;
use crate::vectors::{Entry, Sparse};

type Member = (&'static OpinionKind, Box<dyn Opinion>);

pub struct Panel {
    pub labels: usize,
    opinions: Vec<Member>,
    /// For each linear opinion in turn, a weight for each label.
    weights: TermWeights,
}

#[derive(Default)]
pub struct Scratch {
    weights: super::weights::Scratch,
    features: Vec<f32>,
}

impl Panel {
    pub fn fit(inputs: &Inputs) -> Self {
        let fitted: Vec<(&OpinionKind, Fitted)> =
            OPINIONS.par_iter().filter_map(|kind| Some((kind, (kind.fit)(inputs)?))).collect();
        let mut by_output = Sparse::default();
        let mut opinions = Vec::new();
        for (kind, Fitted { opinion, term_weights }) in fitted {
            by_output.append(&term_weights);
            opinions.push((kind, opinion));
        }
        let weights = TermWeights::new(&by_output.transposed(), &term_factors(&opinions), inputs.labels);
        Self { labels: inputs.labels, opinions, weights }
    }

    pub fn prepare(&self) {
        // An opinion may build tables for its first row.
        self.features(&[], &mut Scratch::default());
    }

    /// Each feature, with the kind of its opinion, in the order of [`Panel::features`].
    pub fn described_features(&self) -> impl Iterator<Item = (&'static OpinionKind, &'static Feature)> {
        self.opinions.iter().flat_map(|(kind, opinion)| opinion.features().iter().map(|feature| (*kind, feature)))
    }

    /// Feature by feature, each with a value for every label.
    pub fn features<'a>(&self, row: &[Entry], scratch: &'a mut Scratch) -> &'a [f32] {
        self.quick_features(row, scratch);
        self.add_slow_features(row, scratch)
    }

    /// The same, with 0 for the features of the slow opinions.
    pub fn quick_features<'a>(&self, row: &[Entry], scratch: &'a mut Scratch) -> &'a [f32] {
        let mut sums = self.weights.sum(row, &mut scratch.weights);
        scratch.features.clear();
        for (opinion, place) in self.places() {
            let own_sums = if opinion.is_linear() { sums.next().unwrap_or_default() } else { Sums::default() };
            scratch.features.resize(place.end, 0.0);
            if !opinion.is_slow() {
                opinion.judge(row, own_sums, &mut scratch.features[place]);
            }
        }
        &scratch.features
    }

    /// Completes what [`Panel::quick_features`] left in `scratch` for this row.
    pub fn add_slow_features<'a>(&self, row: &[Entry], scratch: &'a mut Scratch) -> &'a [f32] {
        for (opinion, place) in self.places().filter(|(opinion, _)| opinion.is_slow()) {
            opinion.judge(row, Sums::default(), &mut scratch.features[place]);
        }
        &scratch.features
    }

    pub fn has_slow_opinions(&self) -> bool {
        self.opinions.iter().any(|(_, opinion)| opinion.is_slow())
    }

    /// What [`Panel::quick_features`] would have given.
    pub fn without_slow_features(&self, features: &[f32]) -> Vec<f32> {
        let mut quick = features.to_vec();
        for (_, place) in self.places().filter(|(opinion, _)| opinion.is_slow()) {
            quick[place].fill(0.0);
        }
        quick
    }

    /// Each opinion, and where its features lie.
    fn places(&self) -> impl Iterator<Item = (&dyn Opinion, Range<usize>)> {
        let mut end = 0;
        self.opinions.iter().map(move |(_, opinion)| {
            let start = end;
            end += opinion.features().len() * self.labels;
            (&**opinion, start..end)
        })
    }

    pub fn voters(&self, row: &[Entry]) -> Vec<Voter> {
        self.opinions.iter().flat_map(|(_, opinion)| opinion.voters(row)).collect()
    }

    pub fn save(&self, out: &mut Writer) {
        out.value("labels", self.labels);
        out.value("opinions", self.opinions.iter().map(|(kind, _)| kind.name).collect::<Vec<_>>());
        for (kind, opinion) in &self.opinions {
            opinion.save(out.part(kind.name));
        }
        self.weights.save(out.part("weights"));
    }

    pub fn load(saved: &Reader, labels: usize) -> Loaded<Self> {
        let mut opinions = Vec::new();
        for name in saved.value::<Vec<String>>("opinions")? {
            let kind = OPINIONS.iter().find(|kind| kind.name == name).ok_or(ModelFault::UnknownPart(name))?;
            require(opinions.iter().all(|(other, _): &Member| other.name != kind.name))?;
            opinions.push((kind, (kind.load)(saved.part(kind.name), labels)?));
        }
        let weights = TermWeights::load(saved.part("weights"), &term_factors(&opinions), labels)?;
        Ok(Self { labels, opinions, weights })
    }
}

/// Those of each linear opinion.
fn term_factors(opinions: &[Member]) -> Vec<&[f32]> {
    opinions.iter().filter(|(_, opinion)| opinion.is_linear()).map(|(_, opinion)| opinion.term_factors()).collect()
}
