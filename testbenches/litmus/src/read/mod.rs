//! Reads a test: its name, initial state, threads and final condition, in that order.

mod assembly;
mod condition;
mod names;
mod threads;
mod tokens;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use uncore_harness::quoted;

use self::names::Names;
use self::tokens::{Tokens, without_comments};
use crate::condition::Observable;
use crate::test::{Flaw, Test};

const LARGEST_FILE_KIB: u64 = 256;
/// A location is a word whatever its type, since only words are read and written.
const TYPES: [&str; 9] = [
    "int", "long", "unsigned", "int32_t", "uint32_t", "int64_t", "uint64_t", "intptr_t", "*",
];

impl Test {
    /// The error does not name the file.
    pub fn open(path: &Path) -> Result<Self, String> {
        let (mut bytes, limit) = (Vec::new(), LARGEST_FILE_KIB << 10);
        File::open(path)
            .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
            .map_err(|error| format!("cannot read the test: {error}"))?;
        if bytes.len() as u64 > limit {
            return Err(format!("a test may have {LARGEST_FILE_KIB} KiB at most"));
        }
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        Self::parse(&text).map_err(|flaw| flaw.to_string())
    }

    pub fn parse(text: &str) -> Result<Self, Flaw> {
        let text = without_comments(text)?;
        let name = name(&text)?;
        let (mut tokens, mut names) = (after_preamble(&text)?, Names::default());
        let settings = initial_state(&mut tokens, &mut names)?;
        let (threads_line, mut threads) = threads::read(&mut tokens)?;
        names.close(threads.len());
        for &(line, what, value) in &settings {
            match names.check(what).or_else(|why| Flaw::at(line, why))? {
                Observable::Register { number: 0, .. } if value != 0 => {
                    return Flaw::at(line, "`x0` is always 0; use another register");
                }
                Observable::Register { thread, number } => {
                    threads[thread].registers[number] = value
                }
                Observable::Location(location) => names.locations[location].initial = value as i32,
            }
        }
        let condition = condition::read(&mut tokens, &mut names)?;
        let locations = names.locations;
        Ok(Self {
            name,
            locations,
            threads,
            threads_line,
            condition,
        })
    }
}

fn name(text: &str) -> Result<String, Flaw> {
    let mut lines = text.lines().zip(1..);
    let (line, number) = lines
        .find(|(line, _)| !line.trim().is_empty())
        .unwrap_or(("", 1));
    let mut words = line
        .split(|it: char| it.is_whitespace() || it == '{')
        .filter(|it| !it.is_empty());
    let start = "a test starts with `RISCV NAME`";
    match (words.next(), words.next()) {
        (None, _) => Flaw::at(number, format!("the file is empty; {start}")),
        (Some(first), _) if !first.eq_ignore_ascii_case("RISCV") => Flaw::at(
            number,
            format!("{start}, and {} is not supported", quoted(first)),
        ),
        (_, Some(name)) if !name.contains(char::is_control) => Ok(name.to_owned()),
        _ => Flaw::at(number, format!("the name is missing; {start}")),
    }
}

/// Skips the remarks and the `KEY=VALUE` lines of generators, up to and including the `{`.
fn after_preamble(text: &str) -> Result<Tokens<'_>, Flaw> {
    let mut start = 0;
    for (line, number) in text.split_inclusive('\n').zip(1..) {
        match line.find(['{', '"', '=']) {
            Some(place) if line[place..].starts_with('{') => {
                return Ok(Tokens::new(&text[start + place + 1..], number));
            }
            _ if line.trim_end().ends_with('}') && !line.contains('{') => {
                return Flaw::at(number, "this `}` ends an initial state that has no `{`");
            }
            _ => start += line.len(),
        }
    }
    let why = "there is no initial state, such as `{ 0:x6=x; }`";
    Flaw::at(text.lines().count(), why)
}

/// Each setting's line, what it sets, and the value.
fn initial_state(
    tokens: &mut Tokens,
    names: &mut Names,
) -> Result<Vec<(usize, Observable, i64)>, Flaw> {
    let mut settings: Vec<(usize, Observable, i64)> = Vec::new();
    while !tokens.skip("}") {
        if tokens.skip(";") {
            continue;
        }
        while tokens.is_at(&TYPES) {
            tokens.take();
        }
        let what = names.observable(tokens)?;
        if tokens.skip("=") {
            if let Some((line, ..)) = settings.iter().find(|earlier| earlier.1 == what) {
                return tokens.refuse(format!(
                    "this is set twice; line {line} has the first value"
                ));
            }
            let value = names.value(what, tokens)?;
            settings.push((tokens.line, what, value));
        }
        if !tokens.is_at(&[";", "}"]) {
            return tokens.lacks("`;` or the `}` that ends the initial state");
        }
    }
    tokens.skip(";");
    Ok(settings)
}
