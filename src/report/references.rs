//! The works that reports cite.

use super::document::{Block, Section};
use super::language::{Language, say};

pub const COHEN: &str = "Cohen, J. (1960). A coefficient of agreement for nominal scales. Educational and \
                         Psychological Measurement, 20(1), 37–46.";
pub const WILSON: &str = "Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference. \
                          Journal of the American Statistical Association, 22(158), 209–212.";
pub const ZHANG_AND_ZHOU: &str = "Zhang, M.-L., & Zhou, Z.-H. (2007). ML-KNN: A lazy learning approach to multi-label \
                                  learning. Pattern Recognition, 40(7), 2038–2048.";
pub const PPI: &str = "Angelopoulos, A. N., Duchi, J. C., & Zrnic, T. (2023). PPI++: Efficient prediction-powered inference. \
                       arXiv:2311.01453.";
pub const FAY_AND_HERRIOT: &str = "Fay, R. E., & Herriot, R. A. (1979). Estimates of income for small places: An application \
                                   of James-Stein procedures to census data. Journal of the American Statistical \
                                   Association, 74(366), 269–277.";

pub(super) fn reference_list(language: Language, references: &[String]) -> Section {
    let blocks = references.iter().cloned().map(Block::Paragraph).collect();
    Section { title: say!(language, "References", "参考文献"), blocks }
}
