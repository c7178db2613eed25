//! A timing diagram as SVG, for documents.

use crate::changes::Value;
use crate::markup::escape;
use crate::trace::{Kind, Signal};
use crate::transactions::Lane;
use crate::{Error, Layout, Result, Trace};

const MOST_CHANGES: usize = 5000;
const PLOT_WIDTH: f64 = 880.0;
const CYCLE_WIDTHS: (f64, f64) = (10.0, 64.0);
const LETTER_WIDTH: f64 = 6.7;
const ROW: usize = 26;
const HIGH: usize = 5;
const LOW: usize = 21;
const STYLE: &str = "text{font:11px monospace;fill:#1f2933}.cycle{fill:#667;text-anchor:middle}\
    .value{text-anchor:middle}path{fill:none;stroke:#1f2933}.grid{stroke:#e2e6ea}\
    .bus{fill:#eef4fb}.quiet{fill:#fff;stroke:#9aa5b1}.unknown{fill:#fbdada}.work{fill:#d5ecd9}";

struct Sheet<'a> {
    trace: &'a Trace,
    left: f64,
    /// The pixels in one unit of time.
    scale: f64,
}

pub fn diagram(trace: &Trace, layout: &Layout) -> Result<String> {
    let lanes = trace
        .run
        .iter()
        .flat_map(|run| layout.lanes.iter().map(|&it| &run.lanes[it]));
    let variables = layout.groups.iter().flat_map(|group| &group.variables);
    let signals = variables.map(|&variable| {
        let variable = &trace.variables[variable];
        (trace.short_path(variable), &trace.signals[variable.signal])
    });
    let cycles = trace.cycles().map(|(first, last)| last - first + 1);
    let changes = signals.clone().map(|(_, signal)| signal.changes.count);
    let changes = changes.chain(lanes.clone().map(|lane| lane.changes.count));
    if changes.sum::<usize>().max(cycles.unwrap_or(0) as usize) > MOST_CHANGES {
        let reason = format!(
            "a diagram holds up to {MOST_CHANGES} changes or cycles; narrow it with --signal, \
             --cycles or --time"
        );
        return Err(Error::bad(&trace.path, reason));
    }

    let width = cycles.map_or(PLOT_WIDTH, |cycles| {
        (PLOT_WIDTH / cycles as f64)
            .floor()
            .clamp(CYCLE_WIDTHS.0, CYCLE_WIDTHS.1)
            * cycles as f64
    });
    let names = lanes.clone().map(|lane| lane.agent.clone());
    let names = Vec::from_iter(names.chain(signals.clone().map(|(name, _)| name)));
    let longest = names.iter().map(|name| name.chars().count()).max();
    let sheet = Sheet {
        trace,
        left: (longest.unwrap_or(0) as f64 * LETTER_WIDTH + 16.0).round(),
        scale: width / (trace.times.end - trace.times.start).max(1) as f64,
    };
    let (width, height) = (sheet.left + width + 8.0, (names.len() + 1) * ROW);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\">\n<style>{STYLE}</style>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{}\n",
        sheet.ruler(height)
    );
    let rows = lanes.map(|lane| sheet.lane(lane));
    let rows = rows.chain(signals.map(|(_, signal)| sheet.signal(signal)));
    for ((name, row), place) in names.iter().zip(rows).zip(1..) {
        svg += &format!(
            "<g transform=\"translate(0 {})\"><text x=\"6\" y=\"17\">{}</text>{row}</g>\n",
            place * ROW,
            escape(name)
        );
    }
    Ok(svg + "</svg>\n")
}

