//! `weitag eval`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use weitag::Method;
use weitag::internal::{Choices, Evaluation, Metric, Outcome, Plan, Run, Wanted, counted, listing};

use super::args::{InputArgs, RecipeArgs};
use super::console::Console;
use super::layout::figures_table;
use super::report::ReportArgs;

pub const DEFAULT_FOLDS: u32 = 5;

/// Measure methods on labelled rows, or a finished model on a test set
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  weitag eval labelled.csv --method all              5-fold cross-validation of every method
  weitag eval train.csv --test test.csv --json
  weitag eval --test test.csv -m my.model            a saved model; without -m, the built-in one
  weitag eval labelled.csv --report out --lang zh    every method, in a report in Chinese")]
pub struct Args {
    /// Labelled files or folders to train on; - is standard input
    #[arg(value_name = "LABELLED", required_unless_present = "test")]
    inputs: Vec<PathBuf>,
    /// Labelled rows to measure on, in place of cross-validation
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// Folds of the cross-validation
    #[arg(long, value_name = "N", default_value_t = DEFAULT_FOLDS, conflicts_with = "test", value_parser = clap::value_parser!(u32).range(2..))]
    folds: u32,
    /// A model from `weitag train`, to measure on --test
    #[arg(short, long, conflicts_with = "inputs", requires = "test")]
    model: Option<PathBuf>,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    recipe: RecipeArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let (progress, encoding) = (console.progress(), args.input.encoding.as_deref());
    let inputs = args.inputs.iter().chain(&args.test).chain(&args.model).chain(args.recipe.words.files());
    let report = args.report.begin(inputs, None)?;
    let (choices, cells) = (args.recipe.choices(), report.is_some());
    let (plan, outcomes, measured) = match &args.test {
        Some(test) if args.inputs.is_empty() => {
            let model = args.recipe.model(args.model.as_deref(), encoding, &progress)?;
            let test = args.input.read_test(test, &model.labels, cells, &progress)?;
            let (plan, outcome) = Plan::of_model(&model, &test, &progress)?;
            (plan, vec![outcome], test)
        }
        test => {
            let usual: &[Method] = if report.is_some() { &Method::ALL } else { &[Method::Fused] };
            let settings = choices.settings(&args.recipe.methods(usual), |_| Choices::default())?;
            let recipe = args.recipe.recipe(&settings[0], encoding, &progress)?;
            let wanted = Wanted { cells: cells && test.is_none(), ..Wanted::default() };
            let train = args.input.read_training(&args.inputs, wanted, &progress)?;
            let (plan, measured) = match test {
                Some(test) => {
                    let test = args.input.read_test(test, &train.labels, cells, &progress)?;
                    (Plan::hold_out(&train, &test, &recipe, &progress)?, test)
                }
                None => (Plan::cross_validation(&train, args.folds as usize, &recipe, &progress)?, train),
            };
            let outcomes = plan.run(&settings, Run { keep_scores: true, deadline: None }, &progress)?;
            (plan, outcomes, measured)
        }
    };
    outcomes.iter().for_each(|outcome| note_clusters(outcome, console));
    if let Some(report) = report {
        let (plan, measured, outcomes, choices) = (&plan, &measured, &outcomes[..], &choices);
        let metric = Metric::AveragePrecision;
        report.of_evaluation(&Evaluation { plan, measured, outcomes, choices, metric, search: None }, console)?;
    }
    if args.json {
        return console.print_json(&json!({ "results": outcomes.iter().map(Outcome::to_json).collect::<Vec<_>>() }));
    }
    let named = outcomes
        .iter()
        .map(|outcome| (format!("{} {}", outcome.settings.method.name(), outcome.settings.options()), outcome));
    console.print(&format!("{}\n\n{}", describe(&plan), figures_table(named, true)))
}

/// What the figures were measured on.
pub fn describe(plan: &Plan) -> String {
    let labels = counted(plan.labels.len(), "label");
    match &plan.splits[..] {
        [split] if split.train.is_empty() => format!("{}, {labels}", counted(split.test.len(), "test row")),
        [split] => format!(
            "{}, {}, {labels}",
            counted(split.train.len(), "training row"),
            counted(split.test.len(), "test row")
        ),
        splits => format!("{}-fold cross-validation of {} rows, {labels}: mean ± sd", splits.len(), plan.truth.len()),
    }
}

/// Uneven clusters are the usual reason why `aml` does badly.
fn note_clusters(outcome: &Outcome, console: &Console) {
    for (fold, scored) in outcome.scored.iter().enumerate().filter(|(_, scored)| scored.cluster_sizes.len() > 1) {
        let fold = if outcome.scored.len() > 1 { format!(", fold {}", fold + 1) } else { String::new() };
        let sizes = listing(scored.cluster_sizes.iter().map(usize::to_string));
        let matches =
            scored.matches.iter().map(|(size, training)| format!("; {size} test rows take cluster {}", training + 1));
        console.note(&format!("aml{fold}: training clusters of {sizes} rows{}", matches.collect::<String>()));
    }
}
