//! Words that mean something in a label or a comment.

use super::cursor::{Cursor, END};

pub(super) fn is_punctuation(c: char) -> bool {
    matches!(
        c,
        '.' | '!' | '?' | ':' | ';' | '\'' | '"' | '’' | '‘' | '“' | '”' | '…' | '&' | '_' | '。'
    )
}

/// Whether the word asks for advantage or for disadvantage.
pub(super) fn edge(word: &str) -> Option<bool> {
    let word = Cursor {
        text: word.trim_matches(is_punctuation),
        at: 0,
    };
    let is = |name: &str| word.after(name).is_some_and(|rest| rest.peek() == END);
    let names = [
        ("adv", true),
        ("advantage", true),
        ("dis", false),
        ("disadv", false),
        ("disadvantage", false),
    ];
    names
        .into_iter()
        .find(|(name, _)| is(name))
        .map(|(_, advantage)| advantage)
}

/// Whether some word is dice, as in `then 2d6` but not in `sword2`.
pub(crate) fn has_dice_word(text: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric()).any(|word| {
        let sides = word
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .strip_prefix(['d', 'D']);
        sides.is_some_and(|sides| {
            sides.starts_with(|c: char| c.is_ascii_digit()) || sides.eq_ignore_ascii_case("f")
        })
    })
}
