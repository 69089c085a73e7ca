//! `weitag label`

use std::path::{Path, PathBuf};

use anyhow::Result;
use weitag::labelling::{Project, ProjectOptions, Server};
use weitag::study::Dates;

use super::args::{InputArgs, WordArgs};
use super::console::Console;

/// Label posts in a page that learns as you go, from topics to checked shares
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  weitag label posts.csv                       start, or go on with the work in posts.weitag/
  weitag label posts.csv --seeds topics.txt    start from your own topics")]
pub struct Args {
    /// Files or folders of posts; they are only read
    #[arg(required = true, value_name = "POSTS")]
    inputs: Vec<PathBuf>,
    /// The topics of a new project: a file, or a folder of files, with a line of words per topic
    #[arg(long, value_name = "FILE")]
    seeds: Vec<PathBuf>,
    /// The folder that keeps the work [default: NAME.weitag, after the first of the posts]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// The port to listen on, for this machine only; 0 is any free one [default: one for each project]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the page's address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// The column that holds the posts' dates [default: found by name]
    #[arg(long, value_name = "NAME")]
    date_column: Option<String>,
    /// The day of the crawl, perhaps with its time, for dates such as 5分钟前 and 07月09日
    #[arg(long, value_name = "DATE")]
    crawled_on: Option<String>,
    /// The seed of every random choice in a new project
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    words: WordArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let folder = args.project.clone().unwrap_or_else(|| usual_folder(&args.inputs[0]));
    let server = Server::bind(Project::open(&folder, &args.inputs, options(args, console)?)?, args.port)?;
    let address = server.address();
    console.note(&format!("the work is kept in {}; Ctrl-C stops the page, which is at", folder.display()));
    console.print(&format!("{address}\n"))?;
    if !args.no_open && open::that_detached(&address).is_err() {
        console.note("no browser could be opened; copy the address into one");
    }
    match server.run()? {}
}

// Outside the library the options cannot be built in one expression.
#[allow(clippy::field_reassign_with_default)]
fn options(args: &Args, console: &Console) -> Result<ProjectOptions> {
    let mut options = ProjectOptions::default();
    options.reader = args.input.reader(console)?;
    options.date_column.clone_from(&args.date_column);
    options.dates = args.crawled_on.as_deref().map(Dates::crawled_on).transpose()?.unwrap_or_default();
    options.seeds = (!args.seeds.is_empty()).then(|| options.reader.seeds(&args.seeds)).transpose()?;
    options.word_lists = args.words.read(&options.reader)?;
    options.seed = args.seed;
    options.progress = console.progress();
    Ok(options)
}

fn usual_folder(posts: &Path) -> PathBuf {
    let mut name = posts.file_stem().unwrap_or("posts".as_ref()).to_owned();
    name.push(".weitag");
    name.into()
}
