//! Events on a few rival lines. A second model runs ahead, to learn which can happen.

use uncore_coherence::variants;
use uncore_dash::DirectoryShape;
use uncore_dash::protocol::Event::{self, Ack, Call, Fetch, Invalidate, Read, Write};
use uncore_harness::{Random, Script, Traffic};

use super::model::Model;
use super::offer;

pub struct Events {
    id: u64,
    memory_bits: usize,
    model: Model,
    lines: Vec<(u64, u64)>,
    events: Vec<Event>,
}

impl Events {
    pub fn new(shape: DirectoryShape, id: u64) -> Self {
        Self {
            id,
            memory_bits: shape.memory_bits,
            model: Model::new(id, 1 << shape.remote_bits),
            lines: Vec::new(),
            events: Vec::new(),
        }
    }
}

impl Traffic for Events {
    fn new_batch(&mut self, random: &mut Random) {
        let (home, line) = (
            self.id ^ (1 + random.below(15)),
            random.bits(self.memory_bits),
        );
        let rival = line ^ 1 << random.index(self.memory_bits);
        self.lines = vec![(random.pick(&[home, self.id]), line); 4];
        self.lines.extend([
            (self.id, line),
            (self.id, rival),
            (home, line),
            (home, rival),
        ]);
        self.lines.push((home ^ 1 << random.below(4), line));
        // Many fetches make long lists, and the rest keep a request alive through its races.
        self.events = variants();
        for favourite in random.pick(&[
            [Fetch, Fetch],
            [Read, Invalidate],
            [Write, Ack],
            [Read, Call],
        ]) {
            self.events
                .extend(vec![favourite; random.pick(&[2, 6, 20])]);
        }
    }

    fn episode(&mut self, random: &mut Random, script: &mut Script) {
        loop {
            let (home, line) = match random.chance(30) {
                true => self.model.sought(),
                false => random.pick(&self.lines),
            };
            let choices = [home, 0, 1, random.bits(2), random.bits(4), random.bits(4)];
            let event = random.pick(&self.events);
            let arguments = [
                event as u64,
                home,
                line,
                random.bits(2),
                if event == Fetch {
                    random.bits(4)
                } else {
                    random.pick(&choices)
                },
                random.chance(15).into(),
                random.chance(80).into(),
                random.pick(&[0, 0, 1, 1, 2]),
                random.chance(80).into(),
                random.chance(80).into(),
            ];
            let offer = self.model.amend(offer(|at| arguments[at]));
            if self.model.apply(offer).is_some() {
                return script.line(0, "event", &arguments);
            }
        }
    }
}
