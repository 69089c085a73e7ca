//! Which rows are probably mislabelled?

use super::Writer;
use crate::files::{Cell, Dataset, FlatTable, Source};
use crate::labels::label_text;
use crate::report::Provenance;
use crate::report::document::{Section, Sheet, Table, Value};
use crate::report::language::say;
use crate::study::Mislabel;

const SHEET_XLSX: &str = "disagreements.xlsx";
/// For rows that a workbook cannot hold.
const SHEET_CSV: &str = "disagreements.csv";
const WORKBOOK_ROWS: usize = 1 << 20;
const WORKBOOK_CELL: usize = 32_767;
/// `train` takes none of these for the posts or the labels.
const ADDED_COLUMNS: [&str; 3] = ["weitag_suggested", "weitag_confidence", "weitag_row_no"];
const SHOWN: usize = 10;
const COLUMNS: [[&str; 3]; 5] = [
    ["post", "Post", "正文"],
    ["labelled", "Labelled", "原标注"],
    ["suggested", "Suggested", "建议标签"],
    ["confidence", "Confidence", "置信度"],
    ["row", "Row", "序号"],
];

impl Writer<'_> {
    pub(super) fn mislabels(&self, measured: &Dataset) -> (Section, Sheet) {
        let (language, mislabels, name) = (self.language, &self.findings.mislabels, self.name(self.best()));
        let (posts, sheet) = (measured.corpus.posts(), sheet(measured, mislabels));
        let (count, all, file) = (mislabels.len(), self.findings.design.test_rows, sheet.file);
        let introduction = say!(
            language,
            "{name} disagrees with the labels of {count} of {all} rows. Where it is confident, the label may be \
             the one at fault. {file} holds all the measured rows, with the most confident disagreements first.",
            "在 {all} 条样本中，{name} 的结果有 {count} 条与原标注不一致；其中置信度高的，可能是原标注有误。\
             {file} 包含全部受测样本，置信度最高的分歧排在最前。",
        );
        let caption = say!(language, "The most confident disagreements", "置信度最高的分歧");
        let mut table = Table::new("likely-mislabels", caption, language, &COLUMNS);
        for mislabel in mislabels.iter().take(SHOWN) {
            table.rows.push(vec![
                Value::Prose(posts.get(mislabel.row).cloned().unwrap_or_default()),
                Value::Name(label_text(&mislabel.labels)),
                Value::Name(label_text(&mislabel.suggested)),
                Value::figure(mislabel.confidence),
                Value::Count(mislabel.row + 1),
            ]);
        }
        let section = Section::new(say!(language, "Likely mislabels", "疑似标注错误"), introduction);
        let section = match posts {
            [] => section.table(table.without_column("post")),
            _ => section.paragraph(self.next_step()).table(table),
        };
        (section, sheet)
    }

    fn next_step(&self) -> String {
        if self.is_cross_validation() {
            return say!(
                self.language,
                "Correct your own label column there, save the file under another name, and give it to weitag train.",
                "请直接在表中订正原标签列，另存为新文件，即可交给 weitag train 重新训练。",
            );
        }
        say!(
            self.language,
            "These are test rows: correcting only those that the method disputes flatters it, and a model that \
             is trained on them cannot be measured on them.",
            "注意这些是测试样本：只订正有分歧的样本会使评估结果偏高；若用它们训练，就不能再用它们评估。",
        )
    }
}

/// The rows that are agreed on follow the others, so that the corrected sheet is a whole training set.
fn sheet(measured: &Dataset, mislabels: &[Mislabel]) -> Sheet {
    let table = FlatTable::new(measured, &ADDED_COLUMNS);
    let mut columns = table.columns();
    columns.extend(ADDED_COLUMNS.map(String::from));
    let mut rows = Vec::new();
    for (row, mislabel) in in_order_of_review(measured, mislabels) {
        let mut cells: Vec<Cell> =
            table.cells(row).into_iter().map(|cell| without_folder(cell, &measured.sources)).collect();
        cells.push(mislabel.map_or(Cell::Empty, |mislabel| Cell::Text(label_text(&mislabel.suggested))));
        cells.push(mislabel.map_or(Cell::Empty, |mislabel| Cell::Number(format!("{:.4}", mislabel.confidence))));
        cells.push(Cell::Number((row + 1).to_string()));
        rows.push(cells);
    }
    let fits = rows.len() < WORKBOOK_ROWS
        && rows.iter().flatten().all(|cell| cell.text().encode_utf16().count() <= WORKBOOK_CELL);
    Sheet { file: if fits { SHEET_XLSX } else { SHEET_CSV }, columns, rows }
}

fn in_order_of_review<'a>(measured: &Dataset, mislabels: &'a [Mislabel]) -> Vec<(usize, Option<&'a Mislabel>)> {
    let mut is_waiting: Vec<bool> = measured.corpus.truth.iter().map(Option::is_some).collect();
    let mut order = Vec::new();
    for mislabel in mislabels {
        if let Some(is_waiting) = is_waiting.get_mut(mislabel.row) {
            *is_waiting = false;
            order.push((mislabel.row, Some(mislabel)));
        }
    }
    order.extend((0..is_waiting.len()).filter(|&row| is_waiting[row]).map(|row| (row, None)));
    order
}

/// Files with different columns get a column that names each row's file.
fn without_folder(cell: Cell, sources: &[Source]) -> Cell {
    match cell {
        Cell::Text(text) if sources.iter().any(|source| source.name == text) => Cell::Text(Provenance::portable(&text)),
        other => other,
    }
}
