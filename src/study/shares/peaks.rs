//! The groups in which a topic stands out, and what was said there.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Group;
use crate::error::Result;
use crate::model::Model;
use crate::study::sample::random_key;
use crate::text::{Analyser, WordLists, keywords, readable_words};
use crate::wording::{excerpt, on_one_line};

const PEAKS_OF_A_TOPIC: usize = 3;
const TYPICAL_POSTS: usize = 2;
/// A peak has at least this many distinct tagged posts, and is this many standard errors above the whole crawl.
const LEAST_POSTS: usize = 5;
const LEAST_HEIGHT: f64 = 3.0;
/// Posts are kept for each topic in each group, and fewer for each once there are too many in all.
const KEPT_FOR_EACH: usize = 128;
const KEPT_IN_ALL: usize = 100_000;
const KEPT_CHARACTERS: usize = 200;
/// A peak's words are those that set it apart from about this many of the topic's other posts.
const BACKGROUND_POSTS: usize = 1000;

/// A group in which a topic has a far larger share than in the whole crawl.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Peak {
    /// An index into [`Shares::topics`](super::Shares::topics).
    pub topic: usize,
    /// An index into [`Shares::groups`](super::Shares::groups).
    pub group: usize,
    /// The words that set its posts apart from the topic's others.
    pub words: Vec<String>,
    /// The starts of the posts that hold most of those words.
    pub posts: Vec<String>,
}

struct KeptPost {
    key: u64,
    score: f32,
    start: Arc<str>,
}

/// A random few of the tagged posts, by topic and group. Each list is in the order of its keys.
pub struct KeptPosts {
    lists: FxHashMap<(usize, usize), Vec<KeptPost>>,
    longest: usize,
    total: usize,
}

impl KeptPosts {
    pub fn new() -> Self {
        Self { lists: FxHashMap::default(), longest: KEPT_FOR_EACH, total: 0 }
    }

    pub fn offer(&mut self, row: usize, post: &str, group: usize, scores: &[f32], tags: &[u32]) {
        let key = random_key(0, row);
        let mut start = None;
        for &tag in tags {
            let list = self.lists.entry((tag as usize, group)).or_default();
            let place = list.partition_point(|kept| kept.key < key);
            if place < self.longest {
                let start =
                    start.get_or_insert_with(|| Arc::<str>::from(excerpt(&on_one_line(post), KEPT_CHARACTERS))).clone();
                self.total += usize::from(list.len() < self.longest);
                list.truncate(self.longest - 1);
                list.insert(place, KeptPost { key, score: scores[tag as usize], start });
            }
        }
        if self.total > KEPT_IN_ALL {
            self.halve();
        }
    }

    fn halve(&mut self) {
        self.longest /= 2;
        for list in self.lists.values_mut() {
            list.truncate(self.longest);
            list.shrink_to_fit();
        }
        self.total = self.lists.values().map(Vec::len).sum();
    }

    /// A topic's peaks, highest first. `numbers` has the number under which each of `groups` was offered.
    pub fn peaks(
        &self,
        topic: usize,
        all: &Group,
        groups: &[Group],
        numbers: &[usize],
        model: &Model,
    ) -> Result<Vec<Peak>> {
        let lists: Vec<&[KeptPost]> =
            numbers.iter().map(|&number| self.lists.get(&(topic, number)).map_or(&[][..], Vec::as_slice)).collect();
        let mut highest = highest_groups(topic, all, groups);
        highest.retain(|&group| lists[group].len() >= LEAST_POSTS.min(self.longest));
        highest.truncate(PEAKS_OF_A_TOPIC);
        if highest.is_empty() {
            return Ok(Vec::new());
        }

        let mut others: Vec<&KeptPost> =
            (0..groups.len()).filter(|group| !highest.contains(group)).flat_map(|group| lists[group]).collect();
        others.sort_by_key(|post| post.key);
        others.truncate(BACKGROUND_POSTS);
        let (mut posts, mut sets) = (Vec::new(), Vec::new());
        for (set, &group) in (0..).zip(&highest) {
            posts.extend(lists[group]);
            sets.resize(posts.len(), vec![set]);
        }
        posts.extend(others);
        sets.resize(posts.len(), Vec::new());

        let cleaned = model.clean(&posts.iter().map(|post| &*post.start).collect::<Vec<_>>())?;
        let words_by_post = readable_words(&Analyser::of_words(&WordLists::default()), &cleaned);
        let (mut peaks, mut first) = (Vec::new(), 0);
        for (&group, words) in highest.iter().zip(keywords(&words_by_post, &sets, highest.len())) {
            let posts = typical_posts(lists[group], &words_by_post[first..], &words);
            first += lists[group].len();
            peaks.push(Peak { topic, group, words, posts });
        }
        Ok(peaks)
    }
}

/// The groups that stand out, most of all first. In time, each also stands above the periods on either side.
/// It goes by the tags, as a corrected share also carries the noise of a few checked posts.
fn highest_groups(topic: usize, all: &Group, groups: &[Group]) -> Vec<usize> {
    let overall = all.shares[topic].tagged;
    let error_of_one = (overall * (1.0 - overall)).sqrt();
    let heights: Vec<f64> = groups
        .iter()
        .map(|group| (group.shares[topic].tagged - overall) * (group.posts as f64).sqrt() / error_of_one)
        .collect();
    let is_over_time = groups.iter().any(|group| group.start.is_some());
    let mut highest = Vec::new();
    for (at, group) in groups.iter().enumerate() {
        let is_above =
            |other: usize| groups.get(other).is_none_or(|g| g.start.is_none() || heights[other] <= heights[at]);
        let is_summit = group.start.is_some() && is_above(at.saturating_sub(1)) && is_above(at + 1);
        if group.posts >= Group::FEW_POSTS && heights[at] >= LEAST_HEIGHT && (is_summit || !is_over_time) {
            highest.push(at);
        }
    }
    highest.sort_by(|&a, &b| heights[b].total_cmp(&heights[a]));
    highest
}

/// Each next post is the surest of those with most of the words that the earlier ones lack.
fn typical_posts(posts: &[KeptPost], words_by_post: &[Vec<&str>], words: &[String]) -> Vec<String> {
    let mut unshown: Vec<&str> = words.iter().map(String::as_str).collect();
    let mut left: Vec<(&KeptPost, &Vec<&str>)> = posts.iter().zip(words_by_post).collect();
    let mut typical = Vec::new();
    while typical.len() < TYPICAL_POSTS {
        let merits = left
            .iter()
            .map(|(post, own)| post.score * (1 + unshown.iter().filter(|word| own.contains(word)).count()) as f32);
        let Some((best, _)) = merits.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        let (post, own) = left.remove(best);
        unshown.retain(|word| !own.contains(word));
        typical.push(post.start.to_string());
    }
    typical
}
