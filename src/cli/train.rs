//! `weitag train`

use std::path::{Path, PathBuf};

use anyhow::Result;
use weitag::files::ModelOutput;
use weitag::{Learnt, Model, TopicSummary};

use super::args::{InputArgs, SeedArgs, load_model};
use super::console::Console;
use super::layout::aligned;
use super::trainer_args::TrainerArgs;
use crate::wording::{counted, listing};

/// Learn topics from labels, seed words and unlabelled posts, in any mix
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  weitag train labelled.xlsx -o my.model
  weitag train posts.csv --seeds topics.txt -o my.model      with lines like 体育: 足球 篮球 -电竞
  weitag train posts.csv sheet.xlsx --seeds topics.txt -o my.model    posts, labels and seeds
  weitag train corrected.xlsx --from built-in -o my.model    correct the built-in topics
  weitag train labelled.csv -a 0.5 -c 0.7 -r 1 -t 1 -o aml.model")]
pub struct Args {
    /// Files or folders to learn from; - is standard input
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// Where to save the model
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    #[command(flatten)]
    seeds: SeedArgs,
    /// Start from what this model knows, and keep its topics: a file, or built-in
    #[arg(long, value_name = "MODEL")]
    from: Option<PathBuf>,
    /// Store the training posts in the model, so that `explain` can show them
    #[arg(long)]
    keep_examples: bool,
    #[command(flatten)]
    trainer: TrainerArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let reader = args.input.reader(console)?;
    let trainer = args.trainer.single_trainer(&reader, console)?.keep_examples(args.keep_examples);
    let named = args.inputs.iter().chain(&args.seeds.files).chain(&args.from);
    let inputs: Vec<PathBuf> = named.chain(args.trainer.words.files()).cloned().collect();
    let file = ModelFile::create(&args.output, &inputs)?;

    let (mut trainer, mut topics) = args.seeds.add_to(trainer, &reader)?;
    if let Some(name) = &args.from {
        let base = load_model(name)?;
        topics.extend_from_slice(base.labels());
        trainer = trainer.start_from(base);
    }
    let corpus = reader.training_set(&args.inputs, &topics)?.corpus;
    let Learnt { model, topics: summaries, .. } = trainer.learn(&corpus)?;
    if !summaries.is_empty() {
        console.note(&describe_topics(&summaries));
    }
    file.save(&model, console)
}

fn describe_topics(summaries: &[TopicSummary]) -> String {
    let mut rows =
        vec![["topic", "posts with a seed", "posts reached", "best words learnt"].map(String::from).to_vec()];
    let mut remarks = String::new();
    for TopicSummary { topic, with_seed, reached, learnt_words, absent_seeds, .. } in summaries {
        let words = if learnt_words.is_empty() { "(too few posts to tell)".into() } else { learnt_words.join(" ") };
        rows.push(vec![topic.clone(), with_seed.to_string(), reached.to_string(), words]);
        if !absent_seeds.is_empty() {
            remarks += &format!("seeds of {topic} that never occur: {}\n", listing(absent_seeds));
        }
    }
    aligned(&rows) + &remarks
}

/// Opened before training, so that a bad path costs no waiting.
pub struct ModelFile<'a> {
    path: &'a Path,
    output: ModelOutput,
}

impl<'a> ModelFile<'a> {
    pub fn create(path: &'a Path, inputs: &[PathBuf]) -> Result<Self> {
        Ok(Self { path, output: ModelOutput::file(path, inputs)? })
    }

    pub fn save(self, model: &Model, console: &Console) -> Result<()> {
        let megabytes = self.output.save(model)? as f64 / 1e6;
        let name = self.path.display();
        let method = model.parameters().method();
        let labels = counted(model.labels().len(), "label");
        let rows = counted(model.facts().rows, "row");
        console.note(&format!("saved {name}: {method}, {labels}, {rows}, {megabytes:.1} MB"));
        Ok(())
    }
}
