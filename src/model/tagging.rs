//! Posts to scores and tags.

use serde::{Serialize, Serializer};

use super::{Encoder, Model};
use crate::corpus::{Corpus, Items, check_later_post_lengths, check_post_lengths};
use crate::error::Result;
use crate::labels::join_labels;
use crate::methods::Scored;
use crate::progress::Progress;
use crate::text::Term;
use crate::vectors::Kind;

/// Posts tagged at a time, which bounds the memory that is used besides the results. Each step brings its
/// tables into the processor's cache once a batch, so fewer would be slower.
pub const BATCH_POSTS: usize = 8192;

/// What became of a post. It serialises as [`Status::as_str`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It has at least one tag.
    Ok,
    /// It was read, and nothing fits.
    NoTopic,
    /// Nothing was left of it after cleaning.
    NoText,
}

impl Status {
    /// As in the `status` column: `ok`, `no-topic` or `no-text`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::NoTopic => "no-topic",
            Self::NoText => "no-text",
        }
    }
}

impl Serialize for Status {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// What a model makes of one post.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Prediction {
    /// The labels that fit, best first.
    pub tags: Vec<String>,
    /// Whether there are tags, and if not, why.
    pub status: Status,
    /// A score for each of [`Model::labels`]. Under [`Method::Fused`](crate::Method::Fused) it is a probability.
    pub scores: Vec<f32>,
}

/// What a model makes of many rows, as one matrix. Its methods panic if they are given a row past its end.
#[derive(Debug, Clone, Default)]
pub struct Tagged {
    pub(crate) scored: Scored,
    pub(crate) statuses: Vec<Status>,
}

impl Tagged {
    /// The number of rows.
    pub fn len(&self) -> usize {
        self.statuses.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.statuses.is_empty()
    }

    /// A row's score for each of [`Model::labels`].
    pub fn scores(&self, row: usize) -> &[f32] {
        self.scored.row(row)
    }

    /// A row's tags, best first, as indexes into [`Model::labels`].
    pub fn tags(&self, row: usize) -> &[u32] {
        &self.scored.tags[row]
    }

    /// A row's tags as the `tags` column holds them, given [`Model::labels`].
    pub fn joined_tags(&self, row: usize, labels: &[String]) -> String {
        join_labels(labels, self.tags(row))
    }

    /// Whether a row has tags, and if not, why.
    pub fn status(&self, row: usize) -> Status {
        self.statuses[row]
    }

    /// `cleaned` has the posts, and is empty for numeric rows.
    fn new(scored: Scored, cleaned: &[String]) -> Self {
        let mut statuses = Vec::with_capacity(scored.tags.len());
        for (at, tags) in scored.tags.iter().enumerate() {
            statuses.push(match cleaned.get(at) {
                Some(post) if post.is_empty() => Status::NoText,
                _ if tags.is_empty() => Status::NoTopic,
                _ => Status::Ok,
            });
        }
        Self { scored, statuses }
    }

    fn append(&mut self, mut later: Self) {
        if self.is_empty() {
            *self = later;
            return;
        }
        self.scored.scores.append(&mut later.scored.scores);
        self.scored.tags.append(&mut later.scored.tags);
        self.statuses.append(&mut later.statuses);
    }
}

impl Model {
    /// A batch of long posts ends with the post that brings it to this size.
    pub(crate) const BATCH_BYTES: usize = 4 << 20;

    /// Tags posts as they were crawled, on all cores.
    ///
    /// # Errors
    ///
    /// If a post is over 1 MiB, or the model was trained on numeric rows.
    pub fn tag<T: AsRef<str> + Sync>(&self, posts: &[T]) -> Result<Vec<Prediction>> {
        check_post_lengths(posts)?;
        self.tag_stream(posts).collect()
    }

