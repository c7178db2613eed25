//! The table of code: a column for each thread, with `|` between cells and `;` after each row.

use rustc_hash::FxHashMap;
use uncore_harness::quoted;

use super::assembly::{self, Assembled};
use super::condition::KEYWORDS;
use super::tokens::Tokens;
use crate::instruction::{Instruction, Line};
use crate::test::{Flaw, Thread};

pub const MOST_THREADS: usize = 16;

#[derive(Default)]
struct Column<'a> {
    code: Vec<Line>,
    labels: FxHashMap<&'a str, usize>,
    /// Each branch's place, and the label that it names.
    branches: Vec<(usize, &'a str)>,
}

/// Gives the line of the table's head too.
pub fn read(tokens: &mut Tokens) -> Result<(usize, Vec<Thread>), Flaw> {
    let mut columns: Vec<Column> = Vec::new();
    while columns.is_empty() || tokens.skip("|") {
        let name = format!("P{}", columns.len());
        if !tokens.skip(&name) {
            return tokens.unexpected(&format!("the thread `{name}`"));
        }
        if columns.len() == MOST_THREADS {
            return tokens.refuse(format!("a test may have {MOST_THREADS} threads at most"));
        }
        columns.push(Column::default());
    }
    let (line, count) = (tokens.line, columns.len());
    tokens.expect(";")?;
    while !tokens.is_at(&KEYWORDS) && !tokens.is_at(&[""]) {
        for (thread, column) in columns.iter_mut().enumerate() {
            column.cell(tokens)?;
            let (sign, other) = if thread + 1 < count {
                ("|", ";")
            } else {
                (";", "|")
            };
            if tokens.skip(other) {
                return tokens.refuse(format!(
                    "every row needs {count} cells, one for each thread"
                ));
            }
            tokens.expect(sign)?;
        }
    }
    let threads: Result<_, _> = columns.into_iter().map(Column::link).collect();
    Ok((line, threads?))
}

impl<'a> Column<'a> {
    fn cell(&mut self, tokens: &mut Tokens<'a>) -> Result<(), Flaw> {
        while tokens.peek(1) == ":" {
            let label = tokens.name("a label")?;
            tokens.take();
            if self.labels.insert(label, self.code.len()).is_some() {
                return tokens.refuse(format!("the thread already has a label {}", quoted(label)));
            }
        }
        if tokens.is_at(&["|", ";"]) {
            return Ok(());
        }
        let Assembled {
            instructions,
            label,
        } = assembly::read(tokens)?;
        self.branches
            .extend(label.map(|label| (self.code.len(), label)));
        let number = tokens.line;
        (self.code).extend(instructions.into_iter().map(|instruction| Line {
            number,
            instruction,
        }));
        Ok(())
    }

    fn link(mut self) -> Result<Thread, Flaw> {
        for (place, label) in self.branches {
            let line = &mut self.code[place];
            match (&mut line.instruction, self.labels.get(label)) {
                (Instruction::Branch { target, .. }, Some(&found)) => *target = found,
                _ => {
                    return Flaw::at(
                        line.number,
                        format!("the thread has no label {}", quoted(label)),
                    );
                }
            }
        }
        Ok(Thread {
            code: self.code,
            ..Thread::default()
        })
    }
}
