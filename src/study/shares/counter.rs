//! Tags and counts a crawl as it goes by.

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::check_sample::CheckSample;
use super::counts::Counts;
use super::grouping::{GroupKey, Grouping};
use super::matching::{Matcher, Sighting};
use super::peaks::KeptPosts;
use crate::copies::{Originals, PostHash, Signature, Signatures, shingles_of_post};
use crate::corpus::check_post_lengths;
use crate::error::{DataFault, Error, Result};
use crate::model::Model;
use crate::progress::Progress;
use crate::setting::Setting;
use crate::study::Dates;
use crate::study::evaluation::training_posts;
use crate::wording::excerpt;

/// The most pairs of a group and a topic. More usually means that the posts were grouped by an id.
const MAX_SHARES: usize = 2_000_000;

/// How shares are counted. By default, every post counts, in one group, and nothing is corrected.
#[derive(Debug, Clone, Default)]
pub struct ShareOptions {
    pub(crate) by: Option<Grouping>,
    check: Option<CheckSample>,
    copies_once: bool,
    peaks: bool,
}

impl ShareOptions {
    /// Gives the shares of each group too.
    #[must_use]
    pub fn by(self, grouping: Grouping) -> Self {
        Self { by: Some(grouping), ..self }
    }

    /// Corrects the shares by this sample, and gives them intervals.
    #[must_use]
    pub fn check(self, sample: CheckSample) -> Self {
        Self { check: Some(sample), ..self }
    }

    /// Whether only the first of each set of near copies counts.
    #[must_use]
    pub fn copies_once(self, copies_once: bool) -> Self {
        Self { copies_once, ..self }
    }

    /// Whether to find each topic's [peaks](super::Peak) among the groups.
    #[must_use]
    pub fn peaks(self, peaks: bool) -> Self {
        Self { peaks, ..self }
    }
}

/// Counts the topics of a crawl, a batch of posts at a time. It keeps 100 to 150 bytes of each distinct post.
///
/// ```
/// use weitag::study::{Dates, Grouping, Period, ShareCounter, ShareOptions};
///
/// let model = weitag::Trainer::new().train([("主队绝杀", ["体育"]), ("火锅好吃", ["美食"])])?;
/// let options = ShareOptions::default().by(Grouping::by_period(Period::Month, Dates::new()));
/// let mut counter = ShareCounter::new(&model, options, &weitag::Progress::default())?;
/// counter.add_with_values(&["主队赢了", "去吃火锅"], &["2024-07-09", "2024-08-01"])?;
/// let shares = counter.finish()?;
/// assert_eq!((shares.all.posts, shares.groups[1].name.as_str()), (2, "2024-08"));
/// # Ok::<(), weitag::Error>(())
/// ```
pub struct ShareCounter {
    pub(super) model: Model,
    pub(super) progress: Progress,
    pub(super) grouping: Option<Grouping>,
    pub(super) copies_once: bool,
    /// Those that do not count too.
    pub(super) rows: usize,
    pub(super) all: Counts,
    /// A group's number is its place here.
    pub(super) groups: IndexMap<GroupKey, Counts, FxBuildHasher>,
    /// Dates that could be read, given the day of the crawl.
    pub(super) relative_dates: usize,
    /// The first date that could not be read even so.
    pub(super) unreadable_date: Option<String>,
    pub(super) originals: Originals,
    /// The group of each original, if its copies count there.
    groups_of_originals: Vec<u32>,
    pub(super) trained_on: Option<Signatures>,
    pub(super) matcher: Option<Matcher>,
    pub(super) kept: Option<KeptPosts>,
}

/// What can be told of a post without the others.
struct Post<'a> {
    text: &'a str,
    group: GroupKey,
    /// The value, if it has one and is in no group by it.
    unread: Option<&'a str>,
    /// `None` without text.
    signature: Option<Signature>,
    /// These two are worked out only for a check.
    hash: Option<PostHash>,
    is_trained_on: bool,
}

impl ShareCounter {
    /// A counter that has seen no posts yet.
    ///
    /// # Errors
    ///
    /// If the check sample has a label that the model lacks, or the model was trained on most of its labels.
    pub fn new(model: &Model, options: ShareOptions, progress: &Progress) -> Result<Self> {
        let (mut matcher, mut trained_on) = (None, None);
        if let Some(sample) = options.check {
            trained_on = training_posts(&model.origin)?;
            if let Some(trained_on) = &trained_on {
                sample.refuse_if_trained_on(trained_on)?;
            }
            matcher = Some(Matcher::new(sample, model.labels())?);
        }
        Ok(Self {
            model: model.clone(),
            progress: progress.clone(),
            kept: (options.peaks && options.by.is_some()).then(KeptPosts::new),
            grouping: options.by,
            copies_once: options.copies_once,
            rows: 0,
            all: Counts::new(model.labels().len()),
            groups: IndexMap::default(),
            relative_dates: 0,
            unreadable_date: None,
            originals: Originals::default(),
            groups_of_originals: Vec::new(),
            trained_on,
            matcher,
        })
    }

