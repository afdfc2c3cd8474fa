//! Draws small SVG charts. The page and the exported files use the same code.

mod places;

pub use places::{PlaceChart, Swap};
use serde::{Deserialize, Serialize};

/// The width of an exported chart. The page draws each chart at its available width instead, so text is not scaled.
const WIDTH: f64 = 560.0;
const LEFT: f64 = 50.0;
/// Leaves room for half of the last tick's label.
const RIGHT_MARGIN: f64 = 22.0;
const TOP: f64 = 34.0;
const BOTTOM: f64 = 250.0;
/// A palette that is safe for colour-blind readers, and visible on light and dark backgrounds.
const COLOURS: [&str; 8] = ["#4f6bed", "#0f9d7a", "#d6609a", "#d98a00", "#3aa7d9", "#a1785c", "#7d8597", "#a9afbd"];

/// Lines over a shared x axis.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LineChart {
    pub title: String,
    pub x_title: String,
    /// Whether the values are shown as percentages.
    pub is_share: bool,
    pub series: Vec<Series>,
    /// The settings behind the chart. They are drawn below it, so that a saved chart still says what it shows.
    pub note: String,
}

/// One line of a [`LineChart`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub name: String,
    /// If set, each point gets `data-series` (this id) and `data-x` attributes, so that the page can handle clicks.
    pub id: Option<String>,
    pub colour: usize,
    pub is_dashed: bool,
    pub points: Vec<(f64, f64)>,
    /// The low and high ends of the shaded band at each point. Empty for no band.
    pub band: Vec<(f64, f64)>,
}

/// A box plot of percentages. Each box has a name, a colour index and five shares: the minimum, lower quartile, median,
/// upper quartile and maximum.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BoxPlot {
    pub title: String,
    pub boxes: Vec<(String, usize, [f64; 5])>,
    /// The settings behind the chart, drawn below it.
    pub note: String,
}

/// An axis that ends on round numbers and includes 0.
struct Axis {
    low: f64,
    high: f64,
    step: f64,
}

impl Axis {
    /// An axis that covers the values. If `counts` is set and all values are whole numbers, so are the ticks.
    fn covering(values: impl Iterator<Item = f64>, counts: bool) -> Self {
        let (mut low, mut high, mut are_whole) = (0.0_f64, 0.0_f64, true);
        for value in values {
            (low, high, are_whole) = (low.min(value), high.max(value), are_whole && value.fract() == 0.0);
        }
        // Avoid fractional ticks on a count of tools or bugs.
        let least_step = if are_whole && counts || high == low { 1.0 } else { 0.0 };
        let rough = ((high - low) / 7.0).max(least_step);
        let unit = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * unit >= rough).unwrap_or(10.0) * unit;
        let low = (low / step).floor() * step;
        Self { low, high: ((high / step).ceil() * step).max(low + step), step }
    }

    fn place(&self, value: f64, from: f64, to: f64) -> f64 {
        ((from + (value - self.low) / (self.high - self.low) * (to - from)) * 10.0).round() / 10.0
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        (0..=((self.high - self.low) / self.step).round() as u32).map(|index| self.low + f64::from(index) * self.step)
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn number(value: f64, is_share: bool) -> String {
    let short = |value: f64| {
        (if value.abs() < 1.0 { (value * 1e4).round() / 1e4 } else { (value * 10.0).round() / 10.0 }) + 0.0
    };
    if is_share { format!("{}%", short(value * 100.0)) } else { short(value).to_string() }
}

fn label(x: f64, y: f64, anchor: &str, text: &str) -> String {
    format!(r#"<text x="{x}" y="{y}" text-anchor="{anchor}">{}</text>"#, escaped(text))
}

fn svg(title: &str, width: f64, height: f64, body: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" role="img" aria-label="{}" font-family="system-ui, sans-serif" font-size="12" fill="currentColor">{body}</svg>"#,
        escaped(title)
    )
}

fn frame((title, note): (&str, &str), (width, height): (f64, f64), y: &Axis, is_share: bool, body: &str) -> String {
    let right = width - RIGHT_MARGIN;
    let grid = y.ticks().map(|tick| {
        let at = y.place(tick, BOTTOM, TOP);
        format!(r#"<path d="M{LEFT} {at}H{right}" stroke="currentColor" opacity=".13"/>"#)
            + &label(LEFT - 8.0, at + 4.0, "end", &number(tick, is_share))
    });
    let heading = format!(r#"<text x="4" y="16" font-size="13" font-weight="600">{}</text>"#, escaped(title));
    let note = wrapped(note, (width / 5.8) as usize);
    let note_line = |(line, number): (&String, u8)| {
        format!(
            r#"<text x="4" y="{}" font-size="11" opacity=".75">{}</text>"#,
            height + 14.0 * f64::from(number),
            escaped(line)
        )
    };
    let below: String = note.iter().zip(1..).map(note_line).collect();
    let height = if note.is_empty() { height } else { height + 14.0 * note.len() as f64 + 6.0 };
    svg(title, width, height, &(heading + &grid.collect::<String>() + body + &below))
}

/// Wraps text into lines of about `letters` characters. Lines beyond `MOST_LINES` are dropped.
fn wrapped(text: &str, letters: usize) -> Vec<String> {
    const MOST_LINES: usize = 12;
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < letters) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.into()),
        }
    }
    lines.truncate(MOST_LINES);
    lines
}

