//! A method with its parameters, checked once.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::error::{Error, Result};
use crate::neighbours::Distance;

/// A way to get from training rows to scores.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Method {
    /// Linear evidence and a Gaussian-weighted neighbour vote, as probabilities. The most accurate.
    Fused,
    /// The paper's method: ML-KNN within matched clusters, with a Gaussian weight for the nearest neighbour.
    Aml,
    /// ML-KNN with the weight 1/k for the nearest neighbour.
    Bml,
    /// ML-KNN (Zhang and Zhou, 2007).
    MlKnn,
    /// The share of the k nearest rows that have each label.
    Knn,
}

#[doc(hidden)]
impl Method {
    pub const ALL: [Self; 5] = [Self::Fused, Self::Aml, Self::Bml, Self::MlKnn, Self::Knn];

    pub fn name(self) -> &'static str {
        ["fused", "aml", "bml", "mlknn", "knn"][self as usize]
    }

    /// Whether the method has the option, spelt as on the command line.
    pub fn uses(self, option: &str) -> bool {
        match option {
            "-k" => true,
            "--distance" => self != Self::Fused,
            "--without" => self == Self::Fused,
            _ => self == Self::Aml,
        }
    }
}

/// A part of `fused` that can be left out, to measure what it adds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Part {
    /// The built-in lexicon's word families
    Families,
    /// The linear SVM
    Svm,
    /// Naive Bayes
    Bayes,
    /// The Gaussian-weighted neighbour vote
    Vote,
    /// The labels that go together
    Pairs,
    /// The pruning of the neighbour search
    Pruning,
}

impl Part {
    pub fn name(self) -> &'static str {
        ["families", "svm", "bayes", "vote", "pairs", "pruning"][self as usize]
    }
}

/// The values asked for, any number of each. An empty list leaves the default.
#[derive(Debug, Clone, Default)]
pub struct Choices {
    pub k: Vec<usize>,
    pub a: Vec<f64>,
    pub c: Vec<f64>,
    pub r: Vec<usize>,
    pub t: Vec<usize>,
    pub distance: Vec<Distance>,
    pub uncapped: bool,
    pub without: Vec<Part>,
}

const MAX_A: f64 = 1e6;
const MAX_SETTINGS: usize = 100_000;

impl Choices {
    /// The options that were given, as the command line spells them.
    pub fn given(&self) -> Vec<&'static str> {
        let counts = [
            self.k.len(),
            self.a.len(),
            self.c.len(),
            self.r.len(),
            self.t.len(),
            self.distance.len(),
            self.uncapped.into(),
            self.without.len(),
        ];
        let names = ["-k", "-a", "-c", "-r", "-t", "--distance", "--uncapped", "--without"];
        names.into_iter().zip(counts).filter(|&(_, count)| count > 0).map(|(name, _)| name).collect()
    }

    /// Every combination of the values, for each method in turn. `fallback` fills the lists left empty.
    pub fn settings(&self, methods: &[Method], fallback: impl Fn(Method) -> Self) -> Result<Vec<Settings>> {
        self.check(methods)?;
        let mut all = Vec::new();
        for &method in methods {
            let (mut grid, fallback) = (vec![Settings::default_for(method)], fallback(method));
            let uses = |option| method.uses(option);
            vary(&mut grid, uses("-k"), [&self.k, &fallback.k], |settings, k| settings.k = k)?;
            vary(&mut grid, uses("-a"), [&self.a, &fallback.a], |settings, a| settings.a = a)?;
            vary(&mut grid, uses("-c"), [&self.c, &fallback.c], |settings, c| settings.c = c)?;
            vary(&mut grid, uses("-r"), [&self.r, &fallback.r], |settings, r| settings.r = r)?;
            vary(&mut grid, uses("-t"), [&self.t, &fallback.t], |settings, t| settings.t = t)?;
            vary(&mut grid, uses("--distance"), [&self.distance, &fallback.distance], |settings, distance| {
                settings.distance = distance
            })?;
            let without = if uses("--without") { self.without.clone() } else { Vec::new() };
            all.extend(grid.into_iter().map(|settings| Settings {
                uncapped: self.uncapped && uses("--uncapped"),
                without: without.clone(),
                ..settings
            }));
        }
        Ok(all)
    }

    fn check(&self, methods: &[Method]) -> Result<()> {
        if let Some(unused) = self.given().into_iter().find(|option| !methods.iter().any(|method| method.uses(option)))
        {
            let names = |methods: &mut dyn Iterator<Item = &Method>| {
                methods.map(|method| method.name()).collect::<Vec<_>>().join(", ")
            };
            let users = names(&mut Method::ALL.iter().filter(|method| method.uses(unused)));
            return Err(Error::option(
                unused,
                format!("not an option of {}; it belongs to --method {users}", names(&mut methods.iter())),
            ));
        }
        require("-k", &self.k, |k| k > 0, "at least 1")?;
        require("-a", &self.a, |a| a > 0.0 && a <= MAX_A, "a number above 0, and at most a million")?;
        require("-c", &self.c, |c| c > 0.0 && c.is_finite(), "a number above 0")?;
        require("-r", &self.r, |r| r > 0, "at least 1")
    }
}

