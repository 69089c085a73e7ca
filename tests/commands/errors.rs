//! Wrong usage exits with 2, any other failure with 1, and each names its cause.

use super::*;

#[test]
fn impossible_options_are_wrong_usage() {
    let work = workdir();
    work.write("seeds.txt", "体育: 比赛\n");
    let cases = [
        ("train few.csv -o m -k 0", "-k: 0 is not allowed"),
        ("train few.csv -o m -c 0", "-c: 0 is not allowed"),
        ("train few.csv -o m -c -1", "-c: -1 is not allowed"),
        ("train few.csv -o m -a NaN", "-a: NaN is not allowed"),
        ("train few.csv -o m -r 0", "-r: 0 is not allowed"),
        ("train few.csv -o m -c 0.2,0.3", "one value of each option"),
        ("train few.csv -o m --method mlknn -a 1", "not an option of mlknn"),
        ("train few.csv -o m --uncapped", "not an option of fused"),
        ("train few.csv -o m --method knn --distance manhattan", "numeric rows"),
        ("train few.csv -o m --method aml --seeds seeds.txt", "only --method fused"),
        ("eval few.csv --method knn --distance minkowski:nan", "minkowski:P"),
        ("eval few.csv --folds 1", "--folds"),
        ("tag few.csv --threshold NaN", "from 0 to 1"),
        ("tag few.csv --min-tags 3 --max-tags 2", "more than --max-tags"),
        ("tag few.csv -m m -k 3", "keeps what it was trained with"),
        ("tune few.csv --time soon", "30s"),
    ];
    for (command, message) in cases {
        work.misused(&words(command)).says(message);
    }
}

#[test]
fn unusable_input_fails_with_its_cause() {
    let work = workdir();
    work.write("empty.csv", "");
    work.write("bare.csv", "text\n今天的火锅真好吃\n");
    work.write("none.csv", "text,labels\n今天天气不错,无\n");
    work.write("numbers.svm", "1 1:1\n2 1:2\n");
    let cases = [
        ("train missing.csv -o m", "missing.csv"),
        ("train empty.csv -o m", "empty.csv: the file is empty"),
        ("train bare.csv -o m", "no label column"),
        ("train bare.csv bare.csv -o m", "name the labels' column with --label-column"),
        ("train none.csv -o m", "no row has a topic"),
        ("train few.csv -r 25 -o m", "more clusters than there are training rows"),
        ("eval few.csv --folds 25", "25 folds are more than the 24"),
        ("eval few.csv --test numbers.svm", "features differ"),
        ("tag few.csv -m few.csv", "not a weitag model"),
    ];
    for (command, message) in cases {
        work.fails(&words(command)).says(message);
    }
    assert!(!work.path("m").exists());
}

#[test]
fn a_bad_model_file_is_named_for_what_it_is() {
    let work = workdir();
    work.ok(&words("train few.csv --method knn -o m"));
    let model = work.bytes("m");
    let changed = |at: usize| [&model[..at], &[model[at] + 1], &model[at + 1..]].concat();
    for (bytes, message) in
        [(model[..model.len() / 2].to_vec(), "truncated"), (changed(24), "damaged"), (changed(8), "upgrade weitag")]
    {
        work.write("bad", bytes);
        work.fails(&words("tag few.csv -m bad")).says(message);
    }
}

#[test]
fn every_help_has_examples_and_completions_know_the_commands() {
    let work = Workdir::new();
    for command in
        words("tag discover train sample shares label eval tune explain inspect completions").into_iter().chain([""])
    {
        work.ok(&words(&format!("{command} --help"))).prints(&format!("Examples:\n  weitag {command}"));
    }
    work.ok(&words("completions bash")).prints("--keep-examples");
}
