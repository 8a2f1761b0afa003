//! The AnyDice parser and interpreter.

use dice_core::view::Viewable;
use dice_core::{ErrorKind, Fraction, Limit, anydice};

use crate::{accepted, limits};

/// A program gives whole tables that can be shown, or an error that points into it.
pub fn program(text: &str) {
    let result = anydice::run_with(text, &limits().with(Limit::Text, 20_000));
    if let Some(span) = result.as_ref().err().and_then(|error| error.span()) {
        assert!(text.get(span).is_some());
    }
    let Some(result) = accepted(result) else {
        return;
    };
    for table in result.outputs().iter().filter_map(|output| output.dist()) {
        assert_eq!(table.at_least(table.min()), Fraction::ONE);
    }
    accepted(result.view().map(|view| view.html()));
}

/// The same for a program that the bytes spell out, which must get past the parser.
pub fn valid_program(bytes: &[u8]) {
    let text = crate::grammar::program_of(bytes);
    if let Err(error) = anydice::run_with(
        &text,
        &limits().with(Limit::Text, 20_000).with(Limit::Work, 1),
    ) {
        assert_ne!(error.kind(), ErrorKind::Syntax, "{error}\n{text}");
    }
    program(&text);
}