fn require<T: Copy + std::fmt::Display>(
    option: &str,
    values: &[T],
    is_valid: impl Fn(T) -> bool,
    expected: &str,
) -> Result<()> {
    match values.iter().find(|&&value| !is_valid(value)) {
        Some(value) => Err(Error::option(option, format!("{value} is not allowed; it has to be {expected}"))),
        None => Ok(()),
    }
}

fn vary<T: Copy + PartialEq>(
    grid: &mut Vec<Settings>,
    is_used: bool,
    lists: [&Vec<T>; 2],
    set: impl Fn(&mut Settings, T),
) -> Result<()> {
    let Some(values) = lists.into_iter().find(|values| is_used && !values.is_empty()) else { return Ok(()) };
    if grid.len() * values.len() > MAX_SETTINGS {
        return Err(Error::option(
            "the lists",
            format!("they make over {MAX_SETTINGS} settings, which is the limit; shorten them"),
        ));
    }
    let distinct =
        || values.iter().enumerate().filter(|(at, value)| !values[..*at].contains(value)).map(|(_, value)| *value);
    let with = |mut settings: Settings, value| {
        set(&mut settings, value);
        settings
    };
    *grid = grid.iter().flat_map(|settings| distinct().map(|value| with(settings.clone(), value))).collect();
    Ok(())
}

/// Made only by [`Choices::settings`] and [`Settings::default_for`], so the values are valid.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    pub method: Method,
    /// Neighbours.
    pub k: usize,
    /// The height of the Gaussian weight.
    pub a: f64,
    /// Its width.
    pub c: f64,
    /// Clusters of the training rows.
    pub r: usize,
    /// Clusters of the rows to tag; 0 sends each row to its own nearest training cluster.
    pub t: usize,
    pub distance: Distance,
    pub uncapped: bool,
    pub without: Vec<Part>,
}

impl Settings {
    /// For `aml`, the paper's settings.
    pub fn default_for(method: Method) -> Self {
        let k = match method {
            Method::Fused => 30,
            Method::Knn => 3,
            _ => 15,
        };
        let clusters = if method == Method::Aml { 2 } else { 1 };
        Self {
            method,
            k,
            a: 10.0,
            c: 0.5,
            r: clusters,
            t: clusters,
            distance: Distance::Euclidean,
            uncapped: false,
            without: Vec::new(),
        }
    }

    /// The largest k that `rows` training rows allow: in ML-KNN a row is not its own neighbour.
    pub fn usable_k(&self, rows: usize) -> usize {
        self.k.min(if self.method == Method::Knn { rows } else { rows.saturating_sub(1) }).max(1)
    }

    pub fn has(&self, part: Part) -> bool {
        !self.without.contains(&part)
    }

    /// Whether a row's result depends on the other rows of its batch.
    pub fn needs_whole_batch(&self) -> bool {
        self.r > 1 && self.t > 0
    }

    /// The parameters that the method has.
    pub fn parameters(&self) -> Map<String, Value> {
        let without: Vec<&str> = self.without.iter().map(|part| part.name()).collect();
        let all = [
            ("-k", json!(self.k)),
            ("-a", json!(self.a)),
            ("-c", json!(self.c)),
            ("-r", json!(self.r)),
            ("-t", json!(self.t)),
            ("--distance", json!(self.distance.to_string())),
            ("--uncapped", json!(self.uncapped)),
            ("--without", json!(without.join(","))),
        ];
        let own = all.into_iter().filter(|(option, value)| self.method.uses(option) && value != "");
        own.map(|(option, value)| (option.trim_start_matches('-').to_owned(), value)).collect()
    }

    /// The options that give these parameters: `-k 15 -a 10 -c 0.5 -r 2 -t 2`.
    pub fn options(&self) -> String {
        let spelt = self.parameters().into_iter().filter_map(|(name, value)| match value {
            Value::Number(number) => Some(format!("-{name} {}", number.as_f64()?)),
            Value::String(text) if text != Distance::default().to_string() => Some(format!("--{name} {text}")),
            Value::Bool(true) => Some(format!("--{name}")),
            _ => None,
        });
        spelt.collect::<Vec<_>>().join(" ")
    }
}
