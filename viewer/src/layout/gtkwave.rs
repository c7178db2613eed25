//! GTKWave's save files. A line of `@` and flags applies to the traces after it.

use std::path::Path;

use super::Layout;
use crate::trace::Kind;
use crate::transactions::Lane;

const BINARY: &str = "@28";
const HEXADECIMAL: &str = "@22";
const OPEN_GROUP: [&str; 2] = ["@800200", "@1000200"];
const CLOSED_GROUP: [&str; 2] = ["@c00200", "@1401200"];
const WINDOW: &str = "[size] 1280 800\n[sst_width] 180\n[signals_width] 340";
const ZOOM: &str = "*-5.0";
/// A little more than that window holds. One that would pass the wave's end opens at time 0.
const WINDOW_NS: u64 = 108;

fn group([begin, end]: [&str; 2], name: &str, traces: String) -> String {
    if traces.is_empty() {
        return traces;
    }
    format!("{begin}\n-{name}\n{traces}{end}\n-{name}\n")
}

impl Layout<'_> {
    /// A save file to put beside `wave`, which it names by a relative path.
    pub fn gtkwave(&self, wave: &Path) -> String {
        let name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        let failure = self.failure_time();
        let start = match failure {
            Some(time) => time.saturating_sub(WINDOW_NS * 3 / 4),
            None => self
                .first_transaction()
                .unwrap_or(0)
                .saturating_sub(WINDOW_NS / 4),
        };
        let start = start.min(self.trace.times.end.saturating_sub(WINDOW_NS));
        let mut text = format!(
            "[dumpfile] \"{}\"\n[savefile] \"{}\"\n[timestart] {}\n{WINDOW}\n{ZOOM} {}\n",
            name(wave),
            name(&wave.with_extension("gtkw")),
            start.max(self.trace.times.start),
            failure.map_or(-1, i128::from)
        );
        let lanes = self.lane_paths().map(|path| format!("{BINARY}\n{path}\n"));
        text += &group(OPEN_GROUP, "transactions", lanes.collect());
        for each in &self.groups {
            let traces = each.variables.iter().map(|&variable| {
                let fields = self.fields(variable).map(|field| self.gtkwave_trace(field));
                let name = format!("fields of {}", self.trace.variables[variable].name);
                self.gtkwave_trace(variable) + &group(CLOSED_GROUP, &name, fields.collect())
            });
            text += &group(OPEN_GROUP, &each.name, traces.collect());
        }
        text
    }

    fn first_transaction(&self) -> Option<u64> {
        let lanes = self.trace.run.iter().flat_map(|run| &run.lanes);
        lanes.filter_map(Lane::first_start).min()
    }

    fn gtkwave_trace(&self, variable: usize) -> String {
        let variable = &self.trace.variables[variable];
        let (path, signal) = (
            self.trace.full_path(variable),
            &self.trace.signals[variable.signal],
        );
        match (signal.kind, signal.width) {
            (Kind::Bits, width @ 2..) => format!("{HEXADECIMAL}\n{path}[{}:0]\n", width - 1),
            _ => format!("{BINARY}\n{path}\n"),
        }
    }
}
