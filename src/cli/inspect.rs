//! `weitag inspect`

use std::path::{Path, PathBuf};

use anyhow::Result;
use weitag::files::{Dataset, Source};
use weitag::study::{Inspection, Preview, inspect};
use weitag::{Corpus, Model, NO_TOPIC};

use super::args::{InputArgs, WordArgs};
use super::console::Console;
use super::flags::flags_of;
use super::layout::{aligned, clipped};
use crate::wording::{counted, listing};

const POST_WIDTH: usize = 160;

/// A name and its value.
type Fact = (&'static str, String);

/// Show how a data file is read, or what a model holds
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  weitag inspect crawl.xlsx
  weitag inspect posts.csv --dictionary words.txt    see how the posts are segmented
  weitag inspect my.model")]
pub struct Args {
    /// A data file, several, a folder, or a model; - is standard input
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    words: WordArgs,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    if let [path] = &args.inputs[..]
        && is_meant_as_model(path)
    {
        return console.print(&describe_model(&Model::load(path)?));
    }
    let reader = args.input.reader(console)?;
    let word_lists = args.words.read(&reader)?;
    let dataset = reader.dataset(&args.inputs)?;
    console.print(&describe_data(&dataset, &inspect(&dataset.corpus, &word_lists)))
}

fn is_meant_as_model(path: &Path) -> bool {
    Model::is_model_file(path) || path.extension().is_some_and(|extension| extension == "model")
}

fn describe_data(dataset: &Dataset, inspection: &Inspection) -> String {
    let mut facts: Vec<Fact> = dataset.sources.iter().flat_map(source_facts).collect();
    facts.extend(row_facts(inspection));
    let mut paragraphs = vec![facts_table(facts)];
    if inspection.labelled > 0 {
        paragraphs.push(describe_labels(&dataset.corpus, inspection.no_topic));
    }
    paragraphs.extend(inspection.previews.iter().map(describe_post));
    paragraphs.join("\n")
}

fn source_facts(source: &Source) -> Vec<Fact> {
    let mut facts = vec![("File", source.name.clone()), ("Format", source.format.clone())];
    facts.extend(source.encoding.map(|encoding| ("Encoding", encoding.into())));
    if let Some(text_column) = &source.text_column {
        let labels = if source.label_columns.is_empty() { "none".into() } else { listing(&source.label_columns) };
        facts.push(("Columns", source.columns.join(", ")));
        facts.push(("Date column", source.date_column.clone().unwrap_or_else(|| "none".into())));
        facts.push(("Text column", text_column.clone()));
        facts.push(("Label column", labels));
    }
    facts
}

fn row_facts(inspection: &Inspection) -> Vec<Fact> {
    let Inspection { rows, labelled, no_text, exact_copies, near_copies, features, .. } = *inspection;
    let rows = if labelled == 0 {
        rows.to_string()
    } else {
        format!("{rows} ({labelled} labelled, {} not yet)", rows - labelled)
    };
    match features {
        Some(features) => {
            vec![("Rows", rows), ("Features", features.to_string()), ("Duplicates", exact_copies.to_string())]
        }
        None => vec![
            ("Rows", rows),
            ("Without text", no_text.to_string()),
            ("Duplicates", format!("{exact_copies} exact, and {near_copies} more near copies")),
        ],
    }
}

fn describe_labels(corpus: &Corpus, no_topic: usize) -> String {
    let mut text = labels_table(corpus.labels(), &corpus.label_counts(), no_topic);
    for advice in corpus.label_advice() {
        text += &format!("note: {advice}\n");
    }
    text
}

fn describe_post(preview: &Preview) -> String {
    facts_table(vec![
        ("Post", clipped(&preview.post, POST_WIDTH)),
        ("Cleaned", clipped(&preview.cleaned, POST_WIDTH)),
        ("Words", clipped(&preview.words.join(" / "), POST_WIDTH)),
    ])
}

fn describe_model(model: &Model) -> String {
    let held = model.facts();
    let files = if held.files.is_empty() { String::new() } else { format!(" of {}", listing(&held.files)) };
    let seeds = if held.has_seeds { ", and seed words" } else { "" };
    let mut facts = vec![
        ("Model", format!("format {}, made by weitag {}", held.format, held.weitag_version)),
        ("Method", model.parameters().method().to_string()),
        ("Parameters", format!("{} --seed {}", flags_of(model.parameters()), model.seed())),
        ("Tags", held.rule),
        ("Trained on", format!("{}{files}{seeds}", counted(held.rows, "row"))),
        match held.cleaning_version {
            Some(_) => ("Terms", format!("{}, segmented by {}", held.features, held.segmenter_version)),
            None => ("Features", held.features.to_string()),
        },
        ("Training text", if held.has_examples { "stored" } else { "not stored" }.into()),
    ];
    if held.cluster_sizes.len() > 1 {
        facts.push(("Cluster sizes", listing(held.cluster_sizes.iter().map(usize::to_string))));
    }
    format!("{}\n{}", facts_table(facts), labels_table(model.labels(), &held.label_counts, 0))
}

fn facts_table(facts: Vec<Fact>) -> String {
    let rows: Vec<Vec<String>> = facts.into_iter().map(|(name, value)| vec![format!("{name}:"), value]).collect();
    aligned(&rows)
}

fn labels_table(labels: &[String], counts: &[u32], no_topic: usize) -> String {
    let mut rows = Vec::new();
    for (label, count) in labels.iter().zip(counts) {
        rows.push(vec![String::new(), label.clone(), count.to_string()]);
    }
    if no_topic > 0 {
        rows.push(vec![String::new(), format!("{NO_TOPIC} (no topic)"), no_topic.to_string()]);
    }
    format!("{}, with their rows:\n{}", counted(labels.len(), "label"), aligned(&rows))
}
