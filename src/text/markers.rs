//! Removes what Weibo and crawlers add to a post. Runs before lower-casing, as some markers are capitals.

use std::sync::LazyLock;

use regex::{Match, Regex};

use super::is_han;

/// A name is dropped only if it clearly ends within this many characters.
const LONGEST_NAME: usize = 30;
/// One crawler deletes every space. There, anything longer than this may be the post and not a name.
const SHORT_NAME: usize = 8;
/// How far back to look for text before a marker. Unbounded, a post of markers would take quadratic time.
const LOOK_BACK: usize = 100;

/// Grouped by how they begin. Each group is found with vector instructions, which one pattern for all would not be.
static MARKERS: LazyLock<[Regex; GROUPS]> = LazyLock::new(|| {
    let groups: [&[&str]; GROUPS] = [
        &[r"</?(?:a|b|i|u|p|br|em|div|img|span|font|strong|script|style)(?: [^<>]*)?/?>"],
        &[concat!(
            r"\[(?:[一-龥]{1,5}[a-zA-Z]*|[a-zA-Z]{2,10}[一-龥]{0,3}|[组組][图圖]共[0-9]+[张張]",
            r"|(?:哆啦A梦|小黄人|胡巴|冰雪奇缘|带着微博)[一-龥]{1,4})\]",
        )],
        &[r"O(?: ?(?:网页链接|網頁連結|網頁鏈接)|[一-龥])"],
        &["@"],
        &[
            r"https?://[!$-+\--;=?A-Z_a-z~]+",
            r"网页链接|網頁連結|網頁鏈接",
            r"的(?:微博|秒拍|快手|优酷|美拍|腾讯|酷燃|共创)(?:视频|直播|視頻)",
            r"(?:回复|回覆|//)@",
            r"转发微博|轉發微博|Repost",
        ],
    ];
    groups.map(|patterns| Regex::new(&patterns.join("|")).expect("the pattern is fixed"))
});
const GROUPS: usize = 5;

/// The markers of a line, from left to right.
struct Markers<'a> {
    line: &'a str,
    /// Of each group.
    next: [Option<Match<'a>>; GROUPS],
}

impl<'a> Markers<'a> {
    fn new(line: &'a str) -> Self {
        Self { line, next: MARKERS.each_ref().map(|group| group.find(line)) }
    }

    fn first_from(&mut self, at: usize) -> Option<Match<'a>> {
        for (next, group) in self.next.iter_mut().zip(&*MARKERS) {
            if next.is_some_and(|found| found.start() < at) {
                *next = group.find_at(self.line, at);
            }
        }
        self.next.into_iter().flatten().min_by_key(Match::start)
    }
}

const TRAILING: [&str; 9] =
    ["展开全文", "展開全文", "收起全文", "...全文", "... 全文", "…全文", "显示地图", "顯示地圖", "查看图片"];
/// Buttons, and the letter that Weibo's font draws as their arrow.
const BUTTONS: [(&str, char); 6] =
    [("展开全文", 'c'), ("展開全文", 'c'), ("展开", 'c'), ("展開", 'c'), ("收起全文", 'd'), ("收起", 'd')];

/// Writes `post` to `out` with a space in place of each marker.
pub fn remove_markers(post: &str, out: &mut String) {
    // The apostrophe that keeps a spreadsheet from running the cell is not part of the post.
    let post = html_escape::decode_html_entities(post.strip_prefix('\'').unwrap_or(post));
    out.clear();
    // A crawler's marker trails the post, and a repost has its original on the next line.
    for line in lines_of(&post).filter(|line| !line.trim_matches(is_space).is_empty()) {
        let (mut at, is_spaced) = (0, line.trim().contains(' '));
        let mut markers = Markers::new(line);
        while let Some(found) = markers.first_from(at) {
            out.push_str(&line[at..found.start()]);
            at = found.end() + remove(found.as_str(), &line[found.end()..], out, is_spaced);
        }
        out.push_str(&line[at..]);
        trim_trailing(out);
        out.truncate(out.trim_end_matches(is_space).len());
        out.push(' ');
    }
}

/// As `split` would give them, which decodes every character.
fn lines_of(post: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = memchr::memchr2_iter(b'\n', b'\r', post.as_bytes()).chain([post.len()]);
    ends.map(move |end| &post[std::mem::replace(&mut start, end + 1)..end])
}

