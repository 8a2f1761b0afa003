//! Functions.

use strum::VariantArray;

use super::Parser;
use super::cursor::Cursor;
use super::words::edge;
use crate::error::quote;
use crate::notation::tree::{Function, Kind, Node};
use crate::{ErrorKind, Result};

/// The function that is called here, and its opening bracket.
pub(super) fn called(at: Cursor) -> Option<(Function, Cursor)> {
    let named = Function::VARIANTS
        .iter()
        .filter_map(|&function| Some((function, at.after(function.name())?.spaced())));
    named.into_iter().find(|(_, open)| open.peek() == '(')
}

impl Parser<'_> {
    pub(super) fn call(&mut self) -> Result<Kind> {
        let start = self.cursor;
        let Some((function, open)) = called(start) else {
            let end = start.next().skip_while(|c| c.is_alphanumeric() || c == '_');
            let message = format!(
                "{} is not a number, dice or a function",
                quote(&start.text[start.at..end.at])
            );
            return Err(start.error(end, ErrorKind::Syntax, message).with_hint(match end.peek() {
                '(' => "the functions are floor, ceil, round, trunc, abs, sign, sqrt, pow, min and max",
                _ if edge(&start.text[start.at..end.at]).is_some() => "write it as a bare word after the roll: 1d20+5 adv",
                _ => "fill in the number that it stands for",
            }));
        };
        self.cursor = open;
        let mut arguments = self.list(")")?.0;
        let wanted = match function {
            Function::Pow if arguments.len() != 2 => Some("two arguments"),
            _ => (arguments.len() > 1 && !function.takes_several()).then_some("one argument"),
        };
        if let Some(wanted) = wanted {
            let message = format!("`{}` takes {wanted}", function.name());
            return Err(start
                .error(self.cursor, ErrorKind::Syntax, message)
                .with_hint("decimals take a point: 1.5"));
        }
        if let [
            Node {
                kind: Kind::Call(root @ Function::Sqrt, _),
                ..
            },
        ] = &mut arguments[..]
            && function.rounds()
        {
            *root = Function::RoughSqrt;
        }
        Ok(Kind::Call(function, arguments))
    }
}
