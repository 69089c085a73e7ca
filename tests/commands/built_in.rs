//! The corpus, the lexicon and the model that is made of them.

use std::collections::HashSet;

use super::*;

#[test]
fn the_built_in_model_is_what_train_makes_of_the_corpus() {
    let work = workdir();
    work.ok(&["train", &project_file("corpus/train.csv"), "--seeds", &project_file("corpus/lexicon"), "-o", "m"]);
    // Byte for byte only on one kind of system, as logarithms differ between them in the last digit.
    assert_same_results(
        &work.ok(&words("tag test.csv -m m")).csv(),
        &work.ok(&["tag", "test.csv", "-m", &project_file("corpus/builtin.model")]).csv(),
        0.002,
        "the built-in model is stale; run corpus/build",
    );
    assert_same_results(
        &work.ok(&words("tag test.csv -k 30")).csv(),
        &work.ok(&words("tag test.csv")).csv(),
        0.002,
        "the embedded corpus is not that of corpus/",
    );
    if cfg!(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu")) {
        let committed = std::fs::read(project_file("corpus/builtin.model")).unwrap();
        assert!(work.bytes("m") == committed, "the built-in model is stale; run corpus/build");
    }
}

#[test]
fn the_built_in_model_is_less_sure_than_the_corpus_would_make_it_and_stays_so_when_saved() {
    let work = workdir();
    let sure_scores = |tagged: &Csv| {
        (0..tagged.rows.len()).flat_map(|row| scores(tagged, row)).filter(|&(_, score)| score > 0.99).count()
    };
    let built_in = work.ok(&words("tag test.csv")).csv();
    let as_trained = work.ok(&["tag", "test.csv", "-m", &project_file("corpus/builtin.model")]).csv();
    assert!(sure_scores(&built_in) < sure_scores(&as_trained));
    weitag::Model::built_in().save(work.path("m")).unwrap();
    assert_eq!(work.ok(&words("tag test.csv -m m")).csv(), built_in);
}

#[test]
fn the_papers_pipeline_runs_on_the_built_in_corpus() {
    let work = workdir();
    work.ok(&["train", &project_file("corpus/train.csv"), "--method", "aml", "-k", "10", "-o", "m"]);
    assert_eq!(work.ok(&words("tag test.csv --method aml -k 10")).stdout, work.ok(&words("tag test.csv -m m")).stdout);
}

#[test]
fn without_families_the_built_in_corpus_is_learnt_without_the_lexicon() {
    let work = workdir();
    work.ok(&["train", &project_file("corpus/train.csv"), "--without", "families", "-o", "m"]);
    let without = work.ok(&words("tag test.csv --without families")).csv();
    assert_eq!(without, work.ok(&words("tag test.csv -m m")).csv());
    assert_ne!(without.column("tags"), work.ok(&words("tag test.csv")).csv().column("tags"));
}

fn recorded_seed(work: &Workdir) -> String {
    let facts = Csv::parse(&work.read("report/run-facts.csv"), b',');
    facts.rows.iter().find(|row| row[0] == "seed").unwrap()[1].clone()
}

#[test]
fn another_seed_refits_the_built_in_model() {
    let work = workdir();
    let usual = work.ok(&words("tag test.csv")).stdout;
    assert!(work.ok(&words("tag test.csv --seed 0")).stdout == usual);
    assert!(work.ok(&words("tag test.csv --seed 7 --report report")).stdout != usual);
    assert_eq!(recorded_seed(&work), "7");
}

#[test]
fn a_saved_model_takes_a_seed_only_if_it_clusters_the_batch() {
    let work = workdir();
    work.ok(&words("train few.csv --seed 3 -o m"));
    work.ok(&words("tag test.csv -m m --seed 7 --report report")).says("warning: --seed 7 has no effect");
    assert_eq!(recorded_seed(&work), "3");

    work.ok(&words("train train.csv -r 4 -t 8 -o m"));
    let seeded = work.ok(&words("tag test.csv -m m --seed 7 --report report"));
    assert!(!seeded.stderr.contains("no effect"), "{}", seeded.stderr);
    assert!(seeded.stdout != work.ok(&words("tag test.csv -m m")).stdout);
    assert_eq!(recorded_seed(&work), "7");
}

#[test]
fn the_corpus_is_large_and_has_no_near_copies() {
    let read = |name: &str| Csv::parse(&std::fs::read_to_string(project_file(name)).unwrap(), b',');
    assert!(read("corpus/train.csv").rows.len() >= 3000 && read("corpus/test.csv").rows.len() >= 1000);
    Workdir::new()
        .ok(&["inspect", &project_file("corpus/train.csv"), &project_file("corpus/test.csv")])
        .prints("0 exact, and 0 more near copies")
        .prints("15 labels");
}

#[test]
fn each_topic_has_600_words_and_all_that_is_built_in_is_under_10_mb() {
    let mut bytes = std::fs::metadata(project_file("corpus/builtin.model")).unwrap().len();
    for file in std::fs::read_dir(project_file("corpus/lexicon")).unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        let words: HashSet<&str> =
            text.lines().filter(|line| !line.starts_with('#')).flat_map(|line| line.split(' ').skip(1)).collect();
        assert!(words.len() >= 600);
        bytes += text.len() as u64;
    }
    assert!(bytes <= 10_000_000, "{bytes}");
}

#[test]
fn every_command_that_takes_a_model_knows_the_built_in_one_by_name() {
    let work = workdir();
    for command in ["tag few.csv --report tagged", "eval --test few.csv --report measured", "explain 主队绝杀"] {
        assert_eq!(work.ok(&words(&format!("{command} -m built-in"))).stdout, work.ok(&words(command)).stdout);
    }
}
