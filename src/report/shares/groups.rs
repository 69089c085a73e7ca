//! The shares of each period or value, and where each topic peaks.

use super::{LONGEST_TABLE, SHARE, TAGGED, TOPICS_DRAWN, drawn_value, values_of, without_blank_shares};
use crate::report::document::{Axis, Chart, Panel, Panels, Plot, Section, Table, Value};
use crate::report::language::{Language, say};
use crate::report::tagging::{POSTS, TOPIC};
use crate::study::{Group, Interval, Period, Shares};
use crate::wording::excerpt;

const GROUP: [&str; 3] = ["group", "Group", "分组"];
const POST_CHARACTERS: usize = 90;
const VALUES_DRAWN: usize = 12;

pub fn trends(shares: &Shares, language: Language) -> Option<Section> {
    let by = excerpt(shares.by.as_ref()?, 30);
    let title = match shares.period {
        Some(Period::Day) => say!(language, "By day", "逐日变化"),
        Some(Period::Week) => say!(language, "By week", "逐周变化"),
        Some(Period::Month) => say!(language, "By month", "逐月变化"),
        None => say!(language, "By {by}", "按“{by}”分组"),
    };
    let drawn = groups_to_draw(shares);
    let (groups, shown) = (shares.groups.len(), drawn.len());
    let mut sentences = vec![say!(
        language,
        "Groups: {groups}. Every post is in exactly one.",
        "共 {groups} 组，每条内容恰好属于一组。"
    )];
    if shown < groups {
        let posts = shares.all.posts - drawn.iter().map(|group| group.posts).sum::<usize>();
        sentences.push(match shares.period {
            Some(_) => say!(
                language,
                "The charts show {shown}; {posts} posts are left out of them, as they have no date or are too few for \
                 their period. The tables have them all.",
                "图中画出 {shown} 组；另有 {posts} 条没有日期，或所在时段条数过少，只列在表中。",
            ),
            None => say!(
                language,
                "The charts show the {shown} largest. The tables have them all.",
                "图中画出条数最多的 {shown} 组，其余见表。"
            ),
        });
    }
    let section = Section::new(title, language.sentences(sentences));
    Some(
        section.chart(chart(shares, &drawn, language)).paragraph(shares.check.is_some().then(|| assumptions(language))),
    )
}

fn assumptions(language: Language) -> String {
    say!(
        language,
        "What a group's interval assumes. Few checked posts fall in any one group, so its share leans on the whole \
         check sample. That takes the model to err in the group roughly as it does overall. The interval allows for \
         some difference, and gives way to the group's own checked posts where they disagree, but it can miss an \
         event that the model fails to recognise in a group with few of them. Each interval stands alone: among \
         many, about one in twenty will miss, and the errors of one topic's groups tend to go the same way.",
        "分组区间的前提：落在单个组内的抽检样本很少，因此各组的占比要借助整个抽检样本来估计，前提是模型在该组的出错情况与总体\
         大致相同。区间已为一定程度的差异留出余地；本组抽检样本与总体推断明显不符时，以本组样本为主。但如果某组的抽检样本很少，\
         又恰好出现了模型识别不了的事件，区间仍可能偏离真值。每个区间单独成立：区间很多时，大约每二十个会有一个不含真值，\
         而且同一主题在各组的误差往往同向。",
    )
}

fn groups_to_draw(shares: &Shares) -> Vec<&Group> {
    let mut groups: Vec<&Group> = shares.groups.iter().collect();
    if shares.period.is_none() {
        let mut by_size = groups.clone();
        by_size.sort_by_key(|group| std::cmp::Reverse(group.posts));
        by_size.truncate(VALUES_DRAWN);
        groups.retain(|group| by_size.iter().any(|large| large.name == group.name));
        return groups;
    }
    groups.retain(|group| group.start.is_some());
    // A stray post is 100% of its day, and may be years from the others.
    let in_large_groups: usize =
        groups.iter().map(|group| group.posts).filter(|&posts| posts >= Group::FEW_POSTS).sum();
    if 2 * in_large_groups > groups.iter().map(|group| group.posts).sum() {
        groups.retain(|group| group.posts >= Group::FEW_POSTS);
    }
    groups
}

