//! Random rounds on all circuits, with changes of mode and groups between and beside them.

use std::ops::Range;

use uncore_barrier::{CIRCUITS, Plan, TreeShape};
use uncore_harness::{Expected, Random, Script, Traffic};

#[derive(Clone)]
struct Circuit {
    eureka: bool,
    plan: Plan,
    groups: Vec<Range<usize>>,
}

pub struct Rounds {
    shape: TreeShape,
    circuits: Vec<Circuit>,
    /// The circuit that no PE uses in this batch, and that the host may change at any time.
    spare: usize,
    /// The percent chance that a PE idles before a verb.
    dawdling: u64,
}

/// One episode's view of its circuit and group.
struct Play<'a> {
    random: &'a mut Random,
    script: &'a mut Script,
    dawdling: u64,
    c: usize,
    pes: Range<usize>,
}

impl Play<'_> {
    fn say(&mut self, pe: usize, verb: &str) {
        if self.random.chance(self.dawdling) {
            self.script.line(pe, "idle", &[self.random.below(12)]);
        }
        if self.random.chance(5) {
            self.script.line(pe, "poll", &[self.c as u64]);
        }
        self.script.line(pe, verb, &[self.c as u64]);
    }

    fn all_say(&mut self, verb: &str) {
        self.pes.clone().for_each(|pe| self.say(pe, verb));
    }

    fn barrier(&mut self) {
        for pe in self.pes.clone() {
            if self.random.chance(60) {
                self.say(pe, "barrier");
            } else {
                self.say(pe, "arrive");
                self.say(pe, "wait");
            }
        }
    }

    /// Finders may skip their `wait` only if another round follows, to end the episode.
    fn eureka(&mut self, is_last: bool) {
        let first_finder = self.pes.start + self.random.index(self.pes.len());
        for pe in self.pes.clone() {
            self.say(pe, "arm");
            let finds = pe == first_finder || self.random.chance(15);
            if finds {
                self.say(pe, "eureka");
            }
            if is_last || !finds || self.random.chance(50) {
                self.say(pe, "wait");
            }
        }
    }
}

impl Rounds {
    pub fn new(shape: TreeShape) -> Self {
        let circuit = Circuit {
            eureka: false,
            plan: Plan::whole(shape),
            groups: Vec::new(),
        };
        Self {
            shape,
            circuits: vec![circuit; CIRCUITS],
            spare: 0,
            dawdling: 0,
        }
    }

    fn pick_circuit(&self, random: &mut Random, besides: usize) -> usize {
        let usable: Vec<_> = (0..CIRCUITS)
            .filter(|&c| c != self.spare && c != besides)
            .collect();
        random.pick(&usable)
    }

    fn play<'a>(&self, c: usize, random: &'a mut Random, script: &'a mut Script) -> Play<'a> {
        let pes = match &self.circuits[c].groups[..] {
            [] => 0..self.shape.pes(),
            groups => groups[random.index(groups.len())].clone(),
        };
        Play {
            random,
            script,
            dawdling: self.dawdling,
            c,
            pes,
        }
    }

    fn rounds(&self, c: usize, random: &mut Random, script: &mut Script) {
        let count = random.pick(&[1, 1, 2, 3]);
        let mut play = self.play(c, random, script);
        for round in 1..=count {
            match self.circuits[c].eureka {
                true => play.eureka(round == count),
                false => play.barrier(),
            }
        }
    }

    /// A round that stays open while other things happen.
    fn open_round(&mut self, c: usize, random: &mut Random, script: &mut Script) {
        let (eureka, other) = (self.circuits[c].eureka, self.pick_circuit(random, c));
        let mut play = self.play(c, random, script);
        play.all_say(if eureka { "arm" } else { "arrive" });
        match play.random.below(3) {
            0 => self.rounds(other, play.random, play.script),
            // Setting the mode that a circuit has makes it settle, and must lose nothing.
            1 => play
                .script
                .line(self.shape.pes(), "mode", &[c as u64, eureka.into()]),
            _ => play.script.sync(),
        }
        if eureka {
            play.say(play.pes.end - 1, "eureka");
        }
        play.all_say("wait");
    }

    /// A round that some PEs begin, and that a change of mode then drops.
    fn dropped_round(&mut self, c: usize, random: &mut Random, script: &mut Script) {
        let eureka = self.circuits[c].eureka;
        let mut play = self.play(c, random, script);
        play.pes.start += play.random.index(play.pes.len());
        play.all_say(if eureka { "arm" } else { "arrive" });
        script.sync();
        self.switch_mode(c, script);
        script.sync();
    }

    /// A reset in the middle of a round.
    fn reset(&mut self, c: usize, random: &mut Random, script: &mut Script) {
        let verb = if self.circuits[c].eureka {
            "arm"
        } else {
            "arrive"
        };
        self.play(c, random, script).all_say(verb);
        script.sync();
        script.line(self.shape.pes(), "reset", &[]);
        script.sync();
        self.circuits = Self::new(self.shape).circuits;
    }

    fn switch_mode(&mut self, c: usize, script: &mut Script) {
        let eureka = &mut self.circuits[c].eureka;
        *eureka = !*eureka;
        script.line(self.shape.pes(), "mode", &[c as u64, (*eureka).into()]);
    }

    fn change(&mut self, c: usize, random: &mut Random, script: &mut Script) {
        let (host, circuit) = (self.shape.pes(), &mut self.circuits[c]);
        match random.below(8) {
            0..=2 => self.switch_mode(c, script),
            3 => {
                (circuit.plan, circuit.groups) = (Plan::whole(self.shape), Vec::new());
                script.line(host, "ungroup", &[c as u64]);
            }
            _ => {
                let first = random.index(host);
                let longest = random.pick(&[2, 4, host - first + 1]);
                let pes = first..first + random.index(longest + 1);
                let arguments = [c, first, pes.len()].map(|number| number as u64);
                if circuit.plan.add(pes.clone()).is_ok() {
                    circuit.groups.push(pes);
                    script.line(host, "group", &arguments);
                } else {
                    script.expecting(host, "group", &arguments, Expected::ERROR);
                }
            }
        }
    }

    fn mistake(&self, c: usize, random: &mut Random, script: &mut Script) {
        let (pe, circuit) = (random.index(self.shape.pes()), &self.circuits[c]);
        let verbs: &[&str] = match (circuit.plan.masks(pe), circuit.eureka) {
            (true, _) => &["barrier", "arrive", "wait", "arm", "eureka", "poll"],
            (false, true) => &["barrier", "arrive", "eureka"],
            (false, false) => &["arm", "eureka"],
        };
        script.expecting(pe, random.pick(verbs), &[c as u64], Expected::ERROR);
    }
}

impl Traffic for Rounds {
    fn new_batch(&mut self, random: &mut Random) {
        self.spare = random.index(CIRCUITS);
        self.dawdling = random.pick(&[0, 10, 50]);
    }

    fn episode(&mut self, random: &mut Random, script: &mut Script) {
        let c = self.pick_circuit(random, self.spare);
        match random.below(16) {
            0..=4 => self.rounds(c, random, script),
            5..=7 => self.open_round(c, random, script),
            8 => self.dropped_round(c, random, script),
            9..=11 => self.mistake(c, random, script),
            12 if random.chance(10) => self.reset(c, random, script),
            12 => self.change(self.spare, random, script),
            _ => {
                script.sync();
                (0..=random.below(5)).for_each(|_| self.change(c, random, script));
                script.sync();
                (0..=random.below(2)).for_each(|_| self.rounds(c, random, script));
            }
        }
    }
}
