//! The report of `discover`: the topics, their map, and their course over time.

use super::Provenance;
use super::document::{Axis, Bubble, Chart, Document, Panel, Panels, Plot, Section, Sheet, Table, Value};
use super::language::{Language, say};
use super::tagging::{POSTS, TOPIC, typical_posts_section};
use crate::files::table::Cell;
use crate::metrics::Interval;
use crate::study::{Course, Discovery, Period, PeriodCounts};

const SHARE: [&str; 3] = ["share", "Share", "占比"];
const TOPICS_DRAWN: usize = 40;
/// A period with under this part of the mean period's posts is not drawn, as its shares would be noise.
const THIN_PERIOD: usize = 10;

impl Document {
    /// The report on topics that were found with `seed`: their words, map, typical posts and any course over time.
    pub fn of_discovery(found: &Discovery, seed: u64, language: Language, provenance: &Provenance) -> Self {
        let mut sections = vec![topics(found, language), map(found, language)];
        sections.extend(found.course.as_ref().map(|course| over_time(course, found, language)));
        sections.push(typical_posts(found, language));
        let method = format!("discover, {} topics", found.topics.len());
        sections.push(provenance.section_for(language, method, seed));
        let sheet = found.course.as_ref().map(|course| counts_sheet(course, found));
        Self { language, title: say!(language, "Topics found", "主题发现报告"), sections, sheet }
    }
}

fn topics(found: &Discovery, language: Language) -> Section {
    let (count, posts, sampled, unassigned) =
        (found.topics.len(), found.assignments.len(), found.sampled, found.unassigned());
    let introduction = say!(
        language,
        "{count} topics were found in {sampled} of the {posts} posts, a sample in which copies, templates and busy \
         hashtags count little. Then each post was given its nearest topic, leaving {unassigned} without one. The topics of \
         a group are related, and may be worth merging. No person has checked these topics, so take their sizes \
         as a first look and not as estimates.",
        "共读取 {posts} 条。先去除重复内容并限制模板和热门话题标签的条数，从 {sampled} 条样本中发现 {count} 个主题，\
         再把每一条归入最接近的主题，其中 {unassigned} 条未能归入。同一组的主题彼此相近，可考虑合并。\
         结果未经人工抽检，各主题的条数仅供初步了解，不宜作为估计值引用。",
    );
    let columns = [TOPIC, ["words", "Telling words", "特征词"], ["group", "Group", "组"], POSTS, SHARE];
    let mut table = Table::new("topics", say!(language, "The topics", "发现的主题"), language, &columns).main();
    for (group, members) in found.groups.iter().enumerate() {
        for &at in members {
            let topic = &found.topics[at];
            table.rows.push(vec![
                Value::Term { key: topic.name.clone(), shown: numbered(found, at) },
                Value::Words(topic.words.join(" ")),
                Value::Count(group + 1),
                Value::Count(topic.posts),
                Value::share(topic.posts, posts),
            ]);
        }
    }
    Section::new(say!(language, "Topics", "主题"), introduction).table(table)
}

fn numbered(found: &Discovery, topic: usize) -> String {
    format!("{}. {}", topic + 1, found.topics[topic].name)
}

/// The largest topics, in their usual order.
fn drawn_topics(found: &Discovery) -> Vec<usize> {
    let mut drawn: Vec<usize> = (0..found.topics.len()).collect();
    drawn.sort_by_key(|&at| std::cmp::Reverse(found.topics[at].posts));
    drawn.truncate(TOPICS_DRAWN);
    drawn.sort_unstable();
    drawn
}

fn only_largest(found: &Discovery, language: Language) -> Option<String> {
    (found.topics.len() > TOPICS_DRAWN).then(|| {
        say!(language, "Only the {TOPICS_DRAWN} largest are drawn.", "图中只画出最大的 {TOPICS_DRAWN} 个主题。")
    })
}

