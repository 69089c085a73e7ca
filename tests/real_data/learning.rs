//! Learning from seeds and few labels. The training split is the crawl.

use super::*;

const SETS: [&str; 3] = ["weibo15", "headlines", "narrow"];

fn crawl_of(set: &str) -> Csv {
    Csv::parse(&std::fs::read_to_string(&split(set)[0]).unwrap(), b',')
}

/// Writes crawl.csv, with labels on `count` evenly spaced rows of those that `is_wanted` accepts.
fn write_crawl(work: &Workdir, table: &Csv, count: usize, is_wanted: impl Fn(&str) -> bool) {
    let labels = table.column("labels");
    let wanted: Vec<usize> = (0..labels.len()).filter(|&row| is_wanted(labels[row])).collect();
    let labelled: Vec<usize> = (0..count).map(|at| wanted[at * wanted.len() / count]).collect();
    let mut crawl = csv::Writer::from_path(work.path("crawl.csv")).unwrap();
    crawl.write_record(["text", "labels"]).unwrap();
    for (row, text) in table.column("text").into_iter().enumerate() {
        crawl.write_record([text, if labelled.contains(&row) { labels[row] } else { "" }]).unwrap();
    }
    crawl.flush().unwrap();
}

fn learn(set: &str, labels: usize, options: &[&str]) -> Value {
    let work = Workdir::new();
    write_crawl(&work, &crawl_of(set), labels, |_| true);
    work.ok(&[&["train", "crawl.csv", "-o", "m"], options].concat());
    work.ok(&["eval", "--test", &split(set)[1], "-m", "m", "--json"]).json()["results"][0].take()
}

#[test]
#[ignore = "needs WEITAG_DATA"]
fn seeds_alone_reach_their_floors() {
    for (set, least) in SETS.into_iter().zip([0.72, 0.69, 0.82]) {
        assert_reaches(&learn(set, 0, &["--seeds", &data(&format!("{set}/seeds.txt"))]), "micro_f1", least);
    }
}

#[test]
#[ignore = "needs WEITAG_DATA"]
fn a_few_labels_and_the_crawl_make_a_usable_model() {
    for (set, least) in SETS.into_iter().zip([0.75, 0.72, 0.75]) {
        assert_reaches(&learn(set, 300, &[]), "micro_f1", least);
    }
}

#[test]
#[ignore = "needs WEITAG_DATA"]
fn labels_on_the_built_in_model_beat_either_alone() {
    let built_in = Workdir::new().ok(&["eval", "--test", &split("weibo15")[1], "--json"]).json()["results"][0].take();
    let alone = [built_in, learn("weibo15", 150, &[])].map(|result| result["average_precision"].as_f64().unwrap());
    assert_reaches(&learn("weibo15", 150, &["--from", "built-in"]), "average_precision", alone[0].max(alone[1]));
}

#[test]
#[ignore = "needs WEITAG_DATA"]
fn no_topic_is_learnt_from_blank_rows() {
    let is_own = |label: &str| ["体育", "美食", "游戏"].contains(&label);
    let work = Workdir::new();
    write_crawl(&work, &crawl_of("weibo15"), 300, |labels| labels.split('|').all(is_own));
    work.ok(&["train", "crawl.csv", "-o", "m"]);
    let tagged = work.ok(&["tag", &split("weibo15")[1], "-m", "m"]).csv();
    let (mut posts, mut untagged) = ([0.0; 2], [0.0; 2]);
    for (labels, tags) in tagged.column("labels").into_iter().zip(tagged.column("tags")) {
        let side = usize::from(labels.split('|').any(is_own));
        posts[side] += 1.0;
        untagged[side] += f64::from(tags.is_empty());
    }
    // The topics' own posts lose 3 to 9%: see docs/accuracy.md.
    assert!(untagged[0] >= 0.6 * posts[0] && untagged[1] <= 0.1 * posts[1], "{untagged:?} of {posts:?}");
}

#[test]
#[ignore = "needs WEITAG_DATA"]
fn a_topic_of_one_seed_does_not_swallow_its_neighbours() {
    let (work, [crawl, test]) = (Workdir::new(), split("hot-leads"));
    work.write("seeds.txt", "篮球: 篮球\n");
    work.ok(&["train", &crawl, "--label-column", "none", "--seeds", "seeds.txt", "-o", "m"]);
    let tagged = work.ok(&["tag", &test, "-m", "m"]).csv();
    let posts = tagged.column("text").into_iter().zip(tagged.column("tags"));
    let found: Vec<&str> = posts.filter(|(_, tags)| !tags.is_empty()).map(|(post, _)| post).collect();
    let about_it = found.iter().filter(|post| ["篮", "NBA", "CBA"].iter().any(|word| post.contains(word))).count();
    assert!(found.len() >= 10 && 10 * about_it >= 9 * found.len(), "{about_it} of {}", found.len());
}
