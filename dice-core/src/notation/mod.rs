//! Dice notation: text to a tree, and a tree to a table or to a total.

mod check;
mod dialect;
mod expr;
pub(crate) mod faces;
mod formula;
mod parser;
pub(crate) mod print;
pub(crate) mod ratio;
pub(crate) mod suffix;
pub(crate) mod table;
pub(crate) mod terms;
pub(crate) mod throw;
pub(crate) mod tree;
mod variables;

pub use dialect::Dialect;
pub use expr::{Expr, dist, parse};
pub(crate) use formula::Formula;
pub use parser::variables;
pub(crate) use parser::{COMMANDS, has_dice_word};
pub use variables::Variables;
