use super::*;

fn unlabelled(work: &Workdir) {
    let corpus = Csv::parse(&std::fs::read_to_string(project_file("corpus/train.csv")).unwrap(), b',');
    work.write("posts.txt", corpus.column("text").join("\n"));
}

#[test]
fn a_topic_grows_beyond_its_seeds_and_leaves_other_posts_alone() {
    let work = workdir();
    unlabelled(&work);
    // Many different words say that a topic is broad.
    let (sport, food) = (
        "比赛、冠军，球员 足球 篮球 教练 决赛 球迷 夺冠 -电竞",
        "好吃 火锅 味道 烧烤 口感 食材 下饭 餐厅 不存在的菜名",
    );
    work.write("topics.txt", format!("\u{feff}运动：{sport}\r\n吃喝: {food}\r\n游戏: 王者荣耀\r\n"));
    work.ok(&words("train posts.txt --seeds topics.txt -o m"))
        .says("best words learnt")
        .says("seeds of 吃喝 that never occur: 不存在的菜名");
    work.write("new.txt", "红烧排骨先焯水，加生抽冰糖小火炖，出锅撒葱花\n国足前锋补时头球破门，联赛积分榜升到第一\n央行宣布降息，股市应声上涨\n王者荣耀\n电竞比赛\n");
    assert_eq!(work.ok(&words("tag new.txt -m m")).csv().column("tags")[..4], ["吃喝", "运动", "", "游戏"]);
    assert!(!work.ok(&words("tag new.txt -m m")).csv().column("tags")[4].contains("运动"));
    work.ok(&words("explain 一起打王者荣耀 -m m")).prints("for: 王者荣耀");
}

#[test]
fn four_seeds_make_a_broad_topic_where_the_crawl_shows_one() {
    let work = workdir();
    unlabelled(&work);
    work.write("topics.txt", "吃喝: 好吃 火锅 味道 烧烤\n");
    work.ok(&words("train posts.txt --seeds topics.txt -o m"));
    let tagged = work.ok(&["tag", &project_file("corpus/test.csv"), "-m", "m"]).csv();
    let (mut without_seed, mut found) = (0, 0);
    for ((post, labels), tags) in tagged.column("text").iter().zip(tagged.column("labels")).zip(tagged.column("tags")) {
        if labels == "美食" && !["好吃", "火锅", "味道", "烧烤"].iter().any(|seed| post.contains(seed)) {
            without_seed += 1;
            found += usize::from(!tags.is_empty());
        }
    }
    assert!(2 * found > without_seed, "{found} of {without_seed}");
}

#[test]
fn a_seed_matches_inside_a_word_of_the_built_in_lexicon() {
    let work = workdir();
    work.write("topics.txt", "球: 教练\n");
    work.write("posts.txt", "主教练下课了\n今天下雨\n");
    let said = work.ok(&words("train posts.txt --seeds topics.txt -o m")).stderr;
    assert!(said.lines().any(|line| words(line).starts_with(&["球", "1"])), "{said}");
}

#[test]
fn a_post_of_both_the_crawl_and_a_sheet_counts_once() {
    let work = workdir();
    work.write("topics.txt", "球: 教练\n");
    work.write("posts.csv", "text\n主教练下课了\n主教练下课了\n@老王 教练说要加练\n今天下雨\n");
    work.write("sheet.csv", "text,labels\n主教练下课了,球\n'@老王 教练说要加练,球\n新教练到了,球\n今天下雨,无\n");
    let said = work.ok(&words("train posts.csv sheet.csv --seeds topics.txt -o m")).says("1 label, 5 rows").stderr;
    assert!(said.lines().any(|line| words(line).starts_with(&["球", "4", "4"])), "{said}");
}

#[test]
fn labelled_rows_are_used_beside_the_seeds() {
    let work = workdir();
    work.write("topics.txt", "宠物: 猫粮 遛狗\n");
    work.write("posts.txt", "新买的猫粮它不爱吃\n每天早上都要去遛狗\n");
    work.ok(&words("train few.csv posts.txt --seeds topics.txt -o m"));
    work.write("new.txt", "猫粮\n股市又跌了\n");
    assert_eq!(work.ok(&words("tag new.txt -m m")).csv().column("tags"), ["宠物", "经济"]);
}

#[test]
fn a_malformed_line_is_named() {
    let work = workdir();
    for (text, message) in [
        ("体育: 足球\n美食 火锅\n", "line 2: expected a topic"),
        ("体育:\n", "line 1: the topic 体育 has no words"),
        ("\n", "no topics"),
    ] {
        work.write("topics.txt", text);
        work.fails(&words("train few.csv --seeds topics.txt -o m")).says(message);
    }
}
