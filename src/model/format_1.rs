//! The migration from format 1, which was the types below in postcard. It records no names, so their
//! fields and variants must keep their order for ever. Nothing here depends on the working types.

use half::bf16;
use serde::Deserialize;

use crate::archive::{Archive, Loaded, Writer, require};
use crate::error::ModelFault;

/// The archive that holds the same model.
pub fn migrate(payload: &[u8]) -> Loaded<Archive> {
    let pipeline: Pipeline = postcard::from_bytes(payload).map_err(|_| ModelFault::Damaged)?;
    let mut archive = Archive::default();
    let mut out = archive.writer();
    out.strings("labels", &pipeline.labels);
    pipeline.origin.write(out.part("origin"));
    pipeline.encoder.write(&mut out);
    pipeline.classifier.write(&mut out)?;
    Ok(archive)
}

#[derive(Deserialize)]
struct Pipeline {
    labels: Vec<String>,
    origin: Origin,
    encoder: Encoder,
    classifier: Classifier,
}

#[derive(Deserialize)]
struct Origin {
    weitag_version: String,
    segmenter_version: String,
    files: Vec<String>,
    row_numbers: Vec<u32>,
    examples: Option<Vec<String>>,
}

impl Origin {
    fn write(&self, mut out: Writer) {
        out.value("weitag_version", &self.weitag_version);
        out.value("segmenter_version", &self.segmenter_version);
        out.strings("files", &self.files);
        out.value("rows", self.row_numbers.iter().filter(|&&number| number > 0).count());
        out.value("has_seeds", self.row_numbers.contains(&0));
        out.integers("row_numbers", self.row_numbers.iter().copied());
        if let Some(examples) = &self.examples {
            out.strings("posts", examples);
        }
    }
}

#[derive(Deserialize)]
enum Encoder {
    Text {
        is_rich: bool,
        extends_jieba: bool,
        words: Vec<(String, u32)>,
        stop_words: Vec<u64>,
        families: Vec<(u64, u32)>,
        vocabulary: Vec<u64>,
    },
    Numeric {
        width: u32,
        names: Option<Vec<String>>,
    },
}

impl Encoder {
    fn write(&self, out: &mut Writer) {
        match self {
            Self::Text { is_rich, extends_jieba, words, stop_words, families, vocabulary } => {
                out.value("text.cleaning_version", 1);
                out.integers("text.terms", vocabulary.iter().copied());
                let mut analyser = out.part("text.analyser");
                analyser.value("has_characters", is_rich);
                analyser.value("dictionary.extends_jieba", extends_jieba);
                analyser.strings("dictionary.words", words.iter().map(|(word, _)| word));
                analyser.integers("dictionary.frequencies", words.iter().map(|&(_, frequency)| frequency));
                analyser.strings::<&str>("dictionary.phrases", []);
                analyser.integers("stop_words", stop_words.iter().copied());
                analyser.integers("family_words", families.iter().map(|&(word, _)| word));
                analyser.integers("family_counts", families.iter().map(|_| 1_u8));
                analyser.integers("families", families.iter().map(|&(_, family)| family));
            }
            Self::Numeric { width, names } => {
                out.value("columns.width", width);
                if let Some(names) = names {
                    out.strings("columns.names", names);
                }
            }
        }
    }
}

#[derive(Deserialize)]
struct Classifier {
    settings: Settings,
    seed: u64,
    label_counts: Vec<u32>,
    rows: usize,
    thresholds: [f32; 2],
    tag_limits: [u32; 2],
    _kind: u32,
    learnt: Learnt,
}

#[derive(Deserialize)]
enum Learnt {
    Fused(Box<Fused>),
    Published(Published),
}

