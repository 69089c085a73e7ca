//! The options that decide what training gives, and which model tags.

use std::path::Path;
use std::str::FromStr;

use anyhow::{Result, bail};
use clap::builder::PossibleValuesParser;
use weitag::files::Reader;
use weitag::{Distance, Error, Method, Model, Parameter, Parameters, Part, Setting, TagLimits, Trainer};

use super::args::{WordArgs, load_model};
use super::console::Console;
use super::failure::WrongUsage;
use super::flags::flag;

const ALL_METHODS: &str = "all";

/// Everything that decides what training gives.
#[derive(clap::Args)]
#[command(next_help_heading = "Method")]
pub struct TrainerArgs {
    /// The method [default: fused; aml with -a, -c, -r or -t]
    #[arg(long, value_name = "M", value_delimiter = ',', ignore_case = true,
          value_parser = PossibleValuesParser::new(method_names()))]
    pub method: Vec<String>,
    #[arg(short, value_delimiter = ',', allow_negative_numbers = true, help = k_help())]
    k: Vec<usize>,
    #[arg(short, value_delimiter = ',', allow_negative_numbers = true, help = aml_help(Setting::A, "the height of the Gaussian weight"))]
    a: Vec<f64>,
    #[arg(short, value_delimiter = ',', allow_negative_numbers = true, help = aml_help(Setting::C, "its width"))]
    c: Vec<f64>,
    #[arg(short, value_delimiter = ',', allow_negative_numbers = true, help = aml_help(Setting::R, "clusters of the training rows"))]
    r: Vec<usize>,
    #[arg(short, value_delimiter = ',', allow_negative_numbers = true,
          help = aml_help(Setting::T, "clusters of the rows to tag; 0 takes each row on its own"))]
    t: Vec<usize>,
    /// For numeric rows: euclidean, manhattan, chebyshev, minkowski:P or cosine [default: euclidean]
    #[arg(long, value_name = "D", value_delimiter = ',', value_parser = parse::<Distance>)]
    distance: Vec<Distance>,
    /// aml: let the weight pass 0.99, as the printed formula does
    #[arg(long)]
    uncapped: bool,
    /// fused: leave out families, svm, bayes, vote, pairs or pruning, to measure what it adds
    #[arg(long, value_name = "PART", value_delimiter = ',', hide_short_help = true, value_parser = parse::<Part>)]
    without: Vec<Part>,
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Give every label with at least this score, in place of the method's own rule
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true, help_heading = "Tags")]
    pub threshold: Option<f32>,
    /// Give at least this many tags to every post with a known word
    #[arg(long, value_name = "N", help_heading = "Tags")]
    pub min_tags: Option<usize>,
    /// Give at most this many tags
    #[arg(long, value_name = "N", help_heading = "Tags")]
    pub max_tags: Option<usize>,
    #[command(flatten)]
    pub words: WordArgs,
}

impl TrainerArgs {
    /// The methods named, else `aml` if one of its own parameters was given, else the `usual` ones.
    pub fn methods(&self, usual: &[Method]) -> Vec<Method> {
        let mut named = Vec::new();
        for name in &self.method {
            for &method in Method::ALL {
                let is_meant = name.eq_ignore_ascii_case(ALL_METHODS) || name.eq_ignore_ascii_case(method.name());
                if is_meant && !named.contains(&method) {
                    named.push(method);
                }
            }
        }
        if !named.is_empty() {
            return named;
        }
        let has_aml_values = !(self.a.is_empty() && self.c.is_empty() && self.r.is_empty() && self.t.is_empty());
        if has_aml_values { vec![Method::Aml] } else { usual.to_vec() }
    }

    /// Every value given, unchecked. A parameter may have several.
    pub fn values(&self) -> Vec<Parameter> {
        let mut values: Vec<Parameter> = self.k.iter().copied().map(Parameter::K).collect();
        values.extend(self.a.iter().copied().map(Parameter::A));
        values.extend(self.c.iter().copied().map(Parameter::C));
        values.extend(self.r.iter().copied().map(Parameter::R));
        values.extend(self.t.iter().copied().map(Parameter::T));
        values.extend(self.distance.iter().copied().map(Parameter::Distance));
        values.extend(self.uncapped.then_some(Parameter::Uncapped(true)));
        values.extend(self.without.iter().copied().map(Parameter::Without));
        values
    }

