//! The model that learns from the whole crawl, and the shares that it gives.

use std::sync::Arc;

use serde::Serialize;

use super::crawl::{Crawl, Post};
use super::jobs::Job;
use super::lesson::Lesson;
use super::project::Project;
use super::refusal::{Answer, Cause};
use super::store::TopicId;
use crate::error::{DataFault, Error, Result};
use crate::model::{BATCH_POSTS, Model};
use crate::progress::Progress;
use crate::study::{CheckSample, Dates, Grouping, Period, ShareCounter, ShareOptions, Shares};

pub struct FinalModel {
    pub model: Model,
    /// For each of the model's labels.
    pub topics: Vec<TopicId>,
    /// For each of the model's labels, the rows that it is a tag of, in random order.
    pub rows: Vec<Vec<u32>>,
    pub labels: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Results {
    #[serde(skip)]
    pub learnt: Arc<FinalModel>,
    pub shares: Shares,
    /// For each of the shares' topics.
    topics: Vec<TopicId>,
    /// How many the model learnt from.
    labels: usize,
    /// Why the check sample could not be used.
    check_refused: Option<String>,
}

impl Project {
    /// As of a version of the ledger, or of a later one.
    pub(super) fn results(&self, by: Period, as_of: u64) -> Answer<Option<Arc<Results>>> {
        let lesson = Arc::new(self.lesson());
        let (version, lesson_version) = (lesson.ledger.version, lesson.ledger.lesson_version);
        if lesson.ledger.real_topics().is_empty() {
            return Err(Cause::NothingToLearn.into());
        }
        let taught = lesson.clone();
        let is_recent = |key| key >= as_of.min(lesson_version);
        let Some(learnt) = self.jobs.model.poll(is_recent, version, move |progress| learn(&taught, progress))? else {
            return Ok(None);
        };
        let as_of = as_of.min(version);
        self.results_job(by).poll(|key| key >= as_of, as_of, move |progress| Ok(count(&lesson, learnt, by, progress)?))
    }

    pub(super) fn results_job(&self, by: Period) -> &Job<Results> {
        &self.jobs.results[by as usize]
    }
}

fn learn(lesson: &Lesson, progress: &Progress) -> Answer<FinalModel> {
    let model = lesson.fit(&lesson.whole_corpus()?, progress)?;
    let topic_of = |name: &String| lesson.ledger.topic_named(name).map(|topic| topic.id).ok_or(Cause::UnknownTopic);
    let topics = model.labels().iter().map(topic_of).collect::<std::result::Result<Vec<_>, _>>()?;
    let mut rows = vec![Vec::new(); topics.len()];
    for batch in lesson.crawl.shuffled.chunks(BATCH_POSTS) {
        let texts: Vec<&str> = batch.iter().map(|&row| lesson.crawl.posts[row].text.as_str()).collect();
        let tagged = model.tag_all(&texts, progress)?;
        for (at, &row) in batch.iter().enumerate() {
            for &tag in tagged.tags(at) {
                rows[tag as usize].push(row as u32);
            }
        }
    }
    Ok(FinalModel { model, topics, rows, labels: lesson.ledger.labels.len() })
}

fn count(lesson: &Lesson, learnt: Arc<FinalModel>, by: Period, progress: &Progress) -> Result<Results> {
    let (crawl, model) = (&lesson.crawl, &learnt.model);
    let checked = lesson.check.sample(&lesson.ledger).and_then(|check| shares_of(crawl, model, check, by, progress));
    let (shares, check_refused) = match checked {
        Ok(shares) => (shares, None),
        Err(error @ Error::Unsuitable { fault: DataFault::MisleadingCheck | DataFault::BadLabel, .. }) => {
            (shares_of(crawl, model, None, by, progress)?, Some(error.to_string()))
        }
        Err(error) => return Err(error),
    };
    Ok(Results { shares, topics: learnt.topics.clone(), labels: learnt.labels, check_refused, learnt })
}

fn shares_of(
    crawl: &Crawl,
    model: &Model,
    check: Option<CheckSample>,
    by: Period,
    progress: &Progress,
) -> Result<Shares> {
    let mut options = ShareOptions::default().peaks(true);
    if crawl.period.is_some() {
        options = options.by(Grouping::by_period(by, Dates::new()));
    }
    if let Some(check) = check {
        options = options.check(check);
    }
    let mut counter = ShareCounter::new(model, options, progress)?;
    for batch in crawl.posts.chunks(BATCH_POSTS) {
        let texts: Vec<&str> = batch.iter().map(|post| post.text.as_str()).collect();
        counter.add_with_values(&texts, &batch.iter().map(date_of).collect::<Vec<_>>())?;
    }
    counter.finish()
}

fn date_of(post: &Post) -> String {
    post.day.map(|day| day.to_string()).unwrap_or_default()
}
