//! Rows to scores, and scores to tags.

pub mod fused;
mod method;
mod parameters;
pub mod published;
mod rule;
mod scored;

use std::sync::Arc;

use self::fused::Fused;
pub use self::method::{Method, Part};
pub use self::parameters::{Aml, Parameter, Parameters};
use self::published::Published;
pub use self::rule::{Rule, TagLimits};
pub use self::scored::{Priors, Reasons, Scored, Voter};
use crate::archive::{Loaded, Reader, Writer};
use crate::error::{Error, Result};
use crate::labels::LabelSet;
use crate::neighbours::Distance;
use crate::progress::Progress;
use crate::setting::Setting;
use crate::vectors::{Entry, Kind, Sparse, prefetch_entries};

/// What a method learns from.
#[derive(Clone, Copy)]
pub struct Training<'a> {
    pub rows: &'a Sparse,
    pub kind: Kind,
    pub truth: &'a [LabelSet],
    pub labels: usize,
    pub parameters: &'a Parameters,
    pub seed: u64,
}

#[derive(Clone)]
pub enum Scorer {
    Fused(Arc<Fused>),
    Published(Arc<Published>),
}

/// A method that has been fitted.
#[derive(Clone)]
pub struct Classifier {
    pub parameters: Parameters,
    pub seed: u64,
    pub priors: Priors,
    pub rule: Rule,
    pub kind: Kind,
    pub scorer: Scorer,
}

impl Classifier {
    /// Builds now what the first row would otherwise wait for.
    pub fn prepare(&self) {
        if let Scorer::Fused(fused) = &self.scorer {
            fused.prepare();
        }
    }

    pub fn score(&self, rows: &Sparse, progress: &Progress) -> Result<Scored> {
        let each_row: Vec<&[Entry]> = rows.rows().collect();
        match &self.scorer {
            Scorer::Fused(fused) => self.score_fused(fused, &each_row, progress),
            Scorer::Published(published) => {
                let (vectors, matching) = published.route(rows, &self.parameters, self.seed)?;
                let scored = self.score_each(&each_row, progress, |at, &mut (), scores| {
                    published.score(vectors.row(at), matching.of_row[at], &self.parameters, scores);
                })?;
                Ok(Scored { cluster_sizes: published.cluster_sizes(), matches: matching.of_cluster, ..scored })
            }
        }
    }

    /// The same for rows that come in pieces, which are joined only for a method that needs it.
    pub fn score_pieces(&self, pieces: Vec<Sparse>, progress: &Progress) -> Result<Scored> {
        let Scorer::Fused(fused) = &self.scorer else { return self.score(&Sparse::joined(pieces), progress) };
        self.score_fused(fused, &pieces.iter().flat_map(Sparse::rows).collect::<Vec<_>>(), progress)
    }

    fn score_fused(&self, fused: &Fused, rows: &[&[Entry]], progress: &Progress) -> Result<Scored> {
        self.score_each(rows, progress, |at, scratch, scores| fused.score(rows[at], scratch, scores))
    }

    fn score_each<Scratch: Default>(
        &self,
        rows: &[&[Entry]],
        progress: &Progress,
        score: impl Fn(usize, &mut Scratch, &mut [f32]) + Sync,
    ) -> Result<Scored> {
        let scored = Scored::build(rows.len(), &self.priors, &self.rule, |at, scratch, scores| {
            prefetch_entries(rows.get(at + 1).copied().unwrap_or_default());
            let is_scored = self.kind.is_readable(rows[at]) && !progress.is_cancelled();
            if is_scored {
                score(at, scratch, scores);
            }
            is_scored
        });
        progress.check().map(|()| scored)
    }

    /// The neighbours behind the result of a row that is tagged on its own.
    pub fn reasons(&self, row: &[Entry]) -> Result<Reasons> {
        if !self.kind.is_readable(row) {
            return Ok(Reasons::default());
        }
        match &self.scorer {
            Scorer::Fused(fused) => Ok(Reasons { voters: fused.voters(row), ..Reasons::default() }),
            Scorer::Published(published) => {
                let (vectors, matching) = published.route(&Sparse::from_iter([row]), &self.parameters, self.seed)?;
                Ok(published.reasons(vectors.row(0), matching.of_row[0], &self.parameters))
            }
        }
    }

    pub fn cluster_sizes(&self) -> Vec<usize> {
        match &self.scorer {
            Scorer::Published(published) => published.cluster_sizes(),
            Scorer::Fused(_) => Vec::new(),
        }
    }

    pub fn save(&self, out: &mut Writer) {
        self.parameters.save(out.part("parameters"));
        out.value("seed", self.seed);
        self.priors.save(out.part("priors"));
        self.rule.save(out.part("rule"));
        match &self.scorer {
            Scorer::Fused(fused) => fused.save(out.part("fused")),
            Scorer::Published(published) => published.save(out.part("published")),
        }
    }

    pub fn load(saved: &Reader, kind: Kind, labels: usize) -> Loaded<Self> {
        let parameters = Parameters::load(saved.part("parameters"))?;
        let scorer = match parameters.method() {
            Method::Fused => Scorer::Fused(Arc::new(Fused::load(saved.part("fused"), labels)?)),
            _ => Scorer::Published(Arc::new(Published::load(saved.part("published"), kind, labels)?)),
        };
        Ok(Self {
            parameters,
            seed: saved.value("seed")?,
            priors: Priors::load(saved.part("priors"), labels)?,
            rule: Rule::load(saved.part("rule"))?,
            kind,
            scorer,
        })
    }
}

/// Fails if the parameters do not suit the rows, and says so if k has to be lowered.
pub fn check_fit(kind: Kind, rows: usize, parameters: &Parameters, progress: &Progress) -> Result<()> {
    if kind == Kind::Text && parameters.distance() != Distance::Euclidean {
        let problem = "it is for numeric rows; posts always use the Euclidean distance of unit vectors";
        return Err(Error::option(Setting::Distance, problem));
    }
    let (k, usable_k) = (parameters.k, parameters.usable_k(rows));
    let is_users_k = parameters.method() != Method::Fused || k != Parameters::new(Method::Fused).k;
    if usable_k < k && is_users_k {
        progress.note(format!("k is lowered from {k} to {usable_k}, as there are only {rows} training rows"));
    }
    Ok(())
}
