use std::fmt;
use std::ops::RangeInclusive;

use serde::{Serialize, Serializer};

use crate::field::{Domain, Field};

/// Something that `-p` can set.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub help: &'static str,
    pub(crate) field: Field,
    pub(crate) default: Setting,
    pub(crate) at_full_size: Option<Setting>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum Setting {
    Number(u64),
    Word(String),
}

impl Parameter {
    pub fn number(
        name: &'static str,
        default: u64,
        range: RangeInclusive<u64>,
        help: &'static str,
    ) -> Self {
        Self::new(Field::number(name, range), Setting::Number(default), help)
    }

    pub fn one_of(name: &'static str, default: u64, choices: &[u64], help: &'static str) -> Self {
        Self::new(Field::one_of(name, choices), Setting::Number(default), help)
    }

    pub fn word(name: &'static str, default: &str, choices: &[&str], help: &'static str) -> Self {
        let field = Field::word(name, choices.iter().copied());
        Self::new(field, Setting::Word(default.to_owned()), help)
    }

    /// `size`, which is `small` or `full`.
    pub fn size() -> Self {
        let help = "`full` gives the historical memory, cache and queue sizes";
        Self::word("size", "small", &["small", "full"], help)
    }

    /// Gives the parameter another default when `size` is `full`.
    pub fn at_full_size(mut self, default: u64) -> Self {
        self.at_full_size = Some(Setting::Number(default));
        self
    }

    fn new(field: Field, default: Setting, help: &'static str) -> Self {
        Self {
            help,
            field,
            default,
            at_full_size: None,
        }
    }

    pub fn name(&self) -> &'static str {
        self.field.name
    }

    /// Such as `1 to 4` or `small or full`.
    pub fn choices(&self) -> String {
        self.field.choices()
    }

    pub(crate) fn parse(&self, text: &str) -> Result<Setting, String> {
        let value = self.field.parse(text)?;
        Ok(match self.field.domain {
            Domain::Words(_) => Setting::Word(self.field.show(value)),
            _ => Setting::Number(value as u64),
        })
    }
}

/// A legal value for each of a design's parameters. It displays as `cpus=4 clusters=1`.
///
/// The getters panic on a name or a type that the design has not declared.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Params(pub(crate) Vec<(&'static str, Setting)>);

impl Params {
    pub fn get(&self, name: &str) -> Option<&Setting> {
        let found = self.0.iter().find(|(known, _)| *known == name);
        found.map(|(_, setting)| setting)
    }

    pub fn number(&self, name: &str) -> u64 {
        match self.get(name) {
            Some(Setting::Number(number)) => *number,
            _ => panic!("no number `{name}` among the parameters {self}"),
        }
    }

    pub fn count(&self, name: &str) -> usize {
        self.number(name) as usize
    }

    pub fn word(&self, name: &str) -> &str {
        match self.get(name) {
            Some(Setting::Word(word)) => word,
            _ => panic!("no word `{name}` among the parameters {self}"),
        }
    }

    pub(crate) fn with_number(&self, name: &str, number: u64) -> Self {
        let mut params = self.clone();
        for (_, setting) in params.0.iter_mut().filter(|(known, _)| *known == name) {
            *setting = Setting::Number(number);
        }
        params
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Word(word) => word.fmt(formatter),
        }
    }
}

impl fmt::Display for Params {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let settings = self.0.iter().map(|(name, value)| format!("{name}={value}"));
        settings.collect::<Vec<_>>().join(" ").fmt(formatter)
    }
}

impl Serialize for Params {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, setting)| (name, setting)))
    }
}
