//! Which labels are rare, which are hard, and which are taken for one another?

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Study;
use crate::dataset::label_counts;
use crate::folds::pick;
use crate::metrics::Tally;
use crate::report::document::{Section, Table, Value};
use crate::report::language::say;

const LABEL: [&str; 3] = ["label", "Label", "标签"];
const ROWS: [&str; 3] = ["rows", "Rows", "样本数"];
const CONFUSIONS_SHOWN: usize = 15;

impl Study<'_> {
    pub(super) fn data_by_label(&self) -> Section {
        let (language, plan) = (self.language, self.plan);
        let (rows, labels) = (plan.truth.len(), plan.labels.len());
        let counts = label_counts(&plan.truth, labels);
        let in_test = label_counts(&pick(&plan.truth, &plan.splits[0].test), labels);
        let per_row = f64::from(counts.iter().sum::<u32>()) / rows as f64;
        let several = plan.truth.iter().filter(|set| set.len() > 1).count();
        let none = plan.truth.iter().filter(|set| set.is_empty()).count();
        let introduction = say!(
            language,
            "Rows: {rows}. Labels: {labels}, on average {per_row:.2} to a row. Rows with several labels: {several}; \
             with no topic: {none}.",
            "共 {rows} 条样本、{labels} 个标签，平均每条 {per_row:.2} 个标签；其中多标签样本 {several} 条，无主题样本 {none} 条。",
        );
        let mut order: Vec<usize> = (0..labels).collect();
        order.sort_by_key(|&label| Reverse(counts[label]));
        let row = |label: usize| {
            let (all, test) = (counts[label] as usize, in_test[label] as usize);
            let [train, test, both] = [all - test, test, all].map(Value::Count);
            vec![self.label(label), train, test, both, Value::share(all, rows)]
        };
        let columns =
            [LABEL, ["training", "Training", "训练集"], ["test", "Test", "测试集"], ROWS, ["share", "Share", "占比"]];
        let caption = say!(language, "The rows that have each label", "各标签的样本分布");
        let mut table = Table::new("data-by-label", caption, language, &columns).with_rows(order.into_iter().map(row));
        if self.is_cross_validation() || !self.has_training() {
            table = table.without_column("training").without_column("test");
        }
        Section::new(say!(language, "The data", "数据概况"), introduction).table(table.main())
    }

    pub(super) fn results_by_label(&self) -> Section {
        let (language, name) = (self.language, self.name(&self.subject));
        let mut tally = Tally::new(self.plan.labels.len());
        for (row, scores, tags) in self.plan.results(self.subject_outcome()) {
            tally.add(scores, tags, &self.plan.truth[row]);
        }
        let mut labels: Vec<_> = tally.by_label.into_iter().enumerate().collect();
        labels.retain(|(_, counts)| counts.actual + counts.predicted > 0);
        labels.sort_by(|(_, a), (_, b)| a.f1().total_cmp(&b.f1()).then(b.actual.cmp(&a.actual)));
        let rows = labels.into_iter().map(|(label, counts)| {
            let [precision, recall, f1] = [counts.precision(), counts.recall(), counts.f1()].map(Value::figure);
            vec![self.label(label), Value::Count(counts.actual as usize), precision, recall, f1]
        });
        let introduction = say!(
            language,
            "Low recall means that a label is missed, which more examples of it often cure. Low precision means that \
             it is given to rows that lack it.",
            "召回率低，说明该标签常被漏标，补充它的样本往往有效；精确率低，说明它常被错标到其他样本上。",
        );
        let caption = say!(
            language,
            "Each label under {name}, over all measured rows, weakest first",
            "{name} 在各标签上的结果（汇总全部受测样本，按 F1 由低到高排列）",
        );
        let columns =
            [LABEL, ROWS, ["precision", "Precision", "精确率"], ["recall", "Recall", "召回率"], ["f1", "F1", "F1"]];
        Section::new(say!(language, "Results by label", "各标签的结果"), introduction)
            .table(Table::new("results-by-label", caption, language, &columns).with_rows(rows).main())
    }

    pub(super) fn confusions(&self) -> Section {
        let (language, name) = (self.language, self.name(&self.subject));
        let (mut pairs, mut actual) = (BTreeMap::<(u32, u32), usize>::new(), vec![0; self.plan.labels.len()]);
        for (row, _, tags) in self.plan.results(self.subject_outcome()) {
            let truth = &self.plan.truth[row];
            truth.iter().for_each(|&label| actual[label as usize] += 1);
            for &missed in truth.iter().filter(|label| !tags.contains(label)) {
                for &given in tags.iter().filter(|tag| !truth.contains(tag)) {
                    *pairs.entry((missed, given)).or_default() += 1;
                }
            }
        }
        let mut pairs: Vec<_> = pairs.into_iter().collect();
        pairs.sort_by_key(|&(_, count)| Reverse(count));
        let introduction = if pairs.is_empty() {
            say!(
                language,
                "In no row did {name} give one label in place of another.",
                "{name} 没有把任何标签错标成另一个标签。"
            )
        } else {
            say!(
                language,
                "These are rows where {name} missed a true label and gave a wrong one. Labels that are confused in \
                 both directions may need a sharper definition, or merging.",
                "下表统计 {name} 漏掉某个真实标签、同时给出某个错误标签的样本。两个标签若经常互相混淆，可考虑明确其界限或将其合并。",
            )
        };
        let rows = pairs.into_iter().take(CONFUSIONS_SHOWN).map(|((missed, given), count)| {
            let share = Value::share(count, actual[missed as usize]);
            vec![self.label(missed as usize), self.label(given as usize), Value::Count(count), share]
        });
        let columns = [
            ["missed", "True label", "真实标签"],
            ["given", "Taken for", "错标为"],
            ROWS,
            ["share", "Of the true label", "占真实标签"],
        ];
        let caption = say!(language, "The commonest confusions", "最常见的混淆");
        Section::new(say!(language, "Confused labels", "易混淆的标签"), introduction)
            .table(Table::new("confusions", caption, language, &columns).with_rows(rows))
    }

    fn label(&self, label: usize) -> Value {
        Value::Name(self.plan.labels[label].clone())
    }
}