impl Sheet<'_> {
    fn x(&self, time: u64) -> f64 {
        let times = &self.trace.times;
        let since = time.clamp(times.start, times.end) - times.start;
        ((self.left + since as f64 * self.scale) * 2.0).round() / 2.0
    }

    fn ruler(&self, height: usize) -> String {
        let (Some(clock), Some((first, last))) = (&self.trace.clock, self.trace.cycles()) else {
            return format!("<text x=\"6\" y=\"17\">{}</text>", self.trace.span());
        };
        let (mut lines, mut labels, mut free) = (String::new(), String::new(), 0.0);
        for cycle in first..=last {
            let [from, to] = [cycle, cycle + 1].map(|cycle| self.x(clock.start_of(cycle)));
            lines += &format!("M{from} {LOW}V{height}");
            let middle = (from + to) / 2.0;
            if middle >= free {
                labels += &format!("<text class=\"cycle\" x=\"{middle}\" y=\"15\">{cycle}</text>");
                free = middle + (last.to_string().len() + 1) as f64 * LETTER_WIDTH;
            }
        }
        format!("<path class=\"grid\" d=\"{lines}\"/>{labels}")
    }

    /// A value between two times, with as much of its text as fits.
    fn cell(&self, [from, to]: [u64; 2], class: &str, text: &str) -> String {
        let (from, to) = (self.x(from), self.x(to));
        let (middle, slope) = ((HIGH + LOW) / 2, ((to - from) / 2.0).min(2.0));
        let (after, before) = (from + slope, to - slope);
        let mut cell = format!(
            "<path class=\"{class}\" d=\"M{from} {middle}L{after} {HIGH}H{before}L{to} {middle}\
             L{before} {LOW}H{after}Z\"/>"
        );
        let room = ((to - from - 2.0) / LETTER_WIDTH) as usize;
        let text = match text.chars().count() {
            length if length <= room => text.to_owned(),
            _ if room < 2 => return cell,
            _ => text.chars().take(room - 1).chain(['…']).collect(),
        };
        let (x, text) = ((from + to) / 2.0, escape(&text));
        cell += &format!("<text class=\"value\" x=\"{x}\" y=\"17\">{text}</text>");
        cell
    }

    fn signal(&self, signal: &Signal) -> String {
        let ends = signal.changes.iter().skip(1).map(|(time, _)| time);
        let (mut line, mut cells, mut joined) = (String::new(), String::new(), false);
        for ((from, value), to) in signal.changes.iter().zip(ends.chain([u64::MAX])) {
            let (x, was_joined) = (self.x(from), std::mem::take(&mut joined));
            let class = match (signal.kind, value) {
                (Kind::Event, _) => {
                    line += &format!("M{x} {LOW}V{HIGH}");
                    continue;
                }
                (Kind::Bits, Value::Number(bytes)) if signal.width == 1 => {
                    let y = if bytes.is_empty() { LOW } else { HIGH };
                    let step = if was_joined { 'L' } else { 'M' };
                    line += &format!("{step}{x} {y}H{}", self.x(to));
                    joined = true;
                    continue;
                }
                (Kind::Bits, Value::Text(_)) => "unknown",
                (_, Value::Number([])) => "quiet",
                _ => "bus",
            };
            let text = value.to_string();
            let digits = text
                .strip_prefix("0x")
                .filter(|_| signal.kind == Kind::Bits);
            cells += &self.cell([from, to], class, digits.unwrap_or(&text));
        }
        if !line.is_empty() {
            cells += &format!("<path d=\"{line}\"/>");
        }
        cells
    }

    fn lane(&self, lane: &Lane) -> String {
        let transactions = lane.transactions();
        let nexts = transactions.iter().skip(1).map(|next| next.start);
        let cells = transactions
            .iter()
            .zip(nexts.chain([u64::MAX]))
            .map(|(it, next)| {
                let (end, text) = match it.end {
                    Some((last, "ok")) => (last, it.action.to_owned()),
                    Some((last, result)) => (last, format!("{} → {result}", it.action)),
                    None => (u64::MAX, it.action.to_owned()),
                };
                let end = end.saturating_add(uncore_toolchain::PERIOD_NS).min(next);
                let class = if it.action.starts_with("idle") {
                    "quiet"
                } else {
                    "work"
                };
                self.cell([it.start, end], class, &text)
            });
        cells.collect()
    }
}
