//! One signal's history, in the bytes that `page/changes.js` reads too.
//!
//! A change is the time since the last one, twice the value's length (plus one if it is text),
//! and the value. The first two are LEB128.

use std::fmt;

use num_bigint::BigUint;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value<'a> {
    /// Big-endian, with no leading zeros.
    Number(&'a [u8]),
    /// A state, a string, a real, or bits of which some are neither 0 nor 1.
    Text(&'a [u8]),
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number([]) => write!(formatter, "0"),
            Self::Number([digit @ ..10]) => write!(formatter, "{digit}"),
            Self::Number(bytes) => write!(formatter, "0x{:X}", BigUint::from_bytes_be(bytes)),
            Self::Text(text) => write!(formatter, "{}", String::from_utf8_lossy(text)),
        }
    }
}

#[derive(Default)]
pub struct Changes {
    pub bytes: Vec<u8>,
    pub count: usize,
    last_time: u64,
    /// Where the last value's length is.
    last_value: usize,
}

fn put_number(bytes: &mut Vec<u8>, number: u64) {
    leb128::write::unsigned(bytes, number).expect("a vector takes any bytes");
}

fn take_number(bytes: &mut &[u8]) -> Option<u64> {
    leb128::read::unsigned(bytes).ok()
}

fn take_value<'a>(bytes: &mut &'a [u8]) -> Option<Value<'a>> {
    let tag = take_number(bytes)? as usize;
    let value = bytes.split_off(..tag / 2)?;
    Some(match tag % 2 {
        0 => Value::Number(value),
        _ => Value::Text(value),
    })
}

impl Changes {
    /// Adds a change that is no earlier than the last.
    pub fn push(&mut self, time: u64, value: Value) {
        put_number(&mut self.bytes, time.saturating_sub(self.last_time));
        (self.last_time, self.last_value) = (time.max(self.last_time), self.bytes.len());
        let (bytes, is_text) = match value {
            Value::Number(bytes) => (bytes, 0),
            Value::Text(bytes) => (bytes, 1),
        };
        put_number(&mut self.bytes, 2 * bytes.len() as u64 + is_text);
        self.bytes.extend_from_slice(bytes);
        self.count += 1;
    }

    pub fn last(&self) -> Option<Value<'_>> {
        take_value(&mut &self.bytes[self.last_value..])
    }

    pub fn iter(&self) -> impl Iterator<Item = (u64, Value<'_>)> {
        let (mut rest, mut time) = (&self.bytes[..], 0);
        std::iter::from_fn(move || {
            time += take_number(&mut rest)?;
            Some((time, take_value(&mut rest)?))
        })
    }
}
