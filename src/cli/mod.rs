//! The command line, for a program that offers it as its own. Needs the feature `cli`.

// One file per command. Each parses, calls the library's public interface and shows the result.
mod args;
mod completions;
mod console;
mod discover;
mod eval;
mod explain;
mod failure;
mod figures;
mod flags;
mod inspect;
mod label;
mod layout;
mod process;
mod report;
mod sample;
mod shares;
mod tag;
mod tag_view;
mod train;
mod trainer_args;
mod tune;

use std::ffi::OsString;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use self::console::Console;

/// Tags Chinese posts with topics, several per post.
#[derive(Parser)]
#[command(
    name = "weitag",
    bin_name = "weitag",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  weitag label posts.csv                     from topics to shares, in a page
  weitag tag posts.csv -o tagged.xlsx        tag with the built-in 15 topics
  weitag train labelled.xlsx -o my.model     learn your own topics
  weitag tag posts.csv -m my.model           tag with them
  weitag eval labelled.xlsx --method all     compare the methods"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads to use; the results are the same on any number [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "General")]
    threads: Option<u16>,
    /// Print no progress or notes; warnings and errors still appear
    #[arg(short, long, global = true, help_heading = "General")]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Tag(tag::Args),
    Discover(discover::Args),
    Train(train::Args),
    Sample(sample::Args),
    Shares(shares::Args),
    Label(label::Args),
    Eval(eval::Args),
    Tune(tune::Args),
    Explain(explain::Args),
    Inspect(inspect::Args),
    Completions(completions::Args),
}

/// Runs `weitag` with these arguments, of which the first is the program's name. Returns the exit code:
/// 0 for success, 2 for wrong usage, and 1 for any other failure.
///
/// It uses the process's standard streams and a thread pool of its own, and may be called again. From the first
/// command on, Ctrl-C and `kill` remove any unfinished output and end the process with 130.
///
/// ```
/// assert_eq!(weitag::cli::run(["weitag", "explain", "主队前锋头球破门"]), 0);
/// ```
pub fn run(args: impl IntoIterator<Item: Into<OsString>>) -> u8 {
    let args: Vec<OsString> = args.into_iter().map(Into::into).collect();
    let cli = match Cli::try_parse_from(&args) {
        Ok(cli) => cli,
        Err(usage) => return failure::show_usage(&usage),
    };
    let console = Console::new(args, cli.quiet);
    let outcome = run_in_pool(cli, &console);
    console.clear_bar();
    outcome.map_or_else(|error| failure::show(&error, &console), |()| failure::SUCCESS)
}

fn run_in_pool(cli: Cli, console: &Console) -> Result<()> {
    process::prepare();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(cli.threads.unwrap_or(0).into()).build()?;
    // Inside the pool, so that `--threads 1` means one thread at work.
    pool.install(|| match cli.command {
        Command::Tag(args) => tag::run(&args, console),
        Command::Discover(args) => discover::run(&args, console),
        Command::Train(args) => train::run(&args, console),
        Command::Sample(args) => sample::run(&args, console),
        Command::Shares(args) => shares::run(&args, console),
        Command::Label(args) => label::run(&args, console),
        Command::Eval(args) => eval::run(&args, console),
        Command::Tune(args) => tune::run(&args, console),
        Command::Explain(args) => explain::run(&args, console),
        Command::Inspect(args) => inspect::run(&args, console),
        Command::Completions(args) => completions::run(&args, Cli::command(), console),
    })
}
