//! Outputs appear whole or not at all, and never in an input's place.

use crate::common::{Run, Workdir, fixture};
use crate::support::*;

/// Enough for several batches, and for any pipe's buffer.
fn many_posts() -> String {
    format!("text\n{}", format!("{SPORT}\n").repeat(10_000))
}

#[test]
fn a_closed_pipe_is_success() {
    let dir = Workdir::new();
    dir.write("a.csv", many_posts());
    let args = ["tag", "-m", &MODEL, "a.csv"];
    let mut child = dir.command(&args).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(Run::new(&args, child.wait_with_output().unwrap()).exits(0).stderr, "");
}

#[test]
fn an_output_that_is_an_input_is_refused() {
    let (dir, content) = (Workdir::new(), fixture_text("labelled/clean.csv"));
    dir.write("crawl/a.csv", &content);
    std::fs::hard_link(dir.path("crawl/a.csv"), dir.path("link.csv")).unwrap();
    for (input, output) in [("crawl/a.csv", "./crawl/a.csv"), ("crawl", "crawl/a.csv"), ("crawl/a.csv", "link.csv")] {
        dir.tag(&[input, "-o", output]).exits(2).says("also an input");
        dir.misused(&["train", input, "-o", output]).says("also an input");
    }
    let args = ["tag", "-m", &MODEL, "-", "-o", "link.csv"];
    let redirected = dir.command(&args).stdin(std::fs::File::open(dir.path("link.csv")).unwrap()).output().unwrap();
    Run::new(&args, redirected).exits(2);
    assert_eq!(dir.read("link.csv"), content);
}

#[test]
fn a_failure_leaves_the_old_file_and_no_litter() {
    for output in ["out.csv", "out.jsonl", "out.xlsx"] {
        let dir = Workdir::new();
        dir.write("a.csv", many_posts() + "\"unclosed\n");
        dir.write(output, "old");
        dir.tag(&["a.csv", "-o", output]).exits(1).says("line 10002");
        dir.fails(&["train", "a.csv", "-o", output]);
        assert_eq!(dir.read(output), "old");
        assert_eq!(dir.names(), ["a.csv", output]);
    }
}

#[test]
fn a_missing_folder_is_named() {
    Workdir::new().tag(&[&fixture("posts/clean.csv"), "-o", "absent/out.csv"]).exits(1).says("folder does not exist");
}

#[cfg(unix)]
mod unix {
    use std::fs;
    use std::io::Write;
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Command;

    use super::*;

    /// A limit on the size of files fails a write just as a full disk does.
    #[test]
    fn a_full_disk_leaves_the_old_file_and_no_litter() {
        let labelled = fixture("labelled/clean.csv");
        let tag = ["tag", "-m", &MODEL, "a.csv"];
        for (command, output) in [(&tag[..], "out.csv"), (&tag, "out.xlsx"), (&["train", &labelled], "out.model")] {
            let dir = Workdir::new();
            dir.write("a.csv", many_posts());
            dir.write(output, "old");
            let mut shell = Command::new("sh");
            shell.args(["-c", "trap '' XFSZ; ulimit -f 4; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_weitag")]);
            let finished = shell.args(command).args(["-o", output]).current_dir(dir.path("")).output().unwrap();
            Run::new(command, finished).exits(1).says(output);
            assert_eq!(dir.read(output), "old");
            assert_eq!(dir.names(), ["a.csv", output]);
        }
    }

    #[test]
    fn an_interruption_leaves_the_old_file_and_no_litter() {
        for signal in ["INT", "TERM", "KILL"] {
            let dir = Workdir::new();
            dir.write("out.csv", "old");
            let mut child = dir.command(&["tag", "-m", &MODEL, "-", "-o", "out.csv"]).spawn().unwrap();
            // Once this much is taken, rows have been written; the open pipe keeps the run from ending.
            let mut stdin = child.stdin.take().unwrap();
            stdin.write_all(many_posts().as_bytes()).unwrap();
            let kill = format!("kill -{signal} {}", child.id());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
            assert_eq!(child.wait().unwrap().code(), (signal != "KILL").then_some(130));
            assert_eq!(dir.read("out.csv"), "old");
            assert_eq!(dir.names(), ["out.csv"]);
        }
    }

    #[test]
    fn links_and_permissions_are_kept() {
        let (dir, input) = (Workdir::new(), fixture("posts/clean.csv"));
        let mode = |name: &str| fs::metadata(dir.path(name)).unwrap().permissions().mode() & 0o777;
        dir.write("real.csv", "old");
        dir.tag(&[&input, "-o", "new.csv"]).exits(0);
        assert_eq!(mode("new.csv"), mode("real.csv"));

        fs::set_permissions(dir.path("real.csv"), fs::Permissions::from_mode(0o640)).unwrap();
        symlink("real.csv", dir.path("link.csv")).unwrap();
        dir.tag(&[&input, "-o", "link.csv"]).exits(0);
        assert!(dir.path("link.csv").is_symlink());
        assert_eq!((dir.read("real.csv"), mode("real.csv")), (dir.read("new.csv"), 0o640));
    }
}