    /// A trainer with all but the method and its parameters, for the commands that compare several.
    pub fn trainer(&self, reader: &Reader, console: &Console) -> Result<Trainer> {
        Ok(Trainer::new()
            .tag_limits(self.tag_limits()?)
            .word_lists(self.words.read(reader)?)
            .seed(self.seed.unwrap_or(0))
            .progress(console.progress()))
    }

    /// For the commands that fit one model.
    pub fn single_trainer(&self, reader: &Reader, console: &Console) -> Result<Trainer> {
        let parameters = self.single_parameters()?;
        Ok(self.trainer(reader, console)?.parameters(parameters))
    }

    /// A saved model, else the built-in one, else a fresh fit of the built-in corpus under these options.
    pub fn model(&self, saved: Option<&Path>, reader: &Reader, console: &Console) -> Result<Model> {
        let limits = self.tag_limits()?;
        let model = match saved {
            Some(path) => self.saved_model(path, console)?,
            None if self.changes_built_in_model() => self.single_trainer(reader, console)?.fit_built_in()?,
            None => Model::built_in(),
        };
        model.prepare();
        Ok(model.with_tag_limits(limits))
    }

    fn saved_model(&self, path: &Path, console: &Console) -> Result<Model> {
        let method = (!self.method.is_empty()).then_some(Setting::Method);
        if let Some(setting) = self.training_setting().or(method) {
            let problem = "a saved model (-m) keeps what it was trained with; give this option to `train`";
            bail!(WrongUsage(format!("{}: {problem}", flag(setting))));
        }
        let model = load_model(path)?;
        let Some(seed) = self.seed else { return Ok(model) };
        let model = model.with_seed(seed);
        if model.seed() != seed {
            console.warn(&format!(
                "--seed {seed} has no effect: this model was trained with the seed {}, and tags without random \
                 choices; give --seed to `train`",
                model.seed()
            ));
        }
        Ok(model)
    }

    fn changes_built_in_model(&self) -> bool {
        self.training_setting().is_some()
            || self.methods(&[Method::Fused]) != [Method::Fused]
            || self.seed.is_some_and(|seed| seed != 0)
    }

    /// The first parameter or word list that was given.
    fn training_setting(&self) -> Option<Setting> {
        let parameter = self.values().first().map(|value| value.setting());
        let dictionary = self.words.dictionary.as_ref().map(|_| Setting::Dictionary);
        let stop_words = self.words.stopwords.as_ref().map(|_| Setting::StopWords);
        parameter.or(dictionary).or(stop_words)
    }

    fn single_parameters(&self) -> Result<Parameters> {
        let (methods, values) = (self.methods(&[Method::Fused]), self.values());
        if methods.len() > 1 || values.windows(2).any(|pair| are_alternatives(pair[0], pair[1])) {
            let problem =
                "this command takes one method and one value of each option; `eval` and `tune` compare several";
            bail!(WrongUsage(format!("a list of values: {problem}")));
        }
        Ok(values.into_iter().try_fold(Parameters::new(methods[0]), Parameters::with)?)
    }

    fn tag_limits(&self) -> Result<TagLimits> {
        Ok(TagLimits::new(self.threshold, self.min_tags, self.max_tags)?)
    }
}

fn method_names() -> impl Iterator<Item = &'static str> {
    Method::ALL.iter().map(|method| method.name())
}

/// `--method` as the commands that compare methods have it.
pub fn several_methods(arg: clap::Arg, default: &str) -> clap::Arg {
    arg.help(format!("The methods to compare [default: {default}]"))
        .value_parser(PossibleValuesParser::new(method_names().chain([ALL_METHODS])))
}

/// Parts to leave out add up, and any other two values of one parameter exclude each other.
fn are_alternatives(first: Parameter, second: Parameter) -> bool {
    first.setting() == second.setting()
        && first.setting() != Setting::Without
        && first.to_string() != second.to_string()
}

/// Only the problem is kept, as clap names the option itself.
pub fn parse<T: FromStr<Err = Error>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error| match error {
        Error::Option { problem, .. } => problem,
        other => other.to_string(),
    })
}

fn default_of(method: Method, setting: Setting) -> String {
    let values = Parameters::new(method).values();
    values.iter().find(|value| value.setting() == setting).map(Parameter::to_string).unwrap_or_default()
}

fn aml_help(setting: Setting, meaning: &str) -> String {
    format!("aml: {meaning} [default: {}]", default_of(Method::Aml, setting))
}

fn k_help() -> String {
    let [usual, knn, fused] = [Method::Aml, Method::Knn, Method::Fused].map(|method| default_of(method, Setting::K));
    format!("Neighbours [default: {usual}; {knn} for knn, {fused} for fused]")
}
