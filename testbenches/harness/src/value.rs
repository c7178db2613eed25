use std::borrow::Cow;
use std::num::IntErrorKind;

use serde::Serialize;

use crate::wording::quoted;

/// The result of an operation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Value {
    Number(u128),
    List(Vec<u64>),
    Word(Cow<'static, str>),
}

impl Value {
    /// The result of a verb that returns nothing.
    pub const OK: Self = Self::Word(Cow::Borrowed("ok"));
    /// The result of an operation that the machine rejects.
    pub const ERROR: Self = Self::Word(Cow::Borrowed("error"));
}

impl From<u64> for Value {
    fn from(number: u64) -> Self {
        Self::Number(number.into())
    }
}

impl From<Vec<u64>> for Value {
    fn from(numbers: Vec<u64>) -> Self {
        Self::List(numbers)
    }
}

impl From<&'static str> for Value {
    fn from(word: &'static str) -> Self {
        Self::Word(word.into())
    }
}

/// What a scenario line says after its `->`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expected {
    /// No `->`: anything but `error`.
    Success,
    /// `-> any`: anything at all.
    Any,
    Exactly(Value),
}

impl Expected {
    pub const ERROR: Self = Self::Exactly(Value::ERROR);

    pub(crate) fn allows(&self, result: &Value) -> bool {
        match self {
            Self::Success => *result != Value::ERROR,
            Self::Any => true,
            Self::Exactly(value) => value == result,
        }
    }
}

/// Reads a decimal, `0x` or `0b` number, in either case and with optional `_`.
pub fn parse_number(text: &str) -> Result<u128, String> {
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        _ => (10, text),
    };
    let digits = if digits.contains('_') {
        Cow::Owned(digits.replace('_', ""))
    } else {
        Cow::Borrowed(digits)
    };
    u128::from_str_radix(&digits, radix).map_err(|error| match error.kind() {
        IntErrorKind::PosOverflow => format!("{} is wider than 128 bits", quoted(text)),
        _ => format!("{} is not a number such as 12, 0xC or 0b1100", quoted(text)),
    })
}
