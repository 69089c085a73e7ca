use super::*;

#[test]
fn fused_shows_the_scores_of_tag_with_words_and_neighbours() {
    let work = workdir();
    let post = "这家火锅真好吃，吃完去看比赛";
    let explained = work.ok(&["explain", post, "--json"]).json();
    let tagged = work.run_with_input(&words("tag -"), post).exits(0).csv();
    let labels = explained["labels"].as_array().unwrap();
    assert_eq!(labels.len(), explained["tags"].as_array().unwrap().len() + 1);
    assert_eq!(labels[0]["label"], "美食");
    let tagged_score: f64 = tagged.column("score:美食")[0].parse().unwrap();
    assert!((labels[0]["score"].as_f64().unwrap() - tagged_score).abs() < 1e-6);
    assert!(
        labels[0]["words_for"].to_string().contains("火锅") && labels[0]["words_against"].to_string().contains("比赛"),
        "{explained}"
    );
    assert!(
        explained["neighbours"][0]["text"].is_string() && explained["neighbours"][0]["weight"].as_f64().unwrap() > 0.0
    );
}

#[test]
fn a_model_holds_training_text_only_if_asked() {
    let work = workdir();
    let post = "第一次烤蛋糕就成功了，奶油少放糖更好吃";
    let holds_post = || String::from_utf8_lossy(&work.bytes("m")).contains(post);
    work.ok(&words("train few.csv -o m"));
    work.ok(&words("explain 烤蛋糕 -m m")).prints("美食 row 14");
    assert!(!holds_post());
    work.ok(&words("train few.csv -o m --keep-examples"));
    work.ok(&words("explain 烤蛋糕 -m m")).prints(post);
    assert!(holds_post());
}

#[test]
fn aml_shows_its_cluster_distance_weight_and_votes() {
    let work = workdir();
    work.ok(&words("train few.csv -k 3 -a 1 -c 0.5 -o m"));
    work.ok(&words("explain 电影的导演 -m m")).prints("Training cluster").prints("votes");
    let explained = work.ok(&words("explain 电影的导演 -m m --json")).json();
    let (d, w) = (explained["d"].as_f64().unwrap(), explained["w"].as_f64().unwrap());
    assert!((w - (-d * d / 0.5).exp()).abs() < 1e-6, "{explained}");
}
