use uncore_cells::prelude::*;
use uncore_t3d::NODE_BITS;

use super::sweep::Sweep;
use crate::blank::Blank;
use crate::{ANNEX_BITS, Access, AnnexEntry, Identity, Op};

/// The DTB annex: 32 entries, each a PE number and a function code.
///
/// `own` says that the entry names this PE, by its virtual or by its logical number. So two
/// entries for one PE always take the same path, and cannot reorder accesses.
///
/// - Latency: 1 cycle; `entry` then holds until the port is ready again.
/// - Reset: a sweep unsets every entry, and then `is_clear` rises.
#[derive(LogicBlock, Contract, Default)]
pub struct Annex {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub is_clear: Signal<Out, Bit>,
    pub identity: Signal<In, Identity>,
    /// Which of the node's PEs this is.
    pub pe: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub ready: Signal<In, Bit>,
    pub access: Signal<In, Access>,
    pub entry: Signal<Out, AnnexEntry>,
    pub own: Signal<Out, Bit>,
    entries: Memory<AnnexEntry, ANNEX_BITS>,
    sweep: Sweep<ANNEX_BITS>,
    unset: Blank<AnnexEntry>,
    number: Signal<Local, Bits<NODE_BITS>>,
    has_number: Signal<Local, Bit>,
}

impl Logic for Annex {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, sweep);
        self.sweep.start.next = false;
        self.is_clear.next = !self.sweep.running.val();
        self.entries.clock.next = self.clock.val();
        self.entries.write_enable.next =
            self.valid.val() && self.ready.val() && self.access.val().op == Op::SetAnnex;
        self.entries.write_address.next = self.access.val().annex;
        self.entries.write_data.next = self.access.val().entry;
        if self.sweep.running.val() {
            self.entries.write_enable.next = true;
            self.entries.write_address.next = self.sweep.address.val();
            self.entries.write_data.next = self.unset.value.val();
        }
        self.entries.read_enable.next = self.ready.val();
        self.entries.read_address.next = self.access.val().annex;
        self.entry.next = self.entries.read_data.val();

        self.number.next = self.identity.val().node.get_bits::<NODE_BITS>(0);
        self.has_number.next = self.identity.val().present;
        if self.entry.val().is_virtual {
            self.number.next = self.identity.val().virtual_node;
            self.has_number.next = self.identity.val().partitioned;
        }
        self.own.next = self.has_number.val()
            && self.entry.val().pe.get_bits::<NODE_BITS>(1) == self.number.val()
            && self.entry.val().pe.get_bit(0) == self.pe.val();
    }
}
