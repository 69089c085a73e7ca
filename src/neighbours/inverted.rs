//! Search among unit text vectors, through the rows that each term occurs in.

use std::cell::RefCell;

use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use super::{Best, Neighbour};
use crate::vectors::{Entry, Sparse, keep_largest};

const LANES: usize = 32;

#[derive(Clone, Serialize, Deserialize)]
pub struct Inverted {
    /// For each term, its rows and its weight in each.
    postings: Sparse,
    rows: usize,
}

thread_local! {
    /// Each row's dot product with the query; 0 between searches.
    static PRODUCTS: RefCell<Vec<f32>> = const { RefCell::new(Vec::new()) };
}

impl Inverted {
    pub fn new(rows: &Sparse) -> Self {
        Self { postings: rows.transposed(), rows: rows.height() }
    }

    /// Keeps for each term only the rows where it weighs most. The search is then no longer exact.
    pub fn pruned(self, rows_per_term: usize) -> Self {
        let postings = self.postings.map_rows(|all, kept| {
            kept.extend(all);
            keep_largest(kept, rows_per_term);
            kept.sort_unstable_by_key(|&(row, _)| row);
        });
        Self { postings, ..self }
    }

    pub fn nearest(&self, query: &[Entry], k: usize, except: Option<u32>) -> Vec<Neighbour> {
        let mut best = Best::new(k);
        PRODUCTS.with_borrow_mut(|products| {
            let padded = self.rows.next_multiple_of(LANES);
            products.resize(products.len().max(padded), 0.0);
            let products = &mut products[..padded];
            let lists = self.postings.rows_for(query);
            let visits: usize = lists.iter().map(|(list, _)| list.len()).sum();
            if 4 * visits > self.rows {
                for (list, weight) in lists {
                    list.iter().for_each(|&(row, value)| products[row as usize] += weight * value);
                }
                except.into_iter().for_each(|row| products[row as usize] = 0.0);
                drain_all(products, &mut best);
            } else {
                let touched = add_and_list(&lists, visits, products);
                except.into_iter().for_each(|row| products[row as usize] = 0.0);
                let found = touched.into_iter().map(|row| (std::mem::take(&mut products[row as usize]), row));
                best.offer_all(
                    found.filter(|&(product, _)| product > 0.0).map(|(product, row)| (!product.to_bits(), row)),
                );
            }
        });
        // The bits of positive floats sort as the floats do, so their complement is a cost. d² = 2 − 2·cosine.
        best.into_neighbours(|cost| (2.0 - 2.0 * f32::from_bits(!cost)).max(0.0).sqrt())
    }

    pub fn is_sound(&self, rows: usize) -> bool {
        self.rows == rows && self.postings.is_sound(rows)
    }
}

/// Adds up the products, and lists the rows that got any.
fn add_and_list(lists: &[(&[Entry], f32)], visits: usize, products: &mut [f32]) -> Vec<u32> {
    let (mut touched, mut count) = (vec![0; visits + 1], 0);
    for &(list, weight) in lists {
        for &(row, value) in list {
            let product = &mut products[row as usize];
            touched[count] = row;
            count += usize::from(product.to_bits() == 0);
            *product += weight * value;
        }
    }
    touched.truncate(count);
    touched
}

/// Offers every product and clears it, passing at once over blocks that hold nothing good enough.
#[multiversion(targets("x86_64+avx2"))]
fn drain_all(products: &mut [f32], best: &mut Best) {
    for (block, first) in products.as_chunks_mut::<LANES>().0.iter_mut().zip((0..).step_by(LANES)) {
        let least = f32::from_bits((!best.highest_cost()).max(1));
        let mut good = 0_u32;
        for (lane, &product) in block.iter().enumerate() {
            good |= u32::from(product >= least) << lane;
        }
        while good != 0 {
            let lane = good.trailing_zeros();
            best.offer(!block[lane as usize].to_bits(), first + lane);
            good &= good - 1;
        }
        *block = [0.0; LANES];
    }
}
