//! A scenario's operations with their results and cycles, as a table or as JSON.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use uncore_harness::{Operation, Record, Scenario, Value};

use crate::output::table;

pub struct Timeline<'a> {
    scenario: Option<&'a Scenario>,
    records: &'a [Record],
}

#[derive(Serialize)]
struct Entry<'a> {
    line: usize,
    agent: &'a str,
    verb: &'a str,
    result: Option<&'a Value>,
    start: Option<u64>,
    end: Option<u64>,
    #[serde(skip_serializing_if = "<[String]>::is_empty")]
    notes: &'a [String],
}

impl<'a> Timeline<'a> {
    pub fn new(scenario: Option<&'a Scenario>, records: &'a [Record]) -> Self {
        Self { scenario, records }
    }

    pub fn count(&self) -> usize {
        self.records.len()
    }

    fn lines(&self) -> impl Iterator<Item = (Operation<'a>, &'a Record)> + Clone {
        let operations = self.scenario.into_iter().flat_map(Scenario::operations);
        operations.zip(self.records)
    }

    /// The lines that started. After a failure, the others would only push it out of sight.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let rows = self.lines().filter_map(|(operation, record)| {
            let start = record.start?;
            let result = record.result.as_ref();
            let or_dash = |number: Option<u64>| number.map_or("-".to_owned(), |it| it.to_string());
            Some([
                operation.line.to_string(),
                operation.agent_name().to_owned(),
                operation.action(),
                result.map_or("unfinished".to_owned(), |result| operation.show(result)),
                start.to_string(),
                or_dash(record.end),
                or_dash(record.end.map(|end| end - start)),
                record.notes.join("; "),
            ])
        });
        let heading = [
            "line",
            "agent",
            "operation",
            "result",
            "start",
            "end",
            "cycles",
            "",
        ];
        let heading = std::iter::once(heading.map(String::from));
        table(out, b"><<<>>><", heading.chain(rows))
    }
}

impl Serialize for Timeline<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.lines().map(|(operation, record)| Entry {
            line: operation.line,
            agent: operation.agent_name(),
            verb: operation.verb,
            result: record.result.as_ref(),
            start: record.start,
            end: record.end,
            notes: &record.notes,
        }))
    }
}