impl Classifier {
    fn write(&self, out: &mut Writer) -> Loaded<()> {
        self.settings.write(out.part("parameters"))?;
        out.value("seed", self.seed);
        out.integers("priors.counts", self.label_counts.iter().copied());
        out.value("priors.rows", self.rows);
        out.value("rule.first", self.thresholds[0]);
        out.value("rule.further", self.thresholds[1]);
        out.value("rule.min_tags", self.tag_limits[0]);
        out.value("rule.max_tags", self.tag_limits[1]);
        match &self.learnt {
            Learnt::Fused(fused) => fused.write(out.part("fused")),
            Learnt::Published(published) => published.write(out.part("published")),
        }
        Ok(())
    }
}

#[derive(Deserialize)]
struct Settings {
    method: usize,
    k: usize,
    a: f64,
    c: f64,
    r: usize,
    t: usize,
    distance: Distance,
    uncapped: bool,
    without: Vec<usize>,
}

impl Settings {
    fn write(&self, mut out: Writer) -> Loaded<()> {
        const METHODS: [&str; 5] = ["fused", "aml", "bml", "mlknn", "knn"];
        const PARTS: [&str; 6] = ["families", "svm", "bayes", "vote", "pairs", "pruning"];
        require(self.method < METHODS.len() && self.without.iter().all(|&part| part < PARTS.len()))?;
        let method = METHODS[self.method];
        let mut values = vec![("k", self.k.to_string())];
        if method == "fused" {
            values.extend(self.without.iter().map(|&part| ("without", PARTS[part].to_owned())));
        } else {
            values.push(("distance", self.distance.name()));
        }
        if method == "aml" {
            values.extend([("a", self.a.to_string()), ("c", self.c.to_string())]);
            values.extend([("r", self.r.to_string()), ("t", self.t.to_string())]);
            values.push(("uncapped", self.uncapped.to_string()));
        }
        out.value("method", method);
        out.value("values", values);
        Ok(())
    }
}

#[derive(Deserialize)]
enum Distance {
    Euclidean,
    Manhattan,
    Chebyshev,
    Minkowski(f64),
    Cosine,
}

impl Distance {
    fn name(&self) -> String {
        match self {
            Self::Euclidean => "euclidean".into(),
            Self::Manhattan => "manhattan".into(),
            Self::Chebyshev => "chebyshev".into(),
            Self::Minkowski(p) => format!("minkowski:{p}"),
            Self::Cosine => "cosine".into(),
        }
    }
}

#[derive(Deserialize)]
struct Fused {
    recoding: Option<Recoding>,
    is_of_measurements: bool,
    /// For each term: the SVM's, naive Bayes' and the vote's.
    factors: Vec<[Half; 3]>,
    weights: Matrix,
    _outputs: usize,
    /// For each label: the SVM's bias, naive Bayes' unseen term, and the prior.
    by_label: Vec<[f32; 3]>,
    vote: Option<Vote>,
    shared_weights: [f32; 8],
    corrections: Vec<Vec<f32>>,
}

#[derive(Deserialize)]
enum Recoding {
    Standardised(Vec<(f32, f32)>),
    Renumbered(Vec<u64>),
}

#[derive(Deserialize)]
struct Vote {
    index: Index,
    truth: Vec<Vec<u32>>,
    k: usize,
    query_terms: usize,
    width: f32,
}

impl Fused {
    fn write(&self, mut out: Writer) {
        const FEATURES: [&str; 8] = [
            "intercept",
            "svm.margin",
            "svm.lead",
            "bayes.above_mean",
            "bayes.lead",
            "vote.share",
            "vote.root_of_share",
            "prior.log_ratio",
        ];
        match &self.recoding {
            Some(Recoding::Standardised(columns)) => {
                out.floats("recoding.means", columns.iter().map(|&(mean, _)| mean));
                out.floats("recoding.factors", columns.iter().map(|&(_, factor)| factor));
            }
            Some(Recoding::Renumbered(columns)) => out.integers("recoding.columns", columns.iter().copied()),
            None => {}
        }
        out.value("labels", self.by_label.len());
        self.write_opinions(&mut out);
        self.weights.write(out.part("weights"));
        for (feature, weight) in FEATURES.iter().zip(self.shared_weights) {
            out.part("blend").value(feature, weight);
        }
        out.value("blend.ceiling", 1.0);
        out.floats("blend.corrections", self.corrections.iter().flatten().copied());
    }

