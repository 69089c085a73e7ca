//! Learning from seeds, labels, unlabelled posts and an earlier model, in any mix.

use super::*;

/// The first `count` posts of the corpus, each with its labels.
fn corpus(count: usize) -> Vec<(String, String)> {
    let table = Csv::parse(&std::fs::read_to_string(project_file("corpus/train.csv")).unwrap(), b',');
    table.rows.into_iter().take(count).map(|row| (row[0].clone(), row[1].clone())).collect()
}

fn write_rows(work: &Workdir, name: &str, rows: &[(String, String)]) {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(["text", "labels"]).unwrap();
    for (post, labels) in rows {
        table.write_record([post, labels]).unwrap();
    }
    work.write(name, table.into_inner().unwrap());
}

/// Keeps the labels of the first `count` rows that `is_wanted`, and blanks the others.
fn partly_labelled(rows: &[(String, String)], count: usize, is_wanted: impl Fn(&str) -> bool) -> Vec<(String, String)> {
    let (mut rows, mut kept) = (rows.to_vec(), 0);
    for (_, labels) in &mut rows {
        if kept < count && is_wanted(labels) {
            kept += 1;
        } else {
            labels.clear();
        }
    }
    rows
}

/// Among the test posts whose labels are `wanted`, the share that get any tag.
fn tagged_share(work: &Workdir, is_wanted: impl Fn(&str) -> bool) -> f64 {
    let tagged = work.ok(&["tag", &project_file("corpus/test.csv"), "-m", "m"]).csv();
    let rows = tagged.column("labels").into_iter().zip(tagged.column("tags"));
    let tags: Vec<&str> = rows.filter(|(labels, _)| is_wanted(labels)).map(|(_, tags)| tags).collect();
    tags.iter().filter(|tags| !tags.is_empty()).count() as f64 / tags.len() as f64
}

fn micro_f1(work: &Workdir, model: &str) -> f64 {
    let run = work.ok(&["eval", "--test", &project_file("corpus/test.csv"), "-m", model, "--json"]);
    run.json()["results"][0]["micro_f1"].as_f64().unwrap()
}

#[test]
fn blank_rows_help_fused_and_are_nothing_to_the_published_methods() {
    let (work, rows) = (workdir(), corpus(2500));
    write_rows(&work, "alone.csv", &rows[..100]);
    write_rows(&work, "mixed.csv", &partly_labelled(&rows, 100, |_| true));
    // The word families were written with this corpus in mind, and leave the blank rows nothing to add.
    work.ok(&words("train alone.csv --without families -o alone"));
    work.ok(&words("train mixed.csv --without families -o mixed"));
    assert!(micro_f1(&work, "mixed") > micro_f1(&work, "alone") + 0.1);

    let tagged = |file: &str| {
        work.ok(&["train", file, "--method", "mlknn", "-o", "m"]);
        work.ok(&words("tag test.csv -m m")).stdout
    };
    assert_eq!(tagged("alone.csv"), tagged("mixed.csv"));
}

#[test]
fn a_topic_of_20_rows_in_10000_gets_tagged() {
    let (work, mut rows) = (workdir(), corpus(11_000));
    let mut kept = 0;
    rows.retain(|(_, labels)| {
        kept += usize::from(labels == "历史");
        !labels.contains("历史") || labels == "历史" && kept <= 20
    });
    for (_, labels) in rows.iter_mut().filter(|(_, labels)| labels != "历史") {
        *labels = "无".into();
    }
    write_rows(&work, "rare.csv", &rows);
    work.ok(&words("train rare.csv -o m"));
    let (own, others) =
        (tagged_share(&work, |labels| labels == "历史"), tagged_share(&work, |labels| !labels.contains("历史")));
    assert!(own > 0.4 && others < 0.01, "{own} {others}");
}

#[test]
fn a_labels_name_finds_its_posts_in_the_crawl() {
    let work = workdir();
    // No labelled post holds the word.
    let found_under = |name: &str| {
        let (mut rows, mut own, mut others) = (corpus(4000), 0, 0);
        for (post, labels) in &mut rows {
            let truth = std::mem::take(labels);
            if !post.contains("手机") && truth == "科技" && own < 4 {
                (*labels, own) = (name.into(), own + 1);
            } else if !post.contains("手机") && !truth.contains("科技") && others < 40 {
                (*labels, others) = ("无".into(), others + 1);
            }
        }
        write_rows(&work, "crawl.csv", &rows);
        work.ok(&words("train crawl.csv -o m"));
        let tagged = work.ok(&["tag", &project_file("corpus/test.csv"), "-m", "m"]).csv();
        let posts = tagged.column("text").into_iter().zip(tagged.column("tags"));
        posts.filter(|(post, tags)| post.contains("手机") && !tags.is_empty()).count()
    };
    assert!(found_under("手机") >= found_under("甲类") + 4);
}

#[test]
fn none_of_these_is_learnt_from_the_crawl_and_not_invented() {
    let (work, rows) = (workdir(), corpus(2500));
    let is_chosen = |labels: &str| ["体育", "美食", "经济"].contains(&labels);
    let is_other = |labels: &str| !labels.split('|').any(is_chosen);
    write_rows(&work, "some.csv", &partly_labelled(&rows, 120, is_chosen));
    work.ok(&words("train some.csv -o m"));
    assert!(tagged_share(&work, is_chosen) > 0.9 && tagged_share(&work, is_other) < 0.3);

    let topical: Vec<_> = rows.into_iter().filter(|(_, labels)| labels != "无").collect();
    write_rows(&work, "all.csv", &partly_labelled(&topical, 300, |_| true));
    work.ok(&words("train all.csv -o m")).says("seem to cover the crawl");
    assert_eq!(tagged_share(&work, |_| true), 1.0);

    work.ok(&words("train few.csv -o m")).says("every post will get a tag").says("add such rows");
}

