//! Reads a wave with `wellen`, streaming it, so that what is not chosen takes no memory.

mod blocks;
mod names;
mod recorder;
mod survey;

use std::cell::Cell;
use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom, Take};
use std::ops::RangeInclusive;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;

use names::Names;
pub(crate) use names::unknown;
use recorder::{Halt, Recorder};
use survey::Survey;
use wellen::stream::{Filter, StreamError, StreamingWaveform};
use wellen::{LoadOptions, WellenError, viewers};

use crate::{Error, Result, Trace};

/// A page's limits. A VCD takes three or more bytes for each byte of changes.
const PAGE_BYTES: usize = 256 << 20;
const PAGE_VARIABLES: usize = 1_000_000;
const PAGE_FILE_BYTES: u64 = 2 << 30;

/// The part of a wave to keep.
#[derive(Clone, Default)]
pub struct Selection {
    /// Dotted paths, with or without the top scope. None keeps everything.
    pub scopes: Vec<String>,
    pub window: Window,
    /// The clock's path, if its name does not give it away.
    pub clock: Option<String>,
    /// Whether to refuse more than a page can hold.
    pub limited: bool,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub enum Window {
    #[default]
    Whole,
    Cycles(RangeInclusive<u64>),
    Times(RangeInclusive<u64>),
    /// Only the names and the first values.
    Header,
}

impl Selection {
    pub fn for_page() -> Self {
        Self {
            limited: true,
            ..Self::default()
        }
    }
}

type Input = BufReader<Take<File>>;

impl Trace {
    pub fn read(path: &Path, selection: &Selection) -> Result<Self> {
        let unreadable = |error| Error::bad(path, format!("cannot read it: {error}"));
        let mut file = File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        let narrowed = !selection.scopes.is_empty() || selection.window != Window::Whole;
        if selection.limited && !narrowed && size > PAGE_FILE_BYTES {
            return Err(too_large(path, format!("it has {} MB", size / 1_000_000)));
        }
        let survey = Survey::of(path, &mut file)?;
        file.seek(SeekFrom::Start(survey.bytes.start))
            .map_err(unreadable)?;
        let length = survey.bytes.end - survey.bytes.start;
        let mut input = BufReader::with_capacity(1 << 16, file.take(length));
        match without_panics(|| stream(path, &mut input, selection, &survey)) {
            Ok(trace) => trace,
            Err(why) if survey.is_text => {
                let line = survey::line_before(&mut input).map_err(unreadable)?;
                Err(Error::bad(
                    path,
                    format!("line {line} is not valid VCD: {why}"),
                ))
            }
            Err(why) => Err(Error::bad(
                path,
                format!("the FST is damaged or cut off: {why}"),
            )),
        }
    }
}

fn too_large(path: &Path, what: String) -> Error {
    let path = path.to_owned();
    Error::TooLarge { path, what }
}

/// The outer error is `wellen`'s, and the inner one ours.
fn stream(
    path: &Path,
    input: &mut Input,
    selection: &Selection,
    survey: &Survey,
) -> Result<Result<Trace>, WellenError> {
    let options = LoadOptions {
        multi_thread: false,
        remove_scopes_with_empty_name: true,
    };
    let times = match &survey.times {
        Some(times) => times.clone(),
        None => {
            let header = viewers::read_header_from_file(path, &options)?;
            let times = viewers::read_body(header.body, &header.hierarchy, None)?.time_table;
            times.first().map_or(0, |first| *first)..times.last().map_or(0, |last| *last)
        }
    };
    let mut wave = StreamingWaveform::from(viewers::read_header(input, &options)?);
    let prepared = Names::choose(wave.hierarchy(), selection).and_then(|names| {
        let recorder = Recorder::new(&names, selection, times)?;
        Ok((names, recorder))
    });
    let (names, mut recorder) = match prepared {
        Ok(prepared) => prepared,
        Err(reason) => return Ok(Err(Error::bad(path, reason))),
    };
    if selection.limited && names.variables.len() > PAGE_VARIABLES {
        let what = format!("it has more than {PAGE_VARIABLES} signals");
        return Ok(Err(too_large(path, what)));
    }
    let wanted = names.sources.clone();
    // Without a filter, `wellen` saves a look-up for each change.
    let filter = match selection.scopes.is_empty() {
        true => Filter::all(),
        false => Filter::include_signals(&wanted),
    };
    match wave.stream_changes(filter, |time, source, value| {
        recorder.see(time, source, value)
    }) {
        Ok(()) | Err(StreamError::Callback(Halt::Done)) => {}
        Err(StreamError::Wellen(error)) => return Err(error),
        Err(StreamError::Callback(Halt::Full)) => {
            let what = format!("its changes take more than {} MiB", PAGE_BYTES >> 20);
            return Ok(Err(too_large(path, what)));
        }
    }
    let timescale = wave.hierarchy().timescale();
    let trace = recorder.finish(names, path).map(|trace| Trace {
        timescale,
        broken_line: survey.broken_line,
        ..trace
    });
    Ok(trace)
}

thread_local! {
    static QUIET: Cell<bool> = const { Cell::new(false) };
}

/// `wellen` reports much bad input by panicking.
fn without_panics<T>(work: impl FnOnce() -> Result<T, WellenError>) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |details| {
            if !QUIET.get() {
                usual(details);
            }
        }));
    });
    QUIET.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    QUIET.set(false);
    match outcome {
        Ok(Ok(done)) => Ok(done),
        Ok(Err(WellenError::FailedToLoad(_, why))) => Err(why.replace("[vcd] ", "")),
        Ok(Err(error)) => Err(error.to_string()),
        Err(payload) => Err((payload.downcast_ref::<String>())
            .filter(|why| why.contains("signal") || why.contains("expected a"))
            .map_or("it does not fit what is declared".to_owned(), String::clone)),
    }
}
