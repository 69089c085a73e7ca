//! A paragraph on how the shares were had, for a thesis, and the works that it cites.

use crate::model::Model;
use crate::report::document::Section;
use crate::report::language::{Language, say};
use crate::report::references::{FAY_AND_HERRIOT, PPI, WILSON};
use crate::study::{CheckSummary, Period, Shares};

pub fn section(shares: &Shares, model: &Model, language: Language) -> Section {
    let mut sentences = vec![tagging(shares, model, language), copies(shares, language)];
    sentences.extend(shares.period.map(|period| dates(period, language)));
    let title = say!(language, "Method", "研究方法");
    let Some(check) = &shares.check else {
        sentences.push(say!(
            language,
            "A topic's share is the part of the posts that carry its tag; it was not corrected for the model's errors.",
            "主题占比为带有该主题标签的条目所占的比例，未对模型误差作校正。",
        ));
        return Section::new(title, language.sentences(sentences));
    };
    sentences.push(sample(check, language));
    sentences.extend(overlap(check, language));
    sentences.extend(accuracy(check, language));
    sentences.push(estimator(language));
    let has_groups = !shares.groups.is_empty();
    sentences.extend(has_groups.then(|| group_estimator(language)));
    let to_add = say!(
        language,
        "Add who labelled the check sample, and by what rules: the intervals take its labels to be right, and are \
         about these posts, not about posts that the crawl missed.",
        "请补充说明抽检样本由谁、依据什么规则标注：区间以这些标注正确为前提，且只针对已采集的内容，不涵盖未被采集到的部分。",
    );
    Section::new(title, language.sentences(sentences))
        .paragraph(PPI.to_owned())
        .paragraph(has_groups.then(|| FAY_AND_HERRIOT.to_owned()))
        .paragraph(WILSON.to_owned())
        .paragraph(to_add)
}

fn tagging(shares: &Shares, model: &Model, language: Language) -> String {
    let (posts, topics) = (shares.all.posts, shares.topics.len());
    let (version, method) = (env!("CARGO_PKG_VERSION"), model.parameters().method());
    say!(
        language,
        "We scored {posts} posts on {topics} topics with a multi-label classifier (weitag {version}, method {method}).",
        "本研究使用多标签分类器（weitag {version}，{method} 方法）计算 {posts} 条内容在 {topics} 个主题上的得分。",
    )
}

fn copies(shares: &Shares, language: Language) -> String {
    let copies = shares.all.copies;
    let fate = match shares.copies_once {
        true => language.pick("had been removed", "已事先剔除"),
        false => language.pick("were kept", "予以保留"),
    };
    say!(
        language,
        "Near copies of earlier posts ({copies}; an estimated Jaccard similarity of character 3-grams of 0.8 or more) {fate}.",
        "近似重复的内容（字符三元组的 Jaccard 相似度估计值不低于 0.8）共 {copies} 条，{fate}。",
    )
}

fn dates(period: Period, language: Language) -> String {
    let period = match period {
        Period::Day => language.pick("day", "日"),
        Period::Week => language.pick("week, from Monday to Sunday", "周（周一至周日）"),
        Period::Month => language.pick("month", "月"),
    };
    say!(language, "Posts were grouped by {period}, in Beijing time.", "内容依发布时间（北京时间）按{period}分组。")
}

fn sample(check: &CheckSummary, language: Language) -> String {
    let CheckSummary { drawn, labelled, .. } = *check;
    match (check.has_tickets, labelled == drawn) {
        (true, true) => say!(
            language,
            "A simple random sample of {drawn} posts was labelled on a sheet that showed none of the classifier's output.",
            "以简单随机抽样抽取 {drawn} 条作为抽检样本，在不显示模型结果的表格中进行标注。",
        ),
        (true, false) => say!(
            language,
            "Of a simple random sample of {drawn} posts, {labelled} were labelled, on a sheet that showed none of the \
             classifier's output.",
            "以简单随机抽样抽取 {drawn} 条作为抽检样本，在不显示模型结果的表格中标注了其中 {labelled} 条。",
        ),
        (false, _) => say!(
            language,
            "A sample of {labelled} posts, which is taken to be a simple random one, was labelled.",
            "标注 {labelled} 条作为抽检样本，并假定其为简单随机样本。",
        ),
    }
}

fn overlap(check: &CheckSummary, language: Language) -> Option<String> {
    let known = check.trained_on.filter(|&known| known > 0)?;
    Some(say!(
        language,
        "The classifier had been trained on the labels of {known} of them; these were weighted to no more than their \
         share of all posts, and left out of the accuracy.",
        "其中 {known} 条的标签曾用于训练，其权重不超过此类内容在总体中的比例，且不参与准确性的计算。",
    ))
}

fn accuracy(check: &CheckSummary, language: Language) -> Option<String> {
    let f1 = check.accuracy.as_ref()?.overall.f1;
    let (value, low, high) = (f1.value, f1.low, f1.high);
    value.is_finite().then(|| {
        say!(
            language,
            "On this sample the classifier's micro-F1 was {value:.2} (95% CI {low:.2} to {high:.2}).",
            "分类器在抽检样本上的微平均 F1 为 {value:.2}（95% 置信区间 {low:.2}～{high:.2}）。",
        )
    })
}

fn estimator(language: Language) -> String {
    say!(
        language,
        "Each topic's share was estimated by prediction-powered inference (Angelopoulos et al., 2023): its share in \
         the sample, plus the difference between the mean score of all posts and that of the sample, times the \
         regression slope of label on score. The 95% intervals are Wilson (1927) intervals at the estimator's \
         effective sample size, with a finite population correction, and a Poisson bound for very rare topics.",
        "各主题的占比采用预测驱动推断（prediction-powered inference；Angelopoulos et al., 2023）估计：以样本中的占比为基础，\
         加上总体与样本的平均得分之差乘以标签对得分的回归斜率。95% 置信区间为按有效样本量计算的 Wilson（1927）区间，\
         并作有限总体校正；对极少见的主题改用泊松界。",
    )
}

fn group_estimator(language: Language) -> String {
    say!(
        language,
        "A group's share is a composite estimate in the manner of Fay and Herriot (1979): it weighs the estimate from \
         the group's own checked posts against the one that its mean score implies, which assumes that the \
         classifier errs in the group roughly as it does overall.",
        "各组的占比参照 Fay 与 Herriot（1979）的思路作复合估计，即对本组抽检样本给出的估计与由本组平均得分推得的估计加权平均；\
         后者假定分类器在该组的误差与总体大致相同。",
    )
}
