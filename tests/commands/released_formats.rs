//! A model that a release saved has to open, whole, for ever. Never regenerate these fixtures.

use super::*;

/// Each model of a folder of fixtures gives the results that stand beside it.
fn assert_tags_as_released(folder: &str, models: &[(&str, &str)]) {
    let work = workdir();
    let fixture = |name: &str| project_file(&format!("tests/fixtures/{folder}/{name}"));
    for (model, rows) in models {
        let expected = Csv::parse(&std::fs::read_to_string(fixture(&format!("{model}.csv"))).unwrap(), b',');
        let found = work.ok(&["tag", &fixture(rows), "-m", &fixture(&format!("{model}.model"))]).csv();
        assert_eq!(found.column("tags"), expected.column("tags"), "{model}");
        assert_same_results(&found, &expected, 1e-4, model);
    }
}

const OF_EVERY_FORMAT: [(&str, &str); 6] = [
    ("fused-text", "posts.csv"),
    ("fused-seeded", "posts.csv"),
    ("aml-text", "posts.csv"),
    ("bml-text", "posts.csv"),
    ("fused-numeric", "rows.svm"),
    ("mlknn-numeric", "rows.svm"),
];

#[test]
fn models_of_format_1_give_the_tags_that_they_gave() {
    assert_tags_as_released("format-1", &OF_EVERY_FORMAT);
}

#[test]
fn models_of_format_2_give_the_tags_that_they_gave() {
    assert_tags_as_released("format-2", &OF_EVERY_FORMAT);
    assert_tags_as_released("format-2", &[("fused-from", "posts.csv"), ("fused-rare", "posts.csv")]);
}
