//! Finds the posts of a check sample as the crawl goes by, and judges whether they are a random sample of it.

use rustc_hash::FxHashMap;

use super::check_sample::{CheckSample, DRAW_AGAIN, misleading};
use super::counts::Counts;
use crate::copies::PostHash;
use crate::error::Result;
use crate::labels::{LabelSet, NO_TOPIC};
use crate::progress::Progress;
use crate::study::sample::{CrawlHash, random_key};
use crate::wording::counted;

/// A crawl is still the one that was sampled if no more than this part of it has changed.
const TOLERATED_CHANGE: f64 = 0.02;
/// In standard errors. Scores are skewed and topics are many, so chance alone reaches 4.
const UNLIKE_RANDOM: f64 = 5.0;
const NOTICEABLE_WIDENING: f64 = 1.05;

/// What the crawl and the model say of a post with text.
#[derive(Clone)]
pub struct Sighting {
    pub group: usize,
    /// Its number among the distinct posts.
    pub original: u32,
    pub is_trained_on: bool,
    pub scores: Vec<f32>,
    pub text: String,
}

/// A post of the crawl whose labels are known.
pub struct CheckedPost {
    pub seen: Sighting,
    pub truth: LabelSet,
    /// How many of the crawl's posts it stands for, on any scale.
    pub weight: f64,
}

pub struct Matcher {
    sample: CheckSample,
    /// For each of the sample's rows.
    truth: Vec<Option<LabelSet>>,
    rows_by_post: FxHashMap<PostHash, Vec<usize>>,
    /// For each of the sample's rows, the best post so far and its rank. A post without text has no sighting.
    found: Vec<Option<(u64, Option<Sighting>)>>,
    crawl: CrawlHash,
    scores: Moments,
}

impl Matcher {
    pub fn new(sample: CheckSample, topics: &[String]) -> Result<Self> {
        let mut rows_by_post = FxHashMap::<PostHash, Vec<usize>>::default();
        for (at, row) in sample.rows.iter().enumerate() {
            rows_by_post.entry(row.post).or_default().push(at);
        }
        let (truth, found) = (sample.truth(topics)?, vec![None; sample.rows.len()]);
        Ok(Self { sample, truth, rows_by_post, found, crawl: CrawlHash::default(), scores: Moments::new(topics.len()) })
    }

    /// Takes the next post of the crawl. `scores` is `None` if it has no text.
    pub fn see(&mut self, post: PostHash, scores: Option<&[f32]>, sighting: impl Fn() -> Option<Sighting>) {
        self.crawl.add(post);
        if let Some(scores) = scores {
            self.scores.add(scores);
        }
        for &at in self.rows_by_post.get(&post).into_iter().flatten() {
            // Equal posts may be in different groups. If the one that was drawn has moved, any of them is as likely.
            let is_in_place = self.sample.rows[at].draw.is_some_and(|draw| draw.row == self.crawl.posts);
            let rank = if is_in_place { 0 } else { random_key(at as u64, self.crawl.posts) };
            if self.found[at].as_ref().is_none_or(|(best, _)| rank < *best) {
                self.found[at] = Some((rank, sighting()));
            }
        }
    }

    pub fn drawn(&self) -> usize {
        self.sample.drawn()
    }

    pub fn has_tickets(&self) -> bool {
        self.sample.rows.iter().any(|row| row.draw.is_some())
    }

    /// The labelled posts, once the whole crawl has been seen. Fails unless they can stand for it.
    pub fn checked_posts(&self, crawl: &Counts, progress: &Progress) -> Result<Vec<CheckedPost>> {
        self.refuse_another_crawl(progress)?;
        let mut checked = Vec::new();
        for (found, truth) in self.found.iter().zip(&self.truth) {
            if let (Some((_, Some(seen))), Some(truth)) = (found, truth) {
                checked.push(CheckedPost { seen: seen.clone(), truth: truth.clone(), weight: 1.0 });
            }
        }
        if checked.is_empty() || checked.len() > self.scores.posts || crawl.with_text == 0 {
            let problem = format!("the check sample's labelled posts have no text, or are repeated; {DRAW_AGAIN}");
            return Err(misleading(problem));
        }
        let is_typical = self.scores.is_typical(&checked);
        if !self.has_tickets() {
            if !is_typical {
                let problem = "the check sample's scores are too unlike those of all the posts for it to be random";
                return Err(misleading(format!("{problem}; {DRAW_AGAIN}")));
            }
            progress.warn("the check sample does not say how it was drawn; the intervals hold only if it is random");
        }
        self.warn_of_blanks(is_typical, progress);
        Ok(checked)
    }

