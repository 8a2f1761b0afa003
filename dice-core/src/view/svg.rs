//! Charts, in the page's own text colour.

use maud::{Markup, html};

use super::markup::{COLOURS, faint};
use super::parts::{Bars, Chart, Fact, Heat, Position};
use crate::data::Numbered;

const WIDTH: f64 = 460.0;
const LEFT: f64 = 46.0;
const TOP: f64 = 8.0;
const BOTTOM: f64 = 32.0;
const MOST_POINTS: usize = 200;

/// Axes around marks.
struct Frame {
    /// Where the horizontal axis has a label, and what that says.
    labels: Vec<(f64, String)>,
    /// The values at the left and the right edge.
    span: [f64; 2],
    height: f64,
    /// The value at the upper edge.
    top: f64,
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// The least of `steps` times a power of ten that is no less than `value`.
fn round_up(value: f64, steps: &[f64]) -> f64 {
    if value <= 0.0 {
        return 1.0;
    }
    let unit = libm::pow(10.0, libm::floor(libm::log10(value)));
    let mut round = steps.iter().map(|step| step * unit);
    round.find(|&step| step >= value).unwrap_or(10.0 * unit)
}

/// An upper edge that gives the grid round values.
fn top_of(values: impl Iterator<Item = f64>) -> f64 {
    let steps = [1.0, 1.2, 1.6, 2.0, 2.4, 3.0, 4.0, 5.0, 6.0, 8.0];
    round_up(values.fold(0.0, f64::max), &steps)
}

fn short(value: f64, is_share: bool) -> String {
    let digits = format!("{:.4}", if is_share { value * 100.0 } else { value });
    let digits = digits.trim_end_matches('0').trim_end_matches('.');
    format!("{digits}{}", if is_share { "%" } else { "" })
}

fn label(x: f64, y: f64, content: impl maud::Render, anchor: &str) -> Markup {
    html! {
        text x=(tenths(x)) y=(tenths(y)) text-anchor=(anchor) fill="currentColor" font-size="10" { (content) }
    }
}

fn picture(width: f64, height: f64, description: &str, marks: Markup) -> Markup {
    html! {
        svg viewBox={ "0 0 " (width) " " (height) } width=(width) height=(height) role="img" aria-label=(description)
            style="max-width:100%;height:auto;display:block;margin-top:4px" { (marks) }
    }
}

fn legend(names: impl IntoIterator<Item: maud::Render>) -> Markup {
    html! {
        div {
            @for (name, colour) in names.into_iter().zip(COLOURS) {
                span style="margin-right:1em;display:inline-block" { b style={ "color:" (colour) } { "■ " } (name) }
            }
        }
    }
}

/// How many labels of so many characters fit side by side.
fn room_for(characters: usize) -> usize {
    ((WIDTH - LEFT) as usize / (8 + 6 * characters)).max(2)
}

impl Frame {
    /// With a slot for each name, at 0, 1 and so on.
    fn of_slots(names: Vec<String>, height: f64, top: f64) -> Self {
        let longest = names.iter().map(|name| name.chars().count()).max();
        let stride = names.len().div_ceil(room_for(longest.unwrap_or(0))).max(1);
        let span = [-0.5, names.len() as f64 - 0.5];
        let labels = (0..).map(f64::from).zip(names).step_by(stride).collect();
        Self {
            labels,
            span,
            height,
            top,
        }
    }

    /// With round numbers from `low` to `high`, and half a `gap` beyond each.
    fn of_numbers([low, high]: [f64; 2], gap: f64, height: f64, top: f64) -> Self {
        let room = room_for(low.to_string().len().max(high.to_string().len()));
        let step = round_up(((high - low) / room as f64).max(1.0), &[1.0, 2.0, 5.0]);
        let places = (0..=room).map(|count| ((low / step).ceil() + count as f64) * step);
        let labels = places
            .take_while(|&x| x <= high)
            .map(|x| (x, x.to_string()))
            .collect();
        let span = [low - gap / 2.0, high + gap / 2.0];
        Self {
            labels,
            span,
            height,
            top,
        }
    }

