//! Line and bar charts as SVG. The same data gives the same bytes.

use std::error::Error;

use plotters::prelude::*;

const SIZE: (u32, u32) = (920, 400);
const FONT: &str = "sans-serif";
/// Okabe and Ito's colours, which most colour-blind readers can tell apart.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0x00, 0x72, 0xB2),
    RGBColor(0xD5, 0x5E, 0x00),
    RGBColor(0x00, 0x9E, 0x73),
    RGBColor(0xCC, 0x79, 0xA7),
    RGBColor(0xE6, 0x9F, 0x00),
    RGBColor(0x56, 0xB4, 0xE9),
];
/// The share of a category's width that its bars fill.
const FILLED: f64 = 0.8;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Lines,
    Bars,
}

/// Values over evenly spaced categories. The y axis starts at zero.
pub struct Chart<'a> {
    pub style: Style,
    pub title: &'a str,
    pub x_label: &'a str,
    pub y_label: &'a str,
    pub categories: Vec<String>,
    /// Each name with its values, from the first category on. A series may end early.
    pub series: Vec<(String, Vec<f64>)>,
}

impl Chart<'_> {
    pub fn svg(&self) -> String {
        let mut svg = String::new();
        self.draw(&mut svg).expect("a string takes any drawing");
        svg
    }

    fn draw(&self, svg: &mut String) -> Result<(), Box<dyn Error>> {
        let page = SVGBackend::with_string(svg, SIZE).into_drawing_area();
        page.fill(&WHITE)?;
        let values = self.series.iter().flat_map(|(_, values)| values);
        let highest = values.copied().fold(0.0, f64::max);
        let top = if highest > 0.0 { highest * 1.25 } else { 1.0 };
        let count = self.categories.len().max(1);
        let mut chart = ChartBuilder::on(&page)
            .caption(self.title, (FONT, 20))
            .margin(12)
            .x_label_area_size(48)
            .y_label_area_size(64)
            .build_cartesian_2d(-0.5..count as f64 - 0.5, 0.0..top)?;
        let category = |x: &f64| {
            let name = self.categories.get(x.round() as usize);
            let name = name.filter(|_| (x - x.round()).abs() < 0.01);
            name.cloned().unwrap_or_default()
        };
        (chart.configure_mesh().disable_x_mesh().max_light_lines(0))
            .label_style((FONT, 15))
            .x_labels(count + 1)
            .x_label_formatter(&category)
            .y_label_formatter(&|y| ((y * 1e3).round() / 1e3).to_string())
            .x_desc(self.x_label)
            .y_desc(self.y_label)
            .draw()?;

        let width = FILLED / self.series.len() as f64;
        for (number, (name, values)) in self.series.iter().enumerate() {
            let colour = COLOURS[number % COLOURS.len()];
            let points = (0..).map(f64::from).zip(values.iter().copied());
            let drawn = if self.style == Style::Lines {
                chart.draw_series(LineSeries::new(points.clone(), colour.stroke_width(2)))?;
                chart.draw_series(points.map(|point| Circle::new(point, 3, colour.filled())))?
            } else {
                chart.draw_series(points.map(|(x, y)| {
                    let left = x - FILLED / 2.0 + width * number as f64;
                    Rectangle::new([(left, 0.0), (left + width, y)], colour.filled())
                }))?
            };
            let swatch =
                move |(x, y)| Rectangle::new([(x, y - 4), (x + 16, y + 4)], colour.filled());
            drawn.label(name).legend(swatch);
        }
        (chart.configure_series_labels().label_font((FONT, 15)))
            .position(SeriesLabelPosition::UpperLeft)
            .background_style(WHITE.mix(0.8))
            .draw()?;
        Ok(page.present()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chart(style: Style, values: &[f64]) -> String {
        let chart = Chart {
            style,
            title: "<b> & more",
            x_label: "sharers",
            y_label: "cycles",
            categories: ["one", "two", "three"].map(str::to_owned).to_vec(),
            series: vec![("reads".to_owned(), values.to_vec())],
        };
        chart.svg()
    }

    #[test]
    fn every_point_and_category_is_drawn_once() {
        let svg = chart(Style::Lines, &[3.0, 5.0, 4.0]);
        assert_eq!(svg.matches("<circle").count(), 3);
        for name in ["one", "two", "three", "reads"] {
            assert_eq!(svg.lines().filter(|line| *line == name).count(), 1);
        }
    }

    #[test]
    fn text_stays_text_and_a_series_may_be_empty() {
        assert!(chart(Style::Bars, &[]).contains("&lt;b&gt; &amp; more"));
    }
}
