//! The host's changes to the machine: which are possible, and what they do to the model.

use uncore_harness::Value;

use super::{Mailbox, Model, Verdict, expect_error, expect_ok};
use crate::job::Job;

impl Model {
    pub(super) fn judge_change(&mut self, job: &Job, result: &Value, now: u64) -> Verdict {
        let (host, done) = (self.stage.host(), *result == Value::OK);
        let possible = match job.parts() {
            ("partition", arguments) => self.naming.partition(arguments),
            ("flip", &[pe, address, bit]) => (self.naming.place(host, pe, address))
                .map(|place| {
                    self.memory
                        .flip(place, host, bit, self.begun[host].start, now)
                })
                .is_some(),
            ("corrupt", &[node]) => (self.naming.node(host, node))
                .map(|node| self.faults.spoiling.insert(node, now))
                .is_some(),
            ("misroute", nodes) => nodes
                .iter()
                .all(|&node| self.naming.node(host, node).is_some()),
            ("traffic", _) => return Ok(()),
            ("reroute", _) => {
                self.faults.misrouted = false;
                true
            }
            ("replace", &[node]) => {
                let node = self
                    .naming
                    .node(host, node)
                    .filter(|_| self.stage.spares > 0);
                // Groups that no longer fit together are the barrier planner's to judge.
                let node = node.filter(|_| done || !self.grouped);
                node.map(|node| self.replace(node, now)).is_some()
            }
            (verb, _) => {
                self.grouped |= done && verb.starts_with("group");
                done
            }
        };
        if possible {
            expect_ok(result, false)
        } else {
            expect_error(result)
        }
    }

    fn replace(&mut self, node: usize, now: u64) {
        self.stage.spares -= 1;
        self.faults.misrouted = false;
        self.faults.spoiling.remove(&node);
        self.counters.retain(|&(owner, _), _| owner != node);
        for pe in [2 * node, 2 * node + 1] {
            self.memory.replace(pe, now - 1);
            self.mailboxes[pe] = Mailbox::default();
        }
    }
}
