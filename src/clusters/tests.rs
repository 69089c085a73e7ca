use super::*;

fn plane(points: &[(f32, f32)]) -> Sparse {
    points.iter().map(|&(x, y)| [(0, x), (1, y)]).collect()
}

#[test]
fn clusters_and_matches_are_those_worked_out_by_hand() {
    // Two triangles, with the centroids (1, 1) and (11, 21).
    let training = plane(&[(0.0, 0.0), (10.0, 20.0), (3.0, 0.0), (13.0, 20.0), (0.0, 3.0), (10.0, 23.0)]);
    let clusters = Clusterer::new(&training, 0).k_means(2).unwrap();
    assert_eq!(clusters, [[0, 2, 4], [1, 3, 5]]);
    let centroids: Vec<Centroid> = clusters.iter().map(|members| Centroid::of(&training, members)).collect();
    assert_eq!(centroids[0].entries(), [(0, 1.0), (1, 1.0)]);
    assert_eq!(centroids[1].entries(), [(0, 11.0), (1, 21.0)]);

    // Squared distances: (6, 10) has 106 and 146; (6, 12) has 146 and 106; (6, 11) has 125 twice.
    let nearest = |y| nearest_centroid(&centroids, &[(0, 6.0), (1, y)]);
    assert_eq!([10.0, 12.0, 11.0].map(nearest), [0, 1, 0]);
}

#[test]
fn the_projection_keeps_apart_rows_that_share_no_column() {
    // Three subjects of 100 columns each. A row has five columns of its subject and ten of its own.
    let row = |at: u32| {
        (0..5)
            .map(|n| 100 * (at % 3) + n)
            .chain((0..10).map(|n| 1000 + 10 * at + n))
            .map(|column| (column, 1.0))
            .collect::<Vec<_>>()
    };
    let rows: Sparse = (0..120).map(row).collect();
    let expected: Vec<Vec<u32>> = (0..3).map(|subject| (subject..120).step_by(3).collect()).collect();
    assert_eq!(Clusterer::new(&rows, 0).k_means(3).unwrap(), expected);
}

#[test]
fn there_are_no_more_clusters_than_distinct_rows() {
    assert_eq!(Clusterer::new(&plane(&[(1.0, 2.0); 4]), 0).k_means(3).unwrap(), [[0, 1, 2, 3]]);
    assert_eq!(
        Clusterer::new(&plane(&[(1.0, 2.0), (5.0, 5.0), (1.0, 2.0)]), 0).k_means(3).unwrap(),
        [vec![0, 2], vec![1]]
    );
}
