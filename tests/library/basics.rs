//! Tagging, notes and errors.

use std::sync::{Arc, Mutex};

use weitag::{Error, Event, Method, Model, ModelFault, Status, Trainer};

#[test]
fn the_built_in_model_tags_and_says_why_not() {
    let model = Model::built_in();
    let results = model.tag(&["主队前锋头球破门，赢下联赛冠军", "转发微博"]).unwrap();
    assert_eq!((results[0].tags.as_slice(), results[0].status), (&["体育".to_owned()][..], Status::Ok));
    assert_eq!((results[1].tags.len(), results[1].status), (0, Status::NoText));
    assert_eq!((model.labels().len(), results[0].scores.len()), (15, 15));
}

#[test]
fn notes_reach_the_callback() {
    let notes = Arc::new(Mutex::new(String::new()));
    let heard = Arc::clone(&notes);
    let trainer = Trainer::new().method(Method::MlKnn).seed(1).on_progress(move |event| {
        if let Event::Note(note) = event {
            heard.lock().unwrap().push_str(note);
        }
    });
    let model = trainer.train([("火锅好吃", ["美食"]), ("比赛赢了", ["体育"]), ("今天下雨", ["无"])]).unwrap();
    assert_eq!(model.labels(), ["体育", "美食"]);
    assert!(notes.lock().unwrap().contains("k is lowered from 15 to 2"));
}

#[test]
fn failures_can_be_told_apart() {
    assert!(matches!(Model::load("no such file"), Err(Error::Io { .. })));
    assert!(matches!(Model::load("Cargo.toml"), Err(Error::Model { fault: ModelFault::Foreign, .. })));
    assert!(matches!(Trainer::new().train([("火锅", ["美食|体育"])]), Err(Error::Unsuitable { .. })));
    assert!(matches!(Trainer::new().train(Vec::<(String, Vec<String>)>::new()), Err(Error::Unsuitable { .. })));
    assert!(matches!(Model::built_in().tag(&["长".repeat(400_000)]), Err(Error::Unsuitable { .. })));
}

#[test]
fn long_posts_are_tagged_a_few_at_a_time() {
    let model = Model::built_in();
    let short = ["主队前锋头球破门，赢下联赛冠军", "这家火锅店的毛肚真好吃"].repeat(5);
    let long: Vec<String> = short.iter().map(|post| format!("{post}{}", " ".repeat(1_000_000))).collect();
    let mut rest = long.iter();
    model.tag_stream(&mut rest).next().unwrap().unwrap();
    assert_eq!(rest.len(), 5);

    let [short, long] = [model.tag_all(&short, &Default::default()), model.tag_all(&long, &Default::default())]
        .map(|tagged| tagged.unwrap());
    assert_eq!(long.len(), 10);
    assert!((0..10).all(|row| long.scores(row) == short.scores(row)));
}
