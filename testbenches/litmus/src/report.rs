//! What a test's runs showed, as JSON or in the layout of `litmus7`.

use std::collections::BTreeMap;
use std::fmt;

use rustc_hash::FxHashSet;
use serde::{Serialize, Serializer};

use crate::condition::Quantifier;
use crate::test::{State, Test};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub state: String,
    pub count: u64,
    pub is_witness: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Report {
    /// The runs that ended, with those that the test's `filter` dropped.
    pub runs: u64,
    /// The witnesses: runs that met an `exists` or `~exists` condition, or broke a `forall`.
    pub observed: u64,
    #[serde(serialize_with = "counts")]
    pub states: Vec<Row>,
    pub filtered: u64,
    /// Whether the states were compared with all that the consistency model allows.
    pub checked: bool,
    /// What the machine did wrong.
    pub failure: Option<String>,
    #[serde(skip)]
    name: String,
    #[serde(skip)]
    quantifier: Quantifier,
    #[serde(skip)]
    proposition: String,
}

fn counts<S: Serializer>(rows: &[Row], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(rows.iter().map(|row| (&row.state, row.count)))
}

impl Report {
    pub(crate) fn new(
        test: &Test,
        states: &BTreeMap<State, u64>,
        allowed: Option<&FxHashSet<State>>,
        failure: Option<String>,
    ) -> Self {
        let condition = &test.condition;
        let mut rows: BTreeMap<&[i64], Row> = BTreeMap::new();
        for (state, count) in states {
            if condition.meets(&condition.filter, state) {
                let shown = &state[..condition.shown.len()];
                let row = rows.entry(shown).or_insert_with(|| Row {
                    state: test.spell_state(shown),
                    count: 0,
                    is_witness: condition.meets(&condition.proposition, state)
                        != (condition.quantifier == Quantifier::Forall),
                });
                row.count += count;
            }
        }
        let is_forbidden = |state: &&State| allowed.is_some_and(|all| !all.contains(*state));
        let forbidden = states.keys().find(is_forbidden).map(|state| {
            let state = test.spell_state(state);
            format!("the machine's consistency model forbids the state {state}")
        });
        let (runs, rows) = (states.values().sum(), Vec::from_iter(rows.into_values()));
        Self {
            runs,
            observed: (rows
                .iter()
                .filter(|row| row.is_witness)
                .map(|row| row.count))
            .sum(),
            filtered: runs - rows.iter().map(|row| row.count).sum::<u64>(),
            states: rows,
            checked: allowed.is_some(),
            failure: failure.or(forbidden),
            name: test.name.clone(),
            quantifier: condition.quantifier,
            proposition: condition.proposition.spell(test),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (name, observed) = (&self.name, self.observed);
        let others = self.runs - self.filtered - observed;
        // The runs that met the proposition and those that did not, and the same for the claim.
        let (kind, keyword, (met, unmet), (positive, negative)) = match self.quantifier {
            Quantifier::Exists => ("Allowed", "exists", (observed, others), (observed, others)),
            Quantifier::NotExists => (
                "Forbidden",
                "~exists",
                (observed, others),
                (others, observed),
            ),
            Quantifier::Forall => ("Required", "forall", (others, observed), (others, observed)),
        };
        let (verdict, not) = match (observed > 0) == (self.quantifier == Quantifier::Exists) {
            true => ("Ok", ""),
            false => ("No", "NOT "),
        };
        let frequency = match (met, unmet) {
            (0, _) => "Never",
            (_, 0) => "Always",
            _ => "Sometimes",
        };
        writeln!(out, "Test {name} {kind}")?;
        writeln!(out, "Histogram ({} states)", self.states.len())?;
        for row in &self.states {
            let mark = if row.is_witness { '*' } else { ':' };
            writeln!(out, "{:<6}{mark}>{}", row.count, row.state)?;
        }
        writeln!(
            out,
            "{verdict}\n\nWitnesses\nPositive: {positive}, Negative: {negative}"
        )?;
        writeln!(
            out,
            "Condition {keyword} ({}) is {not}validated",
            self.proposition
        )?;
        writeln!(out, "Observation {name} {frequency} {met} {unmet}")?;
        if !self.checked {
            writeln!(
                out,
                "Too many interleavings to check the states against the model"
            )?;
        }
        Ok(())
    }
}