    fn refuse_another_crawl(&self, progress: &Progress) -> Result<()> {
        let (rows, missing) = (self.found.len(), self.found.iter().filter(|found| found.is_none()).count());
        if missing as f64 > TOLERATED_CHANGE * rows as f64 {
            return Err(misleading(format!(
                "the check sample is from another crawl: {missing} of its {} are not among these; give the posts that \
                 it was drawn from, or {DRAW_AGAIN}",
                counted(rows, "post")
            )));
        }
        let now = self.crawl.posts;
        let sampled = self.sample.rows.iter().filter_map(|row| row.draw).map(|draw| draw.crawl);
        let Some(then) =
            sampled.filter(|&then| then != self.crawl).map(|then| then.posts).max_by_key(|then| then.abs_diff(now))
        else {
            if missing > 0 {
                progress.warn(format!("left out of the check, as not among the posts: {}", counted(missing, "row")));
            }
            return Ok(());
        };
        if then.abs_diff(now) as f64 > TOLERATED_CHANGE * now as f64 {
            return Err(misleading(format!(
                "the check sample is from another crawl, of {}, so it is no random sample of these {now}; give the \
                 posts that it was drawn from, or {DRAW_AGAIN}",
                counted(then, "post")
            )));
        }
        progress.warn(format!(
            "the posts have changed since the check sample was drawn: there were {then} and are {now}, and {missing} \
             of the sample's are gone; the intervals take the change to be too small to matter"
        ));
        Ok(())
    }

    fn warn_of_blanks(&self, is_typical: bool, progress: &Progress) {
        let (drawn, labelled) = (self.drawn(), self.truth.iter().flatten().count());
        if labelled == drawn {
            return;
        }
        let widening = (drawn as f64 / labelled as f64).sqrt();
        let effect = if widening < NOTICEABLE_WIDENING {
            "hardly wider than".into()
        } else {
            format!("about {widening:.2} times as wide as")
        };
        progress.warn(format!(
            "only {labelled} of the {drawn} posts of the check sample are labelled, so the intervals are {effect} \
             they could be; they hold only if no post was skipped for what it says"
        ));
        let has_gaps = self.truth.iter().skip_while(|truth| truth.is_some()).any(Option::is_some);
        if has_gaps && !self.truth.iter().flatten().any(Vec::is_empty) {
            progress.warn(format!(
                "a blank label means \"not labelled yet\", and no row says {NO_TOPIC}; if blank rows have no topic, \
                 write {NO_TOPIC} in them, or every share will be too high"
            ));
        }
        if !is_typical {
            progress.warn("the labelled posts score unlike the crawl, so the shares are likely wrong; label the rest");
        }
    }
}

/// The sums of each topic's score and of the best score, and of their squares.
struct Moments {
    posts: usize,
    sums: Vec<(f64, f64)>,
}

impl Moments {
    fn new(topics: usize) -> Self {
        Self { posts: 0, sums: vec![(0.0, 0.0); topics + 1] }
    }

    fn add(&mut self, scores: &[f32]) {
        self.posts += 1;
        let best = scores.iter().copied().fold(0.0, f32::max);
        for ((sum, squares), &score) in self.sums.iter_mut().zip(scores.iter().chain([&best])) {
            *sum += f64::from(score);
            *squares += f64::from(score * score);
        }
    }

    /// Whether a random sample could have the mean scores that these posts have.
    fn is_typical(&self, checked: &[CheckedPost]) -> bool {
        let mut sample = Self::new(self.sums.len() - 1);
        for post in checked {
            sample.add(&post.seen.scores);
        }
        let (size, posts) = (sample.posts as f64, self.posts as f64);
        self.sums.iter().zip(&sample.sums).all(|(&(sum, squares), &(sample_sum, _))| {
            let variance = (squares / posts - (sum / posts).powi(2)).max(0.0);
            // The 1 lets a very rare topic turn up a few times.
            (sample_sum - size * sum / posts).abs() <= UNLIKE_RANDOM * (size * variance + 1.0).sqrt()
        })
    }
}
