//! The report of `eval` and `tune`: one file for each question that it answers.

mod agreement;
mod clusters;
mod comparison;
mod curve;
mod labels;
mod methods;
mod mislabels;
mod opening;
mod parameters;
mod search;

use super::Provenance;
use super::document::{Column, Document, Table, Value};
use super::language::{Language, say};
use super::references::{COHEN, reference_list};
use crate::files::Dataset;
use crate::methods::Parameters;
use crate::study::{Agreement, Findings, Interval, Metric, Outcome, Protocol};

const METHOD: [&str; 3] = ["method", "Method", "方法"];
const PARAMETERS: [&str; 3] = ["parameters", "Parameters", "参数"];
const LABEL: [&str; 3] = ["label", "Label", "标签"];

impl Document {
    /// The report on an evaluation or a search. `measured` has the rows that were tested, to show and give
    /// back those that may be mislabelled. With two coders, it was the first's sheet.
    pub fn of_findings(
        findings: &Findings,
        measured: &Dataset,
        coders: Option<&Agreement>,
        language: Language,
        provenance: &Provenance,
    ) -> Self {
        let writer = Writer { findings, language };
        let mut sections = vec![writer.comparison()];
        sections.extend(writer.search());
        sections.extend(writer.parameter_effects());
        sections.push(writer.data_by_label());
        sections.extend(coders.map(|coders| agreement::section(coders, language).paragraph(agreement::role(language))));
        sections.extend([writer.results_by_label(), writer.confusions()]);
        sections.extend(writer.clusters());
        sections.extend(writer.learning_curve());
        let (mislabels, sheet) = writer.mislabels(measured);
        sections.extend([mislabels, writer.methods(), writer.references(coders.is_some())]);
        sections.push(provenance.section(language, &findings.subject, findings.seed));
        let title = match findings.tuning {
            Some(_) => say!(language, "Tuning report", "调参报告"),
            None => say!(language, "Evaluation report", "评估报告"),
        };
        Self { language, title, sections, sheet: Some(sheet) }
    }

    /// The report on two coders alone.
    pub fn of_agreement(coders: &Agreement, language: Language, provenance: &Provenance) -> Self {
        let sections = vec![
            agreement::section(coders, language),
            reference_list(language, &[COHEN.into()]),
            provenance.section_for(language, "Cohen's kappa".into(), 0),
        ];
        Self { language, title: say!(language, "Agreement report", "编码者间信度报告"), sections, sheet: None }
    }
}

/// Puts findings into words. Each file adds its sections.
#[derive(Clone, Copy)]
struct Writer<'a> {
    findings: &'a Findings,
    language: Language,
}

impl Writer<'_> {
    fn is_cross_validation(&self) -> bool {
        self.findings.design.protocol == Protocol::CrossValidation
    }

    fn best(&self) -> &Parameters {
        &self.findings.compared[0].outcome.parameters
    }

    /// Its method, and whatever tells it from the other settings of that method.
    fn name(&self, parameters: &Parameters) -> String {
        let (findings, method) = (self.findings, parameters.method());
        if findings.tuning.is_some() && *parameters == findings.subject {
            return say!(self.language, "{method} (tuned)", "{method}（调参后）");
        }
        let all = findings.compared.iter().map(|compared| &compared.outcome.parameters);
        let siblings: Vec<&Parameters> = all.filter(|other| other.method() == method).collect();
        match siblings.iter().position(|&other| other == parameters) {
            Some(at) if findings.tuning.is_none() && siblings.len() > 1 => format!("{method} ({})", at + 1),
            _ => method.to_string(),
        }
    }

    fn name_cell(&self, parameters: &Parameters) -> Value {
        Value::Term { key: Self { language: Language::En, ..*self }.name(parameters), shown: self.name(parameters) }
    }

    /// A table with these columns first, and then one for each metric.
    fn metric_table(&self, key: &'static str, caption: String, first: &[[&'static str; 3]]) -> Table {
        let mut table = Table::new(key, caption, self.language, first).main();
        for &metric in Metric::ALL {
            let arrow = if metric.higher_is_better() { '↑' } else { '↓' };
            let title = format!("{}\u{a0}{arrow}", self.language.metric_title(metric));
            table.columns.push(Column { key: metric.key(), title });
        }
        table
    }
}

/// Each row's first cells and then its figures, with the best of each metric marked.
fn metric_rows<'a>(rows: impl IntoIterator<Item = (Vec<Value>, &'a Outcome)>) -> Vec<Vec<Value>> {
    let (mut rows, outcomes): (Vec<Vec<Value>>, Vec<&Outcome>) = rows.into_iter().unzip();
    for &metric in Metric::ALL {
        // Figures that print alike are marked alike.
        let merits: Vec<f64> = outcomes.iter().map(|one| (metric.merit(one.mean()[metric]) * 1e4).round()).collect();
        for ((row, outcome), own) in rows.iter_mut().zip(&outcomes).zip(&merits) {
            let is_best = merits.iter().all(|other| other <= own) && merits.iter().any(|other| other < own);
            row.push(Value::Figure { value: outcome.mean()[metric], sd: outcome.sd().map(|sd| sd[metric]), is_best });
        }
    }
    rows
}

/// A change in a metric, turned so that more is better.
fn gain(metric: Metric, change: Interval) -> Interval {
    if metric.higher_is_better() {
        change
    } else {
        Interval { value: -change.value, low: -change.high, high: -change.low }
    }
}
