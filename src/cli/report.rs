//! `--report`, which `eval`, `tune` and `tag` share.

use std::path::{Path, PathBuf};

use anyhow::Result;
use weitag::internal::{Census, Document, Evaluation, Language, Pipeline, Provenance, ReportFolder};

use super::console::Console;
use super::layout::shell_word;

#[derive(clap::Args)]
#[command(next_help_heading = "Report")]
pub struct ReportArgs {
    /// Write a report to this folder, as HTML, Markdown, LaTeX, JSON and CSV
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// The report's language
    #[arg(long, value_enum, default_value = "en", ignore_case = true, requires = "report")]
    lang: Language,
}

/// A report that is yet to be written.
pub struct Report {
    folder: ReportFolder,
    language: Language,
    provenance: Provenance,
}

impl ReportArgs {
    /// To be called before the long work, so that a bad folder costs no time.
    pub fn begin<'a>(
        &self,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
        output: Option<&Path>,
    ) -> Result<Option<Report>> {
        let Some(path) = &self.report else { return Ok(None) };
        let inputs: Vec<PathBuf> = inputs.into_iter().cloned().collect();
        let provenance = Provenance::new(&recorded_command(), &inputs)?;
        Ok(Some(Report { folder: ReportFolder::create(path, &inputs, output)?, language: self.lang, provenance }))
    }
}

impl Report {
    pub fn of_evaluation(&self, evaluation: &Evaluation, console: &Console) -> Result<()> {
        self.write(evaluation.report(self.language, &self.provenance, &console.progress())?, console)
    }

    pub fn of_tagging(&self, census: &Census, model: &Pipeline, console: &Console) -> Result<()> {
        self.write(census.report(model, self.language, &self.provenance), console)
    }

    fn write(&self, document: Document, console: &Console) -> Result<()> {
        let page = self.folder.write(document)?;
        console.clear_bar();
        console.note(&format!("wrote the report: {}", page.display()));
        Ok(())
    }
}

/// The command line, without what differs from one machine to the next and changes no result.
fn recorded_command() -> String {
    let mut given = wild::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let mut words = vec!["weitag".to_owned()];
    while let Some(word) = given.next() {
        let (option, value) = word.split_at(value_start(&word));
        match option.trim_end_matches('=') {
            "--quiet" | "-q" => {}
            name @ ("--threads" | "--report") => {
                if name == option {
                    given.next();
                }
                words.extend((name == "--report").then(|| "--report DIR".into()));
            }
            _ => words.push(shell_word(&format!("{option}{}", Provenance::portable(value)))),
        }
    }
    words.join(" ")
}

/// Where the value begins in `--test=FILE`, `-mFILE`, `-qm=FILE` or `FILE`.
fn value_start(word: &str) -> usize {
    match word.strip_prefix('-') {
        Some(long) if long.starts_with('-') => word.find('=').map_or(word.len(), |at| at + 1),
        Some(short) => {
            let mut rest = short.trim_start_matches('q').chars();
            rest.next();
            word.len() - rest.as_str().trim_start_matches('=').len()
        }
        None => 0,
    }
}
