use uncore_cells::prelude::*;

/// Pseudo-random words from a 32-bit xorshift generator, with a period of 2^32 - 1 steps.
///
/// The seed is a port, so that any number of sources share one module.
///
/// - Latency: `value` changes on each edge at which `step` is high, and otherwise holds.
/// - Reset: `value` is `seed` with its lowest bit set, since zero would never change.
#[derive(LogicBlock, Contract, Default)]
pub struct RandomSource {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub seed: Signal<In, Bits<32>>,
    pub step: Signal<In, Bit>,
    pub value: Signal<Out, Bits<32>>,
    state: DataReg<Bits<32>>,
    mixed: Signal<Local, Bits<32>>,
    never_sticks_at_zero: Assert,
}

impl Logic for RandomSource {
    #[hdl_gen]
    fn update(&mut self) {
        data_setup!(self, state);
        self.value.next = self.state.q.val();
        if self.reset.val() {
            self.state.d.next = self.seed.val() | 1;
        }
        self.mixed.next = self.state.q.val() ^ (self.state.q.val() << 13);
        self.mixed.next = self.mixed.val() ^ (self.mixed.val() >> 17);
        if self.step.val() && !self.reset.val() {
            self.state.d.next = self.mixed.val() ^ (self.mixed.val() << 5);
        }

        self.never_sticks_at_zero.holds.next = self.state.q.val().any();
    }
}

/// The seed of a design's source number `source`, far from those of its other sources and
/// of nearby values of the design's own `seed`.
pub fn seed_for(seed: u64, source: usize) -> Bits<32> {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    let stir = |word: u64| (word ^ (word >> 32)).wrapping_mul(GOLDEN_RATIO);
    let design = stir(stir(seed.wrapping_add(GOLDEN_RATIO)));
    bits(stir(stir(design.wrapping_add(source as u64))) >> 32)
}
