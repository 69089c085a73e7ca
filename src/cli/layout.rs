//! Tables for a terminal, where a Chinese character is two columns wide.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};
use weitag::internal::{Metric, Outcome};

/// Rows in aligned columns.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let width_of =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns).map(width_of).collect();
    let line = |row: &Vec<String>| {
        row.iter().zip(&widths).map(|(cell, &width)| padded(cell, width + 2)).collect::<String>().trim_end().to_owned()
            + "\n"
    };
    rows.iter().map(line).collect()
}

pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// A text on one line, cut to `width` columns.
pub fn clipped(text: &str, width: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if line.width() <= width {
        return line;
    }
    let mut used = 1;
    let fits = |c: &char| {
        used += c.width().unwrap_or(1);
        used <= width
    };
    line.chars().take_while(fits).chain(['…']).collect()
}

/// A row for each named outcome: its means, and below them any standard deviations.
pub fn figures_table<'a>(outcomes: impl IntoIterator<Item = (String, &'a Outcome)>, with_sd: bool) -> String {
    let names = ["Hamming", "One-error", "Coverage", "Rank loss", "Avg. prec.", "Micro-F1", "Macro-F1"];
    let header = Metric::ALL.iter().zip(names).map(|(metric, name)| format!("{name} {}", metric.arrow()));
    let mut rows = vec![std::iter::once(String::new()).chain(header).collect::<Vec<_>>()];
    let cell = |sign: &str, value: f64| if value.is_nan() { "n/a".into() } else { format!("{sign}{value:.4}") };
    for (name, outcome) in outcomes {
        rows.push(std::iter::once(name).chain(outcome.mean().0.map(|mean| cell(" ", mean))).collect());
        rows.extend(
            outcome
                .sd()
                .filter(|_| with_sd)
                .map(|sd| std::iter::once(String::new()).chain(sd.0.map(|sd| cell("±", sd))).collect()),
        );
    }
    aligned(&rows)
}

/// A word as a shell reads it back. Single quotes work in sh and in PowerShell.
pub fn shell_word(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./:,+=".contains(c));
    let quote = if cfg!(windows) { "''" } else { r"'\''" };
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', quote)) }
}
