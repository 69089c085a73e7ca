//! `weitag shares`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;
use weitag::Model;
use weitag::files::Output;
use weitag::report::Document;
use weitag::study::{Group, Grouping, ShareOptions, Shares};

use super::args::{InputArgs, load_model, model_file};
use super::console::Console;
use super::layout::{aligned, clipped, percent};
use super::report::ReportArgs;
use crate::wording::counted;

/// Give each topic's share of the posts, overall or by time, with error bars
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  weitag shares posts.csv --by week                              count the tags
  weitag sample posts.csv -n 300 -m my.model -o check.xlsx       label this sheet, then:
  weitag shares posts.csv -m my.model --check check.xlsx --by week --report shares/")]
pub struct Args {
    /// Files or folders of posts; - is standard input
    #[arg(required = true, value_name = "POSTS")]
    inputs: Vec<PathBuf>,
    /// A model from `weitag train` [default: the built-in 15 topics]
    #[arg(short, long)]
    model: Option<PathBuf>,
    /// A labelled sheet from `weitag sample`, by which the shares are corrected and get 95% intervals
    #[arg(long, value_name = "SHEET")]
    check: Option<PathBuf>,
    /// Give the shares of each day, week or month too, or of each value of a column
    #[arg(long, value_name = "day|week|month|COLUMN")]
    by: Option<String>,
    /// The column that holds the posts' dates [default: found by name]
    #[arg(long, value_name = "NAME", requires = "by")]
    date_column: Option<String>,
    /// The day of the crawl, perhaps with its time, for dates such as 5分钟前 and 07月09日
    #[arg(long, value_name = "DATE", requires = "by")]
    crawled_on: Option<String>,
    /// Count a post and its near copies, such as reposts, as one; posts without text all count
    #[arg(long)]
    copies_once: bool,
    /// Where to write: .csv, .tsv, .xlsx, .jsonl or .json [default: standard output]
    #[arg(short, long, value_name = "TABLE")]
    output: Option<PathBuf>,
    /// In CSV and TSV, put no apostrophe before text that a spreadsheet would run as a formula
    #[arg(long)]
    verbatim: bool,
    /// The seed by which an aml model clusters the posts; nothing else here is random
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let reader = args.input.reader(console)?;
    let grouping = Grouping::named(args.by.as_deref(), args.crawled_on.as_deref())?;
    let path = args.output.as_deref().filter(|path| path.as_os_str() != "-");
    let inputs: Vec<PathBuf> =
        args.inputs.iter().chain(&args.check).cloned().chain(model_file(args.model.as_deref())).collect();
    let report = args.report.begin(&inputs, path, console)?;
    let output = match path {
        Some(path) => Some(Output::file(path, &inputs)?),
        None if io::stdout().is_terminal() => None,
        None => Some(Output::stream("standard output", io::stdout())),
    };
    let (model, posts) = rayon::join(|| prepared_model(args), || reader.posts(&args.inputs));
    let (model, posts) = (model?, posts?);

    let mut options = ShareOptions::default().copies_once(args.copies_once).peaks(report.is_some());
    if let Some(grouping) = grouping {
        options = options.by(grouping);
    }
    if let Some(sheet) = &args.check {
        options = options.check(reader.check_sample(sheet, model.labels())?);
    }
    let shares = posts.shares(&model, options, args.date_column.as_deref())?;
    console.clear_bar();
    console.note(&summary(&shares));
    // Before the table, whose reader may stop early.
    if let Some(report) = report {
        report.write(Document::of_shares(&shares, &model, report.language, &report.provenance), console)?;
    }
    match output {
        Some(output) => output.verbatim(args.verbatim).write_shares(&shares)?,
        None => console.print(&readable(&shares))?,
    }
    Ok(())
}

fn prepared_model(args: &Args) -> Result<Model> {
    let model = args.model.as_deref().map_or_else(|| Ok(Model::built_in()), load_model)?;
    let seed = args.seed.unwrap_or(model.seed());
    model.prepare();
    Ok(model.with_seed(seed))
}

fn summary(shares: &Shares) -> String {
    let mut summary = format!("counted {}", counted(shares.all.posts, "post"));
    if !shares.groups.is_empty() {
        summary += &format!(" in {}", counted(shares.groups.len(), "group"));
    }
    match &shares.check {
        Some(check) => summary + &format!(", and corrected the shares by {}", counted(check.labelled, "checked post")),
        None => summary + "; these are the model's tags, mistakes included: `weitag sample` and --check correct them",
    }
}

/// A table for each group, with the topics in one order throughout.
fn readable(shares: &Shares) -> String {
    let order = shares.commonest_topics();
    let groups = [&shares.all].into_iter().chain(&shares.groups);
    groups.map(|group| readable_group(group, shares, &order)).collect::<Vec<_>>().join("\n")
}

fn readable_group(group: &Group, shares: &Shares, order: &[usize]) -> String {
    let mut title = format!("{}: {}", clipped(&group.name, 60), counted(group.posts, "post"));
    let mut rows = vec![vec!["  topic".to_owned(), "tagged".into()]];
    if shares.check.is_some() {
        title += &format!(", {} checked", group.checked);
        rows[0].extend([" share".into(), "95% interval".into()]);
    }
    for &topic in order {
        let share = group.shares[topic];
        let mut row =
            vec![format!("  {}", clipped(&shares.topics[topic], 40)), format!("{:>6}", percent(share.tagged))];
        if let Some(interval) = share.corrected {
            row.push(format!("{:>6}", percent(interval.value)));
            row.push(format!("{:>5} to {:>5}", percent(interval.low), percent(interval.high)));
        }
        rows.push(row);
    }
    format!("{title}\n{}", aligned(&rows))
}
