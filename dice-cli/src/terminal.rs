//! What comes in, and what goes out.

use std::fmt;
use std::io::{IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use dice_core::view::Viewable;
use dice_core::{Limits, Progress};

pub type Failure = Box<dyn std::error::Error>;

pub const STANDARD_INPUT: &str = "-";

/// Quick work shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);
const BAR_WIDTH: usize = 30;

pub enum Answer {
    Text(String),
    Json(serde_json::Value),
}

impl Answer {
    pub fn text_of(result: &impl Viewable) -> Result<Self, Failure> {
        Ok(Self::Text(result.view()?.text()))
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text.trim_end()),
            Self::Json(value) => write!(f, "{value:#}"),
        }
    }
}

/// The text of standard input or of a file, if `argument` stands for one of those.
pub fn text_behind(argument: &str) -> Result<Option<String>, Failure> {
    Ok(match argument {
        STANDARD_INPUT => Some(dice_core::read_text(std::io::stdin())?),
        path if Path::new(path).is_file() => {
            let file = std::fs::File::open(path).map_err(|error| format!("{path}: {error}"))?;
            Some(dice_core::read_text(file).map_err(|error| format!("{path}: {error}"))?)
        }
        _ => None,
    })
}

/// Shows on standard error, if that is a terminal, until it is dropped.
pub struct ProgressBar(Option<Instant>);

impl ProgressBar {
    pub fn new() -> Self {
        Self(std::io::stderr().is_terminal().then(Instant::now))
    }

    /// The default limits, which report to this bar.
    pub fn limits(&self) -> Limits {
        let Some(start) = self.0 else {
            return Limits::default();
        };
        Limits::default().with_progress(move |progress: Progress| {
            if start.elapsed() > PATIENCE {
                let percent = (progress.done() as f64 / progress.expected().max(1) as f64 * 100.0)
                    .min(99.0) as usize;
                let _ = write!(
                    std::io::stderr(),
                    "\r[{:BAR_WIDTH$}] {percent:3}%",
                    "#".repeat(percent * BAR_WIDTH / 100)
                );
            }
            ControlFlow::Continue(())
        })
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        if self.0.is_some_and(|start| start.elapsed() > PATIENCE) {
            let _ = write!(
                std::io::stderr(),
                "\r{:width$}\r",
                "",
                width = BAR_WIDTH + 7
            );
        }
    }
}
