//! From what the user has to the rows that a method reads.

use std::sync::Arc;

use crate::archive::{Loaded, Reader, Writer, require};
use crate::corpus::Columns;
use crate::error::{DataFault, Error, ModelFault};
use crate::text::{Analyser, Cleaning};
use crate::vectors::{Kind, Vocabulary};

pub enum Encoder {
    Text { cleaning: Cleaning, analyser: Arc<Analyser>, vocabulary: Vocabulary },
    Numeric(Columns),
}

impl Encoder {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Text { .. } => Kind::Text,
            Self::Numeric(_) => Kind::Numeric,
        }
    }

    /// That of the encoder that is saved here.
    pub fn saved_kind(saved: &Reader) -> Kind {
        if saved.has("columns") { Kind::Numeric } else { Kind::Text }
    }

    pub fn prepare(&self) {
        if let Self::Text { analyser, cleaning, .. } = self {
            rayon::join(|| analyser.prepare(), || cleaning.prepare());
        }
    }

    /// The error for rows of the other kind.
    pub fn mismatch(trained: Kind) -> Error {
        let (trained, given) = match trained {
            Kind::Text => ("posts", "numeric rows"),
            Kind::Numeric => ("numeric rows", "posts"),
        };
        let problem =
            format!("training was on {trained}, and these are {given}; their features differ, so give {trained}");
        Error::unsuitable(DataFault::Mismatch, problem)
    }

    pub fn save(&self, out: &mut Writer) {
        match self {
            Self::Text { cleaning, analyser, vocabulary } => {
                let mut text = out.part("text");
                text.value("cleaning_version", cleaning.0);
                analyser.save(text.part("analyser"));
                text.integers("terms", vocabulary.terms().iter().copied());
            }
            Self::Numeric(Columns { width, names }) => {
                let mut columns = out.part("columns");
                columns.value("width", width);
                if let Some(names) = names {
                    columns.strings("names", names);
                }
            }
        }
    }

    pub fn load(saved: &Reader) -> Loaded<Self> {
        if Self::saved_kind(saved) == Kind::Numeric {
            let columns = saved.part("columns");
            let names = columns.has("names").then(|| columns.strings("names")).transpose()?;
            return Ok(Self::Numeric(Columns { width: columns.value("width")?, names }));
        }
        let text = saved.part("text");
        let cleaning = Cleaning(text.value("cleaning_version")?);
        require(cleaning.0 > 0)?;
        if cleaning > Cleaning::CURRENT {
            return Err(ModelFault::UnknownPart(format!("cleaning version {}", cleaning.0)));
        }
        let (analyser, vocabulary) =
            rayon::join(|| Analyser::load(text.part("analyser")), || text.long_integers("terms").map(Vocabulary::new));
        Ok(Self::Text { cleaning, analyser: Arc::new(analyser?), vocabulary: vocabulary? })
    }
}
