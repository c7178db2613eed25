//! A test's final condition.

use crate::test::{State, Test};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Observable {
    Register { thread: usize, number: usize },
    Location(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    Exists,
    NotExists,
    Forall,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Proposition {
    Equals(Observable, i64),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub quantifier: Quantifier,
    pub proposition: Proposition,
    /// Runs that do not meet it are not counted.
    pub filter: Proposition,
    /// What a state lists, in order, and then what only the filter needs.
    pub shown: Vec<Observable>,
    pub hidden: Vec<Observable>,
}

impl Condition {
    pub fn observables(&self) -> impl Iterator<Item = Observable> {
        self.shown.iter().chain(&self.hidden).copied()
    }

    pub fn meets(&self, proposition: &Proposition, state: &State) -> bool {
        match proposition {
            Proposition::Equals(what, value) => {
                (self.observables().zip(state)).any(|pair| pair == (*what, value))
            }
            Proposition::Not(inner) => !self.meets(inner, state),
            Proposition::All(parts) => parts.iter().all(|part| self.meets(part, state)),
            Proposition::Any(parts) => parts.iter().any(|part| self.meets(part, state)),
        }
    }
}

impl Proposition {
    pub const TRUE: Self = Self::All(Vec::new());

    pub fn mentions(&self, found: &mut Vec<Observable>) {
        match self {
            Self::Equals(what, _) => found.push(*what),
            Self::Not(inner) => inner.mentions(found),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().for_each(|part| part.mentions(found));
            }
        }
    }

    pub fn spell(&self, test: &Test) -> String {
        let join = |parts: &[Self], joint| {
            let spelled = parts.iter().map(|part| match part {
                Self::Any(inner) if !inner.is_empty() => format!("({})", part.spell(test)),
                _ => part.spell(test),
            });
            Vec::from_iter(spelled).join(joint)
        };
        match self {
            Self::Equals(what, value) => test.spell(*what, *value),
            Self::Not(inner) => format!("not ({})", inner.spell(test)),
            Self::All(parts) if parts.is_empty() => "true".to_owned(),
            Self::Any(parts) if parts.is_empty() => "false".to_owned(),
            Self::All(parts) => join(parts, " /\\ "),
            Self::Any(parts) => join(parts, " \\/ "),
        }
    }
}
