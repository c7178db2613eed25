//! The node's blocks, each alone. For the support circuitry and the engine the bench plays the
//! rest of a machine of four PEs, and the machine's own model judges the results.

mod blt;
mod far_side;
mod interface;
mod resettable;
mod streams;
mod support;
mod words;

use uncore_harness::{Check, Cycle, Field, Language, Params, Value, Verb};
use uncore_t3d::PE_BITS;

use crate::job::Job;
use crate::model::Model;
use crate::scenarios::Stage;
use crate::verbs;
pub use blt::BltTestbench;
pub use interface::InterfaceTestbench;
pub use support::{NOTES, SupportTestbench, is_misuse};

const STAGE: Stage = Stage {
    size: [2, 1, 1],
    pes: 4,
    spares: 0,
    gateway: false,
    radix: 2,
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

/// The host's verbs that act on the bench's side of the ports.
fn stage_verbs() -> impl Iterator<Item = Verb> {
    let key = |name| Field::bits(name, PE_BITS);
    let verbs = [
        Verb::new("renumber", "inverts these bits of PE numbers at the ports")
            .takes(key("LOGICAL"))
            .takes(key("VIRTUAL")),
        Verb::new("naming", "chooses the numbers by which PEs are named")
            .takes(Field::word("NUMBERS", ["logical", "virtual"])),
        Verb::new("delay", "holds back all responses for a while")
            .takes(Field::number("CYCLES", 0..=5000)),
        Verb::new(
            "traffic",
            "counts requests and memory reads since it last did",
        )
        .returns(Field::bits("COUNT", 32)),
        resettable::verb(),
    ];
    verbs.into_iter().map(|verb| verb.by(&["host"]))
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
        .chain(verbs::of_the_host(false).filter(|verb| matches!(verb.name, "flip" | "corrupt")))
        .chain(stage_verbs());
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

fn finish(model: &mut Model, agent: usize, job: &Job, result: Value, cycle: &mut Cycle) -> Check {
    let verdict = model.finish(agent, job, &result, cycle.sim.cycle());
    cycle.checked();
    cycle.finish(agent, result);
    verdict
}
