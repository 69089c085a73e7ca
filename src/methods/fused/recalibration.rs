//! A fixed change to a fitted blend, for posts that are unlike those it was fitted on.

use super::{CloseCalls, Fused};
use crate::methods::Rule;

pub struct Recalibration {
    /// What the log odds are multiplied by.
    pub slope: f32,
    /// What is then added to them.
    pub shift: f32,
    /// And what is added for each unit of the frequency of a label's seeds.
    pub seed_weight: f32,
    /// And, where labels are paired, what is added to a topic's for each unit of the probability of "no topic".
    pub no_topic_weight: f32,
    /// The rule that suits the new probabilities.
    pub rule: Rule,
}

impl Fused {
    pub fn recalibrate(&mut self, change: &Recalibration) {
        self.blend.recalibrate(change, &self.panel, self.topics);
        if let Some(shortcut) = &mut self.shortcut {
            shortcut.blend.recalibrate(change, &self.panel, self.topics);
            shortcut.close_calls = CloseCalls::of(&change.rule);
        }
    }
}
