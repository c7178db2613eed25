//! An agent's transactions, from its text signal. The harness's journal gives the form.

use crate::changes::{Changes, Value};

pub struct Lane {
    pub agent: String,
    pub changes: Changes,
}

pub struct Transaction<'a> {
    /// Its line in the scenario, or its place in random traffic.
    pub number: &'a str,
    pub action: &'a str,
    pub start: u64,
    /// The time of its last cycle, and its result.
    pub end: Option<(u64, &'a str)>,
    pub notes: &'a str,
}

impl Lane {
    pub fn first_start(&self) -> Option<u64> {
        let busy = self
            .changes
            .iter()
            .find(|(_, text)| *text != Value::Text(b"-"));
        busy.map(|(time, _)| time)
    }

    pub fn transactions(&self) -> Vec<Transaction<'_>> {
        let mut found: Vec<Transaction> = Vec::new();
        for (time, value) in self.changes.iter() {
            let Value::Text(text) = value else { continue };
            let entries = str::from_utf8(text).unwrap_or_default().split(" | ");
            for (number, entry) in entries.filter_map(|entry| entry.split_once(": ")) {
                let (entry, notes) = entry.split_once(" # ").unwrap_or((entry, ""));
                let (action, end) = match entry.split_once(" -> ") {
                    Some((action, result)) => (action, Some((time, result))),
                    None => (entry, None),
                };
                match found.last_mut().filter(|last| last.number == number) {
                    Some(last) => (last.end, last.notes) = (last.end.or(end), notes),
                    None => found.push(Transaction {
                        number,
                        action,
                        start: time,
                        end,
                        notes,
                    }),
                }
            }
        }
        found
    }
}
