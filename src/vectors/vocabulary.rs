//! The terms of the training posts, numbered.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::ops::AddAssign;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::tfidf::term_frequency;
use super::{Entry, Sparse};
use crate::text::{Run, Term, TermTable, is_content};

/// Terms are numbered by falling count, so the ones in constant use lie together in every table.
#[derive(Clone)]
pub struct Vocabulary {
    terms: Vec<Term>,
    table: TermTable,
}

/// Space that counting reuses from post to post.
#[derive(Default)]
struct Scratch {
    numbers: Vec<u32>,
    /// How often each term has occurred in the post; 0 between posts. Small counts keep more of them in the cache.
    counts: Vec<u16>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Vocabulary {
    pub fn new(terms: Vec<Term>) -> Self {
        let count = terms.len() as u32;
        Self { table: TermTable::new(terms.iter().copied().zip(0..count), count), terms }
    }

    /// From terms and how often each occurs.
    pub(super) fn of_counts(mut counted: Vec<(Term, u32)>) -> Self {
        counted.par_sort_unstable_by_key(|&(term, count)| (Reverse(count), term));
        Self::new(counted.into_iter().map(|(term, _)| term).collect())
    }

    /// Every term of the posts.
    pub fn fit(posts: &[Vec<Term>]) -> Self {
        let share = posts.len().div_ceil(rayon::current_num_threads().min(8)).max(1);
        let counts = posts.par_chunks(share).map(count_terms).reduce_with(merge_counts).unwrap_or_default();
        Self::of_counts(counts.into_iter().collect())
    }

    /// These terms under their numbers, followed by those that only `other` has.
    pub fn followed_by(&self, other: &Self) -> Self {
        let new_terms = other.terms().iter().filter(|&&term| self.number(term).is_none());
        Self::new(self.terms().iter().chain(new_terms).copied().collect())
    }

    /// In the order of their numbers.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    #[inline]
    pub fn number(&self, term: Term) -> Option<u32> {
        Some(self.table.number(term)).filter(|&number| (number as usize) < self.terms.len())
    }

    /// The term frequencies of each post.
    pub fn frequencies(&self, posts: &[Vec<Term>]) -> Sparse {
        Sparse::build(posts.len(), |at, row| self.count(&posts[at], term_frequency, row))
    }

    /// The same for a run of posts, whose terms are then never all held.
    pub fn frequencies_in(&self, run: &Run) -> Sparse {
        let (mut rows, mut row) = (Sparse::with_capacity(run.usual_terms()), Vec::new());
        run.each_post(|terms| {
            self.count(terms, term_frequency, &mut row);
            rows.push(&row);
        });
        rows
    }

    /// How often each post has each term.
    pub fn counts(&self, posts: &[Vec<Term>]) -> Sparse {
        Sparse::build(posts.len(), |at, row| self.count(&posts[at], |count| count as f32, row))
    }

    /// Fills `row` with the known terms, each with the `weight` of its count.
    fn count(&self, terms: &[Term], weight: impl Fn(u32) -> f32, row: &mut Vec<Entry>) {
        SCRATCH.with_borrow_mut(|Scratch { numbers, counts }| {
            self.table.numbers(terms, numbers);
            let unknown = self.terms.len();
            if terms.len() <= usize::from(u16::MAX) {
                counts.resize(counts.len().max(unknown + 1), 0);
                count_distinct(numbers, unknown, counts, row, weight);
            } else {
                count_distinct(numbers, unknown, &mut vec![0_u32; unknown + 1], row, weight);
            }
        });
        self.require_content(row);
    }

    /// Punctuation alone makes no row.
    pub(super) fn require_content(&self, row: &mut Vec<Entry>) {
        // From the end, where the characters are, which are frequent enough to be in the processor's cache.
        if !row.iter().rev().any(|&(number, _)| is_content(self.terms[number as usize])) {
            row.clear();
        }
    }
}

/// Fills `row` with each number but `unknown`, in order of first occurrence, and the `weight` of its count.
/// `counts` has a 0 for each number, before and after. The loops take no branch, so their cache misses overlap.
#[inline]
fn count_distinct<Count: Copy + From<u8> + Into<u32> + AddAssign>(
    numbers: &[u32],
    unknown: usize,
    counts: &mut [Count],
    row: &mut Vec<Entry>,
    weight: impl Fn(u32) -> f32,
) {
    for &number in numbers {
        counts[number as usize] += 1.into();
    }
    counts[unknown] = 0.into();
    row.resize(numbers.len(), (0, 0.0));
    let (entries, mut distinct) = (row.as_mut_slice(), 0);
    for &number in numbers {
        // A repeat finds 0, and is overwritten by the next.
        let count: u32 = std::mem::replace(&mut counts[number as usize], 0.into()).into();
        entries[distinct] = (number, weight(count));
        distinct += usize::from(count != 0);
    }
    row.truncate(distinct);
}

fn count_terms(posts: &[Vec<Term>]) -> FxHashMap<Term, u32> {
    let mut counts = FxHashMap::default();
    for &term in posts.iter().flatten() {
        *counts.entry(term).or_default() += 1;
    }
    counts
}

fn merge_counts(mut all: FxHashMap<Term, u32>, more: FxHashMap<Term, u32>) -> FxHashMap<Term, u32> {
    for (term, count) in more {
        *all.entry(term).or_default() += count;
    }
    all
}
