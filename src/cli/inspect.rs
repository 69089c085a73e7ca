//! `weitag inspect`

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use weitag::internal::{
    Analyser, Cleaned, Dataset, Encoder, FORMAT, Items, NO_TOPIC, Pipeline, SourceFacts, Wanted, counted,
    is_model_file, label_advice, label_counts, listing,
};

use super::args::{InputArgs, WordArgs};
use super::console::Console;
use super::layout::{aligned, clipped};

const POSTS_SHOWN: usize = 3;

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
        && (is_model_file(path) || path.extension().is_some_and(|extension| extension == "model"))
    {
        return console.print(&describe_model(&Pipeline::load(path)?));
    }
    let progress = console.progress();
    let analyser = Analyser::words(&args.words.options(args.input.encoding.as_deref(), &progress)?);
    let dataset = Dataset::read(
        &args.inputs,
        &args.input.options()?,
        Wanted { unlabelled: true, ..Wanted::default() },
        &progress,
    )?;
    let items = match &dataset.items {
        Items::Texts(labelled) => Items::Texts([&labelled[..], &dataset.unlabelled].concat()),
        numbers => numbers.clone(),
    };
    let cleaned = Cleaned::new(&items);
    let sources = dataset.sources.iter().flat_map(source_facts);
    let mut text = facts_table(sources.chain(row_facts(&dataset, &cleaned)));
    if !dataset.truth.is_empty() {
        let mut counts = label_rows(&dataset.labels, &label_counts(&dataset.truth, dataset.labels.len()));
        let no_topic = dataset.truth.iter().filter(|set| set.is_empty()).count();
        counts.extend(
            (no_topic > 0).then(|| vec![String::new(), format!("{NO_TOPIC} (no topic)"), no_topic.to_string()]),
        );
        text += &format!("\n{}, with their rows:\n{}", counted(dataset.labels.len(), "label"), aligned(&counts));
        text.extend(label_advice(&dataset).iter().map(|advice| format!("note: {advice}\n")));
    }
    for (post, clean) in items.texts().iter().zip(cleaned.items().texts()).take(POSTS_SHOWN) {
        let words: Vec<&str> = analyser.content_words(clean).into_iter().map(|(word, _)| word).collect();
        text += "\n";
        text += &facts_table(
            [("Post", post), ("Cleaned", clean), ("Words", &words.join(" / "))]
                .map(|(name, text)| (name, clipped(text, 160))),
        );
    }
    console.print(&text)
}

fn facts_table(facts: impl IntoIterator<Item = (&'static str, String)>) -> String {
    aligned(&facts.into_iter().map(|(name, value)| vec![format!("{name}:"), value]).collect::<Vec<_>>())
}

fn label_rows(labels: &[String], counts: &[u32]) -> Vec<Vec<String>> {
    labels.iter().zip(counts).map(|(label, count)| vec![String::new(), label.clone(), count.to_string()]).collect()
}

fn source_facts(source: &SourceFacts) -> Vec<(&'static str, String)> {
    let mut facts = vec![("File", source.name.clone()), ("Format", source.format.clone())];
    facts.extend(source.encoding.map(|encoding| ("Encoding", encoding.into())));
    if let Some((_, text_column)) = &source.text_column {
        let labels = if source.label_columns.is_empty() { "none".into() } else { listing(&source.label_columns) };
        facts.extend([
            ("Columns", source.columns.join(", ")),
            ("Text column", text_column.clone()),
            ("Label column", labels),
        ]);
    }
    facts
}

fn row_facts(dataset: &Dataset, cleaned: &Cleaned) -> Vec<(&'static str, String)> {
    let (rows, labelled) = (cleaned.items().count(), dataset.truth.len());
    let repeats = (0..).zip(cleaned.fingerprints().groups()).filter(|(row, first)| row != first).count();
    let mut facts = vec![(
        "Rows",
        if labelled == 0 {
            rows.to_string()
        } else {
            format!("{rows} ({labelled} labelled, {} not yet)", rows - labelled)
        },
    )];
    match cleaned.items() {
        Items::Numbers(features, _) => {
            facts.extend([("Features", features.width.to_string()), ("Duplicates", repeats.to_string())])
        }
        Items::Texts(posts) => {
            let with_text: Vec<&String> = posts.iter().filter(|post| !post.is_empty()).collect();
            let exact = with_text.len() - with_text.iter().collect::<HashSet<_>>().len();
            let duplicates = format!("{exact} exact, and {} more near copies", repeats.saturating_sub(exact));
            facts.extend([("Without text", (rows - with_text.len()).to_string()), ("Duplicates", duplicates)]);
        }
    }
    facts
}

fn describe_model(model: &Pipeline) -> String {
    let Pipeline { labels, origin, encoder, classifier } = model;
    let real_rows = origin.real_rows();
    let seeds = if real_rows < origin.row_numbers.len() { ", and seed words" } else { "" };
    let files = if origin.files.is_empty() { String::new() } else { format!(" of {}", listing(&origin.files)) };
    let mut facts = vec![
        ("Model", format!("format {FORMAT}, made by weitag {}", origin.weitag_version)),
        ("Method", classifier.settings.method.name().into()),
        ("Parameters", format!("{} --seed {}", classifier.settings.options(), classifier.seed)),
        ("Tags", classifier.rule.describe()),
        ("Trained on", format!("{}{files}{seeds}", counted(real_rows, "row"))),
        match encoder {
            Encoder::Text { vocabulary, .. } => {
                ("Terms", format!("{}, segmented by {}", vocabulary.size(), origin.segmenter_version))
            }
            Encoder::Numeric(features) => ("Features", features.width.to_string()),
        },
        ("Training text", if origin.examples.is_some() { "stored" } else { "not stored" }.into()),
    ];
    let sizes = classifier.cluster_sizes();
    facts.extend((sizes.len() > 1).then(|| ("Cluster sizes", listing(sizes.iter().map(usize::to_string)))));
    format!(
        "{}\n{}, with their rows:\n{}",
        facts_table(facts),
        counted(labels.len(), "label"),
        aligned(&label_rows(labels, &classifier.priors.counts))
    )
}
