//! The study of both guides runs as they have it, and finds the shares that the practice crawl really has.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Cursor};

use calamine::Reader;

use super::*;

const GUIDES: [&str; 2] = ["docs/guide.md", "docs/guide.zh.md"];
const TOPICS: [&str; 3] = ["体育", "美食", "科技"];
const WEEKS: [&str; 4] = ["2024-W27", "2024-W28", "2024-W29", "2024-W30"];

fn read(name: &str) -> String {
    std::fs::read_to_string(project_file(name)).unwrap()
}

/// The lines of a page's `sh` blocks, without the program's name.
fn commands_of(page: &str) -> Vec<&str> {
    let mut commands = Vec::new();
    for block in page.split("```sh\n").skip(1) {
        for line in block.lines().take_while(|line| *line != "```") {
            commands.push(line.strip_prefix("weitag ").expect("the guide runs only weitag"));
        }
    }
    commands
}

/// Someone who follows the guide in a folder of their own, and knows every post's topics.
struct Student {
    work: Workdir,
    crawl: Csv,
}

impl Student {
    fn new() -> Self {
        let (work, crawl) = (Workdir::new(), read("examples/crawl.csv"));
        work.write("crawl.csv", &crawl);
        work.write("topics.txt", read("examples/topics.txt"));
        Self { work, crawl: Csv::parse(crawl.trim_start_matches('\u{feff}'), b',') }
    }

    /// Runs a command, and does what the guide asks for after it.
    fn follow(&self, command: &str) {
        let args = words(command);
        if args[0] == "label" {
            self.start_the_page(command);
            return;
        }
        self.work.ok(&args);
        let output = args.iter().position(|arg| *arg == "-o").map(|at| args[at + 1]);
        if let ("sample" | "eval", Some(sheet)) = (args[0], output) {
            self.fill_in(sheet);
        }
        if output == Some("check.xlsx") {
            self.ask_a_second_coder();
        }
    }

    fn start_the_page(&self, command: &str) {
        let mut server = self.work.command(&words(&format!("{command} --no-open --port 0"))).spawn().unwrap();
        let mut address = String::new();
        let outcome = BufReader::new(server.stdout.take().unwrap()).read_line(&mut address);
        server.kill().unwrap();
        let said = server.wait_with_output().unwrap().stderr;
        assert!(outcome.is_ok() && address.starts_with("http://127.0.0.1:"), "{}", String::from_utf8_lossy(&said));
    }

    /// Gives the right labels to the rows that have none.
    fn fill_in(&self, name: &str) {
        let answers: HashMap<&str, &str> =
            self.crawl.column("正文").into_iter().zip(self.crawl.column("weitag_answer")).collect();
        let mut sheet = self.open(name);
        assert!(sheet.column("labels").contains(&""), "{name} has nothing to fill in");
        let (post, labels) = (place_of("正文", &sheet), place_of("labels", &sheet));
        for row in &mut sheet.rows {
            if row[labels].is_empty() {
                row[labels] = answers[row[post].as_str()].to_string();
            }
        }
        self.save(name, &sheet);
    }

    /// The second coder gets the first three posts wrong.
    fn ask_a_second_coder(&self) {
        let mut sheet = self.open("check.xlsx");
        let labels = place_of("labels", &sheet);
        for row in &mut sheet.rows[..3] {
            let mistake = if row[labels] == "无" { "体育" } else { "无" };
            row[labels] = mistake.to_string();
        }
        self.save("second.xlsx", &sheet);
    }

    /// The first sheet of a workbook.
    fn open(&self, name: &str) -> Csv {
        let mut book = calamine::Xlsx::new(Cursor::new(self.work.bytes(name))).unwrap();
        let range = book.worksheet_range_at(0).unwrap().unwrap();
        let mut rows = range.rows().map(|row| row.iter().map(ToString::to_string).collect());
        Csv { header: rows.next().unwrap(), rows: rows.collect() }
    }

    fn save(&self, name: &str, sheet: &Csv) {
        let mut book = rust_xlsxwriter::Workbook::new();
        book.add_worksheet().write_row_matrix(0, 0, [&sheet.header].into_iter().chain(&sheet.rows)).unwrap();
        book.save(self.work.path(name)).unwrap();
    }

    fn true_share(&self, group: &str, topic: &str) -> f64 {
        let (mut posts, mut with_topic) = (0.0, 0.0);
        for (date, answer) in self.crawl.column("发布时间").into_iter().zip(self.crawl.column("weitag_answer")) {
            if group == "all" || group == week_of(date) {
                posts += 1.0;
                if answer.split('|').any(|label| label == topic) {
                    with_topic += 1.0;
                }
            }
        }
        with_topic / posts
    }
}

fn place_of(column: &str, table: &Csv) -> usize {
    table.header.iter().position(|name| name == column).unwrap()
}

/// The crawl is of July 2024, which starts on a Monday.
fn week_of(date: &str) -> &'static str {
    let day: usize = date["2024-07-".len()..][..2].parse().unwrap();
    WEEKS[(day - 1) / 7]
}

/// `share`, `low` and `high`.
fn estimate(shares: &Csv, group: &str, topic: &str) -> [f64; 3] {
    let row = shares.rows.iter().find(|row| row[0] == group && row[1] == topic).unwrap();
    ["share", "low", "high"].map(|column| row[place_of(column, shares)].parse().unwrap())
}

/// A 95% interval may miss, and those of one topic tend to miss together. So most have to hold the true share, and
/// none may be far from it.
fn assert_true_shares_are_found(student: &Student, shares: &Csv) {
    let mut misses = Vec::new();
    for group in ["all"].into_iter().chain(WEEKS) {
        for topic in TOPICS {
            let ([share, low, high], truth) = (estimate(shares, group, topic), student.true_share(group, topic));
            let found = format!("{topic} in {group}: {share} ({low} to {high}), and really {truth}");
            assert!((share - truth).abs() <= high - low, "{found}");
            assert!(high - low < if group == "all" { 0.1 } else { 0.25 }, "{found}");
            // The table has six decimals.
            if truth < low - 1e-5 || truth > high + 1e-5 {
                misses.push(found);
            }
        }
    }
    assert!(misses.len() <= 4, "{misses:#?}");
}

#[test]
fn both_guides_have_the_same_commands_and_seeds() {
    let [english, chinese] = GUIDES.map(read);
    assert_eq!(commands_of(&english), commands_of(&chinese.replace(" --lang zh", "")));
    let seeds = read("examples/topics.txt");
    assert!(english.contains(&seeds) && chinese.contains(&seeds));
}

#[test]
fn a_reader_of_either_guide_finds_the_true_shares() {
    for (guide, heading) in GUIDES.into_iter().zip(["## Method\n", "## 研究方法\n"]) {
        let (student, page) = (Student::new(), read(guide));
        for command in commands_of(&page) {
            student.follow(command);
        }

        let shares = student.open("shares.xlsx");
        assert_true_shares_are_found(&student, &shares);
        let [_, low_at_peak, _] = estimate(&shares, "2024-W29", "体育");
        for week in ["2024-W27", "2024-W28", "2024-W30"] {
            let [_, _, high] = estimate(&shares, week, "体育");
            assert!(high < low_at_peak, "{guide}: 体育 does not peak clearly above {week}");
        }
        assert!(student.work.read("report/report.md").contains(heading), "{guide}");
    }
}
