//! Figures on public data sets, which are not part of the project (see docs/accuracy.md):
//! `WEITAG_DATA=FOLDER cargo test --test real_data -- --ignored`

mod common;
#[path = "real_data/learning.rs"]
mod learning;
#[path = "real_data/shares.rs"]
mod shares;

use common::{Csv, Workdir};
use serde_json::Value;

const METRICS: [&str; 7] =
    ["hamming_loss", "one_error", "coverage", "ranking_loss", "average_precision", "micro_f1", "macro_f1"];

fn data(name: &str) -> String {
    let folder =
        std::path::absolute(std::env::var("WEITAG_DATA").expect("WEITAG_DATA names the folder of data sets")).unwrap();
    format!("{}/{name}", folder.display())
}

fn split(set: &str) -> [String; 2] {
    ["train", "test"].map(|part| match set {
        "yeast" | "scene" | "emotions" | "medical" => data(&format!("{set}/{set}-{part}.arff")),
        "digits" => data(&format!("{set}/{part}.svm")),
        _ => data(&format!("{set}/{part}.csv")),
    })
}

fn evaluate(set: &str, options: &str) -> Value {
    let [train, test] = split(set);
    let args: Vec<&str> =
        ["eval", &train, "--test", &test, "--json"].into_iter().chain(options.split_whitespace()).collect();
    Workdir::new().ok(&args).json()["results"][0].take()
}

#[track_caller]
fn assert_reaches(result: &Value, metric: &str, least: f64) {
    assert!(result[metric].as_f64().unwrap() >= least, "{metric} is below {least}: {result}");
}

#[test]
#[ignore = "needs WEITAG_DATA"]
fn the_published_methods_match_an_independent_implementation() {
    let table = [
        ("yeast", "--method mlknn -k 10", [0.1980, 0.2345, 6.4144, 0.1715, 0.7585]),
        ("yeast", "--method mlknn -k 10 --distance manhattan", [0.1983, 0.2410, 6.3740, 0.1709, 0.7584]),
        ("yeast", "--method mlknn -k 10 --distance minkowski:3", [0.1997, 0.2323, 6.4275, 0.1728, 0.7582]),
        ("yeast", "--method mlknn -k 10 --distance chebyshev", [0.2126, 0.2410, 6.6957, 0.1923, 0.7362]),
        ("yeast", "--method bml -k 15", [0.1963, 0.2410, 6.3850, 0.1701, 0.7596]),
        ("yeast", "--method aml -k 15 -a 10 -c 0.5 -r 1 -t 1", [0.2447, 0.2639, 6.4209, 0.1834, 0.7416]),
        ("yeast", "--method aml -k 15 -a 10 -c 0.5 -r 1 -t 1 --uncapped", [0.2447, 0.5136, 8.8975, 0.3729, 0.5942]),
        ("scene", "--method mlknn -k 10", [0.0989, 0.2425, 0.5686, 0.0931, 0.8512]),
        ("emotions", "--method mlknn -k 10", [0.2937, 0.4059, 2.4901, 0.2829, 0.6938]),
        ("digits", "--method knn -k 3", [0.0025, 0.0127, 0.0507, 0.0056, 0.9913]),
    ];
    for (set, options, expected) in table {
        let result = evaluate(set, options);
        for (metric, expected) in METRICS.into_iter().zip(expected) {
            let tolerance = if metric == "coverage" { 0.01 } else { 0.002 };
            assert!(
                (result[metric].as_f64().unwrap() - expected).abs() <= tolerance,
                "{set} {options}: {metric} in {result}"
            );
        }
    }
}

#[test]
#[ignore = "needs WEITAG_DATA"]
fn the_methods_reach_their_floors() {
    let floors = [
        ("weibo15", "--method mlknn", 0.81),
        ("weibo15", "--method aml", 0.74),
        ("medical", "--method mlknn -k 10", 0.70),
        ("yeast", "", 0.76),
        ("scene", "", 0.86),
    ];
    for (set, options, least) in floors {
        assert_reaches(&evaluate(set, options), "average_precision", least);
    }
}

