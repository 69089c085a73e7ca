//! The commands and methods, through the real binary.

#[path = "../common/mod.rs"]
mod common;

mod built_in;
mod discover;
mod errors;
mod eval;
mod explain;
mod guide;
mod help;
mod label;
mod labels;
mod learning;
mod methods;
mod outputs;
mod privacy;
mod readme;
mod released_formats;
mod sample;
mod seeds;
mod shares;
mod slips;
mod study_crawl;
mod tune;
mod word_lists;

use common::{Csv, Workdir};

const METHODS: [&str; 5] = ["fused", "aml", "bml", "mlknn", "knn"];
const METRICS: [&str; 7] =
    ["hamming_loss", "one_error", "coverage", "ranking_loss", "average_precision", "micro_f1", "macro_f1"];

fn project_file(name: &str) -> String {
    format!("{}/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// The path of a file that 0.1.0 got wrong.
fn fault(name: &str) -> String {
    common::fixture(&format!("faults/{name}"))
}

fn words(command: &str) -> Vec<&str> {
    command.split_whitespace().collect()
}

/// A folder with `few.csv` (24 posts, 4 labels), and `train.csv` and `test.csv` from the corpus.
fn workdir() -> Workdir {
    let work = Workdir::new();
    work.write("few.csv", std::fs::read(common::fixture("labelled/clean.csv")).unwrap());
    for (name, rows) in [("train.csv", 600), ("test.csv", 200)] {
        let corpus = std::fs::read_to_string(project_file(&format!("corpus/{name}"))).unwrap();
        work.write(name, corpus.split_inclusive('\n').take(1 + rows).collect::<String>());
    }
    work
}

/// A row of `tag`'s output, as each label and its score.
fn scores(tagged: &Csv, row: usize) -> Vec<(&str, f64)> {
    let cells = tagged.header.iter().zip(&tagged.rows[row]);
    cells.filter_map(|(name, cell)| Some((name.strip_prefix("score:")?, cell.parse().unwrap()))).collect()
}

#[track_caller]
fn assert_same_results(a: &Csv, b: &Csv, tolerance: f64, advice: &str) {
    assert_eq!((&a.header, a.rows.len()), (&b.header, b.rows.len()), "{advice}");
    for row in 0..a.rows.len() {
        let gaps = scores(a, row).into_iter().zip(scores(b, row)).map(|(a, b)| (a.1 - b.1).abs());
        assert!(gaps.fold(0.0, f64::max) <= tolerance, "row {row} differs: {advice}");
    }
}
