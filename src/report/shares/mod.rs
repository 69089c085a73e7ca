//! The report of `shares`: how much of the talk each topic has, how that moved, and how sure it is.

mod groups;
mod methods;

use super::Provenance;
use super::document::{Axis, Chart, Document, LONGEST_TABLE, Panel, Panels, Plot, Section, Table, Value};
use super::language::{Language, say};
use super::tagging::TOPIC;
use crate::metrics::Interval;
use crate::model::Model;
use crate::study::{CheckSummary, Share, Shares, TagAccuracy};

const TAGGED: [&str; 3] = ["tagged", "Tagged", "模型标注占比"];
const SHARE: [&str; 3] = ["share", "Share", "校正占比"];
/// The charts have only the commonest topics.
const TOPICS_DRAWN: usize = 23;

impl Document {
    /// The report on the shares that `model` gave: their intervals, trends and peaks, the accuracy on the check
    /// sample, and a paragraph on the method.
    pub fn of_shares(shares: &Shares, model: &Model, language: Language, provenance: &Provenance) -> Self {
        let mut sections = vec![overall(shares, language)];
        sections.extend(groups::trends(shares, language));
        sections.extend(groups::peaks(shares, language));
        sections.extend(shares.check.as_ref().and_then(|check| accuracy(check, shares, language)));
        sections.push(methods::section(shares, model, language));
        sections.extend(groups::figures(shares, language));
        sections.push(provenance.section(language, model.parameters(), model.seed()));
        Self { language, title: say!(language, "Topic shares", "主题占比报告"), sections, sheet: None }
    }
}

fn overall(shares: &Shares, language: Language) -> Section {
    let order = shares.commonest_topics();
    let mut table =
        Table::new("shares", say!(language, "Each topic's share", "各主题的占比"), language, &[TOPIC, TAGGED, SHARE]);
    for &topic in &order {
        let [tagged, corrected] = values_of(&shares.all.shares[topic]);
        table.rows.push(vec![Value::Name(shares.topics[topic].clone()), tagged, corrected]);
    }
    let title = say!(language, "All the posts", "总体占比");
    Section::new(title, language.sentences([what_was_counted(shares, language), how_sure(shares, language)]))
        .chart(overall_chart(shares, &order[..order.len().min(TOPICS_DRAWN)], language))
        .table(without_blank_shares(table, shares).main())
}

fn what_was_counted(shares: &Shares, language: Language) -> String {
    let (posts, without_text, copies) = (shares.all.posts, shares.all.without_text, shares.all.copies);
    let of_copies = match shares.copies_once {
        true => say!(
            language,
            "Another {copies} were near copies of these, and are left out.",
            "另有 {copies} 条与之近似重复，未计入。"
        ),
        false => {
            let part = Value::share(copies, posts).text();
            say!(
                language,
                "Near copies of earlier posts, such as reposts, are counted too: {copies} ({part}).",
                "转发等近似重复的内容共 {copies} 条（{part}），均已计入。",
            )
        }
    };
    language.sentences([
        say!(
            language,
            "Posts counted: {posts}, of which {without_text} without text.",
            "共统计 {posts} 条，其中 {without_text} 条没有有效文本。"
        ),
        of_copies,
        say!(
            language,
            "A post may have several topics or none, so the shares need not add up to 100%.",
            "一条可以有多个主题，也可以没有主题，因此占比之和不一定是 100%。",
        ),
    ])
}

fn how_sure(shares: &Shares, language: Language) -> String {
    let Some(CheckSummary { labelled, drawn, .. }) = shares.check else {
        return say!(
            language,
            "No check sample was given, so these shares count the model's tags, mistakes included, and have no \
             intervals. Labelling a sheet from weitag sample, and giving it as --check, corrects them.",
            "本次没有提供抽检样本，以下占比直接统计模型的标注，其中难免有误判，也没有置信区间。\
             用 weitag sample 抽取样本，标注后以 --check 传入，即可校正。",
        );
    };
    let corrected = say!(
        language,
        "“Tagged” counts the model's tags. “Share” corrects that by a check sample of {labelled} posts, and is the \
         figure to report; its 95% interval is in brackets.",
        "“模型标注占比”直接统计模型的标注；“校正占比”依据 {labelled} 条抽检样本作了校正，方括号内为其 95% 置信区间。引用时请以校正占比为准。",
    );
    let partly = say!(
        language,
        "Only {labelled} of the {drawn} posts drawn were labelled, which widens the intervals; they hold only if no \
         post was skipped for what it says.",
        "抽出的 {drawn} 条中只标注了 {labelled} 条，区间因此变宽；只有未标注的条目并非因内容而被跳过，区间才成立。",
    );
    language.sentences([corrected].into_iter().chain((labelled < drawn).then_some(partly)))
}

