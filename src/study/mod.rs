//! What a study asks of a corpus and a model. Every answer is plain data that serialises.
//!
//! An [`Experiment`] measures methods on labelled rows, [`Evaluation::of_model`] measures a finished model,
//! and a [`Tuner`] searches for the best parameters.
//!
//! ```
//! use weitag::study::{Experiment, Metric};
//! use weitag::{Corpus, Method, Parameters, Trainer};
//!
//! let corpus = Corpus::from_posts(["主队绝杀", "主队夺冠", "火锅好吃", "火锅太辣"])?
//!     .with_labels(["体育", "体育", "美食", "美食"].map(|label| Some([label])))?;
//! let experiment = Experiment::cross_validation(&Trainer::new(), &corpus, 2)?;
//! let evaluations = experiment.evaluate(&[Parameters::new(Method::Knn)])?;
//! assert_eq!(evaluations[0].outcome().mean()[Metric::MicroF1], 1.0);
//! assert!(evaluations[0].mislabels().is_empty());
//! # Ok::<(), weitag::Error>(())
//! ```

mod agreement;
mod dates;
mod discover;
mod evaluation;
mod experiment;
mod findings;
mod grid;
mod inspection;
mod next;
mod overview;
mod sample;
mod shares;
mod tag_counts;
mod tuning;

pub use self::agreement::{Agreement, Disagreement, LabelAgreement};
pub use self::dates::{Dates, Day, Period};
pub use self::discover::{Course, DiscoverOptions, Discovery, FoundTopic, PeriodCounts, TypicalPost, discover};
pub use self::evaluation::{
    Accuracy, Confusion, Design, Evaluation, Intervals, LabelAccuracy, Mislabel, Outcome, Protocol, TagAccuracy,
};
pub use self::experiment::{ClusterProfile, CurvePoint, Experiment, ParameterEffect};
pub use self::findings::Findings;
#[cfg(feature = "report")]
pub(crate) use self::findings::{Compared, LabelDistribution};
pub use self::grid::Grid;
pub use self::inspection::{Inspection, Preview, inspect};
pub use self::next::{NEXT_POSTS, next_to_label};
pub use self::overview::{Overview, OverviewBuilder, TopicOverview, TopicPair};
#[cfg(feature = "files")]
pub(crate) use self::sample::check_sample_size;
pub use self::sample::{CHECK_POSTS, Draw, Sample, Sampler, Ticket};
pub use self::shares::{CheckSample, CheckSummary, Group, Grouping, Peak, Share, ShareCounter, ShareOptions, Shares};
pub use self::tag_counts::TagCounts;
pub use self::tuning::{Tuner, Tuning};
pub use crate::metrics::{Figures, Interval, Metric};
