use uncore_cells::prelude::*;

use super::range::RangeCheck;
use crate::{ADDRESS_BITS, Address, MemoryMap, Register, Setting};

/// The local address of each packet: a constant stride, which wraps at 32 bits.
///
/// - Latency: 1 cycle to `address`, and 2 to `fits`.
/// - Reset: zero.
#[derive(LogicBlock, Contract, Default)]
pub struct LocalAddressing {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub setting: Signal<In, Setting>,
    pub four: Signal<In, Bit>,
    pub advance: Signal<In, Bit>,
    pub address: Signal<Out, Address>,
    pub fits: Signal<Out, Bit>,
    range: RangeCheck,
    position: Reg<Bits<32>>,
    stride: Reg<Bits<32>>,
}

impl LocalAddressing {
    pub fn new(map: MemoryMap) -> Self {
        Self {
            range: RangeCheck::new(map),
            ..Self::default()
        }
    }
}

impl Logic for LocalAddressing {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, position, stride);
        if self.advance.val() {
            self.position.d.next = self.position.q.val() + self.stride.q.val();
        } else if self.setting.val().valid && self.setting.val().register == Register::BltLocal {
            self.position.d.next = self.setting.val().value;
        }
        if self.setting.val().valid && self.setting.val().register == Register::BltLocalStride {
            self.stride.d.next = self.setting.val().value;
        }
        self.address.next = self.position.q.val().get_bits::<ADDRESS_BITS>(0);
        self.range.clock.next = self.clock.val();
        self.range.address.next = self.position.q.val();
        self.range.four.next = self.four.val();
        self.fits.next = self.range.fits.val();
    }
}
