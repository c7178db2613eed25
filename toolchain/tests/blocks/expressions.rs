use uncore_toolchain::prelude::*;

use crate::lockstep::{agree, noise, rarely};
use crate::on_engines;

on_engines!(
    the_five_miscompiled_expressions_are_exact,
    the_rest_of_the_language_agrees
);

/// Expressions that `rust_hdl`'s own Verilog writer gets wrong.
#[derive(LogicBlock, Default)]
struct Traps {
    a: Signal<In, Bits<8>>,
    b: Signal<In, Bits<8>>,
    w: Signal<In, Bits<8>>,
    masked_equals: Signal<Out, Bit>,
    sum_wraps: Signal<Out, Bit>,
    inverse_equals: Signal<Out, Bit>,
    widened_sum: Signal<Out, Bits<16>>,
    halved_sum: Signal<Out, Bits<8>>,
}

impl Logic for Traps {
    #[hdl_gen]
    fn update(&mut self) {
        self.masked_equals.next = self.a.val() & self.b.val() == self.w.val();
        self.sum_wraps.next = (self.a.val() + self.b.val()) == 0;
        self.inverse_equals.next = !self.a.val() == 15;
        self.widened_sum.next = bit_cast::<16, 8>(self.a.val() + self.b.val());
        self.halved_sum.next = (self.a.val() + 200) >> 1;
    }
}

fn the_five_miscompiled_expressions_are_exact(engine: Engine) {
    for engine in [Engine::RustHdl, engine] {
        let mut wiring = Wiring::combinational(Traps::default());
        let inputs = [
            wiring.input(|t| &mut t.a),
            wiring.input(|t| &mut t.b),
            wiring.input(|t| &mut t.w),
        ];
        let mut sim = wiring
            .start(&Options {
                engine,
                ..Options::default()
            })
            .unwrap();
        for [a, b] in (0..=u16::MAX).map(u16::to_le_bytes) {
            let w = a & 0x0F;
            (inputs.iter().zip([a, b, w]))
                .for_each(|(input, value)| sim.set_u64(*input, value.into()));
            let actual: Vec<u64> = sim.outputs().into_iter().map(|(_, value)| value).collect();
            let expected: [u64; 5] = [
                (a & b == w).into(),
                (a.wrapping_add(b) == 0).into(),
                (!a == 15).into(),
                a.wrapping_add(b).into(),
                (a.wrapping_add(200) >> 1).into(),
            ];
            assert_eq!(actual, expected, "{engine}: a = {a}, b = {b}");
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, LogicState, Packed)]
pub enum Colour {
    Red,
    Green,
    Blue,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct Pixel {
    pub colour: Colour,
    pub level: Bits<5>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct, Packed)]
struct Sprite {
    id: Bits<70>,
    pixel: Pixel,
    shown: Bit,
}

const LIMIT: u64 = 19;
const TOP: usize = 7;

#[derive(LogicBlock, Contract)]
struct Language<const N: usize> {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    a: Signal<In, Bits<N>>,
    pick: Signal<In, Bits<3>>,
    x: Signal<In, Signed<16>>,
    y: Signal<In, Signed<16>>,
    sprite: Signal<In, Sprite>,
    changed: Signal<Out, Sprite>,
    built: Signal<Out, Pixel>,
    product: Signal<Out, Signed<32>>,
    ordered: Signal<Out, Bit>,
    reversed: Signal<Out, Bits<N>>,
    decoded: Vec<Signal<Out, Bit>>,
    one_hot: Signal<Out, Bits<64>>,
    matched: Signal<Out, Bits<N>>,
    early: Signal<Out, Bits<N>>,
    code: Signal<Out, Bits<2>>,
    big: Signal<Out, Bits<40>>,
    late: Signal<Local, Bits<N>>,
    state: Reg<Colour>,
    _lanes: usize,
    _order: Vec<usize>,
    _inverts: bool,
}

impl<const N: usize> Logic for Language<N> {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, state);
        // Read before it is assigned.
        self.early.next = self.late.val() + self.ordered.val();
        self.late.next = self.a.val();
        if self._inverts {
            self.late.next = !self.late.val();
        }
        self.late.next = self
            .late
            .val()
            .replace_bit(self.pick.val().index(), self.a.val().xor());

        self.changed.next = self.sprite.val();
        if self.sprite.val().shown {
            self.changed.next.pixel.level = self.sprite.val().pixel.level + LIMIT;
            self.changed.next.id = self.sprite.val().id - 1;
        }
        self.built.next.colour = self.state.q.val();
        if self.a.val().get_bit(TOP) {
            self.built.next.level = self.a.val().get_bits::<5>(self.pick.val().index());
        } else {
            self.built.next.level = LIMIT.into();
        }

        self.product.next = self.x.val() * self.y.val()
            + signed_bit_cast::<32, 8>(signed_cast(self.a.val().get_bits::<8>(0) & 0xFE | 1));
        self.ordered.next = -self.x.val() <= self.y.val() && self.x.val() > (-5).into();
        for i in 0..N {
            self.reversed.next = self
                .reversed
                .val()
                .replace_bit(i, self.a.val().get_bit(N - 1 - i));
        }
        for i in 0..self._lanes {
            self.decoded[self._order[(i + 1) % self._order.len()]].next =
                self.pick.val().index() == i;
        }
        self.one_hot.next = 1 << self.pick.val();
        match self.pick.val().index() {
            0 => self.matched.next = 3.into(),
            0b10 => self.matched.next = self.a.val() << self.pick.val(),
            TOP => self.matched.next = 200 - self.a.val(),
            _ => self.matched.next = self.a.val() >> 3,
        }
        match self.state.q.val() {
            Colour::Red => self.state.d.next = Colour::Green,
            Colour::Green => {
                if self.a.val().any() {
                    self.state.d.next = self.sprite.val().pixel.colour;
                }
            }
            Colour::Blue => self.state.d.next = Colour::Red,
        }
        self.code.next = Colour::Blue.into();
        if self.state.q.val() != Colour::Red {
            self.code.next = self.state.q.val().into();
        }
        self.big.next = bit_cast::<40, N>(self.a.val()) ^ 1035087052800;
    }
}

fn the_rest_of_the_language_agrees(engine: Engine) {
    agree(engine, 600, || {
        let block = Language::<9> {
            clock: Signal::default(),
            reset: Signal::default(),
            a: Signal::default(),
            pick: Signal::default(),
            x: Signal::default(),
            y: Signal::default(),
            sprite: Signal::default(),
            changed: Signal::default(),
            built: Signal::default(),
            product: Signal::default(),
            ordered: Signal::default(),
            reversed: Signal::default(),
            decoded: vec![Signal::default(); 10],
            one_hot: Signal::default(),
            matched: Signal::default(),
            early: Signal::default(),
            code: Signal::default(),
            big: Signal::default(),
            late: Signal::default(),
            state: Reg::new(Colour::Blue),
            _lanes: 10,
            _order: (0..10).map(|lane| lane * 3 % 10).collect(),
            _inverts: true,
        };
        let mut wiring = Wiring::new(block, |b| &mut b.clock);
        let stimuli = vec![
            rarely(wiring.input(|b| &mut b.reset)),
            noise(wiring.input(|b| &mut b.a)),
            noise(wiring.input(|b| &mut b.pick)),
            noise(wiring.input(|b| &mut b.x)),
            noise(wiring.input(|b| &mut b.y)),
            noise(wiring.input(|b| &mut b.sprite)),
        ];
        (wiring, stimuli)
    });
}
