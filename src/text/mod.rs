//! Text to terms: clean, normalise, segment.

mod analyser;
mod dictionary;
mod lexicon;
mod markers;
mod normalise;
mod term;
#[cfg(test)]
mod tests;
mod word_lists;

pub use analyser::{Analyser, TextOptions, parts};
pub use dictionary::{SEGMENTER_VERSION, warm_up};
pub use lexicon::Lexicon;
pub use normalise::normalise;
pub use term::{Term, family_term, is_content, is_pair, word_term};
pub use word_lists::{built_in_stop_words, read_dictionary, read_stop_words};

use rayon::prelude::*;

/// A post without its markers, in one spelling. Empty if no letter or digit is left.
pub fn clean(post: &str) -> String {
    let mut unmarked = String::with_capacity(post.len() + 1);
    markers::remove_markers(post, &mut unmarked);
    let cleaned = normalise(&unmarked);
    if has_letters(&cleaned) { cleaned } else { String::new() }
}

pub fn clean_all<T: AsRef<str> + Sync>(posts: &[T]) -> Vec<String> {
    posts.par_iter().map(|post| clean(post.as_ref())).collect()
}

#[inline]
pub fn is_han(c: char) -> bool {
    matches!(c, '\u{4e00}'..='\u{9fff}' | '\u{3400}'..='\u{4dbf}')
}

#[inline]
fn has_letters(text: &str) -> bool {
    text.contains(|c: char| is_han(c) || !matches!(c, '。' | '、') && c.is_alphanumeric())
}
