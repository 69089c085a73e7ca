//! `weitag tune`

use std::path::{Path, PathBuf};
use std::slice;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use weitag::report::Document;
use weitag::study::{Experiment, Findings, Grid, Metric, Tuner, Tuning};
use weitag::{Method, Parameter};

use super::args::{InputArgs, SeedArgs};
use super::console::Console;
use super::figures::{FiguresTable, setting_name};
use super::layout::shell_word;
use super::report::ReportArgs;
use super::train::ModelFile;
use super::trainer_args::{TrainerArgs, parse, several_methods};
use crate::wording::counted;

const SETTINGS_SHOWN: usize = 5;

/// Find the best parameters by cross-validation; every option of a method takes a list
#[derive(clap::Args)]
#[command(mut_arg("method", |arg| several_methods(arg, "aml; fused with --seeds")))]
#[command(after_help = "\
Examples:
  weitag tune labelled.csv                             aml's k, a, c, r and t
  weitag tune train.csv --test test.csv -o best.model  score the winner once, and save it
  weitag tune labelled.csv -k 15 -a 1,10 -c 0.25,0.5   lists replace the default grid's
  weitag tune labelled.csv posts.csv --seeds my.txt    fused, which learns from all three
  weitag tune labelled.csv --method mlknn --optimize micro-f1 --time 30s")]
pub struct Args {
    /// Files or folders, of which some rows are labelled; - is standard input
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// Labelled rows to score the winner on; they take no part in the choice
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    #[command(flatten)]
    seeds: SeedArgs,
    /// Folds of the cross-validation
    #[arg(long, value_name = "N", default_value_t = Experiment::FOLDS as u32, value_parser = clap::value_parser!(u32).range(2..))]
    folds: u32,
    /// The metric that picks the winner: hamming-loss, one-error, coverage, ranking-loss, average-precision,
    /// micro-f1 or macro-f1
    #[arg(long, value_name = "METRIC", default_value = "average-precision", value_parser = parse::<Metric>)]
    optimize: Metric,
    /// Start no further setting after this long, such as 90, 30s, 5m or 1h
    #[arg(long, value_name = "BUDGET", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Save the winner, refitted on all the rows
    #[arg(short, long, value_name = "MODEL")]
    output: Option<PathBuf>,
    /// Print every setting's figures as JSON, best first
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    trainer: TrainerArgs,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    tuning: &'a Tuning,
    command: &'a str,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let tuner = args.tuner()?;
    let named = args.inputs.iter().chain(&args.test).chain(&args.seeds.files);
    let inputs: Vec<PathBuf> = named.chain(args.trainer.words.files()).cloned().collect();
    let report = args.report.begin(&inputs, args.output.as_deref(), console)?;
    let model_file = args.output.as_deref().map(|path| ModelFile::create(path, &inputs)).transpose()?;
    let reader = args.input.reader(console)?;
    let (trainer, topics) = args.seeds.add_to(args.trainer.trainer(&reader, console)?, &reader)?;
    let training = reader.clone().keep_cells(report.is_some()).training_set(&args.inputs, &topics)?;
    let labels = [training.corpus.labels(), &topics].concat();
    let test = args.test.as_ref().map(|path| reader.test_set(slice::from_ref(path), &labels)).transpose()?;

    let tuning = tuner.tune(&trainer, &training.corpus, test.as_ref().map(|test| &test.corpus))?;
    if let Some(file) = model_file {
        file.save(&trainer.parameters(tuning.winner().parameters.clone()).fit(&training.corpus)?, console)?;
    }
    if let Some(report) = report {
        let findings = Findings::of_tuning(&tuning)?;
        report
            .write(Document::of_findings(&findings, &training, None, report.language, &report.provenance), console)?;
    }
    let command = args.train_command(&tuning);
    if args.json {
        return console.print_json(&Json { tuning: &tuning, command: &command });
    }
    console.print(&format!("{}\n{}To train the winner:\n  {command}\n", table(&tuning), remarks(&tuning)))
}

