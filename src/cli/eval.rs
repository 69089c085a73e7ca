//! `weitag eval`

use std::path::PathBuf;

use anyhow::{Result, bail};
use serde::Serialize;
use weitag::files::{Coders, Dataset, Output, Reader};
use weitag::report::Document;
use weitag::study::{Accuracy, Agreement, Design, Evaluation, Experiment, Findings, Grid, Metric, Outcome, Protocol};
use weitag::{Method, Model};

use super::args::{InputArgs, SeedArgs, model_file};
use super::console::Console;
use super::failure::WrongUsage;
use super::figures::{FiguresTable, accuracy_table, agreement_table, setting_name};
use super::report::ReportArgs;
use super::trainer_args::{TrainerArgs, several_methods};
use crate::wording::counted;

/// Measure methods on labelled rows, a finished model on a test set, or two coders against each other
#[derive(clap::Args)]
#[command(mut_arg("method", |arg| several_methods(arg, "fused; aml with -a, -c, -r or -t")))]
#[command(after_help = "\
Examples:
  weitag eval labelled.csv --method all                     5-fold cross-validation of every method
  weitag eval train.csv --test test.csv --json
  weitag eval posts.csv --seeds topics.txt --test test.csv  seed words, and no labels to train on
  weitag eval --test test.csv -m my.model                   a saved model, or else the built-in one
  weitag eval --test li.xlsx --test wu.xlsx -o settle.xlsx  two coders: kappa and disagreements
  weitag eval labelled.csv --report out --lang zh           every method, in a report in Chinese")]
pub struct Args {
    /// Files or folders to train on, labelled or not; - is standard input
    #[arg(value_name = "FILE", required_unless_present = "test")]
    inputs: Vec<PathBuf>,
    /// Labelled rows to measure on, in place of cross-validation; twice for two coders' copies of one sheet
    #[arg(long, value_name = "FILE")]
    test: Vec<PathBuf>,
    /// Folds of the cross-validation
    #[arg(long, value_name = "N", default_value_t = Experiment::FOLDS as u32, conflicts_with = "test",
          value_parser = clap::value_parser!(u32).range(2..))]
    folds: u32,
    /// A model from `weitag train`, to measure on --test
    #[arg(short, long, conflicts_with_all = ["inputs", "seeds"], requires = "test")]
    model: Option<PathBuf>,
    #[command(flatten)]
    seeds: SeedArgs,
    /// With two coders: write their sheet here with the disagreements first, to be settled
    #[arg(short, long, value_name = "SHEET")]
    output: Option<PathBuf>,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    trainer: TrainerArgs,
    #[command(flatten)]
    input: InputArgs,
}

/// What was measured.
struct Measured {
    /// None if only two coders were compared.
    evaluations: Vec<Evaluation>,
    /// What they came from, unless it was a finished model.
    experiment: Option<(Experiment, Grid)>,
    /// The rows that they were tested on.
    rows: Dataset,
    coders: Option<Coders>,
}

/// What is printed.
#[derive(Serialize)]
struct Summary<'a> {
    results: Vec<&'a Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    design: Option<&'a Design>,
    /// For each of the results, if they are on test rows.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    accuracy: Vec<Accuracy>,
    #[serde(skip_serializing_if = "Option::is_none")]
    agreement: Option<&'a Agreement>,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    args.check()?;
    let inputs = args.files();
    let report = args.report.begin(&inputs, args.output.as_deref(), console)?;
    let output = args.output.as_ref().map(|path| Output::file(path, &inputs)).transpose()?;
    let reader = args.input.reader(console)?;
    let measured = match args.inputs[..] {
        [] => measure_model(args, &reader, report.is_some(), console)?,
        _ => measure_methods(args, &reader, report.is_some(), console)?,
    };
    if let Some(coders) = &measured.coders {
        settle(coders, output, args, console)?;
    }
    let summary = Summary::of(&measured);
    if let Some(report) = report {
        let (language, provenance) = (report.language, &report.provenance);
        let document = match (measured.findings()?, summary.agreement) {
            (Some(findings), coders) => Document::of_findings(&findings, &measured.rows, coders, language, provenance),
            (None, coders) => {
                Document::of_agreement(coders.expect("without coders a model is measured"), language, provenance)
            }
        };
        report.write(document, console)?;
    }
    if args.json { console.print_json(&summary) } else { console.print(&summary.text()) }
}

impl Args {
    fn check(&self) -> Result<()> {
        let problem = if self.test.len() > 2 {
            "--test: give it once, or twice for two coders; to measure on several files, name their folder"
        } else if self.output.is_some() && self.test.len() < 2 {
            "-o: it takes the disagreements of two coders; give --test once for each coder's sheet"
        } else if self.inputs.is_empty() && !self.seeds.files.is_empty() {
            "--seeds: seed words need posts to learn from; name the crawl, as in `weitag eval posts.csv --seeds ...`"
        } else {
            return Ok(());
        };
        bail!(WrongUsage(problem.into()))
    }

    fn files(&self) -> Vec<PathBuf> {
        let model = model_file(self.model.as_deref());
        let named = self.inputs.iter().chain(&self.test).chain(&model).chain(&self.seeds.files);
        named.chain(self.trainer.words.files()).cloned().collect()
    }
}

