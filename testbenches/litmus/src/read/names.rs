//! Registers, locations and values, as the initial state and the condition write them.

use uncore_harness::{quoted, unknown};

use super::threads::MOST_THREADS;
use super::tokens::{Tokens, is_name};
use crate::condition::Observable;
use crate::test::{Flaw, Location, address_of};

const MOST_LOCATIONS: usize = 64;

#[derive(Default)]
pub struct Names {
    pub locations: Vec<Location>,
    /// Known once the initial state is over, after which there are no new locations.
    threads: Option<usize>,
}

impl Names {
    pub fn close(&mut self, threads: usize) {
        self.threads = Some(threads);
    }

    pub fn check(&self, what: Observable) -> Result<Observable, String> {
        let threads = self.threads.unwrap_or(MOST_THREADS);
        match what {
            Observable::Register { thread, .. } if thread >= threads => Err(format!(
                "there is no thread {thread}; the last is P{}",
                threads - 1
            )),
            _ => Ok(what),
        }
    }

    /// `0:x5`, `P0:x5`, `x` or `[x]`.
    pub fn observable(&mut self, tokens: &mut Tokens) -> Result<Observable, Flaw> {
        if tokens.peek(1) == ":" {
            let Ok(thread) = tokens.peek(0).trim_start_matches(['P', 'p']).parse() else {
                return tokens.unexpected("a thread's number");
            };
            tokens.take();
            tokens.take();
            let number = tokens.register()?;
            return (self.check(Observable::Register { thread, number }))
                .or_else(|why| tokens.refuse(why));
        }
        let bracketed = tokens.skip("[");
        let location = self.location(tokens)?;
        if bracketed {
            tokens.expect("]")?;
        }
        Ok(Observable::Location(location))
    }

    /// A number or a location's address, as `what` would hold it.
    pub fn value(&mut self, what: Observable, tokens: &mut Tokens) -> Result<i64, Flaw> {
        if tokens.skip("&") || is_name(tokens.peek(0)) {
            return self.location(tokens).map(address_of);
        }
        match (what, tokens.number()?) {
            (Observable::Register { .. }, value) => Ok(value),
            (_, value) if (-1 << 31..1 << 32).contains(&value) => Ok((value as i32).into()),
            (_, value) => tokens.refuse(format!("{value} does not fit in a location's 32 bits")),
        }
    }

    fn location(&mut self, tokens: &mut Tokens) -> Result<usize, Flaw> {
        let name = tokens.name("a location such as `x`, or a register such as `0:x5`")?;
        if let Some(known) = self.locations.iter().position(|it| it.name == name) {
            return Ok(known);
        }
        if self.threads.is_some() {
            let known = self.locations.iter().map(|location| location.name.as_str());
            return tokens.refuse(unknown("location", name, known));
        }
        if self.locations.len() == MOST_LOCATIONS {
            let name = quoted(name);
            return tokens.refuse(format!(
                "{name} is past the limit of {MOST_LOCATIONS} locations"
            ));
        }
        let name = name.to_owned();
        self.locations.push(Location { name, initial: 0 });
        Ok(self.locations.len() - 1)
    }
}