    /// Counts the next posts of the crawl. A model that [needs the whole batch](Model::needs_whole_batch) should
    /// be given them all at once.
    ///
    /// # Errors
    ///
    /// As for [`Model::tag_all`].
    pub fn add<T: AsRef<str> + Sync>(&mut self, posts: &[T]) -> Result<()> {
        self.add_with_values(posts, &vec![""; posts.len()])
    }

    /// Like [`ShareCounter::add`], with the value or the date by which each post is grouped.
    ///
    /// # Errors
    ///
    /// Also if there is not one value for each post, or groups times topics pass two million.
    pub fn add_with_values<T, V>(&mut self, posts: &[T], values: &[V]) -> Result<()>
    where
        T: AsRef<str> + Sync,
        V: AsRef<str> + Sync,
    {
        if posts.len() != values.len() {
            let problem = format!("there are {} values to group by, and {} posts", values.len(), posts.len());
            return Err(Error::unsuitable(DataFault::Mismatch, problem));
        }
        check_post_lengths(posts)?;
        let size = self.model.batch_size();
        for (posts, values) in posts.chunks(size).zip(values.chunks(size)) {
            let cleaned = self.model.clean(posts)?;
            let tagged = self.model.tag_cleaned(&cleaned, &self.progress)?;
            let posts: Vec<Post> = (posts, &cleaned, values)
                .into_par_iter()
                .map(|(text, cleaned, value)| self.examine(text.as_ref(), cleaned, value.as_ref()))
                .collect();
            for (at, post) in posts.iter().enumerate() {
                self.count(post, tagged.scores(at), tagged.tags(at))?;
            }
            self.progress.advance(posts.len());
        }
        Ok(())
    }

    fn examine<'a>(&self, text: &'a str, cleaned: &str, value: &'a str) -> Post<'a> {
        let group = self.grouping.as_ref().map_or(GroupKey::Missing, |grouping| grouping.key_of(value));
        let signature = Signature::of(&shingles_of_post(cleaned));
        let known = self.trained_on.as_ref().zip(signature.as_ref());
        Post {
            text,
            unread: (group == GroupKey::Missing && !value.trim().is_empty()).then_some(value),
            group,
            signature,
            hash: self.matcher.is_some().then(|| PostHash::of(text)),
            is_trained_on: known.is_some_and(|(trained_on, signature)| trained_on.has_near_copy(signature)),
        }
    }

    fn count(&mut self, post: &Post, scores: &[f32], tags: &[u32]) -> Result<()> {
        self.rows += 1;
        match post.unread {
            Some(date) if Dates::is_relative(date) => self.relative_dates += 1,
            Some(date) if self.unreadable_date.is_none() => self.unreadable_date = Some(excerpt(date, 40)),
            _ => {}
        }
        let group = self.number_of(&post.group)?;
        let original = post.signature.map(|signature| self.originals.add(signature));
        let is_copy = original.is_some_and(|original| self.originals.size(original) > 1);
        for counts in [&mut self.all, &mut self.groups[group]] {
            counts.copies += usize::from(is_copy);
            if original.is_none() {
                counts.posts += 1;
            } else if !(is_copy && self.copies_once) {
                counts.add_post_with_text(scores, tags, post.is_trained_on);
            }
        }
        if original.is_some() && !is_copy {
            if self.copies_once {
                self.groups_of_originals.push(group as u32);
            }
            if let Some(kept) = &mut self.kept {
                kept.offer(self.rows, post.text, group, scores, tags);
            }
        }
        if let (Some(matcher), Some(hash)) = (&mut self.matcher, post.hash) {
            matcher.see(hash, original.map(|_| scores), || {
                let original = original?;
                let group = self.groups_of_originals.get(original as usize).map_or(group, |&first| first as usize);
                let (scores, text) = (scores.to_vec(), post.text.to_owned());
                Some(Sighting { group, original, is_trained_on: post.is_trained_on, scores, text })
            });
        }
        Ok(())
    }

    fn number_of(&mut self, key: &GroupKey) -> Result<usize> {
        if let Some(number) = self.groups.get_index_of(key) {
            return Ok(number);
        }
        let (groups, topics) = (self.groups.len(), self.model.labels().len());
        if (groups + 1) * topics > MAX_SHARES {
            let problem = format!("this makes over {groups} groups, which is the limit; group by something coarser");
            return Err(Error::option(Setting::By, problem));
        }
        Ok(self.groups.insert_full(key.clone(), Counts::new(topics)).0)
    }
}
