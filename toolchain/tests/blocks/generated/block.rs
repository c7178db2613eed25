//! A block whose `update` function runs a random program with `rust_hdl`'s own operators.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use uncore_toolchain::prelude::*;

use super::program::{Design, LANES, Operator, Relation, Source, Statement, Test, Word};
use crate::lockstep::{Stimulus, noise, rarely};

/// What a word may read without closing a loop.
#[derive(Clone, Copy)]
pub struct Reach {
    pub children: usize,
    pub outputs: bool,
    /// Added to every lane, so that one word can drive several.
    pub shift: usize,
}

impl Reach {
    pub fn all(design: &Design) -> Self {
        Self {
            children: design.children.len(),
            outputs: true,
            shift: 0,
        }
    }

    pub fn resolve(self, source: Source, lane: usize) -> (Source, usize) {
        let source = match source {
            Source::Output if !self.outputs => Source::Input,
            Source::Child if self.children == 0 => Source::Input,
            _ => source,
        };
        (source, (lane + self.shift) % LANES)
    }
}

pub fn fit(literal: u64, width: usize) -> u64 {
    literal & (u64::MAX >> 64_usize.saturating_sub(width))
}

macro_rules! generated {
    ($($width:literal $input:ident $output:ident $register:ident),*) => {
        #[derive(LogicBlock)]
        pub struct Generated {
            clock: Signal<In, Clock>,
            reset: Signal<In, Bit>,
            $(
                $input: [Signal<In, Bits<$width>>; LANES],
                $output: [Signal<Out, Bits<$width>>; LANES],
                $register: [Reg<Bits<$width>>; LANES],
            )*
            children: Vec<Generated>,
            _design: Rc<Design>,
        }

        pub fn bench(design: &Design) -> (Wiring<Generated>, Vec<Stimulus>) {
            let mut wiring = Wiring::new(Generated::new(design), |b| &mut b.clock);
            let mut stimuli = vec![rarely(wiring.input(|b| &mut b.reset))];
            for lane in 0..LANES {
                $(stimuli.push(noise(wiring.input(move |b| &mut b.$input[lane])));)*
            }
            (wiring, stimuli)
        }

        impl Generated {
            fn new(design: &Design) -> Self {
                Self {
                    clock: Signal::default(),
                    reset: Signal::default(),
                    $(
                        $input: Default::default(),
                        $output: Default::default(),
                        $register: [Reg::default(), Reg::new(Bits::mask())],
                    )*
                    children: design.children.iter().map(|(child, _)| Self::new(child)).collect(),
                    _design: Rc::new(design.clone()),
                }
            }

            fn connect_parts(&mut self, design: &Design) {
                for (index, (_, input)) in design.children.iter().enumerate() {
                    self.children[index].clock.next = self.clock.val();
                    self.children[index].reset.next = self.reset.val();
                    for lane in 0..LANES {
                        let reach = Reach { children: index, outputs: false, shift: lane };
                        $(self.children[index].$input[lane].next = self.word(input, reach);)*
                    }
                }
                for lane in 0..LANES {$(
                    self.$register[lane].clock.next = self.clock.val();
                    self.$register[lane].reset.next = self.reset.val();
                    self.$register[lane].d.next = self.$register[lane].q.val();
                    self.$output[lane].next = self.$register[lane].q.val();
                )*}
            }

            fn assign(&mut self, register: bool, width: usize, lane: usize, value: &Word, reach: Reach) {
                match width {
                    $(
                        $width if register => self.$register[lane].d.next = self.word(value, reach),
                        $width => self.$output[lane].next = self.word(value, reach),
                    )*
                    _ => unreachable!(),
                }
            }

            fn read<const N: usize>(&self, (source, lane): (Source, usize), reach: Reach) -> Bits<N> {
                match N {
                    $($width => bit_cast(match source {
                        Source::Input => self.$input[lane].val(),
                        Source::Register => self.$register[lane].q.val(),
                        Source::Output => self.$output[lane].val(),
                        Source::Child => self.children[reach.children - 1].$output[lane].val(),
                    }),)*
                    _ => unreachable!(),
                }
            }

            fn resized<const N: usize>(&self, from: usize, tree: &Word, offset: Option<usize>, reach: Reach) -> Bits<N> {
                match from {
                    $($width => {
                        let value: Bits<$width> = self.word(tree, reach);
                        offset.map_or_else(|| bit_cast(value), |offset| value.get_bits(offset))
                    })*
                    _ => unreachable!(),
                }
            }

            fn test(&self, tree: &Test, reach: Reach) -> bool {
                match tree.width() {
                    $($width => self.test_at::<$width>(tree, reach),)*
                    _ => unreachable!(),
                }
            }
        }
    };
}

