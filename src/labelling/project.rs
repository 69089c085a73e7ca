//! A crawl, the work on it, and the models that learn from that work.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::check::{Check, LARGEST_SIZE};
use super::crawl::{Crawl, Post, PostId};
use super::jobs::Jobs;
use super::lesson::Lesson;
use super::refusal::{Answer, Cause};
use super::store::{Change, Folder, Ledger, Store, TopicId};
use super::suggester::Suggester;
use super::{locked, topics};
use crate::error::{Error, Result};
use crate::files::Reader;
use crate::learning::Trainer;
use crate::progress::Progress;
use crate::setting::Setting;
use crate::study::Dates;
use crate::text::{Seeds, WordLists, warm_up};
use crate::wording::counted;

/// How to [open](Project::open) a project.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct ProjectOptions {
    /// How the posts are read.
    pub reader: Reader,
    /// The column that holds the posts' dates. `None` finds it by its name.
    pub date_column: Option<String>,
    /// How the dates are read.
    pub dates: Dates,
    /// The topics to start with, if the project has never had any.
    pub seeds: Option<Seeds>,
    /// The user's own words to keep whole, and to ignore.
    pub word_lists: WordLists,
    /// Seeds every random choice of a new project. An existing one keeps its own.
    pub seed: u64,
    /// Is told what was found in the folder.
    pub progress: Progress,
}

/// A crawl, and the folder that keeps the topics and labels that it is given. While it is open, a model learns from
/// them in the background, on as many threads as rayon's pool had at the opening.
pub struct Project {
    pub(super) folder: PathBuf,
    /// Absolute, and past any links.
    pub(super) real_folder: PathBuf,
    pub(super) crawl: Arc<Crawl>,
    pub(super) options: ProjectOptions,
    /// The number of posts that the project last had, if they were others than these.
    pub(super) earlier_posts: Option<usize>,
    pub(super) work: Mutex<Work>,
    pub(super) suggester: Suggester,
    pub(super) jobs: Jobs,
}

/// What changes, under one lock.
pub(super) struct Work {
    pub store: Store,
    pub check: Arc<Check>,
}

impl Project {
    /// Reads the posts of some files or folders, and opens the project in `folder`, or starts one there. Labels go
    /// by the text of their posts, so they are kept if the crawl has changed.
    ///
    /// # Errors
    ///
    /// As for [`Reader::posts`]; [`Error::Option`] if the folder holds something else, or the posts; and
    /// [`Error::Input`] if the project is open elsewhere, damaged, or of a newer format.
    pub fn open(folder: &Path, posts: &[PathBuf], mut options: ProjectOptions) -> Result<Self> {
        let claimed = Folder::claim(folder, posts, options.seed)?;
        options.seed = claimed.seed;
        std::thread::spawn(warm_up);
        let crawl = Crawl::read(posts, &options.reader, options.date_column.as_deref(), options.dates, options.seed)?;
        let mut store = Store::open(claimed)?;
        let earlier_posts = meet_crawl(&mut store, &crawl, &options.progress)?;
        let check = Arc::new(Check::draw(&crawl, store.ledger.check_size, options.seed)?);
        // Before any change, so that files which are as the journal left them are known for ours.
        store.update_plain_files(&check);
        if let Some(seeds) = options.seeds.take() {
            start_from_seeds(&mut store, &seeds, &options.progress)?;
            store.update_plain_files(&check);
        }
        // Later reading is for downloads, and has nothing new to say.
        options.reader = options.reader.progress(Progress::default());
        let threads = rayon::current_num_threads();
        let project = Self {
            folder: folder.into(),
            real_folder: folder.canonicalize().unwrap_or_else(|_| folder.into()),
            crawl: Arc::new(crawl),
            options,
            earlier_posts,
            work: Mutex::new(Work { store, check }),
            suggester: Suggester::start(threads),
            jobs: Jobs::new(threads),
        };
        project.suggester.learn(project.lesson());
        Ok(project)
    }

    /// The work as it stands.
    pub(super) fn lesson(&self) -> Lesson {
        self.lesson_of(&locked(&self.work))
    }

    fn lesson_of(&self, work: &Work) -> Lesson {
        let trainer = Trainer::new().seed(self.options.seed).word_lists(self.options.word_lists.clone());
        Lesson { crawl: self.crawl.clone(), check: work.check.clone(), ledger: work.store.ledger.clone(), trainer }
    }