/// Deals with one marker, given the text around it. Returns how many bytes of `after` go with it.
fn remove(marker: &str, after: &str, before: &mut String, is_spaced: bool) -> usize {
    let stands_alone = || !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric);
    let mut taken = 0;
    if marker.ends_with('@') {
        taken = name_length(after, is_spaced && ends_in_text(before));
    } else if marker.starts_with('的') {
        // 他的微博视频很好看 is a sentence, and its words stay.
        if after.starts_with(is_han) && !after.starts_with(['收', '展']) {
            before.push_str(marker);
            return 0;
        }
        before.truncate(video_author_start(before, is_spaced));
        // Some crawlers set the icon apart.
        if before.strip_suffix("L ").is_some_and(|rest| !rest.ends_with(|c: char| c.is_ascii_alphanumeric())) {
            before.truncate(before.len() - 2);
        }
    } else if marker.starts_with("O ") && before.ends_with(|c: char| c.is_ascii_uppercase()) {
        // In "CEO 网页链接" the letter is no icon.
        before.push('O');
    } else if marker.starts_with(['转', '轉', 'R']) && !stands_alone() {
        before.push_str(marker);
        return 0;
    } else if marker.starts_with('O') && marker.chars().count() == 2 {
        // The link's icon before an article's title, unless it belongs to a word: CEO说, O型血.
        let is_letter = before.ends_with(|c: char| c.is_ascii_alphanumeric()) || marker == "O型";
        before.push_str(if is_letter { "O" } else { " " });
        before.push_str(&marker[1..]);
        return 0;
    }
    before.push(' ');
    taken
}

fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-' | '·')
}

fn ends_in_text(before: &str) -> bool {
    before.chars().rev().take(LOOK_BACK).any(char::is_alphanumeric)
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || c == '\u{200b}'
}

/// The length of the name after an `@`, with its colon; 0 when in doubt.
fn name_length(after: &str, may_be_long: bool) -> usize {
    let mut ends = after.char_indices().map(|(at, _)| at).chain([after.len()]).take(LONGEST_NAME + 1);
    let Some(end) = ends.find(|&at| !after[at..].starts_with(is_name_character)) else { return 0 };
    let rest = &after[end..];
    match rest.chars().next() {
        Some(colon @ (':' | '：')) => end + colon.len_utf8(),
        Some('@' | ')' | '）' | '<') => end,
        _ if !may_be_long && rest.chars().all(is_space) && after[..end].chars().count() > SHORT_NAME => 0,
        None => end,
        Some(next) if is_space(next) || rest.starts_with("//") => end,
        _ => 0,
    }
}

/// Where the author's name in `L名字的微博视频` starts; the end of `before` when in doubt.
fn video_author_start(before: &str, is_spaced: bool) -> usize {
    let name = before.char_indices().rev().take_while(|&(_, c)| is_name_character(c)).take(LONGEST_NAME + 1);
    let mut start = before.len();
    for (count, (at, c)) in name.enumerate() {
        let is_acronym = || !is_spaced && before[at + 1..].starts_with(|c: char| c.is_ascii_uppercase());
        if c == 'L' && !before[..at].ends_with(|c: char| c.is_ascii_alphabetic()) && !is_acronym() {
            return at;
        }
        start = if count < LONGEST_NAME { at } else { before.len() };
    }
    let (text, name) = before.split_at(start);
    let is_name = if name.chars().count() <= SHORT_NAME {
        text.is_empty() || text.ends_with(|c| is_space(c) || matches!(c, '#' | '】'))
    } else {
        is_spaced && text.ends_with(is_space) && ends_in_text(text)
    };
    if is_name { start } else { before.len() }
}

fn trim_trailing(text: &mut String) {
    loop {
        let end = text.trim_end_matches(is_space);
        // 求原图 is the post's own word.
        let picture = || end.strip_suffix("原图").filter(|rest| rest.ends_with(is_space));
        let button = || BUTTONS.iter().find_map(|&(word, icon)| end.strip_suffix(icon)?.trim_end().strip_suffix(word));
        let marker = TRAILING.iter().find_map(|marker| end.strip_suffix(marker));
        let Some(rest) = marker.or_else(picture).or_else(button) else { return };
        let is_cut_short = end[rest.len()..].starts_with(['展', '收']);
        let rest = if is_cut_short { rest.trim_end_matches(is_space).trim_end_matches(['.', '…']) } else { rest };
        text.truncate(rest.len());
    }
}
