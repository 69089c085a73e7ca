//! The commands in both READMEs run, and print what the READMEs say.

use super::*;

#[test]
fn the_commands_of_the_readmes_run() {
    for readme in ["README.md", "README.zh.md"] {
        let work = Workdir::new();
        for name in
            ["examples/posts.csv", "examples/crawl.csv", "examples/topics.txt", "corpus/train.csv", "corpus/test.csv"]
        {
            work.write(name, std::fs::read(project_file(name)).unwrap());
        }
        let text = std::fs::read_to_string(project_file(readme)).unwrap();
        let commands: Vec<&str> = text
            .lines()
            .filter_map(|line| line.trim_start_matches("$ ").strip_prefix("weitag ")?.split(" #").next())
            .collect();
        let runs: Vec<_> = commands.iter().map(|command| work.ok(&words(command))).collect();
        assert!(runs.len() >= 8, "{readme}");

        // The first command's output is shown as a terminal has it.
        let (tagged, shown) = (runs[0].csv(), words(&text).join(" "));
        for (row, (post, tags)) in tagged.column("text").iter().zip(tagged.column("tags")).enumerate() {
            let with_score = |tag: &str| {
                format!("{tag} {:.2}", scores(&tagged, row).iter().find(|(label, _)| *label == tag).unwrap().1)
            };
            let tags = if tags.is_empty() {
                format!("({})", tagged.column("status")[row])
            } else {
                tags.split('|').map(with_score).collect::<Vec<_>>().join(" ")
            };
            assert!(shown.contains(&format!("{tags} {post}")), "{readme} lacks: {tags} {post}");
        }
    }
}
