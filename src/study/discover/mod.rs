//! The topics of posts that have no labels.
//!
//! They are found in a sample of distinct posts, so time and memory grow only with the last step,
//! which gives every post its nearest topic.

mod centroids;
mod course;
mod encoder;
mod layout;
mod merging;
mod naming;
mod partition;
mod repeats;
mod sample;
mod seeds_file;

use std::cmp::Reverse;

use rayon::prelude::*;
use serde::Serialize;

use self::centroids::Centroids;
pub use self::course::{Course, PeriodCounts};
use self::encoder::Encoder;
use self::sample::Sample;
use crate::corpus::Corpus;
use crate::error::{DataFault, Error, Result};
use crate::model::BATCH_POSTS;
use crate::progress::Progress;
use crate::setting::Setting;
use crate::text::{Cleaning, WordLists};
use crate::vectors::Kind;
use crate::wording::counted;

const MOST_TOPICS: usize = 200;
const FEWEST_POSTS: usize = 10;
/// A post has no topic if its cosine with the nearest is below this share of the sample's median.
const LEAST_FIT: f32 = 0.25;

/// How to [`discover`] topics.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct DiscoverOptions {
    /// How many topics to find, from 2 to 200. `None` lets the posts decide.
    pub topics: Option<usize>,
    /// The user's own words to keep whole, and to ignore beside the built-in stop words.
    pub word_lists: WordLists,
    /// Seeds every random choice.
    pub seed: u64,
}

/// The topics of some posts.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Discovery {
    /// Group by group, the largest first.
    pub topics: Vec<FoundTopic>,
    /// Related topics, as indexes into `topics`. Each topic is in one group, perhaps alone.
    pub groups: Vec<Vec<usize>>,
    /// Each post's topic, as an index into `topics`; `None` where none fits.
    pub assignments: Vec<Option<usize>>,
    /// In how many of the posts the topics were found: a sample without copies.
    pub sampled: usize,
    /// The topics over time, once [`Discovery::with_days`] has been given dates.
    pub course: Option<Course>,
}

/// A topic of a [`Discovery`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FoundTopic {
    /// Its leading words, as in `火锅·好吃·奶茶`. No other topic has the same name.
    pub name: String,
    /// How many posts have it, copies included.
    pub posts: usize,
    /// The words and phrases that are common in it and rare elsewhere, the most telling first.
    pub words: Vec<String>,
    /// The words by which a model can learn it.
    pub seeds: Vec<String>,
    /// A few posts near its centre, each unlike the others.
    pub typical_posts: Vec<TypicalPost>,
    /// Its place on a map on which similar topics lie close. Both coordinates run from 0 to 1.
    pub position: [f64; 2],
}

/// A post that shows what a topic is about.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TypicalPost {
    /// Its row in the corpus, counted from 0.
    pub row: usize,
    /// The post as it was given.
    pub text: String,
}

impl DiscoverOptions {
    /// Fails as [`discover`] would on these options, before any posts are read.
    ///
    /// # Errors
    ///
    /// [`Error::Option`] if the number of topics is out of range.
    pub fn check(&self) -> Result<()> {
        match self.topics {
            Some(count) if !(2..=MOST_TOPICS).contains(&count) => {
                Err(Error::option(Setting::Topics, format!("expected 2 to {MOST_TOPICS}, and found {count}")))
            }
            _ => Ok(()),
        }
    }
}

impl Discovery {
    /// The name of a post's topic; `None` if it has none, or if there is no such row.
    pub fn topic_of(&self, row: usize) -> Option<&str> {
        let topic = (*self.assignments.get(row)?)?;
        Some(&self.topics.get(topic)?.name)
    }

    /// How many posts have no topic.
    pub fn unassigned(&self) -> usize {
        self.assignments.iter().filter(|topic| topic.is_none()).count()
    }
}