#[test]
fn a_shared_hashtag_does_not_drag_its_posts_along() {
    let (work, mut rows) = (workdir(), corpus(2500));
    // A campaign that every food post takes part in, and as many others.
    for (at, (post, labels)) in rows.iter_mut().enumerate() {
        if labels == "美食" || labels == "无" && at % 5 == 0 {
            post.insert_str(0, "#我的春日生活记录大赏#");
        }
    }
    write_rows(&work, "crawl.csv", &partly_labelled(&rows, 0, |_| true));
    write_rows(&work, "truth.csv", &rows);
    work.write("seeds.txt", "美食: 好吃 火锅 味道 烧烤 蛋糕 奶茶 做法 餐厅 米饭 面条 辣 汤\n");
    work.ok(&words("train crawl.csv --seeds seeds.txt -o m"));
    let tagged = work.ok(&words("tag truth.csv -m m")).csv();
    let others: Vec<_> = tagged.rows.iter().filter(|row| row[1] == "无" && row[0].starts_with("#我的春日")).collect();
    assert!(4 * others.iter().filter(|row| !row[2].is_empty()).count() < others.len());
}

#[test]
fn a_narrow_topic_stays_with_its_seeds_whatever_the_seed() {
    let (work, rows) = (workdir(), corpus(4000));
    write_rows(&work, "crawl.csv", &partly_labelled(&rows, 0, |_| true));
    work.write("seeds.txt", "火锅: 火锅 涮肉\n");
    let with_seed = rows.iter().filter(|(post, _)| post.contains("火锅") || post.contains("涮肉")).count();
    let sizes = ["0", "1"].map(|seed| {
        work.ok(&["train", "crawl.csv", "--seeds", "seeds.txt", "--seed", seed, "-o", "m"]);
        work.ok(&words("tag crawl.csv -m m")).csv().column("tags").iter().filter(|tags| !tags.is_empty()).count()
    });
    assert!(sizes.iter().all(|&size| size.abs_diff(with_seed) <= with_seed / 4), "{sizes:?} of {with_seed}");
    assert!(20 * sizes[0].abs_diff(sizes[1]) <= sizes[0], "{sizes:?}");
}

#[test]
fn a_rare_topic_gets_tagged() {
    let (work, mut rows) = (workdir(), corpus(6900));
    let mut positives = 0;
    rows.retain_mut(|(_, labels)| {
        let is_positive = labels == "护肤";
        positives += usize::from(is_positive);
        let is_kept = !labels.contains("护肤") || is_positive && positives <= 12;
        *labels = if is_positive { "护肤" } else { "无" }.into();
        is_kept
    });
    write_rows(&work, "rare.csv", &rows);
    work.ok(&words("train rare.csv -o m"));
    assert!(tagged_share(&work, |labels| labels == "护肤") > 0.5);
    assert!(tagged_share(&work, |labels| !labels.contains("护肤")) < 0.01);
}

#[test]
fn training_from_a_model_keeps_its_topics_and_adds_the_users() {
    let work = workdir();
    let pets = ["我家猫咪不吃猫粮", "每天遛狗两次", "给小猫剪指甲", "狗狗又拆家了", "猫砂该换了", "柯基掉毛太多"];
    work.write("pets.csv", work.read("few.csv") + &pets.map(|post| format!("{post},宠物\n")).concat());
    work.write("new.txt", "这支口红显白，粉底也不卡粉\n小猫咪和狗狗抢猫粮\n");
    work.ok(&words("train pets.csv --from built-in -o m")).says("16 labels");
    assert_eq!(work.ok(&words("tag new.txt -m m")).csv().column("tags"), ["护肤", "宠物"]);
    work.ok(&words("train few.csv --from m -o again"));
    assert_eq!(work.ok(&words("tag new.txt -m again")).csv().column("tags"), ["护肤", "宠物"]);

    // Labels that cover the crawl rule out "no topic", which the built-in model still has an opinion on.
    let topical: Vec<_> = corpus(1500).into_iter().filter(|(_, labels)| labels != "无").collect();
    write_rows(&work, "covered.csv", &partly_labelled(&topical, 200, |_| true));
    work.ok(&words("train covered.csv --from built-in -o covered")).says("seem to cover the crawl");
    assert_eq!(work.ok(&words("tag new.txt -m covered")).csv().column("tags")[0], "护肤");

    work.ok(&words("train few.csv --method knn -o knn"));
    work.misused(&words("train few.csv --from knn -o m")).says("--from: only a fused model");
    work.misused(&words("train few.csv --from m -o m")).says("also an input");
}

#[test]
fn a_post_in_both_the_crawl_and_a_sheet_counts_once_with_its_labels() {
    let (work, rows) = (workdir(), corpus(600));
    write_rows(&work, "sheet.csv", &rows[..100]);
    write_rows(&work, "crawl.csv", &partly_labelled(&rows, 0, |_| true));
    write_rows(&work, "merged.csv", &partly_labelled(&rows, 100, |_| true));
    let tagged = |files: &str, threads: &str| {
        work.ok(&words(&format!("train {files} --threads {threads} -o m")));
        work.ok(&words("tag test.csv -m m")).stdout
    };
    assert_eq!(tagged("sheet.csv crawl.csv", "1"), tagged("merged.csv", "2"));
}