fn table(tuning: &Tuning) -> String {
    let best = tuning.distinct_results().take(SETTINGS_SHOWN);
    let mut rows: Vec<_> = (1..).map(|place| format!("{place}.")).zip(best).collect();
    for (role, outcome) in [("paper", &tuning.paper), ("default", &tuning.default), ("test", &tuning.test)] {
        rows.extend(outcome.as_ref().map(|outcome| (role.to_owned(), outcome)));
    }
    let mut table = FiguresTable::new();
    for (role, outcome) in rows {
        table.add_means(format!("{role:<8}{}", setting_name(outcome)), outcome);
    }
    let (settings, metric) = (counted(tuning.results.len(), "setting"), tuning.metric.name());
    format!("The best of {settings} by {metric}\n{}: means\n\n{}", tuning.design(), table.text())
}

fn remarks(tuning: &Tuning) -> String {
    let mut remarks = String::new();
    if tuning.winner().parameters.values().contains(&Parameter::R(1)) {
        remarks += "The winner has r = 1, which turns the paper's clustering off.\n";
    }
    if let Some(default) = tuning.better_default() {
        let [ours, theirs] = [default, tuning.winner()].map(|outcome| outcome.mean()[tuning.metric]);
        remarks += &format!(
            "The default method, fused, beats the winner: {} {ours:.4} against {theirs:.4}. \
             `weitag train` uses it without --method.\n",
            tuning.metric.name()
        );
    }
    remarks
}

impl Args {
    fn tuner(&self) -> Result<Tuner> {
        let usual = if self.seeds.files.is_empty() { Method::Aml } else { Method::Fused };
        let grid = Grid::new(&self.trainer.methods(&[usual]), self.trainer.values())?;
        let tuner = Tuner::new(grid).folds(self.folds as usize).optimize(self.optimize);
        Ok(match self.time {
            Some(budget) => tuner.time(budget),
            None => tuner,
        })
    }

    fn train_command(&self, tuning: &Tuning) -> String {
        let (trainer, input) = (&self.trainer, &self.input);
        let mut words = vec!["weitag train".to_owned()];
        words.extend(self.inputs.iter().map(|path| path_word(path)));
        words.extend(self.seeds.files.iter().map(|path| format!("--seeds {}", path_word(path))));
        words.push(format!("--method {}", setting_name(tuning.winner())));
        let options = [
            ("--seed", trainer.seed.map(|seed| seed.to_string())),
            ("--threshold", trainer.threshold.map(|threshold| threshold.to_string())),
            ("--min-tags", trainer.min_tags.map(|count| count.to_string())),
            ("--max-tags", trainer.max_tags.map(|count| count.to_string())),
            ("--dictionary", trainer.words.dictionary.as_deref().map(path_word)),
            ("--stopwords", trainer.words.stopwords.as_deref().map(path_word)),
            ("--text-column", list_word(&input.text_column)),
            ("--label-column", list_word(&input.label_column)),
            ("--encoding", input.encoding.as_deref().map(shell_word)),
            ("--sheet", input.sheet.as_deref().map(shell_word)),
            ("-o", Some(path_word(self.output.as_deref().unwrap_or(Path::new("best.model"))))),
        ];
        for (option, value) in options {
            words.extend(value.map(|value| format!("{option} {value}")));
        }
        words.join(" ")
    }
}

/// A path that no shell or parser takes for anything else.
fn path_word(path: &Path) -> String {
    match path.display().to_string() {
        name if name.starts_with('-') && name != "-" => shell_word(&format!("./{name}")),
        name => shell_word(&name),
    }
}

fn list_word(names: &[String]) -> Option<String> {
    (!names.is_empty()).then(|| shell_word(&names.join(",")))
}

fn parse_duration(text: &str) -> Result<Duration, String> {
    let units = [("s", 1.0), ("m", 60.0), ("h", 3600.0)];
    let (number, unit) =
        units.iter().find_map(|&(suffix, seconds)| Some((text.strip_suffix(suffix)?, seconds))).unwrap_or((text, 1.0));
    match number.parse::<f64>().map(|number| number * unit) {
        Ok(seconds) if seconds > 0.0 && seconds < 1e9 => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a time above 0, such as 90, 30s, 5m or 1h".into()),
    }
}