/// Finds the topics of a corpus's posts, and gives each post its own. Labels are not looked at.
///
/// The same posts and options give the same topics, in any order of the rows.
///
/// ```
/// use weitag::study::{DiscoverOptions, discover};
///
/// let posts = [
///     "主队绝杀，球迷沸腾", "足球联赛今晚开赛", "球迷等待世界杯决赛", "联赛冠军属于主队", "足球教练谈决赛", "世界杯冠军诞生",
///     "这家火锅真好吃", "烧烤配奶茶", "红烧肉的家常做法", "火锅店的毛肚和烧烤", "奶茶和蛋糕都好吃", "蛋糕的做法",
/// ];
/// let mut options = DiscoverOptions::default();
/// options.topics = Some(2);
/// let found = discover(&weitag::Corpus::from_posts(posts)?, &options, &weitag::Progress::default())?;
/// assert_eq!(found.topic_of(0), found.topic_of(5));
/// assert_ne!(found.topic_of(0), found.topic_of(6));
/// # Ok::<(), weitag::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::Unsuitable`] if the rows are numeric, or too few posts differ and share words; [`Error::Option`] if
/// the number of topics is out of range or too high for the posts; and [`Error::Cancelled`].
pub fn discover(corpus: &Corpus, options: &DiscoverOptions, progress: &Progress) -> Result<Discovery> {
    options.check()?;
    if corpus.examples.items.kind() != Kind::Text {
        return Err(Error::unsuitable(DataFault::Mismatch, "topics are found in posts, and these rows are numeric"));
    }
    progress.start("finding topics", 0);
    let (sample, repeats) = Sample::draw(corpus, options.seed);
    progress.check()?;
    let (encoder, vectors) = Encoder::fit(&sample.cleaned, repeats, &options.word_lists);
    let readable: Vec<u32> = (0..vectors.height() as u32).filter(|&at| !vectors.row(at as usize).is_empty()).collect();
    let (sample, vectors) = (sample.select(&readable), vectors.select(&readable));
    check_size(sample.rows.len(), corpus.len(), options.topics)?;
    progress.check()?;

    let clusters = partition::find(&vectors, options.topics, options.seed, progress)?;
    let centroids = Centroids::of(&vectors, &clusters);
    let fits: Vec<f32> = (0..vectors.height()).into_par_iter().map(|at| centroids.nearest(vectors.row(at)).1).collect();
    let assignments = assign(corpus.posts(), &encoder, &centroids, LEAST_FIT * median(&fits), progress)?;

    let members = naming::Members { sample: &sample, vectors: &vectors, fits: &fits, assignments: &assignments };
    let topics = naming::describe(&members, centroids.count(), &encoder, corpus.posts());
    let found = arranged(topics, &centroids.similarities(), assignments, sample.rows.len());
    check_count(found.topics.len(), options.topics, progress)?;
    Ok(found)
}

fn check_size(usable: usize, posts: usize, topics: Option<usize>) -> Result<()> {
    if usable < FEWEST_POSTS {
        let problem = format!(
            "finding topics takes at least {FEWEST_POSTS} different posts that share words with others, and there \
             are {usable} among {}; give more posts, best a few hundred",
            counted(posts, "row")
        );
        return Err(Error::unsuitable(DataFault::TooFewRows, problem));
    }
    if let Some(count) = topics.filter(|&count| 2 * count > usable) {
        let problem = format!(
            "{count} topics are too many for {usable} different posts; ask for {} or fewer, or give more posts",
            usable / 2
        );
        return Err(Error::option(Setting::Topics, problem));
    }
    Ok(())
}

fn check_count(found: usize, asked: Option<usize>, progress: &Progress) -> Result<()> {
    if found < 2 {
        let problem =
            "the posts are too few or too much alike to be parted into topics; give a few hundred varied ones";
        return Err(Error::unsuitable(DataFault::NothingToLearn, problem));
    }
    if let Some(asked) = asked.filter(|&asked| found < asked) {
        progress.warn(format!("only {found} of the {asked} topics have posts and words of their own"));
    }
    Ok(())
}

fn median(values: &[f32]) -> f32 {
    *values.to_vec().select_nth_unstable_by(values.len() / 2, f32::total_cmp).1
}

/// Each post's nearest centroid, if its cosine is above `least_fit`.
fn assign(
    posts: &[String],
    encoder: &Encoder,
    centroids: &Centroids,
    least_fit: f32,
    progress: &Progress,
) -> Result<Vec<Option<usize>>> {
    progress.start("assigning posts", posts.len());
    let mut assignments = Vec::with_capacity(posts.len());
    for batch in posts.chunks(BATCH_POSTS) {
        progress.check()?;
        assignments.par_extend(batch.par_iter().map(|post| {
            let (topic, fit) = centroids.nearest(&encoder.vector(&Cleaning::CURRENT.clean(post)));
            (fit > least_fit).then_some(topic)
        }));
        progress.advance(batch.len());
    }
    Ok(assignments)
}

/// Groups, sorts and places the topics. One without words is dropped, and its posts have no topic.
fn arranged(
    topics: Vec<FoundTopic>,
    similarities: &[Vec<f64>],
    mut assignments: Vec<Option<usize>>,
    sampled: usize,
) -> Discovery {
    let named: Vec<usize> = (0..topics.len()).filter(|&topic| !topics[topic].words.is_empty()).collect();
    let mut groups = merging::related_groups(&named, similarities);
    for group in &mut groups {
        group.sort_by_key(|&topic| Reverse(topics[topic].posts));
    }
    groups.sort_by_key(|group| Reverse(group.iter().map(|&topic| topics[topic].posts).sum::<usize>()));

    let order = groups.concat();
    let mut places = vec![None; topics.len()];
    for (place, topic) in groups.iter_mut().flatten().enumerate() {
        places[*topic] = Some(place);
        *topic = place;
    }
    for topic in &mut assignments {
        *topic = topic.and_then(|topic| places[topic]);
    }
    let placed = order.iter().zip(layout::positions(&order, similarities));
    let topics = placed.map(|(&topic, position)| FoundTopic { position, ..topics[topic].clone() }).collect();
    Discovery { topics, groups, assignments, sampled, course: None }
}
