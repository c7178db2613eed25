//! A protocol's table and state diagrams, derived from its block by trying every input.

mod conditions;
mod reached;

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use uncore_cells::Packed;
use uncore_coherence::variants;

pub use self::reached::Reached;

/// One input of the protocol. A case has a value, from 0, for each column. The first is the event.
pub struct Column {
    name: &'static str,
    values: Vec<String>,
}

impl Column {
    pub fn of<T: Packed + Debug>(name: &'static str) -> Self {
        let values = variants::<T>()
            .into_iter()
            .map(|value| format!("{value:?}"));
        let values = values.collect();
        Self { name, values }
    }

    pub fn flag(when_false: &str, when_true: &str) -> Self {
        let values = vec![when_false.to_owned(), when_true.to_owned()];
        Self { name: "", values }
    }
}

/// The variant, or the flag, that a column's value stands for.
pub fn variant<T: Packed>(value: u8) -> T {
    T::unpack(&[value.into()], 0)
}

/// A column that changes, from one value to another.
type Change = (usize, u8, u8);

/// A distinct response to an event.
struct Row {
    event: u8,
    changes: Vec<Change>,
    actions: String,
}

pub struct Rulebook<const N: usize> {
    columns: [Column; N],
    rows: Vec<Row>,
    cases: FxHashMap<[u8; N], usize>,
}

impl<const N: usize> Rulebook<N> {
    /// `respond` gives a case's next values and its actions, or nothing if it cannot happen.
    pub fn new<Actions: Eq + Hash>(
        columns: [Column; N],
        respond: impl Fn([u8; N]) -> Option<([u8; N], Actions)>,
        spell: impl Fn(&Actions) -> Vec<String>,
    ) -> Self {
        let (mut rows, mut cases) = (Vec::new(), FxHashMap::default());
        let mut numbers = FxHashMap::default();
        let following = |case: &[u8; N]| {
            let has_more = |&at: &usize| usize::from(case[at]) + 1 < columns[at].values.len();
            let (mut next, at) = (*case, (0..N).rfind(has_more)?);
            next[at] += 1;
            next[at + 1..].fill(0);
            Some(next)
        };
        for case in std::iter::successors(Some([0; N]), following) {
            let Some((next, actions)) = respond(case) else {
                continue;
            };
            let changed = (0..N).filter(|&at| case[at] != next[at]);
            let changes: Vec<Change> = changed.map(|at| (at, case[at], next[at])).collect();
            let number = numbers.entry((case[0], changes, actions));
            let number = number.or_insert_with_key(|(event, changes, actions)| {
                rows.push(Row {
                    event: *event,
                    changes: changes.clone(),
                    actions: spell(actions).join("; "),
                });
                rows.len() - 1
            });
            cases.insert(case, *number);
        }
        Self {
            columns,
            rows,
            cases,
        }
    }

    fn value(&self, column: usize, value: u8) -> &str {
        &self.columns[column].values[usize::from(value)]
    }

    /// A row's event, its changes of state and its actions.
    fn cells(&self, row: usize) -> [String; 3] {
        let row = &self.rows[row];
        let changes = row.changes.iter().map(|&(at, from, to)| {
            let name = self.columns[at].name;
            format!("{name} {} → {}", self.value(at, from), self.value(at, to))
        });
        [
            self.value(0, row.event).to_owned(),
            changes.collect::<Vec<_>>().join(", "),
            row.actions.clone(),
        ]
    }

    /// The table and a diagram for each column that changes, as sections of a Markdown page.
    pub fn sections(&self) -> String {
        let mut page = "## Table\n\n\
            For each event, the first line whose conditions hold applies. Cases that cannot happen\n\
            are left out.\n\n\
            | event | when | changes | actions |\n|---|---|---|---|\n"
            .to_owned();
        for event in 0..self.columns[0].values.len() {
            let cases = self.cases.iter().map(|(&case, &row)| (case, row));
            let cases = cases.filter(|(case, _)| usize::from(case[0]) == event);
            for (when, row) in conditions::in_order(&self.columns, cases.collect()) {
                let [event, changes, actions] = self.cells(row);
                page += &format!("| {event} | {when} | {changes} | {actions} |\n");
            }
        }
        for (at, column) in self.columns.iter().enumerate() {
            let arrows = self.arrows(at);
            if !arrows.is_empty() {
                let name = column.name;
                page +=
                    &format!("\n## States: {name}\n\n```mermaid\nstateDiagram-v2\n{arrows}```\n");
            }
        }
        page
    }

    fn arrows(&self, column: usize) -> String {
        let mut all = BTreeSet::new();
        for row in &self.rows {
            let changes = row.changes.iter().filter(|(at, ..)| *at == column);
            all.extend(changes.map(|&(_, from, to)| (from, to, row.event)));
        }
        let all = Vec::from_iter(all);
        let arrows = all.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).map(|same| {
            let events: Vec<&str> = same.iter().map(|arrow| self.value(0, arrow.2)).collect();
            let (from, to) = (self.value(column, same[0].0), self.value(column, same[0].1));
            format!("    {from} --> {to}: {}\n", events.join(", "))
        });
        arrows.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_line_that_holds_gives_each_cases_response() {
        let columns = [
            Column::flag("push", "kick"),
            Column {
                name: "door",
                values: vec!["Shut".to_owned(), "Open".to_owned()],
            },
            Column::flag("unlocked", "locked"),
            Column::flag("by day", "by night"),
        ];
        let respond = |case: [u8; 4]| match case {
            [0, 0, 0, time] => Some(([0, 1, 0, time], "creak")),
            [0, ..] => Some((case, "none")),
            _ => None,
        };
        let book = Rulebook::new(columns, respond, |actions| vec![(*actions).to_owned()]);
        assert_eq!((book.rows.len(), book.cases.len()), (2, 8));
        let page = book.sections();
        let table = "| push | door Shut, unlocked | door Shut → Open | creak |\n\
            | push | otherwise |  | none |\n";
        assert!(page.contains(table), "{page}");
        assert!(page.contains("    Shut --> Open: push\n"), "{page}");
    }
}