fn chart(shares: &Shares, groups: &[&Group], language: Language) -> Option<Chart> {
    let first = groups.first()?;
    let axis = match shares.period.zip(first.start) {
        Some((period, start)) => Axis::Time {
            places: groups.iter().filter_map(|group| group.start).map(|day| period.between(start, day)).collect(),
            names: groups.iter().map(|group| group.name.clone()).collect(),
        },
        None => Axis::Names(groups.iter().map(|group| group.name.clone()).collect()),
    };
    let posts = groups.iter().map(|group| Interval::exactly(group.posts as f64)).collect();
    let mut panels = vec![Panel { title: say!(language, "Number of posts", "条数"), values: posts, is_count: true }];
    for topic in shares.commonest_topics().into_iter().take(TOPICS_DRAWN) {
        let values = groups.iter().map(|group| drawn_value(&group.shares[topic])).collect();
        panels.push(Panel { title: shares.topics[topic].clone(), values, is_count: false });
    }
    let caption = match shares.check {
        Some(_) => say!(
            language,
            "The commonest topics' shares, with 95% intervals shaded. Each chart has its own scale.",
            "主要主题的校正占比，浅色部分为 95% 置信区间。各图刻度不同。",
        ),
        None => say!(
            language,
            "The commonest topics, by the model's tags. Each chart has its own scale.",
            "主要主题的模型标注占比。各图刻度不同。"
        ),
    };
    Some(Chart { key: "shares-by-group", caption, plot: Plot::Panels(Panels { axis, panels }) })
}

pub fn peaks(shares: &Shares, language: Language) -> Option<Section> {
    shares.by.as_ref()?;
    let title = say!(language, "Peaks", "高峰");
    if shares.peaks.is_empty() {
        return Some(Section::new(
            title,
            say!(language, "No topic stands out in any group.", "没有哪个主题在某一组中明显偏高。"),
        ));
    }
    let introduction = say!(
        language,
        "For each topic, the groups in which its share stands furthest above that of all the posts, with the words \
         that set those posts apart from the topic's others. Read the posts: a peak may also be something that the \
         model mistakes for the topic.",
        "每个主题列出其占比明显高于总体的几组，以及使这些内容有别于该主题其他内容的特征词。请结合正文判断：\
         高峰也可能来自模型的误判。",
    );
    let columns = [
        TOPIC,
        GROUP,
        TAGGED,
        SHARE,
        ["words", "Words", "特征词"],
        ["post", "Typical post", "典型内容"],
        ["other_post", "Another", "另一条"],
    ];
    let mut table = Table::new("peaks", say!(language, "Each topic's peaks", "各主题的高峰"), language, &columns);
    // With many topics, fewer peaks each, so that every topic is on the page.
    let peaks_each = (LONGEST_TABLE / shares.peaks.chunk_by(|a, b| a.topic == b.topic).count()).max(1);
    for topic in shares.commonest_topics() {
        for peak in shares.peaks.iter().filter(|peak| peak.topic == topic).take(peaks_each) {
            let mut row = share_row(shares, &shares.groups[peak.group], topic);
            row.push(Value::Words(peak.words.join(" ")));
            row.extend([0, 1].map(|at| {
                Value::Prose(peak.posts.get(at).map_or(String::new(), |post| excerpt(post, POST_CHARACTERS)))
            }));
            table.rows.push(row);
        }
    }
    Some(Section::new(title, introduction).table(without_blank_shares(table, shares)))
}

pub fn figures(shares: &Shares, language: Language) -> Option<Section> {
    shares.by.as_ref()?;
    let columns = [GROUP, POSTS, ["copies", "Near copies", "近似重复"], ["checked", "Checked", "抽检条数"]];
    let sizes = Table::new("groups", say!(language, "The groups", "各组的条数"), language, &columns).with_rows(
        shares.groups.iter().map(|group| {
            let counts = [group.posts, group.copies, group.checked].map(Value::Count);
            [Value::Name(group.name.clone())].into_iter().chain(counts).collect()
        }),
    );
    let caption = say!(language, "Each topic's share in each group", "各主题在各组的占比");
    let mut table = Table::new("shares-by-group", caption, language, &[TOPIC, GROUP, TAGGED, SHARE]);
    for topic in shares.commonest_topics() {
        table.rows.extend(shares.groups.iter().map(|group| share_row(shares, group, topic)));
    }
    let introduction = say!(language, "The figures behind the charts.", "以下是各图所依据的数据。");
    let sizes = if shares.check.is_some() { sizes } else { sizes.without_column("checked") };
    Some(
        Section::new(say!(language, "The groups in figures", "分组数据"), introduction)
            .table(sizes)
            .table(without_blank_shares(table, shares)),
    )
}

fn share_row(shares: &Shares, group: &Group, topic: usize) -> Vec<Value> {
    let names = [&shares.topics[topic], &group.name].map(|name| Value::Name(name.clone()));
    names.into_iter().chain(values_of(&group.shares[topic])).collect()
}