impl LineChart {
    /// Draws the chart as SVG at the export width. All text is escaped.
    pub fn to_svg(&self) -> String {
        self.to_svg_at(WIDTH)
    }

    /// Draws the chart as SVG at a width in pixels, which should be at least 280.
    pub fn to_svg_at(&self, width: f64) -> String {
        let right = width - RIGHT_MARGIN;
        let points = || self.series.iter().flat_map(|series| &series.points);
        let band_ends = self.series.iter().flat_map(|series| &series.band).flat_map(|&(low, high)| [low, high]);
        let (x, y) = (
            Axis::covering(points().map(|point| point.0), true),
            Axis::covering(points().map(|point| point.1).chain(band_ends), !self.is_share),
        );
        let at = |(across, up): (f64, f64)| (x.place(across, LEFT, right), y.place(up, BOTTOM, TOP));
        let list = |points: &mut dyn Iterator<Item = (f64, f64)>| {
            points.map(at).map(|(x, y)| format!("{x},{y} ")).collect::<String>()
        };
        let mut bands: String = x
            .ticks()
            .map(|tick| label(x.place(tick, LEFT, right), BOTTOM + 16.0, "middle", &number(tick, false)))
            .collect();
        let mut lines = label((LEFT + right) / 2.0, BOTTOM + 34.0, "middle", &self.x_title);
        let (mut key_x, mut key_y) = (LEFT, BOTTOM + 56.0);
        for series in &self.series {
            let colour = COLOURS[series.colour % COLOURS.len()];
            let stroke = format!(
                r#"fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{}""#,
                if series.is_dashed { "5 4" } else { "none" }
            );
            let band = || series.points.iter().zip(&series.band);
            let mut outline = band()
                .map(|(point, ends)| (point.0, ends.0))
                .chain(band().rev().map(|(point, ends)| (point.0, ends.1)));
            bands += &format!(r#"<polygon points="{}" fill="{colour}" opacity=".09"/>"#, list(&mut outline));
            lines += &format!(r#"<polyline points="{}" {stroke}/>"#, list(&mut series.points.iter().copied()));
            let dots = if series.is_dashed && series.id.is_none() { &[][..] } else { &series.points };
            for &point in dots {
                let ((cx, cy), name) = (at(point), escaped(&series.name));
                let data = series
                    .id
                    .as_ref()
                    .map_or(String::new(), |id| format!(r#" data-series="{}" data-x="{}""#, escaped(id), point.0));
                let (radius, value, across) =
                    (if series.is_dashed { 1 } else { 3 }, number(point.1, self.is_share), number(point.0, false));
                lines += &format!(
                    r#"<circle cx="{cx}" cy="{cy}" r="{radius}" fill="{colour}" stroke="transparent" stroke-width="6"{data}><title>{name}: {value} at {across}</title></circle>"#
                );
            }
            if self.series.len() > 1 {
                let key_width = 40.0 + 6.5 * series.name.chars().count() as f64;
                if key_x + key_width > width {
                    (key_x, key_y) = (LEFT, key_y + 18.0);
                }
                lines += &(format!(r#"<path d="M{key_x} {}h18" {stroke}/>"#, key_y - 4.0)
                    + &label(key_x + 23.0, key_y, "start", &series.name));
                key_x += key_width;
            }
        }
        frame(
            (&self.title, &self.note),
            (width, if self.series.len() > 1 { key_y + 8.0 } else { BOTTOM + 42.0 }),
            &y,
            self.is_share,
            &(bands + &lines),
        )
    }
}

impl BoxPlot {
    /// Draws the plot as SVG at the export width. All text is escaped.
    pub fn to_svg(&self) -> String {
        self.to_svg_at(WIDTH)
    }

    /// Draws the plot as SVG at a width in pixels, which should be at least 280.
    pub fn to_svg_at(&self, width: f64) -> String {
        let y = Axis::covering(self.boxes.iter().flat_map(|(.., values)| *values), false);
        let boxes = self.boxes.iter().enumerate().map(|(index, (name, colour, values))| {
            let x = LEFT + (width - RIGHT_MARGIN - LEFT) * (index as f64 + 0.5) / self.boxes.len() as f64;
            let [least, lower, median, upper, most] = values.map(|value| y.place(value, BOTTOM, TOP));
            let (colour, left, title) = (COLOURS[colour % COLOURS.len()], x - 26.0, values.map(|value| number(value, true)).join(", "));
            format!(
                r#"<path d="M{x} {least}V{lower}M{x} {upper}V{most}M{left} {median}h52M{left} {lower}h52V{upper}h-52z" stroke="{colour}" stroke-width="2" fill="{colour}" fill-opacity=".15"><title>{title}</title></path>"#
            ) + &label(x, BOTTOM + 18.0, "middle", name)
        });
        frame((&self.title, &self.note), (width, BOTTOM + 28.0), &y, true, &boxes.collect::<String>())
    }
}
