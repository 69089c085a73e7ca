//! GitHub's Markdown, with the charts as pictures beside it.

use crate::report::Language;
use crate::report::document::{Block, Document, Table, Value};

pub fn render(document: &Document) -> String {
    let mut parts = vec![format!("# {}", escaped(&document.title))];
    for section in &document.sections {
        parts.push(format!("## {}", escaped(&section.title)));
        parts.extend(section.blocks.iter().map(|block| match block {
            Block::Paragraph(text) => escaped(text),
            Block::Command(command) => format!("    {command}"),
            Block::Table(table) => table_of(table, document.language),
            Block::Chart(chart) => format!("![{0}]({1}.svg)\n\n*{0}*", escaped(&chart.caption), chart.key),
        }));
    }
    parts.join("\n\n") + "\n"
}

fn table_of(table: &Table, language: Language) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let rule = |column: usize| if table.is_numeric(column) { "--:" } else { "---" }.to_owned();
    let mut lines = vec![
        format!("*{}*\n", escaped(&table.full_caption(language))),
        line(table.columns.iter().map(|column| escaped(&column.title)).collect()),
        line((0..table.columns.len()).map(rule).collect()),
    ];
    lines.extend(table.shown_rows().iter().map(|row| line(row.iter().map(cell).collect())));
    lines.join("\n")
}

fn cell(value: &Value) -> String {
    let mark = if value.is_marked() { "**" } else { "" };
    let spread = value.spread().map(|spread| format!(" {spread}")).unwrap_or_default();
    format!("{mark}{}{mark}{spread}", escaped(&value.text()))
}

fn escaped(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        match c {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => out.extend(['\\', c]),
            _ => out.push(if c.is_control() { ' ' } else { c }),
        }
    }
    // A bare address would become a link.
    out.replace("://", r"\://").replace("www.", r"www\.")
}