    /// The width of one unit.
    fn scale(&self) -> f64 {
        (WIDTH - LEFT) / (self.span[1] - self.span[0])
    }

    fn x(&self, value: f64) -> f64 {
        tenths(LEFT + (value - self.span[0]) * self.scale())
    }

    fn y(&self, value: f64) -> f64 {
        tenths(self.height - BOTTOM - (self.height - BOTTOM - TOP) * value / self.top)
    }

    fn bar(&self, left: f64, width: f64, value: f64, colour: &str, tip: String) -> Markup {
        let (y, height) = (self.y(value), tenths(self.y(0.0) - self.y(value)));
        html! { rect x=(tenths(left)) y=(y) width=(tenths(width)) height=(height) fill=(colour) { title { (tip) } } }
    }

    fn around(&self, marks: Markup, is_share: bool, caption: &str) -> Markup {
        let whole = html! {
            @for value in [0.0, self.top / 2.0, self.top] {
                @let y = self.y(value);
                line x1=(LEFT) x2=(WIDTH) y1=(y) y2=(y) stroke="currentColor" opacity="0.2" {}
                (label(LEFT - 4.0, y + 3.0, short(value, is_share), "end"))
            }
            @for (x, name) in &self.labels {
                (label(self.x(*x), self.height - BOTTOM + 13.0, name, "middle"))
            }
            (label((LEFT + WIDTH) / 2.0, self.height - 4.0, caption, "middle"))
            (marks)
        };
        picture(WIDTH + 14.0, self.height, caption, whole)
    }
}

/// A bar for each share, and a tick for each expected one.
pub(super) fn bars(Bars { caption, bars, .. }: &Bars) -> Markup {
    let values = bars
        .iter()
        .flat_map(|bar| [Some(&bar.share), bar.expected.as_ref()])
        .flatten();
    let top = top_of(values.filter_map(|value| value.approximate()));
    let frame = Frame::of_slots(
        bars.iter().map(|bar| bar.low.to_string()).collect(),
        150.0,
        top,
    );
    let half = (0.43 * frame.scale()).min(20.0);
    let marks = html! {
        @for (slot, bar) in bars.iter().enumerate() {
            @let x = frame.x(slot as f64);
            @let tip = format!("{}: {}", bar.label(), bar.share.shown());
            (frame.bar(x - half, 2.0 * half, bar.share.approximate().unwrap_or(0.0), COLOURS[0], tip))
            @if let Some(y) = bar.expected.as_ref().and_then(|share| Some(frame.y(share.approximate()?))) {
                line x1=(tenths(x - half)) x2=(tenths(x + half)) y1=(y) y2=(y) stroke=(COLOURS[1]) stroke-width="2" {}
            }
        }
    };
    frame.around(marks, true, caption)
}

/// A line for each series, or bars side by side where those are asked for and fit.
pub(super) fn chart(chart: &Chart) -> Markup {
    let drawn = &chart.lines[..chart.lines.len().min(COLOURS.len())];
    let points = || drawn.iter().flat_map(|line| &line.points);
    let positions: Numbered<&Position> = points().map(|(position, _)| position).collect();
    let place = |position: &Position| match position {
        Position::Number(number) => *number as f64,
        Position::Name(_) => positions.get_index_of(&position).unwrap_or(0) as f64,
    };
    let mut places = Vec::from_iter(positions.iter().map(|position| place(position)));
    places.sort_by(f64::total_cmp);
    let gaps = places.windows(2).map(|pair| pair[1] - pair[0]);
    let gap = gaps.reduce(f64::min).unwrap_or(1.0).max(1.0);
    let top = top_of(points().map(|&(_, value)| value));
    let frame = match positions.first() {
        Some(Position::Number(_)) => {
            Frame::of_numbers([places[0], places[places.len() - 1]], gap, 220.0, top)
        }
        _ => Frame::of_slots(
            positions.iter().map(|name| name.to_string()).collect(),
            220.0,
            top,
        ),
    };
    let width = (0.84 * gap * frame.scale() / drawn.len() as f64).min(40.0);
    let has_bars = chart.prefers_bars && (width >= 1.0 || places.len() <= 30);
    let path = |points: &[(Position, f64)]| {
        let thinned = points.iter().step_by(1 + points.len() / MOST_POINTS);
        let mut corners = Vec::from_iter(thinned.map(|(x, y)| (frame.x(place(x)), frame.y(*y))));
        corners.sort_by(|a, b| a.0.total_cmp(&b.0));
        Vec::from_iter(corners.iter().map(|(x, y)| format!("{x},{y}"))).join(" ")
    };
    let marks = html! {
        @for (number, (line, colour)) in drawn.iter().zip(COLOURS).enumerate() {
            @if has_bars {
                @let shift = (number as f64 - drawn.len() as f64 / 2.0) * width;
                @for (x, y) in &line.points {
                    @let tip = format!("{}, {x}: {}", line.name, short(*y, chart.is_share));
                    (frame.bar(frame.x(place(x)) + shift, width.max(1.5), *y, colour, tip))
                }
            } @else {
                polyline points=(path(&line.points)) fill="none" stroke=(colour) stroke-width="2" {}
            }
        }
    };
    html! {
        (frame.around(marks, chart.is_share, &format!("{} by {}", chart.y, chart.x)))
        (legend(drawn.iter().map(|line| &line.name)))
        @if chart.lines.len() > drawn.len() {
            (faint(format!("({} more not drawn)", chart.lines.len() - drawn.len())))
        }
    }
}

/// One strip, split into named shares.
pub(super) fn strip(shares: &[Fact]) -> Markup {
    let share = |fact: &Fact| fact.value.approximate().unwrap_or(0.0);
    let marks = html! {
        @for (place, (fact, colour)) in shares.iter().zip(COLOURS).enumerate() {
            @let before: f64 = shares[..place].iter().map(share).sum();
            rect x=(tenths(before * WIDTH)) width=(tenths(share(fact) * WIDTH)) height="12" fill=(colour) {}
        }
    };
    let names = shares
        .iter()
        .map(|fact| format!("{} {:.0}%", fact.name, 100.0 * share(fact)));
    html! { (picture(WIDTH, 12.0, "shares", marks)) (legend(names)) }
}

/// A cell for each chance, the darker the likelier.
pub(super) fn heat(chart: &Heat) -> Markup {
    let width = ((WIDTH - LEFT) / chart.x_from.len() as f64).min(48.0);
    let height = (240.0 / chart.y_from.len() as f64).min(24.0);
    let right = LEFT + width * chart.x_from.len() as f64;
    let bottom = TOP + height * chart.y_from.len() as f64;
    let chances = chart
        .rows
        .iter()
        .flatten()
        .filter_map(|chance| chance.approximate());
    let most = chances.fold(f64::MIN_POSITIVE, f64::max);
    let caption = format!("{} across, {} up", chart.x, chart.y);
    let marks = html! {
        @for (row, (chances, y_from)) in chart.rows.iter().zip(&chart.y_from).enumerate() {
            @let y = bottom - height * (row + 1) as f64;
            @if row % (12.0 / height).ceil() as usize == 0 {
                (label(LEFT - 4.0, y + height / 2.0 + 3.0, y_from, "end"))
            }
            @for (column, (chance, x_from)) in chances.iter().zip(&chart.x_from).enumerate() {
                @if let Some(share) = chance.approximate().filter(|&share| share > 0.0) {
                    rect x=(tenths(LEFT + width * column as f64)) y=(tenths(y))
                        width=(tenths(width - 0.5)) height=(tenths(height - 0.5))
                        fill=(COLOURS[0]) opacity=(format!("{:.2}", 0.08 + 0.92 * share / most)) {
                        title { (x_from) ", " (y_from) ": " (chance.shown()) }
                    }
                }
            }
        }
        @for (column, x_from) in chart.x_from.iter().enumerate().step_by((28.0 / width).ceil() as usize) {
            (label(LEFT + width * (column as f64 + 0.5), bottom + 13.0, x_from, "middle"))
        }
        (label(LEFT, bottom + BOTTOM - 4.0, &caption, "start"))
    };
    picture(right.max(200.0) + 14.0, bottom + BOTTOM, &caption, marks)
}
