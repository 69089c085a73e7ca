//! Text to terms: clean, normalise, segment.

mod analyser;
mod dictionary;
mod families;
mod hashtags;
mod keywords;
mod lexicon;
mod markers;
mod normalise;
mod numbers;
mod phrases;
mod roles;
mod seeds;
mod segmenter;
mod term;
mod term_table;
#[cfg(test)]
mod tests;
mod word_lists;

use rayon::prelude::*;

pub use analyser::{Analyser, Run};
pub use dictionary::SEGMENTER_VERSION;
#[cfg(feature = "files")]
pub use dictionary::warm_up;
pub use families::SeedTerms;
pub use hashtags::{hashtag_places, shared_hashtags};
pub use keywords::{WordUse, is_readable, keywords, readable_words, significant_keywords, word_uses};
pub use lexicon::{built_in_families, built_in_lexicon};
pub use normalise::normalise;
pub use numbers::without_long_numbers;
pub use phrases::{spellings, stands_whole};
pub use seeds::Seeds;
pub use term::{Term, is_character, is_content, is_family, is_pair, own_term, word_term};
pub use term_table::TermTable;
pub use word_lists::{WordLists, built_in_stop_words, filler_words};

/// The longest post, in bytes.
pub const MAX_POST_BYTES: usize = 1 << 20;

/// The rules by which posts are cleaned. A model keeps those that it was trained under, so any change
/// to what `clean` gives needs a new version.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Cleaning(pub u32);

impl Cleaning {
    /// Version 2 also drops phone and id numbers.
    pub const CURRENT: Self = Self(2);

    /// A post without its markers, in one spelling. Empty if no letter or digit is left.
    pub fn clean(self, post: &str) -> String {
        let mut unmarked = String::with_capacity(post.len() + 1);
        markers::remove_markers(post, &mut unmarked);
        let mut cleaned = normalise(&unmarked);
        if self >= Self(2)
            && let Some(shorter) = without_long_numbers(&cleaned)
        {
            cleaned = shorter;
        }
        if has_letters(&cleaned) { cleaned } else { String::new() }
    }

    /// Builds now what the first post would otherwise wait for.
    pub fn prepare(self) {
        self.clean("[好] 網 13800138000");
    }

    pub fn clean_all<T: AsRef<str> + Sync>(self, posts: &[T]) -> Vec<String> {
        posts.par_iter().map(|post| self.clean(post.as_ref())).collect()
    }
}

#[inline]
pub fn is_han(c: char) -> bool {
    matches!(c, '\u{4e00}'..='\u{9fff}' | '\u{3400}'..='\u{4dbf}')
}

#[inline]
fn has_letters(text: &str) -> bool {
    text.contains(|c: char| is_han(c) || !matches!(c, '。' | '、') && c.is_alphanumeric())
}
