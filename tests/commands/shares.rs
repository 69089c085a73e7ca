//! `weitag shares`

use crate::common::Csv;
use crate::study_crawl::{POSTS, Study, table};
use crate::words;

const CHECKED: &str = "shares posts.csv -m model --check check.csv";

/// `tagged`, `share`, `low` and `high`.
fn figures(shares: &Csv, group: &str, topic: &str) -> [f64; 4] {
    let row = shares.rows.iter().find(|row| row[0] == group && row[1] == topic).unwrap();
    std::array::from_fn(|at| row[3 + at].parse().unwrap_or(f64::NAN))
}

/// Each group and its posts, as in `all=3 2024-07=2`.
fn sizes(shares: &Csv) -> String {
    let rows = shares.rows.iter().filter(|row| row[1] == "体育");
    rows.map(|row| format!("{}={}", row[0], row[2])).collect::<Vec<_>>().join(" ")
}

#[test]
fn without_a_check_the_tags_are_counted() {
    let study = Study::new();
    let shares = study.ok("shares posts.csv -m model --by month").csv();
    assert_eq!(shares.header, ["group", "topic", "posts", "tagged", "share", "low", "high"]);
    assert_eq!(sizes(&shares), "all=1200 2024-07=600 2024-08=600");
    assert!(shares.rows.iter().all(|row| row[4..] == ["", "", ""]));
    let tagged = study.ok("tag posts.csv -m model").csv();
    let in_august = tagged.column("tags")[600..].iter().filter(|tags| tags.contains("体育")).count();
    assert!((figures(&shares, "2024-08", "体育")[0] - in_august as f64 / 600.0).abs() < 1e-6);
}

#[test]
fn a_check_corrects_the_shares_on_any_number_of_threads() {
    let study = Study::new();
    study.check_sheet(300);
    let shares = study.ok(&format!("{CHECKED} --by month --threads 1")).csv();
    assert_eq!(study.ok(&format!("{CHECKED} --by month --threads 3")).csv(), shares);
    for (group, rows) in [("all", 0..POSTS), ("2024-07", 0..600), ("2024-08", 600..POSTS)] {
        let ([_, _, low, high], truth) = (figures(&shares, group, "体育"), study.true_share("体育", rows));
        assert!(low < truth && truth < high && high - low < 0.1, "{group}: {low} {truth} {high}");
    }
    let [tagged, _, low, _] = figures(&shares, "all", "体育");
    assert!(tagged < low);
    // Most groups have no checked post.
    let by_id = study.ok(&format!("{CHECKED} --by id")).csv();
    assert!(by_id.rows.len() == 2 * (1 + POSTS) && !by_id.column("high").contains(&""));
}

