use super::*;
use crate::text::word_term;

#[test]
fn tf_idf_is_that_worked_out_by_hand() {
    let terms = |post: &str| post.split(' ').map(word_term).collect::<Vec<_>>();
    let training = ["a a b", "a c", "a"].map(terms);
    let vocabulary = Vocabulary::fit(&training);
    let idf = Idf::fit(&vocabulary.frequencies(&training));
    let vectors = idf.weigh(&vocabulary.frequencies(&["b a unknown a", "unknown"].map(terms)));

    // b: 1 · (1 + ln 4/2). a: (1 + ln 2) · (1 + ln 4/4). They weigh the same.
    let number = |word| vocabulary.number(word_term(word)).unwrap();
    assert_eq!(vectors.row(0).iter().map(|&(term, _)| term).collect::<Vec<_>>(), [number("b"), number("a")]);
    assert!(vectors.row(0).iter().all(|(_, weight)| (weight - 0.5_f32.sqrt()).abs() < 1e-6));
    assert_eq!(vectors.row(1), []);
}

#[test]
fn a_term_is_counted_however_often_a_post_has_it() {
    let vocabulary = Vocabulary::new(vec![word_term("a")]);
    let counts = vocabulary.counts(&[65_535, 65_536, 300_000, 2].map(|count| vec![word_term("a"); count]));
    assert_eq!(counts.rows().collect::<Vec<_>>(), [65_535.0, 65_536.0, 300_000.0, 2.0].map(|count| [(0, count)]));
}

proptest::proptest! {
    #![proptest_config(crate::testing::seeded(100))]

    #[test]
    fn counted_posts_give_the_rows_that_their_terms_give(posts in proptest::collection::vec(proptest::collection::vec(1..30_u64, 0..9), 4..20)) {
        let counts = TermCounts::new(&posts);
        let vocabulary = counts.vocabulary(&[0, 1, 2], RareTerms::Keep);
        let expected = Vocabulary::fit(&posts[..3]);
        proptest::prop_assert_eq!(vocabulary.terms(), expected.terms());
        let all: Vec<u32> = (0..posts.len() as u32).collect();
        proptest::prop_assert_eq!(counts.frequencies(&all, &vocabulary), expected.frequencies(&posts));
    }

    #[test]
    fn the_term_table_equals_a_search(known in proptest::collection::btree_set(0..400_u64, 0..200)) {
        let (known, asked): (Vec<u64>, Vec<u64>) = (known.into_iter().collect(), (0..400).collect());
        let expected: Vec<u32> = asked.iter().map(|term| known.binary_search(term).unwrap_or(known.len()) as u32).collect();
        let count = known.len() as u32;
        let mut numbers = Vec::new();
        crate::text::TermTable::new(known.into_iter().zip(0..count), count).numbers(&asked, &mut numbers);
        proptest::prop_assert_eq!(numbers, expected);
    }
}
