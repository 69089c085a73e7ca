use serde_json::Value;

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

#[test]
fn a_finished_model_counts_its_twins_in_the_same_words() {
    let work = workdir();
    let head: String = work.read("train.csv").split_inclusive('\n').skip(1).take(30).collect();
    work.write("mixed.csv", work.read("test.csv") + &head);
    let twins = "30 of 230 test rows have a twin (a near copy) in training, which flatters the figures";
    work.ok(&words("eval train.csv --test mixed.csv --method knn")).says(twins);
    work.ok(&words("train train.csv -o m"));
    assert_eq!(work.ok(&words("eval --test mixed.csv -m m --json")).says(twins).json()["design"]["twins"], 30);
    work.ok(&words("eval --test mixed.csv")).says(twins);
}

#[test]
fn a_model_of_format_1_says_that_it_cannot_count_twins() {
    let model = project_file("tests/fixtures/format-1/aml-text.model");
    let run = workdir().ok(&["eval", "--test", "few.csv", "-m", &model, "--json"]).says("cannot be counted");
    assert!(run.json()["design"]["twins"].is_null());
}

#[test]
fn the_label_column_is_named() {
    let work = workdir();
    work.write("renamed.csv", work.read("few.csv").replacen("labels", "类别", 1));
    for command in
        ["eval renamed.csv --method knn", "eval few.csv --test renamed.csv --method knn", "eval --test renamed.csv"]
    {
        work.ok(&words(command)).says("renamed.csv: reading labels from the column 类别");
    }
}

#[test]
fn perfect_tags_have_a_macro_f1_of_1_though_some_labels_do_not_occur() {
    let work = workdir();
    work.write("two.csv", work.read("few.csv").split_inclusive('\n').take(3).collect::<String>());
    let json = work.ok(&words("eval few.csv --test two.csv --method knn -k 1 --json")).json();
    assert!(json["accuracy"][0]["by_label"].as_array().unwrap().len() < 4);
    assert_eq!(json["results"][0]["macro_f1"], 1.0);
}

#[test]
fn an_undefined_metric_has_no_spread() {
    let work = one_topic();
    let table = work.ok(&words("eval one.csv --method knn")).prints("n/a n/a n/a n/a").stdout;
    assert_eq!(table.lines().last().unwrap().matches('±').count(), 3, "{table}");
    let json = work.ok(&words("eval one.csv --method knn --json")).json();
    assert!(json["results"][0]["sd"]["coverage"].is_null() && json["results"][0]["sd"]["micro_f1"].is_f64());
}

/// A folder whose `one.csv` has 体育 against 无.
pub fn one_topic() -> Workdir {
    let work = workdir();
    let posts = Csv::parse(work.read("train.csv").trim_start_matches('\u{feff}'), b',');
    let mut table = csv::Writer::from_path(work.path("one.csv")).unwrap();
    table.write_record(["text", "labels"]).unwrap();
    for (post, labels) in posts.column("text").into_iter().zip(posts.column("labels")) {
        table.write_record([post, if labels.contains("体育") { "体育" } else { "无" }]).unwrap();
    }
    work
}

#[test]
fn unlabelled_rows_are_not_tested_and_change_no_published_figure() {
    let work = workdir();
    work.write("crawl.txt", (0..50).map(|n| format!("第{n}场比赛主队又赢了\n")).collect::<String>());
    let alone = work.ok(&words("eval train.csv --method aml,knn --json")).json();
    let mixed = work.ok(&words("eval crawl.txt train.csv --method aml,knn --json")).json();
    assert_eq!(alone["results"], mixed["results"]);
    assert!(mixed["design"]["test_rows"] == 600 && mixed["design"]["unlabelled_rows"] == 50);
}

