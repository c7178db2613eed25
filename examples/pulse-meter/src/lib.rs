use uncore_toolchain::prelude::*;

/// Counts the cycles in which `pulse` is high, over windows of a fixed length.
///
/// - Latency: `count` shows a window's total from the cycle after its end.
/// - Reset: clears both totals. The windows run on, since `Strobe` has no reset.
#[derive(LogicBlock, Contract)]
pub struct PulseMeter {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub pulse: Signal<In, Bit>,
    pub count: Signal<Out, Bits<8>>,

    window_ends: Strobe<8>,
    running: Reg<Bits<8>>,
    finished: Reg<Bits<8>>,

    count_fits_the_window: Assert,
    _window: u64,
}

impl PulseMeter {
    /// A meter with windows of 3 to 254 cycles.
    pub fn new(window: u64) -> Self {
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            pulse: Signal::default(),
            count: Signal::default(),
            window_ends: Strobe::new(window, 1.0),
            running: Reg::default(),
            finished: Reg::default(),
            count_fits_the_window: Assert::default(),
            _window: window,
        }
    }
}

impl Logic for PulseMeter {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, running, finished);
        clock!(self, clock, window_ends);
        self.window_ends.enable.next = true;

        self.running.d.next = self.running.q.val() + self.pulse.val();
        if self.window_ends.strobe.val() {
            self.finished.d.next = self.running.q.val() + self.pulse.val();
            self.running.d.next = 0.into();
        }
        self.count.next = self.finished.q.val();

        self.count_fits_the_window.holds.next = self.count.val() <= self._window;
    }
}
