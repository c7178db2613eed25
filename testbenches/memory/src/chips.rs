//! `rust_hdl_sim`'s model of an SDRAM chip, on a design's pins.

use rust_hdl::prelude::{MemoryTimings, SDRAMSimulator, simulate};
use uncore_harness::{Check, Mismatch};
use uncore_memory::{SdramCommand, SdramPins, StoredWord};
use uncore_toolchain::prelude::*;

/// The fastest clock at which the controller keeps the chips' times.
const HERTZ: f64 = 150e6;
const MOST_PASSES: usize = 100;

/// 12 bits of row and 9 of column. The five chips see the same commands, so one wide one serves.
type Chip = SDRAMSimulator<12, 9, 21, 78>;

/// The chips behind one memory. Call [`drive`](Self::drive) and [`observe`](Self::observe) in
/// every cycle after reset, those of the sweep included.
pub struct SdramChips {
    chip: Box<Chip>,
    command: Output<SdramCommand>,
    bank: Output<Bits<2>>,
    address: Output<Bits<12>>,
    drive: Output<Bit>,
    write_data: Output<StoredWord>,
    read_data: Input<StoredWord>,
}

impl SdramChips {
    /// `pins` and `pins_mut` select the same pins of the top block.
    pub fn new<B: Block + 'static>(
        wiring: &mut Wiring<B>,
        pins: impl Fn(&B) -> &SdramPins,
        pins_mut: impl Fn(&mut B) -> &mut SdramPins + 'static,
    ) -> Self {
        Self {
            chip: fresh_chip(),
            command: wiring.output(|block| &pins(block).command),
            bank: wiring.output(|block| &pins(block).bank),
            address: wiring.output(|block| &pins(block).address),
            drive: wiring.output(|block| &pins(block).drive),
            write_data: wiring.output(|block| &pins(block).write_data),
            read_data: wiring.input(move |block| &mut pins_mut(block).read_data),
        }
    }

    /// A reset leaves the chips too long without refresh, so they start again too.
    pub fn power_up(&mut self) {
        self.chip = fresh_chip();
    }

    pub fn drive(&self, sim: &mut Sim) {
        sim.set(self.read_data, recast(self.chip.sdram.read_data.val()));
    }

    /// Gives the chips the coming edge.
    pub fn observe(&mut self, sim: &mut Sim) -> Check {
        let (pins, levels) = (&mut self.chip.sdram, sim.get_u64(self.command));
        pins.ras_not.next = levels & 4 != 0;
        pins.cas_not.next = levels & 2 != 0;
        pins.we_not.next = levels & 1 != 0;
        pins.bank.next = sim.get(self.bank);
        pins.address.next = sim.get_u64(self.address).into();
        pins.write_enable.next = sim.get(self.drive);
        pins.write_data.next = recast(sim.get(self.write_data));
        for level in [false, true] {
            self.chip.sdram.clk.next = Clock { clk: level };
            assert!(
                simulate(self.chip.as_mut(), MOST_PASSES),
                "the chip's logic has no loop"
            );
        }
        if self.chip.test_error.val() {
            return Err(Mismatch::new(
                "the SDRAM",
                "commands that keep its rules",
                "an error",
            ));
        }
        Ok(())
    }
}

fn fresh_chip() -> Box<Chip> {
    Box::new(Chip::new(MemoryTimings::mt48lc8m16a2(HERTZ)))
}

fn recast<A: Packed, B: Packed>(value: A) -> B {
    let mut words = [0; 2];
    value.pack(&mut words, 0);
    B::unpack(&words, 0)
}