#[test]
fn seeds_give_the_figures_of_the_model_that_train_makes_of_them() {
    let work = workdir();
    work.write("seeds.txt", "体育: 比赛 球队 冠军\n美食: 火锅 好吃 做法\n");
    for training in ["train.csv", "few.csv"] {
        let evaluated = work.ok(&words(&format!("eval {training} --seeds seeds.txt --test test.csv --json"))).json();
        work.ok(&words(&format!("train {training} --seeds seeds.txt -o m")));
        assert_eq!(work.ok(&words("eval --test test.csv -m m --json")).json()["results"], evaluated["results"]);
    }
    work.misused(&words("eval train.csv --seeds seeds.txt --method knn")).says("only --method fused");
    work.ok(&words("eval few.csv --seeds seeds.txt --method fused,knn --folds 2")).says("labelled rows alone");
    work.misused(&words("eval --test test.csv --seeds seeds.txt")).says("need posts");
}

#[test]
fn seeds_without_labels_are_measured_on_test_rows() {
    let work = workdir();
    work.write("seeds.txt", "体育: 比赛 球队 冠军\n美食: 火锅 好吃 做法\n");
    let posts = Csv::parse(work.read("train.csv").trim_start_matches('\u{feff}'), b',');
    work.write("crawl.txt", posts.column("text").join("\n"));
    work.fails(&words("eval crawl.txt --seeds seeds.txt")).says("--test");
    let json = work.ok(&words("eval crawl.txt --seeds seeds.txt --test test.csv --json --report out")).json();
    assert_eq!(json["design"]["training_rows"], 0);
    assert!(by_label(&json["accuracy"][0], "体育")["hits"].as_u64().unwrap() > 0);
    assert!(work.read("out/report.md").contains("Trained without labels"));
}

fn by_label<'a>(json: &'a Value, label: &str) -> &'a Value {
    json["by_label"].as_array().unwrap().iter().find(|row| row["label"] == label).unwrap()
}

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 1e-6, "{found} against {expected}");
}

/// The ends are statsmodels' Wilson intervals of 8/10, 8/13 and, through 2J / (1 + J), of 8/15.
#[test]
fn test_rows_get_intervals_that_copies_do_not_narrow() {
    let work = Workdir::new();
    work.write("train.csv", "text,labels\n足球,体育\n火锅,美食\n");
    let kinds = [("足球", "体育", 8), ("足球", "美食", 2), ("火锅", "体育", 5), ("火锅", "美食", 9)];
    let mut rows = String::new();
    for (n, (word, label)) in (0..).zip(kinds.iter().flat_map(|&(word, label, count)| vec![(word, label); count])) {
        let own: String = (0..9).filter_map(|at| char::from_u32(0x3500 + 10 * n + at)).collect();
        rows += &format!("{word} {own},{label}\n");
    }
    for copies in [1, 5] {
        work.write("test.csv", format!("text,labels\n{}", rows.repeat(copies)));
        let json = work.ok(&words("eval train.csv --test test.csv --method knn -k 1 --json")).json();
        let sport = by_label(&json["accuracy"][0], "体育");
        for (figure, ends) in [
            ("precision", [0.8, 0.490162, 0.943318]),
            ("recall", [0.615385, 0.355229, 0.822903]),
            ("f1", [0.695652, 0.462922, 0.858385]),
        ] {
            for (end, expected) in ["value", "low", "high"].into_iter().zip(ends) {
                assert_near(&sport[figure][end], expected);
            }
        }
        assert_near(&json["accuracy"][0]["overall"]["f1"]["value"], json["results"][0]["micro_f1"].as_f64().unwrap());
    }
    work.ok(&words("eval train.csv --test test.csv --method knn -k 1")).prints("体育 65 50 0.800 [0.490, 0.943]");
}

