//! `--help`

use crate::common::Workdir;

const COMMANDS: [&str; 11] =
    ["tag", "discover", "train", "sample", "shares", "label", "eval", "tune", "explain", "inspect", "completions"];

#[test]
fn no_example_wraps() {
    let work = Workdir::new();
    let mut helps = vec![work.ok(&["--help"]).prints("weitag label posts.csv from topics to shares").stdout];
    helps.extend(COMMANDS.map(|command| work.ok(&[command, "--help"]).stdout));
    for help in helps {
        let (_, examples) = help.split_once("Examples:\n").unwrap();
        assert!(examples.lines().all(|line| line.contains("weitag ")), "{examples}");
    }
}

#[test]
fn only_the_commands_that_compare_methods_offer_all() {
    let work = Workdir::new();
    for command in ["tag", "train", "explain", "eval", "tune"] {
        let help = work.ok(&[command, "-h"]).stdout.split_whitespace().collect::<Vec<_>>().join(" ");
        assert_eq!(help.contains("knn, all]"), matches!(command, "eval" | "tune"), "{help}");
        assert!(!help.contains("for tune"), "{help}");
    }
}
