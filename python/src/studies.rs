//! `read`, `overview`, `discover`, `sample` and `shares`.

use std::path::PathBuf;

use pyo3::prelude::*;
use weitag::files::{Cell, MemoryTable, SheetOutput};
use weitag::report::Document;
use weitag::study::{CHECK_POSTS, Dates, DiscoverOptions, Grouping, NEXT_POSTS, OverviewBuilder, ShareOptions, Ticket};

use crate::cells::{Columns, columns_of, plain};
use crate::errors::exception;
use crate::inputs::{Input, Inputs};
use crate::job::Job;
use crate::model::Model;
use crate::options::Options;
use crate::reporter::Reporter;

/// A column in which a table may number its rows. As one of weitag's own, it stays out of the sheet.
const ROW_COLUMN: &str = "weitag_row";

#[pyfunction]
pub fn read<'py>(data: Vec<Input<'py>>, options: Options<'py>, display: &Bound<'py, PyAny>) -> PyResult<Columns<'py>> {
    let job = Job::new();
    let mut inputs = Inputs::new(&options, &job)?;
    let names = inputs.add("data", data)?;
    let table = job.run(display, || {
        let mut posts = inputs.reader.posts(&names)?;
        let mut rows = Vec::new();
        while let Some(batch) = posts.next_batch()? {
            rows.extend(batch.cells);
        }
        Ok(MemoryTable::new(posts.columns().to_vec(), rows))
    })?;
    columns_of(display.py(), &table)
}

#[pyfunction]
pub fn overview<'py>(
    data: Vec<Input<'py>>,
    model: &Model,
    options: Options<'py>,
    display: &Bound<'py, PyAny>,
) -> PyResult<(Bound<'py, PyAny>, Reporter)> {
    let (job, model) = (Job::new(), model.0.clone());
    let mut inputs = Inputs::new(&options, &job)?;
    let names = inputs.add("data", data)?;
    let overview = job.run(display, || {
        let mut builder = OverviewBuilder::new(&model);
        inputs.reader.posts(&names)?.tag(&model, |batch| {
            builder.add(&batch.posts, &batch.tagged);
            Ok::<(), weitag::Error>(())
        })?;
        Ok(builder.finish())
    })?;
    let figures = plain(display.py(), &overview)?;
    let reporter = Reporter::new(job, inputs.files, move |language, provenance| {
        Ok(Document::of_tagging(&overview, &model, language, provenance))
    });
    Ok((figures, reporter))
}

/// The discovery, and its seeds as the text of their file.
#[pyfunction]
pub fn discover<'py>(
    data: Vec<Input<'py>>,
    options: Options<'py>,
    display: &Bound<'py, PyAny>,
) -> PyResult<(Bound<'py, PyAny>, String, Reporter)> {
    let job = Job::new();
    let mut inputs = Inputs::new(&options, &job)?;
    let mut wanted = DiscoverOptions::default();
    wanted.topics = options.count("topics")?;
    wanted.seed = options.seed()?;
    wanted.word_lists = options.word_lists(&inputs.reader)?;
    let (dates, date_column) = (dates(&options)?, options.get::<String>("date_column")?);
    let names = inputs.add("data", data)?;
    let found =
        job.run(display, || inputs.reader.posts(&names)?.discover(&wanted, None, Some(dates), date_column.as_deref()))?;
    let (figures, seeds) = (plain(display.py(), &found)?, found.seeds_text());
    let reporter = Reporter::new(job, inputs.files, move |language, provenance| {
        Ok(Document::of_discovery(&found, wanted.seed, language, provenance))
    });
    Ok((figures, seeds, reporter))
}

/// The sheet, and where each of its rows stood if the table numbers them.
#[pyfunction]
pub fn sample<'py>(
    data: Vec<Input<'py>>,
    options: Options<'py>,
    display: &Bound<'py, PyAny>,
) -> PyResult<(Columns<'py>, Vec<usize>)> {
    let job = Job::new();
    let (is_next, model, seed) = (options.is_set("next")?, options.model("model")?, options.seed()?);
    let size = options.count("n")?.unwrap_or(if is_next { NEXT_POSTS } else { CHECK_POSTS });
    let path = options.get::<PathBuf>("output")?;
    let mut inputs = Inputs::new(&options, &job)?;
    let names = inputs.add("data", data)?;

    let (sheet, places) = job.run(display, || {
        let output = path.map(|path| SheetOutput::file(path, &inputs.files)).transpose()?;
        let (columns, rows, topics) = if is_next {
            let next = inputs.reader.next_posts(&names, model.as_ref(), size, seed)?;
            (next.columns, next.rows, next.topics)
        } else {
            let mut posts = inputs.reader.posts(&names)?;
            let drawn = posts.sample(size, seed)?.drawn;
            (posts.columns().to_vec(), drawn, model.map(|model| model.labels().to_vec()).unwrap_or_default())
        };
        if let Some(output) = output {
            output.write(&columns, rows.clone(), &topics)?;
        }
        let places = row_numbers(&columns, &rows);
        Ok((MemoryTable::to_label(&columns, rows), places))
    })?;
    Ok((columns_of(display.py(), &sheet)?, places))
}

fn row_numbers(columns: &[String], rows: &[(Vec<Cell>, Ticket)]) -> Vec<usize> {
    let Some(at) = columns.iter().rposition(|name| name == ROW_COLUMN) else { return Vec::new() };
    rows.iter().filter_map(|(cells, _)| cells[at].text().parse().ok()).collect()
}

/// The command's table, and every figure.
#[pyfunction]
pub fn shares<'py>(
    data: Vec<Input<'py>>,
    check: Vec<Input<'py>>,
    model: &Model,
    options: Options<'py>,
    display: &Bound<'py, PyAny>,
) -> PyResult<(Columns<'py>, Bound<'py, PyAny>, Reporter)> {
    let (py, job, model) = (display.py(), Job::new(), model.0.clone());
    let mut wanted = ShareOptions::default().copies_once(options.is_set("copies_once")?).peaks(true);
    if let Some(grouping) = grouping(&options)? {
        wanted = wanted.by(grouping);
    }
    let date_column = options.get::<String>("date_column")?;
    let mut inputs = Inputs::new(&options, &job)?;
    let (names, check) = (inputs.add("data", data)?, inputs.add("check", check)?);

    let shares = job.run(display, || {
        if let Some(name) = check.first() {
            wanted = wanted.check(inputs.reader.check_sample(name, model.labels())?);
        }
        inputs.reader.posts(&names)?.shares(&model, wanted, date_column.as_deref())
    })?;
    let (table, figures) = (columns_of(py, &MemoryTable::of_shares(&shares))?, plain(py, &shares)?);
    let reporter = Reporter::new(job, inputs.files, move |language, provenance| {
        Ok(Document::of_shares(&shares, &model, language, provenance))
    });
    Ok((table, figures, reporter))
}

fn dates(options: &Options<'_>) -> PyResult<Dates> {
    options.get::<String>("crawled_on")?.map_or(Ok(Dates::new()), |when| Dates::crawled_on(&when)).map_err(exception)
}

fn grouping(options: &Options<'_>) -> PyResult<Option<Grouping>> {
    let (by, crawled_on) = (options.get::<String>("by")?, options.get::<String>("crawled_on")?);
    Grouping::named(by.as_deref(), crawled_on.as_deref()).map_err(exception)
}