/// Two coders' sheets of 120 posts, of which many have the same text. The second is sorted and partly filled.
fn coders() -> Workdir {
    const LABELS: [&str; 5] = ["体育", "美食", "科技", "无", "体育|美食"];
    let (mut first, mut second) = (Vec::new(), Vec::new());
    for row in 0..120 {
        let ours = if row % 11 == 0 { LABELS[3] } else { LABELS[row * row % 7 % 5] };
        let theirs = if row % 4 == 1 { LABELS[row % 5] } else { ours };
        let post = format!("{row},这是第{}条微博", row % 50);
        first.push(format!("{ours},{post}\n"));
        second.push(format!("{},{post}\n", if row % 10 == 3 { "" } else { theirs }));
    }
    second.sort_unstable();
    let work = workdir();
    work.write("li.csv", format!("labels,id,text\n{}", first.concat()));
    work.write("wu.csv", format!("labels,id,text\n{}", second.concat()));
    work
}

/// The values are those of scikit-learn's `cohen_kappa_score`.
#[test]
fn two_coders_get_cohens_kappa_however_their_rows_are_sorted() {
    let run = coders().ok(&words("eval --test li.csv --test wu.csv --json")).says("18 disagreements");
    let agreement = &run.json()["agreement"];
    assert!(agreement["rows"] == 108 && agreement["first_only"] == 12 && agreement["second_only"] == 0);
    assert_near(&agreement["kappa"], 0.785_477_8);
    for (label, kappa) in [("体育", 0.808_306_7), ("美食", 0.777_854_0), ("科技", 0.758_928_6)] {
        assert_near(&by_label(agreement, label)["kappa"], kappa);
    }
}

#[test]
fn the_sheet_of_disagreements_is_a_test_set_once_they_are_settled() {
    let work = coders();
    work.ok(&words("eval --test wu.csv --test li.csv -o settle.csv --report out")).prints("differ on 18");
    let sheet = Csv::parse(work.read("settle.csv").trim_start_matches('\u{feff}'), b',');
    assert_eq!(sheet.header, ["id", "text", "labels", "weitag_first_coder", "weitag_second_coder"]);
    let (disputed, others) = sheet.rows.split_at(18);
    assert!(disputed.iter().all(|row| row[2].is_empty() && row[3] != row[4]));
    assert!(others.len() == 102 && others.iter().all(|row| row[2] == row[4]));
    work.ok(&words("eval --test settle.csv")).prints("102 test rows");
    work.ok(&words("eval --test wu.csv --test li.csv -o settle.csv"));
    let settled = work.read("settle.csv").replacen(",,", ",科技,", 1);
    work.write("settle.csv", &settled);
    // The missing file would be the error if it were read first.
    work.misused(&words("eval --test wu.csv --test missing.csv -o settle.csv")).says("settle.csv holds labels");
    assert_eq!(work.read("settle.csv"), settled);
    assert!(work.read("out/report.md").contains("kappa, with each distinct set of labels as one category, is 0.7855"));
}

#[test]
fn coders_of_their_own_topics_need_no_model_and_unrelated_sheets_are_refused() {
    let work = coders();
    for name in ["li.csv", "wu.csv"] {
        work.write(name, work.read(name).replace("体育", "球赛"));
    }
    let run = work.ok(&words("eval --test li.csv --test wu.csv --json --report out --lang zh")).says("no model");
    assert_eq!(run.json()["results"].as_array().unwrap().len(), 0);
    assert!(work.read("out/agreement.csv").contains("球赛"));
    work.fails(&words("eval --test li.csv --test few.csv")).says("no post is labelled in both");
    work.misused(&words("eval --test li.csv -o settle.csv")).says("two coders");
    work.misused(&words("eval --test li.csv --test wu.csv -o wu.csv")).says("also an input");
}

#[test]
fn a_workbook_to_settle_is_a_sheet_like_any_other() {
    use calamine::Reader;

    let work = coders();
    work.ok(&words("eval --test wu.csv --test li.csv -o settle.xlsx"));
    let book = calamine::Xlsx::new(std::io::Cursor::new(work.bytes("settle.xlsx"))).unwrap();
    assert_eq!(book.sheet_names(), ["posts", "topics"]);
    let run = work.ok(&words("eval --test settle.xlsx")).prints("102 test rows");
    assert!(!run.stderr.contains("--sheet"), "{}", run.stderr);
}
