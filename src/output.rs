//! Standard output, and progress on standard error.

use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

/// Writes to standard output. A reader that leaves early, as `head` does, is no error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(|out| {
        serde_json::to_writer(&mut *out, value)?;
        writeln!(out)
    })
}

/// Writes rows in columns. `align` has `<` or `>` for each, and `rows` is gone through twice,
/// so that a long table is never held in memory.
pub fn table<const N: usize>(
    out: &mut dyn Write,
    align: &[u8; N],
    rows: impl Iterator<Item = [String; N]> + Clone,
) -> io::Result<()> {
    /// A longer cell pushes the rest of its own row along, and not every row.
    const WIDEST: usize = 48;
    let mut widths = [0; N];
    for row in rows.clone() {
        for (width, cell) in widths.iter_mut().zip(&row) {
            *width = cell.chars().count().min(WIDEST).max(*width);
        }
    }
    for row in rows {
        let mut line = String::new();
        for ((cell, width), align) in row.iter().zip(widths).zip(align) {
            let padding = " ".repeat(width.saturating_sub(cell.chars().count()));
            match align {
                b'>' => line.extend([&padding, cell, "  "]),
                _ => line.extend([cell, &padding, "  "]),
            }
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

/// `1 test`, `2 tests`.
pub fn counted(count: impl TryInto<u64> + std::fmt::Display + Copy, noun: &str) -> String {
    let plural = if count.try_into().ok() == Some(1) {
        ""
    } else {
        "s"
    };
    format!("{count} {noun}{plural}")
}

/// A bar that shows only on a terminal, and is gone when dropped.
pub fn progress_bar(steps: usize) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {elapsed}")?;
    Ok(ProgressBar::new(steps as u64).with_style(style))
}
