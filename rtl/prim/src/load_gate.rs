use uncore_cells::prelude::*;

use crate::RandomSource;

/// Bits of a draw: enough to bring the chance within 0.013 of the percentage.
const DRAW: usize = 12;
const SUM: usize = DRAW + 1;

/// Starts an idle agent with a chance of `percent` in each cycle.
///
/// It draws only while `idle` is high, so a busy agent's gate holds still.
///
/// - Latency: none from `idle` to `start`; each draw is made one idle cycle ahead.
/// - Reset: takes `seed`. The first idle cycle starts nothing.
#[derive(LogicBlock, Contract)]
pub struct LoadGate {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub seed: Signal<In, Bits<32>>,
    pub idle: Signal<In, Bit>,
    pub start: Signal<Out, Bit>,
    random: RandomSource,
    chance: Constant<Bits<SUM>>,
    draw: Signal<Local, Bits<DRAW>>,
    open: Reg<Bit>,
    starts_only_an_idle_agent: Assert,
    starts_an_agent: Cover,
    _percent: u64,
}

impl LoadGate {
    /// # Panics
    /// If `percent` is not from 1 to 100.
    pub fn new(percent: u64) -> Self {
        assert!(
            (1..=100).contains(&percent),
            "a load is 1 to 100 percent, not {percent}"
        );
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            seed: Signal::default(),
            idle: Signal::default(),
            start: Signal::default(),
            random: RandomSource::default(),
            chance: Constant::new(bits(((percent << DRAW) + 50) / 100)),
            draw: Signal::default(),
            open: Reg::default(),
            starts_only_an_idle_agent: Assert::default(),
            starts_an_agent: Cover::default(),
            _percent: percent,
        }
    }
}

impl Logic for LoadGate {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, random);
        reg_setup!(self, open);
        self.random.seed.next = self.seed.val();
        self.random.step.next = self.idle.val();
        self.draw.next = bit_cast::<DRAW, 32>(self.random.value.val());
        if self.idle.val() {
            // The sum carries for exactly `chance` of the possible draws.
            self.open.d.next =
                (bit_cast::<SUM, DRAW>(self.draw.val()) + self.chance.val()).get_bit(DRAW);
        }
        self.start.next = self.idle.val() && self.open.q.val();

        self.starts_only_an_idle_agent.holds.next = !self.start.val() || self.idle.val();
        self.starts_an_agent.holds.next = self.start.val();
    }
}
