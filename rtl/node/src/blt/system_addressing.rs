use uncore_cells::prelude::*;
use uncore_t3d::PE_BITS;

use super::range::RangeCheck;
use crate::{ADDRESS_BITS, Address, MemoryMap, Register, Setting, Word};

/// The remote PE and address of each packet: the base plus an offset.
///
/// The offset grows by a constant stride, or is the packet's index, whose low half is added to
/// the address and whose high half to the PE number. Both sums wrap at 32 bits.
///
/// - Latency: 2 cycles from `advance` or `indexes` to the address, and 3 to `fits`.
/// - Reset: zero.
#[derive(LogicBlock, Contract, Default)]
pub struct SystemAddressing {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub setting: Signal<In, Setting>,
    pub indexed: Signal<In, Bit>,
    pub four: Signal<In, Bit>,
    pub advance: Signal<In, Bit>,
    /// Where the packet's index is.
    pub index_address: Signal<Out, Address>,
    pub indexes: Signal<In, Bit>,
    pub index: Signal<In, Word>,
    pub pe: Signal<Out, Bits<PE_BITS>>,
    pub is_virtual: Signal<Out, Bit>,
    pub address: Signal<Out, Address>,
    /// The address, the PE number and the index's address are all in range.
    pub fits: Signal<Out, Bit>,
    ranges: [RangeCheck; 2],
    base_pe: Reg<Bits<12>>,
    base: Reg<Bits<32>>,
    /// The stride, or the address of the next index.
    step: Reg<Bits<32>>,
    offset: Reg<Bits<32>>,
    pe_offset: Reg<Bits<32>>,
    sum: DataReg<Bits<32>>,
    pe_sum: DataReg<Bits<32>>,
    pe_fits: DataReg<Bit>,
    index_names_another_pe: Cover,
}

impl SystemAddressing {
    pub fn new(map: MemoryMap) -> Self {
        Self {
            ranges: [map; 2].map(RangeCheck::new),
            ..Self::default()
        }
    }
}

impl Logic for SystemAddressing {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, base_pe, base, step, offset, pe_offset);
        data_setup!(self, sum, pe_sum, pe_fits);
        if self.setting.val().valid {
            self.offset.d.next = 0.into();
            self.pe_offset.d.next = 0.into();
            match self.setting.val().register {
                Register::BltPe => self.base_pe.d.next = self.setting.val().value.get_bits::<12>(0),
                Register::BltRemote => self.base.d.next = self.setting.val().value,
                Register::BltStep => self.step.d.next = self.setting.val().value,
                _ => {}
            }
        }
        if self.indexes.val() {
            self.offset.d.next = self.index.val().get_bits::<32>(0);
            self.pe_offset.d.next = self.index.val().get_bits::<32>(32);
        }
        if self.advance.val() && self.indexed.val() {
            self.step.d.next = self.step.q.val() + 1;
        } else if self.advance.val() {
            self.offset.d.next = self.offset.q.val() + self.step.q.val();
        }

        self.sum.d.next = self.base.q.val() + self.offset.q.val();
        self.pe_sum.d.next = self.pe_offset.q.val()
            + bit_cast::<32, PE_BITS>(self.base_pe.q.val().get_bits::<PE_BITS>(0));
        self.pe_fits.d.next = !self.pe_sum.q.val().get_bits::<21>(PE_BITS).any();
        self.index_address.next = self.step.q.val().get_bits::<ADDRESS_BITS>(0);
        self.address.next = self.sum.q.val().get_bits::<ADDRESS_BITS>(0);
        self.pe.next = self.pe_sum.q.val().get_bits::<PE_BITS>(0);
        self.is_virtual.next = self.base_pe.q.val().get_bit(PE_BITS);
        self.ranges[0].clock.next = self.clock.val();
        self.ranges[0].address.next = self.sum.q.val();
        self.ranges[0].four.next = self.four.val();
        self.ranges[1].clock.next = self.clock.val();
        self.ranges[1].address.next = self.step.q.val();
        self.ranges[1].four.next = false;
        self.fits.next = self.pe_fits.q.val()
            && self.ranges[0].fits.val()
            && (self.ranges[1].fits.val() || !self.indexed.val());

        self.index_names_another_pe.holds.next = self.advance.val() && self.pe_offset.q.val().any();
    }
}
