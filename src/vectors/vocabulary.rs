//! The terms of the training posts, numbered.

use std::cell::RefCell;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::tfidf::term_frequency;
use super::{Entry, Sparse};
use crate::text::{Term, is_content};

/// Terms are numbered by falling count, so the ones in constant use lie together in every table.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Term>", into = "Vec<Term>")]
pub struct Vocabulary {
    terms: Vec<Term>,
    numbers: FxHashMap<Term, u32>,
}

impl From<Vec<Term>> for Vocabulary {
    fn from(terms: Vec<Term>) -> Self {
        Self { numbers: terms.iter().copied().zip(0..).collect(), terms }
    }
}

impl From<Vocabulary> for Vec<Term> {
    fn from(vocabulary: Vocabulary) -> Self {
        vocabulary.terms
    }
}

thread_local! {
    /// For each term, 1 + its place in the row being built; 0 between rows.
    static PLACES: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

impl Vocabulary {
    /// Keeps at most `limit` terms, by dropping all those that are seen too few times.
    pub fn fit<P: AsRef<[Term]> + Sync>(posts: &[P], limit: usize) -> Self {
        let count = |posts: &[P]| {
            let mut counts = FxHashMap::<Term, u32>::default();
            posts.iter().flat_map(P::as_ref).for_each(|&term| *counts.entry(term).or_default() += 1);
            counts
        };
        let merge = |mut all: FxHashMap<Term, u32>, more: FxHashMap<Term, u32>| {
            more.into_iter().for_each(|(term, count)| *all.entry(term).or_default() += count);
            all
        };
        let share = posts.len().div_ceil(rayon::current_num_threads().min(8)).max(1);
        let mut counted: Vec<(Term, u32)> =
            posts.par_chunks(share).map(count).reduce_with(merge).unwrap_or_default().into_iter().collect();
        counted.par_sort_unstable_by_key(|&(term, count)| (std::cmp::Reverse(count), term));
        let too_few = counted.get(limit).map_or(0, |&(_, count)| count);
        counted.into_iter().take_while(|&(_, count)| count > too_few).map(|(term, _)| term).collect::<Vec<_>>().into()
    }

    pub fn size(&self) -> usize {
        self.terms.len()
    }

    #[inline]
    pub fn number(&self, term: Term) -> Option<u32> {
        self.numbers.get(&term).copied()
    }

    /// The term frequencies of each post.
    pub fn frequencies<P: AsRef<[Term]> + Sync>(&self, posts: &[P]) -> Sparse {
        Sparse::build(posts.len(), || (), |(), at, row| self.count(posts[at].as_ref(), row))
    }

    /// Fills `row` with the frequencies of the known terms. Punctuation alone makes no row.
    pub fn count(&self, terms: &[Term], row: &mut Vec<Entry>) {
        // Looking up first, on its own, lets the processor overlap the cache misses.
        row.clear();
        row.resize(terms.len(), (0, 0.0));
        let (mut known, mut has_content) = (0, false);
        for &term in terms {
            let number = self.number(term);
            row[known].0 = number.unwrap_or(0);
            known += usize::from(number.is_some());
            has_content |= number.is_some() & is_content(term);
        }
        row.truncate(if has_content { known } else { 0 });
        PLACES.with_borrow_mut(|places| {
            places.resize(places.len().max(self.size()), 0);
            let mut kept = 0;
            for at in 0..row.len() {
                let number = row[at].0;
                let place = &mut places[number as usize];
                let is_new = *place == 0;
                row[kept].0 = number;
                kept += usize::from(is_new);
                *place = if is_new { kept as u32 } else { *place };
                row[*place as usize - 1].1 += 1.0;
            }
            row.truncate(kept);
            for (number, count) in row.iter_mut() {
                places[*number as usize] = 0;
                *count = term_frequency(*count);
            }
        });
    }
}
