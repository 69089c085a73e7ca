//! Small pieces of messages.

/// Names for a message: the first few, and how many are left out.
pub fn listing<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 20;
    let mut names = names.into_iter();
    let shown: Vec<String> = names.by_ref().take(SHOWN).map(|name| excerpt(name.as_ref(), 30)).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The start of a text, on one line and safe to show.
pub fn excerpt(text: &str, characters: usize) -> String {
    let mut start = String::new();
    for (count, c) in text.chars().enumerate() {
        if count == characters {
            start.push('…');
            break;
        }
        start.push(if is_unprintable(c) { ' ' } else { c });
    }
    start
}

/// A text with each run of white space as one space, and none at its ends.
pub fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether a character acts on the display, where others are only shown. Users' text must not do that.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || is_bidi_control(c)
}

/// Unicode's `Bidi_Control`: these reorder the text around them, so that 0.19 can read as 91.0.
pub fn is_bidi_control(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// "1 row", "2 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
