//! `weitag sample`

use std::path::{Path, PathBuf};

use anyhow::Result;
use weitag::Model;
use weitag::files::{Cell, Reader, SheetOutput};
use weitag::study::{CHECK_POSTS, NEXT_POSTS, Sample};

use super::args::{InputArgs, load_model, model_file};
use super::console::Console;
use super::layout::{percent, shell_word};
use crate::wording::counted;

/// Write a sheet of posts to label: a random one to check the shares by, or those that teach most
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  weitag sample posts.csv -n 300 -m my.model -o check.xlsx        for `weitag shares --check`
  weitag sample posts.csv -n 50 -m my.model -o round2.xlsx --next  for `weitag train`")]
pub struct Args {
    /// Files or folders of posts; with --next, also the sheets that are labelled already; - is standard input
    #[arg(required = true, value_name = "POSTS")]
    inputs: Vec<PathBuf>,
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..),
          help = format!("The number of posts [default: {CHECK_POSTS}; {NEXT_POSTS} with --next]"))]
    sample_size: Option<u32>,
    /// The sheet to write, .xlsx or .csv; one that holds labels is never replaced
    #[arg(short, long, value_name = "SHEET")]
    output: PathBuf,
    /// Choose the posts whose labels would teach most, to train on; they cannot serve as a check
    #[arg(long)]
    next: bool,
    /// The model whose topics the sheet lists, and which --next is to improve; or built-in
    #[arg(short, long)]
    model: Option<PathBuf>,
    /// The seed of the draw
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let reader = args.input.reader(console)?;
    let inputs: Vec<PathBuf> = args.inputs.iter().cloned().chain(model_file(args.model.as_deref())).collect();
    let output = SheetOutput::file(&args.output, &inputs)?;
    let model = args.model.as_deref().map(load_model).transpose()?;
    if args.next {
        choose_next(args, &reader, model.as_ref(), output, console)
    } else {
        draw_at_random(args, &reader, model, output, console)
    }
}

fn draw_at_random(
    args: &Args,
    reader: &Reader,
    model: Option<Model>,
    output: SheetOutput,
    console: &Console,
) -> Result<()> {
    let size = args.sample_size.map_or(CHECK_POSTS, |size| size as usize);
    let mut posts = reader.posts(&args.inputs)?;
    let sample = posts.sample(size, args.seed)?;
    let (drawn, all, widths) = (sample.drawn.len(), sample.posts, describe_widths(&sample));
    let lists_built_in = model.is_none() && args.output.extension().is_some_and(|end| end.eq_ignore_ascii_case("xlsx"));
    let model = model.or_else(|| lists_built_in.then(Model::built_in));
    output.write(posts.columns(), sample.drawn, model.as_ref().map_or(&[], Model::labels))?;

    console.clear_bar();
    let sheet = shell_word(&args.output.to_string_lossy());
    console.note(&format!("wrote {sheet}: {} drawn at random from {all}", counted(drawn, "post")));
    if drawn < size {
        console.warn(&format!("only {drawn} of the posts have text, so the sheet has them all"));
    }
    if posts.columns().iter().any(|name| name == "labels") {
        console.note("the posts' own column labels is left out, as a check has to be blind");
    }
    if lists_built_in {
        console.note("the sheet lists the built-in topics; for your own, add -m MODEL");
    }
    console.note(&widths);
    console.note(&format!(
        "Fill in labels from the top, with | between topics and 无 for none, then give it to `weitag shares` as \
         --check {sheet}. Do not train on it."
    ));
    if args.inputs.iter().any(|input| is_inside(&args.output, input)) {
        console.warn(&format!("{sheet} is in the folder of the posts; move it out, or it will be counted with them"));
    }
    Ok(())
}

fn describe_widths(sample: &Sample<Vec<Cell>>) -> String {
    let examples = [0.02, 0.1, 0.3].map(|share| {
        let interval = sample.interval_at(share);
        format!("{} to {} for a share of {:.0}%", percent(interval.low), percent(interval.high), 100.0 * share)
    });
    format!(
        "95% intervals will be at most about this wide: {}. A good model narrows them by a third or more; four \
         times the posts would halve them.",
        examples.join(", ")
    )
}

fn is_inside(file: &Path, folder: &Path) -> bool {
    matches!((file.canonicalize(), folder.canonicalize()), (Ok(file), Ok(folder)) if file.starts_with(&folder))
}

fn choose_next(
    args: &Args,
    reader: &Reader,
    model: Option<&Model>,
    output: SheetOutput,
    console: &Console,
) -> Result<()> {
    let size = args.sample_size.map_or(NEXT_POSTS, |size| size as usize);
    let next = reader.next_posts(&args.inputs, model, size, args.seed)?;
    let chosen = counted(next.rows.len(), "post");
    output.write(&next.columns, next.rows, &next.topics)?;

    console.clear_bar();
    let sheet = shell_word(&args.output.to_string_lossy());
    console.note(&format!("wrote {sheet}: {chosen} of {}", next.posts));
    console
        .note("Fill in labels, with | between topics and 无 for none, then give it to `weitag train` with the posts.");
    Ok(())
}
