//! Terms to small numbers, many at a time.
//!
//! Most look-ups miss the processor's cache. In a general hash map the misses wait for one another.
//! Here a look-up reads one slot, so the slots of many can be fetched at once.

use std::hint::select_unpredictable;

use prefetch_index::prefetch_index;
use rustc_hash::FxHashMap;

use super::Term;

/// In place of a number: the slot has another term, and this one may be among the displaced.
const LOOK_FURTHER: u32 = u32::MAX;
/// By how many terms the fetching of slots leads their use.
const FETCHED_AHEAD: usize = 32;

/// A term has one possible slot, which the top bits of its hash name. No two terms share a hash, so the
/// slot needs only the other bits to tell its term. That leaves it room for a flag and the number.
#[derive(Clone)]
pub struct TermTable {
    /// From the top: the rest of the hash, whether any term was displaced from here, and the number.
    slots: Vec<u64>,
    /// The bits that name a slot.
    bits: u32,
    displaced: FxHashMap<Term, u32>,
    unknown: u32,
}

impl TermTable {
    /// From terms and their numbers, which lie below `unknown`. An earlier term keeps its slot against a
    /// later one, so the frequent ones should come first.
    pub fn new(numbered: impl ExactSizeIterator<Item = (Term, u32)>, unknown: u32) -> Self {
        let bits = (numbered.len().max(unknown as usize) + 1).next_power_of_two().ilog2() + 1;
        let free = u64::from(unknown);
        let mut table = Self { slots: vec![free; 1 << bits], bits, displaced: FxHashMap::default(), unknown };
        let mut displaced = Vec::new();
        for (term, number) in numbered {
            let (at, rest) = table.split_hash(term);
            if table.slots[at] == free {
                table.slots[at] = rest | u64::from(number);
            } else {
                table.slots[at] |= table.flag();
                displaced.push((term, number));
            }
        }
        table.displaced.extend(displaced);
        table
    }

    /// The term's number, or `unknown`.
    #[inline]
    pub fn number(&self, term: Term) -> u32 {
        let number = self.number_in_slot(term);
        if number == LOOK_FURTHER { self.displaced_number(term) } else { number }
    }

    /// Fills `numbers` with that of each term.
    pub fn numbers(&self, terms: &[Term], numbers: &mut Vec<u32>) {
        let prefetch = |&term: &Term| prefetch_index(&self.slots, self.split_hash(term).0);
        terms.iter().take(FETCHED_AHEAD).for_each(prefetch);
        numbers.resize(terms.len(), 0);
        for (at, (number, &term)) in numbers.iter_mut().zip(terms).enumerate() {
            if let Some(later) = terms.get(at + FETCHED_AHEAD) {
                prefetch(later);
            }
            *number = self.number_in_slot(term);
        }
        for (number, &term) in numbers.iter_mut().zip(terms) {
            if *number == LOOK_FURTHER {
                *number = self.displaced_number(term);
            }
        }
    }

    #[inline]
    fn number_in_slot(&self, term: Term) -> u32 {
        let (at, rest) = self.split_hash(term);
        let (slot, flag) = (self.slots[at], self.flag());
        let otherwise = select_unpredictable(slot & flag == 0, self.unknown, LOOK_FURTHER);
        select_unpredictable(slot ^ rest < 2 * flag, (slot & (flag - 1)) as u32, otherwise)
    }

    #[inline]
    fn displaced_number(&self, term: Term) -> u32 {
        self.displaced.get(&term).copied().unwrap_or(self.unknown)
    }

    #[inline]
    fn flag(&self) -> u64 {
        1 << (self.bits - 1)
    }

    /// The slot, and the rest of the hash. It is Fibonacci hashing, whose steps can all be undone.
    #[inline]
    fn split_hash(&self, term: Term) -> (usize, u64) {
        let hash = (term ^ term >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((hash >> (64 - self.bits)) as usize, hash << self.bits)
    }
}
