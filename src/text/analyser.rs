//! A cleaned post to its terms. A model keeps its analyser, so training and tagging cannot drift.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::dictionary::Dictionary;
use super::families::{Families, families_of, memberships};
use super::roles::{Role, Roles};
use super::segmenter::{Segmenter, Word};
use super::term::{add_character_terms, character_term, each_character_term};
use super::{Seeds, Term, WordLists, built_in_stop_words, is_han, word_term};
use crate::archive::{Loaded, Reader, Writer, require};

/// Posts per piece of parallel work.
const RUN_POSTS: usize = 128;

pub struct Analyser {
    /// Whether characters and their pairs are terms too, beside words.
    has_characters: bool,
    dictionary: Dictionary,
    stop_words: Vec<Term>,
    /// A word and a family that it belongs to, sorted.
    memberships: Vec<(Term, u32)>,
    segmenter: OnceLock<Segmenter>,
    roles: OnceLock<Roles>,
}

/// Some posts, segmented.
pub struct Run<'a> {
    analyser: &'a Analyser,
    posts: &'a [String],
    words: Vec<Word<'a>>,
    /// For each post, where its words end.
    ends: Vec<usize>,
}

impl Run<'_> {
    /// About how many distinct terms its posts have, together.
    pub fn usual_terms(&self) -> usize {
        let characters = self.posts.iter().map(String::len).sum::<usize>() / 3;
        self.words.len() + if self.analyser.has_characters { 3 * characters / 2 } else { 0 }
    }

    /// Gives the terms of each post in turn, as often as they occur.
    pub fn each_post(&self, mut give: impl FnMut(&[Term])) {
        let roles = self.analyser.roles_of(&self.words);
        let (mut terms, mut start) = (Vec::new(), 0);
        for (post, &end) in self.posts.iter().zip(&self.ends) {
            terms.clear();
            let (words, roles) = (&self.words[start..end], &roles[start..end]);
            if let Some(characters) = self.analyser.each_term_of_words(post, words, roles, |term, _| terms.push(term)) {
                add_character_terms(&characters, &mut terms);
            }
            give(&terms);
            start = end;
        }
    }
}

impl Analyser {
    /// The terms of the published methods: jieba's words, without stop words and punctuation.
    pub fn of_words(lists: &WordLists) -> Self {
        let stop_words = lists.stop_words.clone().unwrap_or_else(built_in_stop_words);
        Self::new(false, Dictionary::extending_jieba(own_words(lists)), &stop_words, Vec::new())
    }

    /// The terms of `fused`: words, the families that `lexicons` put them in, characters and their pairs.
    pub fn of_words_and_characters(cleaned: &[String], lists: &WordLists, lexicons: &[&Seeds]) -> Self {
        let families: Vec<Families> = lexicons.iter().map(|lexicon| families_of(lexicon)).collect();
        let mut added = own_words(lists);
        added.extend(families.iter().flatten().flatten().map(|word| (word.as_str(), 0)));
        let dictionary = Dictionary::of_posts(cleaned, added);
        let memberships = memberships(&families, 0, &dictionary);
        Self::new(true, dictionary, lists.stop_words.as_deref().unwrap_or_default(), memberships)
    }

    /// The same, with more words, and with the families of `seeds` numbered after its own.
    pub fn extended(&self, lists: &WordLists, seeds: Option<&Seeds>) -> Self {
        let families: Vec<Families> = seeds.map(families_of).into_iter().collect();
        let mut added = own_words(lists);
        added.extend(families.iter().flatten().flatten().map(|word| (word.as_str(), 0)));
        let dictionary = self.dictionary.clone().with(added);
        let mut all_memberships = memberships(&families, self.family_count(), &dictionary);
        all_memberships.extend(&self.memberships);
        all_memberships.sort_unstable();
        let stop_words = lists.stop_words.as_deref().unwrap_or_default();
        let mut extended = Self::new(self.has_characters, dictionary, stop_words, all_memberships);
        extended.stop_words.extend(&self.stop_words);
        extended
    }

