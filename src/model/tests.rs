use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::prelude::*;

use super::file::{HEADER_BYTES, with_header};
use super::*;
use crate::dataset::{Features, Items};
use crate::error::ModelFault;
use crate::methods::Part;
use crate::testing::seeded;

const WORDS: [&str; 10] = ["比赛", "火锅", "电影", "股市", "冠军", "好吃", "导演", "的", "nba", "[哈哈]"];

fn posts() -> impl Strategy<Value = Vec<String>> {
    vec(vec(proptest::sample::select(&WORDS[..]), 0..6).prop_map(|words| words.join("，")), 3..25)
}

fn dataset(posts: &[String], is_numeric: bool) -> Dataset {
    let labels =
        |post: &String| WORDS[..4].iter().filter(|word| post.contains(**word)).map(|word| word.to_string()).collect();
    let posts = [posts, &[WORDS.concat()]].concat();
    let mut dataset =
        Dataset::from_posts(posts.iter().map(|post| (post.clone(), Some(labels(post)))), Vec::new()).unwrap();
    if is_numeric {
        let row = |post: &String| {
            (0..).zip(WORDS).filter(|(_, word)| post.contains(word)).map(|(column, _)| (column, 1.5)).collect()
        };
        dataset.items = Items::Numbers(Features { width: 10, names: None }, posts.iter().map(row).collect());
    }
    dataset
}

fn train(dataset: &Dataset, method: Method) -> Pipeline {
    // The lexicon would be most of the file and most of the time.
    let settings = Settings { without: vec![Part::Families], ..Settings::default_for(method) };
    Pipeline::train(dataset, &Recipe { keep_examples: true, ..Recipe::new(settings) }, &Progress::default()).unwrap()
}

static SAVED: LazyLock<Vec<(Dataset, Vec<u8>)>> = LazyLock::new(|| {
    let posts = WORDS.map(|word| format!("{word}，好吃"));
    let saved =
        |(method, is_numeric)| (dataset(&posts, is_numeric), train(&dataset(&posts, is_numeric), method).to_bytes());
    [(Method::Fused, false), (Method::Fused, true), (Method::Aml, false), (Method::Aml, true)].map(saved).into()
});

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn a_reloaded_model_scores_the_same(training in posts(), others in posts(), is_numeric: bool) {
        let queries = Cleaned::new(&dataset(&others, is_numeric).items);
        for method in Method::ALL {
            let model = train(&dataset(&training, is_numeric), method);
            let (before, after) = (model.tag(&queries).unwrap().scored, Pipeline::from_bytes(&model.to_bytes()).unwrap().tag(&queries).unwrap().scored);
            prop_assert!(before.scores.iter().all(|score| (0.0..=1.0).contains(score)), "{method:?}");
            prop_assert_eq!((before.scores, before.tags), (after.scores, after.tags));
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    /// The checksum is made right again, so that the damage reaches the checks behind it.
    #[test]
    fn no_bytes_make_the_loader_or_the_loaded_model_panic(which in 0..4_usize, changes in vec((any::<prop::sample::Index>(), any::<u8>()), 1..3)) {
        let (dataset, bytes) = &SAVED[which];
        let mut payload = bytes[HEADER_BYTES..].to_vec();
        changes.iter().for_each(|(place, byte)| *place.get_mut(&mut payload) = *byte);
        match Pipeline::from_bytes(&with_header(&payload)) {
            Ok(model) => prop_assert!(model.tag(&Cleaned::new(&dataset.items)).map_or(true, |tagged| tagged.statuses.len() == dataset.truth.len())),
            Err(fault) => prop_assert_eq!(fault, ModelFault::Damaged),
        }
    }
}

#[test]
fn each_kind_of_bad_file_is_told_apart() {
    let bytes = &SAVED[0].1;
    let fault = |bytes: &[u8]| Pipeline::from_bytes(bytes).err();
    let changed = |at: usize, byte: u8| [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
    assert_eq!(fault(bytes), None);
    assert!((1..bytes.len()).all(|length| fault(&bytes[..length]) == Some(ModelFault::Truncated)));
    assert!((HEADER_BYTES..bytes.len()).all(|at| fault(&changed(at, bytes[at] ^ 1)) == Some(ModelFault::Damaged)));
    assert_eq!(fault(&changed(8, 2)), Some(ModelFault::Newer(2)));
    assert_eq!(fault(b"text,labels\n"), Some(ModelFault::Foreign));
}
