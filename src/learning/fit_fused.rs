//! `fused` from whatever the user has: labels, seeds, unlabelled posts and an earlier model, in any mix.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Trainer;
use super::copies::without_repeats;
use super::fit::Fit;
use super::hints::{add_names, hints_of_posts, seed_table};
use super::naive_bayes::NaiveBayes;
use super::self_training::{Inference, SelfTraining};
use super::sizes::KnownPosts;
use super::subjects::built_in_subjects;
use crate::corpus::Corpus;
use crate::error::Result;
use crate::labels::{LabelSet, NO_TOPIC};
use crate::methods::fused::{BaseModel, Fused, Hints, PseudoLabeller, SeedTable, SideInformation};
use crate::methods::{Part, Priors, Scorer, Training, check_fit};
use crate::model::Encoder;
use crate::vectors::{Kind, Sparse, Vocabulary, pick, spread_over};

/// More unlabelled posts than this add time and little else, so a larger crawl is sampled.
const MOST_UNLABELLED: usize = 30_000;
/// Self-training holds a score for each post and label, and a weight for each term and label.
const MOST_SELF_TRAINED_LABELS: usize = 200;
/// Fewer unlabelled posts than this cannot show how large a topic is.
const FEWEST_UNLABELLED: usize = 20;

/// The rows of one training, in the order of its matrix: labelled posts, the seeds as posts, unlabelled posts.
struct Layout {
    /// Their rows in the corpus.
    labelled: Vec<u32>,
    truth: Vec<LabelSet>,
    seed_truth: Vec<LabelSet>,
    unlabelled: Vec<u32>,
}

impl Layout {
    fn first_unlabelled(&self) -> u32 {
        (self.labelled.len() + self.seed_truth.len()) as u32
    }

    /// The rows in the corpus's analysis, where the seeds as posts follow the `posts` real ones.
    fn analysed_rows(&self, posts: usize) -> Vec<u32> {
        let seed_rows = (posts as u32..).take(self.seed_truth.len());
        self.labelled.iter().copied().chain(seed_rows).chain(self.unlabelled.iter().copied()).collect()
    }

    /// Repeats some unlabelled posts as rows labelled "no topic", and gives the matrix that then goes with it.
    fn add_reliable_negatives(&mut self, reliable_negatives: &[u32], matrix: &Sparse) -> Sparse {
        let mut order: Vec<u32> = (0..self.labelled.len() as u32).collect();
        order.extend(reliable_negatives.iter().map(|at| self.first_unlabelled() + at));
        order.extend(self.labelled.len() as u32..matrix.height() as u32);
        self.labelled.extend(pick(&self.unlabelled, reliable_negatives));
        self.truth.resize(self.labelled.len(), LabelSet::new());
        matrix.select(&order)
    }
}

/// Self-training, with what it infers from all the labelled posts.
struct PseudoLabels {
    self_training: SelfTraining,
    inference: Inference,
    labelled: usize,
    /// The unlabelled posts that stand in for rows labelled "no topic", where there are none.
    reliable_negatives: Vec<u32>,
}

impl PseudoLabels {
    /// What is inferred from some of the labelled rows, so that the others can judge it.
    fn labels_from(&self, rows: &[u32]) -> Vec<Option<LabelSet>> {
        let labelled = &rows[..rows.partition_point(|&row| (row as usize) < self.labelled)];
        let mut labels = if labelled.len() == self.labelled {
            self.inference.labels.clone()
        } else {
            self.self_training.infer(labelled, Some(self.inference.sizes.has_no_topic())).labels
        };
        for &at in &self.reliable_negatives {
            labels[at as usize] = None;
        }
        labels
    }
}

impl Trainer {
    pub(super) fn fit_fused(&self, corpus: &Corpus, labelled: &[u32]) -> Result<Fit> {
        let unlabelled = corpus.unlabelled_rows();
        if unlabelled.len() <= MOST_UNLABELLED {
            return self.fit_fused_on(corpus, labelled, &unlabelled);
        }
        let all = unlabelled.len();
        self.progress.note(format!("learning from an even sample of {MOST_UNLABELLED} of the {all} unlabelled posts"));
        let used = [labelled, &spread_over(&unlabelled, MOST_UNLABELLED)].concat();
        let places: Vec<u32> = (0..used.len() as u32).collect();
        let (labelled, unlabelled) = places.split_at(labelled.len());
        let mut fit = self.fit_fused_on(&corpus.select(&used), labelled, unlabelled)?;
        for row in fit.voters.iter_mut().flatten() {
            *row = used[*row as usize];
        }
        Ok(fit)
    }

