//! The terms of the training posts, numbered.

use std::cell::RefCell;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::term_table::TermTable;
use super::tfidf::term_frequency;
use super::{Entry, Sparse};
use crate::text::{Term, is_content, is_pair};

/// From here on, the pairs of characters that occur once are left out. They are half of the terms,
/// and worth under 0.001 of average precision.
const MANY_TERMS: usize = 160_000;
const MOST_TERMS: usize = 400_000;

/// Terms are numbered by falling count, so the ones in constant use lie together in every table.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Vec<Term>", into = "Vec<Term>")]
pub struct Vocabulary {
    numbers: TermTable,
}

impl From<Vec<Term>> for Vocabulary {
    fn from(terms: Vec<Term>) -> Self {
        Self { numbers: TermTable::new(terms) }
    }
}

impl From<Vocabulary> for Vec<Term> {
    fn from(vocabulary: Vocabulary) -> Self {
        vocabulary.numbers.terms().to_vec()
    }
}

thread_local! {
    /// How often each term has occurred in the row being built; 0 between rows.
    static COUNTS: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

impl Vocabulary {
    pub fn fit<P: AsRef<[Term]> + Sync>(posts: &[P]) -> Self {
        Self::counted(posts).into_iter().map(|(term, _)| term).collect::<Vec<_>>().into()
    }

    /// Without the rarest terms of a large vocabulary, which bounds the time and memory of `fused`.
    pub fn fit_frequent<P: AsRef<[Term]> + Sync>(posts: &[P]) -> Self {
        let mut counted = Self::counted(posts);
        if counted.len() > MANY_TERMS {
            counted.retain(|&(term, count)| count > 1 || !is_pair(term));
        }
        let too_few = counted.get(MOST_TERMS).map_or(0, |&(_, count)| count);
        counted.into_iter().take_while(|&(_, count)| count > too_few).map(|(term, _)| term).collect::<Vec<_>>().into()
    }

    /// Each term and how often it occurs, the commonest first.
    fn counted<P: AsRef<[Term]> + Sync>(posts: &[P]) -> Vec<(Term, u32)> {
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
        counted
    }

    pub fn size(&self) -> usize {
        self.numbers.terms().len()
    }

    #[inline]
    pub fn number(&self, term: Term) -> Option<u32> {
        self.numbers.number(term)
    }

    /// The term frequencies of each post.
    pub fn frequencies<P: AsRef<[Term]> + Sync>(&self, posts: &[P]) -> Sparse {
        Sparse::build(posts.len(), |at, row| self.count(posts[at].as_ref(), row))
    }

    /// Fills `row` with the frequencies of the known terms. Punctuation alone makes no row.
    fn count(&self, terms: &[Term], row: &mut Vec<Entry>) {
        let numbers = self.numbers.numbers(terms);
        let unknown = self.size() as u32;
        row.clear();
        if !terms.iter().zip(&numbers).any(|(&term, &number)| number != unknown && is_content(term)) {
            return;
        }
        row.resize(terms.len(), (0, 0.0));
        COUNTS.with_borrow_mut(|counts| {
            counts.resize(counts.len().max(self.size() + 1), 0);
            // Unknown terms are left out as repeats are, which takes no branch.
            counts[unknown as usize] = 1;
            let mut distinct = 0;
            for number in numbers {
                let count = &mut counts[number as usize];
                row[distinct].0 = number;
                distinct += usize::from(*count == 0);
                *count += 1;
            }
            counts[unknown as usize] = 0;
            row.truncate(distinct);
            for (number, frequency) in row.iter_mut() {
                *frequency = term_frequency(std::mem::take(&mut counts[*number as usize]));
            }
        });
    }
}
