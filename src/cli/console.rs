//! Results to standard output; notes and progress bars to standard error.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use weitag::internal::Progress;
use weitag::{Error, Event};

#[derive(Clone)]
pub struct Console {
    is_quiet: bool,
    bar: Arc<Mutex<Option<ProgressBar>>>,
}

impl Console {
    pub fn new(is_quiet: bool) -> Self {
        Self { is_quiet, bar: Arc::default() }
    }

    /// The callback that the library reports to.
    pub fn progress(&self) -> Progress {
        let console = self.clone();
        Progress::new(move |event| match event {
            Event::Started(task, steps) => console.start_bar(task, steps),
            Event::Advanced(steps) => console.bar().iter().for_each(|bar| bar.inc(steps)),
            Event::Warning(message) => console.say(&format!("warning: {message}")),
            Event::Note(message) => console.note(message),
            _ => {}
        })
    }

    pub fn print(&self, text: &str) -> Result<()> {
        self.clear_bar();
        let mut out = io::stdout().lock();
        Ok(out
            .write_all(printable(text).as_bytes())
            .and_then(|()| out.flush())
            .map_err(|e| Error::io("standard output", e))?)
    }

    pub fn print_json(&self, value: &impl serde::Serialize) -> Result<()> {
        self.print(&(serde_json::to_string_pretty(value)? + "\n"))
    }

    pub fn note(&self, message: &str) {
        if !self.is_quiet {
            self.say(message);
        }
    }

    pub fn error(&self, message: &str) {
        self.say(&format!("error: {message}"));
    }

    pub fn clear_bar(&self) {
        self.bar().take().iter().for_each(ProgressBar::finish_and_clear);
    }

    fn bar(&self) -> std::sync::MutexGuard<'_, Option<ProgressBar>> {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn say(&self, message: &str) {
        // If standard error is closed there is nobody left to tell.
        let write = || drop(writeln!(io::stderr(), "{}", printable(message.trim_end())));
        match &*self.bar() {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    fn start_bar(&self, task: &str, steps: u64) {
        self.clear_bar();
        if self.is_quiet || !io::stderr().is_terminal() {
            return;
        }
        let template = match (steps, task) {
            (0, "tagging") => "{spinner} {msg}: {human_pos} rows",
            (0, _) => "{spinner} {msg}",
            _ => "{spinner} {msg} [{bar:30}] {percent}%",
        };
        let style = ProgressStyle::with_template(template).expect("the templates are fixed").progress_chars("=> ");
        let bar = ProgressBar::new(steps)
            .with_style(style)
            .with_message(task.to_owned())
            .with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(100));
        *self.bar() = Some(bar);
    }
}

/// Users' text must not be able to send escape codes to the terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', " ")
}
