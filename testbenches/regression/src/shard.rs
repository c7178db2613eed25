use std::fmt;
use std::str::FromStr;

/// One of `count` equal parts of a regression, written `I/N`.
///
/// Farms count from 0 or from 1, so `0/N` and `N/N` are the same part, and either way the
/// N parts are the whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    /// Cases are dealt in turn, so that each part gets some of every design.
    pub fn take<T>(self, cases: impl IntoIterator<Item = T>) -> Vec<T> {
        let first = self.index.checked_sub(1).unwrap_or(self.count - 1);
        cases.into_iter().skip(first).step_by(self.count).collect()
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(index, count)| {
            Some((index.trim().parse().ok()?, count.trim().parse().ok()?))
        });
        match numbers {
            Some((index, count)) if count > 0 && index <= count => Ok(Self { index, count }),
            _ => Err("write I/N with I from 1 to N, such as 2/8".to_owned()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}
