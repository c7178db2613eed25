//! What a node's ports must show.

use uncore_harness::{Check, Mismatch, Value};

use super::{Job, Packet};

/// The cycles from an interrupt's last byte to its showing at the receiver.
const DELIVERY: u64 = 2;

/// An operation's fate: a value read, nothing to return, or an error.
pub type Fate = Result<Option<u32>, ()>;

/// An outgoing stream in one cycle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shown<T> {
    pub valid: bool,
    pub data: T,
}

impl<T> Shown<T> {
    pub fn offered(self) -> Option<T> {
        self.valid.then_some(self.data)
    }
}

/// A node's operation, from its request to its response.
pub struct Task {
    pub job: Job,
    /// The fates that are right; none until the ring has decided.
    pub fates: Vec<Fate>,
    /// The last cycle in which the response may come.
    pub deadline: u64,
    pub refusals: u32,
    pub answered: bool,
}

#[derive(Default)]
pub struct Port {
    pub task: Option<Task>,
    /// What the data outputs keep between responses and between interrupts.
    last_response: (bool, u32),
    last_held: Packet,
    /// The interrupt that the node holds, and the cycle in which it came.
    pub held: Option<(Packet, u64)>,
}

impl Port {
    /// The operation that still needs a session.
    pub fn waiting(&self) -> Option<Job> {
        let task = self.task.as_ref().filter(|task| task.fates.is_empty());
        task.map(|task| task.job)
    }

    /// Checks the port in one cycle, and gives the result that a response stands for.
    pub fn respond(
        &mut self,
        taken: bool,
        response: Shown<(bool, u32)>,
        now: u64,
    ) -> Result<Option<Value>, Mismatch> {
        if self.task.is_none() && response.data != self.last_response {
            let [expected, shown] = [self.last_response, response.data].map(describe);
            return Err(Mismatch::new("the idle response", expected, shown));
        }
        let response = response.offered();
        let is_first = response.is_some() && self.task.as_ref().is_some_and(|task| !task.answered);
        if taken != is_first {
            return Err(Mismatch::new("the request's `ready`", is_first, taken));
        }
        let (Some(task), Some((error, data))) = (&mut self.task, response) else {
            return match (&self.task, response) {
                (None, Some(_)) => Err(Mismatch::new("with no request", "no response", "one")),
                (Some(task), None) if now >= task.deadline => Err(Mismatch::new(
                    format!("{:X?}", task.job),
                    "a response by now",
                    "none",
                )),
                _ => Ok(None),
            };
        };
        let shown = |fate: &Fate| {
            (
                fate.is_err(),
                fate.ok().flatten().unwrap_or(self.last_response.1),
            )
        };
        let Some(&fate) = task.fates.iter().find(|fate| shown(fate) == (error, data)) else {
            let expected = task.fates.last().map(shown);
            let expected = expected.map_or("none yet".to_owned(), describe);
            let what = format!("the response to {:X?}", task.job);
            return Err(Mismatch::new(what, expected, describe((error, data))));
        };
        (task.answered, task.fates, self.last_response) = (true, vec![fate], (error, data));
        Ok(Some(match (fate, task.job) {
            (Ok(Some(_)), _) => u64::from(data).into(),
            (Ok(None), _) => Value::OK,
            (Err(()), Job::Copy(_)) => "none".into(),
            (Err(()), _) => Value::ERROR,
        }))
    }

    /// Checks the interrupt that the node shows in one cycle.
    pub fn show(&mut self, shown: Shown<Packet>, ready: bool, now: u64) -> Check {
        let held = self.held.filter(|(_, came)| now >= came + DELIVERY);
        self.last_held = held.map_or(self.last_held, |(packet, _)| packet);
        let expected = Shown {
            valid: held.is_some(),
            data: self.last_held,
        };
        if shown != expected {
            let [expected, shown] = [expected, shown].map(|packet| format!("{packet:X?}"));
            return Err(Mismatch::new(
                "the interrupt that it holds",
                expected,
                shown,
            ));
        }
        if shown.valid && ready {
            self.held = None;
        }
        Ok(())
    }
}

fn describe((error, data): (bool, u32)) -> String {
    let verdict = if error { "an error" } else { "success" };
    format!("{verdict} with data {data:#X}")
}
