//! What every tab keeps asking for: the topics, the counts, and whatever is wrong.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::check::{Check, LARGEST_SIZE};
use super::crawl::short_hash;
use super::locked;
use super::project::Project;
use super::refusal::Refusal;
use super::store::{Ledger, NO_TOPIC_ID, Topic, TopicId};
use crate::report::Provenance;
use crate::study::Period;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    /// Tells this project from others in the browser's storage.
    project: u64,
    folder: String,
    version: u64,
    crawl: CrawlStatus,
    /// The first is 无.
    topics: Vec<TopicStatus>,
    labels: usize,
    skipped: usize,
    check: CheckStatus,
    model: ModelStatus,
    /// Why the plain files are behind the journal.
    file_trouble: Option<String>,
    put_aside: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CrawlStatus {
    files: Vec<String>,
    posts: usize,
    period: Option<Period>,
    earlier_posts: Option<usize>,
    is_outdated: bool,
}

#[derive(Serialize)]
struct TopicStatus {
    #[serde(flatten)]
    topic: Topic,
    labels: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CheckStatus {
    size: usize,
    usable: usize,
    fewest_usable: usize,
    to_do: usize,
    /// Usable labels that are older than the last topic.
    outdated: usize,
    can_grow: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ModelStatus {
    version: u64,
    is_learning: bool,
    /// How many it learnt from; `None` if there is no model.
    labels: Option<usize>,
    failure: Option<Refusal>,
}

impl Project {
    /// The same for as long as the folder stays where it is.
    pub(super) fn id(&self) -> u64 {
        short_hash(&self.real_folder)
    }

    pub(super) fn status(&self) -> Status {
        let (crawl, latest) = (self.crawl_status(), self.suggester.latest());
        let work = &mut *locked(&self.work);
        if work.store.plain_files.trouble.is_some() {
            work.store.update_plain_files(&work.check);
        }
        let (ledger, files) = (&work.store.ledger, &work.store.plain_files);
        Status {
            project: self.id(),
            folder: self.folder.display().to_string(),
            version: ledger.version,
            crawl,
            topics: topic_statuses(ledger),
            labels: ledger.labels.len(),
            skipped: ledger.skipped.len(),
            check: check_status(&work.check, ledger),
            model: ModelStatus {
                version: latest.version,
                is_learning: latest.version < ledger.lesson_version,
                labels: latest.model.as_ref().map(|_| latest.labels),
                failure: latest.failure.clone(),
            },
            file_trouble: files.trouble.clone(),
            put_aside: files.put_aside.clone(),
        }
    }

    pub(super) fn crawl_names(&self) -> Vec<String> {
        self.crawl.paths.iter().map(|path| Provenance::portable(&path.to_string_lossy())).collect()
    }

    fn crawl_status(&self) -> CrawlStatus {
        CrawlStatus {
            files: self.crawl_names(),
            posts: self.crawl.posts.len(),
            period: self.crawl.period,
            earlier_posts: self.earlier_posts,
            is_outdated: self.crawl.is_outdated(),
        }
    }
}

fn topic_statuses(ledger: &Ledger) -> Vec<TopicStatus> {
    let mut counts = FxHashMap::<TopicId, usize>::default();
    for label in ledger.labels.values() {
        for &id in if label.topics.is_empty() { &[NO_TOPIC_ID][..] } else { &label.topics } {
            *counts.entry(id).or_default() += 1;
        }
    }
    let status =
        |topic: &Topic| TopicStatus { topic: topic.clone(), labels: counts.get(&topic.id).copied().unwrap_or(0) };
    ledger.topics.iter().map(status).collect()
}

fn check_status(check: &Check, ledger: &Ledger) -> CheckStatus {
    let usable = check.usable_labels(ledger);
    CheckStatus {
        size: check.drawn.len(),
        usable: usable.len(),
        fewest_usable: check.fewest_usable(),
        to_do: check.to_do(ledger).count(),
        outdated: usable.iter().filter(|label| label.version < ledger.topics_version).count(),
        can_grow: check.drawn.len() == ledger.check_size && ledger.check_size < LARGEST_SIZE,
    }
}
