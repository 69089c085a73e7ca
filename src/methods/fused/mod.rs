//! `fused`: several opinions on each label, blended into a probability.
//!
//! The blend and the rule for tags are learnt from opinions on rows that were held out.

mod blend;
mod close_calls;
mod few_weights;
mod fitter;
mod held_out;
mod inputs;
mod numeric;
mod opinions;
mod panel;
mod rare_labels;
mod recalibration;
mod solvers;
mod statistics;
mod thresholds;
mod trust;
mod weights;

use self::blend::Blend;
use self::close_calls::CloseCalls;
use self::fitter::{PanelFitter, or_no_topic};
use self::inputs::Values;
pub use self::inputs::{BaseModel, Hints, SeedTable};
use self::numeric::Recoding;
use self::panel::Panel;
use self::rare_labels::Lifts;
pub use self::recalibration::Recalibration;
use self::trust::Trust;
use super::{Part, Rule, Training, Voter};
use crate::archive::{Loaded, Reader, Writer, require};
use crate::error::Result;
use crate::labels::LabelSet;
use crate::progress::Progress;
use crate::vectors::{Entry, Kind, pick};

const FEWEST_FOR_SHORTCUT: usize = 200;

pub struct Fused {
    recoding: Option<Recoding>,
    panel: Panel,
    blend: Blend,
    shortcut: Option<Shortcut>,
    lifts: Lifts,
    /// The labels without "no topic".
    topics: usize,
}

/// A blend of the quick opinions alone, which is enough for a row without a close call.
struct Shortcut {
    blend: Blend,
    close_calls: CloseCalls,
}

/// Space that scoring reuses from row to row.
#[derive(Default)]
pub struct Scratch {
    panel: panel::Scratch,
    blend: blend::Scratch,
}

/// Given the rows of one fold, the labels that it infers for each unlabelled row, or `None` to leave that row out.
pub type PseudoLabeller<'a> = dyn Fn(&[u32]) -> Vec<Option<LabelSet>> + Sync + 'a;

/// What `fused` learns from besides [`Training`]'s labels.
///
/// The rows of the matrix are the labelled ones, then the seeds as posts, then any unlabelled ones.
/// [`Training::truth`] covers the first two kinds.
#[derive(Clone, Copy)]
pub struct SideInformation<'a> {
    /// For each labelled row, its group of near copies, which is held out as one.
    pub groups: &'a [u32],
    pub pseudo_labeller: Option<&'a PseudoLabeller<'a>>,
    pub hints: Hints<'a>,
    /// Whether a post may have none of the labels.
    pub allows_no_topic: bool,
    /// How many of the labelled rows, at their end, were only inferred to have no topic.
    pub reliable_negatives: usize,
}

impl Fused {
    pub fn fit(training: &Training, side: &SideInformation, progress: &Progress) -> Result<(Self, Rule)> {
        let recoding = (training.kind == Kind::Numeric).then(|| Recoding::fit(training.rows));
        let recoded = recoding.as_ref().map(|recoding| training.rows.map_rows(|row, out| *out = recoding.apply(row)));
        let values = recoding.as_ref().map_or(Values::Counts, Recoding::values);
        let no_topic = training.labels as u32;
        let truth: Vec<LabelSet> = training.truth.iter().map(|set| or_no_topic(set, no_topic)).collect();
        // "No topic" may compete even where the rule then always gives a tag.
        let has_no_topic_label = side.allows_no_topic
            || side.hints.base.is_some_and(BaseModel::has_no_topic)
            || training.truth.iter().any(Vec::is_empty);
        let labels = training.labels + usize::from(has_no_topic_label);
        let all = Training { rows: recoded.as_ref().unwrap_or(training.rows), truth: &truth, labels, ..*training };
        let fitter = PanelFitter { training: all, side, no_topic, values, progress };

        let splits = held_out::splits(&all, side.groups);
        let samples = usize::from(!side.groups.is_empty()) + usize::from(side.pseudo_labeller.is_some());
        progress.start("training", (splits.len() + 1) * samples * labels.div_ceil(solvers::svm::LANES));
        let every_row: Vec<u32> = (0..truth.len() as u32).collect();
        let (held_out, panel) =
            rayon::join(|| held_out::judge(all.rows, &splits, |rows| fitter.fit(rows)), || fitter.fit(&every_row));
        progress.check()?;

        let trust = Trust::of(side, training.labels);
        let is_paired = training.parameters.keeps(Part::Pairs);
        let fit_blend =
            |features: &[Vec<f32>]| Blend::fit(features, &pick(&truth, &held_out.rows), &panel, &trust, is_paired);
        let fit_shortcut =
            || fit_blend(&held_out.features.iter().map(|row| panel.without_slow_features(row)).collect::<Vec<_>>());
        // A blend that has seen few rows cannot know what to make of a missing opinion.
        let has_shortcut = panel.has_slow_opinions()
            && training.parameters.keeps(Part::Pruning)
            && held_out.rows.len() >= FEWEST_FOR_SHORTCUT;
        let (blend, shortcut) = rayon::join(|| fit_blend(&held_out.features), || has_shortcut.then(fit_shortcut));
        let probabilities = blend.probabilities_of_all(&held_out.features, training.labels);
        let labelled_truth = &training.truth[..side.groups.len()];
        let family = thresholds::RuleFamily::of(labelled_truth, training.labels, side.allows_no_topic);
        let held_out_truth = pick(training.truth, &held_out.rows);
        let mut rule = thresholds::learn(&probabilities, &held_out_truth, family);
        if side.reliable_negatives > 0 {
            rule.first = rule.first.min(thresholds::keeping_nearly_all(&probabilities, &held_out_truth));
        }
        let shortcut = shortcut
            .map(|quick| Shortcut { blend: quick.with_ceiling(blend.ceiling()), close_calls: CloseCalls::of(&rule) });
        // Inferred negatives make every label seem rare, and have lowered the threshold already.
        let lifts = match side.reliable_negatives {
            0 => Lifts::fit(&probabilities, labelled_truth, training.labels, &rule),
            _ => Lifts::default(),
        };
        Ok((Self { recoding, panel, blend, shortcut, lifts, topics: training.labels }, rule))
    }