fn measure_model(args: &Args, reader: &Reader, has_report: bool, console: &Console) -> Result<Measured> {
    let model = args.trainer.model(args.model.as_deref(), reader, console)?;
    let (rows, coders) = reader.clone().keep_cells(has_report).test_set_and_coders(&args.test, model.labels())?;
    let mut evaluations = Vec::new();
    if coders.is_some() && args.model.is_none() && !knows_labels(&model, &rows) {
        console.note("these are not the built-in topics, so no model is measured; name one with -m");
    } else {
        evaluations.push(Evaluation::of_model(&model, &rows.corpus, &console.progress())?);
    }
    Ok(Measured { evaluations, experiment: None, rows, coders })
}

fn knows_labels(model: &Model, rows: &Dataset) -> bool {
    rows.corpus.labels().iter().all(|label| model.labels().contains(label))
}

fn measure_methods(args: &Args, reader: &Reader, has_report: bool, console: &Console) -> Result<Measured> {
    let compares_all = has_report && args.seeds.files.is_empty();
    let methods = args.trainer.methods(if compares_all { Method::ALL } else { &[Method::Fused] });
    let grid = Grid::new(&methods, args.trainer.values())?;
    let settings = grid.settings()?;
    let (trainer, topics) = args.seeds.add_to(args.trainer.trainer(reader, console)?, reader)?;
    let training = reader.clone().keep_cells(has_report && args.test.is_empty()).training_set(&args.inputs, &topics)?;
    let (experiment, rows, coders) = if args.test.is_empty() {
        (Experiment::cross_validation(&trainer, &training.corpus, args.folds as usize)?, training, None)
    } else {
        let labels = [training.corpus.labels(), &topics].concat();
        let (test, coders) = reader.clone().keep_cells(has_report).test_set_and_coders(&args.test, &labels)?;
        (Experiment::hold_out(&trainer, &training.corpus, &test.corpus)?, test, coders)
    };
    Ok(Measured { evaluations: experiment.evaluate(&settings)?, experiment: Some((experiment, grid)), rows, coders })
}

fn settle(coders: &Coders, output: Option<Output>, args: &Args, console: &Console) -> Result<()> {
    let disagreements = counted(coders.agreement().disagreements.len(), "disagreement");
    match output.zip(args.output.as_ref()) {
        Some((output, path)) => {
            coders.write_disagreements(output)?;
            console.note(&format!("wrote {}: the {disagreements} first, with blank labels to fill in", path.display()));
        }
        None if coders.agreement().disagreements.is_empty() => {}
        None => console.note(&format!("for a sheet of the {disagreements}, add -o settle.xlsx")),
    }
    Ok(())
}

impl Measured {
    fn findings(&self) -> Result<Option<Findings>> {
        Ok(match &self.experiment {
            Some((experiment, grid)) => Some(Findings::of_experiment(experiment, grid, &self.evaluations)?),
            None => self.evaluations.first().map(Findings::of_evaluation),
        })
    }
}

impl<'a> Summary<'a> {
    fn of(Measured { evaluations, coders, .. }: &'a Measured) -> Self {
        let tested = evaluations.iter().filter(|one| one.design().protocol != Protocol::CrossValidation);
        Self {
            results: evaluations.iter().map(Evaluation::outcome).collect(),
            design: evaluations.first().map(Evaluation::design),
            accuracy: tested.map(Evaluation::accuracy).collect(),
            agreement: coders.as_ref().map(Coders::agreement),
        }
    }

    fn text(&self) -> String {
        let mut parts = Vec::new();
        parts.extend(self.agreement.map(describe_coders));
        parts.extend(self.design.map(|design| self.figures(design)));
        parts.extend(self.intervals());
        parts.join("\n")
    }

    fn figures(&self, design: &Design) -> String {
        let mut table = FiguresTable::new();
        for outcome in &self.results {
            table.add_means(setting_name(outcome), outcome);
            table.add_spread(outcome);
        }
        let remark = match self.agreement {
            Some(_) => ": against the first coder",
            None if design.folds > 1 => ": mean ± sd",
            None => "",
        };
        format!("{design}{remark}\n\n{}", table.text())
    }

    /// Each setting over all labels, and then the one with the best F1 label by label.
    fn intervals(&self) -> Option<String> {
        let measured = self.results.iter().zip(&self.accuracy);
        let (outcome, best) =
            measured.clone().reduce(|best, next| if next.0.beats(best.0, Metric::MicroF1) { next } else { best })?;
        let by_label = best.by_label.iter().map(|one| (one.label.clone(), &one.accuracy));
        let tables = if self.results.len() == 1 {
            accuracy_table("", by_label.chain([("all labels".into(), &best.overall)]))
        } else {
            let overall = measured.map(|(outcome, accuracy)| (setting_name(outcome), &accuracy.overall));
            format!("{}\n{}", accuracy_table("all labels", overall), accuracy_table(&setting_name(outcome), by_label))
        };
        Some(format!("With 95% intervals\n\n{tables}"))
    }
}

fn describe_coders(agreement: &Agreement) -> String {
    let Agreement { rows, first_only, second_only, .. } = *agreement;
    let (posts, disputed) = (counted(rows, "post"), agreement.disagreements.len());
    let mut text = format!("Two coders labelled the same {posts}, and differ on {disputed}: Cohen's kappa\n");
    if first_only + second_only > 0 {
        text +=
            &format!("Left out: {first_only} that only the first labelled, {second_only} that only the second did\n");
    }
    format!("{text}\n{}", agreement_table(agreement))
}
