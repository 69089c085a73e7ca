use std::collections::HashSet;

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use rand::Rng;

use super::*;
use crate::testing::seeded;

fn jaccard(a: &str, b: &str) -> f64 {
    let grams = |text: &str| text.chars().collect::<Vec<_>>().windows(3).map(<[char]>::to_vec).collect::<HashSet<_>>();
    let (a, b) = (grams(a), grams(b));
    a.intersection(&b).count() as f64 / a.union(&b).count() as f64
}

#[test]
fn nearly_all_near_copies_are_found_and_nothing_else() {
    let mut random = Xoshiro256Plus::seed_from_u64(0);
    let mut text = |length: usize| (0..length).map(|_| random.gen_range('一'..'龥')).collect::<String>();
    let originals: Vec<String> = (0..600).map(|_| text(42)).collect();
    let copies: Vec<String> =
        originals.iter().zip((0..15).cycle()).map(|(post, added)| format!("{post}{}", text(added))).collect();
    let is_near: Vec<bool> = originals.iter().zip(&copies).map(|(a, b)| jaccard(a, b) >= 0.8).collect();
    assert_eq!(is_near.iter().filter(|&&near| near).count(), 440);

    let fingerprints = Fingerprints::of_posts(&[originals, copies].concat());
    let groups = fingerprints.groups();
    let found: Vec<usize> = (0..600).filter(|&at| groups[at] == groups[600 + at]).collect();
    assert!(found.iter().all(|&at| is_near[at]));
    assert!(found.len() >= 436, "{}", found.len());
    assert_eq!(group_count(&groups), 1200 - found.len());
    assert_eq!(fingerprints.twins_across(600), found.len());
}

#[test]
fn each_label_is_dealt_evenly() {
    let truth: Vec<LabelSet> = (0..100).map(|row| vec![u32::from(row >= 10) + u32::from(row >= 35)]).collect();
    for split in stratified(&truth, 3, &(0..100).collect::<Vec<_>>(), 5, 7) {
        assert_eq!(label_counts(&pick(&truth, &split.test), 3), [2, 5, 13]);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_row_is_tested_once_and_no_group_is_parted(rows in vec((btree_set(0..4_u32, 0..3), 0..12_u32), 2..60), folds in 2..6_usize, seed: u64) {
        let (truth, groups): (Vec<LabelSet>, Vec<u32>) = rows.into_iter().map(|(set, group)| (set.into_iter().collect(), group)).unzip();
        prop_assume!(group_count(&groups) >= folds);
        let splits = stratified(&truth, 4, &groups, folds, seed);
        let mut tested: Vec<u32> = splits.iter().flat_map(|split| split.test.clone()).collect();
        tested.sort_unstable();
        prop_assert_eq!(tested, (0..truth.len() as u32).collect::<Vec<_>>());
        for split in splits {
            prop_assert!(!split.test.is_empty() && split.train.len() + split.test.len() == truth.len());
            prop_assert!(pick(&groups, &split.test).iter().all(|group| !pick(&groups, &split.train).contains(group)));
        }
    }
}
