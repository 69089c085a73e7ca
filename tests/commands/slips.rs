//! What a newcomer is told who makes one of the usual slips, or has only a small crawl.

use super::*;
use crate::study_crawl::Study;

#[test]
fn a_sheet_that_was_not_filled_in_is_named() {
    let study = Study::new();
    study.ok("sample posts.csv --next -n 10 -m model -o round.xlsx");
    study.ok("train training.csv round.xlsx -o new.model -q").says("round.xlsx: this sheet of 10 posts has no label");

    study.ok("sample posts.csv --next -n 10 -m model -o round.csv");
    let mut sheet = study.read("round.csv");
    sheet.rows[9][3] = "无".into();
    study.write("round.csv", &sheet);
    assert_eq!(study.ok("train training.csv round.csv -o new.model -q").stderr, "");
}

#[test]
fn training_on_a_check_sample_warns_that_the_shares_need_another() {
    let study = Study::new();
    study.check_sheet(60);
    let run = study.ok("train training.csv check.csv -o new.model -q");
    run.says("check.csv: this is a check sample").says("a fresh sample");
    study.fails("shares posts.csv -m new.model --check check.csv");
    study.ok("sample posts.csv -n 60 --seed 1 -o fresh.csv");
    let mut fresh = study.read("fresh.csv");
    study.label(&mut fresh);
    study.write("fresh.csv", &fresh);
    study.ok("shares posts.csv -m new.model --check fresh.csv");
}

#[test]
fn a_label_that_is_nearly_a_topic_of_the_seeds_is_named() {
    let work = Workdir::new();
    work.write("topics.txt", "食品安全: 添加剂\n体育: 足球\n");
    let labels = [("食品", 4), ("食品按全", 4), ("体肓", 1), ("体育", 4), ("教育", 4), ("旅游", 1)];
    let rows = labels.map(|(label, rows)| format!("今天聊聊足球和添加剂,{label}\n").repeat(rows));
    work.write("a.csv", format!("text,labels\n{}", rows.concat()));
    let said = work.ok(&words("train a.csv --seeds topics.txt -o a.model -q")).stderr;
    let warnings: Vec<&str> = said.lines().filter(|line| line.contains("none of the given topics")).collect();
    assert_eq!(warnings.len(), 3, "{said}");
    for (label, topic) in [("食品 (4 rows)", "食品安全"), ("食品按全 (4 rows)", "食品安全"), ("体肓 (1 row)", "体育")]
    {
        assert!(
            warnings.iter().any(|line| line.contains(label) && line.contains(&format!("meant {topic},"))),
            "{said}"
        );
    }
}

#[test]
fn eval_tells_the_accuracy_that_the_shares_report() {
    let study = Study::new();
    let mut sheet = study.check_sheet(100);
    sheet.rows.truncate(30);
    study.write("known.csv", &sheet);
    study.ok("train training.csv known.csv -o new.model");
    let mut unseen = study.read("check.csv");
    unseen.rows.drain(..30);
    study.write("unseen.csv", &unseen);

    let run = study.ok("eval --test unseen.csv -m new.model --json");
    assert!(!run.stderr.contains("leaves them out"));
    let f1 = run.json()["results"][0]["micro_f1"].as_f64().unwrap();
    let run = study.ok("eval --test check.csv -m new.model").prints("100 test rows").says("30 of 100");
    run.says(&format!("a report of shares leaves them out: micro-F1 is then {f1:.3}"));
    study.ok("shares posts.csv -m new.model --check check.csv --report out");
    assert!(study.work.read("out/report.md").contains(&format!("{f1:.2} (95%")));
}

#[test]
fn the_words_learnt_from_a_small_crawl_each_have_several_posts() {
    let (crawl, seeds) = (project_file("examples/crawl.csv"), project_file("examples/topics.txt"));
    let said = Workdir::new().ok(&["train", &crawl, "--seeds", &seeds, "-o", "a.model"]).stderr;
    let rows = said.lines().skip_while(|line| !line.contains("best words learnt")).skip(1).take(3);
    let learnt: Vec<&str> =
        rows.filter(|row| !row.contains("too few")).flat_map(|row| row.split_whitespace().skip(3)).collect();
    assert!(!learnt.is_empty(), "{said}");
    let posts = std::fs::read_to_string(crawl).unwrap().to_lowercase();
    for word in learnt {
        assert!(posts.lines().filter(|post| post.contains(word)).count() >= 3, "{word}: {said}");
    }
}
