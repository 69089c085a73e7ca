//! The names by which messages refer to what a caller can set.

use std::fmt;

macro_rules! settings {
    ($($variant:ident $name:literal $meaning:literal,)*) => {
        /// Something that a caller can set. Messages give its name in backticks, as in
        /// ``lower `folds` ``, so that each program can put its own spelling there.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Setting {
            $(#[doc = $meaning] $variant,)*
        }

        impl Setting {
            const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name, in snake case.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

settings! {
    Method "method" "The method.",
    K "k" "The number of neighbours.",
    A "a" "The height of `aml`'s Gaussian weight.",
    C "c" "The width of `aml`'s Gaussian weight.",
    R "r" "The number of clusters of the training rows.",
    T "t" "The number of clusters of the rows to tag.",
    Distance "distance" "The distance between numeric rows.",
    Uncapped "uncapped" "Whether `aml`'s weight may pass 0.99.",
    Without "without" "The parts of `fused` that are left out.",
    Threshold "threshold" "The score that a tag needs.",
    MinTags "min_tags" "The fewest tags of a post.",
    MaxTags "max_tags" "The most tags of a post.",
    Seeds "seeds" "The seed words.",
    From "start_from" "The model to start from.",
    Dictionary "dictionary" "The words that the segmenter keeps whole.",
    StopWords "stopwords" "The words to ignore.",
    Topics "topics" "The number of topics to find.",
    Folds "folds" "The number of folds of a cross-validation.",
    Optimize "optimize" "The metric that picks the winner of a search.",
    Test "test" "The labelled rows to measure on.",
    Model "model" "The model to use.",
    Input "input" "The files to read.",
    TextColumn "text_column" "The column that holds the posts.",
    LabelColumn "label_column" "The column that holds the labels.",
    Encoding "encoding" "The encoding of text files.",
    Sheet "sheet" "The sheet of a workbook.",
    CrawledOn "crawled_on" "The day of the crawl, from which relative dates are counted.",
    DateColumn "date_column" "The column that holds the dates.",
    By "by" "What the posts are grouped by.",
    Next "next" "Whether a sample is of the posts whose labels teach most.",
    SampleSize "sample_size" "The number of posts in a sample.",
    CopiesOnce "copies_once" "Whether near copies count as one post.",
    Project "project" "The folder that keeps the work of the labelling page.",
    Port "port" "The port that the labelling page is served on.",
    Output "output" "The file to write.",
    Language "lang" "The language of a report.",
    Assign "assign" "The table to write with each post's topic.",
    Report "report" "The folder of a report.",
}

impl Setting {
    /// An error's or an [`Event`](crate::Event)'s message, with each setting as `spell` names it.
    ///
    /// ```
    /// let message = weitag::Setting::respell("lower `folds`", |setting| format!("--{}", setting.name()));
    /// assert_eq!(message, "lower --folds");
    /// ```
    pub fn respell(message: &str, spell: impl Fn(Self) -> String) -> String {
        let mut respelt = message.to_owned();
        for &setting in Self::ALL {
            respelt = respelt.replace(&setting.to_string(), &spell(setting));
        }
        respelt
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}`", self.name())
    }
}
