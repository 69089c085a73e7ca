//! Tables for a terminal, where a Chinese character is two columns wide.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::wording::on_one_line;

const GAP: usize = 2;

/// Rows in aligned columns.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.width().max(*width);
        }
    }
    let mut text = String::new();
    for row in rows {
        let line: String = row.iter().zip(&widths).map(|(cell, width)| padded(cell, width + GAP)).collect();
        text += line.trim_end();
        text.push('\n');
    }
    text
}

pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// A share from 0 to 1, as in `12.3%`.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// A text on one line, cut to `width` columns.
pub fn clipped(text: &str, width: usize) -> String {
    let line = on_one_line(text);
    if line.width() <= width {
        return line;
    }
    let mut start = String::new();
    let mut used = 0;
    for c in line.chars() {
        used += c.width().unwrap_or(1);
        if used >= width {
            break;
        }
        start.push(c);
    }
    start + "…"
}

/// A word as a shell reads it back. Single quotes work in sh and in PowerShell.
pub fn shell_word(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./:,+=".contains(c));
    let quote = if cfg!(windows) { "''" } else { r"'\''" };
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', quote)) }
}
