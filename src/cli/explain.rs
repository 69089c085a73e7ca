//! `weitag explain`

use std::path::{Path, PathBuf};

use anyhow::Result;
use weitag::Error;
use weitag::internal::{Explanation, Lines, MAX_POST_BYTES, NO_TOPIC, WordEffect, encoding_named};

use super::args::RecipeArgs;
use super::console::Console;
use super::layout::{aligned, clipped};

/// Show why a post gets its tags
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  weitag explain 讲女排夺冠的电影今天上映
  weitag explain 这家店的毛肚太脆了 -m my.model --json
  weitag explain 基金又跌了 --method aml")]
pub struct Args {
    /// The post; - reads it from standard input
    text: String,
    /// A model from `weitag train` [default: the built-in 15 topics]
    #[arg(short, long)]
    model: Option<PathBuf>,
    /// Print the explanation as JSON
    #[arg(long)]
    json: bool,
    /// The encoding of standard input, such as utf-8 or gbk [default: detected]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    #[command(flatten)]
    recipe: RecipeArgs,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let (progress, mut post) = (console.progress(), args.text.clone());
    if post == "-" {
        let mut lines =
            Lines::open(Path::new("-"), args.encoding.as_deref().map(encoding_named).transpose()?, &progress)?;
        post.clear();
        while post.len() <= MAX_POST_BYTES
            && let Some(line) = lines.next_line()?
        {
            post.push_str(line);
        }
    }
    if post.len() > MAX_POST_BYTES {
        return Err(Error::unsuitable("the post is over 1 MiB long, which is the limit; shorten it").into());
    }
    let explanation = args.recipe.model(args.model.as_deref(), args.encoding.as_deref(), &progress)?.explain(&post)?;
    if args.json { console.print_json(&explanation) } else { console.print(&describe(&explanation)) }
}

fn describe(explanation: &Explanation) -> String {
    let Explanation { cleaned, tags, status, labels, neighbours, neighbours_found, .. } = explanation;
    let verdict = if tags.is_empty() { format!("none ({status})") } else { tags.join(", ") };
    let mut text = format!("Read as: {}\nTags:    {verdict}\n", clipped(cleaned, 180));
    let is_fused = explanation.method == "fused";
    for label in labels {
        let role = if label.is_tag { "" } else { " (runner-up)" };
        let measure = if is_fused { "probability" } else { "score" };
        let votes = if is_fused { String::new() } else { format!(", votes {} of {neighbours_found}", label.votes) };
        text += &format!("\n{}{role}: {measure} {:.3}{votes}\n", label.label, label.score);
        let words = |side: &str, words: &[WordEffect]| {
            let listed: Vec<String> = words.iter().map(|word| format!("{} {:+.2}", word.word, word.effect)).collect();
            if listed.is_empty() { String::new() } else { format!("  {side:<9}{}\n", listed.join("  ")) }
        };
        text += &(words("for:", &label.words_for) + &words("against:", &label.words_against));
    }
    if let (Some(d), Some(w)) = (explanation.d, explanation.w) {
        let cluster = explanation.cluster.map(|cluster| format!("Training cluster {cluster}. ")).unwrap_or_default();
        text += &format!("\n{cluster}The nearest neighbour is at d = {d:.3}, and has the weight w = {w:.3}.\n");
    }
    if !neighbours.is_empty() {
        let mut rows = vec![["", "weight", "distance", "labels", "post"].map(String::from).to_vec()];
        rows.extend(neighbours.iter().map(|near| {
            let labels = if near.labels.is_empty() { NO_TOPIC.into() } else { near.labels.join("|") };
            let post = match (near.row, &near.text) {
                (Some(_), Some(text)) => clipped(text, 64),
                (Some(row), None) => format!("row {row}"),
                (None, text) => clipped(&format!("(seed words) {}", text.as_deref().unwrap_or_default()), 64),
            };
            vec![String::new(), format!("{:.3}", near.weight), format!("{:.3}", near.distance), labels, post]
        }));
        text += &format!("\nThe nearest training posts, of {neighbours_found} that voted:\n{}", aligned(&rows));
    }
    text
}