    /// Tags posts as they come, a batch at a time, so that any number of them fit in memory. A model that
    /// [needs the whole batch](Model::needs_whole_batch) takes them all first.
    ///
    /// # Errors
    ///
    /// As for [`Model::tag`]. An error stands in place of its whole batch.
    pub fn tag_stream<T: AsRef<str> + Sync>(
        &self,
        posts: impl IntoIterator<Item = T>,
    ) -> impl Iterator<Item = Result<Prediction>> {
        let mut posts = posts.into_iter();
        let mut taken = 0;
        let batches = std::iter::from_fn(move || {
            let batch: Vec<T> = self.next_batch(&mut posts);
            let checked = check_later_post_lengths(&batch, taken);
            taken += batch.len();
            (!batch.is_empty()).then(|| checked.and_then(|()| self.tag_all(&batch, &Progress::default())))
        });
        batches.flat_map(|batch| match batch {
            Ok(tagged) => (0..tagged.len()).map(|row| Ok(self.prediction(&tagged, row))).collect(),
            Err(error) => vec![Err(error)],
        })
    }

    /// Like [`Model::tag`], but gives one matrix, reports its progress and can be cancelled.
    ///
    /// # Errors
    ///
    /// As for [`Model::tag`], and [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn tag_all<T: AsRef<str> + Sync>(&self, posts: &[T], progress: &Progress) -> Result<Tagged> {
        check_post_lengths(posts)?;
        progress.start("tagging", posts.len());
        let mut all = Tagged::default();
        let mut rest = posts.iter().peekable();
        while rest.peek().is_some() {
            let batch = self.next_batch(&mut rest);
            all.append(self.tag_cleaned(&self.clean(&batch)?, progress)?);
            progress.advance(batch.len());
        }
        Ok(all)
    }

    /// Tags the rows of a corpus, which may be numeric. Its labels take no part.
    ///
    /// # Errors
    ///
    /// If the rows are not of the kind that the model was trained on, and [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn tag_corpus(&self, corpus: &Corpus, progress: &Progress) -> Result<Tagged> {
        match (&corpus.examples.items, &*self.encoder) {
            (Items::Posts(posts), _) => self.tag_all(posts, progress),
            (Items::Numbers(columns, rows), Encoder::Numeric(trained)) => {
                columns.check_against(trained)?;
                Ok(Tagged::new(self.classifier.score(rows, progress)?, &[]))
            }
            (Items::Numbers(..), Encoder::Text { .. }) => Err(Encoder::mismatch(Kind::Text)),
        }
    }

    /// The posts under the rules that the model was trained with.
    pub(crate) fn clean<T: AsRef<str> + Sync>(&self, posts: &[T]) -> Result<Vec<String>> {
        let Encoder::Text { cleaning, .. } = &*self.encoder else { return Err(Encoder::mismatch(Kind::Numeric)) };
        Ok(cleaning.clean_all(posts))
    }

    /// Tags one batch, from [`Model::clean`].
    pub(crate) fn tag_cleaned(&self, cleaned: &[String], progress: &Progress) -> Result<Tagged> {
        let Encoder::Text { analyser, vocabulary, .. } = &*self.encoder else {
            return Err(Encoder::mismatch(Kind::Numeric));
        };
        // One step for all the posts, then the next, so that each has the processor's cache to itself.
        let pieces = analyser.map_runs(cleaned, |run| vocabulary.frequencies_in(run));
        Ok(Tagged::new(self.classifier.score_pieces(pieces, progress)?, cleaned))
    }

    /// Tags one batch of cleaned posts, whose terms under the model's analyser are at hand.
    pub(crate) fn tag_terms(&self, terms: &[Vec<Term>], cleaned: &[String], progress: &Progress) -> Result<Tagged> {
        let Encoder::Text { vocabulary, .. } = &*self.encoder else { return Err(Encoder::mismatch(Kind::Numeric)) };
        Ok(Tagged::new(self.classifier.score(&vocabulary.frequencies(terms), progress)?, cleaned))
    }

    pub(crate) fn batch_size(&self) -> usize {
        if self.needs_whole_batch() { usize::MAX } else { BATCH_POSTS }
    }

    /// Empty once `posts` has run out.
    fn next_batch<T: AsRef<str>>(&self, posts: &mut impl Iterator<Item = T>) -> Vec<T> {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        for post in posts.take(self.batch_size()) {
            bytes += post.as_ref().len();
            batch.push(post);
            if bytes >= Self::BATCH_BYTES && !self.needs_whole_batch() {
                break;
            }
        }
        batch
    }

    fn prediction(&self, tagged: &Tagged, row: usize) -> Prediction {
        Prediction {
            tags: self.names(tagged.tags(row)),
            status: tagged.status(row),
            scores: tagged.scores(row).to_vec(),
        }
    }
}
