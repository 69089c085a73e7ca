//! Words by topic: a user's seeds, and the built-in lexicon, which has the same format.

use std::path::PathBuf;
use std::sync::LazyLock;

use indexmap::IndexSet;

use super::normalise;
use crate::dataset::{NO_TOPIC, means_no_topic, split_at_marks};
use crate::error::{Error, Result};
use crate::progress::{Progress, excerpt};
use crate::table::{self, Lines};

macro_rules! lexicon_files {
    ($($name:literal),*) => { [$(include_str!(concat!("../../corpus/lexicon/", $name, ".txt"))),*] };
}

static BUILT_IN: LazyLock<Lexicon> = LazyLock::new(|| {
    let files = lexicon_files!(
        "economy",
        "entertainment",
        "fashion",
        "film-and-tv",
        "food",
        "games",
        "health",
        "history",
        "humanities",
        "medicine",
        "news",
        "none",
        "relationships",
        "skin-care",
        "sports",
        "technology"
    );
    Lexicon::parse(&files.join("\n"), "the built-in lexicon").expect("a test reads the built-in lexicon")
});

/// A topic's words on one subject: its lines between two comments.
#[derive(Clone, PartialEq)]
pub struct WordGroup {
    pub topic: String,
    pub words: Vec<String>,
    /// The words that count against the topic.
    pub against: Vec<String>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Lexicon {
    pub groups: Vec<WordGroup>,
}

impl Lexicon {
    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }

    pub fn read(
        paths: &[PathBuf],
        encoding: Option<&'static encoding_rs::Encoding>,
        progress: &Progress,
    ) -> Result<Self> {
        let mut all = Self::default();
        for path in table::expand(paths, progress)? {
            let mut lines = Lines::open(&path, encoding, progress)?;
            all.groups.extend(Self::parse(&lines.rest()?, lines.name())?.groups);
        }
        Ok(all)
    }

    /// Reads lines of the form `体育: 足球 篮球 -电竞`.
    pub fn parse(text: &str, file: &str) -> Result<Self> {
        let mut groups: Vec<WordGroup> = Vec::new();
        let mut is_after_comment = true;
        for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).zip(1..) {
            let line = line.trim_start_matches('\u{feff}').trim();
            if line.is_empty() || line.starts_with('#') {
                is_after_comment |= !line.is_empty();
                continue;
            }
            let group = parse_line(line).map_err(|problem| Error::at_line(file, number, problem))?;
            match groups.last_mut().filter(|last| last.topic == group.topic && !is_after_comment) {
                Some(last) => {
                    last.words.extend(group.words);
                    last.against.extend(group.against);
                }
                None => groups.push(group),
            }
            is_after_comment = false;
        }
        if groups.is_empty() {
            return Err(Error::in_file(
                file,
                "there are no topics; write a line for each, such as \"体育: 足球 篮球\"",
            ));
        }
        Ok(Self { groups })
    }

    /// In order of first mention.
    pub fn topics(&self) -> IndexSet<&str> {
        self.groups.iter().map(|group| group.topic.as_str()).collect()
    }

    /// Sets of words that stand in for one another. Topic n has its words at 2n and those against it
    /// at 2n + 1; then come the groups of any topic that has several.
    pub fn families(&self) -> Vec<Vec<&str>> {
        let (mut by_topic, mut by_group) = (Vec::new(), Vec::new());
        for topic in self.topics() {
            let groups: Vec<&WordGroup> = self.groups.iter().filter(|group| group.topic == topic).collect();
            by_topic.push(groups.iter().flat_map(|group| &group.words).map(String::as_str).collect());
            by_topic.push(groups.iter().flat_map(|group| &group.against).map(String::as_str).collect());
            if groups.len() > 1 {
                by_group.extend(groups.iter().map(|group| group.words.iter().map(String::as_str).collect()));
            }
        }
        by_topic.extend(by_group);
        by_topic
    }
}

fn parse_line(line: &str) -> std::result::Result<WordGroup, String> {
    let Some((topic, words)) = line.split_once([':', '：']).or_else(|| line.split_once('\t')) else {
        return Err(format!(
            "expected a topic, a colon and its words, such as \"体育: 足球 篮球\", and found \"{}\"",
            excerpt(line, 30)
        ));
    };
    let [topic] = split_at_marks(topic).collect::<Vec<_>>()[..] else {
        return Err("expected the name of one topic before the colon".into());
    };
    let mut group = WordGroup {
        topic: if means_no_topic(topic) { NO_TOPIC } else { topic }.into(),
        words: Vec::new(),
        against: Vec::new(),
    };
    for word in split_at_marks(&normalise(words)).flat_map(str::split_whitespace) {
        let list = if word.starts_with(['-', '−', '–']) { &mut group.against } else { &mut group.words };
        let word = word.trim_matches(|c: char| !c.is_alphanumeric() && c != '+');
        if !word.is_empty() {
            list.push(word.into());
        }
    }
    if group.words.is_empty() && group.against.is_empty() {
        return Err(format!("the topic {topic} has no words; list some after the colon"));
    }
    Ok(group)
}
