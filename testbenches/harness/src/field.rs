use std::ops::RangeInclusive;

use crate::value::parse_number;
use crate::wording::{either, quoted, unknown};

/// An argument or a result of a verb. A word is held as its place among the choices, and an
/// agent as its number.
#[derive(Clone, Debug)]
pub struct Field {
    pub(crate) name: &'static str,
    pub(crate) domain: Domain,
    pub(crate) count: RangeInclusive<usize>,
}

#[derive(Clone, Debug)]
pub(crate) enum Domain {
    Bits(u32),
    Range(RangeInclusive<u64>),
    OneOf(Vec<u64>),
    Words(Vec<String>),
    Agent(&'static [&'static str]),
}

impl Field {
    /// A number of up to `width` bits, 1 to 128. Past 8 bits it is shown in hexadecimal.
    pub fn bits(name: &'static str, width: usize) -> Self {
        Self::new(name, Domain::Bits(width as u32))
    }

    pub fn number(name: &'static str, range: RangeInclusive<u64>) -> Self {
        Self::new(name, Domain::Range(range))
    }

    pub fn one_of(name: &'static str, numbers: &[u64]) -> Self {
        Self::new(name, Domain::OneOf(numbers.to_vec()))
    }

    /// One of `words`, which are in lower case.
    pub fn word(name: &'static str, words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let words = words.into_iter().map(Into::into).collect();
        Self::new(name, Domain::Words(words))
    }

    /// The name of an agent of one of `classes`.
    pub fn agent(name: &'static str, classes: &'static [&'static str]) -> Self {
        Self::new(name, Domain::Agent(classes))
    }

    /// Lets a verb's last argument or result come several times.
    pub fn repeated(self, count: RangeInclusive<usize>) -> Self {
        Self { count, ..self }
    }

    fn new(name: &'static str, domain: Domain) -> Self {
        let count = 1..=1;
        Self {
            name,
            domain,
            count,
        }
    }

    pub(crate) fn repeats(&self) -> bool {
        self.count != (1..=1)
    }

    /// Reads a number or a word. Only the language can read an agent's name.
    pub(crate) fn parse(&self, text: &str) -> Result<u128, String> {
        if let Domain::Words(words) = &self.domain {
            let place = words
                .iter()
                .position(|word| word.eq_ignore_ascii_case(text));
            let choices = words.iter().map(String::as_str);
            return place
                .map(|place| place as u128)
                .ok_or_else(|| unknown(self.name, text, choices));
        }
        let number = parse_number(text).map_err(|why| format!("{} {why}", self.name))?;
        let nearest = match &self.domain {
            Domain::Bits(width) => number.min(u128::MAX >> (128 - width)),
            Domain::Range(range) => number.clamp((*range.start()).into(), (*range.end()).into()),
            Domain::OneOf(numbers) => (numbers.iter().map(|&choice| u128::from(choice)))
                .min_by_key(|choice| choice.abs_diff(number))
                .unwrap_or(number),
            Domain::Words(_) | Domain::Agent(_) => number,
        };
        if nearest == number {
            return Ok(number);
        }
        let (name, text, choices) = (self.name, quoted(text), self.choices());
        let nearest = self.show(nearest);
        Err(format!(
            "{name} {text} is out of range; it takes {choices}, and the nearest is {nearest}"
        ))
    }

    pub(crate) fn show(&self, value: u128) -> String {
        match &self.domain {
            // The widest fields stand for ports of any width, flags among them.
            Domain::Bits(128) if value < 10 => value.to_string(),
            Domain::Bits(128) => format!("{value:#X}"),
            Domain::Bits(9..) => format!("{value:#06X}"),
            Domain::Words(words) => words[value as usize].clone(),
            _ => value.to_string(),
        }
    }

    /// Its name, or its choices if they are few.
    pub(crate) fn usage(&self) -> String {
        let choices: Vec<String> = match &self.domain {
            Domain::OneOf(numbers) => numbers.iter().map(u64::to_string).collect(),
            Domain::Words(words) => words.clone(),
            _ => Vec::new(),
        };
        let more = if self.repeats() { "…" } else { "" };
        match choices.len() {
            1..=4 => choices.join("|") + more,
            _ => format!("{}{more}", self.name),
        }
    }

    pub(crate) fn choices(&self) -> String {
        match &self.domain {
            Domain::Bits(1) => "0 or 1".to_owned(),
            Domain::Bits(width) => format!("{width} bits"),
            Domain::Range(range) => format!("{} to {}", range.start(), range.end()),
            Domain::OneOf(numbers) => either(numbers),
            Domain::Words(words) => either(words),
            Domain::Agent(classes) => format!("a {}", either(*classes)),
        }
    }
}
