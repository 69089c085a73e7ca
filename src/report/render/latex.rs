//! The main tables, as a document for XeLaTeX from which each can be copied.

use crate::report::Language;
use crate::report::document::{Document, Table, Value};

const PREAMBLE: &str = r"% Compile with xelatex.
\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{adjustbox,booktabs,float,longtable}
\newcommand{\withspread}[2]{\begin{tabular}[t]{@{}r@{}}#1\\[-4pt]\scriptsize{#2}\end{tabular}}
";
/// A longer table may not fit on a page.
const FLOAT_ROWS: usize = 35;

pub fn render(document: &Document) -> String {
    let language = document.language;
    // The labels are Chinese in an English report too.
    let scheme = language.pick("plain", "chinese");
    let tables: String = document.tables().filter(|table| table.is_main).map(|one| table_of(one, language)).collect();
    format!("{PREAMBLE}\\usepackage[scheme={scheme}]{{ctex}}\n\\begin{{document}}\n\n{tables}\\end{{document}}\n")
}

fn table_of(table: &Table, language: Language) -> String {
    let line = |cells: Vec<String>| format!("{} \\\\\n", cells.join(" & "));
    let alignment: String = (0..table.columns.len()).map(|at| if table.is_numeric(at) { 'r' } else { 'l' }).collect();
    let caption = format!(r"\caption{{{}}}\label{{tab:{}}}", escaped(&table.full_caption(language)), table.key);
    let titles = line(table.columns.iter().map(|column| escaped(&column.title)).collect());
    let head = format!("\\toprule\n{titles}\\midrule\n");
    let body: String = table.shown_rows().iter().map(|row| line(row.iter().map(cell).collect())).collect();
    if table.shown_rows().len() > FLOAT_ROWS {
        return format!(
            "\\begin{{longtable}}{{{alignment}}}\n{caption} \\\\\n{head}\\endfirsthead\n{head}\\endhead\n\
             {body}\\bottomrule\n\\end{{longtable}}\n\n"
        );
    }
    format!(
        "\\begin{{table}}[H]\n\\centering\n{caption}\n\\begin{{adjustbox}}{{max width=\\linewidth}}\n\
         \\begin{{tabular}}{{{alignment}}}\n{head}{body}\\bottomrule\n\\end{{tabular}}\n\\end{{adjustbox}}\n\\end{{table}}\n\n"
    )
}

fn cell(value: &Value) -> String {
    let text = escaped(&value.text());
    // A plain space between Chinese characters is dropped.
    let text = if matches!(value, Value::Words(_)) { text.replace(' ', r"\enspace{}") } else { text };
    let text = if value.is_marked() { format!(r"\textbf{{{text}}}") } else { text };
    match value.spread() {
        Some(spread) => format!(r"\withspread{{{text}}}{{{}}}", escaped(&spread)),
        None => text,
    }
}

fn escaped(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        match c {
            '\\' => out.push_str(r"\textbackslash{}"),
            '^' => out.push_str(r"\textasciicircum{}"),
            '~' => out.push_str(r"\textasciitilde{}"),
            '<' => out.push_str(r"\textless{}"),
            '>' => out.push_str(r"\textgreater{}"),
            '|' => out.push_str(r"\textbar{}"),
            '±' => out.push_str(r"$\pm$"),
            '−' => out.push_str("$-$"),
            '↑' => out.push_str(r"$\uparrow$"),
            '↓' => out.push_str(r"$\downarrow$"),
            '{' | '}' | '$' | '&' | '#' | '_' | '%' => out.extend(['\\', c]),
            // At the start of a row these would be read as arguments of the rule or line break before it.
            '[' | '*' | '(' if out.is_empty() => out.extend(['{', c, '}']),
            '-' if out.ends_with('-') => out.push_str("{}-"),
            _ => out.push(if c.is_control() { ' ' } else { c }),
        }
    }
    out
}
