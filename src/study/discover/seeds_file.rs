//! The found topics as seeds: a file for the user to edit, which is never replaced once they have.

use super::{Discovery, FoundTopic};
use crate::text::Seeds;
use crate::wording::{counted, excerpt, on_one_line};

const INSTRUCTIONS: &str = "\
# Topics found by weitag discover. Edit them, then: weitag train POSTS --seeds THIS_FILE -o MODEL
# Rename a topic before its colon. Give two lines the same name to merge them. Delete words or lines
# that do not belong, or name a line 无 if its posts have no topic. -word counts against a topic.
# 冒号前是主题名，可以改；两行同名即合并；不合适的词或整行可以删；不算主题的一行可改名为“无”；-词 表示排除。
";
/// The last line, before the checksum of all above it.
const SEAL: &str = "# weitag discover replaces this file only while it is unedited: ";
const EXAMPLE_CHARACTERS: usize = 60;

impl Discovery {
    /// Each topic's seed words under its name, for [`Trainer::seeds`](crate::Trainer::seeds).
    pub fn seeds(&self) -> Seeds {
        Seeds::of_topics(self.topics.iter().map(|topic| (topic.name.clone(), topic.seeds.clone())))
    }

    /// The text of a seeds file: [`Discovery::seeds`], with comments on each topic and on how to edit them.
    pub fn seeds_text(&self) -> String {
        let mut text = String::from(INSTRUCTIONS);
        for group in &self.groups {
            text.push('\n');
            if group.len() > 1 {
                text.push_str(&format!("# ---- {} related topics · 相近主题 ----\n", group.len()));
            }
            for topic in group.iter().filter_map(|&topic| self.topics.get(topic)) {
                text.push_str(&lines_of(topic));
            }
        }
        text.push('\n');
        let seal = seal_of(&text);
        text + &seal
    }

    /// Whether `text` is some discovery's [`Discovery::seeds_text`] to the letter, so that replacing it loses no work.
    pub fn is_unedited_seeds_text(text: &str) -> bool {
        text.rfind(SEAL).is_some_and(|at| text[at..] == seal_of(&text[..at]))
    }
}

fn lines_of(topic: &FoundTopic) -> String {
    let mut lines = format!("# {}", counted(topic.posts, "post"));
    if let Some(post) = topic.typical_posts.first() {
        lines.push_str(&format!(", such as: {}", excerpt(&on_one_line(&post.text), EXAMPLE_CHARACTERS)));
    }
    format!("{lines}\n{}: {}\n", topic.name, topic.seeds.join(" "))
}

fn seal_of(text: &str) -> String {
    format!("{SEAL}{:08x}\n", crc32fast::hash(text.as_bytes()))
}
