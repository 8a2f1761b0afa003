//! A view as HTML. There is no script or style sheet, and text takes the page's colour, so that it
//! reads in light and dark themes.

use maud::{Markup, html};

use super::markup::{COLOURS, faint, finished};
use super::parts::{Part, Prominence, Section, Table, Value, View};
use super::svg;
use crate::Die;

pub(super) const MOST_ROWS: usize = 40;
const MOST_ITEMS: usize = 14;
const LONGEST_LINE: usize = 400;
const LINE: &str = "margin:3px 0";

impl View {
    /// The view as a fragment of HTML, with its charts as SVG. Users' text is escaped.
    pub fn html(&self) -> String {
        finished(html! {
            div style="font:13px/1.5 system-ui,sans-serif;max-width:760px;overflow-wrap:anywhere" {
                @if let Some(title) = &self.title {
                    div style=(LINE) { b { (title) } }
                }
                @for note in &self.notes {
                    div style={ (LINE) ";padding-left:6px;border-left:3px solid " (COLOURS[1]) } {
                        "Note: " (note)
                    }
                }
                @for one in &self.sections { (section(one)) }
            }
        })
    }
}

fn section(section: &Section) -> Markup {
    let parts = html! { @for one in &section.parts { (part(one)) } };
    match &section.heading {
        None => parts,
        Some(heading) if section.prominence == Prominence::Open => html! {
            div style="margin-top:8px;font-weight:600;opacity:.75" { (heading) }
            (parts)
        },
        Some(heading) => html! {
            details {
                summary style="cursor:pointer;display:list-item;opacity:.8" { (heading) }
                (parts)
            }
        },
    }
}

fn part(part: &Part) -> Markup {
    match part {
        Part::Facts { facts } => html! {
            div style=(LINE) {
                @for fact in facts {
                    span style="margin-right:1.2em;display:inline-block" {
                        (fact.name) " " b { (value(&fact.value)) }
                    }
                }
            }
        },
        Part::List { items } => html! {
            @for item in items.iter().take(MOST_ITEMS) {
                div style=(LINE) { "• " (item) }
            }
            (more(items.len(), MOST_ITEMS, "more"))
        },
        Part::Remark { text } => faint(text),
        Part::Table(rows) => table(rows),
        Part::Bars(bars) => svg::bars(bars),
        Part::Chart(chart) => svg::chart(chart),
        Part::Heat(heat) => svg::heat(heat),
        Part::Strip { shares } => svg::strip(shares),
        Part::Dice {
            total,
            line,
            dice,
            count,
        } => html! {
            div style=(LINE) {
                b style="font-size:20px;margin-right:.5em;vertical-align:middle" { (total) }
                @for one in dice { (die(one)) }
            }
            (more(*count, dice.len(), "more dice"))
            @match line.char_indices().nth(LONGEST_LINE) {
                Some((end, _)) => (faint(format!("{}…", &line[..end]))),
                None => (faint(line)),
            }
        },
    }
}

fn more(count: usize, shown: usize, what: &str) -> Markup {
    html! { @if count > shown { (faint(format!("… and {} {what}", count - shown))) } }
}

/// The value, with the exact fraction under the pointer.
fn value(value: &Value) -> Markup {
    match value.exact().filter(|exact| *exact != value.shown()) {
        Some(exact) => html! { span title=(exact) { (value.shown()) } },
        None => html! { (value.shown()) },
    }
}

fn table(table: &Table) -> Markup {
    let rows = || table.rows.iter().take(MOST_ROWS);
    let style = |column: usize| {
        let is_text = rows().any(|row| row[column].is_text());
        let side = if is_text { "left" } else { "right" };
        format!("padding:1px 9px;text-align:{side};border-bottom:1px solid #8884")
    };
    let styles = Vec::from_iter((0..table.columns.len()).map(style));
    html! {
        div style="overflow-x:auto" {
            table style="border-collapse:collapse;margin:4px 0;font-size:12px;color:inherit;overflow-wrap:normal" {
                tr { @for (name, style) in table.columns.iter().zip(&styles) { th style=(style) { (name) } } }
                @for row in rows() {
                    tr { @for (cell, style) in row.iter().zip(&styles) { td style=(style) { (value(cell)) } } }
                }
            }
        }
        (more(table.count, MOST_ROWS, "more rows"))
    }
}

fn die(die: &Die) -> Markup {
    let face = "display:inline-block;min-width:1.5em;padding:1px 3px;margin:1px 2px 1px 0;text-align:center";
    let border = match die.kept {
        true => format!("solid {}", COLOURS[0]),
        false => "dashed #888;opacity:.6;text-decoration:line-through".into(),
    };
    let label = die.label.as_deref().unwrap_or_default();
    html! {
        span style={ (face) ";border-radius:5px;border:1.5px " (border) } title={ (die.kind) " " (label) ": " (die) } {
            (die.value)
        }
    }
}
