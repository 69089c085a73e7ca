//! A labelled sample, and the reasons to refuse it that show before the crawl is read.

use rustc_hash::FxHashMap;

use crate::copies::{PostHash, Signatures, group_count};
use crate::corpus::Corpus;
use crate::error::{DataFault, Error, Result};
use crate::labels::{LabelSet, NO_TOPIC};
use crate::setting::Setting;
use crate::study::sample::{Draw, Ticket};
use crate::text::normalise;
use crate::wording::{counted, excerpt, listing};

pub const DRAW_AGAIN: &str = "draw a random sample of these posts, and label that";

/// Posts that were drawn at random from a crawl and then labelled, all of them or some.
#[derive(Debug, Clone)]
pub struct CheckSample {
    sheet: Corpus,
    pub(super) rows: Vec<CheckRow>,
}

#[derive(Debug, Clone)]
pub(super) struct CheckRow {
    /// Its row in the sheet.
    pub at: usize,
    pub post: PostHash,
    pub draw: Option<Draw>,
}

impl CheckSample {
    /// `tickets` has the ticket of each row of `sheet`, in any order of rows. A sample that was drawn by other
    /// means has `None` throughout, and is taken to be random unless its scores show otherwise.
    ///
    /// # Errors
    ///
    /// If no row is labelled, a labelled row was not drawn at random, or a post is there twice with different labels.
    pub fn new(sheet: Corpus, tickets: &[Option<Ticket>]) -> Result<Self> {
        if tickets.len() != sheet.posts().len() {
            let problem = format!("there are {} tickets, and {} posts", tickets.len(), sheet.posts().len());
            return Err(Error::unsuitable(DataFault::Mismatch, problem));
        }
        if tickets.contains(&Some(Ticket::Next)) {
            return Err(misleading(format!(
                "these posts were chosen to teach a model ({}), not at random, so they would distort the shares; \
                 train on them, and {DRAW_AGAIN}",
                Setting::Next
            )));
        }
        if sheet.labelled() == 0 {
            let problem = format!(
                "no post of the check sample is labelled yet; give each its topics, or {NO_TOPIC} if it has none"
            );
            return Err(Error::unsuitable(DataFault::TooFewRows, problem));
        }
        let rows = match tickets.iter().any(Option::is_some) {
            true => drawn_rows(&sheet, tickets)?,
            false => {
                (0..sheet.len()).map(|at| CheckRow { at, post: PostHash::of(&sheet.posts()[at]), draw: None }).collect()
            }
        };
        Ok(Self { sheet, rows })
    }

    /// The number of posts that were drawn, including any whose rows have since been deleted.
    pub(super) fn drawn(&self) -> usize {
        let sizes = self.rows.iter().filter_map(|row| row.draw).map(|draw| draw.sample_size);
        sizes.fold(self.rows.len(), usize::max)
    }

    /// Each row's labels, as indexes into `topics`. Fails on a label that is none of them.
    pub(super) fn truth(&self, topics: &[String]) -> Result<Vec<Option<LabelSet>>> {
        let sheet = self.sheet.with_label_order(topics)?;
        for (label, rows) in sheet.labels().iter().zip(sheet.label_counts()).skip(topics.len()) {
            if rows > 0 {
                return Err(unknown_label(label, rows as usize, topics));
            }
        }
        Ok(self.rows.iter().map(|row| sheet.truth[row.at].clone()).collect())
    }

    /// Fails if the model was given the labels of most of the posts. A much copied post counts once.
    pub(super) fn refuse_if_trained_on(&self, trained_on: &Signatures) -> Result<()> {
        let (labelled, groups) = (self.sheet.labelled_rows(), self.sheet.examples.groups());
        let (mut all, mut known) = (Vec::new(), Vec::new());
        for (&row, signature) in labelled.iter().zip(self.sheet.examples.signatures(&labelled)) {
            all.push(groups[row as usize]);
            if signature.is_some_and(|signature| trained_on.has_near_copy(&signature)) {
                known.push(groups[row as usize]);
            }
        }
        if 2 * group_count(&known) <= group_count(&all) {
            return Ok(());
        }
        Err(misleading(format!(
            "the model was trained on the labels of {} of the check sample's {}, so it would seem more accurate than \
             it is; train without them, or draw another sample with another seed",
            known.len(),
            counted(all.len(), "labelled post"),
        )))
    }
}

/// The rows that have a ticket, each post once.
fn drawn_rows(sheet: &Corpus, tickets: &[Option<Ticket>]) -> Result<Vec<CheckRow>> {
    let mut rows = Vec::<CheckRow>::new();
    let mut places = FxHashMap::default();
    for (at, ticket) in tickets.iter().enumerate() {
        let post = excerpt(&sheet.posts()[at], 20);
        let Some(Ticket::Check(draw)) = *ticket else {
            if sheet.truth[at].is_none() {
                continue;
            }
            return Err(misleading(format!(
                "the post \"{post}\" was added to the check sample, not drawn; remove its row"
            )));
        };
        let place = *places.entry((draw.row, draw.post)).or_insert(rows.len());
        let Some(earlier) = rows.get_mut(place) else {
            rows.push(CheckRow { at, post: draw.post, draw: Some(draw) });
            continue;
        };
        match (&sheet.truth[earlier.at], &sheet.truth[at]) {
            (None, _) => earlier.at = at,
            (Some(first), Some(second)) if first != second => {
                let problem =
                    format!("the post \"{post}\" is in the check sample twice, with different labels; keep one");
                return Err(misleading(problem));
            }
            _ => {}
        }
    }
    // The sums then do not depend on how the sheet was sorted.
    rows.sort_by_key(|row| row.draw.map(|draw| (draw.order, draw.row)));
    Ok(rows)
}

fn unknown_label(label: &str, rows: usize, topics: &[String]) -> Error {
    let remedy = match nearest_topic(label, topics) {
        Some(topic) => format!("did you mean {}?", excerpt(topic, 64)),
        None => format!("its topics are {}, and {NO_TOPIC} stands for none of them", listing(topics)),
    };
    let (label, rows) = (excerpt(label, 64), counted(rows, "row"));
    Error::unsuitable(
        DataFault::BadLabel,
        format!("the model has no topic {label} ({rows} of the check sample); {remedy}"),
    )
}

fn nearest_topic<'a>(label: &str, topics: &'a [String]) -> Option<&'a str> {
    let label = normalise(label);
    let mut nearest = (0.49, None);
    for topic in topics {
        let folded = normalise(topic);
        let is_part = folded.contains(&label) || label.contains(&folded);
        let likeness = strsim::normalized_damerau_levenshtein(&label, &folded) + if is_part { 0.5 } else { 0.0 };
        if likeness > nearest.0 {
            nearest = (likeness, Some(topic.as_str()));
        }
    }
    nearest.1
}

pub fn misleading(problem: String) -> Error {
    Error::unsuitable(DataFault::MisleadingCheck, problem)
}