fn map(found: &Discovery, language: Language) -> Section {
    let introduction = say!(
        language,
        "Topics with similar words lie close, as far as a flat map allows. A circle's area follows its topic's \
         posts. The topics of a group share a colour and are joined by lines; one that stands alone is grey.",
        "用词相近的主题在图上相距较近（平面图只能近似反映）。圆的面积表示条数；同一组的主题颜色相同并以线相连，\
         单独成组的主题为灰色。",
    );
    let mut bubbles = Vec::new();
    for at in drawn_topics(found) {
        let topic = &found.topics[at];
        bubbles.push(Bubble {
            number: at + 1,
            label: topic.name.split('·').next().unwrap_or_default().into(),
            position: topic.position,
            size: topic.posts as f64,
            group: found.groups.iter().filter(|group| group.len() > 1).position(|group| group.contains(&at)),
        });
    }
    let caption = say!(language, "The topics, by number and first word", "主题分布图（标有编号和首个特征词）");
    Section::new(say!(language, "Map", "主题分布图"), introduction)
        .paragraph(only_largest(found, language))
        .chart(Chart { key: "topic-map", caption, plot: Plot::Map(bubbles) })
}

fn over_time(course: &Course, found: &Discovery, language: Language) -> Section {
    let period = language.pick(
        course.period.name(),
        match course.period {
            Period::Day => "天",
            Period::Week => "周",
            Period::Month => "月",
        },
    );
    let mut sentences = vec![say!(
        language,
        "Each topic's share of each {period}'s posts, by Beijing time. topics-over-time.csv has the counts.",
        "各主题在每{period}内容中的占比（北京时间）。具体条数见 topics-over-time.csv。",
    )];
    let undated = course.undated;
    if undated > 0 {
        sentences.push(say!(language, "Posts without a date: {undated}.", "另有 {undated} 条没有可识别的日期。"));
    }
    let dated: usize = course.periods.iter().map(|counts| counts.posts).sum();
    let drawn: Vec<&PeriodCounts> =
        course.periods.iter().filter(|counts| THIN_PERIOD * counts.posts * course.periods.len() >= dated).collect();
    let thin = course.periods.len() - drawn.len();
    if thin > 0 {
        sentences.push(say!(
            language,
            "Periods with too few posts to draw: {thin}.",
            "有 {thin} 个时段条数过少，未在图中画出。"
        ));
    }
    sentences.extend(only_largest(found, language));
    Section::new(say!(language, "Over time", "随时间的变化"), language.sentences(sentences)).chart(trends(
        &drawn,
        course.period,
        found,
        language,
    ))
}

/// None for a single period.
fn trends(drawn: &[&PeriodCounts], period: Period, found: &Discovery, language: Language) -> Option<Chart> {
    let [first, _, ..] = drawn else { return None };
    let axis = Axis::Time {
        places: drawn.iter().map(|counts| period.between(first.start, counts.start)).collect(),
        names: drawn.iter().map(|counts| period.group_of(counts.start)).collect(),
    };
    let totals = drawn.iter().map(|counts| Interval::exactly(counts.posts as f64)).collect();
    let mut panels = vec![Panel { title: say!(language, "All posts", "总条数"), values: totals, is_count: true }];
    for at in drawn_topics(found) {
        let values =
            drawn.iter().map(|counts| Interval::exactly(counts.by_topic[at] as f64 / counts.posts as f64)).collect();
        panels.push(Panel { title: numbered(found, at), values, is_count: false });
    }
    let caption =
        say!(language, "The topics over time. Each chart has its own scale.", "各主题占比的变化。各图刻度不同。");
    Some(Chart { key: "topics-over-time", caption, plot: Plot::Panels(Panels { axis, panels }) })
}

/// Too long for the page.
fn counts_sheet(course: &Course, found: &Discovery) -> Sheet {
    let mut rows = Vec::new();
    for counts in &course.periods {
        for (topic, &posts) in found.topics.iter().zip(&counts.by_topic) {
            rows.push(vec![
                Cell::Text(course.period.group_of(counts.start)),
                Cell::Text(topic.name.clone()),
                Cell::Number(posts.to_string()),
                Cell::Score(posts as f32 / counts.posts as f32),
            ]);
        }
    }
    Sheet {
        file: "topics-over-time.csv",
        columns: ["period", "topic", "posts", "share"].map(String::from).into(),
        rows,
    }
}

fn typical_posts(found: &Discovery, language: Language) -> Section {
    let topics = found
        .topics
        .iter()
        .map(|topic| (topic.name.as_str(), topic.typical_posts.iter().map(|post| post.text.as_str()).collect()));
    let introduction = say!(
        language,
        "For each topic, posts near its centre that differ from one another.",
        "每个主题列出最接近其中心且内容互不雷同的几条。",
    );
    typical_posts_section(topics.collect(), introduction, language)
}
