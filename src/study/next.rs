//! The posts whose labels would teach most.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256Plus;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::clusters::Clusterer;
use crate::corpus::{Corpus, TermSettings};
use crate::error::{DataFault, Error, Result};
use crate::labels::best_two;
use crate::model::{Model, Tagged};
use crate::progress::Progress;
use crate::text::WordLists;
use crate::vectors::{Entry, Idf, Kind, Sparse, pick};

/// How many posts are usually labelled before training again.
pub const NEXT_POSTS: usize = 50;
/// The posts that are looked at; a larger crawl is sampled.
const MOST_CANDIDATES: usize = 30_000;
/// Posts are drawn from this many times their number of the least sure ones. The very least sure are often
/// ones that nobody could label.
const POOL_PER_POST: usize = 20;
/// A post waits if its cosine with one already chosen is above this.
const MOST_SIMILAR: f32 = 0.5;
const MOST_CLUSTERS: usize = 20;
const CLUSTERED_POSTS: usize = 5000;

/// The rows of the corpus that are most worth labelling, best first: at most `count`, varied, and none of them a
/// near copy of another, of a labelled row, or of a post whose label the model was given.
///
/// They are the posts that the model is least sure of, topic by topic in turn, so that rare topics get their share.
/// Without a model they are spread over the clusters of the crawl.
///
/// # Errors
///
/// If the rows or the model are numeric, and [`Error::Cancelled`](crate::Error::Cancelled).
pub fn next_to_label(
    corpus: &Corpus,
    model: Option<&Model>,
    count: usize,
    seed: u64,
    progress: &Progress,
) -> Result<Vec<usize>> {
    if corpus.examples.items.kind() == Kind::Numeric {
        return Err(Error::unsuitable(
            DataFault::Mismatch,
            "these rows are numeric, and only posts can be chosen to label",
        ));
    }
    let mut random = Xoshiro256Plus::seed_from_u64(seed);
    let mut rows = corpus.unlabelled_rows();
    rows.shuffle(&mut random);
    rows.truncate(count.saturating_mul(2).max(MOST_CANDIDATES));
    let mut rows = without_known_posts(corpus, &rows, model);
    if model.is_none() {
        rows.truncate(count.max(CLUSTERED_POSTS));
    }
    let queues = match model {
        Some(model) => {
            let tagged = model.tag_all(&pick(corpus.posts(), &rows), progress)?;
            least_sure_by_topic(&tagged, model.ceiling(), count, &mut random)
        }
        None => by_cluster(&word_vectors(corpus, &rows), count, seed)?,
    };
    progress.check()?;
    let mut order = pick(&rows, &in_turns(&queues));
    order.truncate(count.saturating_mul(POOL_PER_POST));
    let chosen = varied(&word_vectors(corpus, &order), count);
    Ok(chosen.into_iter().map(|at| order[at] as usize).collect())
}

/// The rows that have text, are no copy of an earlier one, and whose label neither the corpus nor the model has.
fn without_known_posts(corpus: &Corpus, rows: &[u32], model: Option<&Model>) -> Vec<u32> {
    let labelled = corpus.labelled_rows();
    let both = corpus.examples.select(&[&labelled[..], rows].concat());
    let places: Vec<u32> = (labelled.len() as u32..both.items.len() as u32).collect();
    let taught = model.and_then(|model| model.origin.labelled_posts()).unwrap_or_default();
    let mut unknown = Vec::new();
    for ((&row, &place), signature) in rows.iter().zip(&places).zip(both.signatures(&places)) {
        if both.groups()[place as usize] == place && signature.is_some_and(|own| !taught.has_near_copy(&own)) {
            unknown.push(row);
        }
    }
    unknown
}

/// For each topic, the posts that lean towards it: a pool of the least sure in random order, then the others.
fn least_sure_by_topic(tagged: &Tagged, ceiling: f32, count: usize, random: &mut Xoshiro256Plus) -> Vec<Vec<u32>> {
    let doubts: Vec<f32> = (0..tagged.len()).map(|post| doubt(tagged.scores(post), ceiling)).collect();
    let mut posts: Vec<u32> = (0..tagged.len() as u32).collect();
    posts.sort_by(|&a, &b| doubts[b as usize].total_cmp(&doubts[a as usize]));
    let mut queues = vec![Vec::new(); tagged.scored.labels];
    for post in posts {
        let scores = tagged.scores(post as usize);
        let top = (0..scores.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b]));
        queues[top.unwrap_or(0)].push(post);
    }
    queues.retain(|queue| !queue.is_empty());
    let pool = count.saturating_mul(POOL_PER_POST).div_ceil(queues.len().max(1));
    for queue in &mut queues {
        let pool = pool.min(queue.len().div_ceil(2));
        queue[..pool].shuffle(random);
    }
    queues.shuffle(random);
    queues
}

/// How near to even the odds of the second likeliest answer are, which may be "no topic".
fn doubt(scores: &[f32], ceiling: f32) -> f32 {
    let no_topic = (1.0 - scores.iter().sum::<f32>() / ceiling).max(0.0);
    let (_, second) = best_two(scores.iter().map(|score| score / ceiling).chain([no_topic]));
    second.min(1.0 - second)
}

fn by_cluster(vectors: &Sparse, count: usize, seed: u64) -> Result<Vec<Vec<u32>>> {
    Clusterer::new(vectors, seed).k_means(count.min(MOST_CLUSTERS))
}

/// The first of each queue, then the second of each, and so on.
fn in_turns(queues: &[Vec<u32>]) -> Vec<u32> {
    let mut order = Vec::new();
    for turn in 0..queues.iter().map(Vec::len).max().unwrap_or(0) {
        order.extend(queues.iter().filter_map(|queue| queue.get(turn)));
    }
    order
}

/// Unit TF-IDF vectors of the rows' words.
fn word_vectors(corpus: &Corpus, rows: &[u32]) -> Sparse {
    let analysis = corpus.examples.select(rows).analysis(&TermSettings::Words(WordLists::default()));
    let (_, frequencies) = analysis.fit(&(0..rows.len() as u32).collect::<Vec<_>>());
    Idf::fit(&frequencies).weigh(&frequencies)
}

/// The first `count` vectors that are unlike those before them; then, if they are too few, the others.
fn varied(vectors: &Sparse, count: usize) -> Vec<usize> {
    let mut chosen = Vec::new();
    let mut postings = FxHashMap::<u32, Vec<Entry>>::default();
    for (at, vector) in vectors.rows().enumerate() {
        if chosen.len() < count && !has_similar(vector, &postings) {
            for &(term, value) in vector {
                postings.entry(term).or_default().push((at as u32, value));
            }
            chosen.push(at);
        }
    }
    let taken: FxHashSet<usize> = chosen.iter().copied().collect();
    chosen.extend((0..vectors.height()).filter(|at| !taken.contains(at)).take(count - taken.len()));
    chosen
}

fn has_similar(vector: &[Entry], postings: &FxHashMap<u32, Vec<Entry>>) -> bool {
    let mut cosines = FxHashMap::<u32, f32>::default();
    for &(term, value) in vector {
        for &(other, other_value) in postings.get(&term).into_iter().flatten() {
            *cosines.entry(other).or_default() += value * other_value;
        }
    }
    cosines.values().any(|&cosine| cosine > MOST_SIMILAR)
}