#[test]
#[ignore = "needs WEITAG_DATA"]
fn fused_beats_the_best_peer() {
    let svm = [
        ("weibo15", 0.875, 0.803),
        ("films", 0.768, 0.617),
        ("divorce", 0.946, 0.887),
        ("events", 0.976, 0.937),
        ("headlines", 0.855, 0.770),
        ("hot-leads", 0.840, 0.749),
    ];
    let error_ratios = svm.map(|(set, average_precision, micro_f1)| {
        let result = evaluate(set, "");
        assert_reaches(&result, "average_precision", average_precision - 0.003);
        assert_reaches(&result, "micro_f1", micro_f1 - 0.003);
        (1.0 - result["average_precision"].as_f64().unwrap()) / (1.0 - average_precision)
    });
    assert!(error_ratios.iter().sum::<f64>() / 6.0 <= 0.92, "{error_ratios:?}");
}

#[test]
#[ignore = "needs WEITAG_DATA"]
fn fused_is_calibrated() {
    let work = Workdir::new();
    for [train, test] in ["weibo15", "divorce"].map(split) {
        work.ok(&["train", &train, "-o", "m"]);
        let tagged = work.ok(&["tag", &test, "-m", "m"]).csv();
        let (mut gaps, mut count) = ([0.0_f64; 10], 0.0);
        for (column, label) in tagged.header.iter().filter_map(|column| Some((column, column.strip_prefix("score:")?)))
        {
            let scores = tagged.column(column).into_iter().map(|score| score.parse::<f64>().unwrap());
            for (score, truth) in scores.zip(tagged.column("labels")).filter(|(score, _)| *score >= 0.1) {
                gaps[((score * 10.0) as usize).min(9)] +=
                    score - f64::from(truth.split('|').any(|other| other == label));
                count += 1.0;
            }
        }
        assert!(gaps.iter().map(|gap| gap.abs()).sum::<f64>() / count < 0.05, "{test}: {gaps:?} of {count}");
    }
}

#[test]
#[ignore = "needs WEITAG_DATA and python3"]
fn an_independent_scorer_agrees_with_eval() {
    let (work, [train, test]) = (Workdir::new(), split("weibo15"));
    for method in ["fused", "aml", "bml", "mlknn", "knn"] {
        work.ok(&["train", &train, "--method", method, "-o", "m"]);
        work.ok(&["tag", &test, "-m", "m", "-o", "tagged.csv"]);
        let scored = std::process::Command::new("python3")
            .arg("benches/score.py")
            .arg(work.path("tagged.csv"))
            .output()
            .unwrap();
        let (theirs, ours): (Value, _) =
            (serde_json::from_slice(&scored.stdout).unwrap(), evaluate("weibo15", &format!("--method {method}")));
        for metric in METRICS {
            assert!(
                (theirs[metric].as_f64().unwrap() - ours[metric].as_f64().unwrap()).abs() <= 0.001,
                "{theirs} against {ours}"
            );
        }
    }
}

#[test]
#[ignore = "needs WEITAG_DATA"]
fn the_built_in_model_holds_up_on_real_posts() {
    let work = Workdir::new();
    let [weibo, feed] = ["weibo15", "feed"]
        .map(|set| work.ok(&["eval", "--test", &split(set)[1], "--json"]).json()["results"][0].take());
    assert_reaches(&weibo, "average_precision", 0.835);
    assert_reaches(&feed, "average_precision", 0.90);
    assert_reaches(&feed, "micro_f1", 0.74);
    let tagged = work.ok(&["tag", &data("feed/test.csv")]).csv();
    let of_no_topic: Vec<&str> = tagged
        .column("labels")
        .into_iter()
        .zip(tagged.column("tags"))
        .filter(|(truth, _)| *truth == "无")
        .map(|(_, tags)| tags)
        .collect();
    assert!(10 * of_no_topic.iter().filter(|tags| tags.is_empty()).count() >= 8 * of_no_topic.len());
}

#[test]
#[ignore = "needs WEITAG_DATA"]
fn seed_words_stand_in_for_labels() {
    let (work, [train, test]) = (Workdir::new(), split("weibo15"));
    let labelled = Csv::parse(&std::fs::read_to_string(train).unwrap(), b',');
    work.write("posts.json", serde_json::to_string(&labelled.column("text")).unwrap());
    work.ok(&["train", "posts.json", "--seeds", &data("weibo15/seeds.txt"), "-o", "m"]);
    assert_reaches(
        &work.ok(&["eval", "--test", &test, "-m", "m", "--json"]).json()["results"][0],
        "average_precision",
        0.81,
    );
}

