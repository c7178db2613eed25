//! A healthy design and its mutant side by side, and questions about them for ABC.
//!
//! Only legal runs count: those that start with a reset, and in which the healthy design's
//! properties hold.

use uncore_toolchain::Netlist;
use uncore_toolchain::netlist::{Hierarchy, Role, Type};

use crate::gates::{Bit, Cone, Graph, Logic, Next, Ports, State};

/// The latches around a fault that a local question keeps.
const NEIGHBOURS: usize = 400;
/// With more latches than this, ABC's first step outlasts any proof.
const MOST_LEAVES: usize = 4000;

/// Something in the healthy design, and the same in the mutant.
type Twins = [Bit; 2];

#[derive(Clone)]
pub struct Miter {
    graph: Graph,
    latches: Vec<Twins>,
    outputs: Vec<Twins>,
    /// The healthy design's properties.
    rules: Vec<Bit>,
    /// No memory's contents have been left open, so a difference is a real one.
    pub is_exact: bool,
}

pub enum Question {
    /// The gates alone show that there is no difference.
    Settled,
    /// A model in AIGER, whose output rises if there may be one.
    Open(Vec<u8>),
    TooLarge,
}

impl Miter {
    /// Keeps only the latches that can change, and that can reach an output.
    pub fn new(healthy: Netlist, faulty: Netlist) -> Self {
        let whole = Self::whole(&[healthy, faulty].map(Hierarchy::new));
        let stuck = whole.graph.stuck_latches().into_iter();
        let (mut miter, _) = whole.replacing(stuck.map(|latch| [latch, false.into()]));
        let shown = Vec::from_iter(miter.outputs.iter().map(|[_, faulty]| *faulty));
        let live = Cone::new(&miter.graph, &shown, usize::MAX);
        (miter.latches).retain(|&[_, faulty]| faulty.node() > 0 && live.has(faulty));
        miter
    }

    fn whole(designs: &[Hierarchy; 2]) -> Self {
        let (top, mut graph) = (designs[0].netlist.top(), Graph::default());
        let ports = |role| {
            top.ports()
                .filter(move |(_, port)| port.role == role && port.ty != Type::Clock)
        };
        let mut inputs: Vec<(usize, Vec<Bit>)> = ports(Role::Input)
            .map(|(id, port)| (id, graph.inputs(port.width())))
            .collect();
        let started = graph.latch(top.reset.is_none());
        graph.set_next(started, true.into());
        for (_, reset) in inputs.iter_mut().filter(|(id, _)| top.reset == Some(*id)) {
            reset[0] = graph.or(reset[0], !started);
        }
        let states = [0, 1].map(|side| State::new(&designs[side], &mut graph));
        let mut logic = [0, 1].map(|side| Logic::new(&designs[side], &states[side], &inputs));
        let mut miter = Self {
            rules: logic[0].rules(&mut graph),
            graph,
            latches: Vec::new(),
            outputs: Vec::new(),
            is_exact: true,
        };
        for cell in 0..states[0].cells() {
            let held = [0, 1].map(|side| states[side].latches(cell));
            let next = match [0, 1].map(|side| logic[side].next(&mut miter.graph, cell)) {
                [Next::Known(right), Next::Known(wrong)] => [right, wrong],
                [Next::Open(right), Next::Open(wrong)] => miter.read([right, wrong], held),
                _ => unreachable!("a fault changes no memory's size"),
            };
            for bit in 0..held[0].len() {
                (0..2).for_each(|side| miter.graph.set_next(held[side][bit], next[side][bit]));
                miter.latches.push(held.map(|latches| latches[bit]));
            }
        }
        for (port, _) in ports(Role::Output) {
            let [right, wrong] = [0, 1].map(|side| logic[side].port(&mut miter.graph, port));
            for twins in right.into_iter().zip(wrong) {
                let shown = <[Bit; 2]>::from(twins).map(|bit| miter.graph.and(started, bit));
                miter.outputs.push(shown);
            }
        }
        miter
    }

