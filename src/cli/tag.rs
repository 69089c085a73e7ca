//! `weitag tag`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;
use weitag::Model;
use weitag::files::{Output, Posts, TaggedBatch};
use weitag::report::Document;
use weitag::study::{OverviewBuilder, TagCounts};

use super::args::{InputArgs, model_file};
use super::console::Console;
use super::report::ReportArgs;
use super::tag_view;
use super::trainer_args::TrainerArgs;

/// Tag posts, and give their table back with tags and scores
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  weitag tag posts.csv                          the built-in 15 topics
  weitag tag crawl/ -m my.model -o tagged.xlsx  your own model, on every file in a folder
  weitag tag posts.csv --method aml -k 15 -a 10 -c 0.5 -r 2 -t 2    the paper's pipeline
  echo 今晚的球赛太精彩了 | weitag tag -")]
pub struct Args {
    /// Files or folders of posts: CSV, TSV, xlsx, xls, JSON, JSON Lines or plain lines; - is standard input
    #[arg(required = true, value_name = "POSTS")]
    inputs: Vec<PathBuf>,
    /// A model from `weitag train` [default: the built-in 15 topics]
    #[arg(short, long)]
    model: Option<PathBuf>,
    /// Where to write: .csv, .tsv, .xlsx, .jsonl or .json [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// In CSV and TSV, put no apostrophe before text that a spreadsheet would run as a formula
    #[arg(long)]
    verbatim: bool,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    trainer: TrainerArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let reader = args.input.reader(console)?;
    let path = args.output.as_deref().filter(|path| path.as_os_str() != "-");
    let inputs: Vec<PathBuf> = args
        .inputs
        .iter()
        .chain(&model_file(args.model.as_deref()))
        .chain(args.trainer.words.files())
        .cloned()
        .collect();
    let report = args.report.begin(&inputs, path, console)?;
    let output = match path {
        Some(path) => Some(Output::file(path, &inputs)?),
        None if io::stdout().is_terminal() => None,
        None => Some(Output::stream("standard output", io::stdout())),
    };
    let (model, posts) =
        rayon::join(|| args.trainer.model(args.model.as_deref(), &reader, console), || reader.posts(&args.inputs));
    let (model, posts) = (model?, posts?);

    let mut overview = report.is_some().then(|| OverviewBuilder::new(&model));
    let counts = match output {
        Some(output) => posts.tag_to(&model, output.verbatim(args.verbatim), |batch| record(batch, &mut overview))?,
        None => tag_to_terminal(posts, &model, &mut overview, console)?,
    };
    console.clear_bar();
    console.note(&tag_view::summary(&counts, model.labels()));
    if let (Some(report), Some(overview)) = (report, overview) {
        report.write(Document::of_tagging(&overview.finish(), &model, report.language, &report.provenance), console)?;
    }
    Ok(())
}

fn tag_to_terminal(
    posts: Posts,
    model: &Model,
    overview: &mut Option<OverviewBuilder>,
    console: &Console,
) -> Result<TagCounts> {
    console.print(&tag_view::header())?;
    posts.tag(model, |batch| {
        record(&batch, overview);
        console.print(&tag_view::lines(&batch, model))
    })
}

fn record(batch: &TaggedBatch, overview: &mut Option<OverviewBuilder>) {
    if let Some(overview) = overview {
        overview.add(&batch.posts, &batch.tagged);
    }
}
