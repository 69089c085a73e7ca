//! The files that the page hands over. Those of a model are of the results that it last showed.

use serde::Deserialize;

use super::locked;
use super::project::Project;
use super::refusal::{Answer, Cause};
use super::results::Results;
use super::store::PlainFile;
use crate::error::{Error, Result};
use crate::files::Output;
use crate::report::{Document, Language, Provenance};
use crate::study::Period;

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Download {
    Labels,
    Check,
    Seeds,
    TaggedXlsx,
    TaggedCsv,
    Shares,
    Model,
    Report,
}

impl Project {
    pub(super) fn download(&self, file: Download, by: Period, language: &str) -> Answer<Vec<u8>> {
        let results = || self.results_job(by).finished();
        match file {
            Download::Labels => self.plain_file(PlainFile::Labels),
            Download::Check => self.plain_file(PlainFile::Check),
            Download::Seeds => self.plain_file(PlainFile::Seeds),
            Download::TaggedXlsx => self.tagged_table("tagged.xlsx", &*results()?),
            Download::TaggedCsv => self.tagged_table("tagged.csv", &*results()?),
            Download::Shares => {
                let results = results()?;
                Ok(written("shares.csv", |output| output.write_shares(&results.shares))?)
            }
            Download::Model => Ok(results()?.learnt.model.to_bytes()),
            Download::Report => self.report(&*results()?, language.parse().map_err(|e| Cause::BadRequest.with(e))?),
        }
    }

    fn plain_file(&self, file: PlainFile) -> Answer<Vec<u8>> {
        let work = locked(&self.work);
        Ok(file.content(&work.store.ledger, &work.check)?)
    }

    /// The user's other columns are not kept in memory, so the files are read again.
    fn tagged_table(&self, name: &str, results: &Results) -> Answer<Vec<u8>> {
        self.require_same_crawl()?;
        let posts = self.options.reader.posts(&self.crawl.paths)?;
        Ok(written(name, |output| posts.tag_to(&results.learnt.model, output, |_| {}).map(drop))?)
    }

    fn report(&self, results: &Results, language: Language) -> Answer<Vec<u8>> {
        self.require_same_crawl()?;
        let provenance = Provenance::new(&format!("weitag label {}", self.crawl_names().join(" ")), &self.crawl.paths)?;
        Ok(Document::of_shares(&results.shares, &results.learnt.model, language, &provenance).to_html().into_bytes())
    }

    fn require_same_crawl(&self) -> Answer<()> {
        if self.crawl.is_outdated() { Err(Cause::CrawlOutdated.into()) } else { Ok(()) }
    }
}

/// A table in the format of `name`.
fn written(name: &str, write: impl FnOnce(Output) -> Result<()>) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().map_err(|cause| Error::io(name, cause))?;
    let path = folder.path().join(name);
    write(Output::file(&path, &[])?)?;
    std::fs::read(&path).map_err(|cause| Error::io(name, cause))
}
