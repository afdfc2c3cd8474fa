//! Draws a bump chart, which shows how the places in a ranking change along the x axis.

use super::{Axis, COLOURS, escaped, label, number};

const LEFT: f64 = 20.0;
const RIGHT_MARGIN: f64 = 10.0;
const ROW: f64 = 23.0;
/// Half the width of the slope on which a line changes its place.
const SLOPE: f64 = 5.0;
const LETTER: f64 = 6.6;

/// A chart with one line for each ranked name, and a mark where two lines cross. It supports at most nine places.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PlaceChart {
    pub title: String,
    /// The axis runs from 0 to here.
    pub end: f64,
    /// Each x at which the order changes, with the order from there on.
    pub stretches: Vec<(f64, Vec<String>)>,
    pub swaps: Vec<Swap>,
}

/// A point at which two lines of a [`PlaceChart`] cross.
#[derive(Debug, Clone, PartialEq)]
pub struct Swap {
    pub x: f64,
    /// The higher of the two places, counted from 1.
    pub place: usize,
    pub title: String,
}

/// A horizontal segment, in pixels, along which a line keeps the same place.
struct Stay {
    from: f64,
    to: f64,
    place: usize,
}

fn y_of(place: f64) -> f64 {
    ROW * place - 4.0
}

impl PlaceChart {
    /// Converts an x value to pixels from the left edge.
    pub fn x_of(&self, value: f64, width: f64) -> f64 {
        ((LEFT + value / self.end * (width - LEFT - RIGHT_MARGIN)) * 10.0).round() / 10.0
    }

    fn rows(&self) -> usize {
        self.stretches.first().map_or(0, |(_, order)| order.len())
    }

    /// The segments of one name's line. Where the name is not in the order, it is put one place below the last.
    fn stays(&self, name: &String, width: f64) -> Vec<Stay> {
        let mut stays: Vec<Stay> = Vec::new();
        for (from, order) in &self.stretches {
            let place = order.iter().position(|other| other == name).unwrap_or(order.len()) + 1;
            let from = self.x_of(*from, width);
            match stays.last_mut() {
                Some(last) if last.place == place => continue,
                Some(last) => last.to = from,
                None => {}
            }
            stays.push(Stay { from, to: self.x_of(self.end, width), place });
        }
        stays
    }

    /// Draws one line, with its name above its longest segment.
    fn line(&self, name: &String, colour: &str, width: f64) -> String {
        let stays = self.stays(name, width);
        let mut path = String::new();
        for (index, stay) in stays.iter().enumerate() {
            let (y, slope) = (y_of(stay.place as f64), SLOPE.min((stay.to - stay.from) / 2.0));
            let from = if index == 0 { stay.from } else { stay.from + slope };
            let to = if index + 1 == stays.len() { stay.to } else { stay.to - slope };
            let (y, along) = if stay.place > self.rows() { (y - ROW / 2.0, 'M') } else { (y, 'L') };
            path += &format!("{}{from:.1} {y}{along}{to:.1} {y}", if index == 0 { 'M' } else { 'L' });
        }
        let shown = stays.iter().filter(|stay| stay.place <= self.rows());
        let longest = shown.max_by(|a, b| (a.to - a.from).total_cmp(&(b.to - b.from)));
        let fitting = longest.filter(|stay| stay.to - stay.from > LETTER * name.chars().count() as f64);
        let text =
            fitting.map(|stay| label((stay.from + stay.to) / 2.0, y_of(stay.place as f64) - 5.0, "middle", name));
        // Add a tooltip only if there is no room for the name.
        let (hint, text) = text
            .map_or_else(|| (format!("<title>{}</title>", escaped(name)), String::new()), |text| (String::new(), text));
        format!(r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="2">{hint}</path>{text}"#)
    }

    /// Draws the chart as SVG at a width in pixels. All text is escaped.
    pub fn to_svg(&self, width: f64) -> String {
        let bottom = y_of(self.rows() as f64) + ROW / 2.0;
        // All place numbers go in one `<text>` element, with a position for each digit.
        let (digits, rows): (String, String) =
            (1..=self.rows()).map(|place| (place.to_string(), format!("{} ", y_of(place as f64) + 4.0))).unzip();
        let mut body = format!(r#"<text x="{}" y="{rows}">{digits}</text>"#, "4 ".repeat(digits.len()));
        for tick in Axis::covering([self.end].into_iter(), false).ticks().filter(|tick| *tick <= self.end) {
            body += &label(self.x_of(tick, width), bottom + 14.0, "middle", &number(tick, false));
        }
        let (mut drawn, mut movers) = (Vec::new(), 0);
        for name in self.stretches.iter().flat_map(|(_, order)| order) {
            if !drawn.contains(&name) {
                let is_mover = self.stays(name, width).len() > 1;
                let (grey, colours) = COLOURS.split_last().expect("there are some");
                body += &self.line(name, if is_mover { colours[movers % colours.len()] } else { grey }, width);
                movers += usize::from(is_mover);
                drawn.push(name);
            }
        }
        for Swap { x, place, title } in &self.swaps {
            let (x, y, title) = (self.x_of(*x, width), y_of(*place as f64 + 0.5), escaped(title));
            body += &format!(
                r#"<circle cx="{x}" cy="{y}" r="3.5" stroke="transparent" stroke-width="8"><title>{title}</title></circle>"#
            );
        }
        super::svg(&self.title, width, bottom + 18.0, &body)
    }
}
