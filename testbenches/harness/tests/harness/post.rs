//! A toy system: senders take turns to post bytes into a queue, from which one receiver takes.

use std::collections::VecDeque;

use uncore_harness::{
    Bench, Check, Cycle, Design, Field, Language, Operation, Outcome, Parameter, Params, Random,
    Rig, Scenario, Script, Stimulus, Testbench, Traffic, Value, Verb,
};
use uncore_prim::Fifo;
use uncore_toolchain::prelude::*;
use uncore_toolchain::{Netlist, Result};

const RECEIVER: usize = 0;

pub fn post() -> Design {
    let faults = ["none", "model", "blind", "deaf"];
    Design::system("post", "A toy", Post)
        .parameter(Parameter::number("senders", 2, 1..=2048, ""))
        .parameter(Parameter::number("depth", 2, 1..=8, "").at_full_size(8))
        .parameter(Parameter::word("fault", "none", &faults, ""))
        .parameter(Parameter::size())
        .cross_check(
            |params| match params.number("senders") * params.number("depth") {
                ..=4096 => Ok(()),
                _ => Err("too large".to_owned()),
            },
        )
        .patience(|_| 500)
}

pub fn parse(settings: &str, text: &str) -> uncore_harness::Result<Scenario> {
    let design = post();
    Scenario::parse(design.language(&design.params_at(settings)?)?, "file", text)
}

pub fn run(settings: &str, stimulus: Stimulus, options: &Options) -> Outcome {
    let params = post().params_at(settings).unwrap();
    post().run(&params, stimulus, options).unwrap()
}

pub fn play(settings: &str, text: &str) -> Outcome {
    let scenario = parse(settings, text).unwrap();
    run(settings, Stimulus::Scenario(&scenario), &Options::default())
}

pub fn failure(outcome: &Outcome) -> String {
    outcome
        .failure
        .as_ref()
        .map_or("none".to_owned(), ToString::to_string)
}

struct Post;

impl Testbench for Post {
    fn netlist(&self, params: &Params, top_module: &str) -> Result<Netlist> {
        elaborate(&Fifo::<Bits<8>>::new(params.count("depth")), top_module)
    }

    fn language(&self, params: &Params) -> Language {
        let mut language = Language::default();
        language.agent("receiver", "rx");
        for sender in 0..params.count("senders") {
            let agent = language.agent("sender", format!("tx{sender}"));
            language.alias(agent, format!("n0.tx{sender}"));
        }
        let byte = || Field::bits("BYTE", 8);
        let post = Verb::new("post", "").by(&["sender"]);
        language.verb(
            post.takes(byte().repeated(1..=4))
                .check(|line| match line.arguments {
                    [0xFF, _, ..] => Err("0xFF travels alone".to_owned()),
                    _ => Ok(()),
                }),
        );
        language.verb(Verb::new("take", "").by(&["receiver"]).returns(byte()));
        language.verb(Verb::new("backlog", "").returns(byte().repeated(0..=64)));
        let moods = || Field::word("MOOD", ["glad", "cross"]);
        let greet = Verb::new("greet", "").takes(Field::agent("SENDER", &["sender"]));
        language.verb(greet.takes(moods()).returns(moods()));
        language
    }

    fn scenario(&self, _params: &Params) -> String {
        "tx0 post 1\nrx take -> 1".to_owned()
    }

    fn start(&self, params: &Params, options: &Options) -> Result<Rig> {
        let fifo = Fifo::<Bits<8>>::new(params.count("depth"));
        let mut wiring = Wiring::new(fifo, |fifo| &mut fifo.clock);
        let reset = Some(wiring.input(|fifo| &mut fifo.reset));
        let bench = Box::new(PostBench {
            offer: wiring.input(|fifo| &mut fifo.push.valid),
            offered: wiring.input(|fifo| &mut fifo.push.data),
            room: wiring.output(|fifo| &fifo.push.ready),
            any: wiring.output(|fifo| &fifo.pop.valid),
            head: wiring.output(|fifo| &fifo.pop.data),
            take: wiring.input(|fifo| &mut fifo.pop.ready),
            fault: params.word("fault").to_owned(),
            posted: VecDeque::new(),
            queued: VecDeque::new(),
            taking: false,
        });
        let sim = wiring.start(options)?;
        Ok(Rig { sim, reset, bench })
    }

    fn traffic(&self, params: &Params) -> Box<dyn Traffic> {
        Box::new(Letters(params.count("senders")))
    }
}

struct PostBench {
    offer: Input<Bit>,
    offered: Input<Bits<8>>,
    room: Output<Bit>,
    any: Output<Bit>,
    head: Output<Bits<8>>,
    take: Input<Bit>,
    fault: String,
    posted: VecDeque<u64>,
    queued: VecDeque<u64>,
    taking: bool,
}

impl Bench for PostBench {
    fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) -> Check {
        let result = match operation.verb {
            "post" => {
                (self.posted).extend(operation.arguments.iter().map(|&byte| byte as u64));
                cycle.note(operation.agent, || format!("{} waiting", self.posted.len()));
                Value::OK
            }
            "backlog" => Vec::from(self.queued.clone()).into(),
            "greet" if operation.index(0) == operation.agent => Value::ERROR,
            "greet" => ["glad", "cross"][operation.index(1)].into(),
            _ => {
                self.taking = self.fault != "deaf" || cycle.sim.cycle() < 100;
                return Ok(());
            }
        };
        cycle.finish(operation.agent, result);
        Ok(())
    }

    fn drive(&mut self, cycle: &mut Cycle) {
        cycle.sim.set(self.offer, !self.posted.is_empty());
        (cycle.sim).set_u64(self.offered, self.posted.front().copied().unwrap_or(0));
        cycle
            .sim
            .set(self.take, self.taking && !cycle.stalls(RECEIVER));
    }

    fn observe(&mut self, cycle: &mut Cycle) -> Check {
        if self.taking && !cycle.stalls(RECEIVER) && cycle.sim.get(self.any) {
            let (actual, expected) = (cycle.sim.get_u64(self.head), self.queued.pop_front());
            let expected = expected.filter(|&byte| self.fault != "model" || byte != 0x42);
            self.taking = false;
            cycle.finish(RECEIVER, actual);
            if self.fault != "blind" {
                cycle.compare(|| "the byte taken".to_owned(), expected, Some(actual))?;
            }
        }
        if cycle.sim.get(self.room) {
            self.queued.extend(self.posted.pop_front());
        }
        Ok(())
    }

    fn is_quiet(&mut self, _sim: &mut Sim) -> bool {
        self.posted.is_empty()
    }

    fn waits_for(&self, _agent: usize) -> Option<String> {
        Some("a byte".to_owned())
    }
}

struct Letters(usize);

impl Traffic for Letters {
    fn episode(&mut self, random: &mut Random, script: &mut Script) {
        let sender = 1 + random.index(self.0);
        script.line(sender, "idle", &[random.below(6)]);
        script.line(sender, "post", &[random.bits(8)]);
        script.line(RECEIVER, "take", &[]);
    }
}
