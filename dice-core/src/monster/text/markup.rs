//! Text without its markup.

const ENTITIES: [(&str, &str); 9] = [
    ("&nbsp;", " "),
    ("&emsp;", " "),
    ("&minus;", "-"),
    ("&ndash;", "-"),
    ("&mdash;", "-"),
    ("&rsquo;", "'"),
    ("&#39;", "'"),
    ("&quot;", "\""),
    ("&amp;", "&"),
];

/// With one kind of dash, quote, space and line end, and no empty line.
pub(in crate::monster) fn plain(text: &str) -> String {
    let text =
        pattern!(r"(?i)</?(?:br|p|hr|div|li|ul|tr|table|h\d)\b[^<>]*>").replace_all(text, "\n");
    let text = pattern!(r"(?i)\s*</?t[dh]\b[^<>]*>\s*").replace_all(&text, " ");
    let text = pattern!(r"</?[A-Za-z][^<>]*>|\{\{[\w,:-]*|\}\}|\\page|\\column|::+")
        .replace_all(&text, "");
    let text = ENTITIES
        .iter()
        .fold(text.into_owned(), |text, (entity, plain)| {
            text.replace(entity, plain)
        });
    let simple = |character: char| match character {
        '*' | '_' | '#' | '>' | '`' | '\\' | '\u{ad}' | '\u{200b}' | '\u{feff}' => None,
        '\u{2010}'..='\u{2015}' | '−' => Some('-'),
        '‘' | '’' => Some('\''),
        '\n' | '\r' => Some('\n'),
        _ if character == '|' || character.is_whitespace() => Some(' '),
        _ => Some(character),
    };
    let text: String = text.chars().filter_map(simple).collect();
    let text = pattern!(r"\[([^\]]*)\]\([^)\n]*\)").replace_all(&text, "$1");
    let is_rule = |line: &str| line.chars().all(|character| "-:= ".contains(character));
    let words = |line: &str| {
        let line = line.trim_start().trim_start_matches('•');
        // A dash before a word is a bullet, and before a number a sign.
        let line = line
            .strip_prefix("- ")
            .filter(|rest| !rest.starts_with(|first: char| first.is_ascii_digit()))
            .unwrap_or(line);
        Vec::from_iter(line.split_whitespace()).join(" ")
    };
    let text = Vec::from_iter(text.lines().filter(|line| !is_rule(line)).map(words)).join("\n");
    let text = pattern!("-+").replace_all(&text, "-");
    pattern!(r"(\w)(?:-\n-?|\n-)([A-Za-z])|(\w)-\n(\d)")
        .replace_all(&text, "$1$3-$2$4")
        .into_owned()
}