generated!(
    1 i1 o1 r1, 3 i3 o3 r3, 8 i8 o8 r8, 16 i16 o16 r16, 32 i32 o32 r32, 33 i33 o33 r33,
    64 i64 o64 r64, 65 i65 o65 r65, 128 i128 o128 r128, 131 i131 o131 r131
);

macro_rules! apply {
    ($a:expr, $operator:expr, $b:expr) => {
        match $operator {
            Operator::Add => $a + $b,
            Operator::Sub => $a - $b,
            Operator::And => $a & $b,
            Operator::Or => $a | $b,
            Operator::Xor => $a ^ $b,
        }
    };
}

fn relate<A: PartialOrd<B>, B>(a: A, relation: Relation, b: B) -> bool {
    [a == b, a != b, a < b, a <= b, a > b, a >= b][relation as usize]
}

impl Generated {
    fn run(&mut self, statements: &[Statement], reach: Reach) {
        for statement in statements {
            match statement {
                Statement::Assign {
                    register,
                    width,
                    lane,
                    value,
                } => self.assign(*register, *width, *lane, value, reach),
                Statement::If(test, a, b) => {
                    self.run(if self.test(test, reach) { a } else { b }, reach)
                }
                Statement::Match(subject, arms) => {
                    let arm = self.word::<3>(subject, reach).index().min(arms.len() - 1);
                    self.run(&arms[arm], reach);
                }
            }
        }
    }

    fn word<const N: usize>(&self, tree: &Word, reach: Reach) -> Bits<N> {
        let same = |tree| self.word::<N>(tree, reach);
        match tree {
            Word::Read(source, lane) => self.read(reach.resolve(*source, *lane), reach),
            Word::Not(a) => !same(a),
            Word::Binary(a, operator, b) => apply!(same(a), operator, same(b)),
            Word::WithLiteral(a, operator, b) => apply!(same(a), operator, fit(*b, N)),
            Word::ShiftBy {
                left: true,
                value,
                amount,
            } => same(value) << u64::from(*amount),
            Word::ShiftBy { value, amount, .. } => same(value) >> u64::from(*amount),
            Word::Shift {
                left: true,
                value,
                amount,
            } => same(value) << self.word::<8>(amount, reach),
            Word::Shift { value, amount, .. } => same(value) >> self.word::<8>(amount, reach),
            Word::Cast(from, a) => self.resized(*from, a, None, reach),
            Word::Slice(from, a, offset) => self.resized(*from, a, Some(*offset), reach),
            Word::Replace(a, position, bit) => {
                let position = if N < 8 {
                    0
                } else {
                    self.word::<3>(position, reach).index()
                };
                same(a).replace_bit(position, self.test(bit, reach))
            }
        }
    }

    fn test_at<const N: usize>(&self, tree: &Test, reach: Reach) -> bool {
        let word = |tree| self.word::<N>(tree, reach);
        match tree {
            Test::Compare(_, a, relation, b) => relate(word(a), *relation, word(b)),
            Test::CompareSigned(_, a, relation, b) => {
                relate(signed_cast(word(a)), *relation, signed_cast(word(b)))
            }
            Test::CompareLiteral(_, a, relation, b) => relate(word(a), *relation, fit(*b, N)),
            Test::Any(_, a) => word(a).any(),
            Test::All(_, a) => word(a).all(),
            Test::Parity(_, a) => word(a).xor(),
            Test::Bit(_, a, position) => word(a).get_bit(*position),
        }
    }
}

impl Logic for Generated {
    fn update(&mut self) {
        let design = self._design.clone();
        self.connect_parts(&design);
        self.run(&design.body, Reach::all(&design));
    }

    fn hdl(&self) -> Verilog {
        Verilog::Combinatorial(super::tree::syntax(&self._design))
    }

    /// Stands in for `#[hdl_gen]`. The parameter keeps different programs in different modules.
    fn timing(&self) -> Vec<TimingInfo> {
        let mut program = DefaultHasher::new();
        format!("{:?}", self._design).hash(&mut program);
        let parameters = vec![("program", program.finish().to_string())];
        origin::publish(origin::Origin::Block(origin::Source {
            type_name: "Generated",
            contract: origin::Contract {
                doc: "",
                parameters,
            },
            ..origin::Source::default()
        }))
    }
}
