//! Other methods and settings on the built-in corpus, which the built-in model holds as its examples.

use super::train_from_seeds;
use crate::dataset::{Dataset, SourceFacts};
use crate::error::Result;
use crate::methods::Method;
use crate::model::{Pipeline, Recipe};
use crate::progress::Progress;
use crate::text::Lexicon;

/// The built-in 15 topics under `recipe`. With the default recipe this gives the built-in model.
pub fn train_on_built_in_corpus(recipe: &Recipe, progress: &Progress) -> Result<Pipeline> {
    let (dataset, recipe) = (corpus()?, Recipe { keep_examples: true, ..recipe.clone() });
    match recipe.settings.method {
        Method::Fused => Ok(train_from_seeds(&dataset, Lexicon::built_in(), &recipe, progress)?.0),
        _ => Pipeline::train(&dataset, &recipe, progress),
    }
}

fn corpus() -> Result<Dataset> {
    let model = Pipeline::built_in();
    let examples = model.origin.examples.iter().flatten().zip(model.classifier.voters_labels());
    let posts = examples.take(model.origin.real_rows()).map(|(text, set)| (text.clone(), Some(model.names(set))));
    let sources = model.origin.files.iter().map(|name| SourceFacts { name: name.clone(), ..SourceFacts::default() });
    Ok(Dataset { sources: sources.collect(), ..Dataset::from_posts(posts, Vec::new())? })
}
