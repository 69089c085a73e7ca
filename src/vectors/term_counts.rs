//! The terms of many posts, counted once, from which any of the posts can make a training set.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::tfidf::term_frequency;
use super::{Sparse, Vocabulary};
use crate::text::{Analyser, Term, is_pair};

/// From here on, a term that occurs once is left out if it is a pair of characters, or a word that its family can
/// stand in for. Those are half of the terms, and worth under 0.001 of average precision.
const MANY_TERMS: usize = 160_000;
const MOST_TERMS: usize = 400_000;

/// What becomes of the rarest terms of a large vocabulary.
#[derive(Clone, Copy)]
pub enum RareTerms<'a> {
    Keep,
    /// This bounds the time and memory of `fused`.
    Drop(&'a Analyser),
}

pub struct TermCounts {
    all_terms: Vocabulary,
    rows: Sparse,
}

impl TermCounts {
    pub fn new(posts: &[Vec<Term>]) -> Self {
        let all_terms = Vocabulary::fit(posts);
        Self { rows: all_terms.counts(posts), all_terms }
    }

    /// The vocabulary of these posts alone.
    pub fn vocabulary(&self, rows: &[u32], rare_terms: RareTerms) -> Vocabulary {
        let mut totals = vec![0_u32; self.all_terms.terms().len()];
        for &row in rows {
            for &(number, count) in self.rows.row(row as usize) {
                totals[number as usize] += count as u32;
            }
        }
        let mut counted: Vec<(Term, u32)> = self.all_terms.terms().iter().copied().zip(totals).collect();
        counted.retain(|&(_, count)| count > 0);
        if let RareTerms::Drop(analyser) = rare_terms {
            drop_rare_terms(&mut counted, analyser);
        }
        Vocabulary::of_counts(counted)
    }

    /// The same as [`Vocabulary::frequencies`] gives for these posts.
    pub fn frequencies(&self, rows: &[u32], vocabulary: &Vocabulary) -> Sparse {
        let numbers: Vec<Option<u32>> =
            self.all_terms.terms().par_iter().map(|&term| vocabulary.number(term)).collect();
        Sparse::build(rows.len(), |at, row| {
            for &(number, count) in self.rows.row(rows[at] as usize) {
                if let Some(number) = numbers[number as usize] {
                    row.push((number, term_frequency(count as u32)));
                }
            }
            vocabulary.require_content(row);
        })
    }
}

fn drop_rare_terms(counted: &mut Vec<(Term, u32)>, analyser: &Analyser) {
    if counted.len() > MANY_TERMS {
        counted.retain(|&(term, count)| count > 1 || !is_pair(term) && !analyser.has_family(term));
    }
    if counted.len() > MOST_TERMS {
        let (_, &mut (_, too_few), _) = counted.select_nth_unstable_by_key(MOST_TERMS, |&(_, count)| Reverse(count));
        counted.retain(|&(_, count)| count > too_few);
    }
}
