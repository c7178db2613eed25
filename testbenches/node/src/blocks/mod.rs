//! The support circuitry and the engine, each alone. The bench plays the rest of a machine of
//! four PEs, and the machine's own model judges the results.

mod blt;
mod far_side;
mod streams;
mod support;

use uncore_harness::{Check, Cycle, Language, Params, Value, Verb};

use crate::job::Job;
use crate::model::Model;
use crate::scenarios::Stage;
use crate::verbs;
pub use blt::BltTestbench;
use far_side::FarSide;
pub use support::SupportTestbench;

const STAGE: Stage = Stage {
    size: [2, 1, 1],
    pes: 4,
    spares: 0,
    gateway: false,
    messages: 0,
    free_words: 0,
};

fn stage(params: &Params) -> Stage {
    let map = crate::memory_map(params);
    Stage {
        messages: map.messages(),
        free_words: map.free_words() as u64,
        ..STAGE
    }
}

/// The first `own` PEs are of the class `pe`, and the others are peers, which the bench plays.
/// Each class has those of the machine's verbs that `has` allows.
fn language(own: usize, has: impl Fn(&'static str, &Verb) -> bool) -> Language {
    let mut language = Language::default();
    for pe in 0..STAGE.pes {
        language.agent(if pe < own { "pe" } else { "peer" }, format!("pe{pe}"));
    }
    language.agent("host", "host");
    let all = (verbs::of_a_processor())
        .chain(verbs::of_a_processor().map(|verb| verb.by(&["peer"])))
        .chain(verbs::of_the_host(false).filter(|verb| matches!(verb.name, "flip" | "corrupt")));
    all.filter(|verb| verb.classes == ["host"] || has(verb.classes[0], verb))
        .for_each(|verb| {
            language.verb(match (verb.name, verb.classes) {
                ("send", ["pe"]) => verb.check(|line| match line.index(0) {
                    0 => Err("a message to itself needs a network; run it on `t3d`".to_owned()),
                    _ => Ok(()),
                }),
                _ => verb,
            });
        });
    language
}

/// Does a read, a write or one of the host's verbs at once, on the bench's own words.
fn at_once(job: &Job, stage: Stage, far: &mut FarSide) -> Value {
    match job.parts() {
        ("corrupt", &[node]) if 2 * node >= stage.pes as u64 => return Value::ERROR,
        ("corrupt", &[node]) => far.spoils |= node == 0,
        (_, &[pe, address, ..]) if pe >= stage.pes as u64 || address >= stage.free_words => {
            return Value::ERROR;
        }
        ("flip", &[pe, address, bit]) => far.words.flip(pe, address, bit),
        ("write", &[pe, first, ref values @ ..]) => {
            (first..)
                .zip(values)
                .for_each(|(address, &value)| far.words.write(pe, address, value));
        }
        (_, arguments) => {
            let (word, damage) = far.words.read(arguments[0], arguments[1]);
            return if damage > 1 {
                Value::ERROR
            } else {
                word.into()
            };
        }
    }
    Value::OK
}

fn finish(model: &mut Model, agent: usize, job: &Job, result: Value, cycle: &mut Cycle) -> Check {
    let verdict = model.finish(agent, job, &result, cycle.sim.cycle());
    cycle.checked();
    cycle.finish(agent, result);
    verdict
}
