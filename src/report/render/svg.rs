//! Charts, narrow enough for a phone and for one column of a paper.

use askama::Template;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::progress::excerpt;
use crate::report::document::{Chart, HeatMap, Plot, decimal};

const WIDTH: f64 = 360.0;
/// A generous guess at the width of a Latin character; a Chinese one is twice as wide.
const CHARACTER: f64 = 7.0;
const LONGEST_NAME: usize = 22;
const INK: &str = "#1c2430";
const ACCENT: &str = "#2f75b5";
const RULE: &str = "#d5dce4";

type Point = (f64, f64);

enum Shape {
    Box { at: Point, size: Point, fill: String },
    Dot(Point),
    Line(Vec<Point>),
    Text { at: Point, anchor: &'static str, text: String, is_bold: bool },
}

#[derive(Template)]
#[template(path = "chart.svg")]
struct Drawing<'a> {
    title: &'a str,
    width: f64,
    height: f64,
    shapes: Vec<Shape>,
}

pub fn render(chart: &Chart) -> String {
    let mut drawing = Drawing { title: &chart.caption, width: WIDTH, height: 0.0, shapes: Vec::new() };
    match &chart.plot {
        Plot::Bars(bars) => drawing.bars(bars),
        Plot::Line { x_title, points } => drawing.line(x_title, points),
        Plot::HeatMap(map) => drawing.heat_map(map),
    }
    drawing.to_string()
}

impl Drawing<'_> {
    fn text(&mut self, at: Point, anchor: &'static str, text: String) {
        self.shapes.push(Shape::Text { at, anchor, text, is_bold: false });
    }

    fn bars(&mut self, bars: &[(String, f64, String)]) {
        const STEP: f64 = 22.0;
        let left = margin_for(bars.iter().map(|(name, ..)| name));
        let longest = bars.iter().map(|bar| bar.1).fold(f64::EPSILON, f64::max);
        for (at, (name, value, label)) in bars.iter().enumerate() {
            let (y, length) = ((at as f64 + 0.5) * STEP, (WIDTH - left - 54.0) * value.max(0.0) / longest);
            self.text((left - 8.0, y), "end", shortened(name));
            self.shapes.push(Shape::Box { at: (left, y - 7.0), size: (length, 14.0), fill: ACCENT.into() });
            self.text((left + length + 5.0, y), "start", label.clone());
        }
        self.height = bars.len() as f64 * STEP;
    }

    /// The points are evenly spaced, as each has twice the rows of the one before.
    fn line(&mut self, x_title: &str, points: &[(usize, f64)]) {
        const TOP: f64 = 28.0;
        const FULL_RISE: f64 = 112.0;
        /// Keeps noise from looking like a slope.
        const SMALLEST_SPAN: f64 = 0.05;
        let (low, high) = range(points.iter().map(|point| point.1));
        let (step, span) = (WIDTH / points.len() as f64, (high - low).max(SMALLEST_SPAN));
        let bottom = TOP + (FULL_RISE * (high - low).max(0.0) / span).round();
        let axis = bottom + 16.0;
        let mut line = Vec::new();
        for (at, &(rows, value)) in points.iter().enumerate().filter(|(_, point)| point.1.is_finite()) {
            let (x, y) = ((at as f64 + 0.5) * step, bottom - FULL_RISE * (value - low) / span);
            self.shapes.push(Shape::Box { at: (x - 0.5, y), size: (1.0, axis - y), fill: RULE.into() });
            self.shapes.push(Shape::Dot((x, y)));
            // The figure steps aside from a line that climbs past it.
            let is_higher = |other: usize| f64::from(points.get(other).is_some_and(|point| point.1 > value));
            let aside = 14.0 * (is_higher(at.wrapping_sub(1)) - is_higher(at + 1));
            self.text((x + aside, y - 17.0), "middle", decimal(value));
            self.text((x, axis + 12.0), "middle", rows.to_string());
            line.push((x, y));
        }
        self.shapes.push(Shape::Line(line));
        self.shapes.push(Shape::Box { at: (0.0, axis), size: (WIDTH, 1.0), fill: INK.into() });
        self.text((WIDTH / 2.0, axis + 32.0), "middle", x_title.into());
        self.height = axis + 44.0;
    }

    fn heat_map(&mut self, map: &HeatMap) {
        const STEP: f64 = 30.0;
        let (left, columns) = (margin_for(&map.rows), map.columns.len() as f64);
        let step = ((WIDTH - left) / columns).floor().max(margin_for(&map.columns) - 8.0).max(52.0);
        let merit = |value: f64| if map.higher_is_better { value } else { -value };
        let (worst, best) = range(map.values.iter().map(|&value| merit(value)));
        for (column, name) in map.columns.iter().enumerate() {
            self.text((left + (column as f64 + 0.5) * step, STEP / 2.0), "middle", shortened(name));
        }
        for (row, (name, values)) in map.rows.iter().zip(map.values.chunks(map.columns.len())).enumerate() {
            let y = (row + 1) as f64 * STEP;
            self.text((left - 8.0, y + STEP / 2.0), "end", shortened(name));
            for (column, &value) in values.iter().enumerate() {
                let x = left + column as f64 * step;
                let depth = ((merit(value) - worst) / (best - worst)).max(0.0);
                self.shapes.push(Shape::Box { at: (x, y), size: (step - 1.0, STEP - 1.0), fill: blue(depth) });
                self.shapes.push(Shape::Text {
                    at: (x + step / 2.0, y + STEP / 2.0),
                    anchor: "middle",
                    text: decimal(value),
                    is_bold: depth >= 1.0,
                });
            }
        }
        (self.width, self.height) = (left + columns * step, (map.rows.len() + 1) as f64 * STEP);
    }
}

/// The lowest and the highest, ignoring NaN.
fn range(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)))
}

/// One hue, which survives printing in grey and is never too dark to write on.
fn blue(depth: f64) -> String {
    let channel = |light: f64, dark: f64| (light + (dark - light) * depth).round() as u8;
    format!("#{:02x}{:02x}{:02x}", channel(247.0, 84.0), channel(250.0, 156.0), channel(254.0, 222.0))
}

fn margin_for<'a>(names: impl IntoIterator<Item = &'a String>) -> f64 {
    names.into_iter().map(|name| shortened(name).width()).max().unwrap_or(0) as f64 * CHARACTER + 16.0
}

fn shortened(name: &str) -> String {
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(1);
        used <= LONGEST_NAME
    };
    excerpt(name, name.chars().take_while(fits).count())
}
