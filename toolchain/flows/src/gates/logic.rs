//! One copy of a design in a graph.

use rustc_hash::FxHashMap;
use uncore_toolchain::netlist::walk::{self, Step};
use uncore_toolchain::netlist::{
    BigUint, Driver, ExprId, Hierarchy, Node, PropertyKind, SignalId, SignalRef, Type,
};

use super::{Bit, Graph};

/// A memory of more bits than this has no latches for its words.
const LARGEST_MEMORY: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Point {
    Signal(usize, SignalId),
    Expr(usize, ExprId),
}

/// The latches of each register, and of each memory with its read data first.
pub struct State(Vec<(SignalRef, Vec<Bit>)>);

impl State {
    pub fn new(design: &Hierarchy, graph: &mut Graph) -> Self {
        let mut state = Vec::new();
        for place in 0..design.places.len() {
            for (at, signal) in design.own_signals(place) {
                let words = match &signal.driver {
                    Driver::Register(register) => {
                        vec![register.initial.clone().unwrap_or_default()]
                    }
                    Driver::Memory(index) => {
                        let memory = &design.module(place).memories[*index];
                        let mut words = vec![BigUint::ZERO];
                        if signal.width() << memory.address_bits <= LARGEST_MEMORY {
                            words.resize(1 + (1 << memory.address_bits), BigUint::ZERO);
                            for (address, value) in memory.initial.iter().flatten() {
                                words[1 + address] = value.clone();
                            }
                        }
                        words
                    }
                    _ => continue,
                };
                let bits = words
                    .iter()
                    .flat_map(|word| (0..signal.width() as u64).map(|bit| word.bit(bit)));
                state.push((at, bits.map(|initial| graph.latch(initial)).collect()));
            }
        }
        Self(state)
    }

    /// How many registers and memories there are.
    pub fn cells(&self) -> usize {
        self.0.len()
    }

    pub fn latches(&self, cell: usize) -> &[Bit] {
        &self.0[cell].1
    }
}

/// What the next edge does to a register or a memory.
pub enum Next {
    /// A value for each of its latches.
    Known(Vec<Bit>),
    /// The memory is too large to follow.
    Open(Ports),
}

pub struct Ports {
    pub read: Bit,
    pub from: Vec<Bit>,
    pub write: Bit,
    pub to: Vec<Bit>,
    pub data: Vec<Bit>,
}

impl Ports {
    /// The next value of a memory's `latches`.
    fn access(&self, graph: &mut Graph, latches: &[Bit]) -> Vec<Bit> {
        let (mut output, mut words) = (latches[..self.data.len()].to_vec(), Vec::new());
        for (address, word) in latches.chunks(self.data.len()).skip(1).enumerate() {
            let address = (0..self.from.len()).map(|bit| Bit::from(address >> bit & 1 == 1));
            let address = Vec::from_iter(address);
            let ports = [(self.read, &self.from), (self.write, &self.to)];
            let [is_read, is_written] = ports.map(|(enable, wanted)| {
                let other = graph.differ(wanted, &address);
                graph.and(enable, !other)
            });
            output = graph.choose(is_read, word, &output);
            words.extend(graph.choose(is_written, &self.data, word));
        }
        [output, words].concat()
    }
}

pub struct Logic<'a> {
    design: &'a Hierarchy,
    state: &'a State,
    values: FxHashMap<Point, Vec<Bit>>,
}

impl<'a> Logic<'a> {
    pub fn new(design: &'a Hierarchy, state: &'a State, inputs: &[(SignalId, Vec<Bit>)]) -> Self {
        let inputs = inputs
            .iter()
            .map(|(port, bits)| (Point::Signal(0, *port), bits.clone()));
        let held = state.0.iter().map(|(at, bits)| {
            (
                Point::Signal(at.place, at.signal),
                bits[..design.signal(*at).width()].to_vec(),
            )
        });
        Self {
            design,
            state,
            values: inputs.chain(held).collect(),
        }
    }

    pub fn port(&mut self, graph: &mut Graph, port: SignalId) -> Vec<Bit> {
        self.value(graph, Point::Signal(0, port))
    }

    /// For each assertion and assumption, whether it holds or is turned off by its reset.
    pub fn rules(&mut self, graph: &mut Graph) -> Vec<Bit> {
        let (design, mut all) = (self.design, Vec::new());
        for place in 0..design.places.len() {
            let module = design.module(place);
            for property in module
                .properties
                .iter()
                .filter(|it| it.kind != PropertyKind::Cover)
            {
                let mut bit = |signal| self.value(graph, Point::Signal(place, signal))[0];
                let (holds, reset) = (bit(property.holds), module.reset.map_or(false.into(), bit));
                all.push(graph.or(holds, reset));
            }
        }
        all
    }

    pub fn next(&mut self, graph: &mut Graph, cell: usize) -> Next {
        let (design, (at, latches)) = (self.design, &self.state.0[cell]);
        let mut value = |id| self.value(graph, Point::Expr(at.place, id));
        let memory = match &design.signal(*at).driver {
            Driver::Register(register) => return Next::Known(value(register.next)),
            Driver::Memory(index) => &design.module(at.place).memories[*index],
            _ => unreachable!("only registers and memories hold state"),
        };
        let [_, read, from, write, to, data] = memory.inputs().map(value);
        let ports = Ports {
            read: read[0],
            from,
            write: write[0],
            to,
            data,
        };
        match latches.len() > ports.data.len() {
            true => Next::Known(ports.access(graph, latches)),
            false => Next::Open(ports),
        }
    }

    fn value(&mut self, graph: &mut Graph, root: Point) -> Vec<Bit> {
        let design = self.design;
        let step = |point: Point, values: &FxHashMap<Point, Vec<Bit>>| {
            let sources = sources(design, point);
            walk::missing(values, sources.iter().copied()).unwrap_or_else(|| {
                let operands: Vec<&[Bit]> = sources.iter().map(|it| &values[it][..]).collect();
                Step::Done(match point {
                    Point::Expr(place, id)
                        if let exprs = &design.module(place).exprs
                            && !matches!(exprs.node(id), Node::Signal(_)) =>
                    {
                        graph.operator(exprs.node(id), exprs.width(id), &operands)
                    }
                    // Only a clock has no source, and values are taken while it is low.
                    _ => (operands.first()).map_or(vec![false.into()], |same| same.to_vec()),
                })
            })
        };
        walk::evaluate(root, &mut self.values, step)
            .unwrap_or_else(|_| unreachable!("loops are refused"));
        self.values[&root].clone()
    }
}

fn sources(design: &Hierarchy, point: Point) -> Vec<Point> {
    match point {
        Point::Expr(place, id) => match design.module(place).exprs.node(id) {
            Node::Signal(signal) => vec![Point::Signal(place, *signal)],
            node => node
                .operands()
                .map(|operand| Point::Expr(place, operand))
                .collect(),
        },
        Point::Signal(place, id) => {
            let signal = &design.module(place).signals[id];
            let outside = design.places[place].parent.zip(design.instance(place));
            match (&signal.driver, outside) {
                _ if signal.ty == Type::Clock => Vec::new(),
                (Driver::Logic(value), _) => vec![Point::Expr(place, *value)],
                (&Driver::Instance { instance, port }, _) => {
                    vec![Point::Signal(design.places[place].children[instance], port)]
                }
                (Driver::Parent, Some(((above, _), instance))) => {
                    vec![Point::Expr(above, instance.input(id))]
                }
                _ => unreachable!("inputs and state are known from the start"),
            }
        }
    }
}
