//! The same post in a crawl and in a sheet. Users' sheets hold these hashes, so they must not change.

use super::mixed;
use crate::text::is_han;

/// Of a post's letters and digits alone, as spreadsheets and encodings change the rest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct PostHash(pub u64);

impl PostHash {
    pub fn of(post: &str) -> Self {
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        for c in post.chars().filter(|&c| is_han(c) || c.is_alphanumeric()) {
            hash = (hash.rotate_left(23) ^ u64::from(c)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
        Self(mixed(hash) >> 16)
    }
}
