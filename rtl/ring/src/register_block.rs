use uncore_cells::prelude::*;
use uncore_prim::several;

use crate::bank::Bank;
use crate::sapic::Sapic;
use crate::seat::{DoorIn, OfferOut, WriteIn};
use crate::status::Status;
use crate::{Shape, map};

/// The subscriber that holds a cluster's registers and its SAPIC.
///
/// Writes are looked up as reads are, which is how an unmapped one is noticed and counted.
///
/// - Latency: `found` and `word` answer 2 cycles after `look`, and are zero at other times.
/// - Reset: every register is zero.
#[derive(LogicBlock, Contract, Default)]
pub struct RegisterBlock {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub cluster: Signal<In, Bits<2>>,
    pub expiries: Signal<In, Bits<8>>,
    pub offer: OfferOut,
    pub door: DoorIn,
    pub write: WriteIn,
    pub look: Signal<In, Bit>,
    pub reads: Signal<In, Bit>,
    pub found: Signal<Out, Bit>,
    pub word: Signal<Out, Bits<32>>,
    /// For properties: the cluster bounds, then the other registers in ascending order.
    pub values: Vec<Signal<Out, Bits<32>>>,
    bank: Bank,
    status: Status,
    sapic: Sapic,
    addresses: Vec<Constant<Bits<16>>>,
    unmapped: Signal<Local, Bit>,
}

impl RegisterBlock {
    pub fn new(shape: Shape) -> Self {
        let addresses = map::writable(shape).map(|address| Constant::new(bits(address)));
        let addresses: Vec<_> = addresses.collect();
        Self {
            values: several(addresses.len()),
            bank: Bank::new(addresses.len()),
            sapic: Sapic::new(shape),
            addresses,
            ..Self::default()
        }
    }
}

impl Logic for RegisterBlock {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, bank, status, sapic);
        for i in 0..self.addresses.len() {
            self.bank.addresses[i].next = self.addresses[i].val();
            self.values[i].next = self.bank.values[i].val();
        }
        WriteIn::link(&mut self.write, &mut self.bank.write);
        self.bank.look.next = self.look.val();
        self.bank.sought.next = self.write.address.val();
        self.status.look.next = self.look.val();
        self.status.sought.next = self.write.address.val();
        self.found.next = self.bank.found.val() || self.status.found.val();
        self.word.next = self.bank.word.val() | bit_cast::<32, 8>(self.status.word.val());

        self.sapic.cluster.next = self.cluster.val();
        DoorIn::link(&mut self.door, &mut self.sapic.door);
        OfferOut::link(&mut self.offer, &mut self.sapic.offer);

        self.unmapped.next = self.bank.looked.val() && !self.found.val();
        self.status.unmapped_read.next = self.unmapped.val() && self.reads.val();
        self.status.unmapped_write.next = self.unmapped.val() && !self.reads.val();
        self.status.rejected_interrupt.next = self.sapic.door.verdict.val().reject;
        self.status.expiries.next = self.expiries.val();
        self.status.sapic.next = self.sapic.status.val();
    }
}
