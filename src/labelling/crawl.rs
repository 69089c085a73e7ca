//! The posts to label, in memory. Their files are only ever read.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::time::SystemTime;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256Plus;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::error::{DataFault, Error, Result};
use crate::files::Reader;
use crate::files::table::{expand, is_stream, name_of};
use crate::progress::Progress;
use crate::study::{Dates, Day, Period};
use crate::text::Cleaning;

/// A post is known by its text, so that its label outlasts any change to the crawl. Ids are never stored.
/// They have 53 bits, which a JavaScript number holds exactly.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PostId(u64);

impl PostId {
    pub fn of(text: &str) -> Self {
        Self(short_hash(text))
    }
}

pub fn short_hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish() >> 11
}

/// Tells one crawl from another, in a project's journal.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub posts: usize,
    /// The CRC-32 of the posts in order, each followed by a zero byte.
    pub checksum: u32,
}

pub struct Post {
    pub id: PostId,
    pub text: String,
    /// What is searched.
    pub cleaned: String,
    /// Where in `text` the original of a repost begins.
    pub original_at: Option<usize>,
    pub day: Option<Day>,
}

pub struct Crawl {
    pub paths: Vec<PathBuf>,
    pub posts: Vec<Post>,
    /// The first row of each distinct post that has text, in random order. Any start of it is a sample.
    pub shuffled: Vec<usize>,
    /// The period to chart the posts by; `None` without dates.
    pub period: Option<Period>,
    rows: FxHashMap<PostId, usize>,
    stamps: Vec<Stamp>,
}

/// A file's length, and when it was written.
type Stamp = Option<(u64, SystemTime)>;

impl Crawl {
    pub fn read(
        paths: &[PathBuf],
        reader: &Reader,
        date_column: Option<&str>,
        dates: Dates,
        seed: u64,
    ) -> Result<Self> {
        if let Some(stream) = paths.iter().find(|path| is_stream(path)) {
            return Err(Error::in_file(name_of(stream), "a project reads its posts again later; save them to a file"));
        }
        let stamps = stamps_of(paths);
        let mut posts = Vec::new();
        reader.posts(paths)?.read_whole(date_column, |post| {
            let (id, day) = (PostId::of(&post.text), dates.read(&post.date));
            posts.push(Post { id, text: post.text, cleaned: String::new(), original_at: post.original_at, day });
        })?;
        posts.par_iter_mut().for_each(|post| post.cleaned = Cleaning::CURRENT.clean(&post.text));

        let (mut rows, mut shuffled) = (FxHashMap::default(), Vec::new());
        for (row, post) in posts.iter().enumerate() {
            if *rows.entry(post.id).or_insert(row) == row && !post.cleaned.is_empty() {
                shuffled.push(row);
            }
        }
        if shuffled.is_empty() {
            let problem = "no post has any text, so there is nothing to label; check the column with `weitag inspect`";
            return Err(Error::unsuitable(DataFault::TooFewRows, problem));
        }
        shuffled.shuffle(&mut Xoshiro256Plus::seed_from_u64(seed));
        let period = Period::suiting(posts.iter().filter_map(|post| post.day));
        Ok(Self { paths: paths.to_vec(), period, posts, shuffled, rows, stamps })
    }

    pub fn find(&self, id: PostId) -> Option<&Post> {
        self.rows.get(&id).map(|&row| &self.posts[row])
    }

    pub fn in_random_order(&self) -> impl Iterator<Item = &Post> {
        self.shuffled.iter().map(|&row| &self.posts[row])
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let mut checksum = crc32fast::Hasher::new();
        for post in &self.posts {
            checksum.update(post.text.as_bytes());
            checksum.update(&[0]);
        }
        Fingerprint { posts: self.posts.len(), checksum: checksum.finalize() }
    }

    /// Whether the files have been written to, added to or removed since they were read.
    pub fn is_outdated(&self) -> bool {
        stamps_of(&self.paths) != self.stamps
    }
}

fn stamps_of(paths: &[PathBuf]) -> Vec<Stamp> {
    let mut stamps = Vec::new();
    for file in expand(paths, &Progress::default()).unwrap_or_default() {
        stamps.push(file.metadata().and_then(|found| Ok((found.len(), found.modified()?))).ok());
    }
    stamps
}