    fn write_opinions(&self, out: &mut Writer) {
        let factors = |which: usize| self.factors.iter().map(move |factors| factors[which].value());
        let by_label = |which: usize| self.by_label.iter().map(move |values| values[which]);
        out.floats("svm.biases", by_label(0));
        out.floats("bayes.unseen", by_label(1));
        out.floats("prior.log_ratios", by_label(2));
        if self.is_of_measurements {
            out.floats("bayes.idf", []);
        } else {
            out.floats("svm.factors", factors(0));
            out.floats("bayes.idf", factors(1));
        }
        let Some(vote) = &self.vote else { return out.value("opinions", ["svm", "bayes", "prior"]) };
        out.value("opinions", ["svm", "bayes", "vote", "prior"]);
        let mut out = out.part("vote");
        vote.index.write(&mut out);
        out.lists("labels", &vote.truth);
        out.floats("factors", factors(2));
        out.value("k", vote.k);
        out.value("query_terms", vote.query_terms);
        out.value("width", vote.width);
    }
}

#[derive(Deserialize)]
struct Published {
    idf: Option<Vec<f32>>,
    /// Each with its squared length.
    centroids: Vec<(Vec<f32>, f64)>,
    pools: Vec<Pool>,
}

#[derive(Deserialize)]
struct Pool {
    members: Vec<u32>,
    truth: Vec<Vec<u32>>,
    index: Index,
    _k: usize,
    posteriors: Vec<f32>,
}

impl Published {
    fn write(&self, mut out: Writer) {
        if let Some(idf) = &self.idf {
            out.floats("idf", idf.iter().copied());
        }
        out.value("clusters", self.pools.len());
        for (at, pool) in self.pools.iter().enumerate() {
            let mut cluster = out.part(&at.to_string());
            cluster.integers("members", pool.members.iter().copied());
            cluster.lists("labels", &pool.truth);
            pool.index.write(&mut cluster);
            cluster.floats("posteriors", pool.posteriors.iter().copied());
            if let Some((centroid, _)) = self.centroids.get(at) {
                cluster.floats("centroid", centroid.iter().copied());
            }
        }
    }
}

#[derive(Deserialize)]
enum Index {
    Text { postings: Matrix, _rows: usize },
    Numeric { rows: Matrix, distance: Distance },
}

impl Index {
    fn write(&self, out: &mut Writer) {
        match self {
            Self::Text { postings, .. } => postings.write(out.part("postings")),
            Self::Numeric { rows, distance } => {
                out.value("scan.distance", distance.name());
                rows.write(out.part("scan.rows"));
            }
        }
    }
}

#[derive(Deserialize)]
struct Matrix {
    row_lengths: Vec<u32>,
    entries: Entries,
}

#[derive(Deserialize)]
enum Entries {
    Full(Vec<(u32, f32)>),
    Half(Vec<(u32, Half)>),
}

impl Matrix {
    fn write(&self, mut out: Writer) {
        let (columns, values): (Vec<u32>, Vec<f32>) = match &self.entries {
            Entries::Full(entries) => entries.iter().copied().unzip(),
            Entries::Half(entries) => entries.iter().map(|(column, value)| (*column, value.value())).unzip(),
        };
        out.integers("lengths", self.row_lengths.iter().copied());
        out.integers("columns", columns);
        out.floats("values", values);
    }
}

/// A bfloat16.
#[derive(Deserialize)]
struct Half([u8; 2]);

impl Half {
    fn value(&self) -> f32 {
        bf16::from_le_bytes(self.0).to_f32()
    }
}
