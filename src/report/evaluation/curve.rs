//! Would more labelled rows help?

use super::{Study, metric_rows};
use crate::error::Result;
use crate::experiment::{CurvePoint, Outcome};
use crate::progress::Progress;
use crate::report::document::{Chart, Plot, Section, Value, signed};
use crate::report::language::say;

/// Doubling the rows for less than this share of the figure is hardly worth the work.
const WORTHWHILE_GAIN: f64 = 0.01;

impl Study<'_> {
    pub(super) fn learning_curve(&self, progress: &Progress) -> Result<Section> {
        let (language, name, metric) =
            (self.language, self.name(&self.best().settings), self.language.metric(self.metric));
        let title = say!(language, "Learning curve", "学习曲线");
        let points = self.plan.learning_curve(self.best(), progress)?;
        let [.., half, whole] = &points[..] else {
            let too_few = say!(
                language,
                "There are too few rows to draw a curve. More labelled rows would almost certainly help.",
                "样本太少，无法绘制学习曲线。增加标注样本几乎肯定会有帮助。",
            );
            return Ok(Section::new(title, too_few));
        };
        let chart = Chart {
            key: "learning-curve",
            caption: say!(
                language,
                "The {metric} of {name} as the rows double",
                "训练样本逐次翻倍时 {name} 的{metric}"
            ),
            plot: Plot::Line {
                x_title: say!(language, "Training rows", "训练样本数"),
                points: points.iter().map(|point| (point.training_rows, point.outcome.mean()[self.metric])).collect(),
            },
        };
        let outcomes: Vec<Outcome> = points.iter().map(|point| point.outcome.clone()).collect();
        let mut rows = metric_rows(&outcomes, |_| Vec::new());
        rows.iter_mut().zip(&points).for_each(|(row, point)| row.insert(0, Value::Count(point.training_rows)));
        let caption = say!(language, "{name} trained on part of the rows", "{name} 在不同训练样本量下的结果");
        let table = self.metric_table("learning-curve", caption, &[["training_rows", "Training rows", "训练样本数"]]);
        Ok(Section::new(title, self.advice(half, whole)).chart(chart).table(table.with_rows(rows)))
    }

    /// Judges by the last doubling; the next usually gives somewhat less.
    fn advice(&self, half: &CurvePoint, whole: &CurvePoint) -> String {
        let language = self.language;
        let interval = self.plan.paired_differences(&whole.outcome, &half.outcome)[self.metric as usize];
        let (gain, worthwhile) = (interval.as_gain(self.metric), WORTHWHILE_GAIN * whole.outcome.mean()[self.metric]);
        let verdict = if gain.low > 0.0 && gain.difference >= worthwhile {
            say!(language, "More labelled rows would probably help.", "继续增加标注样本很可能有帮助。")
        } else if gain.low > 0.0 || gain.high <= worthwhile {
            say!(
                language,
                "More labelled rows would help little; correcting the present ones may do more.",
                "继续增加标注样本的收益不大，订正现有标注可能更有效。",
            )
        } else {
            say!(
                language,
                "These rows cannot tell whether more labels would help.",
                "现有数据还不足以判断增加标注样本是否有帮助。",
            )
        };
        let (from, to, metric) = (half.training_rows, whole.training_rows, language.metric(self.metric));
        let [change, low, high] = [interval.difference, interval.low, interval.high].map(signed);
        let evidence = say!(
            language,
            "Going from {from} to {to} training rows changed {metric} by {change} (95% interval {low} to {high}).",
            "训练样本从 {from} 条增至 {to} 条，{metric}的变化为 {change}（95% 置信区间 {low} 至 {high}）。",
        );
        language.sentences([verdict, evidence])
    }
}
