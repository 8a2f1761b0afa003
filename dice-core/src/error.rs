//! The one error type: a kind, a cause, a place and a hint.

use std::fmt;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for a program to match on.
///
/// ```
/// use dice_core::{ErrorKind, parse};
///
/// assert_eq!(parse("d1!").unwrap_err().kind(), ErrorKind::Endless);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text is not dice notation.
    Syntax,
    /// The text has two likely meanings, such as `1d10x10`.
    Ambiguous,
    /// A roll would never end, such as `d1!`.
    Endless,
    /// The text reads, but has no useful value: `d0`, or a divisor that can be 0.
    Undefined,
    /// An outcome does not fit in 64 bits.
    Overflow,
    /// A build, bestiary, setting or saved state is wrong.
    Data,
    /// An argument is out of range.
    Argument,
    /// The request makes sense, but the library has no exact method for it.
    Unsupported,
    /// The job is larger than its [`Limits`](crate::Limits).
    Limit,
    /// The progress hook stopped the job.
    Cancelled,
    /// The operating system could not supply a file or random bytes.
    System,
}

impl ErrorKind {
    /// The kind's name in lower case, as Python shows it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Syntax => "syntax",
            Self::Ambiguous => "ambiguous",
            Self::Endless => "endless",
            Self::Undefined => "undefined",
            Self::Overflow => "overflow",
            Self::Data => "data",
            Self::Argument => "argument",
            Self::Unsupported => "unsupported",
            Self::Limit => "limit",
            Self::Cancelled => "cancelled",
            Self::System => "system",
        }
    }
}

/// An error that names its cause and its place.
///
/// It displays as the place and cause, then the notation with a caret under the fault, then a hint.
///
/// ```
/// let error = dice_core::parse("1d20 d4").unwrap_err();
/// assert_eq!(error.span(), Some(5..7));
/// assert!(error.to_string().contains("1d20 d4\n       ^^"));
/// assert!(error.hint().unwrap().contains('+'));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    hint: Option<String>,
    text: Option<String>,
    span: Option<Range<usize>>,
    key: Option<String>,
    line: Option<usize>,
    file: Option<String>,
    in_sheet: bool,
}

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause alone, without the place or the hint.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How to mend the input, where that is known.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// The notation that [`span`](Self::span) points into.
    pub fn text(&self) -> Option<&str> {
        self.0.text.as_deref()
    }

    /// The bytes at fault in the notation as it was typed.
    pub fn span(&self) -> Option<Range<usize>> {
        self.0.span.clone()
    }

    /// The key at fault, such as `attacks[0].damage`.
    pub fn key(&self) -> Option<&str> {
        self.0.key.as_deref()
    }

    /// The line at fault in a file, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            hint: None,
            text: None,
            span: None,
            key: None,
            line: None,
            file: None,
            in_sheet: false,
        }))
    }

    pub(crate) fn argument(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Argument, message)
    }

    pub(crate) fn data(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Data, message)
    }

    pub(crate) fn overflow() -> Self {
        Self::new(
            ErrorKind::Overflow,
            "a result does not fit in a 64-bit integer",
        )
        .with_hint("use smaller numbers")
    }

    /// An unknown name, with the nearest of the `known` ones as the hint.
    pub(crate) fn unknown<S: AsRef<str>>(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        let known: Vec<String> = known.into_iter().map(|s| s.as_ref().to_owned()).collect();
        let typed: String = name.chars().take(64).flat_map(char::to_lowercase).collect();
        let likeness = |candidate: &str| strsim::jaro_winkler(&typed, &candidate.to_lowercase());
        let error = Self::data(format!("unknown {what} {}", quote(name)));
        match known
            .iter()
            .rev()
            .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        {
            None => error,
            Some(near) if likeness(near) > 0.8 => {
                error.with_hint(format!("did you mean {}?", quote(near)))
            }
            Some(_) => error.with_hint(format!(
                "the known ones are {}",
                printable(&known.join(", "))
            )),
        }
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    pub(crate) fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// Points at `span`, unless something nearer the fault already has.
    pub(crate) fn at(mut self, span: Range<usize>) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    pub(crate) fn in_text(mut self, text: &str) -> Self {
        if self.0.text.is_none() && self.0.kind != ErrorKind::Cancelled {
            self.0.span.get_or_insert(0..text.len());
            self.0.text = Some(text.to_owned());
        }
        self
    }

    /// Gives an error in a program its text and its line.
    #[cfg(feature = "anydice")]
    pub(crate) fn in_program(mut self, program: &str) -> Self {
        self = self.in_text(program);
        self.0.line = self.span().map(|span| line_of(program, span.start));
        self
    }

    /// Makes an error in a variable's value one of the text that uses it.
    pub(crate) fn in_value(mut self, name: &str, value: &str) -> Self {
        if !self.0.message.starts_with("in the variable") && self.0.kind != ErrorKind::Limit {
            self.0.message = format!(
                "in the variable {name}, which is {}: {}",
                quote(value),
                self.0.message
            );
        }
        (self.0.span, self.0.text) = (None, None);
        self
    }

    /// Makes an error in the part of `text` that starts at `offset` point into the whole.
    pub(crate) fn within(mut self, text: &str, offset: usize) -> Self {
        self.0.span = self
            .0
            .span
            .take()
            .map(|span| span.start + offset..span.end + offset);
        self.0.text = None;
        self.in_text(text)
    }

    /// Puts the error under `parent`, as it travels outwards through nested data.
    pub(crate) fn under(mut self, parent: impl fmt::Display) -> Self {
        self.0.key = Some(match self.0.key.take() {
            None => parent.to_string(),
            Some(key) if key.starts_with('[') => format!("{parent}{key}"),
            Some(key) => format!("{parent}.{key}"),
        });
        self
    }

    /// Gives a fault at the key `old` the key that the user wrote.
    pub(crate) fn renamed(mut self, old: &str, new: &str) -> Self {
        if self.key() == Some(old) {
            self.0.key = Some(new.into());
        }
        self
    }

    /// Marks a fault found in a value as a fault of the data that holds it under `key`.
    pub(crate) fn at_key(self, key: impl fmt::Display) -> Self {
        match self.kind() {
            ErrorKind::Limit | ErrorKind::Cancelled => self.under(key),
            _ => self.with_kind(ErrorKind::Data).under(key),
        }
    }

    #[cfg(feature = "formats")]
    pub(crate) fn on_line(mut self, line: Option<usize>) -> Self {
        self.0.line = self.0.line.or(line);
        self
    }

    /// Names the place as a spreadsheet does: the last step of the key is the column.
    #[cfg(feature = "formats")]
    pub(crate) fn in_cell(mut self) -> Self {
        self.0.key = self.0.key.take().map(|key| {
            key.split_once("].")
                .map_or(&*key, |(_, column)| column)
                .to_owned()
        });
        self.0.in_sheet = self.0.key.is_some();
        self
    }

    #[cfg(feature = "formats")]
    pub(crate) fn in_file(mut self, path: &std::path::Path) -> Self {
        self.0.file = Some(path.display().to_string());
        self
    }
}

