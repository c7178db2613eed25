//! A GTKWave layout that opens a wave at the signals that matter.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use uncore_toolchain::{Error, file};
use vcd::{Parser, Scope, ScopeItem, Var};

/// GTKWave's flags for a trace: right-justified, and binary or hexadecimal.
const BINARY: &str = "@28";
const HEXADECIMAL: &str = "@22";
/// About forty cycles across a window.
const ZOOM: &str = "*-5.0 -1";
const MOST_TRACES: usize = 256;

/// Writes the layout beside `wave`, which it names by a relative path, and returns its path.
/// It shows the clock, the reset and `signals`, or the top module's signals if there are none.
pub fn write_layout(wave: &Path, signals: &[String]) -> Result<PathBuf, Error> {
    let header = File::open(wave)
        .and_then(|file| Parser::new(BufReader::new(file)).parse_header())
        .map_err(Error::at(wave))?;
    let path = wave.with_extension("gtkw");
    let name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
    let mut text = format!(
        "[dumpfile] \"{}\"\n[savefile] \"{}\"\n[timestart] 0\n{ZOOM}\n",
        name(wave),
        name(&path)
    );
    for top in scopes(&header.items) {
        let mut traces = Vec::new();
        if signals.is_empty() {
            traces.extend(variables(top).map(|found| (found.reference.as_str(), found)));
        } else {
            for signal in ["clock", "reset"] {
                traces.extend(find(top, signal).map(|found| (signal, found)));
            }
        }
        for signal in signals.iter().filter(|it| *it != "clock" && *it != "reset") {
            let missing = || Error::Refused {
                instance: top.identifier.clone(),
                reason: format!("its chief signal `{signal}` is not in the wave"),
            };
            traces.push((signal, find(top, signal).ok_or_else(missing)?));
        }
        for (signal, variable) in traces.into_iter().take(MOST_TRACES) {
            let (flags, bits) = match variable.index {
                Some(index) => (HEXADECIMAL, index.to_string()),
                None => (BINARY, String::new()),
            };
            text += &format!("{flags}\n{}.{signal}{bits}\n", top.identifier);
        }
    }
    file::replace(&path, text.as_bytes())?;
    Ok(path)
}

/// A struct's field has a dot in its own name, so a path may end at any scope.
fn find<'a>(scope: &'a Scope, path: &str) -> Option<&'a Var> {
    let here = variables(scope).find(|variable| variable.reference == path);
    here.or_else(|| {
        let (first, rest) = path.split_once('.')?;
        find(
            scopes(&scope.items).find(|it| it.identifier == first)?,
            rest,
        )
    })
}

fn scopes(items: &[ScopeItem]) -> impl Iterator<Item = &Scope> {
    items.iter().filter_map(|item| match item {
        ScopeItem::Scope(scope) => Some(scope),
        _ => None,
    })
}

fn variables(scope: &Scope) -> impl Iterator<Item = &Var> {
    scope.items.iter().filter_map(|item| match item {
        ScopeItem::Var(variable) => Some(variable),
        _ => None,
    })
}
