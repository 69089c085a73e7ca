//! The model that ships in the library.

use std::sync::Arc;

use super::{Model, TrainingText};
use crate::methods::fused::Recalibration;
use crate::methods::{Part, Rule, Scorer, TagLimits};

/// Made from `corpus/` by `corpus/build`.
static BUILT_IN: &[u8] = include_bytes!("../../corpus/builtin.model");

/// Real posts give less away than the corpus's, which makes a listed word count for more and all else for less.
/// These constants were chosen on the development posts of `feed`: see docs/accuracy.md.
fn for_real_posts() -> Recalibration {
    Recalibration { slope: 0.63, shift: -0.8, seed_weight: 0.55, no_topic_weight: -1.0, rule: Rule::new(0.55, 0.35, 0) }
}

impl Model {
    /// The model of the 15 built-in topics.
    pub fn built_in() -> Self {
        Self::from_bytes(BUILT_IN).expect("a test opens the built-in model").into_built_in(TagLimits::default())
    }

    /// Takes a model that has just been read or fitted as one of the built-in corpus. With the lexicon, it is
    /// recalibrated for real posts.
    pub(crate) fn into_built_in(mut self, limits: TagLimits) -> Self {
        Arc::make_mut(&mut self.origin).text = TrainingText::BuiltIn;
        let has_lexicon = self.parameters().keeps(Part::Families);
        if let Scorer::Fused(fused) = &mut self.classifier.scorer
            && has_lexicon
        {
            let change = for_real_posts();
            Arc::get_mut(fused).expect("a new model has no clones").recalibrate(&change);
            self.classifier.rule = change.rule.with(limits);
        }
        self
    }
}