/// A user's text made safe for one line of a terminal, a log or a chat message.
pub(crate) fn printable(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars()
        .map(|c| {
            if c.is_control() || reorders(c) {
                ' '
            } else {
                c
            }
        })
        .collect()
}

/// A user's text in backticks, cut short if it is long.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("`{}…`", printable(&text[..end])),
        None => format!("`{}`", printable(text)),
    }
}

/// The line of a byte, counted from 1.
#[cfg(feature = "anydice")]
pub(crate) fn line_of(text: &str, offset: usize) -> usize {
    let before = &text[..offset];
    1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count()
}

fn write_caret(f: &mut fmt::Formatter<'_>, text: &str, span: &Range<usize>) -> fmt::Result {
    const CONTEXT: usize = 40;
    const BREAKS: [char; 2] = ['\n', '\r'];
    let columns = |text: &str| printable(text).width();
    let head = |text: &str| {
        text.chars()
            .take_while(|c| !BREAKS.contains(c))
            .take(CONTEXT)
            .collect::<String>()
    };
    let (Some(before), Some(fault)) = (text.get(..span.start), text.get(span.clone())) else {
        return Ok(());
    };
    let before = before.rsplit(BREAKS).next().unwrap_or(before);
    let before = match before.char_indices().nth_back(CONTEXT) {
        Some((start, _)) => format!("…{}", &before[start..]),
        None => before.to_owned(),
    };
    let shown = head(fault);
    let after = if shown.len() == fault.len() {
        head(&text[span.end..])
    } else {
        "…".into()
    };
    write!(f, "\n  {}", printable(&format!("{before}{shown}{after}")))?;
    write!(
        f,
        "\n  {}{}",
        " ".repeat(columns(&before)),
        "^".repeat(columns(&shown).max(1))
    )
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details {
            message,
            hint,
            text,
            span,
            key,
            line,
            file,
            in_sheet,
            ..
        } = &*self.0;
        let (row, column) = if *in_sheet {
            ("row", "column ")
        } else {
            ("line", "")
        };
        let (line, key) = (
            line.map(|line| format!("{row} {line}")),
            key.as_ref().map(|key| format!("{column}{key}")),
        );
        let place: Vec<&str> = [file, &line, &key]
            .into_iter()
            .flatten()
            .map(|s| &**s)
            .collect();
        if !place.is_empty() {
            write!(f, "{}: ", printable(&place.join(", ")))?;
        }
        f.write_str(message)?;
        if let (Some(text), Some(span)) = (text, span) {
            write_caret(f, text, span)?;
        }
        hint.iter().try_for_each(|hint| write!(f, "\nhint: {hint}"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}
