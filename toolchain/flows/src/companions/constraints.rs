//! The design's clock target, for timing tools.

use super::Description;

fn clock<'a>(export: &Description<'a>) -> Option<&'a str> {
    Some(&export.top.signals[export.top.clock()?].name)
}

/// SDC, in the part of it that is XDC too.
pub fn tcl(export: &Description) -> String {
    // Rounding down never eases the target.
    let picoseconds = 1_000_000 / export.mhz;
    let period = format!("{}.{:03}", picoseconds / 1000, picoseconds % 1000);
    let rule = match clock(export) {
        Some(clock) => format!("create_clock -name {clock} -period {period} [get_ports {clock}]"),
        None => format!("set_max_delay {period} -from [all_inputs] -to [all_outputs]"),
    };
    format!("# {}\n{rule}\n", export.origin())
}

pub fn lpf(export: &Description) -> String {
    let rule = match clock(export) {
        Some(clock) => format!("FREQUENCY PORT \"{clock}\" {} MHZ;", export.mhz),
        None => "# It has no clock: the registers around it set its time.".to_owned(),
    };
    format!("# {}\n{rule}\n", export.origin())
}