fn overall_chart(shares: &Shares, topics: &[usize], language: Language) -> Chart {
    let names = topics.iter().map(|&topic| shares.topics[topic].clone());
    let values = topics.iter().map(|&topic| drawn_value(&shares.all.shares[topic]));
    if shares.check.is_none() {
        let bars = names.zip(values).map(|(name, share)| (name, share.value, Value::Share(share.value).text()));
        let caption = say!(language, "The commonest topics, by the model's tags", "主要主题的模型标注占比");
        return Chart { key: "shares", caption, plot: Plot::Bars(bars.collect()) };
    }
    let panel = Panel {
        title: say!(language, "Share of all posts", "占全部内容的比例"),
        values: values.collect(),
        is_count: false,
    };
    let caption =
        say!(language, "The commonest topics' shares, with 95% intervals", "主要主题的校正占比及 95% 置信区间");
    Chart {
        key: "shares",
        caption,
        plot: Plot::Panels(Panels { axis: Axis::Names(names.collect()), panels: vec![panel] }),
    }
}

fn accuracy(check: &CheckSummary, shares: &Shares, language: Language) -> Option<Section> {
    let accuracy = check.accuracy.as_ref()?;
    let posts = check.labelled - check.trained_on.unwrap_or(0);
    let introduction = say!(
        language,
        "How well the tags fit the labels of {posts} checked posts, with 95% intervals. Precision is the part of a \
         topic's tags that are right, and recall the part of its posts that get the tag. The shares of all the posts \
         do not depend on these being high: a weaker model only widens their intervals.",
        "下表是模型在 {posts} 条抽检样本上的表现及 95% 置信区间。精确率指模型标出的条目中正确的比例，召回率指该主题的条目中\
         被模型标出的比例。总体校正占比并不要求模型很准：模型较弱，只会使区间变宽。",
    );
    let columns = [
        TOPIC,
        ["labelled", "Labelled", "抽检条数"],
        ["precision", "Precision", "精确率"],
        ["recall", "Recall", "召回率"],
        ["f1", "F1", "F1"],
    ];
    let caption = say!(language, "Accuracy on the check sample", "抽检样本上的准确性");
    let mut table = Table::new("accuracy", caption, language, &columns).main();
    let all = Value::Term { key: "all".into(), shown: say!(language, "All topics", "全部主题") };
    table.rows.push(accuracy_row(all, &accuracy.overall));
    for topic in shares.commonest_topics().into_iter().map(|topic| &shares.topics[topic]) {
        if let Some(own) = accuracy.by_label.iter().find(|own| own.label == *topic) {
            table.rows.push(accuracy_row(Value::Name(topic.clone()), &own.accuracy));
        }
    }
    Some(Section::new(say!(language, "Accuracy", "标注准确性"), introduction).table(table))
}

fn accuracy_row(name: Value, accuracy: &TagAccuracy) -> Vec<Value> {
    let figures = [accuracy.precision, accuracy.recall, accuracy.f1].map(Value::Percentage);
    [name, Value::Count(accuracy.labelled)].into_iter().chain(figures).collect()
}

/// The corrected share, or else the tagged one with an interval of no width.
fn drawn_value(share: &Share) -> Interval {
    share.corrected.unwrap_or(Interval::exactly(share.tagged))
}

/// For the columns [`TAGGED`] and [`SHARE`].
fn values_of(share: &Share) -> [Value; 2] {
    [Value::Share(share.tagged), Value::Percentage(drawn_value(share))]
}

fn without_blank_shares(table: Table, shares: &Shares) -> Table {
    if shares.check.is_some() { table } else { table.without_column(SHARE[0]) }
}
