//! A first pass over a file, for what `wellen` would pass over in silence or not tell: a last
//! line that stops short, time that runs backwards, and the last time of all.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::ops::Range;
use std::path::Path;

use super::blocks;
use crate::{Error, Result};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
const END_OF_HEADER: &[u8] = b"$enddefinitions";

pub struct Survey {
    pub is_text: bool,
    /// What to give `wellen`.
    pub bytes: Range<u64>,
    /// The first time and the last, which an FST tells by itself.
    pub times: Option<Range<u64>>,
    pub broken_line: Option<u64>,
}

impl Survey {
    pub fn of(path: &Path, file: &mut File) -> Result<Self> {
        let survey = Self::classify(&mut BufReader::with_capacity(1 << 16, file));
        let survey = survey.unwrap_or_else(|error| Err(format!("cannot read it: {error}")));
        survey.map_err(|reason| Error::bad(path, reason))
    }

    fn classify(input: &mut BufReader<&mut File>) -> io::Result<Result<Self, String>> {
        let size = input.get_ref().metadata()?.len();
        let head = input.fill_buf()?;
        let text = head.strip_prefix(BYTE_ORDER_MARK).unwrap_or(head);
        let mark = head.len() - text.len();
        Ok(match text.trim_ascii_start() {
            [b'$', ..] => {
                input.consume(mark);
                return Self::scan(input, mark as u64);
            }
            [] => Err("it is empty".to_owned()),
            [0x1F, 0x8B, ..] => Err("it is compressed; unpack it with gunzip".to_owned()),
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => Err("it is UTF-16; save it as UTF-8".to_owned()),
            // An FST starts with a header block, or with a wrapper around it, and a length.
            [0 | 0xFE, 0, ..] => match blocks::first_damaged(input, size)? {
                Some(place) => Err(format!("the FST is damaged or cut off after byte {place}")),
                None => Ok(Self {
                    is_text: false,
                    bytes: 0..size,
                    times: None,
                    broken_line: None,
                }),
            },
            _ => Err("line 1: a VCD starts with a `$` keyword, and this is no FST either".into()),
        })
    }

    fn scan(input: &mut impl BufRead, start: u64) -> io::Result<Result<Self, String>> {
        let (mut line, mut number, mut end) = (Vec::new(), 0, start);
        let (mut in_header, mut in_comment, mut closing) = (true, false, false);
        let (mut times, mut broken_line) = (None::<Range<u64>>, None);
        while input.read_until(b'\n', &mut line)? > 0 {
            number += 1;
            let (text, whole) = (line.trim_ascii(), line.ends_with(b"\n"));
            if in_header {
                let mut words = text
                    .split(u8::is_ascii_whitespace)
                    .filter(|it| !it.is_empty());
                closing = closing || words.any(|word| word == END_OF_HEADER);
                in_header = !(closing && words.any(|word| word == b"$end"));
                if !in_header && words.next().is_some() {
                    let reason = "expected a line feed after `$enddefinitions $end`";
                    return Ok(Err(format!("line {number}: {reason}")));
                }
            } else if in_comment || text.starts_with(b"$comment") {
                in_comment = !text.ends_with(b"$end");
            } else {
                let (time, last) = (timestamp(text), times.as_ref().map(|times| times.end));
                // Any other line that has no end may be the start of a longer one.
                let sure = text.is_empty() || text == b"$end" || time > last;
                if !whole && !sure {
                    broken_line = Some(number);
                    break;
                }
                match (time, last) {
                    (Some(time), Some(last)) if time < last => {
                        let reason = format!("time goes back from {last} to {time}");
                        return Ok(Err(format!("line {number}: {reason}")));
                    }
                    (Some(time), _) => times.get_or_insert(time..time).end = time,
                    // Values before any time belong to time 0.
                    (None, None) if !text.is_empty() && text[0] != b'$' => times = Some(0..0),
                    (None, _) => {}
                }
            }
            end += line.len() as u64;
            line.clear();
        }
        Ok(match times {
            None if in_header => Err(format!(
                "it is cut off in line {number}, before `$enddefinitions`, so it has no values"
            )),
            None => Err("it is cut off after its header, so it has no values".to_owned()),
            Some(_) => Ok(Self {
                is_text: true,
                bytes: start..end,
                times,
                broken_line,
            }),
        })
    }
}

fn timestamp(line: &[u8]) -> Option<u64> {
    let digits = line
        .strip_prefix(b"#")?
        .split(u8::is_ascii_whitespace)
        .next()?;
    let digits = str::from_utf8(digits).ok()?;
    // Some simulators write times as reals.
    (digits.parse().ok()).or_else(|| digits.parse::<f64>().ok().map(|time| time as u64))
}

/// The line of the last word that was read.
pub fn line_before(input: &mut (impl BufRead + Seek)) -> io::Result<usize> {
    let position = input.stream_position()?;
    input.rewind()?;
    let mut lines = 1;
    for byte in input.take(position.saturating_sub(1)).bytes() {
        lines += usize::from(byte? == b'\n');
    }
    Ok(lines)
}
