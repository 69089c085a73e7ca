//! What do `aml`'s parameters do? The paper's two tables: a against c, and r against t.

use super::{Study, metric_rows};
use crate::error::Result;
use crate::experiment::{Outcome, Run, surface};
use crate::methods::Settings;
use crate::progress::Progress;
use crate::report::document::{Chart, HeatMap, Plot, Section, Value};
use crate::report::language::say;

/// Two parameters that vary while the others stay.
struct Slice {
    key: &'static str,
    names: [&'static str; 2],
    values: fn(&Settings) -> [f64; 2],
    meaning: String,
}

impl Study<'_> {
    pub(super) fn parameter_effects(&self, progress: &Progress) -> Result<Vec<Section>> {
        let (centre, rows) = (self.aml(), self.plan.fewest_training_rows());
        if centre.r > rows {
            return Ok(Vec::new());
        }
        let grids = surface(&centre, self.given.choices, rows)?;
        progress.start("varying a, c, r and t", 0);
        let outcomes = self.plan.run(&grids.concat(), Run::default(), &Progress::default())?;
        let (weights, clusters) = outcomes.split_at(grids[0].len());
        let Settings { k, a, c, r, t, .. } = centre;
        let of_weights = Slice {
            key: "effect-of-a-c",
            names: ["a", "c"],
            values: |settings| [settings.a, settings.c],
            meaning: say!(
                self.language,
                "In aml the nearest neighbour, at distance d, weighs a · exp(−d² / 2c²). Here k = {k}, r = {r} and t = {t}.",
                "在 aml 中，距离为 d 的最近邻所占权重为 a · exp(−d² / 2c²)。此处固定 k = {k}，r = {r}，t = {t}。",
            ),
        };
        let of_clusters = Slice {
            key: "effect-of-r-t",
            names: ["r", "t"],
            values: |settings| [settings.r as f64, settings.t as f64],
            meaning: say!(
                self.language,
                "aml splits the training rows into r clusters and the rows to tag into t; with r = 1, t has no \
                 effect. Here k = {k}, a = {a} and c = {c}.",
                "aml 把训练样本聚为 r 个簇，把待标注样本聚为 t 个簇；r = 1 时 t 不起作用。此处固定 k = {k}，a = {a}，c = {c}。",
            ),
        };
        Ok(vec![self.effect(of_weights, weights), self.effect(of_clusters, clusters)])
    }

    fn effect(&self, slice: Slice, outcomes: &[Outcome]) -> Section {
        let (language, [first, second], metric) = (self.language, slice.names, self.language.metric(self.metric));
        let caution = (!self.is_cross_validation()).then(|| {
            say!(
                language,
                "These figures describe the test rows and must not be used to choose parameters; weitag tune chooses \
                 on the training rows alone.",
                "以下结果来自测试集，只作描述，不可据此选择参数；选参请用 weitag tune，它只使用训练集。",
            )
        });
        let chart = Chart {
            key: slice.key,
            caption: say!(
                language,
                "aml's {metric} by {first} and {second}; darker is better",
                "不同 {first}、{second} 取值下 aml 的{metric}（颜色越深越好）",
            ),
            plot: Plot::HeatMap(self.heat_map(&slice, outcomes)),
        };
        let caption = say!(
            language,
            "aml by {first} and {second}, the best in bold",
            "不同 {first}、{second} 取值下 aml 的结果（粗体为最优）",
        );
        let rows = metric_rows(outcomes, |outcome| (slice.values)(&outcome.settings).map(Value::Parameter).into());
        let title = say!(language, "The effect of {first} and {second}", "参数 {first}、{second} 的影响");
        Section::new(title, slice.meaning)
            .paragraph(caution)
            .chart(chart)
            .table(self.metric_table(slice.key, caption, &[[first; 3], [second; 3]]).with_rows(rows))
    }

    /// In `outcomes` the second parameter varies fastest.
    fn heat_map(&self, slice: &Slice, outcomes: &[Outcome]) -> HeatMap {
        let value = |outcome: &Outcome, axis: usize| (slice.values)(&outcome.settings)[axis];
        let name = |outcome: &Outcome, axis: usize| format!("{} = {}", slice.names[axis], value(outcome, axis));
        let width = outcomes.iter().take_while(|outcome| value(outcome, 0) == value(&outcomes[0], 0)).count();
        HeatMap {
            rows: outcomes.iter().step_by(width).map(|outcome| name(outcome, 0)).collect(),
            columns: outcomes[..width].iter().map(|outcome| name(outcome, 1)).collect(),
            values: outcomes.iter().map(|outcome| outcome.mean()[self.metric]).collect(),
            higher_is_better: self.metric.higher_is_better(),
        }
    }
}