    /// Saves the change that `decide` makes of the work so far.
    pub(super) fn change(&self, decide: impl FnOnce(&Ledger, &Check) -> Answer<Change>) -> Answer<()> {
        let work = &mut *locked(&self.work);
        let change = decide(&work.store.ledger, &work.check)?;
        let check = match change {
            Change::CheckSize(size) => Arc::new(Check::draw(&self.crawl, size, self.options.seed)?),
            _ => work.check.clone(),
        };
        work.store.record(change).map_err(|error| Cause::NotSaved.with(error))?;
        work.check = check;
        work.store.update_plain_files(&work.check);
        self.suggester.learn(self.lesson_of(work));
        Ok(())
    }

    /// `None` skips the post. A label that it has, perhaps from another tab, then stays.
    pub(super) fn label(&self, id: PostId, topics: Option<&[TopicId]>) -> Answer<()> {
        self.change(|ledger, _| {
            let post = self.text_to_label(id, ledger)?.into();
            Ok(match (topics, ledger.labels.get(&id)) {
                (Some(topics), _) => Change::Label { post, topics: chosen(topics, ledger)? },
                (None, Some(label)) => Change::Label { post, topics: label.topics.clone() },
                (None, None) => Change::Skip { post },
            })
        })
    }

    pub(super) fn unlabel(&self, id: PostId) -> Answer<()> {
        self.change(|ledger, _| Ok(Change::Skip { post: self.text_to_label(id, ledger)?.into() }))
    }

    fn text_to_label<'a>(&'a self, id: PostId, ledger: &'a Ledger) -> Answer<&'a str> {
        if ledger.checked.contains_key(&id) {
            return Err(Cause::WrongSample.into());
        }
        // A labelled post may have left the crawl since.
        match ledger.labels.get(&id) {
            Some(label) => Ok(&label.text),
            None => Ok(&self.post(id)?.text),
        }
    }

    pub(super) fn label_check(&self, id: PostId, topics: &[TopicId]) -> Answer<()> {
        self.change(|ledger, check| match check.holds(id) {
            true => Ok(Change::Check { post: self.post(id)?.text.clone(), topics: chosen(topics, ledger)? }),
            false => Err(Cause::WrongSample.into()),
        })
    }

    pub(super) fn enlarge_check(&self, size: usize) -> Answer<()> {
        self.change(|ledger, _| Ok(Change::CheckSize(size.min(LARGEST_SIZE).max(ledger.check_size))))
    }

    fn post(&self, id: PostId) -> Answer<&Post> {
        self.crawl.find(id).ok_or(Cause::UnknownPost.into())
    }
}

fn chosen(topics: &[TopicId], ledger: &Ledger) -> Answer<Vec<TopicId>> {
    match topics.iter().all(|&id| id <= ledger.last_topic_id) {
        true => Ok(ledger.surviving(topics)),
        false => Err(Cause::UnknownTopic.into()),
    }
}

/// Records the crawl, and returns the size of the one before if that was another.
fn meet_crawl(store: &mut Store, crawl: &Crawl, progress: &Progress) -> Result<Option<usize>> {
    let (earlier, now) = (store.ledger.crawl, crawl.fingerprint());
    // Until a post is checked, the sample can follow the crawl's size.
    if store.ledger.check_size == 0 || earlier != Some(now) && store.ledger.checked.is_empty() {
        store.record(Change::CheckSize(Check::first_size(crawl)))?;
    }
    if earlier == Some(now) {
        return Ok(None);
    }
    store.record(Change::Crawl(now))?;
    let Some(earlier) = earlier else { return Ok(None) };
    progress.warn(format!(
        "the crawl has changed since this project was last open, from {} to {}; every label is kept, and the check \
         sample changes only where posts have come or gone",
        counted(earlier.posts, "post"),
        now.posts
    ));
    Ok(Some(earlier.posts))
}

fn start_from_seeds(store: &mut Store, seeds: &Seeds, progress: &Progress) -> Result<()> {
    if store.ledger.last_topic_id > 0 {
        progress.note(format!(
            "the project has its topics already, so {} is not used; add to them in the page",
            Setting::Seeds
        ));
        return Ok(());
    }
    let change = topics::add(&store.ledger, topics::of_seeds(seeds), true).map_err(|refusal| {
        let problem = match refusal.cause {
            Cause::TooManyTopics => format!("the page takes up to {} topics; merge some", refusal.detail),
            _ => format!("the topic {} cannot be used; give it a short, plain name and some words", refusal.detail),
        };
        Error::option(Setting::Seeds, problem)
    })?;
    store.record(change)
}
