//! `weitag label` without a browser: the project folder, and the requests that the page makes. tests/page has the rest.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Child;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256Plus;
use serde_json::{Value, json};

use super::*;

const JOURNAL: &str = "posts.weitag/journal.jsonl";
const START: &str = "label posts.csv --no-open --port 0";

/// Killed when dropped, with no chance to tidy up.
struct Served {
    process: Child,
    host: String,
    path: String,
}

impl Served {
    fn start(work: &Workdir) -> Self {
        let mut process = work.command(&words(START)).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut address).unwrap();
        let Some((host, path)) = address.trim().strip_prefix("http://").and_then(|rest| rest.split_once('/')) else {
            panic!("{}", String::from_utf8_lossy(&process.wait_with_output().unwrap().stderr));
        };
        Self { process, host: host.into(), path: path.into() }
    }

    fn ask(&self, request: Value) -> Value {
        let (Self { host, path, .. }, body) = (self, request.to_string());
        let headers = format!("host: {host}\r\ncontent-type: application/json\r\ncontent-length: {}", body.len());
        let mut stream = TcpStream::connect(host).unwrap();
        let request = format!("POST /{path}api HTTP/1.1\r\nconnection: close\r\n{headers}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    fn change(&self, change: Value) -> Value {
        self.ask(json!({ "change": change }))
    }

    fn cards(&self, among: &str) -> Vec<Value> {
        self.ask(json!({ "list": { "among": among } }))["cards"].as_array().unwrap().clone()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn frozen(name: &str) -> Vec<u8> {
    std::fs::read(project_file(&format!("tests/fixtures/project-1/{name}"))).unwrap()
}

fn with_crawl() -> Workdir {
    let work = Workdir::new();
    work.write("posts.csv", frozen("posts.csv"));
    work
}

fn with_project() -> Workdir {
    let work = with_crawl();
    for name in ["project.json", "journal.jsonl"] {
        work.write(&format!("posts.weitag/{name}"), frozen(name));
    }
    work
}

fn labels_of(work: &Workdir) -> BTreeMap<String, String> {
    let table = Csv::parse(&work.read("posts.weitag/labels.csv"), b',');
    table.column("text").into_iter().zip(table.column("labels")).map(|(a, b)| (a.into(), b.into())).collect()
}

/// Never regenerate the fixture. Its journal has every kind of change.
#[test]
fn a_project_of_format_1_opens_with_all_its_work() {
    let work = with_project();
    let status = Served::start(&work).ask(json!({ "status": {} }));
    assert_eq!((&status["labels"], &status["skipped"], &status["check"]["usable"]), (&json!(5), &json!(1), &json!(3)));
    assert!(status["crawl"]["earlierPosts"].is_null());
    for name in ["labels.csv", "check.csv", "seeds.txt", "journal.jsonl"] {
        assert_eq!(work.read(&format!("posts.weitag/{name}")), String::from_utf8(frozen(name)).unwrap(), "{name}");
    }
}

#[test]
fn a_journal_that_is_cut_anywhere_opens_with_its_whole_changes_and_takes_more() {
    let journal = frozen("journal.jsonl");
    let last_line = journal[..journal.len() - 1].iter().rposition(|&byte| byte == b'\n').unwrap() + 1;
    let lines = journal.iter().filter(|&&byte| byte == b'\n').count();
    for (length, changes) in [(last_line + 1, lines - 1), (journal.len() - 2, lines - 1), (journal.len() - 1, lines)] {
        let work = with_project();
        work.write(JOURNAL, &journal[..length]);
        assert_eq!(Served::start(&work).change(json!({ "addTopics": [{ "name": "新" }] }))["version"], changes + 1);
        assert_eq!(Served::start(&work).ask(json!({ "status": {} }))["version"], changes + 1);
    }
}

#[test]
fn a_damaged_or_newer_project_is_refused_and_left_as_it_is() {
    let work = with_project();
    let damaged = work.read(JOURNAL).replacen("add_topics", "add_top", 1);
    work.write(JOURNAL, &damaged);
    work.fails(&words(START)).says("journal.jsonl, line 3: the line is damaged");
    assert_eq!(work.read(JOURNAL), damaged);
    work.write("posts.weitag/project.json", r#"{"format":2}"#);
    work.fails(&words(START)).says("format 2, which is newer");
}

#[test]
fn the_project_takes_the_place_of_nothing() {
    let work = with_crawl();
    work.write("mine/labels.csv", "text,labels\n我的,体育\n");
    work.misused(&words("label posts.csv --no-open --project mine")).says("mine is no weitag project");
    work.misused(&words("label mine --no-open --project mine/work")).says("one is inside the other");
    work.misused(&words("label posts.csv --no-open --project .")).says("one is inside the other");
    work.fails(&words("label - --no-open")).says("save them to a file");
    work.fails(&words("label missing.csv --no-open")).says("missing.csv");
    assert_eq!(work.names(), ["mine", "posts.csv"]);

    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    work.misused(&words(&format!("label posts.csv --no-open --port {port}"))).says("--port: cannot listen");
}

#[test]
fn a_label_is_refused_once_its_folder_is_gone() {
    let work = with_project();
    let served = Served::start(&work);
    std::fs::remove_file(work.path(JOURNAL)).unwrap();
    let id = &served.cards("unlabelled")[0]["id"];
    assert_eq!(served.change(json!({ "label": { "id": id, "topics": [] } }))["cause"], "notSaved");
    assert_eq!(served.ask(json!({ "status": {} }))["labels"], 5);
}

#[test]
fn a_checked_post_is_never_trained_on() {
    let work = with_project();
    let served = Served::start(&work);
    let (checked, labelled) = (served.cards("checked").remove(0), served.cards("labelled").remove(0));
    assert_eq!(served.change(json!({ "label": { "id": checked["id"], "topics": [] } }))["cause"], "wrongSample");
    assert!(served.ask(json!({ "suggest": { "id": checked["id"] } })).is_null());
    let check = json!({ "check": { "id": labelled["id"], "topics": [] } });
    assert_eq!(served.change(check.clone())["cause"], "wrongSample");
    served.change(json!({ "enlargeCheck": { "size": 1000 } }));
    assert_eq!(served.change(check)["labels"], 4);
    assert!(!labels_of(&work).contains_key(labelled["text"].as_str().unwrap()));
}

fn check_sample(work: &Workdir) -> Vec<String> {
    let table = Csv::parse(&work.read("posts.weitag/check.csv"), b',');
    table.column("text").into_iter().map(String::from).collect()
}

fn random_posts(count: usize) -> Vec<String> {
    let mut random = Xoshiro256Plus::seed_from_u64(0);
    (0..count).map(|_| (0..60).map(|_| random.gen_range('一'..'龥')).collect()).collect()
}

fn start_on(work: &Workdir, posts: &[String]) -> Served {
    work.write("posts.csv", format!("text\n{}\n", posts.join("\n")));
    Served::start(work)
}

#[test]
fn the_check_sample_goes_by_the_posts_and_not_by_their_order() {
    let (work, mut posts) = (Workdir::new(), random_posts(660));
    let later = posts.split_off(600);
    posts.extend(vec![posts[0].clone(); 300]);
    let served = start_on(&work, &posts);
    let first = served.ask(json!({ "nextCheck": { "has": [] } }))[0]["id"].clone();
    let usable = served.change(json!({ "check": { "id": first, "topics": [] } }))["check"]["usable"].clone();
    let sample = check_sample(&work);
    // Each copy has its own chance: 67 are expected, with a standard deviation of 6.
    let copies = sample.iter().filter(|&post| *post == posts[0]).count();
    assert!(sample.len() == 200 && (49..85).contains(&copies), "{copies}");
    drop(served);

    posts.sort();
    assert_eq!(start_on(&work, &posts).ask(json!({ "status": {} }))["check"]["usable"], usable);
    assert_eq!(check_sample(&work), sample);

    drop(start_on(&work, &[&later[..], &posts].concat()));
    let mut kept = check_sample(&work);
    kept.retain(|post| !later.contains(post));
    assert!(kept.len() < 200 && sample.starts_with(&kept));
}

#[test]
fn near_copies_of_the_check_sample_are_not_offered_to_learn_from() {
    let (work, originals) = (Workdir::new(), random_posts(15));
    let posts: Vec<String> = originals.iter().flat_map(|post| [post.clone(), format!("{post}啊")]).collect();
    let served = start_on(&work, &posts);
    let sample = check_sample(&work);
    let is_held_out =
        |post: &str| sample.iter().any(|drawn| drawn.trim_end_matches('啊') == post.trim_end_matches('啊'));
    let open = posts.iter().filter(|post| !is_held_out(post)).count();
    assert!(0 < open && open < posts.len() - sample.len());
    let (listed, next) = (served.cards("crawl"), served.ask(json!({ "next": { "has": [] } })));
    assert_eq!(listed.len(), open);
    assert!(listed.iter().chain(next.as_array().unwrap()).all(|card| !is_held_out(card["text"].as_str().unwrap())));
}

/// The labels are kept here by name, without the ids that the project goes by.
#[test]
fn any_series_of_changes_gives_the_labels_that_it_should() {
    let work = with_crawl();
    let mut served = Served::start(&work);
    let mut random = Xoshiro256Plus::seed_from_u64(1);
    let mut names: Vec<String> = (0..16).map(|at| format!("t{at}")).collect();
    let topics: Vec<Value> = names.iter().map(|name| json!({ "name": name })).collect();
    let mut status = served.change(json!({ "addTopics": topics }));
    let (cards, mut expected) = (served.cards("crawl"), BTreeMap::<String, Vec<String>>::new());
    for step in 0..90 {
        let card = &cards[random.gen_range(0..cards.len())];
        let text = card["text"].as_str().unwrap().to_owned();
        let [a, b] = [0; 2].map(|_| random.gen_range(0..names.len()));
        let [id_a, id_b] = [a, b].map(|at| status["topics"][at + 1]["id"].clone());
        let (change, replaced) = match step % 15 {
            3 => (json!({ "deleteTopic": { "id": id_a } }), Some((names.remove(a), None))),
            7 if a != b => {
                let heir = Some(names[b].clone());
                (json!({ "mergeTopics": { "from": id_a, "into": id_b } }), Some((names.remove(a), heir)))
            }
            9 => {
                let old = std::mem::replace(&mut names[a], format!("r{step}"));
                (json!({ "editTopic": { "id": id_a, "name": names[a] } }), Some((old, Some(names[a].clone()))))
            }
            11 => {
                expected.remove(&text);
                (json!({ "unlabel": { "id": card["id"] } }), None)
            }
            // A skip, as from a tab that has not seen the label, changes none.
            4 | 12 | 13 if expected.contains_key(&text) => (json!({ "label": { "id": card["id"] } }), None),
            _ => {
                expected.insert(text, vec![names[a].clone(), names[b].clone()]);
                (json!({ "label": { "id": card["id"], "topics": [id_a, id_b] } }), None)
            }
        };
        if let Some((old, new)) = replaced {
            for labels in expected.values_mut().filter(|labels| labels.contains(&old)) {
                labels.retain(|label| *label != old);
                labels.extend(new.clone());
            }
        }
        status = served.change(change);
        if step % 30 == 29 {
            drop(served);
            std::fs::remove_file(work.path("posts.weitag/labels.csv")).unwrap();
            served = Served::start(&work);
        }
        let cells = expected.iter().map(|(text, labels)| (text.clone(), labels_cell(labels, &names)));
        assert_eq!(labels_of(&work), cells.collect(), "step {step}");
    }
}

fn labels_cell(labels: &[String], order: &[String]) -> String {
    let sorted: Vec<&str> = order.iter().filter(|name| labels.contains(name)).map(String::as_str).collect();
    if sorted.is_empty() { "无".into() } else { sorted.join("|") }
}

#[test]
fn a_name_that_a_table_would_not_give_back_is_refused() {
    let work = with_crawl();
    let served = Served::start(&work);
    for name in ["=1+1", "-其他", "@回复", "话题#1", "NA", "未标注", "无", "甲|乙"] {
        assert_eq!(served.change(json!({ "addTopics": [{ "name": name }] }))["cause"], "badName", "{name}");
    }
}
