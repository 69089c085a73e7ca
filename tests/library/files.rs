//! Files, streams and reports, without the command line.

use std::path::PathBuf;

use weitag::files::{Output, Reader};
use weitag::report::{Document, Language, Provenance};
use weitag::study::OverviewBuilder;
use weitag::{Error, Model, Progress, Setting};

const POSTS: [&str; 3] = ["主队前锋头球破门，赢下联赛冠军", "这家火锅的毛肚真好吃", "转发微博"];
/// Several batches.
const ROWS: usize = 20_001;

fn crawl(folder: &tempfile::TempDir) -> [PathBuf; 1] {
    let rows: String = (0..ROWS).map(|row| format!("{row},{}\n", POSTS[row % 3])).collect();
    let path = folder.path().join("crawl.csv");
    std::fs::write(&path, format!("id,text\n{rows}")).unwrap();
    [path]
}

#[test]
fn a_crawl_and_a_sheet_make_one_corpus_with_the_users_cells() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["crawl.csv", "sheet.csv"].map(|name| folder.path().join(name));
    std::fs::write(&paths[0], "id,text\n7,今天下雨\n").unwrap();
    std::fs::write(&paths[1], "text,labels\n火锅好吃,美食\n还没看,\n早上好,无\n").unwrap();
    let dataset = Reader::new().keep_cells(true).training_set(&paths, &[]).unwrap();

    let labels: Vec<_> = (0..4).map(|row| dataset.corpus.labels_of(row)).collect();
    assert_eq!(labels, [None, Some(vec!["美食"]), None, Some(vec![])]);
    assert_eq!(dataset.columns, ["id", "text", "labels", "source_file"]);
    assert_eq!((dataset.cells[0][0].text(), dataset.cells[2][1].text()), ("7".into(), "还没看".into()));
    assert!(dataset.sources[0].label_columns.is_empty() && dataset.sources[1].label_columns == ["labels"]);
}

#[test]
fn a_stream_gives_what_one_batch_gives() {
    let (folder, model) = (tempfile::tempdir().unwrap(), Model::built_in());
    let mut streamed = OverviewBuilder::new(&model);
    let (mut ids, mut batches) = (Vec::new(), 0);
    let counts = Reader::new().posts(&crawl(&folder)).unwrap().tag(&model, |batch| {
        batches += 1;
        ids.extend(batch.cells.iter().map(|cells| cells[0].text().parse::<usize>().unwrap()));
        streamed.add(&batch.posts, &batch.tagged);
        Ok::<(), Error>(())
    });
    let counts = counts.unwrap();
    assert!(batches > 1 && ids.into_iter().eq(0..ROWS));
    assert_eq!((counts.rows, counts.tagged, counts.no_text), (ROWS, 2 * ROWS / 3, ROWS / 3));

    let posts = POSTS.repeat(ROWS / 3);
    let mut whole = OverviewBuilder::new(&model);
    whole.add(&posts, &model.tag_all(&posts, &Progress::default()).unwrap());
    let overview = streamed.finish();
    assert_eq!(overview, whole.finish());

    let page =
        Document::of_tagging(&overview, &model, Language::Zh, &Provenance::new("a test", &[]).unwrap()).to_html();
    assert!(page.contains(&format!("共读取 {ROWS} 条")) && page.contains(POSTS[1]));
}

#[test]
fn a_cancelled_stream_leaves_no_file() {
    let (folder, progress) = (tempfile::tempdir().unwrap(), Progress::default());
    let (inputs, switch) = (crawl(&folder), progress.canceller());
    let output = Output::file(folder.path().join("tagged.csv"), &inputs).unwrap();
    let posts = Reader::new().progress(progress).posts(&inputs).unwrap();
    assert!(matches!(posts.tag_to(&Model::built_in(), output, |_| switch.cancel()), Err(Error::Cancelled)));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn messages_name_settings_and_no_flags() {
    let folder = tempfile::tempdir().unwrap();
    let inputs = crawl(&folder);
    let message = Reader::new().training_set(&inputs, &[]).unwrap_err().to_string();
    assert!(message.ends_with("name the labels' column with `label_column`"), "{message}");
    assert!(matches!(Output::file(&inputs[0], &inputs), Err(Error::Option { option: Setting::Output, .. })));
    assert!(matches!(Reader::new().dataset(&[]), Err(Error::Option { option: Setting::Input, .. })));
}
