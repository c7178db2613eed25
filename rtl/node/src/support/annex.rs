use uncore_cells::prelude::*;
use uncore_t3d::{ENTRY_BITS, NODE_BITS};

use super::sweep::Sweep;
use crate::blank::Blank;
use crate::{ANNEX_BITS, Access, AnnexEntry, Identity, Op};

/// The DTB annex: 32 entries, each a PE number and a function code.
///
/// `own` says that the entry names this PE, by its virtual or by its logical number. So two
/// entries for one PE always take the same path, and cannot reorder accesses.
///
/// - Latency: 1 cycle; `entry` then holds until the next access.
/// - Reset: a sweep unsets every entry, and then `ready` rises.
#[derive(LogicBlock, Contract, Default)]
pub struct Annex {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub identity: Signal<In, Identity>,
    /// Which of the node's PEs this is.
    pub pe: Signal<In, Bit>,
    pub takes: Signal<In, Bit>,
    pub access: Signal<In, Access>,
    pub entry: Signal<Out, AnnexEntry>,
    pub own: Signal<Out, Bit>,
    entries: Memory<AnnexEntry, ANNEX_BITS>,
    sweep: Sweep<ANNEX_BITS>,
    unset: Blank<AnnexEntry>,
    node: Signal<Local, Bits<NODE_BITS>>,
}

impl Logic for Annex {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, sweep);
        self.sweep.start.next = false;
        self.ready.next = !self.sweep.running.val();
        self.entries.clock.next = self.clock.val();
        self.entries.write_enable.next = self.takes.val() && self.access.val().op == Op::SetAnnex;
        self.entries.write_address.next = self.access.val().annex;
        self.entries.write_data.next = self.access.val().entry;
        if self.sweep.running.val() {
            self.entries.write_enable.next = true;
            self.entries.write_address.next = self.sweep.address.val();
            self.entries.write_data.next = self.unset.value.val();
        }
        self.entries.read_enable.next = self.takes.val();
        self.entries.read_address.next = self.access.val().annex;
        self.entry.next = self.entries.read_data.val();

        self.node.next = self.entry.val().pe.get_bits::<NODE_BITS>(1);
        self.own.next = self.identity.val().present
            && bit_cast::<ENTRY_BITS, NODE_BITS>(self.node.val()) == self.identity.val().node;
        if self.entry.val().is_virtual {
            self.own.next = self.identity.val().partitioned
                && self.node.val() == self.identity.val().virtual_node;
        }
        self.own.next = self.own.val() && self.entry.val().pe.get_bit(0) == self.pe.val();
    }
}