    fn fit_fused_on(&self, corpus: &Corpus, labelled: &[u32], unlabelled: &[u32]) -> Result<Fit> {
        let kind = corpus.examples.items.kind();
        let (mut layout, _) = rayon::join(
            || self.layout(corpus, labelled, unlabelled),
            || (kind == Kind::Text).then(|| corpus.examples.analysis(&self.term_settings())),
        );
        self.progress.check()?;
        check_fit(
            kind,
            layout.first_unlabelled() as usize + layout.unlabelled.len(),
            &self.parameters,
            &self.progress,
        )?;
        let (encoder, mut matrix) = self.encode(corpus, &layout.analysed_rows(corpus.len()));
        let mut seeds = self.seed_table(corpus, &encoder, &matrix);
        let base = self.base_model();

        let pseudo_labels =
            self.self_train(corpus, &layout, &encoder, &matrix, Hints { seeds: seeds.as_ref(), base: base.as_ref() })?;
        self.progress.check()?;
        let mut allows_no_topic =
            self.is_told_of_no_topic(&layout) || base.as_ref().is_some_and(BaseModel::has_no_topic);
        if let Some(pseudo_labels) = &pseudo_labels {
            allows_no_topic = pseudo_labels.inference.sizes.has_no_topic();
            matrix = if pseudo_labels.reliable_negatives.is_empty() {
                matrix
            } else {
                layout.add_reliable_negatives(&pseudo_labels.reliable_negatives, &matrix)
            };
            if let Some(seeds) = &mut seeds {
                seeds.narrowness.clone_from(&pseudo_labels.inference.sizes.narrowness);
            }
        }

        let truth = [&layout.truth[..], &layout.seed_truth].concat();
        let labels = corpus.labels.len();
        let training =
            Training { rows: &matrix, kind, truth: &truth, labels, parameters: &self.parameters, seed: self.seed };
        let pseudo_labeller =
            pseudo_labels.as_ref().map(|pseudo_labels| |rows: &[u32]| pseudo_labels.labels_from(rows));
        let side = SideInformation {
            groups: &pick(corpus.examples.groups(), &layout.labelled),
            pseudo_labeller: pseudo_labeller.as_ref().map(|pseudo_labeller| pseudo_labeller as &PseudoLabeller),
            hints: Hints { seeds: seeds.as_ref(), base: base.as_ref() },
            allows_no_topic,
            reliable_negatives: pseudo_labels
                .as_ref()
                .map_or(0, |pseudo_labels| pseudo_labels.reliable_negatives.len()),
        };
        let (fused, rule) = Fused::fit(&training, &side, &self.progress)?;
        let inferred = pseudo_labels.as_ref().map_or(&[][..], |pseudo_labels| &pseudo_labels.inference.labels);
        let priors = self.priors(corpus.truth_of(labelled), &layout, inferred, labels);
        Ok(Fit { encoder, scorer: Scorer::Fused(Arc::new(fused)), rule, priors, voters: voters(&layout, inferred) })
    }

    /// Each post once. An unlabelled copy of a labelled post is left out, as are unlabelled rows that cannot teach.
    fn layout(&self, corpus: &Corpus, labelled: &[u32], unlabelled: &[u32]) -> Layout {
        let groups = corpus.examples.groups();
        let labelled_groups: FxHashSet<u32> = corpus.labelled_rows().iter().map(|&row| groups[row as usize]).collect();
        let mut unlabelled = unlabelled.to_vec();
        unlabelled.retain(|&row| corpus.examples.has_content(row) && !labelled_groups.contains(&groups[row as usize]));
        let mut unlabelled = without_repeats(corpus, &unlabelled);
        let has_too_many_labels = corpus.labels.len() > MOST_SELF_TRAINED_LABELS;
        if has_too_many_labels && !unlabelled.is_empty() {
            self.progress
                .note(format!("with over {MOST_SELF_TRAINED_LABELS} labels, unlabelled posts are not learnt from"));
        }
        if has_too_many_labels || corpus.posts().is_empty() || unlabelled.len() < FEWEST_UNLABELLED {
            unlabelled.clear();
        }
        let mut seed_truth = Vec::new();
        for (_, topic) in self.seeds.iter().flat_map(|seeds| seeds.as_posts()) {
            seed_truth
                .push(corpus.labels.iter().position(|label| label == topic).map(|at| at as u32).into_iter().collect());
        }
        let labelled = without_repeats(corpus, labelled);
        Layout { truth: corpus.truth_of(&labelled), labelled, seed_truth, unlabelled }
    }