    /// One more than the highest number of a family.
    pub fn family_count(&self) -> u32 {
        self.memberships.iter().map(|&(_, family)| family.saturating_add(1)).max().unwrap_or(0)
    }

    fn new(has_characters: bool, dictionary: Dictionary, stop_words: &[String], memberships: Vec<(Term, u32)>) -> Self {
        let stop_words = stop_words.iter().map(|word| word_term(word)).collect();
        Self { has_characters, dictionary, stop_words, memberships, segmenter: OnceLock::new(), roles: OnceLock::new() }
    }

    /// Builds its tables now and not at the first post.
    pub fn prepare(&self) {
        if self.segmenter.get().is_none() || self.roles.get().is_none() {
            rayon::join(|| self.segmenter(), || self.roles());
        }
    }

    fn segmenter(&self) -> &Segmenter {
        // With characters, the dictionary already holds the new words that the hidden Markov model found in training.
        self.segmenter.get_or_init(|| Segmenter::new(&self.dictionary, !self.has_characters))
    }

    fn roles(&self) -> &Roles {
        self.roles.get_or_init(|| Roles::new(&self.stop_words, &self.memberships))
    }

    fn roles_of(&self, words: &[Word]) -> Vec<&Role> {
        self.roles().of_all(&words.iter().map(|word| word.term).collect::<Vec<_>>())
    }

