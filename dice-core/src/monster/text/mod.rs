//! The reader of a stat block as text: plain, from a PDF, or in Markdown, HTML or Homebrewery's markup.

mod header;
mod layout;
mod markup;

pub(super) use header::defend;
pub(super) use markup::plain;

use super::stat_block::StatBlock;
use crate::Result;
use crate::build::Year;

/// With no year, that is the one whose layout it has.
pub(super) fn read(text: &str, year: Option<Year>) -> Result<StatBlock> {
    let text = plain(text);
    let (header, entries) = layout::split(&text);
    Ok(StatBlock::new(header::read(header, &text, year)?, &entries))
}

/// Cuts a text before the name of each block, which is the line before that of its size and type.
pub(crate) fn split_blocks(text: &str) -> Vec<&str> {
    let top = pattern!(
        r"(?m)^.+\s*\n[\s*_>]*(?:Tiny|Small|Medium|Large|Huge|Gargantuan) .*\n[\s*_>-]*(?:AC|Armou?r)"
    );
    let mut starts = Vec::from_iter(top.find_iter(text).map(|found| found.start()).skip(1));
    starts.insert(0, 0);
    starts.push(text.len());
    starts
        .windows(2)
        .map(|span| &text[span[0]..span[1]])
        .collect()
}
