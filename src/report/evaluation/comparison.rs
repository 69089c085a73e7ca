//! Which method is best, and by more than chance?

use super::{Study, metric_rows};
use crate::experiment::{Interval, Outcome};
use crate::methods::{Method, Settings};
use crate::report::document::{Chart, Plot, Section, Table, Value, decimal, signed};
use crate::report::language::say;

const METHOD: [&str; 3] = ["method", "Method", "方法"];
const PARAMETERS: [&str; 3] = ["parameters", "Parameters", "参数"];
const SETTINGS_SHOWN: usize = 10;

type Differences<'a> = Vec<(&'a Settings, [Interval; 7])>;

impl Study<'_> {
    pub(super) fn comparison(&self) -> Section {
        let (language, differences) = (self.language, self.differences());
        let caption = match (self.compared.len() > 1, self.is_cross_validation()) {
            (true, true) => say!(
                language,
                "The methods on identical folds: mean ± sd, the best in bold",
                "各方法在相同数据划分上的结果（均值 ± 标准差，粗体为最优）",
            ),
            (true, false) => {
                say!(language, "The methods on the test rows, the best in bold", "各方法在测试集上的结果（粗体为最优）")
            }
            (false, _) => say!(language, "The model on the test rows", "模型在测试集上的结果"),
        };
        let rows = metric_rows(&self.compared, |outcome| {
            vec![self.name_cell(&outcome.settings), Value::Options(outcome.settings.options())]
        });
        let title = match self.compared.len() {
            1 => say!(language, "Results", "总体结果"),
            _ => say!(language, "The methods compared", "方法对比"),
        };
        Section::new(title, language.sentences([self.protocol(), self.verdict(&differences)]))
            .paragraph(self.twins())
            .table(self.metric_table("methods", caption, &[METHOD, PARAMETERS]).with_rows(rows))
            .chart(self.bars())
            .table(self.differences_table(&differences))
            .paragraph(self.glossary())
    }

    /// What `tune` tried.
    pub(super) fn search(&self) -> Option<Section> {
        let (language, search, outcomes) = (self.language, self.given.search.as_ref()?, self.given.outcomes);
        let (count, metric) = (outcomes.len(), language.metric(self.given.metric));
        let table = |key, caption, outcomes: &[Outcome]| {
            let first = |outcome: &Outcome| {
                vec![Value::Name(outcome.settings.method.name().into()), Value::Options(outcome.settings.options())]
            };
            self.metric_table(key, caption, &[METHOD, PARAMETERS]).with_rows(metric_rows(outcomes, first))
        };
        let on_test = search.tested.map(|tested| {
            let caption = say!(
                language,
                "The winner on the test rows, which took no part in the choice",
                "最优参数在测试集上的结果（测试集未参与选参）",
            );
            table("winner-on-test", caption, std::slice::from_ref(tested))
        });
        let introduction = say!(
            language,
            "Settings ranked by {metric}: {count}. The winner was chosen on these same folds, so its figures \
             on them are a little optimistic; a figure on separate test rows (--test) is not.",
            "共比较 {count} 组参数，按{metric}排序。最优参数正是在这些数据划分上选出的，其交叉验证结果会略偏乐观；\
             独立测试集（--test）上的结果没有这种偏差。",
        );
        let caption = say!(language, "The best settings", "排名靠前的参数组合");
        let best = table("best-settings", caption, &leading(outcomes));
        Some(Section::new(say!(language, "The search", "参数搜索"), introduction).table(on_test).table(best))
    }

    /// `mlknn` as published if it is there, else its best setting.
    fn baseline(&self) -> Option<&Outcome> {
        let mut all = self.compared.iter().filter(|outcome| outcome.settings.method == Method::MlKnn);
        all.clone().find(|outcome| outcome.settings == Settings::default_for(Method::MlKnn)).or_else(|| all.next())
    }

    fn differences(&self) -> Differences<'_> {
        let Some(baseline) = self.baseline() else { return Vec::new() };
        let others = self.compared.iter().filter(|outcome| outcome.settings != baseline.settings);
        others.map(|outcome| (&outcome.settings, self.plan.paired_differences(outcome, baseline))).collect()
    }

    fn differences_table(&self, differences: &Differences) -> Option<Table> {
        let baseline = self.name(&self.baseline()?.settings);
        let caption = say!(
            self.language,
            "Each method minus {baseline}, with a paired 95% confidence interval; bold where it excludes 0",
            "各方法与 {baseline} 的差值及配对 95% 置信区间（粗体表示区间不含 0）",
        );
        let rows = differences.iter().map(|(settings, intervals)| {
            std::iter::once(self.name_cell(settings)).chain(intervals.map(Value::Difference)).collect()
        });
        Some(self.metric_table("differences", caption, &[METHOD]).with_rows(rows))
    }

    fn bars(&self) -> Option<Chart> {
        let bar = |outcome: &Outcome| {
            let value = outcome.mean()[self.metric];
            (self.name(&outcome.settings), value, decimal(value))
        };
        let metric = self.language.metric(self.metric);
        (self.compared.len() > 1).then(|| Chart {
            key: "methods",
            caption: say!(self.language, "Each method's {metric}, best first", "各方法的{metric}（由优到劣）"),
            plot: Plot::Bars(self.compared.iter().map(bar).collect()),
        })
    }

    fn protocol(&self) -> String {
        let (folds, rows) = (self.plan.splits.len(), self.plan.truth.len());
        let (train, test) = (self.plan.splits[0].train.len(), self.plan.splits[0].test.len());
        match () {
            () if self.is_cross_validation() => say!(
                self.language,
                "{folds}-fold cross-validation of {rows} rows, stratified by label, with near copies kept in one fold.",
                "对 {rows} 条样本做 {folds} 折交叉验证，按标签分层，近似重复的样本归入同一折。",
            ),
            () if self.has_training() => say!(
                self.language,
                "Trained on {train} rows and measured on {test} test rows.",
                "用 {train} 条样本训练，在 {test} 条测试样本上评估。",
            ),
            () => say!(
                self.language,
                "A finished model, measured on {test} test rows.",
                "在 {test} 条测试样本上评估已训练好的模型。",
            ),
        }
    }

    fn verdict(&self, differences: &Differences) -> String {
        let (language, best) = (self.language, self.best());
        let (name, metric) = (self.name(&best.settings), language.metric(self.metric));
        let figure = best.figure(self.metric);
        let mut sentences = vec![match self.compared.len() {
            1 => say!(language, "Its {metric} is {figure}.", "其{metric}为 {figure}。"),
            _ => {
                say!(language, "The best {metric} is {figure}, from {name}.", "{metric}最优的是 {name}，为 {figure}。")
            }
        }];
        if let Some((settings, intervals)) = differences.iter().find(|(settings, _)| **settings == self.subject) {
            let (name, interval) = (self.name(settings), intervals[self.metric as usize]);
            let (gain, difference) = (interval.as_gain(self.metric), signed(interval.difference));
            let finding = match () {
                () if gain.low > 0.0 => language.pick("significantly better", "显著更优"),
                () if gain.high < 0.0 => language.pick("significantly worse", "显著更差"),
                () => language.pick("not shown to differ", "未见显著差异"),
            };
            sentences.push(say!(
                language,
                "Against mlknn, {name} is {finding} ({difference}).",
                "与 mlknn 相比，{name} {finding}（{difference}）。",
            ));
        }
        if let Some(tested) = self.given.search.as_ref().and_then(|search| search.tested) {
            let figure = tested.figure(self.metric);
            sentences.push(say!(
                language,
                "On the test rows the tuned setting gives {figure}.",
                "调参所得的参数在测试集上为 {figure}。",
            ));
        }
        language.sentences(sentences)
    }

    fn twins(&self) -> Option<String> {
        let twins = self.plan.twins.filter(|&twins| twins > 0)?;
        Some(say!(
            self.language,
            "Test rows with a near copy in training, which flatter the figures: {twins}.",
            "有 {twins} 条测试样本与训练样本近似重复，会使结果偏高。",
        ))
    }

    fn glossary(&self) -> String {
        let language = self.language;
        let metrics = say!(
            language,
            "↑ higher is better, ↓ lower is better. Hamming loss is the share of (row, label) pairs decided wrongly; \
             one-error, the share of rows whose top label is wrong; coverage, the rank of the last true label, minus 1; \
             ranking loss, the share of (true, false) label pairs in the wrong order; average precision, the share of \
             true labels among those ranked at or above each true one. n/a: the rows do not define the figure.",
            "↑ 表示越大越好，↓ 表示越小越好。汉明损失是判断错误的（样本，标签）对所占的比例；1-错误率是首位标签有误的样本比例；\
             覆盖率是排名最靠后的真实标签的名次减 1；排序损失是真实标签排在无关标签之后的标签对比例；\
             平均精度是截至每个真实标签的名次，真实标签所占比例的均值。n/a 表示该指标在这些样本上没有定义。",
        );
        let has_bml = self.compared.iter().any(|outcome| outcome.settings.method == Method::Bml);
        let bml = say!(
            language,
            "bml is a reconstruction: ML-KNN with the weight 1/k for the nearest neighbour.",
            "bml 是根据论文描述重建的方法，即最近邻权重固定为 1/k 的 ML-KNN。",
        );
        language.sentences([metrics].into_iter().chain(has_bml.then_some(bml)))
    }
}

/// With one training cluster t has no effect, so only its first value is listed.
fn leading(ranked: &[Outcome]) -> Vec<Outcome> {
    let repeats =
        |later: &Settings, earlier: &Settings| later.r == 1 && *earlier == Settings { t: earlier.t, ..later.clone() };
    let is_new = |(at, outcome): &(usize, &Outcome)| {
        !ranked[..*at].iter().any(|earlier| repeats(&outcome.settings, &earlier.settings))
    };
    ranked.iter().enumerate().filter(is_new).take(SETTINGS_SHOWN).map(|(_, outcome)| outcome.clone()).collect()
}
