//! The corpus that ships in the binary, for fitting other methods and settings on it.

use super::train_from_seeds;
use crate::dataset::{Dataset, SourceFacts, means_no_topic, split_at_marks};
use crate::error::Result;
use crate::methods::Method;
use crate::model::{Pipeline, Recipe};
use crate::progress::Progress;
use crate::text::Lexicon;

const CORPUS: &str = include_str!("../../corpus/train.csv");

/// The built-in 15 topics under `recipe`. With the default recipe this gives the built-in model.
pub fn train_on_built_in_corpus(recipe: &Recipe, progress: &Progress) -> Result<Pipeline> {
    let post = |record: csv::StringRecord| {
        let labels = split_at_marks(&record[1]).filter(|label| !means_no_topic(label)).map(String::from).collect();
        (record[0].to_owned(), Some(labels))
    };
    let posts = csv::Reader::from_reader(CORPUS.as_bytes()).into_records().flatten().map(post);
    let mut dataset = Dataset::from_posts(posts, Vec::new())?;
    dataset.sources.push(SourceFacts { name: "train.csv".into(), ..SourceFacts::default() });
    let recipe = Recipe { keep_examples: true, ..recipe.clone() };
    match recipe.settings.method {
        Method::Fused => Ok(train_from_seeds(&dataset, Lexicon::built_in(), &recipe, progress)?.0),
        _ => Pipeline::train(&dataset, &recipe, progress),
    }
}
