//! `evaluate` and `tune`.

use std::path::PathBuf;
use std::time::Duration;

use pyo3::prelude::*;
use serde_json::{Value, json};
use weitag::Method;
use weitag::files::Output;
use weitag::report::Document;
use weitag::study::{Evaluation, Experiment, Findings, Grid, Tuner};

use crate::cells::plain;
use crate::errors::{bad_option, exception};
use crate::inputs::{Input, Inputs};
use crate::job::Job;
use crate::model::Model;
use crate::options::Options;
use crate::reporter::{KeptFindings, Reporter};

/// Without `data`, measures the option `model` on `test`. A second test set is a second coder's.
#[pyfunction]
pub fn evaluate<'py>(
    data: Vec<Input<'py>>,
    test: Vec<Input<'py>>,
    options: Options<'py>,
    display: &Bound<'py, PyAny>,
) -> PyResult<(Bound<'py, PyAny>, Reporter)> {
    let job = Job::new();
    let model = options.model("model")?;
    let (trainer, topics) = options.trainer(job.progress())?;
    let grid = Grid::new(&options.methods(Method::Fused)?, options.values()?).map_err(exception)?;
    let folds = options.count("folds")?.unwrap_or(Experiment::FOLDS);
    let mut inputs = Inputs::new(&options, &job)?;
    let (data, test) = (inputs.add("data", data)?, inputs.add("test", test)?);
    let reader = inputs.reader.keep_cells(true);
    let path = options.get::<PathBuf>("output")?;
    let output = job.run(display, || path.map(|path| Output::file(path, &inputs.files)).transpose())?;

    let (evaluations, experiment, rows, coders) = job.run(display, || {
        if let Some(model) = &model {
            let (rows, coders) = reader.test_set_and_coders(&test, model.labels())?;
            return Ok((vec![Evaluation::of_model(model, &rows.corpus, &job.progress())?], None, rows, coders));
        }
        let training = reader.clone().keep_cells(test.is_empty()).training_set(&data, &topics)?;
        let (experiment, rows, coders) = if test.is_empty() {
            (Experiment::cross_validation(&trainer, &training.corpus, folds)?, training, None)
        } else {
            let (rows, coders) = reader.test_set_and_coders(&test, &[training.corpus.labels(), &topics].concat())?;
            (Experiment::hold_out(&trainer, &training.corpus, &rows.corpus)?, rows, coders)
        };
        Ok((experiment.evaluate(&grid.settings()?)?, Some(experiment), rows, coders))
    })?;
    if let (Some(coders), Some(output)) = (&coders, output) {
        job.run(display, || coders.write_disagreements(output))?;
    }
    let coders = coders.map(|coders| coders.agreement().clone());
    let results: Vec<Value> = job.run(display, || Ok(evaluations.iter().map(figures_of).collect()))?;
    let figures = plain(display.py(), &json!({"results": results, "agreement": coders}))?;

    let kept = KeptFindings::default();
    let reporter = Reporter::new(job, inputs.files, move |language, provenance| {
        let findings = kept.get_or_find(|| match &experiment {
            Some(experiment) => Findings::of_experiment(experiment, &grid, &evaluations),
            None => Ok(Findings::of_evaluation(&evaluations[0])),
        })?;
        Ok(Document::of_findings(&findings, &rows, coders.as_ref(), language, provenance))
    });
    Ok((figures, reporter))
}

fn figures_of(evaluation: &Evaluation) -> Value {
    json!({"outcome": evaluation.outcome(), "accuracy": evaluation.accuracy(), "mislabels": evaluation.mislabels()})
}

/// What the search found, and the winner refitted on all the rows.
#[pyfunction]
pub fn tune<'py>(
    data: Vec<Input<'py>>,
    test: Vec<Input<'py>>,
    options: Options<'py>,
    display: &Bound<'py, PyAny>,
) -> PyResult<(Bound<'py, PyAny>, Model, Reporter)> {
    let job = Job::new();
    let (trainer, topics) = options.trainer(job.progress())?;
    let tuner = tuner(&options, if topics.is_empty() { Method::Aml } else { Method::Fused })?;
    let mut inputs = Inputs::new(&options, &job)?;
    let (data, test) = (inputs.add("data", data)?, inputs.add("test", test)?);
    let reader = inputs.reader;

    let (tuning, model, training) = job.run(display, || {
        let training = reader.clone().keep_cells(true).training_set(&data, &topics)?;
        let labels = [training.corpus.labels(), &topics].concat();
        let test = (!test.is_empty()).then(|| reader.test_set(&test, &labels)).transpose()?;
        let tuning = tuner.tune(&trainer, &training.corpus, test.as_ref().map(|test| &test.corpus))?;
        let model = trainer.parameters(tuning.winner().parameters.clone()).fit(&training.corpus)?;
        Ok((tuning, Model::prepared(model), training))
    })?;
    let figures = plain(display.py(), &tuning)?;

    let kept = KeptFindings::default();
    let reporter = Reporter::new(job, inputs.files, move |language, provenance| {
        let findings = kept.get_or_find(|| Findings::of_tuning(&tuning))?;
        Ok(Document::of_findings(&findings, &training, None, language, provenance))
    });
    Ok((figures, model, reporter))
}

fn tuner(options: &Options<'_>, usual: Method) -> PyResult<Tuner> {
    let mut tuner = Tuner::new(Grid::new(&options.methods(usual)?, options.values()?).map_err(exception)?);
    if let Some(folds) = options.count("folds")? {
        tuner = tuner.folds(folds);
    }
    if let Some(metric) = options.get::<String>("optimize")? {
        tuner = tuner.optimize(metric.parse().map_err(exception)?);
    }
    if let Some(seconds) = options.get::<f64>("time")? {
        if !(seconds > 0.0 && seconds < 1e9) {
            return Err(bad_option("time", format!("expected seconds above 0, and found {seconds}")));
        }
        tuner = tuner.time(Duration::from_secs_f64(seconds));
    }
    Ok(tuner)
}