    /// The next read data of a memory whose contents are open. Both sides get the same bit if
    /// they read the same word, and all writes so far have agreed on that bit.
    fn read(&mut self, [right, wrong]: [Ports; 2], held: [&[Bit]; 2]) -> [Vec<Bit>; 2] {
        self.is_exact = false;
        let graph = &mut self.graph;
        let mut strays = |enables: Twins, addresses: [&[Bit]; 2]| {
            let elsewhere = graph.differ(addresses[0], addresses[1]);
            let (alone, elsewhere) = (
                graph.xor(enables[0], enables[1]),
                graph.and(enables[0], elsewhere),
            );
            graph.or(alone, elsewhere)
        };
        let misread = strays([right.read, wrong.read], [&right.from, &wrong.from]);
        let miswritten = strays([right.write, wrong.write], [&right.to, &wrong.to]);
        let (word, mut other) = (graph.inputs(held[0].len()), Vec::new());
        for (bit, &same) in word.iter().enumerate() {
            let (spoiled, any) = (graph.latch(false), graph.input());
            let differs = graph.xor(right.data[bit], wrong.data[bit]);
            let causes = [spoiled, miswritten, graph.and(right.write, differs)];
            let next = graph.any(&causes);
            graph.set_next(spoiled, next);
            self.latches.push([false.into(), spoiled]);
            let is_free = graph.or(spoiled, misread);
            other.push(graph.mux(is_free, any, same));
        }
        [
            graph.choose(right.read, &word, held[0]),
            graph.choose(wrong.read, &other, held[1]),
        ]
    }

    fn replacing(&self, pairs: impl Iterator<Item = [Bit; 2]>) -> (Self, Vec<Bit>) {
        let (graph, images) = self.graph.replacing(pairs);
        let moved = |all: &[Twins]| {
            all.iter()
                .map(|it| it.map(|bit| bit.under(&images)))
                .collect()
        };
        let miter = Self {
            graph,
            latches: moved(&self.latches),
            outputs: moved(&self.outputs),
            rules: self.rules.iter().map(|rule| rule.under(&images)).collect(),
            is_exact: self.is_exact,
        };
        (miter, images)
    }

    /// Whether the fault, seen from close by, gets past the latches that it has reached so far.
    /// Those that it could reach next then count as reached, so the next question is wider.
    pub fn local_question(&mut self) -> Question {
        let merged = self.latches.iter().map(|&[right, wrong]| [wrong, right]);
        let (mut local, images) = self.replacing(merged);
        let mut suspects = local.outputs.clone();
        self.latches.retain(|twins| {
            let next = twins.map(|latch| self.graph.next(latch).under(&images));
            suspects.push(next);
            next[0] == next[1]
        });
        let shows = local.differ(&suspects);
        let cone = Cone::new(&local.graph, &[shows], NEIGHBOURS);
        local.rules = cone.touching(&local.graph, &local.rules);
        let legal = local.legal();
        local.ask(cone, shows, legal)
    }

    /// Whether any output differs.
    pub fn whole_question(mut self) -> Question {
        let (shows, legal) = (self.differ(&self.outputs.clone()), self.legal());
        // Outside legal runs the mutant follows the healthy design. Their registers are then equal
        // in all states or in none, which is what lets ABC merge them.
        for twins in &self.latches {
            let [right, wrong] = twins.map(|latch| self.graph.next(latch));
            let follows = self.graph.mux(legal.0, wrong, right);
            self.graph.set_next(twins[1], follows);
        }
        let cone = Cone::new(&self.graph, &[shows, legal.0], usize::MAX);
        self.ask(cone, shows, legal)
    }

    fn differ(&mut self, all: &[Twins]) -> Bit {
        let [right, wrong] = [0, 1].map(|side| Vec::from_iter(all.iter().map(|it| it[side])));
        self.graph.differ(&right, &wrong)
    }

    /// Whether the rules have held up to and including this cycle, and the latch that keeps that.
    fn legal(&mut self) -> (Bit, Bit) {
        let was_legal = self.graph.latch(true);
        let breaches = Vec::from_iter(self.rules.iter().chain([&was_legal]).map(|&it| !it));
        let legal = !self.graph.any(&breaches);
        self.graph.set_next(was_legal, legal);
        (legal, was_legal)
    }

    fn ask(mut self, mut cone: Cone, shows: Bit, (legal, was_legal): (Bit, Bit)) -> Question {
        if shows == false.into() {
            return Question::Settled;
        }
        if !cone.has(was_legal) {
            cone.follow(&self.graph, was_legal);
        }
        let counts = self.graph.and(shows, legal);
        cone.add(&self.graph, counts);
        match cone.leaves() <= MOST_LEAVES {
            true => Question::Open(cone.aiger(&self.graph, counts)),
            false => Question::TooLarge,
        }
    }
}
