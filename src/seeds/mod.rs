//! Learning topics from seed words, from unlabelled posts and from any labelled ones.

mod built_in;
mod matching;
mod self_training;
mod summary;

use std::collections::BTreeSet;

pub use built_in::train_on_built_in_corpus;
pub use summary::{TopicSummary, telling_words};

use self::matching::Seeds;
use crate::dataset::{Dataset, Items, LabelSet, MAX_LABELS, NO_TOPIC};
use crate::error::{Error, Result};
use crate::folds::pick;
use crate::methods::Method;
use crate::model::{Cleaned, Encoder, Origin, Pipeline, Recipe, check_trainable, fit_classifier};
use crate::progress::Progress;
use crate::text::Lexicon;
use crate::vectors::Kind;

/// Trains `fused` on the labelled rows, on the unlabelled ones under the labels that self-training
/// gives them, and on the seed words themselves.
pub fn train_from_seeds(
    dataset: &Dataset,
    lexicon: &Lexicon,
    recipe: &Recipe,
    progress: &Progress,
) -> Result<(Pipeline, Vec<TopicSummary>)> {
    let (labels, dataset) = with_seed_topics(dataset, lexicon)?;
    let seeds = Seeds::new(lexicon, &labels);
    let (seed_texts, seed_truth): (Vec<String>, Vec<LabelSet>) = seeds.as_posts().into_iter().unzip();
    let texts = [dataset.items.texts(), &dataset.unlabelled, &seed_texts].concat();
    let (labelled, real) = (dataset.truth.len(), texts.len() - seed_texts.len());

    progress.start("reading the words", 0);
    let cleaned = Cleaned::of_posts(&texts);
    let posts = cleaned.items().texts();
    if posts[..real].iter().all(String::is_empty) {
        return Err(Error::unsuitable(
            "there is no post with any text to learn from; check the file with `weitag inspect`",
        ));
    }
    let analyser = Encoder::analyser_for(&posts[..real], recipe, Some(lexicon));
    let mut terms = analyser.terms_of_all(posts);
    let groups = cleaned.select(&(0..real as u32).collect::<Vec<_>>()).fingerprints().groups();

    let matched: Vec<matching::Match> = terms[labelled..real].iter().map(|terms| seeds.match_post(terms)).collect();
    let mut truth =
        [dataset.truth.clone(), matched.iter().map(|found| found.topics.clone()).collect(), seed_truth].concat();
    let context = if labelled < real { seeds.context_terms(&analyser, &posts[..real]) } else { Vec::new() };
    if labelled < real {
        let task = self_training::Task {
            terms: &terms,
            context: &context,
            matched: &matched,
            groups: &groups,
            labelled,
            labels: labels.len(),
            recipe,
        };
        task.relabel(&mut truth, progress);
    }
    let summaries = summary::by_topic(&seeds, &analyser, &posts[..real], &terms[..real], &truth[..real]);

    // Every other unlabelled post keeps its seeds hidden, so that the model learns to do without them too.
    terms.iter_mut().zip(context).skip(labelled).step_by(2).for_each(|(terms, context)| *terms = context);

    // An unlabelled post without text would only teach that there are posts without a topic.
    let kept: Vec<u32> =
        (0..texts.len() as u32).filter(|&row| (row as usize) < labelled || !posts[row as usize].is_empty()).collect();
    let (truth, groups) =
        (pick(&truth, &kept), pick(&groups, &kept[..kept.partition_point(|&row| (row as usize) < real)]));
    check_trainable(&cleaned.select(&kept), &truth, progress)?;
    let (encoder, rows) = Encoder::of_terms(analyser, &pick(&terms, &kept), Method::Fused);
    let classifier = fit_classifier(&rows, Kind::Text, &truth, labels.len(), &groups, recipe, progress)?;

    let unlabelled_numbers = (1..=real as u32).filter(|number| dataset.row_numbers.binary_search(number).is_err());
    let numbers: Vec<u32> =
        dataset.row_numbers.iter().copied().chain(unlabelled_numbers).chain(seed_texts.iter().map(|_| 0)).collect();
    let examples = recipe.keep_examples.then(|| pick(&texts, &kept));
    let origin = Origin { row_numbers: pick(&numbers, &kept), examples, ..Origin::of(&dataset, false) };
    Ok((Pipeline { labels, origin, encoder, classifier }, summaries))
}

/// The labels of both sources, sorted, and the data set under them.
fn with_seed_topics(dataset: &Dataset, lexicon: &Lexicon) -> Result<(Vec<String>, Dataset)> {
    if matches!(dataset.items, Items::Numbers(..)) {
        return Err(Error::option("--seeds", "seed words need posts, and these rows are numeric"));
    }
    let topics = lexicon.topics().into_iter().filter(|&topic| topic != NO_TOPIC).map(String::from);
    let labels: Vec<String> =
        topics.chain(dataset.labels.iter().cloned()).collect::<BTreeSet<_>>().into_iter().collect();
    if labels.len() > MAX_LABELS {
        return Err(Error::unsuitable(format!(
            "the seeds and labels make over {MAX_LABELS} topics, which is the limit"
        )));
    }
    let dataset = dataset.clone().under_labels(&labels);
    Ok((labels, dataset))
}