#[test]
fn every_post_is_in_one_group() {
    let study = Study::new();
    study.work.write("a.csv", "crawl_time,发布时间,性别,正文\n2024-09-01,2024/7/9 9:59,all,足球\n2024-09-01,5分钟前,10,\n2024-09-01,9/7/2024,,火锅\n");
    study.work.write("b.jsonl", r#"{"created_at": "Mon Jul 08 16:00:00 +0000 2024", "性别": 9, "text": "比赛"}"#);
    let by_day = study.ok("shares a.csv b.jsonl -m model --by day").says("--crawled-on").says("\"9/7/2024\"");
    assert_eq!(sizes(&by_day.csv()), "all=4 2024-07-09=2 (no date)=2");
    let by_week = study.ok("shares a.csv b.jsonl -m model --by week --crawled-on 2024-09-01").csv();
    assert_eq!(sizes(&by_week), "all=4 2024-W28=2 2024-W35=1 (no date)=1");
    assert_eq!(sizes(&study.ok("shares a.csv -m model --by month --date-column crawl_time").csv()), "all=3 2024-09=3");
    assert_eq!(
        sizes(&study.ok("shares a.csv b.jsonl -m model --by 性别").csv()),
        "all=4 9=1 10=1 性别=all=1 (blank)=1"
    );

    study.work.write("c.csv", "month,text\n七月,足球\n");
    assert_eq!(sizes(&study.ok("shares c.csv -m model --by month").csv()), "all=1 七月=1");
    study.work.misused(&words("shares c.csv -m model --by day")).says("--date-column");
    study.work.misused(&words("shares c.csv -m model --by 地区")).says("there are: month, text");
}

#[test]
fn near_copies_can_count_once() {
    let mut study = Study::new();
    let original = study.truth.iter().position(|&truth| truth == "美食").unwrap();
    for number in 0..POSTS {
        let mut copy = study.crawl.rows[original].clone();
        copy[2] += &format!(" http://t.cn/A{number}");
        study.crawl.rows.push(copy);
    }
    study.write("posts.csv", &study.crawl);
    study.check_sheet(600);
    let truth = study.true_share("美食", 0..POSTS);
    for (option, posts, truth) in [("", "all=2400", truth.midpoint(1.0)), ("--copies-once", "all=1200", truth)] {
        let shares = study.ok(&format!("{CHECKED} {option}")).says("1200 of 2400 (50.0%)").csv();
        let [_, share, low, high] = figures(&shares, "all", "美食");
        assert_eq!(sizes(&shares), posts);
        assert!((share - truth).abs() < 0.03 && high - low < 0.1, "{share} {low} {high} {truth}");
    }
}

#[test]
fn a_sheet_survives_excel_and_a_sorted_crawl() {
    let mut study = Study::new();
    let mut sheet = study.check_sheet(200);
    let expected = study.ok(&format!("{CHECKED} --by week")).stdout;
    sheet.rows.sort_by(|a, b| a[2].cmp(&b[2]));
    for row in &mut sheet.rows {
        row[..2].clone_from_slice(&["5.05432E+18".into(), "7/9/24 21:05".into()]);
        row[2] = row[2].trim_start_matches('\'').into();
    }
    sheet.rows[0][2] = "#NAME?".into();
    sheet.rows.push(sheet.rows[5].clone());
    sheet.header[5] = " Weitag Draw".into();
    study.write("check.csv", &sheet);
    study.work.write("check.csv", encoding_rs::GB18030.encode(&study.work.read("check.csv")).0);
    study.crawl.rows.reverse();
    study.write("posts.csv", &study.crawl);
    let run = study.ok(&format!("{CHECKED} --by week -q"));
    assert_eq!((run.stdout, run.stderr), (expected, String::new()));
}

#[test]
fn a_partly_filled_sheet_says_what_that_does() {
    let study = Study::new();
    let mut sheet = study.check_sheet(200);
    sheet.rows[199][3].clear();
    study.write("check.csv", &sheet);
    study.ok(CHECKED).says("only 199 of the 200").says("hardly wider");
    for row in &mut sheet.rows[50..] {
        row[3].clear();
    }
    study.write("check.csv", &sheet);
    let run = study.ok(CHECKED).says("only 50 of the 200").says("2.00 times as wide");
    assert!(!run.stderr.contains("too high"));
    for row in sheet.rows.iter_mut().filter(|row| row[3] == "无") {
        row[3].clear();
    }
    study.write("check.csv", &sheet);
    study.ok(CHECKED).says("every share will be too high");
    study.ok("sample posts.csv -o empty.csv");
    study.fails("shares posts.csv -m model --check empty.csv").says("no post of the check sample is labelled");
}

#[test]
fn a_check_that_would_mislead_is_refused() {
    let study = Study::new();
    let sheet = study.check_sheet(200);
    study.ok("train training.csv check.csv -o knowing.model");
    study.fails("shares posts.csv -m knowing.model --check check.csv").says("trained on the labels of 200 of");
    study.fails("shares training.csv -m model --check check.csv").says("from another crawl: 200 of its 200");
    study.fails("shares posts.csv training.csv -m model --check check.csv").says("another crawl, of 1200 posts");

    for (column, value, message) in [
        (3, "体育赛事", "no topic 体育赛事 (1 row of the check sample); did you mean 体育?"),
        (3, "天气", "its topics are 体育, 美食"),
        (5, "", "was added to the check sample"),
        (5, "check-1", "check.csv: \"check-1\" does not say how"),
    ] {
        let mut spoilt = Csv { header: sheet.header.clone(), rows: sheet.rows.clone() };
        spoilt.rows[7][column] = value.into();
        study.write("check.csv", &spoilt);
        study.fails(CHECKED).says(message);
    }

    let mut own = table(&["text", "labels"], sheet.rows.iter().map(|row| row[2..4].to_vec()).collect());
    study.write("check.csv", &own);
    study.ok(CHECKED).says("does not say how it was drawn");
    own.rows.retain(|row| row[1] != "无" && row[1] != "美食");
    study.write("check.csv", &own);
    study.fails(CHECKED).says("too unlike those of all the posts");
}

#[test]
fn posts_that_the_model_was_trained_on_are_allowed_for() {
    let study = Study::new();
    let mut sheet = study.check_sheet(300);
    sheet.rows.truncate(120);
    study.write("some.csv", &sheet);
    study.ok("train training.csv some.csv posts.csv -o knowing.model");
    let run = study.ok("shares posts.csv -m knowing.model --check check.csv --report report");
    let [_, _, low, high] = figures(&run.says("labels of 120 of the 300 checked posts").csv(), "all", "体育");
    assert!((low..high).contains(&study.true_share("体育", 0..POSTS)));
    assert!(study.work.read("report/report.md").contains("labels of 180 checked posts"));
}

#[test]
fn the_report_has_the_tables_figures_in_both_languages() {
    let mut study = Study::new();
    for row in &mut study.crawl.rows[600..] {
        row[2] = row[2].replace('，', "，<i>奥运会 ");
    }
    study.write("posts.csv", &study.crawl);
    study.check_sheet(300);
    let shares = study.ok(&format!("{CHECKED} --by month --report en")).csv();
    study.ok(&format!("{CHECKED} --by month --report zh --lang zh"));
    assert_eq!(study.read("en/shares-by-group.csv"), study.read("zh/shares-by-group.csv"));
    let peaks = study.read("en/peaks.csv");
    assert_eq!(peaks.rows[0][..2], ["体育", "2024-08"]);
    assert!(peaks.column("words")[0].starts_with("奥运会"));
    assert_eq!(peaks.column("share")[0].parse::<f64>().unwrap(), figures(&shares, "2024-08", "体育")[1]);
    for (folder, assumption) in [("en", "interval assumes"), ("zh", "分组区间的前提")] {
        let page = study.work.read(&format!("{folder}/report.html"));
        assert!(page.contains(assumption) && page.contains("Angelopoulos") && !page.contains("<i>"));
        assert_eq!(page.matches("<polygon").count(), 2);
    }
    study.ok("shares posts.csv -m model --by id --report plain");
    let page = study.work.read("plain/report.html");
    assert!(page.contains("No check sample") && !page.contains("Angelopoulos") && !page.contains("NaN"));
}

#[test]
fn a_report_has_the_pages_terms_and_references_to_paste() {
    let study = Study::new();
    study.check_sheet(100);
    study.work.write("posts.csv", study.work.read("posts.csv").replacen("id", "R&D &lt;", 1));
    let report = ["--by", "R&D &lt;", "--report", "out", "--lang", "zh"];
    study.work.ok(&[&words(CHECKED)[..], &report].concat());
    let report = study.work.read("out/report.md");
    assert!(report.contains("抽检样本") && !report.contains("核验"));
    assert!(report.contains("Fay, R. E., & Herriot") && report.contains("R&D &amp;lt;"), "{report}");
}
