//! Everything that the page can ask. The page ships with the server, so this is no public interface.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::crawl::PostId;
use super::downloads::Download;
use super::listing::Query;
use super::project::Project;
use super::refusal::{Answer, Cause};
use super::search::Words;
use super::store::{Topic, TopicEdit, TopicId};
use super::topics;
use crate::study::Period;
use crate::text::Seeds;

/// Those that take time are answered with `null` until they are done.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Request {
    Status {},
    Change(Action),
    Next { has: Vec<PostId> },
    NextCheck { has: Vec<PostId> },
    Suggest { id: PostId },
    List(Query),
    CountSeeds { seeds: String },
    Discover { count: Option<usize> },
    Advice { as_of: u64 },
    Results { by: Period, as_of: u64 },
    Download { file: Download, by: Period, language: String },
}

/// Answered with the status, once it is on disk.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    /// No `topics` skips the post, unless it has a label.
    Label {
        id: PostId,
        topics: Option<Vec<TopicId>>,
    },
    Unlabel {
        id: PostId,
    },
    Check {
        id: PostId,
        topics: Vec<TopicId>,
    },
    EnlargeCheck {
        size: usize,
    },
    AddTopics(Vec<Topic>),
    AddBuiltIn {
        definitions: BTreeMap<String, String>,
    },
    AddSeedsFile {
        name: String,
        text: String,
    },
    EditTopic(TopicEdit),
    MergeTopics {
        from: TopicId,
        into: TopicId,
    },
    DeleteTopic {
        id: TopicId,
    },
}

impl Project {
    /// JSON, or the bytes of a download.
    pub(super) fn answer(&self, request: Request) -> Answer<Vec<u8>> {
        match request {
            Request::Status {} => json(&self.status()),
            Request::Change(action) => self.act(action).and_then(|()| json(&self.status())),
            Request::Next { has } => json(&self.next_cards(&has)?),
            Request::NextCheck { has } => json(&self.next_check_cards(&has)),
            Request::Suggest { id } => json(&self.suggestions_for(id)?),
            Request::List(query) => json(&self.list(&query)?),
            Request::CountSeeds { seeds } => json(&Words::parse(&seeds)?.counts(&self.crawl)),
            Request::Discover { count } => json(&self.discovery(count)?.as_deref()),
            Request::Advice { as_of } => json(&self.advice(as_of)?.as_deref()),
            Request::Results { by, as_of } => json(&self.results(by, as_of)?.as_deref()),
            Request::Download { file, by, language } => self.download(file, by, &language),
        }
    }

    fn act(&self, action: Action) -> Answer<()> {
        match action {
            Action::Label { id, topics } => self.label(id, topics.as_deref()),
            Action::Unlabel { id } => self.unlabel(id),
            Action::Check { id, topics } => self.label_check(id, &topics),
            Action::EnlargeCheck { size } => self.enlarge_check(size),
            Action::AddTopics(added) => {
                let added = added.into_iter().map(|topic| Topic { built_in: Vec::new(), ..topic }).collect();
                self.change(|ledger, _| topics::add(ledger, added, false))
            }
            Action::AddBuiltIn { definitions } => {
                let added = topics::built_in(|name| definitions.get(name).cloned().unwrap_or_default());
                self.change(|ledger, _| topics::add(ledger, added, true))
            }
            Action::AddSeedsFile { name, text } => {
                let seeds = Seeds::parse(&text, &name).map_err(|error| Cause::BadSeeds.with(error))?;
                self.change(|ledger, _| topics::add(ledger, topics::of_seeds(&seeds), true))
            }
            Action::EditTopic(edit) => self.change(|ledger, _| topics::edit(ledger, &edit)),
            Action::MergeTopics { from, into } => self.change(|ledger, _| topics::merge(ledger, from, into)),
            Action::DeleteTopic { id } => self.change(|ledger, _| topics::delete(ledger, id)),
        }
    }
}

pub fn json(value: &impl Serialize) -> Answer<Vec<u8>> {
    serde_json::to_vec(value).map_err(|error| Cause::Failed.with(error))
}