    /// The words of a post, without its punctuation.
    fn words<'a>(&self, cleaned: &'a str) -> Vec<Word<'a>> {
        let mut words = Vec::new();
        self.segmenter().add_words(cleaned, |_| true, &mut words);
        words
    }

    /// Adds the words of a post that bear on its terms.
    fn add_useful_words<'a>(&self, cleaned: &'a str, words: &mut Vec<Word<'a>>) {
        let roles = self.roles();
        // A word of one character says no more than the character does, unless it has a role.
        self.segmenter().add_words(cleaned, |character| !self.has_characters | roles.may_have(character), words);
    }

    /// The words of a post that are neither punctuation nor stop words, with their places.
    pub fn content_words<'a>(&self, cleaned: &'a str) -> Vec<(&'a str, Range<usize>)> {
        let words = self.words(cleaned);
        let kept = words.iter().zip(self.roles_of(&words)).filter(|(_, role)| !matches!(role, Role::StopWord));
        kept.map(|(word, _)| (word.text, word.place())).collect()
    }

    pub fn has_family(&self, word: Term) -> bool {
        !self.roles().of(word).families().is_empty()
    }

    /// What `map` makes of each run of the posts, on all cores.
    pub fn map_runs<T: Send>(&self, cleaned: &[String], map: impl Fn(&Run) -> T + Sync) -> Vec<T> {
        self.prepare();
        // All are segmented first, which leaves the processor's cache to jieba's dictionary.
        let runs: Vec<Run> = cleaned.par_chunks(RUN_POSTS).map(|posts| self.run_of(posts)).collect();
        runs.into_par_iter().map(|run| map(&run)).collect()
    }

    fn run_of<'a>(&'a self, posts: &'a [String]) -> Run<'a> {
        // Few words are shorter than two Chinese characters.
        let words = Vec::with_capacity(posts.iter().map(String::len).sum::<usize>() / 6);
        let mut run = Run { analyser: self, posts, words, ends: Vec::with_capacity(posts.len()) };
        for post in posts {
            self.add_useful_words(post, &mut run.words);
            run.ends.push(run.words.len());
        }
        run
    }

    /// Each post's terms, as often as they occur.
    pub fn terms_of_all(&self, cleaned: &[String]) -> Vec<Vec<Term>> {
        let runs = self.map_runs(cleaned, |run| {
            let mut all = Vec::new();
            run.each_post(|terms| all.push(terms.to_vec()));
            all
        });
        runs.into_iter().flatten().collect()
    }

    /// A post's terms, each with the bytes of `cleaned` that it comes from.
    pub fn placed_terms(&self, cleaned: &str) -> Vec<(Term, Range<usize>)> {
        let (mut words, mut terms) = (Vec::new(), Vec::with_capacity(cleaned.len()));
        self.add_useful_words(cleaned, &mut words);
        let mut give = |term, place| terms.push((term, place));
        if let Some(characters) = self.each_term_of_words(cleaned, &words, &self.roles_of(&words), &mut give) {
            each_character_term(&characters, give);
        }
        terms
    }

    /// Gives the terms of a post's words. If characters make terms too, returns the post without its stop words.
    #[inline]
    fn each_term_of_words<'a>(
        &self,
        cleaned: &'a str,
        words: &[Word],
        roles: &[&Role],
        mut give: impl FnMut(Term, Range<usize>),
    ) -> Option<Cow<'a, str>> {
        let mut without_stop_words = Cow::Borrowed(cleaned);
        for (word, role) in words.iter().zip(roles) {
            let is_kept = self.each_word_term(word, role, |term| give(term, word.place()));
            if !is_kept && self.has_characters {
                without_stop_words.to_mut().replace_range(word.place(), &" ".repeat(word.text.len()));
            }
        }
        (self.has_characters && !cleaned.is_empty()).then_some(without_stop_words)
    }

    /// Gives a post's words, families and Chinese characters, each with the byte at which its word starts.
    pub fn each_subject_term(&self, cleaned: &str, mut give: impl FnMut(Term, usize)) {
        let words = self.words(cleaned);
        for (word, role) in words.iter().zip(self.roles_of(&words)) {
            let start = word.place().start;
            if self.each_word_term(word, role, |term| give(term, start)) {
                for c in word.text.chars().filter(|&c| is_han(c)) {
                    give(character_term(c), start);
                }
            }
        }
    }

    /// Gives a word's own term, its stem and its families. For a stop word it gives nothing, and returns false.
    #[inline]
    fn each_word_term(&self, word: &Word, role: &Role, mut give: impl FnMut(Term)) -> bool {
        let Role::Member(families) = role else { return false };
        let mut families = families.as_slice();
        if !self.has_characters || !word.is_one_character {
            give(word.term);
        }
        if self.has_characters
            && let Some(stem) = stem_of(word.text)
        {
            give(stem);
            if families.is_empty() {
                families = self.roles().of(stem).families();
            }
        }
        families.iter().copied().for_each(give);
        true
    }

    pub fn save(&self, mut out: Writer) {
        out.value("has_characters", self.has_characters);
        self.dictionary.save(out.part("dictionary"));
        out.integers("stop_words", self.stop_words.iter().copied());
        let by_word = self.memberships.chunk_by(|a, b| a.0 == b.0);
        out.integers("family_words", by_word.clone().map(|of_word| of_word[0].0));
        out.integers("family_counts", by_word.map(|of_word| of_word.len() as u64));
        out.integers("families", self.memberships.iter().map(|&(_, family)| family));
    }

    pub fn load(saved: Reader) -> Loaded<Self> {
        let (words, families) = (saved.long_integers("family_words")?, saved.integers("families")?);
        let counts = saved.integers("family_counts")?;
        let total: u64 = counts.iter().copied().map(u64::from).sum();
        require(words.len() == counts.len() && total == families.len() as u64)?;
        let words = words.into_iter().zip(counts).flat_map(|(word, count)| std::iter::repeat_n(word, count as usize));
        Ok(Self {
            has_characters: saved.value("has_characters")?,
            dictionary: Dictionary::load(saved.part("dictionary"))?,
            stop_words: saved.long_integers("stop_words")?,
            memberships: words.zip(families).collect(),
            segmenter: OnceLock::new(),
            roles: OnceLock::new(),
        })
    }
}

fn own_words(lists: &WordLists) -> Vec<(&str, u32)> {
    lists.dictionary.iter().map(|(word, frequency)| (word.as_str(), *frequency)).collect()
}

/// A word without its trailing digits: iphone15 says what iphone says.
#[inline]
fn stem_of(word: &str) -> Option<Term> {
    let digits = word.bytes().rev().take_while(u8::is_ascii_digit).count();
    (digits > 0 && word.len() - digits > 1).then(|| word_term(&word[..word.len() - digits]))
}