#[test]
#[ignore = "needs WEITAG_DATA"]
fn reposts_do_not_skew_fused() {
    let (work, [train, test]) = (Workdir::new(), split("weibo15"));
    let table = Csv::parse(&std::fs::read_to_string(train).unwrap(), b',');
    let mut crawl = csv::Writer::from_path(work.path("crawl.csv")).unwrap();
    crawl.write_record(&table.header).unwrap();
    for row in table.rows.iter().chain(table.rows[..300].iter().cycle().take(300 * 90)) {
        crawl.write_record(row).unwrap();
    }
    crawl.flush().unwrap();
    let reposted = work.ok(&["eval", "crawl.csv", "--test", &test, "--json"]).json()["results"][0].take();
    let [with, without] = [reposted, evaluate("weibo15", "")].map(|result| result["micro_f1"].as_f64().unwrap());
    assert!((with - without).abs() <= 0.01, "{with} with reposts, {without} without");
}

#[test]
#[ignore = "needs WEITAG_DATA"]
fn tuned_aml_beats_the_paper_and_mlknn() {
    let [train, test] = split("weibo15");
    let tuned = Workdir::new().ok(&["tune", &train, "--test", &test, "--json"]).json()["test"].take();
    let others = ["--method aml", "--method mlknn"]
        .map(|options| evaluate("weibo15", options)["average_precision"].as_f64().unwrap());
    assert_reaches(&tuned, "average_precision", others[0].max(others[1]).max(0.825));
}

fn entropy<T: Ord>(values: impl Iterator<Item = T>) -> f64 {
    let mut counts = std::collections::BTreeMap::<T, f64>::new();
    for value in values {
        *counts.entry(value).or_default() += 1.0;
    }
    let total: f64 = counts.values().sum();
    counts.values().map(|count| -count / total * (count / total).ln()).sum()
}

/// As scikit-learn computes it, over the mean of the two entropies.
fn normalised_mutual_information(a: &[&str], b: &[&str]) -> f64 {
    2.0 - 2.0 * entropy(a.iter().zip(b)) / (entropy(a.iter()) + entropy(b.iter()))
}

fn first_labels<'a>(table: &'a Csv, column: &str) -> Vec<&'a str> {
    table.column(column).into_iter().map(|cell| cell.split('|').next().unwrap()).collect()
}

#[test]
#[ignore = "needs WEITAG_DATA"]
fn found_topics_follow_the_labels() {
    for (file, topics, least) in
        [("weibo15/train.csv", "15", 0.52), ("headlines/test.csv", "18", 0.43), ("events/test.csv", "65", 0.66)]
    {
        let table = Workdir::new().ok(&["discover", &data(file), "--topics", topics, "--assign", "-"]).csv();
        let found = table.column("topic");
        let figure = normalised_mutual_information(&first_labels(&table, "labels"), &found);
        assert!(figure >= least, "{file}: {figure}");
        assert!(20 * found.iter().filter(|topic| topic.is_empty()).count() < found.len(), "{file}");
    }
}

#[test]
#[ignore = "needs WEITAG_DATA"]
fn found_seeds_train_a_model_that_agrees() {
    let (work, posts) = (Workdir::new(), data("weibo15/train.csv"));
    let assigned = work.ok(&["discover", &posts, "--topics", "15", "-o", "seeds.txt", "--assign", "-"]).csv();
    work.ok(&["train", &posts, "--label-column", "none", "--seeds", "seeds.txt", "-o", "model"]);
    let tagged = work.ok(&["tag", &posts, "-m", "model"]).csv();
    let mut pairs: Vec<_> = assigned.column("topic").into_iter().zip(first_labels(&tagged, "tags")).collect();
    pairs.retain(|(topic, _)| !topic.is_empty());
    let agreeing = pairs.iter().filter(|(topic, tag)| topic == tag).count();
    assert!(4 * agreeing >= 3 * pairs.len(), "{agreeing} of {}", pairs.len());
}