    /// Whether the labels or the seeds say that some posts have no topic. Seeds with neither labels nor a crawl
    /// cannot show that they cover everything.
    fn is_told_of_no_topic(&self, layout: &Layout) -> bool {
        let has_no_topic_seeds = self.seeds.as_ref().is_some_and(|seeds| seeds.topics().contains(&NO_TOPIC));
        let has_only_hints = layout.labelled.is_empty() && layout.unlabelled.is_empty();
        has_no_topic_seeds || has_only_hints || layout.truth.iter().any(Vec::is_empty)
    }

    fn self_train(
        &self,
        corpus: &Corpus,
        layout: &Layout,
        encoder: &Encoder,
        matrix: &Sparse,
        hints: Hints,
    ) -> Result<Option<PseudoLabels>> {
        let Encoder::Text { vocabulary, .. } = encoder else { return Ok(None) };
        if layout.unlabelled.is_empty() {
            return Ok(None);
        }
        self.progress.start("learning from the unlabelled posts", 0);
        let posts = [&layout.labelled[..], &layout.unlabelled].concat();
        let labelled: Vec<u32> = (0..layout.labelled.len() as u32).collect();
        let places: Vec<u32> =
            labelled.iter().copied().chain(layout.first_unlabelled()..matrix.height() as u32).collect();
        let labels = corpus.labels.len();
        let mut post_hints = hints_of_posts(matrix, &places, hints, labels);
        if hints.seeds.is_none() {
            add_names(&mut post_hints, &pick(corpus.examples.cleaned(), &posts), &corpus.labels, &layout.truth);
        }
        let seeded = (0..=labels).map(|class| KnownPosts::of_seeds(hints.seeds, class)).collect();
        let bayes = self.bayes_of_contexts(corpus, &posts, vocabulary)?;
        let self_training = SelfTraining::new(bayes, post_hints, layout.truth.clone(), seeded);

        // A base model that knows "no topic" is believed until labels can be set against it.
        let is_told = self.is_told_of_no_topic(layout)
            || self.has_only_positives(corpus)
            || labelled.is_empty() && hints.base.is_some_and(BaseModel::has_no_topic);
        let inference = self_training.infer(&labelled, is_told.then_some(true));
        let reliable_negatives = if layout.truth.iter().any(Vec::is_empty) {
            Vec::new()
        } else {
            inference.reliable_negatives(labelled.len())
        };
        Ok(Some(PseudoLabels { self_training, inference, labelled: labelled.len(), reliable_negatives }))
    }

    fn bayes_of_contexts(&self, corpus: &Corpus, posts: &[u32], vocabulary: &Vocabulary) -> Result<NaiveBayes> {
        let analysis = corpus.examples.analysis(&self.term_settings());
        let contexts = analysis.contexts(corpus.examples.cleaned());
        let subjects = if self.parameters.keeps(Part::Families) {
            built_in_subjects(&pick(&contexts.texts, posts), &self.progress)?
        } else {
            Sparse::default()
        };
        Ok(NaiveBayes::new(&contexts.counts.frequencies(posts, vocabulary), &subjects))
    }

    fn seed_table(&self, corpus: &Corpus, encoder: &Encoder, matrix: &Sparse) -> Option<SeedTable> {
        let (Some(seeds), Encoder::Text { vocabulary, .. }) = (&self.seeds, encoder) else { return None };
        Some(seed_table(seeds, &self.term_settings().seed_terms(), vocabulary, matrix, &corpus.labels))
    }

    fn base_model(&self) -> Option<BaseModel> {
        let model = self.base.as_ref()?;
        let Scorer::Fused(fused) = &model.classifier.scorer else { return None };
        Some(BaseModel { fused: fused.clone(), labels: model.labels.len() })
    }

    /// Of all that the model learnt from.
    fn priors(
        &self,
        mut truth: Vec<LabelSet>,
        layout: &Layout,
        inferred: &[Option<LabelSet>],
        labels: usize,
    ) -> Priors {
        truth.extend(layout.seed_truth.iter().chain(inferred.iter().flatten()).cloned());
        let mut priors = Priors::of(&truth, labels);
        if let Some(base) = &self.base {
            priors.add(&base.classifier.priors);
        }
        priors
    }
}

/// The labelled posts vote, with the seeds as posts. Only where there are none do the inferred ones.
fn voters(layout: &Layout, inferred: &[Option<LabelSet>]) -> Vec<Option<u32>> {
    let mut voters: Vec<Option<u32>> = layout.labelled.iter().copied().map(Some).collect();
    voters.resize(layout.first_unlabelled() as usize, None);
    if layout.labelled.is_empty() {
        voters
            .extend(layout.unlabelled.iter().zip(inferred).filter(|(_, set)| set.is_some()).map(|(&row, _)| Some(row)));
    }
    voters
}