    /// The highest probability that it gives.
    pub fn ceiling(&self) -> f32 {
        self.blend.ceiling()
    }

    /// Its labels, with "no topic" as the last if it has that.
    pub fn own_labels(&self) -> usize {
        self.panel.labels
    }

    /// Builds now what the first row would otherwise wait for.
    pub fn prepare(&self) {
        self.panel.prepare();
    }

    pub fn score(&self, row: &[Entry], scratch: &mut Scratch, scores: &mut [f32]) {
        let recoded = self.recoding.as_ref().map(|recoding| recoding.apply(row));
        let row = recoded.as_deref().unwrap_or(row);
        self.blend_opinions(row, scratch, scores);
        self.lifts.apply(scores, self.ceiling());
    }

    fn blend_opinions(&self, row: &[Entry], scratch: &mut Scratch, scores: &mut [f32]) {
        let features = self.panel.quick_features(row, &mut scratch.panel);
        if let Some(shortcut) = &self.shortcut {
            shortcut.blend.probabilities(features, &mut scratch.blend, scores);
            if !shortcut.close_calls.include(&scores[..self.topics]) && !self.lifts.has_close_call(scores) {
                return;
            }
        }
        let features = self.panel.add_slow_features(row, &mut scratch.panel);
        self.blend.probabilities(features, &mut scratch.blend, scores);
    }

    pub fn voters(&self, row: &[Entry]) -> Vec<Voter> {
        self.panel.voters(row)
    }

    pub fn save(&self, mut out: Writer) {
        if let Some(recoding) = &self.recoding {
            recoding.save(out.part("recoding"));
        }
        self.panel.save(&mut out);
        self.blend.save(out.part("blend"), &self.panel);
        if let Some(shortcut) = &self.shortcut {
            shortcut.blend.save(out.part("shortcut"), &self.panel);
            shortcut.close_calls.save(out.part("close_calls"));
        }
        if !self.lifts.is_empty() {
            self.lifts.save(out.part("lifts"));
        }
    }

    pub fn load(saved: Reader, labels: usize) -> Loaded<Self> {
        require(saved.is_shallow())?;
        let recoding = saved.has("recoding").then(|| Recoding::load(saved.part("recoding"))).transpose()?;
        let own_labels = saved.value("labels")?;
        require((labels..=labels + 1).contains(&own_labels))?;
        let panel = Panel::load(&saved, own_labels)?;
        let lifts = if saved.has("lifts") { Lifts::load(saved.part("lifts"), labels)? } else { Lifts::default() };
        let mut shortcut = None;
        if saved.has("shortcut") {
            let blend = Blend::load(saved.part("shortcut"), &panel)?;
            shortcut = Some(Shortcut { blend, close_calls: CloseCalls::load(saved.part("close_calls"))? });
        }
        let blend = Blend::load(saved.part("blend"), &panel)?;
        Ok(Self { recoding, panel, blend, shortcut, lifts, topics: labels })
    }
}
