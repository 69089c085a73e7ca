//! Tags each line of a UTF-8 file with the built-in topics: `cargo run --example tag_lines FILE`.

use std::io::{BufWriter, Write, stdout};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::fs::read_to_string(std::env::args_os().nth(1).ok_or("name a file of posts, one per line")?)?;
    let posts: Vec<&str> = text.lines().collect();
    let mut out = BufWriter::new(stdout());
    for (post, prediction) in posts.iter().zip(weitag::Model::built_in().tag(&posts)?) {
        writeln!(out, "{}\t{post}", prediction.tags.join("|"))?;
    }
    Ok(out.flush()?)
}
