//! GitHub's Markdown, with the charts as pictures beside it.

use crate::report::Language;
use crate::report::document::{Block, Document, Table, Value};
use crate::wording::is_unprintable;

pub fn render(document: &Document) -> String {
    let mut parts = vec![format!("# {}", escaped(&document.title))];
    for section in &document.sections {
        parts.push(format!("## {}", escaped(&section.title)));
        for block in &section.blocks {
            parts.push(render_block(block, document.language));
        }
    }
    parts.join("\n\n") + "\n"
}

fn render_block(block: &Block, language: Language) -> String {
    match block {
        Block::Paragraph(text) => escaped(text),
        Block::Command(command) => format!("    {command}"),
        Block::Table(table) => render_table(table, language),
        Block::Chart(chart) => {
            let caption = escaped(&chart.caption);
            format!("![{caption}]({}.svg)\n\n*{caption}*", chart.key)
        }
    }
}

fn render_table(table: &Table, language: Language) -> String {
    let mut lines = vec![
        format!("*{}*\n", escaped(&table.full_caption(language))),
        line(table.columns.iter().map(|column| escaped(&column.title))),
        line((0..table.columns.len()).map(|column| alignment(table, column))),
    ];
    for row in table.shown_rows() {
        lines.push(line(row.iter().map(cell)));
    }
    lines.join("\n")
}

fn alignment(table: &Table, column: usize) -> String {
    if table.is_numeric(column) { "--:" } else { "---" }.to_owned()
}

fn line(cells: impl Iterator<Item = String>) -> String {
    format!("| {} |", cells.collect::<Vec<_>>().join(" | "))
}

fn cell(value: &Value) -> String {
    let mark = if value.is_marked() { "**" } else { "" };
    let spread = value.spread().map(|spread| format!(" {spread}")).unwrap_or_default();
    format!("{mark}{}{mark}{spread}", escaped(&value.text()))
}

fn escaped(text: &str) -> String {
    let mut out = String::new();
    for (at, c) in text.char_indices() {
        match c {
            '&' if ends_an_entity(&text[at + 1..]) => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => out.extend(['\\', c]),
            _ => out.push(if is_unprintable(c) { ' ' } else { c }),
        }
    }
    // A bare address would become a link.
    out.replace("://", r"\://").replace("www.", r"www\.")
}

/// Whether an `&` before this text would be markup, as in `&lt;`. Any other is left for people to copy.
fn ends_an_entity(text: &str) -> bool {
    text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#').starts_with(';')
}
