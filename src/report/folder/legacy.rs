//! Recognising a report of weitag 0.1.0, which wrote no manifest. New tables need no entry here.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, SystemTime};
use std::{fs, io};

use crate::files::guard::is_unedited_workbook;

const FIGURES: &str = "figures.json";
const WORKBOOK: &str = "disagreements.xlsx";
/// Allows for coarse timestamps, and for the order in which a folder was copied.
const WRITING_TIME: Duration = Duration::from_secs(2);

const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" role="img" width=""#;

/// Each text file that 0.1.0 wrote, and a string that it always holds.
const TEXT_FILES: [(&str, &str); 27] = [
    ("report.html", r##"<a href="#section-1">"##),
    ("report.md", "| SHA-256 |"),
    ("report.tex", r"\newcommand{\withspread}"),
    (FIGURES, r#""run_facts": ["#),
    ("disagreements.csv", "weitag_suggested,weitag_confidence,weitag_row_no"),
    ("best-settings.csv", "\u{feff}method,parameters,hamming_loss,"),
    ("checksums.csv", "\u{feff}file,sha256\n"),
    ("clusters.csv", "\u{feff}cluster,rows,matched_rows,"),
    ("confusions.csv", "\u{feff}missed,given,rows,"),
    ("data-by-label.csv", "\u{feff}label,rows,share"),
    ("differences.csv", "\u{feff}method,hamming_loss,"),
    ("effect-of-a-c.csv", "\u{feff}a,c,hamming_loss,"),
    ("effect-of-r-t.csv", "\u{feff}r,t,hamming_loss,"),
    ("learning-curve.csv", "\u{feff}training_rows,hamming_loss,"),
    ("likely-mislabels.csv", "labelled,suggested,confidence,row\n"),
    ("methods.csv", "\u{feff}method,parameters,hamming_loss,"),
    ("results-by-label.csv", "\u{feff}label,rows,precision,"),
    ("run-facts.csv", "\u{feff}item,value\nversion,"),
    ("topic-pairs.csv", "\u{feff}topic,other_topic,posts,"),
    ("topic-shares.csv", "\u{feff}topic,posts,share"),
    ("typical-posts.csv", "\u{feff}topic,post\n"),
    ("winner-on-test.csv", "\u{feff}method,parameters,hamming_loss,"),
    ("effect-of-a-c.svg", SVG),
    ("effect-of-r-t.svg", SVG),
    ("learning-curve.svg", SVG),
    ("methods.svg", SVG),
    ("topic-shares.svg", SVG),
];

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    TEXT_FILES.into_iter().map(|(name, _)| name).chain([WORKBOOK])
}

/// The names of the files that look like 0.1.0's, and have not been saved again since it wrote them.
pub fn unchanged_files(folder: &Path) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    // It came after every table, chart and page.
    let Ok(finished) = modified(&folder.join(FIGURES)) else { return names };
    for (name, signature) in TEXT_FILES {
        let path = folder.join(name);
        if modified(&path).is_ok_and(|time| time <= finished + WRITING_TIME) && holds(&path, signature) {
            names.insert(name.to_owned());
        }
    }
    if is_unedited_workbook(&folder.join(WORKBOOK)) {
        names.insert(WORKBOOK.to_owned());
    }
    names
}

fn modified(path: &Path) -> io::Result<SystemTime> {
    fs::metadata(path)?.modified()
}

fn holds(path: &Path, signature: &str) -> bool {
    path.is_file() && fs::read_to_string(path).is_ok_and(|text| text.contains(signature))
}
