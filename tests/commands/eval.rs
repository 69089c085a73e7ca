use super::*;

#[test]
fn a_method_and_its_saved_model_get_the_same_figures() {
    let work = workdir();
    let together = work.ok(&words("eval train.csv --test test.csv --method all --json")).json();
    for (method, result) in METHODS.iter().zip(together["results"].as_array().unwrap()) {
        work.ok(&["train", "train.csv", "--method", method, "-o", "m"]);
        assert_eq!(work.ok(&words("eval --test test.csv -m m --json")).json()["results"][0], *result);
        assert!(result["method"] == *method && METRICS.iter().all(|metric| result[metric].is_f64()), "{result}");
    }
}

#[test]
fn copies_of_a_post_do_not_leak_between_folds() {
    // Each post has words of its own, so only a copy of it could give its label away.
    let post = |n: u32| (0..30).filter_map(|at| char::from_u32(0x3500 + 40 * n + at)).collect::<String>();
    let rows = (0..40)
        .flat_map(|n| ["", "!", "?"].map(|tail| format!("{}{tail},{}\n", post(n), ["甲", "乙"][n as usize % 2])));
    let work = Workdir::new();
    work.write("copies.csv", format!("text,labels\n{}", rows.collect::<String>()));
    let run = work.ok(&words("eval copies.csv --method knn -k 1 --json")).says("80 of 120");
    assert_eq!(run.json()["results"][0]["micro_f1"], 0.0);
}

#[test]
fn twins_and_unseen_labels_are_reported() {
    let work = workdir();
    work.write(
        "new.csv",
        "text,labels\n加时赛最后三秒绝杀，主队这场比赛赢得太险了！,体育\n新买的显卡跑模型真快,科技\n",
    );
    let run = work
        .ok(&words("eval few.csv --test new.csv --method knn --json"))
        .says("1 of 2 test rows have a twin")
        .says("never saw, which count as missed: 科技");
    // The first row is right. The second row's label ranks fifth of five.
    assert_eq!(run.json()["results"][0]["average_precision"], 0.6);
}

#[test]
fn the_table_shows_directions_and_spread_and_follows_the_seed() {
    let work = workdir();
    let table = |seed: &str| {
        work.ok(&words(&format!("eval train.csv --method mlknn --folds 3 --seed {seed}")))
            .prints("One-error ↓")
            .prints("Micro-F1 ↑")
            .prints("±0.")
            .stdout
    };
    assert_eq!(table("1"), table("1"));
    assert_ne!(table("1"), table("2"));
}
