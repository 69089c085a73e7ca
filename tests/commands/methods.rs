//! What every method has to do.

use super::*;

#[test]
fn one_and_two_threads_give_the_same_bytes() {
    let work = workdir();
    for method in METHODS {
        let results = ["1", "2"].map(|threads| {
            work.ok(&words(&format!("train train.csv --method {method} -o m --threads {threads}")));
            (work.bytes("m"), work.ok(&words(&format!("tag test.csv -m m --threads {threads}"))).stdout)
        });
        assert!(results[0] == results[1], "{method}");
    }
}

#[test]
fn plain_posts_are_tagged_and_unreadable_ones_get_the_priors() {
    let work = workdir();
    work.write("posts.txt", "联赛比赛的球员进球\nzzqxj！\n[哈哈]\n");
    for method in METHODS {
        work.ok(&words(&format!("train few.csv --method {method} -k 3 -o m")));
        let tagged = work.ok(&words("tag posts.txt -m m --min-tags 1 --max-tags 1")).csv();
        assert_eq!(tagged.column("tags"), ["体育", "", ""], "{method}");
        assert_eq!(tagged.column("status"), ["ok", "no-topic", "no-text"], "{method}");
        // 8 of the 24 rows have the label: (1 + 8) / (2 + 24).
        assert_eq!(tagged.column("score:体育")[1..], ["0.346154"; 2], "{method}");
    }
}

#[test]
fn awkward_training_sets_just_work() {
    let work = workdir();
    work.write("same.csv", format!("text,labels\n{}", "今天的火锅真好吃,美食\n主队赢了,体育\n".repeat(30)));
    work.write("once.csv", work.read("few.csv") + "新买的显卡跑模型真快,科技\n");
    work.write("one.txt", "今天的火锅真好吃\n");
    for method in METHODS {
        work.ok(&words(&format!("train same.csv --method {method} -o m")));
        assert_eq!(work.ok(&words("tag one.txt -m m")).csv().column("tags"), ["美食"], "{method}");
        assert_eq!(work.ok(&words("tag same.csv -m m")).csv().column("tags"), ["美食", "体育"].repeat(30), "{method}");
        work.ok(&words(&format!("train once.csv --method {method} -k 500 -o m")))
            .says("k is lowered from 500")
            .says("科技");
        assert_eq!(scores(&work.ok(&words("tag one.txt -m m")).csv(), 0).len(), 5, "{method}");
    }
}

#[test]
fn the_rule_for_tags_can_be_overridden() {
    let work = workdir();
    for method in METHODS {
        work.ok(&words(&format!("train train.csv --method {method} -o m")));
        let tagged = |options: &str| work.ok(&words(&format!("tag test.csv -m m {options}"))).csv();
        let (exactly_two, by_threshold) = (tagged("--min-tags 2 --max-tags 2"), tagged("--threshold 0.25"));
        for row in (0..200).filter(|&row| exactly_two.column("status")[row] == "ok") {
            let mut ranked = scores(&exactly_two, row);
            ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
            let names = |count: usize| ranked[..count].iter().map(|(name, _)| *name).collect::<Vec<_>>().join("|");
            assert_eq!(exactly_two.column("tags")[row], names(2), "{method}");
            assert_eq!(
                by_threshold.column("tags")[row],
                names(ranked.iter().filter(|(_, score)| *score >= 0.25).count()),
                "{method}"
            );
        }
    }
}

#[test]
fn a_result_does_not_depend_on_the_batch() {
    let work = workdir();
    work.write("first.csv", work.read("test.csv").split_inclusive('\n').take(8).collect::<String>());
    for options in ["--method fused", "-t 0", "--method mlknn"] {
        work.ok(&words(&format!("train train.csv {options} -o m")));
        assert_eq!(
            work.ok(&words("tag first.csv -m m")).csv().rows,
            work.ok(&words("tag test.csv -m m")).csv().rows[..7],
            "{options}"
        );
    }
}

#[test]
fn fused_leaves_a_post_untagged_only_if_training_has_such_rows() {
    let work = workdir();
    work.write(
        "topical.csv",
        work.read("train.csv").split_inclusive('\n').filter(|line| !line.ends_with(",无\n")).collect::<String>(),
    );
    let untagged = |training: &str| {
        work.ok(&["train", training, "-o", "m"]);
        work.ok(&words("tag test.csv -m m")).csv().column("tags").iter().filter(|tags| tags.is_empty()).count()
    };
    assert_eq!(untagged("topical.csv"), 0);
    assert!(untagged("train.csv") > 20);
}

#[test]
fn aml_gives_the_scores_worked_out_by_hand() {
    let work = Workdir::new();
    // On a line: a cluster at 0, 1, 3 with the labels 1, 1, 2, and one at 100, 101, 103 with 2, 2, 1.
    work.write("train.svm", "1 1:0\n1 1:1\n2 1:3\n2 1:100\n2 1:101\n1 1:103\n");
    work.write("test.svm", "1 1:-1\n2 1:99\n");
    work.ok(&words("train train.svm -k 1 -a 0.5 -c 1 -r 2 -t 2 -o m")).says("3, 3");
    let tagged = work.ok(&words("tag test.svm -m m")).csv();
    // In the first cluster every row's neighbour has label 1. Its prior is 3/5, and one vote has the
    // likelihoods 3/4 and 2/3. Label 2 has the prior 2/5, and no vote has 2/3 and 3/4.
    let (near, far) = (0.45 / (0.45 + 0.4 * 2.0 / 3.0), (0.4 * 2.0 / 3.0) / (0.4 * 2.0 / 3.0 + 0.45));
    let w = 0.5 * (-0.5_f64).exp();
    let (near, far) = (w + (1.0 - w) * near, (1.0 - w) * far);
    for (row, expected) in [[near, far], [far, near]].iter().enumerate() {
        assert!(
            scores(&tagged, row).iter().zip(expected).all(|((_, found), expected)| (found - expected).abs() < 1e-6),
            "{tagged:?}"
        );
    }
}

#[test]
fn a_feature_counts_whatever_its_number() {
    let work = Workdir::new();
    for method in METHODS {
        let tagged = [1, 1 << 21, (1 << 22) - 4].map(|first: u32| {
            let rows = (0..40).map(|row| format!("{} {}:1 {}:1\n", row % 2, first + row % 2, first + 2 + row / 20));
            work.write("rows.svm", rows.collect::<String>());
            work.ok(&words(&format!("train rows.svm --method {method} -k 3 -o m")));
            work.ok(&words("tag rows.svm -m m")).csv()
        });
        for table in tagged {
            assert_eq!(table.column("tags"), ["0", "1"].repeat(20), "{method}");
        }
    }
}

#[test]
fn the_model_keeps_its_dictionary_and_stop_words() {
    let work = workdir();
    work.write("words.txt", "球赛配烧烤\n");
    work.write("stop.txt", "火锅\n");
    for method in ["fused", "knn"] {
        work.ok(&words(&format!(
            "train few.csv --method {method} -k 1 --dictionary words.txt --stopwords stop.txt -o m"
        )));
        work.ok(&words("explain 球赛配烧烤 -m m")).prints("for: 球赛配烧烤");
        work.ok(&words("explain 火锅 -m m")).prints("none (no-topic)");
    }
}
