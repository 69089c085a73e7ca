//! What `tune` tries, and how it picks.

use super::Outcome;
use crate::error::Result;
use crate::methods::{Choices, Method, Settings};
use crate::metrics::Metric;

/// The values tried for each option that the user leaves open. `aml`'s include the paper's point.
pub fn default_grid(method: Method, training_rows: usize) -> Choices {
    match method {
        Method::Aml => Choices {
            k: vec![10, 15, 25, 40],
            a: vec![0.1, 0.25, 0.5, 1.0, 10.0],
            c: vec![0.35, 0.5, 0.7, 1.0],
            r: (1..=training_rows.min(3)).collect(),
            t: vec![1, 2, 3],
            ..Choices::default()
        },
        Method::Fused => Choices { k: vec![15, 30, 60], ..Choices::default() },
        Method::Knn => Choices { k: vec![1, 3, 5, 7, 10, 15, 25, 40], ..Choices::default() },
        Method::MlKnn | Method::Bml => Choices { k: vec![3, 5, 7, 10, 15, 20, 25, 30, 40, 60], ..Choices::default() },
    }
}

/// Best first. Among equals the order stays, which puts the simpler setting first.
pub fn rank(outcomes: &mut [Outcome], metric: Metric) {
    outcomes.sort_by_cached_key(|outcome| -(metric.merit(outcome.mean()[metric]) * 1e12).round().max(-9e18) as i64);
}

/// The two slices through `centre` that the paper tabulates: a against c, and r against t.
pub fn surface(centre: &Settings, given: &Choices, training_rows: usize) -> Result<[Vec<Settings>; 2]> {
    fn axis<T: Copy + PartialOrd>(given: &[T], usual: &[T], centre: T) -> Vec<T> {
        let mut values = [if given.len() > 1 { given } else { usual }, &[centre]].concat();
        values.sort_by(|a, b| a.partial_cmp(b).expect("the values were checked"));
        values.dedup();
        values
    }
    let usual = default_grid(Method::Aml, training_rows);
    let Settings { k, a, c, r, t, distance, uncapped, .. } = *centre;
    let point = Choices {
        k: vec![k],
        a: vec![a],
        c: vec![c],
        r: vec![r],
        t: vec![t],
        distance: vec![distance],
        uncapped,
        without: Vec::new(),
    };
    let weights = Choices { a: axis(&given.a, &usual.a, a), c: axis(&given.c, &usual.c, c), ..point.clone() };
    let clusters = Choices { r: axis(&given.r, &usual.r, r), t: axis(&given.t, &usual.t, t), ..point };
    let settings = |choices: Choices| choices.settings(&[Method::Aml], |_| Choices::default());
    Ok([settings(weights)?, settings(clusters)?])
}
