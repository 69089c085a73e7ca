//! What a word is besides itself: a stop word, or a member of families.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::term::family_term;
use super::{Term, TermTable, word_term};

/// The characters that are looked up ahead: Unicode's basic plane.
const USUAL_CHARACTERS: u32 = 1 << 16;

pub enum Role {
    StopWord,
    /// The terms of its families, of which most words have none.
    Member(Vec<Term>),
}

pub struct Roles {
    /// Each word's place in `distinct`.
    table: TermTable,
    /// Words share a few thousand roles, which stay in the processor's cache. The last is that of any other word.
    distinct: Vec<Role>,
    /// For each of the usual characters, whether it has a role as a word of its own.
    of_characters: Vec<bool>,
}

impl Roles {
    /// `memberships` has a word and a family that it belongs to, sorted.
    pub fn new(stop_words: &[Term], memberships: &[(Term, u32)]) -> Self {
        let families: Vec<u32> = memberships.iter().map(|&(_, family)| family).collect();
        let mut lists = IndexSet::<&[u32], FxBuildHasher>::default();
        // A stop word belongs to no family.
        let mut sorted_stop_words = stop_words.to_vec();
        sorted_stop_words.sort_unstable();
        let mut words: Vec<(Term, u32)> = stop_words.iter().map(|&word| (word, 0)).collect();
        let mut start = 0;
        for of_word in memberships.chunk_by(|a, b| a.0 == b.0) {
            let word = of_word[0].0;
            if sorted_stop_words.binary_search(&word).is_err() {
                words.push((word, 1 + lists.insert_full(&families[start..start + of_word.len()]).0 as u32));
            }
            start += of_word.len();
        }

        let mut distinct = vec![Role::StopWord];
        distinct.extend(lists.iter().map(|list| Role::Member(list.iter().copied().map(family_term).collect())));
        let no_role = distinct.len() as u32;
        distinct.push(Role::Member(Vec::new()));
        let table = TermTable::new(words.into_iter(), no_role);
        let has_role = |c: char| table.number(word_term(c.encode_utf8(&mut [0; 4]))) != no_role;
        let of_characters = (0..USUAL_CHARACTERS).map(|code| char::from_u32(code).is_some_and(has_role)).collect();
        Self { table, distinct, of_characters }
    }

    #[inline]
    pub fn of(&self, word: Term) -> &Role {
        &self.distinct[self.table.number(word) as usize]
    }

    /// The same for many words, and far quicker than for one at a time.
    pub fn of_all(&self, words: &[Term]) -> Vec<&Role> {
        let mut numbers = Vec::new();
        self.table.numbers(words, &mut numbers);
        numbers.into_iter().map(|number| &self.distinct[number as usize]).collect()
    }

    /// False if this character, as a word, is sure to have no role.
    #[inline]
    pub fn may_have(&self, character: char) -> bool {
        self.of_characters.get(character as usize).copied().unwrap_or(true)
    }
}

impl Role {
    #[inline]
    pub fn families(&self) -> &[Term] {
        if let Self::Member(families) = self { families } else { &[] }
    }
}
